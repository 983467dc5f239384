package train

import (
	"iter"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// Refined trains its hidden layer, and then prunes it. Package refine has the method.
// Its job's rules must leave the targets unscaled.
type Refined struct {
	Neurons int
	// Budget, if not 0, is the most neurons that survive.
	Budget    int
	Parsimony float64
	// Folds, if not 0, is the number of folds to validate on.
	Folds int
	// Calendar has dates bring their cycles.
	Calendar bool
}

var _ Method = Refined{}

const (
	// The sample holds about this many cells of a table, or of a stream. Beyond them, the
	// rows are read again for training.
	tableCells, streamCells = 1 << 24, 1 << 20
	leastSample             = 2048

	// One of usualParts of the rows is held out, or a smaller part with mostHeld rows. Small
	// tables hold out further parts in turn, until there are leastHeld rows to judge by.
	usualParts          = 6
	leastHeld, mostHeld = 200, 8192
	// Each fold costs about a third of a fit, so more than mostFolds are merged.
	mostFolds = 10
)

func (Refined) needs(in survey.Input, columns int) needs {
	switch {
	case in.Folds != nil:
		return needs{sample: math.MaxInt, allRows: "WithFolds"}
	case in.Table != nil:
		return needs{sample: max(tableCells/columns, leastSample)}
	}
	return needs{sample: max(streamCells/columns, leastSample)}
}

func (m Refined) plan(s size) (footprint, error) {
	size := refine.Size{Rows: s.rows, Sample: s.sample, Columns: s.features, Inputs: s.inputs, Outputs: s.outputs, Neurons: float64(m.Neurons)}
	size.Teams = min(max(usualParts*leastHeld/s.sample, 1), usualParts)
	held := size.Teams * min(s.sample/usualParts, mostHeld)
	if s.in.Folds != nil {
		m.Folds = 1 + slices.Max(s.in.Folds)
	}
	if m.Folds > 0 {
		size.Teams, held = float64(min(m.Folds, mostFolds)), s.sample
	}
	if m.Calendar && s.in.Table != nil {
		size.Dates = float64(len(slices.DeleteFunc(slices.Clone(s.in.Table.Columns()), func(c table.Column) bool { return !c.IsDate() })))
	}
	cells := (2*s.sample + held) * (s.features + s.outputs)
	return footprint{size.Neurons, cells + held*s.outputs*float64(len(m.sizes())) + size.Floats()}, nil
}

// sizes returns the numbers of neurons on the path.
func (m Refined) sizes() []int {
	limit := m.Neurons
	if m.Budget > 0 {
		limit = min(limit, m.Budget)
	}
	sizes := []int{1, 2, 4}
	for size := 8; size < limit; size *= 2 {
		sizes = append(sizes, size, size+size/2)
	}
	return append(slices.DeleteFunc(sizes, func(size int) bool { return size >= limit }), limit)
}

func (m Refined) fit(r *run) (*solution, error) {
	set, err := r.survey.Cells(r.ctx, r.schema)
	if err != nil {
		return nil, err
	}
	if set.Folds == nil {
		set = r.withoutCopies(set)
	}
	job, err := m.job(r, set)
	if err != nil {
		return nil, err
	}
	result, err := job.Fit(r.ctx)
	if err != nil {
		return nil, err
	}
	for k, tamed := range result.Tamed {
		if tamed {
			r.note("a few values of %q lie so far from all others that they were drawn in for training", r.schema.Targets[k])
		}
	}

	s := &solution{point: result.Choose(m.Parsimony)}
	held := set.Sample.Pick(result.Held)
	for _, point := range result.Path {
		c := &candidate{objective: point.Distortion, logits: true, learnt: learnt{sharpness: 1}}
		if r.schema.Outputs() == 1 {
			c.sharpness = 0.5 // the score is the log odds
		}
		if job.Teams > 0 {
			c.held = &survey.HeldOut{Block: held, Scores: point.HeldScores}
			c.score, err = set.Evaluate(r.ctx, c.held)
			if err != nil {
				return nil, err
			}
			c.score.Loss = point.Loss
		}
		c.network = refinedNetwork{set.Schema.Encoder, result.Layer, point.Pruning, job.NonNegative}
		s.path = append(s.path, c)
	}
	s.candidate = s.path[s.point]
	r.report.HiddenNeurons, r.report.Scaling = m.Neurons, 0
	r.report.Solver = optim.Result{Iterations: result.Steps, Converged: true, Objective: s.objective}
	return s, nil
}

func (m Refined) job(r *run, set *survey.Set) (job refine.Job, err error) {
	job = refine.Job{
		Sample: cellsOf(set.Sample), Rows: set.Rows, Stream: streamOf(r, set), Neurons: m.Neurons, Sizes: m.sizes(),
		Seed: set.Seed, Group: set.Group, Progress: set.Progress,
	}
	for _, f := range dense.Pick(r.schema.Encoder.Features(), set.Schema.Encoder.Owners()) {
		job.Columns = append(job.Columns, refine.Column{Name: f.Name, Categories: f.Categories, Date: m.Calendar && r.schema.IsDate(f)})
	}
	m.divide(&job, set)
	switch classes := len(r.schema.Classes); {
	case classes > 2:
		job.Loss = refine.Softmax{Classes: classes}
	case classes > 0 || r.schema.YesNo != nil:
		job.Loss = refine.Logistic{}
	default:
		job.NonNegative, err = r.survey.NonNegative(r.ctx, r.schema)
	}
	return job, err
}

func cellsOf(b survey.Block) refine.Block {
	return refine.Block{Cells: b.X, Targets: b.T, Weights: b.W}
}

func streamOf(r *run, set *survey.Set) iter.Seq2[refine.Block, error] {
	quiet := *set
	quiet.Progress = func(string, int, int) {} // training reports its steps
	return func(yield func(refine.Block, error) bool) {
		for block, err := range quiet.Blocks(r.ctx, "", leastSample/2) {
			if !yield(cellsOf(block), err) {
				return
			}
		}
	}
}

// divide says which rows each team of scouts leaves out.
func (m Refined) divide(job *refine.Job, set *survey.Set) {
	if set.Folds != nil {
		job.Folds, job.Teams = renumber(dense.Pick(set.Folds, set.Sample.Index))
		job.Forecast = slices.Contains(job.Folds, survey.NoFold)
		return
	}
	job.Folds = make([]int, set.Sample.Len())
	parts := max(usualParts, set.Sampled/mostHeld)
	job.Teams = min((usualParts*leastHeld+set.Sampled-1)/set.Sampled, parts)
	if m.Folds > 0 {
		parts = min(m.Folds, mostFolds)
		job.Teams = parts
	}
	if set.Sampled < 2*parts {
		job.Teams = 0
	}
	assign := survey.Stratified(parts, set.Seed)
	for i := range job.Folds {
		job.Folds[i] = assign(set.Sample, i)
	}
}

// renumber returns the rows' own folds, numbered from 0 without gaps and merged into at most
// mostFolds, and their number. Rows with a negative fold are the past, which is never left out.
// If all rows are in one fold, none is left out.
func renumber(given []int) (folds []int, count int) {
	distinct := slices.Compact(slices.Sorted(slices.Values(given)))
	folds = slices.Repeat([]int{survey.NoFold}, len(given))
	if len(distinct) < 2 {
		return folds, 0
	}
	distinct = slices.DeleteFunc(distinct, func(fold int) bool { return fold < 0 })
	for i, fold := range given {
		if k, found := slices.BinarySearch(distinct, fold); found {
			folds[i] = k % mostFolds
		}
	}
	return folds, min(len(distinct), mostFolds)
}
