package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// wavy rises with its first cell and falls with its second on the whole, but not everywhere. It
// falls with its third, which is 0 or 1.
func wavy(x []float64) float64 {
	return (x[0]+math.Sin(4*x[0]))*(1+x[3]*x[3]) - x[1] + math.Cos(3*x[1]) - x[2]
}

// wavyRows returns rows whose first columns are those of wavy, and some noisy targets for each.
// Past the fourth, columns are mostly empty.
func wavyRows(rows, columns, targets int) (x, y *mat.Dense) {
	random := rand.New(rand.NewPCG(1, 2))
	x, y = mat.NewDense(rows, columns, nil), mat.NewDense(rows, targets, nil)
	for i := range rows {
		row := x.RawRowView(i)
		row[random.IntN(columns)] = 1
		row[0], row[1], row[2], row[3] = random.NormFloat64(), random.NormFloat64(), float64(random.IntN(2)), random.NormFloat64()
		for k := range targets {
			y.Set(i, k, wavy(row)+float64(k)*row[3]+0.1*random.NormFloat64())
		}
	}
	return x, y
}

// wrongSteps sweeps a column of random rows far past its training range, in steps both coarse and
// too fine for float32. It counts the steps at which a prediction moves against a direction.
func wrongSteps(t *testing.T, m *sparsemodel.Model, column int, direction float64) (wrong int) {
	random, values := rand.New(rand.NewPCG(3, 4)), []float64{-100, -20, 0, 1, 20, 100}
	for range 60 {
		v := 2 * random.NormFloat64()
		values = append(values, v, v+1e-7, v+2e-7)
	}
	slices.Sort(values)
	x := mat.NewDense(len(values), len(m.Features()), nil)
	for range 10 {
		for j := range len(m.Features()) {
			cell := []float64{math.NaN(), 30, random.NormFloat64(), random.NormFloat64(), random.Float64()}[random.IntN(5)]
			x.SetCol(j, slices.Repeat([]float64{cell}, len(values)))
		}
		x.SetCol(column, values)
		scores, err := m.BatchScores(x)
		check(t, err)
		for i := 1; i < len(values); i++ {
			for k, score := range scores.RawRowView(i) {
				if direction*score < direction*scores.At(i-1, k) {
					wrong++
				}
			}
		}
	}
	return wrong
}

func TestMonotoneColumnsNeverStepTheWrongWay(t *testing.T) {
	regressor := func(f fields) kind { return of("", golearnelm.NewRefinedRegressor, f) }
	classifier := func(f fields) kind { return of("", golearnelm.NewRefinedELM, f) }
	for name, c := range map[string]struct {
		kind
		targets int
		sign    float64 // of the scores, against the predictions
	}{
		"one target":            {regressor(nil), 1, 1},
		"two targets":           {regressor(fields{"MaxNeurons": 12}), 2, 1},
		"quantile":              {regressor(fields{"Loss": golearnelm.QuantileLoss}), 1, 1},
		"poisson":               {regressor(fields{"Loss": golearnelm.PoissonLoss}), 1, 1},
		"second class positive": {classifier(nil), 1, 1},
		"first class positive":  {classifier(fields{"Positive": "0"}), 1, -1},
	} {
		for rows, columns := range map[string]int{"dense": 4, "sparse": 100} {
			t.Run(name+"/"+rows, func(t *testing.T) {
				x, y := wavyRows(400, columns, c.targets)
				switch {
				case c.classifies():
					y.Apply(func(_, _ int, v float64) float64 { return max(math.Copysign(1, c.sign*v), 0) }, y)
				case name == "poisson":
					y.Apply(func(_, _ int, v float64) float64 { return max(v, 0) }, y)
				}
				var filled sparse.CSR
				filled.Clone(x)
				e := c.new(fields{"Parsimony": 0.1, "Increasing": []string{"x1", "x3"}, "Decreasing": []string{"x2"}})
				check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(&filled, y)))
				for column, direction := range []float64{1, -1, 1} {
					if wrong := wrongSteps(t, e.Model(), column, c.sign*direction); wrong > 0 {
						t.Errorf("column %d has %d steps the wrong way", column, wrong)
					}
				}
				if wrongSteps(t, e.Model(), 0, -c.sign) == 0 || wrongSteps(t, e.Model(), 1, c.sign) == 0 {
					t.Error("a monotone column has no effect")
				}
			})
		}
	}
}

func TestATrueDirectionCostsLittleAccuracy(t *testing.T) {
	train, test := stepped(600, 1), stepped(600, 2)
	for _, f := range []frame{train, test} {
		for i, a := range f[0].numbers {
			f[6].numbers[i] += math.Floor(math.Log(a)/2)*(3-math.Copysign(1, f[1].numbers[i])) - math.Tanh(3*f[2].numbers[i])
		}
	}
	free := fit(t, golearnelm.NewRefinedRegressor(), train.grid())
	bound := fit(t, set(golearnelm.NewRefinedRegressor(), fields{"Increasing": []string{"a"}, "Decreasing": []string{"c"}}), train.grid())
	wantAtLeast(t, "the free error over the monotone", rmse(t, free, test)/rmse(t, bound, test), 0.9)
}

func TestMonotoneRefusals(t *testing.T) {
	f := append(stepped(60, 1), column{name: "kind", texts: slices.Repeat([]string{"p", "q", "r"}, 20)})
	for message, settings := range map[string]fields{
		`Increasing names "kind", which has categories`: {"Increasing": []string{"kind"}},
		`Decreasing names "y", which is not a feature`:  {"Decreasing": []string{"y"}},
		`both Increasing and Decreasing name "b"`:       {"Increasing": []string{"a", "b"}, "Decreasing": []string{"b"}},
	} {
		wantError(t, set(golearnelm.NewRefinedRegressor(), settings).Fit(f.grid()), message)
	}
	policies, _ := claims(60, 1)
	wantError(t, withLoss(golearnelm.PoissonLoss, byYears, fields{"Decreasing": []string{"years"}}).Fit(policies.grid()), `"years"`, "exposure")
	f[6].target, f[7].target = false, true
	wantError(t, set(golearnelm.NewRefinedELM(), fields{"Increasing": []string{"a"}}).Fit(f.grid()), "Increasing is for numbers or for two classes", "3 classes")
}

// BenchmarkMonotone has three of four columns monotone, or none.
func BenchmarkMonotone(b *testing.B) {
	x, y := wavyRows(10000, 4, 1)
	for name, settings := range map[string]fields{"free": nil, "monotone": {"Increasing": []string{"x1"}, "Decreasing": []string{"x2", "x3"}}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(b, set(golearnelm.NewRefinedRegressor(), settings).FitContext(b.Context(), golearnelm.FromMatrix(x, y)))
			}
		})
	}
}
