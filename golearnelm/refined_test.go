package golearnelm_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

var isRefined = named("RefinedELM", "RefinedRegressor")

// stepped returns rows whose target has steps in two of six columns, and noise of 0.2.
func stepped(rows int, seed uint64) frame {
	random, f := rand.New(rand.NewPCG(seed, 3)), make(frame, 7)
	for j := range f {
		f[j] = column{name: string("abcdefy"[j]), target: j == 6}
		for range rows {
			f[j].numbers = append(f[j].numbers, random.NormFloat64())
		}
	}
	for i, noise := range f[6].numbers {
		f[6].numbers[i] = math.Floor(f[0].numbers[i])*math.Copysign(1, f[1].numbers[i]) + 0.2*noise
		f[0].numbers[i] = math.Exp(2 * f[0].numbers[i])
	}
	return f
}

func rmse(t *testing.T, e estimator, f frame) float64 {
	return floats.Distance(mat.Col(nil, 0, scores(t, e, f.grid())), f.column("y").numbers, 2) / math.Sqrt(float64(f.rows()))
}

func TestRefinedLayerLearnsStepsAndReportsHonestly(t *testing.T) {
	train, test := stepped(2000, 1).grid(), stepped(2000, 2)
	e := fit(t, golearnelm.NewRefinedRegressor(), train)
	got, random := rmse(t, e, test), rmse(t, fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 200}), train), test)
	if report := e.Report(); got > 0.6*random || report.Score < 0.9*got || report.Score > 1.4*got || report.ScoredRows < 300 {
		t.Errorf("the RMSE is %v, that of a random layer %v, and the report %+v", got, random, report)
	}

	points, chosen := e.Path().Points(), e.Path().Chosen()
	if points[0].Neurons != 1 || points[0].Score < 1.5*points[chosen].Score || points[chosen].Neurons != e.Model().Neurons() || chosen == len(points)-1 {
		t.Errorf("point %d is chosen of %+v", chosen, points)
	}
	e.MaxNeurons, e.Neurons = 8, 64
	fit(t, e, train)
	small, err := e.Path().Model(len(e.Path().Points()) - 1)
	check(t, err)
	if e.Model().Neurons() != 8 || small.Neurons() != 8 || rmse(t, e, test) > random {
		t.Errorf("within a budget of 8, %v has the RMSE %v", e, rmse(t, e, test))
	}
}

func TestRefinedScoreOnNoiseIsNoBetterThanChance(t *testing.T) {
	f := stepped(1200, 1)
	f.column("y").numbers = stepped(1200, 2).column("c").numbers
	e := fit(t, set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 64, "Folds": 3}), f.grid())
	wantAtLeast(t, "the reported RMSE", e.Report().Score, 0.99*stat.StdDev(f.column("y").numbers, nil))
	wantClose(t, "the scored rows", float64(e.Report().ScoredRows), 1200, 0)
}

// TestRefinedOwnFolds has a target that only the subject predicts.
func TestRefinedOwnFolds(t *testing.T) {
	f, folds, effects := frame{{name: "subject"}, {name: "y", target: true}}, []int{}, stepped(40, 1).column("c").numbers
	for i := range 600 {
		f[0].texts, f[1].numbers = append(f[0].texts, fmt.Sprint("s", i%40)), append(f[1].numbers, effects[i%40]+float64(i%7)/100)
		folds = append(folds, i%40%4)
	}
	e := set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 32})
	if random, own := fit(t, e, f.grid()).Report(), fit(t, e, f.grid(), golearnelm.WithFolds(folds)).Report(); random.Score > 0.2 || own.Score < 0.8 || own.ScoredRows != 600 {
		t.Errorf("the report is %+v on random rows, and %+v on the subjects' folds", random, own)
	}
}

func TestRefinedRowWeights(t *testing.T) {
	f, weights := frame{{name: "x"}, {name: "y", target: true}}, []float64{}
	for i := range 800 {
		f[0].numbers, f[1].numbers = append(f[0].numbers, float64(i%2)), append(f[1].numbers, float64(i/2%2))
		weights = append(weights, []float64{1, 9, 3, 1}[i%4])
	}
	e := fit(t, set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 16}), f.grid(), golearnelm.WithWeights(weights))
	if got := mat.Col(nil, 0, scores(t, e, f.slice(0, 2).grid())); !floats.EqualApprox(got, []float64{0.75, 0.1}, 0.05) {
		t.Errorf("got %v, want the weighted means 0.75 and 0.1", got)
	}
}

func TestRefinedTargetsKeepTheirSign(t *testing.T) {
	f := stepped(600, 1)
	f = append(f, column{name: "z", numbers: slices.Clone(f.column("y").numbers), target: true})
	for i, y := range f.column("y").numbers {
		f.column("z").numbers[i] = max(y, 0)
	}
	e := fit(t, set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 64}), f.grid())
	loaded, err := sparsemodel.Read(bytes.NewReader(file(t, e)))
	check(t, err)
	s := scores(t, e, stepped(500, 2).grid())
	if y, z := mat.Col(nil, 0, s), mat.Col(nil, 1, s); floats.Min(y) > -1 || floats.Min(z) != 0 || !slices.Equal(loaded.Spec().NonNegative, []bool{false, true}) {
		t.Errorf("the least predictions are %v and %v", floats.Min(y), floats.Min(z))
	}
}

func TestRefinedAwkwardData(t *testing.T) {
	small := fields{"Neurons": 64}
	t.Run("ten rows", func(t *testing.T) {
		f := frame{{name: "x", numbers: []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}, {name: "y", target: true, numbers: []float64{3, 5, 7, 9, 11, 13, 15, 17, 19, 21}}}
		wantAtLeast(t, "R²", quality(t, fit(t, golearnelm.NewRefinedRegressor(), f.grid()), f.grid()), 0.9)
		f[1] = column{name: "y", target: true, texts: strings.Split("aaaaabbbbb", "")}
		wantAtLeast(t, "the accuracy", quality(t, fit(t, golearnelm.NewRefinedELM(), f.grid()), f.grid()), 1)
	})
	t.Run("a class of one row", func(t *testing.T) {
		f := sample(500, 1, true)
		f.column("y").texts[7] = "alone"
		e, test := fit(t, set(golearnelm.NewRefinedELM(), small), f.grid()), sample(300, 2, true).grid()
		wantAtLeast(t, "the accuracy", quality(t, e, test), 0.8)
		p, err := e.Probabilities(test)
		check(t, err)
		if alone := stat.Mean(mat.Col(nil, slices.Index(e.Model().Classes(), "alone"), p), nil); !(alone > 0 && alone < 0.01) {
			t.Errorf("its mean probability is %v", alone)
		}
	})
	t.Run("1000 categories", func(t *testing.T) {
		f, effects := frame{{name: "id"}, {name: "y", target: true}}, stepped(1000, 1).column("c").numbers
		for i, noise := range stepped(5000, 2).column("c").numbers {
			f[0].texts, f[1].numbers = append(f[0].texts, fmt.Sprint("c", i%1000)), append(f[1].numbers, effects[i%1000]+0.1*noise)
		}
		e := fit(t, set(golearnelm.NewRefinedRegressor(), small), f.grid())
		wantAtLeast(t, "R²", quality(t, e, f.grid()), 0.95)
		f[0].texts[0] = "unseen"
		if got := scores(t, e, f.slice(0, 1).grid()).At(0, 0); math.Abs(got) > 0.5 {
			t.Errorf("an unseen category gives %v, where the mean is 0", got)
		}
	})
	t.Run("wild values and far rows", func(t *testing.T) {
		f, test := stepped(1000, 1), stepped(500, 2)
		clean := rmse(t, fit(t, set(golearnelm.NewRefinedRegressor(), small), f.grid()), test)
		f.column("b").numbers[3], f.column("c").numbers[4] = 1e99, -1e99
		e := fit(t, set(golearnelm.NewRefinedRegressor(), small), f.grid())
		wantClose(t, "the RMSE after wild features", rmse(t, e, test), clean, 0.2)
		for _, c := range test[:6] {
			floats.Scale(1e200, c.numbers)
		}
		if far := scores(t, e, test.grid()); !(mat.Norm(far, math.Inf(1)) < 15) {
			t.Errorf("rows far outside have predictions up to %v", mat.Norm(far, math.Inf(1)))
		}
		f.column("y").numbers[5] = 1e12
		wantAtLeast(t, "R² after a wild target", quality(t, fit(t, e, f.grid()), stepped(500, 2).grid()), 0.8)
		wantNote(t, e, "left out 1")
		wantNote(t, e, `in row 6 the target "y" is 1e+12`)
	})
}

// sales returns so many times, five hours apart. The target has a daily, a weekly and a yearly
// cycle, each of deviation about 0.7, on a level that rises by 1 in a year.
func sales(t *testing.T, start time.Time, rows int) base.FixedDataGrid {
	var text strings.Builder
	text.WriteString("when,y\n")
	for i, noise := range stepped(rows, 1).column("c").numbers {
		when := start.Add(time.Duration(5*i) * time.Hour)
		y := math.Sin(2*math.Pi*float64(when.Hour())/24) + math.Cos(2*math.Pi*float64(when.YearDay())/365) + 0.1*noise
		if when.Weekday() == time.Sunday {
			y += 2
		}
		fmt.Fprintf(&text, "%s,%.3f\n", when.Format(time.DateTime), y+float64(when.Unix()-1.6e9)/(365*86400))
	}
	g, err := dataset.Read(strings.NewReader(text.String()))
	check(t, err)
	return g
}

func TestCalendarCarriesIntoTheFuture(t *testing.T) {
	start := time.Date(2021, 3, 1, 0, 0, 0, 0, time.UTC)
	past, future := sales(t, start, 3500), sales(t, start.AddDate(2, 0, 0), 900)
	forEach(t, named("RefinedRegressor", "ELMRegressor"), func(t *testing.T, k kind) {
		e := fit(t, k.new(fields{"Neurons": 128, "Calendar": true}), past)
		wantAtLeast(t, "R² on the next half year", quality(t, e, future), 0.75)
		if features := e.Model().Features(); len(features) != 1 {
			t.Errorf("the features are %v", features)
		}
		if plain := quality(t, fit(t, set(e, fields{"Neurons": 32, "Calendar": false}), past), future); plain > 0.1 {
			t.Errorf("without the calendar, R² is %v", plain)
		}
	})
	if !golearnelm.NewRefinedELM().Calendar || golearnelm.NewGRELM().Calendar {
		t.Error("the calendar is not the default of the refined estimators alone")
	}
}

// TestRefinedAcross has ranks that each lack classes, and order their columns differently.
func TestRefinedAcross(t *testing.T) {
	forEach(t, isRefined, func(t *testing.T, k kind) {
		f, test := k.sample(600, 1), k.sample(1000, 2).grid()
		if k.classifies() {
			f = f.sorted()
		}
		parts := []frame{f.slice(0, 100), f.slice(100, 350), f.slice(350, 600)}
		slices.Reverse(parts[1])
		ranks, err := across(t, parts, func(int) estimator { return k.new() })
		check(t, err)
		wantSameModel(t, ranks[1], ranks[0])
		wantAtLeast(t, "the quality", quality(t, ranks[2], test), quality(t, fit(t, k.new(), f.grid()), test)-0.03)
	})
}
