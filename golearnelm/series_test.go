package golearnelm_test

import (
	"context"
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

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

var firstOfSeries = time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)

func readSeries(t *testing.T, text string, options ...dataset.Option) base.FixedDataGrid {
	t.Helper()
	g, err := dataset.Read(strings.NewReader(text), append(options, dataset.Task("regress"))...)
	check(t, err)
	return g
}

// shops returns monthly rows of four shops that grow at their own rates, less a shift.
func shops(t *testing.T, from, to int, shift float64) base.FixedDataGrid {
	t.Helper()
	text := "month,shop,offer,sales\n"
	for month := from; month < to; month++ {
		r := rand.New(rand.NewPCG(1, uint64(month)))
		for shop, size := range []float64{50, 100, 200, 400} {
			offer := r.IntN(2)
			sales := size * (1 + float64(month*(shop+1))/100) * (1 + 0.1*math.Sin(float64(month)*math.Pi/6) + 0.1*float64(offer) + 0.01*r.NormFloat64())
			text += fmt.Sprintf("%s,%c,%d,%.4f\n", firstOfSeries.AddDate(0, month, 0).Format(time.DateOnly), 'a'+shop, offer, sales-shift)
		}
	}
	return readSeries(t, text)
}

func forecaster(more ...fields) *golearnelm.RefinedRegressor {
	return set(set(golearnelm.NewRefinedRegressor(), fields{"Neurons": 32}), more...)
}

// rmseOn returns the root of the mean squared error of a regressor on a grid.
func rmseOn(t *testing.T, e *golearnelm.RefinedRegressor, g base.FixedDataGrid) float64 {
	t.Helper()
	rmse, err := golearnelm.RMSE(g, predict(t, e, g))
	check(t, err)
	return rmse
}

func rowOfRecord(t *testing.T, m *sparsemodel.Model, month, shop string) (row []float64, prediction float64) {
	t.Helper()
	row, err := m.Row(map[string]string{"month": month, "shop": shop, "offer": "1"})
	check(t, err)
	scores := []float64{0}
	check(t, m.Scores(scores, row))
	return row, scores[0]
}

// In the fifth year the shops sell about 560, and a flat forecast misses by over 100.
const mostShopError = 40

func TestLevelsContinueEachSeries(t *testing.T) {
	e := fit(t, forecaster(), shops(t, 0, 48, 0))
	wantNote(t, e, `4 series by "shop"`)
	wantAtLeast(t, "the margin of the RMSE", mostShopError-rmseOn(t, e, shops(t, 48, 60, 0)), 0)
	wantSameModel(t, stripped(t, fit(t, forecaster(fields{"TimeColumn": "month"}), shops(t, 0, 48, 0))), stripped(t, e))

	m := e.Model()
	_, small := rowOfRecord(t, m, "2019-06-01", "a")
	_, large := rowOfRecord(t, m, "2019-06-01", "d")
	if _, unseen := rowOfRecord(t, m, "2019-06-01", "new"); !(small < unseen && unseen < large) {
		t.Errorf("a new shop gets %v, which is not between %v and %v", unseen, small, large)
	}

	var widths []float64
	for _, month := range []string{"2018-06-01", "2019-06-01", "2021-06-01"} {
		row, p := rowOfRecord(t, m, month, "a")
		lower, upper := []float64{0}, []float64{0}
		check(t, m.RowIntervals(lower, upper, []float64{p}, row, 0.9))
		widths = append(widths, (upper[0]-lower[0])/p)
	}
	if !(widths[0] < widths[1] && widths[1] < widths[2]) {
		t.Errorf("the relative widths %v do not grow", widths)
	}

	// The typical row is of shop a, so only the shop explains most of what d sells beyond it.
	row, _ := rowOfRecord(t, m, "2017-01-01", "d")
	effects := make([]float64, len(row))
	check(t, m.Explain(effects, row, 0))
	if effects[1] < 0.85*floats.Sum(effects) || effects[2] < 0 {
		t.Errorf("the effects of the month, the shop and the offer are %v", effects)
	}
}

// stripped returns an estimator with the model of another, less the record of its settings.
func stripped(t *testing.T, e estimator) estimator {
	t.Helper()
	spec := e.Model().Spec()
	spec.Settings = nil
	m, err := sparsemodel.New(spec)
	check(t, err)
	path, loaded := t.TempDir()+"/model.elm", golearnelm.NewRefinedRegressor()
	check(t, m.Save(path))
	check(t, loaded.Load(path))
	return loaded
}

func TestLevelsSuitEachLossAndSign(t *testing.T) {
	for name, test := range map[string]struct {
		settings fields
		shift    float64
	}{
		"poisson":       {fields{"Loss": golearnelm.PoissonLoss}, 0},
		"absolute":      {fields{"Loss": golearnelm.AbsoluteLoss}, 0},
		"signs changed": {nil, 300},
	} {
		e := fit(t, forecaster(test.settings), shops(t, 0, 48, test.shift))
		if rmse := rmseOn(t, e, shops(t, 48, 60, test.shift)); e.Model().Levels() == nil || rmse > 1.5*mostShopError {
			t.Errorf("%s: the RMSE is %v, with the notes %q", name, rmse, e.Report().Notes)
		}
	}
}

func TestRanksAndStreamsFindTheSameLevels(t *testing.T) {
	want := fit(t, forecaster(), shops(t, 0, 48, 0)).Model().Levels()
	cuts := []int{0, 40, 48} // the second rank has only rows of the latest year
	parts := []base.FixedDataGrid{shops(t, cuts[0], cuts[1], 0), shops(t, cuts[1], cuts[2], 0)}
	check(t, parallel.Run(t.Context(), len(parts), func(ctx context.Context, group parallel.Reducer) error {
		e := forecaster()
		stream := golearnelm.FromStream(func(yield func(base.FixedDataGrid, error) bool) { yield(parts[group.Rank()], nil) })
		if err := e.FitContext(ctx, stream, golearnelm.Across(group)); err != nil {
			return err
		}
		same := func(a, b sparsemodel.Series) bool {
			return a.Key == b.Key && floats.EqualApprox(a.Values, b.Values, 1e-9)
		}
		if got := e.Model().Levels(); got == nil || !slices.EqualFunc(got.Series, want.Series, same) {
			t.Errorf("rank %d has the levels %v, want %v", group.Rank(), got, want)
		}
		return nil
	}))
}

func TestHolidaysShowInALaterYear(t *testing.T) {
	r, text := rand.New(rand.NewPCG(2, 2)), "day,y\n"
	for i := range 5 * 365 {
		day, y := firstOfSeries.AddDate(0, 0, i), 100+r.NormFloat64()
		fourthThursday := day.Month() == time.November && day.Weekday() == time.Thursday && (day.Day()-1)/7 == 3
		if fourthThursday || day.Month() == time.July && day.Day() == 4 {
			y -= 50
		}
		text += fmt.Sprintf("%s,%.2f\n", day.Format(time.DateOnly), y)
	}
	m := fit(t, forecaster(), readSeries(t, text)).Model()
	if m.Levels() != nil {
		t.Error("a level that never moves is continued")
	}
	for day, want := range map[string]float64{"2020-07-04": 50, "2020-07-03": 100, "2020-11-26": 50, "2020-11-19": 100, "2020-11-25": 100} {
		row, err := m.Row(map[string]string{"day": day})
		check(t, err)
		got := []float64{0}
		check(t, m.Scores(got, row))
		wantClose(t, day, got[0], want, 0.3)
	}
}

func TestUnixTimesMeanTheSameInAnyGrid(t *testing.T) {
	text := "at,y\n"
	for i := range 300 {
		text += fmt.Sprintf("%d,%d\n", 1600000000+3600*i, i%24)
	}
	dates, numbers := readSeries(t, text), readSeries(t, text, dataset.AsNumeric("at"))
	for _, training := range []base.FixedDataGrid{dates, numbers} {
		e := fit(t, set(golearnelm.NewELMRegressor(), fields{"Neurons": 8}), training)
		wantScores(t, scores(t, e, dates), scores(t, e, numbers), 1e-9)
	}
}

func TestSeriesThatBeginLateAreLearntAndDoNotDecide(t *testing.T) {
	text := "month,shop,offer,sales\n"
	for month := range 40 {
		for shop := range 50 {
			if shop < 10 || month >= 35 {
				text += fmt.Sprintf("%s,s%d,%d,%d\n", firstOfSeries.AddDate(0, month, 0).Format(time.DateOnly), shop, month*shop%2, (1+shop)*(30+month))
			}
		}
	}
	m := fit(t, forecaster(), readSeries(t, text)).Model()
	_, got := rowOfRecord(t, m, "2018-11-01", "s49")
	wantClose(t, "the sales of a shop with five rows", got, 50*(30+46), 0.06)
}

// days returns so many daily rows of one series.
func days(t *testing.T, n int, y func(day float64) float64) base.FixedDataGrid {
	t.Helper()
	var text strings.Builder
	text.WriteString("day,y\n")
	for i := range n {
		fmt.Fprintf(&text, "%s,%.3f\n", firstOfSeries.AddDate(0, 0, i).Format(time.DateOnly), y(float64(i)))
	}
	return readSeries(t, text.String())
}

// onDay returns a prediction for a day of those rows, and the width of its 90% interval.
func onDay(t *testing.T, m *sparsemodel.Model, day int) (prediction, width float64) {
	t.Helper()
	row, err := m.Row(map[string]string{"day": firstOfSeries.AddDate(0, 0, day).Format(time.DateOnly)})
	check(t, err)
	p, lower, upper := []float64{0}, []float64{0}, []float64{0}
	check(t, m.Scores(p, row))
	check(t, m.RowIntervals(lower, upper, p, row, 0.9))
	return p[0], upper[0] - lower[0]
}

func TestLevelsLeaveRoomForAPastEvent(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	m := fit(t, forecaster(), days(t, 1400, func(day float64) float64 {
		if day > 400 && day < 520 {
			return 70 + day/10 + r.NormFloat64()
		}
		return 100 + day/10 + r.NormFloat64()
	})).Model()
	if m.Levels() == nil {
		t.Fatal("the growth is not continued")
	}
	during, _ := onDay(t, m, 460)
	wantClose(t, "a day of the slump", during, 116, 0.03)
}

func TestIntervalsWidenWithoutLevelsOnlyWhereLaterRowsNeedIt(t *testing.T) {
	for _, swing := range []float64{0, 10} {
		r := rand.New(rand.NewPCG(4, 4))
		m := fit(t, forecaster(), days(t, 1100, func(day float64) float64 { return 100 + swing*math.Sin(day*math.Pi/73+0.004*day) + r.NormFloat64() })).Model()
		_, inside := onDay(t, m, 500)
		_, later := onDay(t, m, 1250)
		if m.Levels() != nil || swing == 0 && later > 1.3*inside || swing > 0 && later < 2*inside {
			t.Errorf("with swings of %v the width goes from %v to %v, and the levels are %v", swing, inside, later, m.Levels())
		}
	}
}

func TestTheFutureKeepsTheMeanOfTheLastYear(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	m := fit(t, forecaster(), days(t, 730, func(day float64) float64 { return 100 + 10*math.Sin(day/58) + r.NormFloat64() })).Model()
	spec := m.Spec()
	slow := slices.IndexFunc(spec.Features[0].Tables, func(table sparsemodel.Table) bool { return table.Of == 0 })
	knots := spec.Features[0].Tables[slow].Knots
	wantClose(t, "the days over which the slow table ramps", knots[len(knots)-1]-knots[0], 730-365/2, 0.05)
}

func TestLevelsAreOfRatesAndKeepAQuantile(t *testing.T) {
	const shops, share = 6, 0.8
	months := func(from, to int) (base.FixedDataGrid, []float64) {
		text, sales := "month,shop,hours,sales\n", []float64(nil)
		for month := from; month < to; month++ {
			r := rand.New(rand.NewPCG(6, uint64(month)))
			for shop := range shops {
				hours := 1 + 9*r.Float64()
				y := hours * float64((1+shop)*(60+month)) * (1 + 0.1*r.NormFloat64())
				text += fmt.Sprintf("%s,s%d,%.3f,%.3f\n", firstOfSeries.AddDate(0, month, 0).Format(time.DateOnly), shop, hours, y)
				sales = append(sales, y)
			}
		}
		return readSeries(t, text), sales
	}
	earlier, _ := months(0, 72)
	later, sales := months(72, 84)
	predicted := func(settings fields) []float64 {
		return mat.Col(nil, 0, scores(t, fit(t, forecaster(fields{"ExposureColumn": "hours"}, settings), earlier), later))
	}
	wantClose(t, "the total", floats.Sum(predicted(fields{"Loss": golearnelm.PoissonLoss})), floats.Sum(sales), 0.04)
	var below float64
	for i, p := range predicted(fields{"Loss": golearnelm.QuantileLoss, "Quantile": share}) {
		if sales[i] <= p {
			below++
		}
	}
	wantClose(t, "the share below the quantile", below/float64(len(sales)), share, 0.15)
}
