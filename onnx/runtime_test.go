package onnx_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

var (
	firstDay = time.Date(2021, 3, 1, 0, 0, 0, 0, time.UTC)
	dayZero  = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	towns    = []string{"Aarhus", "São Paulo", "Kyoto", "St. Ives"}
)

// customers returns a CSV file with blanks, dates, categories, a wild value, and a
// feature that is named like an output. Any of its last four columns can be a target.
func customers() string {
	r := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	b.WriteString("age,label,town,joined,member,income,churn,tier,spend,visits\n")
	for i := range 600 {
		age, level, town := 20+50*r.Float64(), r.NormFloat64(), r.IntN(len(towns))
		joined := firstDay.Add(time.Duration(r.IntN(900*24)) * time.Hour)
		income := math.Exp(10 + r.NormFloat64())
		if i == 7 {
			income = 1e12
		}
		cells := []string{
			fmt.Sprintf("%.0f", age), fmt.Sprintf("%.3f", level), towns[town], joined.Format(time.DateTime),
			fmt.Sprint(i%3 == 0), fmt.Sprintf("%.0f", income),
		}
		signal := (age-45)/15 + level + float64(town%2) + math.Sin(float64(joined.Hour())/4) + float64(joined.Weekday())/4 - 2
		for j := range cells {
			if r.IntN(12) == 0 {
				cells[j] = ""
				signal += 4 * float64(j%2)
			}
		}
		signal += r.NormFloat64() / 3
		tier := []string{"low", "mid", "high"}[min(max(int(signal+1), 0), 2)]
		fmt.Fprintf(&b, "%s,%t,%s,%.2f,%.0f\n", strings.Join(cells, ","), signal > 0, tier, 100*signal, max(10*signal, 0))
	}
	return b.String()
}

// newCustomers returns cells for the numbers of customers, some outside their ranges.
func newCustomers() columns {
	r := rand.New(rand.NewPCG(3, 4))
	start := firstDay.Sub(dayZero).Hours() / 24
	numbers := map[string]func() float64{
		"age":    func() float64 { return float64(10 + r.IntN(70)) },
		"label":  r.NormFloat64,
		"joined": func() float64 { return start + float64(r.IntN(1200*24)-2400)/24 },
		"income": func() float64 { return math.Exp(10 + 2*r.NormFloat64()) },
	}
	cells := make(columns)
	for _, name := range []string{"age", "label", "joined", "income"} {
		cells[name] = numberCells(r, numbers[name])
	}
	return cells
}

const testRows = 2000

func numberCells(r *rand.Rand, draw func() float64) []any {
	cells := make([]any, testRows)
	for i := range cells {
		if r.IntN(10) > 0 {
			cells[i] = draw()
		}
	}
	return cells
}

func categoryCells(r *rand.Rand, categories []string) []any {
	choices := append(slices.Clone(categories), "", "NA", "never seen", strings.ToUpper(categories[0]))
	cells := make([]any, testRows)
	for i := range cells {
		cells[i] = choices[r.IntN(len(choices))]
	}
	return cells
}

// cellsFor returns rows for any model: those given, and for other features random ones.
func cellsFor(m *sparsemodel.Model, given columns) columns {
	r := rand.New(rand.NewPCG(5, 6))
	cells := make(columns)
	for _, f := range m.Features() {
		switch {
		case len(f.Categories) > 0:
			cells[f.Name] = categoryCells(r, f.Categories)
		case f.Name == m.Exposure():
			for range numberCells(r, r.Float64) {
				cells[f.Name] = append(cells[f.Name], 0.01+r.ExpFloat64())
			}
		case given[f.Name] != nil:
			cells[f.Name] = given[f.Name]
		case len(f.Tables) > 0:
			knots := f.Tables[0].Knots
			cells[f.Name] = numberCells(r, func() float64 { return knots[r.IntN(len(knots))] + r.NormFloat64() })
		case f.TailScale != 0:
			cells[f.Name] = numberCells(r, func() float64 { return f.TailCentre + f.TailScale*math.Sinh(3*r.NormFloat64()) })
		case f.Scale[0] == 0:
			cells[f.Name] = numberCells(r, r.NormFloat64)
		default:
			cells[f.Name] = numberCells(r, func() float64 { return f.Fill[0] + r.NormFloat64()/f.Scale[0] })
		}
	}
	return cells
}

func fit(e golearnelm.Estimator, targets ...string) *sparsemodel.Model {
	others := slices.DeleteFunc([]string{"churn", "tier", "spend", "visits"}, func(name string) bool { return slices.Contains(targets, name) })
	grid := must(dataset.Read(strings.NewReader(customers()), dataset.Target(targets...), dataset.Ignore(others...)))
	must(0, e.Fit(grid))
	return e.Model()
}

// with returns an estimator after changing its settings.
func with[E any](e E, change func(E)) E {
	change(e)
	return e
}

// changed returns a model after changing its spec.
func changed(m *sparsemodel.Model, change func(*sparsemodel.Spec)) *sparsemodel.Model {
	return must(sparsemodel.New(*with(new(m.Spec()), change)))
}

func trainedModels() map[string]*sparsemodel.Model {
	models := map[string]*sparsemodel.Model{
		"two classes":   fit(golearnelm.NewGRELM(), "churn"),
		"three classes": fit(golearnelm.NewDGRELM(), "tier"),
		"two targets":   fit(golearnelm.NewGRRegressor(), "spend", "visits"),
		"rbf kernel":    fit(golearnelm.NewKernelELM(), "tier"),
		"polynomial kernel": fit(with(golearnelm.NewKernelRegressor(), func(e *golearnelm.KernelRegressor) {
			e.Kernel = golearnelm.Polynomial
		}), "spend"),
		"single precision": fit(with(golearnelm.NewGRRegressor(), func(e *golearnelm.GRRegressor) {
			e.Precision = golearnelm.SinglePrecision
		}), "spend"),
		"refined, two classes":   fit(golearnelm.NewRefinedELM(), "churn"),
		"refined, three classes": fit(golearnelm.NewRefinedELM(), "tier"),
		"refined, with a floor":  fit(golearnelm.NewRefinedRegressor(), "spend", "visits"),
		"several labels":         fit(golearnelm.NewRefinedELM(), "member", "churn"),
		"descent":                fit(with(golearnelm.NewGDRegressor(), func(e *golearnelm.GDRegressor) { e.Neurons = 20 }), "spend"),
	}
	for _, positive := range models["two classes"].Classes() {
		models["threshold for "+positive] = changed(models["two classes"], func(s *sparsemodel.Spec) { s.Positive, s.Threshold = positive, 0.2 })
	}
	for _, name := range []string{"three classes", "threshold for true"} {
		models[name+", with a knee"] = changed(models[name], func(s *sparsemodel.Spec) { s.Knee, s.Steepening = -0.3, 4 })
	}
	for g := sparsemodel.Sigmoid; g <= sparsemodel.Gaussian; g++ {
		for _, calendar := range []bool{false, true} {
			e := golearnelm.NewELM()
			e.Activation, e.Neurons, e.Calendar = g, 60, calendar
			models[fmt.Sprint(g, ", calendar ", calendar)] = fit(e, "tier")
		}
	}
	return models
}

// smallModels are the shapes at which a graph could degenerate.
func smallModels() map[string]*sparsemodel.Model {
	number := sparsemodel.Feature{Name: "prediction", Fill: []float64{1}, Offset: []float64{2}, Scale: []float64{0.3}}
	category := sparsemodel.Feature{Name: "c", Categories: []string{"only"}, Fill: []float64{0.5}, Offset: []float64{0.2}, Scale: []float64{3}}
	build := func(f sparsemodel.Feature, g sparsemodel.Activation, neurons int, classes ...string) *sparsemodel.Model {
		b := sparse.NewCSR(neurons, 1, []int{0, 1}[:neurons+1], make([]int, neurons), []float64{1.5}[:neurons])
		return must(sparsemodel.New(sparsemodel.Spec{
			Features: []sparsemodel.Feature{f}, Targets: []string{"y"}, Classes: classes, Activation: g, Sharpness: 2,
			InputWeights: []float64{0.7}[:neurons], Biases: []float64{0.4}[:neurons], OutputWeights: b, Intercept: []float64{-0.8},
		}))
	}
	tables := changed(build(number, sparsemodel.Gaussian, 1), func(s *sparsemodel.Spec) {
		s.Features = append(s.Features,
			sparsemodel.Feature{Name: "one knot", Tables: []sparsemodel.Table{{Knots: []float64{3}}}},
			sparsemodel.Feature{Name: "two knots", Tables: []sparsemodel.Table{{Knots: []float64{-1, 2}}}},
			sparsemodel.Feature{Name: "some", Categories: []string{"a", "b", "c"}, Tables: []sparsemodel.Table{{Knots: []float64{0, 2}}}})
		s.InputWeights = []float64{0.7, 0.1, 0.9, -0.3, 0.4, 1.1, 0.8, -0.5, 0.2}
	})
	return map[string]*sparsemodel.Model{
		"one number":          build(number, sparsemodel.Sigmoid, 1),
		"one Gaussian number": build(number, sparsemodel.Gaussian, 1),
		"one category":        build(category, sparsemodel.Gaussian, 1, "no", "yes"),
		"one class":           build(number, sparsemodel.Tanh, 1, "same"),
		"Gaussian tables":     tables,
		"no neurons":          build(number, sparsemodel.Gaussian, 0, "no", "yes"),
	}
}

// savedModels has a model for each kind of content that a file can have.
func savedModels() map[string]*sparsemodel.Model {
	models := make(map[string]*sparsemodel.Model)
	for _, path := range must(filepath.Glob("../testdata/models/*.elm")) {
		models[filepath.Base(path)] = must(sparsemodel.Load(path))
	}
	return models
}

func TestRuntimeAgrees(t *testing.T) {
	referee := startReferee(t)
	trained := trainedModels()
	refined := trained["refined, with a floor"].Spec()
	if len(refined.Features[3].Tables) < 3 || !slices.Equal(refined.NonNegative, []bool{false, true}) {
		t.Error("the refined model lacks the calendar or the floor that it is to test")
	}
	for name, m := range trained {
		t.Run(name, func(t *testing.T) { referee.compare(t, m, cellsFor(m, newCustomers())) })
	}
	for _, models := range []map[string]*sparsemodel.Model{smallModels(), savedModels()} {
		for name, m := range models {
			t.Run(name, func(t *testing.T) { referee.compare(t, m, cellsFor(m, nil)) })
		}
	}
}

func TestRuntimeFollowsMissingWords(t *testing.T) {
	referee := startReferee(t)
	spec := fit(golearnelm.NewELMRegressor(), "spend").Spec()
	if !slices.ContainsFunc(spec.Features, func(f sparsemodel.Feature) bool { return f.TailScale != 0 && f.MarksMissing }) {
		t.Error("no feature of the test data has compressed tails and a missing mark")
	}
	spec.Reading.Missing = []string{"-999", "unknown"}
	m := must(sparsemodel.New(spec))
	got := referee.run(t, m, columns{
		"age": {nil, -999, 30}, "town": {"", "unknown", "Kyoto"},
		"label": {1, 1, 1}, "joined": {nil, nil, nil}, "member": {"true", "TRUE", "yes"}, "income": {9, 9, 9},
	})[0]
	if got[0] != got[1] || got[0] == got[2] {
		t.Errorf("with blanks, missing words and values, the predictions are %v", got)
	}
}

func TestRuntimeTakesAnyNumberOfRows(t *testing.T) {
	referee, m := startReferee(t), savedModels()["v2-refined.elm"]
	for _, rows := range []int{0, 1, 256, 257} {
		cells := cellsFor(m, nil)
		for name := range cells {
			cells[name] = cells[name][:rows]
		}
		if got := referee.run(t, m, cells)[0]; len(got) != rows {
			t.Errorf("%d rows give %d predictions", rows, len(got))
		}
	}
}

func TestRuntimeGetsLatin1AsUTF8(t *testing.T) {
	m := changed(smallModels()["one category"], func(s *sparsemodel.Spec) {
		s.Features[0].Categories, s.Classes, s.Intercept = []string{"caf\xe9"}, []string{"cr\xe8me", "th\xe9"}, []float64{-0.9}
	})
	got := startReferee(t).run(t, m, columns{"c": {"café", "CAFÉ", ""}})
	if want := []any{"crème", "crème", "thé"}; !slices.Equal(got[0], want) {
		t.Errorf("the labels are %q, want %q", got[0], want)
	}
}
