package golearnelm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// The labels are drawn at random, so a good figure can only come from the copies.
func TestCopiesWithTextsDoNotFlatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var sentences, named strings.Builder
	for i := range 150 {
		text := fmt.Sprint(random.Perm(300)[:8])
		cells := fmt.Sprintf("%.3f,%.3f,%.3f", random.Float64(), random.Float64(), random.Float64())
		label := random.IntN(2) == 0
		for k := range 4 {
			fmt.Fprintf(&sentences, "%s,%t\n", text, label)
			fmt.Fprintf(&named, "first%d last%d,%s,%t\n", random.IntN(90), 4*i+k, cells, label)
		}
	}
	for _, file := range []string{"text,y\n" + sentences.String(), "name,a,b,c,y\n" + named.String()} {
		grid, err := dataset.Read(strings.NewReader(file))
		check(t, err)
		e := golearnelm.NewRefinedELM()
		e.Neurons = 64
		check(t, e.Fit(grid))
		cv, err := golearnelm.CrossValidate(t.Context(), e, grid, 2, 1)
		check(t, err)
		if e.Report().Score > 0.65 || cv.Evaluation.Accuracy > 0.65 {
			t.Errorf("%.4s: the fit reports %v, and its cross-validation %v", file, e.Report().Score, cv.Evaluation.Accuracy)
		}
	}
}
