package golearnelm_test

import (
	"bytes"
	"math"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// The heap of these tests is small, so at the usual pace the collector would hardly rest.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

// estimator has the methods that all ten types share.
type estimator interface {
	golearnelm.Estimator
	Scores(base.FixedDataGrid) (*mat.Dense, error)
	Statistics() (*golearnelm.Statistics, error)
}

type classifier interface {
	estimator
	Probabilities(base.FixedDataGrid) (*mat.Dense, error)
}

// fields are values for an estimator's settings, by name. A name that ends in "?" is
// of a setting that some estimators lack.
type fields map[string]any

// set assigns the fields, and panics on one that e must have but lacks.
func set[E estimator](e E, all ...fields) E {
	for _, f := range all {
		for name, value := range f {
			name, optional := strings.CutSuffix(name, "?")
			switch field := reflect.ValueOf(e).Elem().FieldByName(name); {
			case field.IsValid():
				field.Set(reflect.ValueOf(value).Convert(field.Type()))
			case !optional:
				panic(e.String() + " has no setting " + name)
			}
		}
	}
	return e
}

func has(e estimator, name string) bool {
	return reflect.ValueOf(e).Elem().FieldByName(name).IsValid()
}

// A kind is an estimator with some settings.
type kind struct {
	name     string
	bare     func() estimator
	settings fields
}

func of[E estimator](name string, constructor func() E, settings fields) kind {
	return kind{name, func() estimator { return constructor() }, settings}
}

// kinds has every estimator, and every setting that gives it another solver.
var kinds = []kind{
	of("ELM", golearnelm.NewELM, nil),
	of("ELM/MoorePenrose", golearnelm.NewELM, fields{"C": math.Inf(1), "Neurons": 15}),
	of("ELM/absolute", golearnelm.NewELM, fields{"Loss": golearnelm.AbsoluteLoss, "Neurons": 100}),
	of("ELM/reweighted", golearnelm.NewELM, fields{"Loss": golearnelm.ReweightedLoss}),
	of("GRELM", golearnelm.NewGRELM, nil),
	of("GRELM/Gaussian", golearnelm.NewGRELM, fields{"Activation": golearnelm.Gaussian}),
	of("GRELM/budget", golearnelm.NewGRELM, fields{"MaxNeurons": 15}),
	of("DGRELM", golearnelm.NewDGRELM, nil),
	of("DGRELM/exact", golearnelm.NewDGRELM, fields{"Exact": true}),
	of("KernelELM", golearnelm.NewKernelELM, nil),
	of("RefinedELM", golearnelm.NewRefinedELM, nil),
	of("RefinedRegressor", golearnelm.NewRefinedRegressor, nil),
	of("ELMRegressor", golearnelm.NewELMRegressor, nil),
	of("ELMRegressor/MoorePenrose", golearnelm.NewELMRegressor, fields{"C": math.Inf(1), "Neurons": 15}),
	of("ELMRegressor/reweighted", golearnelm.NewELMRegressor, fields{"Loss": golearnelm.ReweightedLoss}),
	of("GRRegressor", golearnelm.NewGRRegressor, nil),
	of("GRRegressor/absolute", golearnelm.NewGRRegressor, fields{"Loss": golearnelm.AbsoluteLoss}),
	of("DGRRegressor", golearnelm.NewDGRRegressor, nil),
	of("KernelRegressor", golearnelm.NewKernelRegressor, nil),
	of("KernelRegressor/polynomial", golearnelm.NewKernelRegressor, fields{"Kernel": golearnelm.Polynomial}),
	of("GDRegressor", golearnelm.NewGDRegressor, fields{"MaxIterations": 2000}),
	of("GDRegressor/all", golearnelm.NewGDRegressor, fields{"AllWeights": true, "Neurons": 10, "MaxIterations": 400}),
	of("LMRegressor", golearnelm.NewLMRegressor, nil),
	of("LMRegressor/all", golearnelm.NewLMRegressor, fields{"AllWeights": true, "Neurons": 5}),
}

// fixed leaves nothing to choose.
var fixed = fields{"WeightScale?": 0.7, "Gamma?": 0.1, "C?": 5, "Lambda1?": 0.05}

// new returns a small estimator of the kind. The kind's own settings come last.
func (k kind) new(more ...fields) estimator {
	return set(set(set(k.bare(), fields{"Neurons?": 32}), more...), k.settings)
}

func (k kind) classifies() bool {
	_, ok := k.bare().(classifier)
	return ok
}

// isPlain is true of one kind for each type of estimator. Those suffice for what depends on
// how rows come in and go out, and not on the solver.
func (k kind) isPlain() bool { return !strings.Contains(k.name, "/") }

func (k kind) isPlainClassifier() bool { return k.isPlain() && k.classifies() }

func (k kind) sample(rows int, seed uint64) frame { return sample(rows, seed, k.classifies()) }

// forEach runs a test on every kind that accept takes, or on all if it is nil.
func forEach(t *testing.T, accept func(kind) bool, test func(*testing.T, kind)) {
	for _, k := range kinds {
		if accept == nil || accept(k) {
			t.Run(k.name, func(t *testing.T) { test(t, k) })
		}
	}
}

func named(names ...string) func(kind) bool {
	return func(k kind) bool { return slices.Contains(names, k.name) }
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError fails unless the error's text has all the parts.
func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func wantNote(t testing.TB, e estimator, part string) {
	t.Helper()
	if notes := e.Report().Notes; !strings.Contains(strings.Join(notes, "\n"), part) {
		t.Errorf("got the notes %q, want one with %q", notes, part)
	}
}

func fit[E estimator](t testing.TB, e E, g base.FixedDataGrid, options ...golearnelm.Option) E {
	t.Helper()
	check(t, e.FitContext(t.Context(), golearnelm.FromGrid(g), options...))
	return e
}

func scores(t testing.TB, e estimator, g base.FixedDataGrid) *mat.Dense {
	t.Helper()
	s, err := e.Scores(g)
	check(t, err)
	return s
}

func predict(t testing.TB, e interface {
	Predict(base.FixedDataGrid) (base.FixedDataGrid, error)
}, g base.FixedDataGrid) base.FixedDataGrid {
	t.Helper()
	p, err := e.Predict(g)
	check(t, err)
	return p
}

// labels returns the class column as text.
func labels(g base.FixedDataGrid) []string {
	_, rows := g.Size()
	texts := make([]string, rows)
	for i := range texts {
		texts[i] = base.GetClass(g, i)
	}
	return texts
}

func accuracy(t testing.TB, truth, predicted base.FixedDataGrid) float64 {
	t.Helper()
	confusion, err := evaluation.GetConfusionMatrix(truth, predicted)
	check(t, err)
	return evaluation.GetAccuracy(confusion)
}

// quality returns a classifier's accuracy or a regressor's R².
func quality(t testing.TB, e estimator, g base.FixedDataGrid) float64 {
	t.Helper()
	if _, ok := e.(classifier); ok {
		return accuracy(t, g, predict(t, e, g))
	}
	r2, err := golearnelm.R2(g, predict(t, e, g))
	check(t, err)
	return r2
}

func wantAtLeast(t testing.TB, what string, got, least float64) {
	t.Helper()
	if !(got >= least) {
		t.Errorf("%s is %v, want at least %v", what, got, least)
	}
}

func wantClose(t testing.TB, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s is %v, want %v to within %g", what, got, want, relative)
	}
}

// wantScores compares two matrices, to a tolerance that may be zero.
func wantScores(t testing.TB, got, want *mat.Dense, tolerance float64) {
	t.Helper()
	if !mat.EqualApprox(got, want, tolerance) {
		t.Errorf("the scores differ by more than %g:\n%v\nwant\n%v", tolerance, mat.Formatted(got, mat.Excerpt(2)), mat.Formatted(want, mat.Excerpt(2)))
	}
}

// file returns the bytes of an estimator's model.
func file(t testing.TB, e estimator) []byte {
	t.Helper()
	var b bytes.Buffer
	_, err := e.Model().WriteTo(&b)
	check(t, err)
	return b.Bytes()
}

func wantSameModel(t testing.TB, got, want estimator) {
	t.Helper()
	if !bytes.Equal(file(t, got), file(t, want)) {
		t.Errorf("the models differ:\n%+v\nwant\n%+v", got.Report(), want.Report())
	}
}

func load(t testing.TB, name string) *base.DenseInstances {
	t.Helper()
	g, err := dataset.Load(filepath.Join("..", "testdata", name))
	check(t, err)
	return g
}
