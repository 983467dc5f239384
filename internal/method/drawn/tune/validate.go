package tune

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

const (
	// SampleRows is the most rows that a search holds in memory and validates on.
	// They measure an accuracy to within half a point.
	SampleRows = 10000
	// LeaveOneOutRows is the most rows of a leave-one-out estimate.
	LeaveOneOutRows = 4096
	// DefaultFolds is the number of folds when none is given, as in the papers.
	DefaultFolds = 5

	// fewRows is the number of rows below which a search takes no short cuts. It is
	// quick there anyway, and its choices are noisy enough.
	fewRows = 500
)

// Validate returns the held-out scores of a choice under a loss.
func Validate(ctx context.Context, space Space, c Choice, l solver.Solver) (*survey.HeldOut, error) {
	return (&search{Space: space, ctx: ctx}).validate(&trial{Choice: c, loss: l})
}

// validate returns a trial's held-out scores. A ridge fit has them by a formula,
// and any other from folds.
func (s *search) validate(t *trial) (*survey.HeldOut, error) {
	s.steps++
	t.Hidden.Progress("tuning", s.steps, 0)
	if t.Penalty.Lambda1 > 0 || t.loss != (solver.LeastSquares{}) || s.foldsGiven(t) {
		points, err := s.sweep(t, []optim.Penalty{t.Penalty})
		if err != nil {
			return nil, err
		}
		return points[0].Held, nil
	}
	p, err := t.Problem(s.ctx)
	if err != nil {
		return nil, err
	}
	r, err := solver.Solve(s.ctx, t.Hidden.Group, solver.LeastSquares{}, p, optim.Penalty{C: t.Penalty.C / s.ridge(), Lambda2: 1}, optim.Settings{})
	if err != nil {
		return nil, err
	}
	defer r.Release()
	held, err := t.Design.EstimateLeaveOneOut(s.ctx, []*optim.Result{r}, shareOf(t.Hidden.Set, LeaveOneOutRows))
	if err != nil {
		return nil, err
	}
	return held[0], nil
}

// shareOf returns a rank's share of so many sampled rows.
func shareOf(set *survey.Set, rows int) int {
	return int(math.Ceil(float64(rows) * float64(set.Sample.Len()) / float64(set.Sampled)))
}

func (s *search) foldsGiven(t *trial) bool { return s.Folds > 0 || t.Hidden.Folds != nil }

// solveAll is sweep without folds. It solves each penalty on all rows, and leaves each
// row out with the surviving neurons held fixed: the approximation of Rad and Maleki,
// "A scalable estimate of the out-of-sample prediction error via approximate
// leave-one-out cross-validation".
func (s *search) solveAll(t *trial, penalties []optim.Penalty) ([]Point, error) {
	results, err := s.SolvePath(s.ctx, &t.Choice, penalties, true)
	if err != nil {
		return nil, err
	}
	held, err := t.Design.EstimateLeaveOneOut(s.ctx, results, shareOf(t.Hidden.Set, LeaveOneOutRows))
	if err != nil {
		return nil, err
	}
	points := make([]Point, len(results))
	for i, r := range results {
		points[i] = Point{Penalty: penalties[i], Held: held[i], Result: r.Detached(), neurons: len(r.Support())}
	}
	return points, nil
}

// SolvePath solves a choice's design at each penalty, to the duality gap whatever stops
// the final solve. Several ranks each take every other penalty or so.
func (s Space) SolvePath(ctx context.Context, c *Choice, penalties []optim.Penalty, leaveOneOut bool) ([]*optim.Result, error) {
	settings, h := s.Solver, c.Hidden
	settings.PaperStop, settings.Progress = false, nil
	results, tasks := make([]*optim.Result, len(penalties)), make([]solver.Task, min(h.Group.Size(), len(penalties), mostPathRanks))
	done := 0
	for k := range tasks {
		tasks[k] = solver.Task{Solver: solver.LeastSquares{Budget: s.Budget}, Problem: c.Design.Problem(), Settings: settings, LeaveOneOut: leaveOneOut}
		tasks[k].Use = func(i int, r *optim.Result) error {
			results[i*len(tasks)+k] = r
			done++
			h.Progress("path", done, len(penalties))
			return nil
		}
		for i := k; i < len(penalties); i += len(tasks) {
			tasks[k].Penalties = append(tasks[k].Penalties, penalties[i])
		}
	}
	return results, solver.Distribute(ctx, h.Group, tasks...)
}

// mostPathRanks is the most ranks that share a path. Each pays for a factorisation,
// and for starts that are less warm.
const mostPathRanks = 2

// divide gives a trial its folds.
func (s *search) divide(t *trial) (err error) {
	if _, err := t.Problem(s.ctx); err != nil || t.folds != nil && t.divided == t.Hidden.Layer.Precision {
		return err
	}
	// No fold holds out more than its share of all rows, so a small sample of many
	// rows needs few.
	n := cmp.Or(s.Folds, int(math.Ceil(DefaultFolds*float64(t.Hidden.Sampled)/float64(t.Hidden.Total))))
	t.divided = t.Hidden.Layer.Precision
	t.folds, err = design.Divide(s.ctx, t.Hidden.Set, t.Design, n)
	return err
}

// sweep cross-validates a trial's layer at each penalty in turn. The points get
// their held-out scores, and the sum of the folds' neurons.
func (s *search) sweep(t *trial, penalties []optim.Penalty) ([]Point, error) {
	if err := s.divide(t); err != nil {
		return nil, err
	}
	h, folds, points := t.Hidden, t.folds, make([]Point, len(penalties))
	for i := range points {
		points[i] = Point{Penalty: penalties[i], Held: &survey.HeldOut{Block: h.Sample, Scores: dense.New(h.Sample.Len(), h.Schema.Outputs())}}
	}
	done := 0
	var mu sync.Mutex
	tasks := make([]solver.Task, len(folds))
	for k, fold := range folds {
		tasks[k] = solver.Task{Solver: t.loss, Problem: fold.Problem, Penalties: penalties, Settings: t.loss.Rough(s.Solver)}
		tasks[k].Use = func(i int, r *optim.Result) error {
			mu.Lock()
			points[i].neurons += len(r.Support())
			done++
			if len(points) > 1 {
				h.Progress("validating", done, len(folds)*len(points))
			}
			mu.Unlock()
			return fold.Predict(points[i].Held.Scores, r)
		}
	}
	err := solver.Distribute(s.ctx, h.Group, tasks...)
	if rows := h.Validated(); len(rows) < h.Sample.Len() {
		block := h.Sample.Pick(rows)
		for i := range points {
			points[i].Held = &survey.HeldOut{Block: block, Scores: dense.PickRows(points[i].Held.Scores, rows)}
		}
	}
	return points, err
}
