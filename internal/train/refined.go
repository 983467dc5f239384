package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/series"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/split"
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
	// Loss is a regressor's objective, or nil for the squared error.
	Loss objective.Objective

	Constants tuning.Constants

	series *series.Found // nil unless the fit has levels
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
	size.Trials = min(max(usualParts*leastHeld/s.sample, 1), usualParts)
	held := size.Trials * min(s.sample/usualParts, mostHeld)
	if s.in.Folds != nil {
		m.Folds = 1 + slices.Max(s.in.Folds)
	}
	if m.Folds > 0 {
		size.Trials, held = float64(min(m.Folds, mostFolds)), s.sample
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
	var periods []int
	if err == nil && r.Input.Split.Time != "" {
		periods, set.Folds = set.Folds, nil
	}
	if err == nil && set.Folds == nil {
		set, err = r.withoutCopies(set)
	}
	if err == nil {
		err = r.releaseInput(set)
	}
	if err != nil {
		return nil, err
	}
	job := refine.Job{Set: set, Plan: m.folds(set), Neurons: m.Neurons, Sizes: m.sizes(), Constants: m.Constants}
	for _, j := range set.Schema.Encoder.Owners() {
		f := r.schema.Encoder.Features()[j]
		job.Columns = append(job.Columns, refine.Column{Name: f.Name, Order: j, Categories: f.Categories, Date: m.Calendar && r.schema.IsDate(f)})
	}
	m, later, err := m.lookAhead(r, job, periods)
	if err != nil {
		return nil, err
	}
	result, networks, err := m.train(r, job)
	if err != nil {
		return nil, err
	}

	s := &solution{point: result.Choose(m.Parsimony)}
	if err := m.keepTotals(r, result, networks, s.point); err != nil {
		return nil, err
	}
	held := set.Sample.Pick(result.Held)
	for i, point := range result.Path {
		c := &candidate{objective: point.Distortion, logits: true, learnt: learnt{sharpness: 1}}
		if r.schema.Outputs() == 1 {
			c.sharpness = 0.5 // the score is the log odds
		}
		if job.Plan.Count > 0 {
			err = r.judge(c, set, &survey.HeldOut{Block: held, Scores: point.HeldScores}, point.Loss)
		}
		if err != nil {
			return nil, err
		}
		c.network = networks[i]
		s.path = append(s.path, c)
	}
	s.candidate = s.path[s.point]
	if err := m.judgeLater(r, job, s, later); err != nil {
		return nil, err
	}
	r.report.HiddenNeurons, r.report.Scaling = m.Neurons, 0
	r.report.Solver = optim.Result{Iterations: result.Steps, Converged: true, Objective: s.objective}
	return s, nil
}

// train prepares a job and runs it. It returns the network of each point of the result.
func (m Refined) train(r *run, job refine.Job) (*refine.Result, []network, error) {
	job.Columns = slices.Clone(job.Columns)
	added, err := m.prepare(r, &job)
	if err != nil {
		return nil, nil, err
	}
	result, err := job.Fit(r.ctx)
	if err != nil {
		return nil, nil, err
	}
	added.completeHeld(result)
	var networks []network
	for _, point := range result.Path {
		networks = append(networks, refinedNetwork{job.Columns, result.Layer, point.Pruning, added.ofSpec()})
	}
	return result, networks, nil
}

// regression returns the objective of numeric targets, given those with a floor at zero.
func (m Refined) regression(nonNegative []bool) objective.Objective {
	if m.Loss != nil {
		return m.Loss
	}
	return objective.Squared{NonNegative: nonNegative}
}

// folds returns the plan of the rows that each pair of scouts leaves out.
func (m Refined) folds(set *survey.Set) split.Plan {
	if set.Folds != nil {
		return set.Plan(0, mostFolds)
	}
	parts := max(usualParts, set.Sampled/mostHeld)
	trials := min((usualParts*leastHeld+set.Sampled-1)/set.Sampled, parts)
	if m.Folds > 0 {
		parts = min(m.Folds, mostFolds)
		trials = parts
	}
	plan := set.Plan(parts, parts)
	plan.Count = trials
	if set.Sampled < 2*parts {
		plan.Count = 0
	}
	return plan
}

// judge gives a candidate its held-out rows, and their score under an objective's loss.
func (r *run) judge(c *candidate, set *survey.Set, held *survey.HeldOut, loss float64) (err error) {
	c.held = held
	c.score, err = set.Evaluate(r.ctx, held)
	c.score.Loss = loss
	if own := metric.LossOf(r.Record); err == nil && !own.IsZero() {
		c.score.Figure, err = r.meanLoss(own, held)
	}
	return err
}

// meanLoss returns a regressor's own loss on the held-out rows of all ranks.
func (r *run) meanLoss(loss metric.Loss, held *survey.HeldOut) (float64, error) {
	sums := []float64{0, floats.Sum(held.W)}
	for i, w := range held.W {
		sums[0] += w * loss.Of(dense.Row(held.T, i), dense.Row(held.Scores, i))
	}
	err := r.Input.Group.AllReduce(r.ctx, sums)
	return sums[0] / sums[1], err
}
