package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
)

func smallRidge() estimator { return set(golearnelm.NewELMRegressor(), fixed, fields{"Neurons": 10}) }

func wantNoNote(t *testing.T, e estimator, part string) {
	t.Helper()
	if notes := strings.Join(e.Report().Notes, " "); strings.Contains(notes, part) {
		t.Errorf("the notes %q have %q", notes, part)
	}
}

func TestAWildTargetIsLeftOut(t *testing.T) {
	f := sample(200, 1, false)
	clean := f.pick(f.where(func(i int) bool { return i != 41 }))
	for _, wild := range []float64{99999, -9999, 1e30} {
		f.column("y").numbers[41] = wild
		e := fit(t, smallRidge(), f.grid())
		wantNote(t, e, `in row 42 the target "y"`)
		wantScores(t, scores(t, e, clean.grid()), scores(t, fit(t, smallRidge(), clean.grid()), clean.grid()), 1e-6)
	}
	stream := withLoss(golearnelm.PoissonLoss)
	check(t, stream.FitContext(t.Context(), golearnelm.FromStream(f.batches(64))))
	ranks, err := across(t, []frame{f.slice(100, 200), f.slice(0, 100)}, func(int) estimator { return withLoss(golearnelm.SquaredLoss) })
	check(t, err)
	for _, e := range append(ranks, stream) {
		wantNote(t, e, "left out 1 of the rows")
		wantAtLeast(t, "R²", quality(t, e, clean.grid()), 0.9)
	}
}

func TestAWildTargetOfSparseRowsIsLeftOut(t *testing.T) {
	x, y := words(300, 120, 1, evenLessOdd)
	y.Set(7, 0, 99999)
	e := withLoss(golearnelm.SquaredLoss)
	check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))
	wantNote(t, e, "in row 8")
	wantAtLeast(t, "the share of right signs", signsRight(t, e, 120, evenLessOdd), 0.9)
}

func TestAnUpdateLeavesOutOrRefusesAWildTarget(t *testing.T) {
	f := sample(200, 1, false)
	f.column("y").numbers[150] = 99999999
	e, clean := fit(t, smallRidge(), f.slice(0, 150).grid()), fit(t, smallRidge(), f.slice(0, 150).grid())
	wantError(t, e.(updater).Update(t.Context(), golearnelm.FromGrid(f.slice(150, 155).grid())), "row 1", "20 rows")
	update(t, e, f.slice(150, 200))
	wantNote(t, e, `in row 1 the target "y" is 9.9999999e+07`)
	update(t, clean, f.slice(151, 200))
	wantScores(t, scores(t, e, f.grid()), scores(t, clean, f.grid()), 1e-6)

	moved := f.slice(0, 30)
	floats.AddConst(1e6, moved.column("y").numbers)
	update(t, e, moved)
	wantNoNote(t, e, "left out")
}

func TestLargeTargetsStayIfAFeatureOrATailLeadsToThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	for name, c := range map[string]struct {
		change  func(f frame, i int)
		leftOut string
	}{
		"a rare category, and a slip within it": {func(f frame, i int) {
			f.column("colour").texts[i] = "gold"
			f.column("y").numbers[i] *= 500
			f.column("y").numbers[0] = 1e9
		}, "left out 1 of"},
		"the end of a number's range": {func(f frame, i int) {
			f.column("a").numbers[i] = 5 + random.Float64()
			f.column("y").numbers[i] *= 500
		}, ""},
		"a tail without gaps": {func(f frame, i int) { f.column("y").numbers[i] = 200 * math.Pow(3, float64(i/150)) }, ""},
		"slips at random":     {func(f frame, i int) { f.column("y").numbers[i] *= 500 }, "left out 8 of"},
		"the code of one source": {func(f frame, i int) {
			f.column("colour").texts[i], f.column("y").numbers[i] = "red", 99999
		}, "left out 8 of"},
	} {
		t.Run(name, func(t *testing.T) {
			f := sample(1200, 1, false)
			for i := 0; i < f.rows(); i += 150 {
				c.change(f, i)
			}
			if e := fit(t, smallRidge(), f.grid()); c.leftOut == "" {
				wantNoNote(t, e, "left out")
			} else {
				wantNote(t, e, c.leftOut)
			}
		})
	}
}

func TestManyFarTargetsGetANote(t *testing.T) {
	f := sample(400, 1, false)
	for i := 3; i < f.rows(); i += 40 {
		f.column("y").numbers[i] = 99999
	}
	wantNote(t, fit(t, smallRidge(), f.grid()), "Loss absolute")
}

func TestTheDefaultKeepsTheTotalOfRareAmountsAndNamesTheirLoss(t *testing.T) {
	f, _ := claims(1500, 1)
	wantNote(t, fit(t, smallRidge(), f.grid()), "Loss poisson")
	random, y := rand.New(rand.NewPCG(1, 7)), f.column("y").numbers
	for i := range y {
		if y[i] *= 1000 * random.ExpFloat64(); random.IntN(10) > 0 {
			y[i] = 0
		}
	}
	e := fit(t, withLoss(golearnelm.SquaredLoss), f.grid())
	wantNote(t, e, "Loss tweedie")
	wantClose(t, "the total", mat.Sum(scores(t, e, f.grid())), floats.Sum(y), 1e-3)
	wantNoNote(t, fit(t, withLoss(golearnelm.TweedieLoss), f.grid()), "tweedie")
}

func TestAVeryRareClassBeatsTheConstant(t *testing.T) {
	const rows, columns = 10000, 6
	random := rand.New(rand.NewPCG(1, 8))
	x, y, truth := mat.NewDense(2*rows, columns, nil), mat.NewDense(2*rows, 1, nil), make([]float64, 2*rows)
	for i := range truth {
		for j := range columns {
			x.Set(i, j, random.NormFloat64())
		}
		if truth[i] = 1 / (1 + math.Exp(7.5-1.5*x.At(i, 0)-x.At(i, 1))); random.Float64() < truth[i] {
			y.Set(i, 0, 1)
		}
	}
	e := set(golearnelm.NewRefinedELM(), fields{"Neurons": 64})
	check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x.Slice(0, rows, 0, columns), y.Slice(0, rows, 0, 1))))
	p, err := e.Model().BatchProbabilities(x)
	check(t, err)
	var loss, constant float64
	share := floats.Sum(truth) / (2 * rows)
	for i := rows; i < 2*rows; i++ {
		loss -= truth[i]*math.Log(p.At(i, 1)) + (1-truth[i])*math.Log(p.At(i, 0))
		constant -= truth[i]*math.Log(share) + (1-truth[i])*math.Log(1-share)
	}
	wantAtLeast(t, "the gain in log loss over the constant", 1-loss/constant, 0.1)
}
