package golearnelm_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/filters"
	"github.com/sjwhitworth/golearn/meta"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

func readText(t *testing.T, text string, options ...dataset.Option) *base.DenseInstances {
	t.Helper()
	g, err := dataset.Read(strings.NewReader(text), options...)
	check(t, err)
	return g
}

func wantCause(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v, want one with %q", err, cause)
	}
}

const parcels = "day;weight;plan;y\n13/01/2024;1,5 kg;a;stay\n14/01/2024;2 kg;;leave\n15/01/2024;-1;b;stay\n16/01/2024;4 kg;;leave\n"

func TestTheReadingReachesTheModel(t *testing.T) {
	want := sparsemodel.Reading{
		Missing: []string{"-1"}, DecimalComma: true, Dates: map[string]string{"day": "d/M/yyyy"}, Units: map[string]string{"weight": "kg"},
	}
	g := readText(t, parcels, dataset.Missing("-1"))
	runtime.GC()
	e := golearnelm.NewELM()
	e.Neurons = 8
	for name, g := range map[string]base.FixedDataGrid{
		"grid": g, "copy": base.NewDenseCopy(g), "view": base.NewInstancesViewFromVisible(g, []int{3, 2, 1}, g.AllAttributes()),
	} {
		check(t, e.Fit(g))
		if got := e.Model().Reading(); !reflect.DeepEqual(got, want) {
			t.Errorf("from a %s: got %+v, want %+v", name, got, want)
		}
	}

	s, err := e.Statistics()
	check(t, err)
	path := filepath.Join(t.TempDir(), "sums")
	check(t, s.Save(path))
	s, err = golearnelm.LoadStatistics(path)
	check(t, err)
	check(t, e.FitContext(t.Context(), golearnelm.FromStatistics(s)))
	if got := e.Model().Reading(); !reflect.DeepEqual(got, want) {
		t.Errorf("from saved statistics: got %+v, want %+v", got, want)
	}

	grams := readText(t, strings.ReplaceAll(parcels, "kg", "g"), dataset.Missing("-1"))
	_, err = e.Predict(grams)
	wantCause(t, err, `has the unit "g", but the model was trained on "kg"`)
	wantCause(t, s.Add(t.Context(), golearnelm.FromGrid(grams)), `has the unit "g"`)
}

func TestDatesOutlastSerialization(t *testing.T) {
	text := "load,day,shop,y\n"
	for i := range 200 {
		day := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC)
		text += fmt.Sprintf("%d,%s,s%d,%d.5\n", i%5, day.Format("2 Jan 2006"), i%3, int(day.Weekday())+i%5+i%3)
	}
	g := readText(t, text)
	var file bytes.Buffer
	check(t, base.SerializeInstances(g, &file))
	back, err := base.DeserializeInstances(bytes.NewReader(file.Bytes()))
	check(t, err)
	var scores []*mat.Dense
	for _, training := range []base.FixedDataGrid{g, back} {
		e := golearnelm.NewRefinedRegressor()
		check(t, e.Fit(training))
		s, err := e.Scores(back)
		check(t, err)
		if scores = append(scores, s); e.Model().Reading().Dates["day"] == "" {
			t.Errorf("the reading is %+v", e.Model().Reading())
		}
	}
	if !mat.EqualApprox(scores[0], scores[1], 1e-5) {
		t.Error("the grid that came back gives another model")
	}
}

func TestRanksShareTheirReadings(t *testing.T) {
	fitParts := func(parts ...string) (*sparsemodel.Model, error) {
		var first *sparsemodel.Model
		grids := []base.FixedDataGrid{readText(t, parts[0]), readText(t, parts[1])}
		err := parallel.Run(t.Context(), len(grids), func(ctx context.Context, group parallel.Reducer) error {
			e := golearnelm.NewDGRELM()
			e.Neurons, e.WeightScale, e.C, e.Lambda1 = 4, 1, 1, 0.1
			err := e.FitContext(ctx, golearnelm.FromGrid(grids[group.Rank()]), golearnelm.Across(group))
			if group.Rank() == 0 {
				first = e.Model()
			}
			return err
		})
		return first, err
	}
	m, err := fitParts("x,y\n1,p\n2,q\n", "x,y\n1 kg,p\n2 kg,q\n")
	check(t, err)
	if m.Reading().Units["x"] != "kg" {
		t.Errorf("rank 0 has the reading %+v", m.Reading())
	}
	_, err = fitParts("x,y\n1 g,p\n2 g,q\n", "x,y\n1 kg,p\n2 kg,q\n")
	wantCause(t, err, `has the unit "kg", not "g"`)
}

func TestNaNIsTheBlankCategory(t *testing.T) {
	g := readText(t, "plan,y\n"+strings.Repeat("a,stay\n,leave\nb,stay\n", 20))
	random := golearnelm.NewELM()
	random.Neurons = 8
	for _, e := range []golearnelm.Estimator{random, golearnelm.NewRefinedELM()} {
		check(t, e.Fit(g))
		m := e.Model()
		blank, nan := []float64{0}, []float64{0}
		check(t, m.Scores(blank, []float64{m.Category(0, "")}))
		check(t, m.Scores(nan, []float64{math.NaN()}))
		if math.IsNaN(m.Category(0, "")) || blank[0] != nan[0] {
			t.Errorf("%T: a blank, which is the cell %v, scores %v, and NaN %v", e, m.Category(0, ""), blank, nan)
		}
	}
}

func TestRawRowsForAFilteredModel(t *testing.T) {
	raw, err := dataset.Load("../testdata/iris.csv")
	check(t, err)
	for _, filter := range []base.Filter{filters.NewBinningFilter(raw, 10), filters.NewChiMergeFilter(raw, 0.999)} {
		for _, a := range base.NonClassFloatAttributes(raw) {
			check(t, filter.AddAttribute(a))
		}
		check(t, filter.Train())
		e := golearnelm.NewELM()
		e.Neurons = 8
		check(t, e.Fit(base.NewLazilyFilteredInstances(raw, filter)))
		_, err := e.Predict(raw)
		wantCause(t, err, "if a filter made one of the two, apply it to both")
	}

	// New codes are no sign of a filter.
	e := golearnelm.NewELM()
	check(t, e.Fit(readText(t, "zip,y\n10,p\n20,q\n", dataset.AsCategorical("zip"))))
	_, err = e.Predict(readText(t, "zip,y\n30,p\n40,q\n"))
	check(t, err)
}

func TestEnsemblesOnAFileThatLacksClassesAndCategories(t *testing.T) {
	training := readText(t, "x,c,y\n"+strings.Repeat("1,u,p\n2,v,q\n3,w,r\n", 30))
	test := readText(t, "x,c,y\n3,w,r\n2,v,q\n", dataset.ForModel(dataset.Schema{
		Features: []dataset.Field{{Name: "x"}, {Name: "c", Categorical: true, Categories: []string{"u", "v", "w"}}},
		Targets:  []dataset.Field{{Name: "y", Categorical: true, Categories: []string{"p", "q", "r"}}},
	}))
	member := func(string) base.Classifier {
		e := golearnelm.NewELM()
		e.Neurons, e.C, e.WeightScale = 8, 100, 1
		return e
	}
	bag, versus := new(meta.BaggedModel), meta.NewOneVsAllModel(member)
	bag.AddModel(member(""))
	bag.Fit(training)
	versus.Fit(training)
	for name, predict := range map[string]func(base.FixedDataGrid) (base.FixedDataGrid, error){"bagging": bag.Predict, "one versus all": versus.Predict} {
		classes, err := predict(test)
		check(t, err)
		if got := base.GetClass(classes, 0) + base.GetClass(classes, 1); got != "rq" {
			t.Errorf("%s predicts %q", name, got)
		}
	}
}

// shrinking is a filter from numbers to numbers.
type shrinking struct{ attributes []base.FilteredAttribute }

func (*shrinking) Train() error   { return nil }
func (*shrinking) String() string { return "shrinking" }

func (f *shrinking) AddAttribute(a base.Attribute) error {
	f.attributes = append(f.attributes, base.FilteredAttribute{Old: a, New: base.NewFloatAttribute(a.GetName())})
	return nil
}

func (f *shrinking) GetAttributesAfterFiltering() []base.FilteredAttribute { return f.attributes }

func (*shrinking) Transform(old, _ base.Attribute, cell []byte) []byte {
	if old.GetType() != base.Float64Type {
		return cell
	}
	return base.PackFloatToBytes(base.UnpackBytesToFloat(cell) / 10)
}

func TestRawRowsForAModelOfRescaledOnes(t *testing.T) {
	raw, err := dataset.Load("../testdata/iris.csv")
	check(t, err)
	filter := new(shrinking)
	for _, a := range base.NonClassFloatAttributes(raw) {
		check(t, filter.AddAttribute(a))
	}
	filtered := base.NewLazilyFilteredInstances(raw, filter)
	e := golearnelm.NewELM()
	e.Neurons = 8
	check(t, e.Fit(base.NewInstancesViewFromAttrs(filtered, filtered.AllAttributes())))
	_, err = e.Predict(raw)
	wantCause(t, err, "apply that filter to these rows too")
	for _, g := range []base.FixedDataGrid{filtered, base.NewDenseCopy(filtered)} {
		_, err = e.Predict(g)
		check(t, err)
	}
}

func TestTheReadersNoticesAreInTheReport(t *testing.T) {
	f, err := dataset.OpenReader(t.Context(), strings.NewReader(parcels), dataset.Missing("-1"))
	check(t, err)
	defer f.Close()
	g, err := f.Grid(t.Context())
	check(t, err)
	view, notices := base.NewInstancesViewFromVisible(g, []int{3, 2, 1}, g.AllAttributes()), f.Summary().Notices
	for _, data := range []golearnelm.Data{golearnelm.FromGrid(view), golearnelm.FromStream(f.Batches(t.Context()))} {
		e := golearnelm.NewELM()
		e.Neurons = 8
		check(t, e.FitContext(t.Context(), data))
		if r := e.Report(); len(notices) == 0 || !slices.Equal(r.Notes, slices.Concat(notices, r.NotesFor(nil))) {
			t.Errorf("the notes are %q, and the notices %q", r.Notes, notices)
		}
	}
}

func TestAnyLabelsWeightComesBackFromStatistics(t *testing.T) {
	weights := map[string]float64{"ratio 1:2 mix": 3, `"a":4 b`: 2, `c\`: 0.5, "'d'": 6, "line\nend]": 1e-7, "caf\xe9": 5, "plain": 7}
	labels := slices.Sorted(maps.Keys(weights))
	x := mat.NewDense(len(labels), 1, []float64{1, 2, 3, 4, 5, 6, 7})
	e := golearnelm.NewELM()
	e.Neurons, e.ClassWeights = 4, weights
	check(t, e.FitContext(t.Context(), golearnelm.FromLabels(x, labels)))
	s, err := e.Statistics()
	check(t, err)
	again, err := s.Estimator()
	check(t, err)
	if got := again.(*golearnelm.ELM).ClassWeights; !maps.Equal(got, weights) {
		t.Errorf("the weights come back as %#v", got)
	}
}

func TestAMissingDateIsMissingInAnyGrid(t *testing.T) {
	const text = "closed,y\n1900-01-01,9.5\n1900-01-01,9.5\n2023-06-01,1.5\n2023-07-01,2.5\n"
	training := readText(t, text, dataset.Missing("1900-01-01"))
	e := golearnelm.NewELMRegressor()
	e.Neurons = 8
	check(t, e.Fit(training))
	want, err := e.Scores(training)
	check(t, err)
	got, err := e.Scores(readText(t, text))
	if err != nil || !mat.Equal(got, want) {
		t.Errorf("without the option the scores are %v, want %v (%v)", got, want, err)
	}
}
