package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/golearnelm"
)

// normal returns a matrix of seeded standard normal numbers.
func normal(rows, cols int, seed uint64) *mat.Dense {
	random, x := rand.New(rand.NewPCG(seed, 3)), mat.NewDense(rows, cols, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, x)
	return x
}

// ridge solves (a + I/c)·x = b with gonum.
func ridge(t *testing.T, a *mat.Dense, c float64, b mat.Matrix) *mat.Dense {
	shifted, x := mat.DenseCopyOf(a), new(mat.Dense)
	for i := range a.RawMatrix().Rows {
		shifted.Set(i, i, a.At(i, i)+1/c)
	}
	check(t, x.Solve(shifted, b))
	return x
}

// TestPapersLayer rebuilds a fit from the papers' formulas, with both more and
// fewer rows than neurons.
func TestPapersLayer(t *testing.T) {
	const neurons, inputs = 200, 5
	for _, rows := range []int{50, 700} {
		x, y := normal(rows, inputs, 1), mat.NewDense(rows, 1, nil)
		y.Apply(func(i, _ int, _ float64) float64 { return math.Copysign(1, x.At(i, 0)*x.At(i, 1)) }, y)
		e := set(golearnelm.NewELM(), fields{"Neurons": neurons, "WeightScale": 1, "C": 10})
		check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))

		spec := e.Model().Spec()
		w, b := spec.InputWeights, spec.Biases
		if floats.Norm(w, math.Inf(1)) > 1 || math.Abs(stat.Variance(w, nil)-1.0/3) > 0.03 || floats.Min(b) < 0 || floats.Max(b) > 1 || math.Abs(stat.Mean(b, nil)-0.5) > 0.06 {
			t.Error("the weights are not from U(−1, 1), or the biases not from U(0, 1)")
		}
		var scaled, h, g, r mat.Dense
		scaled.Apply(func(_, j int, v float64) float64 {
			column := mat.Col(nil, j, x)
			return 2*(v-floats.Min(column))/(floats.Max(column)-floats.Min(column)) - 1
		}, x)
		h.Mul(&scaled, mat.NewDense(neurons, inputs, w).T())
		h.Apply(func(_, j int, z float64) float64 { return 1 / (1 + math.Exp(-z-b[j])) }, &h)
		g.Mul(h.T(), &h)
		r.Mul(h.T(), y)
		wantScores(t, e.Model().OutputWeights().ToDense(), ridge(t, &g, 10, &r), 1e-8)
	}
}

func TestKernelFormulas(t *testing.T) {
	x, y, test := normal(40, 3, 1), normal(40, 2, 2), normal(7, 3, 3)
	for kernel, formula := range map[golearnelm.Kernel]func(a, b []float64) float64{
		golearnelm.RBF:        func(a, b []float64) float64 { return math.Exp(-0.3 * math.Pow(floats.Distance(a, b, 2), 2)) },
		golearnelm.Polynomial: func(a, b []float64) float64 { return math.Pow(0.3*floats.Dot(a, b)+1, 3) },
		golearnelm.Linear:     func(a, b []float64) float64 { return floats.Dot(a, b) + 1 },
	} {
		against := func(rows *mat.Dense) *mat.Dense {
			k := mat.NewDense(rows.RawMatrix().Rows, 40, nil)
			k.Apply(func(i, j int, _ float64) float64 { return formula(rows.RawRowView(i), x.RawRowView(j)) }, k)
			return k
		}
		var want mat.Dense
		want.Mul(against(test), ridge(t, against(x), 4, y))

		e := set(golearnelm.NewKernelRegressor(), unscaled, fields{"Kernel": kernel, "Gamma": 0.3, "C": 4, "Intercept": false})
		check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))
		got, err := e.Model().BatchScores(test)
		check(t, err)
		wantScores(t, got, &want, 1e-9)
	}
}

func TestActivations(t *testing.T) {
	train, test := sample(400, 1, false).grid(), sample(400, 2, false).grid()
	for a := golearnelm.Sigmoid; a <= golearnelm.Gaussian; a++ {
		e := fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 150, "Activation": a}), train)
		wantAtLeast(t, "R² with "+a.String(), quality(t, e, test), 0.85)
		if got := e.Model().Spec().Activation; got != a {
			t.Errorf("the model has %v neurons, want %v", got, a)
		}
	}
}

// TestWideData checks that a model of fewer rows than inputs fits them as the whole
// layer does, and ignores the directions that they lack.
func TestWideData(t *testing.T) {
	x, y := normal(10, 60, 1), normal(10, 1, 2)
	x.SetRow(9, x.RawRowView(0))
	e := set(golearnelm.NewELMRegressor(), fixed, fields{"Neurons": 50})
	check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))
	statistics, err := e.Statistics()
	check(t, err)
	whole := golearnelm.NewELMRegressor()
	check(t, whole.FitContext(t.Context(), golearnelm.FromStatistics(statistics)))

	got, _ := e.Model().BatchScores(x)
	want, _ := whole.Model().BatchScores(x)
	wantScores(t, got, want, 1e-8)
	for want, e := range map[int]estimator{8: e, 50: whole} {
		var svd mat.SVD
		if svd.Factorize(mat.NewDense(50, 60, e.Model().Spec().InputWeights), mat.SVDNone); svd.Rank(1e-8) != want {
			t.Errorf("the input weights have rank %d, want %d", svd.Rank(1e-8), want)
		}
	}
}
