package refine

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// mixedJob returns a job on n rows of every kind of column. For classes, the targets are ±1.
func mixedJob(n, outputs int, loss Loss) Job {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	b := Block{dense.New(n, 5), dense.New(n, outputs), make([]float64, n)}
	for i := range n {
		x, t := dense.Row(b.Cells, i), dense.Row(b.Targets, i)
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
		b.Weights[i] = 1
	}
	return Job{
		Columns: []Column{{Name: "skewed"}, {Name: "rating"}, {Name: "kind", Categories: []string{"a", "b", "c", "d"}}, {Name: "flag"}, {Name: "mostly zero"}},
		Loss:    loss, NonNegative: []bool{true, false, false}, Sample: b, Rows: n,
		Neurons: 64, Sizes: []int{64}, Group: parallel.Alone(), Progress: func(string, int, int) {},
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
