package golearnelm_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// awkward spoils the column "a" of a regression sample, each way in turn. New rows
// are spoilt with training false.
var awkward = map[string]func(f frame, training bool){
	"a wild value": func(f frame, training bool) {
		if training {
			f.column("a").numbers[7] = -1e12
		}
	},
	"a common code": func(f frame, _ bool) {
		for i := 0; i < f.rows(); i += 3 {
			f.column("y").numbers[i] -= 10 * f.column("a").numbers[i]
			f.column("a").numbers[i] = 9999
		}
	},
	"a heavy tail": func(f frame, _ bool) {
		for i, v := range f.column("a").numbers {
			f.column("a").numbers[i] = math.Exp(6 * v)
		}
	},
	"a tick or a blank that turns a slope": func(f frame, _ bool) {
		for i, b := range f.column("b").numbers {
			f.column("a").numbers[i], f.column("y").numbers[i] = 1, b-1025
			if i%2 == 0 {
				f.column("a").numbers[i], f.column("y").numbers[i] = math.NaN(), 1025-b
			}
		}
	},
	"telling blanks": func(f frame, _ bool) {
		for i := range f.column("a").numbers {
			f.column("a").numbers[i] = 1
			if i%3 == 0 {
				f.column("a").numbers[i] = math.NaN()
			}
			f.column("y").numbers[i] = float64(min(i%3, 1))
		}
	},
}

func spoilt(name string, rows int, seed uint64) frame {
	f := sample(rows, seed, false)
	awkward[name](f, seed == 1)
	return f
}

func TestAwkwardColumnsSpoilNoFit(t *testing.T) {
	size := fields{"Neurons": 100}
	for name := range awkward {
		t.Run(name, func(t *testing.T) {
			g, test := spoilt(name, 500, 1).grid(), spoilt(name, 300, 2).grid()
			e := fit(t, set(golearnelm.NewELMRegressor(), size), g)
			wantAtLeast(t, "R²", quality(t, e, test), 0.95)
			wantNote(t, e, `"a"`)
			named := fit(t, set(golearnelm.NewELMRegressor(), size, fields{"Scaling": golearnelm.StandardScaling}), g)
			if got := quality(t, named, test); got > 0.9 || hasTails(named) {
				t.Errorf("a named scaling is not exact: R² is %v", got)
			}
			r := e.Report()
			wantScores(t, scores(t, fit(t, set(golearnelm.NewELMRegressor(), size, fields{"Scaling": r.Scaling, "WeightScale": r.WeightScale, "C": r.C}), g), test), scores(t, e, test), 0)

			path := filepath.Join(t.TempDir(), "saved")
			s, err := e.Statistics()
			check(t, err)
			check(t, s.Save(path))
			s, err = golearnelm.LoadStatistics(path)
			check(t, err)
			again := golearnelm.NewELMRegressor()
			check(t, again.FitContext(t.Context(), golearnelm.FromStatistics(s)))
			check(t, again.Save(path))
			check(t, again.Load(path))
			wantScores(t, scores(t, again, test), scores(t, e, test), 1e-9)
		})
	}
}

func TestAwkwardColumnsAreEncodedAlikeByEveryWayIn(t *testing.T) {
	small := func(int) estimator {
		return set(golearnelm.NewDGRRegressor(), fixed, fields{"Neurons": 10, "Exact": true})
	}
	for name := range awkward {
		f := spoilt(name, 900, 1)
		want, streamed := fit(t, small(0), f.grid()), small(0)
		check(t, streamed.FitContext(t.Context(), golearnelm.FromStream(f.batches(70))))
		ranks, err := across(t, []frame{f.slice(0, 100), f.slice(100, 900)}, small)
		check(t, err)
		wantScores(t, scores(t, streamed, f.grid()), scores(t, want, f.grid()), 1e-7)
		wantScores(t, scores(t, ranks[1], f.grid()), scores(t, want, f.grid()), 1e-7)
	}
}

func TestRoundingNoiseIsAConstant(t *testing.T) {
	for _, values := range [][]float64{{0.3, 0.30000000000000004}, {0.3, float64(float32(0.3))}, {20240101, 20240102}} {
		f := append(sample(60, 1, true), column{name: "k", numbers: slices.Repeat(values, 30)})
		features := fit(t, set(golearnelm.NewELM(), fixed, fields{"Neurons": 10}), f.grid()).Model().Features()
		k := features[slices.IndexFunc(features, func(f sparsemodel.Feature) bool { return f.Name == "k" })]
		if constant := values[0] < 1; (k.Scale[0] == 0) != constant {
			t.Errorf("%v are scaled by %v", values, k.Scale[0])
		}
	}
}

func TestOrdinaryColumnsKeepVersion1(t *testing.T) {
	for _, classify := range []bool{false, true} {
		f := sample(400, 1, classify)
		for i := 0; i < 400; i += 7 {
			f.column("a").numbers[i] = math.NaN()
		}
		e := map[bool]estimator{false: golearnelm.NewELMRegressor(), true: golearnelm.NewELM()}[classify]
		fit(t, set(e, fields{"Neurons": 20}), f.grid())
		if r := e.Report(); hasTails(e) || r.Scaling != golearnelm.StandardScaling || len(r.Notes) > 0 {
			t.Errorf("got the report %+v", r)
		}
	}
}

func TestATargetInProportionToAHeavyTail(t *testing.T) {
	linear := func(seed uint64) frame {
		f := sample(600, seed, false)
		for i, v := range f.column("a").numbers {
			f.column("a").numbers[i] = math.Exp(2 * min(v, 3.5))
			f.column("y").numbers[i] += f.column("a").numbers[i]
		}
		return f
	}
	e := fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 100}), linear(1).grid())
	wantNote(t, e, "extreme values")
	wantAtLeast(t, "R²", quality(t, e, linear(2).grid()), 0.9)
}

// With 3% of one class, least-squares scores all lie near −1.
func TestARareClassGetsItsProbabilities(t *testing.T) {
	rare := func(seed uint64) (f frame, truth []float64) {
		f, random := sample(4000, seed, true), rand.New(rand.NewPCG(seed, 1))
		for i, a := range f.column("a").numbers {
			truth = append(truth, 1/(1+math.Exp(4.2-1.3*a)))
			f.column("y").texts[i] = map[bool]string{true: "rare", false: "common"}[random.Float64() < truth[i]]
		}
		return f, truth
	}
	train, _ := rare(1)
	test, truth := rare(2)
	e := fit(t, set(golearnelm.NewELM(), fields{"Neurons": 30}), train.grid())
	wantNote(t, e, `the class "rare" is never predicted`)
	path := filepath.Join(t.TempDir(), "model")
	check(t, e.Save(path))
	check(t, e.Load(path))
	p, err := e.Probabilities(test.grid())
	check(t, err)
	var divergence float64
	for i, label := range labels(predict(t, e, test.grid())) {
		divergence += stat.KullbackLeibler([]float64{1 - truth[i], truth[i]}, p.RawRowView(i)) / 4000
		if (p.At(i, 1) > 0.5) != (label == "rare") {
			t.Fatalf("row %d is %q, with the probabilities %v", i, label, p.RawRowView(i))
		}
	}
	if divergence > 0.006 {
		t.Errorf("the log loss is %v above the least possible", divergence)
	}
}

func hasTails(e estimator) bool {
	return slices.ContainsFunc(e.Model().Features(), func(f sparsemodel.Feature) bool { return f.TailScale != 0 || f.MarksMissing })
}
