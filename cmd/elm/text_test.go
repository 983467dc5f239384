package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOneTextAndItsLabel(t *testing.T) {
	data := file(t, lines("review,mood", 80, func(i int) string {
		return fmt.Sprintf("visit %d was %s,%s", i, []string{"好吃", "Dreadful"}[i%2], []string{"glad", "sad"}[i%2])
	}))
	for _, flags := range []string{"--neurons 16", "--model refined --neurons 16", "--model elm --neurons 16 --text review"} {
		rows := predict(t, train(t, data, flags), file(t, "review\nso DREADFUL\n很好吃\n"), "--explain")
		if !slices.Equal(rows[0], []string{"mood", "effect(review)", "words(review)"}) ||
			rows[1][0] != "sad" || !strings.HasPrefix(rows[1][2], "dreadful +") || rows[2][0] != "glad" || !strings.Contains(rows[2][2], "好 -") {
			t.Errorf("with %s the predictions are %q", flags, rows)
		}
	}
}
