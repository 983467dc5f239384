package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAutoSaysWhichModelItTook(t *testing.T) {
	names := make([]string, 50)
	for j := range names {
		names[j] = fmt.Sprint("x", j)
	}
	wide := file(t, lines(strings.Join(names, ",")+",y", 200, func(i int) string {
		return strings.Repeat(fmt.Sprintf("%d.5,", i%7), len(names)) + string(rune('a'+i%2))
	}))
	sparse := file(t, lines("0 100:1", 30, func(i int) string { return fmt.Sprintf("%d %d:1", i%3, 1+i%3) }))
	out := filepath.Join(t.TempDir(), "model.elm")
	for _, c := range []struct{ data, flags, model, reason string }{
		{quakes, "--max-neurons 4 --stream", "refined", "large enough"},
		{iris, "--model auto", "grelm", "150 rows"},
		{wide, "--seed 2", "grelm", "50 features"},
		{wide, "--increasing x3,x4 --decreasing 1", "refined", "--increasing"},
		{quakes, "--lambda2 1", "grelm", "--lambda2"},
		{quakes, "--scaling range", "grelm", "--scaling"},
		{sparse, "--format libsvm --max-neurons 3", "refined", "sparse"},
		{sparse, "--format libsvm --max-neurons 2", "grelm", "--max-neurons"},
		{iris, "--model refined", "refined", "<nil>"},
	} {
		got := object(t, "train", c.data, "--out", out, "--neurons 8 "+c.flags)
		if got["model"] != c.model || !strings.Contains(fmt.Sprint(got["model_reason"]), c.reason) {
			t.Errorf("%s %s: the model is %v, %v", c.data, c.flags, got["model"], got["model_reason"])
		}
	}
	if text := succeed(t, "cv", votes, "--neurons 8 --folds 2").out; !strings.Contains(text, "refined, on 2 folds") || !strings.Contains(text, "by --model auto") {
		t.Errorf("cv printed\n%s", text)
	}
	refuse(t, 2, "--model refined does not use --c", "train", quakes, "--out", out, "--model refined --c 1")
	refuse(t, 2, "--scaling is not used by --model refined", "train", quakes, "--out", out, "--model refined --scaling none")
}
