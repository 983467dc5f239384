package tune

import (
	"context"
	"math"
	"sync"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/table"
	"github.com/golearnelm/elm/optim"
)

const (
	// SampleRows is the most rows that a search holds in memory and validates on.
	SampleRows = 10000
	// LeaveOneOutRows is the most rows of a leave-one-out estimate. Each costs as
	// much as it did to sum.
	LeaveOneOutRows = 4096
	// DefaultFolds is the number of folds when none is given.
	DefaultFolds = 5

	// foldTolerance is the duality gap to which folds are solved. It is small
	// beside the noise of a validation score.
	foldTolerance = 5e-3
)

// A Score measures held-out predictions.
type Score struct {
	// Loss is the mean squared error of the encoded targets. Choices are made on
	// it, since it is smoother than an error rate.
	Loss float64
	// Figure is a classifier's accuracy, or a regressor's RMSE in its own units.
	Figure float64
	// Rows is the number of rows behind the score.
	Rows int
}

// Evaluate scores the predictions for some rows of each rank.
func Evaluate(ctx context.Context, set *pipeline.Set, rows pipeline.Block, scores dense.Matrix) (Score, error) {
	schema := set.Schema
	classes, outputs := len(schema.Classes), float64(schema.Outputs())
	var loss, figure, weight float64
	for i, w := range rows.W {
		t, s := dense.Row(rows.T, i), dense.Row(scores, i)
		for k := range t {
			e := s[k] - t[k]
			loss += w * e * e / outputs
			if classes == 0 {
				figure += w * e * e * schema.Scale[k] * schema.Scale[k] / outputs
			}
		}
		if classes > 0 && encode.Decide(s, classes) == encode.Decide(t, classes) {
			figure += w
		}
		weight += w
	}
	sums := []float64{loss, figure, weight, float64(rows.Len())}
	if err := set.Group.AllReduce(ctx, sums); err != nil {
		return Score{}, err
	}
	score := Score{Loss: sums[0] / sums[2], Figure: sums[1] / sums[2], Rows: int(sums[3])}
	if classes == 0 {
		score.Figure = math.Sqrt(score.Figure)
	}
	if !(score.Loss <= math.MaxFloat64) {
		score.Loss = math.MaxFloat64
	}
	return score, nil
}

// validate scores a trial as it stands.
func (s *search) validate(t *trial) (Score, error) {
	h := t.hidden
	s.steps++
	h.Progress("tuning", s.steps, 0)
	if t.penalty.Lambda1 > 0 || t.budget > 0 || s.Folds > 0 || s.Given != nil {
		points, err := s.sweep(t, []optim.Penalty{t.penalty})
		if err != nil {
			return Score{}, err
		}
		return points[0].Score, nil
	}
	p, err := h.Problem(s.ctx)
	if err != nil {
		return Score{}, err
	}
	r, err := optim.Ridge(p, t.penalty.C/s.ridge())
	if err != nil {
		return Score{}, err
	}
	rows, scores, err := h.LeaveOneOut(s.ctx, r, LeaveOneOutRows)
	if err != nil {
		return Score{}, err
	}
	return Evaluate(s.ctx, h.Set, rows, scores)
}

// deal returns the folds of a trial's rows.
func (s *search) deal(t *trial) (folds []pipeline.Fold, err error) {
	h := t.hidden
	switch {
	case t.folds != nil:
	case s.Given != nil:
		t.folds, err = h.Folds(s.ctx, s.Folds, func(b pipeline.Block, i int) int { return s.Given[b.Index[i]] })
	default:
		// No fold holds out more than its share of all rows, so a small sample
		// of many rows needs few.
		n := s.Folds
		if n == 0 {
			n = int(math.Ceil(DefaultFolds * float64(h.Sampled) / float64(h.Total)))
		}
		t.folds, err = h.Folds(s.ctx, n, pipeline.Stratified(n, h.Seed))
	}
	return t.folds, err
}

// sweep cross-validates a trial's layer at each penalty in turn. The points get
// their scores, and the mean number of neurons over the folds.
func (s *search) sweep(t *trial, penalties []optim.Penalty) ([]Point, error) {
	h := t.hidden
	folds, err := s.deal(t)
	if err != nil {
		return nil, err
	}
	points := make([]Point, len(penalties))
	for i := range points {
		points[i] = Point{Penalty: penalties[i], held: dense.New(h.Sample.Len(), h.Schema.Outputs())}
	}
	settings := optim.Settings{Tolerance: foldTolerance, MaxIterations: 500, Rho: s.Solver.Rho}
	neurons, done := make([][]float64, len(folds)), 0
	var progress sync.Mutex
	err = table.Chunks(len(folds), 1, func(k, _, _ int) error {
		neurons[k] = make([]float64, len(points))
		return solveEach(s.ctx, folds[k].Problem, penalties, t.budget, settings, func(i int, r *optim.Result) error {
			if len(points) > 1 {
				progress.Lock()
				done++
				h.Progress("validating", done, len(folds)*len(points))
				progress.Unlock()
			}
			neurons[k][i] = float64(len(r.Support())) / float64(len(folds))
			return folds[k].Predict(points[i].held, r)
		})
	})
	if err != nil {
		return nil, err
	}
	sizes := make([]float64, len(points))
	if h.Group.Rank() == 0 { // ranks may round differently, and must not disagree
		for i := range sizes {
			for _, fold := range neurons {
				sizes[i] += fold[i]
			}
		}
	}
	if err := h.Group.AllReduce(s.ctx, sizes); err != nil {
		return nil, err
	}
	for i := range points {
		points[i].size = sizes[i]
		if points[i].Score, err = Evaluate(s.ctx, h.Set, h.Sample, points[i].held); err != nil {
			return nil, err
		}
	}
	return points, nil
}
