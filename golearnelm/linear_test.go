package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// normalRows returns columns x0, x1, … of normal numbers, which a function may change, and the
// target y that it returns, with noise of 0.1.
func normalRows(rows, columns int, seed uint64, target func(x []float64) float64) frame {
	random, f, x := rand.New(rand.NewPCG(seed, 5)), make(frame, columns+1), make([]float64, columns+1)
	for j := range f {
		f[j].name = "x" + strconv.Itoa(j)
	}
	f[columns] = column{name: "y", target: true}
	for range rows {
		for j := range x {
			x[j] = random.NormFloat64()
		}
		x[columns] = target(x[:columns]) + 0.1*x[columns]
		for j, v := range x {
			f[j].numbers = append(f[j].numbers, v)
		}
	}
	return f
}

func plane(x []float64) float64 { return 3*x[0] - 2*x[1] + x[2] + 0.5*x[3] }

// gap makes the first two cells large and close, and returns their difference.
func gap(x []float64) float64 {
	difference := 5 * x[1]
	x[0] = 5000 + 1000*x[0]
	x[1] = x[0] + difference
	return difference
}

func smallRegressor(settings ...fields) estimator {
	return set(set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 64}), settings...)
}

func score(t *testing.T, e estimator, row ...float64) float64 {
	scores := []float64{0}
	check(t, e.Model().Scores(scores, row))
	return scores[0]
}

func TestLinksLearnLinearRelations(t *testing.T) {
	for name, c := range map[string]struct {
		rows     int
		target   func([]float64) float64
		settings fields
		most     float64
	}{
		"few rows":        {151, plane, nil, 0.115},
		"median":          {300, plane, fields{"Loss": golearnelm.AbsoluteLoss}, 0.125},
		"difference":      {300, gap, nil, 0.115},
		"beside a bend":   {1200, func(x []float64) float64 { return gap(x) + 8*math.Tanh(x[2]*x[2]) }, nil, 0.4},
		"never negative":  {300, func(x []float64) float64 { return 100 + gap(x) }, nil, 0.115},
		"with directions": {300, gap, fields{"Increasing": []string{"x1"}, "Decreasing": []string{"x0"}}, 0.115},
	} {
		t.Run(name, func(t *testing.T) {
			e := fit(t, smallRegressor(c.settings), normalRows(c.rows, 6, 1, c.target).grid())
			got := rmse(t, e, normalRows(500, 6, 2, c.target))
			wantAtLeast(t, "the room under the highest error", c.most-got, 0)
			if c.settings["Loss"] == golearnelm.AbsoluteLoss {
				got *= math.Sqrt(2 / math.Pi) // the mean size of a normal error
			}
			wantAtLeast(t, "the reported error over the true one", e.Report().Score/got, 0.85)
		})
	}
}

// Neither the links alone nor the scouts' errors show the gain here.
func TestLinksOfManyColumnsBesideALargeStep(t *testing.T) {
	target := func(x []float64) float64 { return floats.Sum(x[1:]) + math.Copysign(2, math.Abs(x[0])-0.7) }
	rows := normalRows(1200, 31, 1, target)
	for i, x := range rows[0].numbers { // four values, so that the layer can learn the step exactly
		rows[0].numbers[i] = math.Copysign(1.5+math.Copysign(0.5, math.Abs(x)-0.7), x)
	}
	e := fit(t, smallRegressor(), rows.slice(0, 900).grid())
	if got := rmse(t, e, rows.slice(900, 1200)); len(e.Model().Spec().Links.Features) < 30 || got > 0.15 {
		t.Errorf("the error is %v, with links from %q", got, e.Model().Spec().Links.Features)
	}
}

func TestLinksGiveLogOdds(t *testing.T) {
	rows := func(seed uint64) frame {
		f := normalRows(300, 3, seed, gap)
		for i, y := range f[3].numbers {
			f[3].numbers[i] = math.Copysign(1, y)
		}
		return f
	}
	e, test := fit(t, set(golearnelm.NewRefinedELM(), fields{"Neurons": 64}), rows(1).grid()), rows(2)
	right := test.where(func(i int) bool {
		return score(t, e, test[0].numbers[i], test[1].numbers[i], 0)*test[3].numbers[i] > 0
	})
	wantAtLeast(t, "the rows that are right", float64(len(right)), 280)
}

func TestLinksAreLeftOutWhereTheyDoNotHelp(t *testing.T) {
	if links := fit(t, smallRegressor(), stepped(300, 1).grid()).Model().Spec().Links; links.Features != nil {
		t.Errorf("a table of steps got the links %+v", links)
	}
}

func TestLinksKeepToTheDirections(t *testing.T) {
	e := fit(t, smallRegressor(fields{"Decreasing": []string{"x3"}}), normalRows(300, 4, 1, func(x []float64) float64 { return gap(x) + 0.5*x[3] }).grid())
	if e.Model().Spec().Links.Features == nil || wrongSteps(t, e.Model(), 3, -1) > 0 || score(t, e, 5000, 5000, 0, 1) > score(t, e, 5000, 5000, 0, -1) {
		t.Errorf("the links %+v are missing, or rise with x3", e.Model().Spec().Links)
	}
}

func TestLinksWithWildAndMissingCells(t *testing.T) {
	f := normalRows(400, 3, 1, func(x []float64) float64 { return gap(x) + 2*x[2] })
	f[2].numbers[7] = 99999
	for i := 0; i < 400; i += 50 {
		f[0].numbers[i] = math.NaN()
	}
	e, nan := fit(t, smallRegressor(), f.grid()), math.NaN()
	for _, c := range []struct {
		what           string
		row            []float64
		want, distance float64
	}{
		{"a usual row", []float64{4000, 4003, 1}, 5, 0.5},
		{"a row far past the others", []float64{20000, 20020, 0}, 20, 2},
		{"a wild cell", []float64{1e300, 4000, 0}, 0, 40},
		{"a blank that the other column would cancel", []float64{nan, 7000, 0}, 0, 6},
		{"another blank", []float64{4000, 4003, nan}, 3, 0.7},
	} {
		got, effects := score(t, e, c.row...), make([]float64, 3)
		check(t, e.Model().Explain(effects, c.row, 0))
		if change := got - score(t, e, e.Model().TypicalRow()...); !(math.Abs(got-c.want) < c.distance) || math.Abs(floats.Sum(effects)-change) > 1e-6 {
			t.Errorf("%s has the score %v and the effects %v, want %v ± %v", c.what, got, effects, c.want, c.distance)
		}
	}
	row, effects := e.Model().TypicalRow(), make([]float64, 3)
	row[1], row[2] = row[0]+4, row[2]+1
	check(t, e.Model().Explain(effects, row, 0))
	wantAtLeast(t, "the nearness of the effect of x2 to 2", -math.Abs(effects[2]-2), -0.3)
}

// A lone wild cell must not bend the layer, and recurring ones must not cost the fit its links.
func TestWildCellsSpareTheOtherRows(t *testing.T) {
	target := func(x []float64) float64 { return gap(x) + 2*x[2] }
	for _, c := range []struct {
		wild int
		most float64
	}{{1, 0.115}, {4, 0.3}} {
		for seed := range uint64(4) {
			f := normalRows(400, 3, 3+seed, target)
			for i := range c.wild {
				f[2].numbers[7+11*i] = 99999
			}
			ranks, err := across(t, []frame{f.slice(0, 20), f.slice(20, 400)}, func(int) estimator { return smallRegressor() })
			check(t, err)
			for _, e := range []estimator{fit(t, smallRegressor(), f.grid()), ranks[1]} {
				if got := rmse(t, e, normalRows(300, 3, 2, target)); got > c.most {
					t.Errorf("with %d wild cells in table %d the error is %v, want at most %v", c.wild, seed, got, c.most)
				}
			}
		}
	}
}

// The total must be that of the model's own links, and no other row may pay for a wild cell's error.
func TestLinksKeepTheTotal(t *testing.T) {
	rate := func(x []float64) float64 { return math.Exp(2 + gap(x)/10 + x[2]/4) }
	test := normalRows(1000, 3, 2, rate)
	for seed := range uint64(4) {
		f := normalRows(300, 3, 3+seed, rate)
		f[2].numbers[7] = 99999
		e := fit(t, smallRegressor(fields{"Loss": golearnelm.PoissonLoss}), f.grid())
		wantClose(t, "the total", mat.Sum(scores(t, e, f.grid())), floats.Sum(f[3].numbers), 1e-4)
		wantClose(t, "the total of new rows", mat.Sum(scores(t, e, test.grid())), floats.Sum(test[3].numbers), 0.05)
		wantAtLeast(t, "the links", float64(len(e.Model().Spec().Links.Features)), 3)
	}
}

func TestLinksFromRanksAndStreams(t *testing.T) {
	f, test := normalRows(600, 3, 1, gap), normalRows(300, 3, 2, gap)
	ranks, err := across(t, []frame{f.slice(0, 2), f.slice(2, 200), f.slice(200, 600)}, func(int) estimator { return smallRegressor() })
	check(t, err)
	wantSameModel(t, ranks[1], ranks[0])
	wantAtLeast(t, "the room under the highest error of ranks", 0.115-rmse(t, ranks[2], test), 0)
	e := smallRegressor()
	check(t, e.FitContext(t.Context(), golearnelm.FromStream(f.batches(100))))
	wantAtLeast(t, "the room under the highest error of a stream", 0.115-rmse(t, e, test), 0)
}

func TestAWideTableKeepsTheColumnsThatCount(t *testing.T) {
	target := func(x []float64) float64 { return 2*math.Sin(2*x[0]) + 2*math.Abs(x[1]) }
	e := fit(t, smallRegressor(fields{"Folds": 2}), normalRows(400, 130, 1, target).grid())
	read := slices.DeleteFunc(e.Model().Features(), func(f sparsemodel.Feature) bool { return len(f.Tables[0].Knots) == 1 })
	if got := rmse(t, e, normalRows(200, 130, 2, target)); len(read) > 8 || got > 0.35 {
		t.Errorf("the model reads %d columns, and has an error of %v", len(read), got)
	}
}

// The bounds lie half of the targets' range beyond it, and must not tell its ends.
func TestBoundsOfLinksHideTheExtremeTargets(t *testing.T) {
	rows, e := normalRows(400, 2, 1, gap), smallRegressor()
	check(t, e.Fit(rows.grid()))
	l, y := e.Model().Spec().Links, rows[2].numbers
	if widths := (l.High[0] - l.Low[0]) / (floats.Max(y) - floats.Min(y)); widths < 2.02 || widths > 2.3 {
		t.Errorf("the bounds span %v ranges", widths)
	}
}
