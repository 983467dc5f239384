// Package refine trains a hidden layer of ReLU neurons on tables, and prunes it.
//
//	cells → knots → look-ups → scouts → members → one layer → a path of sizes
//
// The rows that scouts leave out tell how long and how strongly to train, and score
// the result. Further members then train on all rows. The mean of all members' scores
// is one wide network, whose neurons are pruned to those that reproduce its scores best.
//
// Everything is one rank's program. Ranks pool their values column by column to
// place the knots, and after that they share only sums.
package refine

import (
	"context"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// DefaultNeurons is the size of the layer before pruning: four members. Six take half as
// long again for under a third of a percent less error.
const DefaultNeurons = 4 * lookup.Width

// A Column describes a cell of a row.
type Column struct {
	Name string
	// Categories is empty for a number.
	Categories []string
	Date       bool
	// Direction is the way in which the scores may move with a number that is no date.
	Direction trainer.Direction
	// Levelled tells that the targets are departures from a level that follows this date.
	Levelled bool
	// Until, if not nil, is the greatest value that places a knot. It keeps a backtest's later dates
	// as unknown as those of the future will be.
	Until *float64
	// Order sorts the columns into the features of a model. Training does not read it.
	Order int

	idle bool // the layer does not read it

	holidays []holiday
}

// A Job is one rank's part of a fit.
type Job struct {
	// Set has a cell for each of Columns: a number, the index of a category, or NaN. A
	// target is a number, or for classes 1 or −1.
	Set       *survey.Set
	Columns   []Column
	Objective objective.Objective
	// Plan has a pair of scouts leave out each of its folds of the sample.
	Plan split.Plan
	// ScoutsOnly makes the first scouts the whole layer, for a job whose held-out scores are all that is wanted.
	ScoutsOnly bool

	// Neurons is the size of the layer, and Sizes are those to prune it to, ascending.
	Neurons   int
	Sizes     []int
	Constants tuning.Constants
}

// A fit is a job under way.
type fit struct {
	*trainer.Problem
	job    Job
	layout *layout
	trials []*trainer.Trial
	// links is nil unless the layer trains beside some. In heldOffsets, each held-out row has the
	// term of its own trial's links.
	heldOffsets []float64
	links       *Links
	// slip lists the copies of the links' only stray, on which the layer does not train.
	slip   []int32
	result Result
	// abstainers are later members that left out the first trial's rows too.
	abstainers []trainer.Member
}

// Fit runs the job.
func (j Job) Fit(ctx context.Context) (*Result, error) {
	f, err := j.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.scout(); err != nil {
		return nil, err
	}
	for _, alternative := range []func(*fit) (*fit, error){(*fit).screened, (*fit).withLinks} {
		f, err = alternative(f)
		if err != nil {
			return nil, err
		}
	}
	if j.ScoutsOnly {
		f.result.Layer = f.newLayer(f.trials[0].Scouts[:], nil)
		return f.finish()
	}
	f.result.Layer, err = f.train(f.trials, f.widths())
	if err != nil {
		return nil, err
	}
	return f.finish()
}

// finish prunes the result's layer, and completes the result.
func (f *fit) finish() (*Result, error) {
	if err := f.prune(f.trials); err != nil {
		return nil, err
	}
	f.restoreLinks()
	return &f.result, nil
}

// prepare finds how rows are encoded, and encodes the sample.
func (j Job) prepare(ctx context.Context) (*fit, error) {
	pool, err := j.Set.Pool(ctx)
	if err != nil {
		return nil, err
	}
	scaled, err := j.Objective.Start(pool)
	if err != nil {
		return nil, err
	}
	layout, err := newLayout(pool, j.Columns, !scaled.Classes, j.Constants)
	if err != nil {
		return nil, err
	}
	f := &fit{job: j, layout: layout, result: Result{Objective: scaled}}
	f.Problem = &trainer.Problem{Pool: pool, Objective: scaled, Layout: layout.Layout, Constants: j.Constants}
	f.Data = f.newRows(f.Sample.Len())
	return f, f.encode(f.Data, f.Sample, nil)
}

// widths returns the number of neurons of each member.
func (f *fit) widths() []int {
	widths := make([]int, (f.job.Neurons+lookup.Width-1)/lookup.Width)
	for j := range f.job.Neurons {
		widths[j%len(widths)]++
	}
	return widths
}

// scout runs a trial for each fold of the plan, and lists their held-out rows in the result.
func (f *fit) scout() error {
	f.trials, f.result.Held = make([]*trainer.Trial, f.job.Plan.Count), nil
	copies := f.layout.copies()
	for k := range f.trials {
		t := &trainer.Trial{Kept: f.Data.Where(func(i int) bool { return f.job.Plan.Folds[i/copies] != k })}
		for _, i := range f.job.Plan.Held(k) {
			place := i * copies
			if f.job.Plan.Forecast || f.layout.levelled {
				place += copies - 1 // undated
			}
			t.Held, t.Shares, f.result.Held = append(t.Held, int32(place)), append(t.Shares, f.RowShare(i)), append(f.result.Held, i)
		}
		f.trials[k] = t
	}
	return f.Scout(f.trials, f.scoutWidths())
}

func (f *fit) scoutWidths() [2]int {
	widths := f.widths()
	return [2]int{widths[0], widths[1%len(widths)]}
}

// train returns the layer of members that train on all rows. The first trial's scouts
// are in it too, if that leaves at least as many others.
func (f *fit) train(trials []*trainer.Trial, widths []int) (*Layer, error) {
	var scouts []trainer.Member
	if len(trials) > 0 && len(widths) >= 2*len(trials[0].Scouts) {
		scouts = trials[0].Scouts[:]
	}
	r := f.LaterRecipe(trials)
	trainers := make([]*trainer.Trainer, len(widths)-len(scouts))
	abstaining := f.abstaining(len(trainers))
	parallel.For(len(trainers), func(i int) {
		rows := f.learnable(f.Data.Where(nil))
		if i < abstaining {
			rows = slices.Clone(trials[0].Kept)
		}
		trainers[i] = f.New(2*len(trials)+i, widths[len(scouts)+i], r, rows)
	})
	var mu sync.Mutex
	taken := 0 // by all members
	until := func(step int) error {
		return f.Advance(trainers, step, max(r.Stop/trainer.Rounds, 1), func(_, steps int) {
			mu.Lock()
			defer mu.Unlock()
			taken += steps
			f.Progress("training", taken/len(trainers), r.Stop)
		})
	}
	if err := f.stream(trainers, r.Stop, until); err != nil {
		return nil, err
	}
	if err := until(r.Stop); err != nil {
		return nil, err
	}
	later := make([]trainer.Member, len(trainers))
	for i, t := range trainers {
		later[i] = t.Mean
	}
	f.result.Steps, f.abstainers = r.Stop, later[:abstaining]
	return f.newLayer(scouts, later), nil
}
