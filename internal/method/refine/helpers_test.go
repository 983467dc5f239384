package refine

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

// mixedJob returns a job on n rows of every kind of column. With a loss, the targets are classes.
func mixedJob(n, outputs int, loss objective.Objective) Job {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	b := survey.Block{X: dense.New(n, 5), T: dense.New(n, outputs), W: make([]float64, n), Index: upTo(n), Place: upTo(n)}
	for i := range n {
		x, t := dense.Row(b.X, i), dense.Row(b.T, i)
		x[0], x[1], x[2] = math.Exp(random.NormFloat64()), float64(random.IntN(5)), float64(random.IntN(4))
		x[3], x[4] = 10*float64(random.IntN(2)), max(random.NormFloat64()-0.5, 0)
		for k := range t {
			t[k] = max(math.Log(x[0])+x[2]*x[4]+0.1*random.NormFloat64(), 0) + float64(k)
			if loss != nil {
				t[k] = -1
			}
		}
		if class := int(x[1]+x[2]) % max(outputs, 2); loss != nil && class < outputs {
			t[class] = 1
		}
		if random.IntN(8) == 0 {
			x[0] = math.NaN()
		}
		b.W[i] = 1
	}
	if loss == nil {
		loss = objective.Squared{NonNegative: []bool{true, false, false}[:outputs]}
	}
	return Job{
		Columns: []Column{{Name: "skewed"}, {Name: "rating"}, {Name: "kind", Categories: []string{"a", "b", "c", "d"}}, {Name: "flag"}, {Name: "mostly zero"}},
		Set:     surveytest.Of(b), Objective: loss,
		Neurons: 64, Sizes: []int{64}, Constants: tuning.Default(),
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}
