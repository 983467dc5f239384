package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/calibrate"
	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/optim"
)

const (
	// boost multiplies a ridge fit's C, since λ₁ takes over some of the
	// regularisation from λ₂.
	boost = 3
	// rungs is the number of points of a path.
	rungs = 10
)

// A Point is one penalty of a path.
type Point struct {
	Penalty optim.Penalty
	Score   Score
	// Result is the solution on all rows.
	Result *optim.Result
	// Sharpness calibrates a classifier's scores.
	Sharpness float64

	held dense.Matrix // the sample's held-out scores
	size float64      // the folds' mean number of neurons
}

// choosePoint cross-validates the λ₁ path at each C, chooses a point, and solves
// that C's path on all rows.
func (s *search) choosePoint(t *trial) (*Choice, error) {
	h := t.hidden
	cs := s.Cs
	if len(cs) == 0 {
		c := t.penalty.C
		if s.Budget == 0 {
			c *= boost
		}
		cs = []float64{Round(c)}
	}
	var all, path []Point
	var err error
	for _, c := range cs {
		if path, err = s.sweepAt(t, c); err != nil {
			return nil, err
		}
		for _, point := range path {
			point.held = dense.Matrix{}
			all = append(all, point)
		}
	}
	chosen := all[s.pick(all)].Penalty
	if chosen.C != cs[len(cs)-1] {
		if path, err = s.sweepAt(t, chosen.C); err != nil {
			return nil, err
		}
	}
	t.folds = nil
	if err := s.solvePath(t, path); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(path, func(p Point) bool { return p.Penalty == chosen })
	return &Choice{Hidden: h, Scale: t.scale, Penalty: chosen, Score: path[i].Score, Path: path, Chosen: i}, nil
}

func (s *search) sweepAt(t *trial, c float64) ([]Point, error) {
	lambdas, err := s.ladder(t, c)
	if err != nil {
		return nil, err
	}
	penalties := make([]optim.Penalty, len(lambdas))
	for i, lambda := range lambdas {
		penalties[i] = optim.Penalty{C: c, Lambda1: lambda, Lambda2: s.Lambda2}
	}
	return s.sweep(t, penalties)
}

// ladder returns the values of λ₁ to try, falling evenly on a log scale from
// where few neurons survive to where few are pruned. Pruning begins at about λ₂
// times the size of a neuron's ridge weights.
func (s *search) ladder(t *trial, c float64) ([]float64, error) {
	if len(s.Lambda1s) > 0 {
		return sorted(s.Lambda1s), nil
	}
	h := t.hidden
	p, err := h.Problem(s.ctx)
	if err != nil {
		return nil, err
	}
	ridge, err := optim.Ridge(p, c/s.ridge())
	if err != nil {
		return nil, err
	}
	ends := make([]float64, 2)
	if h.Group.Rank() == 0 {
		most := p.Lambda1Max(c)
		ends[1] = min(s.ridge()*mat.Norm(ridge.B, 2)/math.Sqrt(float64(h.Neurons())), most/40)
		ends[0] = max(most/40, min(500*ends[1], most/4))
	}
	if err := h.Group.AllReduce(s.ctx, ends); err != nil {
		return nil, err
	}
	if ends[1] == 0 { // the targets are constant, or nothing relates to them
		return []float64{1}, nil
	}
	var lambdas []float64
	for i := range rungs {
		// The rungs are closer at the dense end, where the choice is usually made.
		height := math.Pow(1-float64(i)/(rungs-1), 1.3)
		lambdas = append(lambdas, Round(ends[1]*math.Pow(ends[0]/ends[1], height)))
	}
	if s.Budget > 0 { // greedy selection from all neurons
		lambdas = append(lambdas, 0)
	}
	return lambdas, nil
}

// pick returns the index of the smallest model that validates about as well as
// the best. Within a budget, it is simply the best.
func (s *search) pick(points []Point) int {
	best := 0
	for i, p := range points {
		if p.Score.Loss < points[best].Score.Loss {
			best = i
		}
	}
	if s.Budget > 0 {
		return best
	}
	top := points[best].Score
	slack := 0.02 * (top.Loss + s.margin())
	for i, p := range points {
		if p.Score.Loss <= top.Loss+s.Parsimony*slack && p.size < points[best].size {
			best = i
		}
	}
	return best
}

// solvePath gives each point its solution on all rows, and its calibration.
func (s *search) solvePath(t *trial, path []Point) error {
	h := t.hidden
	p, err := h.Problem(s.ctx)
	if err != nil {
		return err
	}
	penalties := make([]optim.Penalty, len(path))
	for i := range path {
		penalties[i] = path[i].Penalty
	}
	settings := s.Solver
	settings.PaperStop, settings.Progress = false, nil
	return solveEach(s.ctx, p, penalties, s.Budget, settings, func(i int, r *optim.Result) (err error) {
		h.Progress("path", i+1, len(path))
		point := &path[i]
		point.Result = r.Detached()
		if classes := len(h.Schema.Classes); classes > 0 {
			point.Sharpness, err = calibrate.Fit(s.ctx, h.Group, point.held, h.Sample.T, h.Sample.W, classes)
		}
		point.held = dense.Matrix{}
		return err
	})
}
