package links

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

func randomJob(rows, columns int, loss objective.Objective) Job {
	random := rand.New(rand.NewPCG(1, 2))
	b := survey.Block{Sparse: &csr.Matrix{Cols: columns}, T: dense.New(rows, 1)}
	for i := range rows {
		for range 4 {
			b.Sparse.Add(random.IntN(columns), random.NormFloat64())
		}
		b.Sparse.EndRow()
		b.T.Data[i] = math.Copysign(1, floats.Sum(b.Sparse.Row(i).Values)+0.3*random.NormFloat64())
		b.W = append(b.W, 0.5+random.Float64())
	}
	return Job{Set: surveytest.Of(b), Objective: loss, Plan: split.Plan{Folds: make([]int, rows)}}
}

// The gradient is computed here with dense matrices. For a convex objective, the least is
// where it vanishes.
func TestNewtonReachesTheLeast(t *testing.T) {
	const rows, columns = 150, 40
	for margins, loss := range map[bool]objective.Objective{false: objective.Squared{}, true: objective.Hinge{}} {
		f := surveytest.Must(randomJob(rows, columns, loss).prepare(t.Context()))
		p, beta := f.newRidge(f.Plan.Held(0), 0), make([]float64, f.x.Cols)
		floats.AddConst(0.05, p.penalty)
		if err := p.solve(beta, 1e-18); err != nil {
			t.Fatal(err)
		}
		x := f.x.Wrap().ToDense()
		var slopes, gradient mat.VecDense
		slopes.MulVec(x, mat.NewVecDense(len(beta), beta))
		beyond := 0
		for i, target := range f.t.Data {
			slope := f.weights[i] * (slopes.AtVec(i) - target)
			if margins && slopes.AtVec(i)*target > 1 {
				slope, beyond = 0, beyond+1
			}
			slopes.SetVec(i, slope)
		}
		gradient.MulVec(x.T(), &slopes)
		gradient.AddScaledVec(&gradient, 0.05, mat.NewVecDense(len(beta), beta))
		if norm := mat.Norm(&gradient, 2); !(norm < 1e-7) || margins && beyond < rows/4 {
			t.Errorf("with margins %t, the gradient is %g, and %d rows are beyond theirs", margins, norm, beyond)
		}
	}
}

func TestWeightsOfInputsActAsThoseOfColumns(t *testing.T) {
	job := randomJob(50, 30, objective.Squared{})
	more := dense.New(50, 3) // a large and mostly filled column, a constant, and an empty one
	for i := range more.Rows {
		copy(dense.Row(more, i), []float64{1e6 * float64(min(i%5, 1)*(100+i)), 7})
	}
	given := job.Set.Sample.Sparse.Beside(more)
	job.Set.Sample.Sparse = given
	f := surveytest.Must(job.prepare(t.Context()))
	weights, restored := make([]float64, f.x.Cols), make([]float64, given.Cols)
	for k := range weights {
		weights[k] = math.Sin(float64(k + 1))
	}
	constant, squares := f.inputs.restore(restored, weights), 0.0
	for i := range given.Rows() {
		if got, want := given.Row(i).Dot(restored)+constant, f.x.Row(i).Dot(weights); math.Abs(got-want) > 1e-12 {
			t.Fatalf("row %d has the score %v, want %v", i, got, want)
		}
		squares += floats.Dot(f.x.Row(i).Values, f.x.Row(i).Values) - 1
	}
	if math.Abs(squares/50-1) > 1e-9 || restored[31] != 0 || restored[32] != 0 {
		t.Errorf("the mean squared norm is %v, and the idle columns have the weights %v", squares/50, restored[31:])
	}
}
