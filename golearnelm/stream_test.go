package golearnelm_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

var (
	summable = named("ELM", "GRELM", "GRELM/budget", "DGRELM/exact", "ELMRegressor", "GRRegressor")
	tight    = fields{"Tolerance?": 1e-10}
)

type updater interface {
	estimator
	Update(context.Context, golearnelm.Data, ...golearnelm.Option) error
}

func (k kind) streams() bool {
	return k.settings["Loss"] == nil && k.settings["AllWeights"] == nil
}

func TestStreamEqualsMemory(t *testing.T) {
	forEach(t, kind.streams, func(t *testing.T, k kind) {
		f := k.sample(900, 1) // more than a fit keeps in memory
		if k.classifies() {
			f = f.sorted() // so that batches lack classes
		}
		got, want := k.new(fixed, tight), fit(t, k.new(fixed, tight), f.grid())
		check(t, got.FitContext(t.Context(), golearnelm.FromStream(f.batches(128))))
		wantClose(t, "the objective", got.Report().Objective, want.Report().Objective, 1e-8)
		wantScores(t, scores(t, got, f.grid()), scores(t, want, f.grid()), 1e-4)
	})
}

func TestStreamTunesItself(t *testing.T) {
	forEach(t, named("ELM", "GRELM", "DGRRegressor", "LMRegressor"), func(t *testing.T, k kind) {
		e := k.new()
		check(t, e.FitContext(t.Context(), golearnelm.FromStream(k.sample(12000, 1).batches(5000))))
		wantAtLeast(t, "the quality", quality(t, e, k.sample(500, 2).grid()), 0.8)
		if r := e.Report(); r.Rows != 12000 || r.ScoredRows > 10000 {
			t.Errorf("got the report %+v", r)
		}
	})
}

func TestBadStreams(t *testing.T) {
	f, broken := sample(900, 1, true), errors.New("the disk is on fire")
	passes := 0
	for want, stream := range map[string]func(func(base.FixedDataGrid, error) bool){
		"no data":      nil,
		"no rows":      func(func(base.FixedDataGrid, error) bool) {},
		broken.Error(): func(yield func(base.FixedDataGrid, error) bool) { _ = yield(f.grid(), nil) && yield(nil, broken) },
		`no column "a"`: func(yield func(base.FixedDataGrid, error) bool) {
			_ = yield(f.grid(), nil) && yield(f.without("a").grid(), nil)
		},
		"changed between two passes": func(yield func(base.FixedDataGrid, error) bool) {
			passes++
			yield(f.slice(passes, 900).grid(), nil)
		},
	} {
		wantError(t, kinds[0].new(fixed).FitContext(t.Context(), golearnelm.FromStream(stream)), want)
	}
	forEach(t, func(k kind) bool { return !k.streams() }, func(t *testing.T, k kind) {
		wantError(t, k.new().FitContext(t.Context(), golearnelm.FromStream(k.sample(9, 1).batches(3))), "all rows in memory")
	})
}

// unscaled lets fits of different rows have the same scaling.
var unscaled = fields{"Scaling": golearnelm.NoScaling, "ScaleTargets?": false}

// inThirds returns rows and their thirds, of which a classifier's first has one class.
func inThirds(k kind) (frame, []frame) {
	f := k.sample(600, 1).without("b")
	if k.classifies() {
		f = f.sorted()
	}
	return f, []frame{f.slice(0, 25), f.slice(25, 300), f.slice(300, 600)}
}

func TestUpdateEqualsFit(t *testing.T) {
	forEach(t, summable, func(t *testing.T, k kind) {
		f, parts := inThirds(k)
		e, want := k.new(fixed, tight, unscaled).(updater), fit(t, k.new(fixed, tight, unscaled), f.grid())
		for _, part := range parts {
			check(t, e.Update(t.Context(), golearnelm.FromGrid(part.grid())))
		}
		wantClose(t, "the objective", e.Report().Objective, want.Report().Objective, 1e-8)
		wantScores(t, scores(t, e, f.grid()), scores(t, want, f.grid()), 1e-3)
		if e.Report().Rows != 600 || !slices.Equal(e.Model().Classes(), want.Model().Classes()) {
			t.Errorf("got %d rows of the classes %v", e.Report().Rows, e.Model().Classes())
		}

		model := e.Model()
		wantError(t, e.Update(t.Context(), golearnelm.FromGrid(f.without("a").grid())), `no column "a"`)
		if s, err := e.Statistics(); err != nil || s.Rows() != 600 || e.Model() != model {
			t.Errorf("a failed update changed the estimator: %v", err)
		}
	})
}

func TestUpdateStartsWarm(t *testing.T) {
	f := sample(2020, 1, true)
	e := fit(t, set(golearnelm.NewGRELM(), fixed, fields{"Neurons": 60, "Lambda1": 2}), f.slice(0, 2000).grid())
	cold := e.Report().Iterations
	check(t, e.Update(t.Context(), golearnelm.FromGrid(f.slice(2000, 2020).grid())))
	if warm := e.Report().Iterations; warm >= cold {
		t.Errorf("the update took %d iterations, and the first fit %d", warm, cold)
	}
}

// TestMergedEqualsFit has workers sum their own rows, through files.
func TestMergedEqualsFit(t *testing.T) {
	forEach(t, summable, func(t *testing.T, k kind) {
		f, parts := inThirds(k)
		want, path := fit(t, k.new(fixed, tight), f.grid()), filepath.Join(t.TempDir(), "statistics")
		total, err := want.Statistics()
		check(t, err)
		total.Reset()
		empty := *total
		for _, part := range parts {
			own := empty
			check(t, own.Add(t.Context(), golearnelm.FromGrid(part.grid())))
			check(t, own.Save(path))
			loaded, err := golearnelm.LoadStatistics(path)
			check(t, err)
			check(t, total.Merge(loaded))
		}
		got := k.new(tight) // Auto keeps the first fit's values
		check(t, got.FitContext(t.Context(), golearnelm.FromStatistics(total)))
		wantClose(t, "the objective", got.Report().Objective, want.Report().Objective, 1e-8)
		wantScores(t, scores(t, got, f.grid()), scores(t, want, f.grid()), 1e-3)
	})
}

func TestStatisticsRefusals(t *testing.T) {
	g, path := sample(50, 1, true).grid(), filepath.Join(t.TempDir(), "file")
	statistics := func(more fields, g base.FixedDataGrid) *golearnelm.Statistics {
		s, err := fit(t, kinds[0].new(fixed, more), g).Statistics()
		check(t, err)
		return s
	}
	s := statistics(nil, g)
	wantError(t, s.Merge(statistics(fields{"Seed": 2}, g)), "hidden layers differ")
	wantError(t, s.Merge(statistics(nil, sample(50, 2, true).grid())), "scaled differently")
	wantError(t, s.Merge(nil), "empty")
	wantError(t, new(golearnelm.Statistics).Save(path), "empty")
	from := golearnelm.FromStatistics(s)
	wantError(t, golearnelm.NewELMRegressor().FitContext(t.Context(), from), "each other's")
	wantError(t, golearnelm.NewGRELM().FitContext(t.Context(), from), "another method")
	wantError(t, golearnelm.NewKernelELM().FitContext(t.Context(), from), "cannot use statistics")

	e := golearnelm.NewELM()
	check(t, fit(t, kinds[0].new(fixed), g).Save(path))
	check(t, e.Load(path))
	wantError(t, e.Update(t.Context(), golearnelm.FromGrid(g)), "a loaded model has none")
	_, err := golearnelm.LoadStatistics(path)
	wantError(t, err, "not an ELM statistics file")
}

// TestStatisticsVersion1 resumes from a file that every release must read. It holds
// 12 neurons' sums over iris.
func TestStatisticsVersion1(t *testing.T) {
	s, err := golearnelm.LoadStatistics(filepath.Join("..", "testdata", "iris.v1.elmstats"))
	check(t, err)
	e := golearnelm.NewELM()
	check(t, e.FitContext(t.Context(), golearnelm.FromStatistics(s)))
	wantClose(t, "the objective", e.Report().Objective, 264.81954513641983, 1e-9)
	wantClose(t, "the accuracy", quality(t, e, load(t, "iris.csv")), 145.0/150, 1e-9)

	// Twice the rows, by a merge or by an update, are the rows at twice the C.
	twice := set(golearnelm.NewELM(), fields{"C": 2 * e.Report().C})
	check(t, twice.FitContext(t.Context(), golearnelm.FromStatistics(s)))
	check(t, e.Update(t.Context(), golearnelm.FromGrid(load(t, "iris.csv"))))
	wantClose(t, "the objective after an update", e.Report().Objective, twice.Report().Objective, 1e-9)
	check(t, s.Merge(s))
	check(t, e.FitContext(t.Context(), golearnelm.FromStatistics(s)))
	wantClose(t, "the objective after a merge", e.Report().Objective, twice.Report().Objective, 1e-9)
}

func TestAStreamOfCodesThatRunsDryIsRefused(t *testing.T) {
	g, passes := gridOf(t, reviews(400, 3, 1), dataset.Ignore("Text", "Noise")), 0
	once := func(yield func(base.FixedDataGrid, error) bool) {
		if passes == 0 && yield(g, nil) {
			passes++
		}
	}
	wantError(t, smallRefined().FitContext(t.Context(), golearnelm.FromStream(once)), "changed between two passes")
}
