package links

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

func randomFit(t *testing.T, rows, columns int, margins bool) *fit {
	random := rand.New(rand.NewPCG(1, 2))
	p := Problem{X: &csr.Matrix{Cols: columns}, T: dense.New(rows, 1), Margins: margins, Group: parallel.Alone()}
	for i := range rows {
		for range 4 {
			p.X.Add(random.IntN(columns), random.NormFloat64())
		}
		p.X.EndRow()
		p.T.Data[i] = math.Copysign(1, floats.Sum(p.X.Row(i).Values)+0.3*random.NormFloat64())
		p.Weights, p.Folds = append(p.Weights, 0.5+random.Float64()), append(p.Folds, i%2)
	}
	return &fit{Problem: p, ctx: t.Context()}
}

// The gradient is computed here with dense matrices. For a convex objective, the least is
// where it vanishes.
func TestNewtonReachesTheLeast(t *testing.T) {
	const rows, columns = 150, 40
	for _, margins := range []bool{false, true} {
		f := randomFit(t, rows, columns, margins)
		p := ridge{f, f.rowsWhere(func(int) bool { return true }), 0, slices.Repeat([]float64{0.05}, columns)}
		beta := make([]float64, columns)
		if err := p.solve(beta, 1e-18); err != nil {
			t.Fatal(err)
		}
		x := f.X.Wrap().ToDense()
		var slopes, gradient mat.VecDense
		slopes.MulVec(x, mat.NewVecDense(columns, beta))
		beyond := 0
		for i, target := range f.T.Data {
			slope := f.Weights[i] * (slopes.AtVec(i) - target)
			if margins && slopes.AtVec(i)*target > 1 {
				slope, beyond = 0, beyond+1
			}
			slopes.SetVec(i, slope)
		}
		gradient.MulVec(x.T(), &slopes)
		gradient.AddScaledVec(&gradient, 0.05, mat.NewVecDense(columns, beta))
		if norm := mat.Norm(&gradient, 2); !(norm < 1e-7) || margins && beyond < rows/4 {
			t.Errorf("with margins %t, the gradient is %g, and %d rows are beyond theirs", margins, norm, beyond)
		}
	}
}

func TestWeightsOfInputsActAsThoseOfColumns(t *testing.T) {
	f := randomFit(t, 50, 30, false)
	more := dense.New(50, 3) // a large and mostly filled column, a constant, and an empty one
	for i := range more.Rows {
		copy(dense.Row(more, i), []float64{1e6 * float64(min(i%5, 1)*(100+i)), 7})
	}
	given := f.X.Beside(more)
	f.X = given
	if err := f.condition(); err != nil {
		t.Fatal(err)
	}
	weights, restored := make([]float64, f.X.Cols), make([]float64, given.Cols)
	for k := range weights {
		weights[k] = math.Sin(float64(k + 1))
	}
	constant, squares := f.inputs.restore(restored, weights), 0.0
	for i := range given.Rows() {
		if got, want := given.Row(i).Dot(restored)+constant, f.X.Row(i).Dot(weights); math.Abs(got-want) > 1e-12 {
			t.Fatalf("row %d has the score %v, want %v", i, got, want)
		}
		squares += floats.Dot(f.X.Row(i).Values, f.X.Row(i).Values) - 1
	}
	if math.Abs(squares/50-1) > 1e-9 || restored[31] != 0 || restored[32] != 0 {
		t.Errorf("the mean squared norm is %v, and the idle columns have the weights %v", squares/50, restored[31:])
	}
}
