package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

const (
	// pruningBoost multiplies a ridge fit's C, since λ₁ takes over some of the
	// regularisation from λ₂. At the ridge fit's own C, every point of the path would
	// be regularised more than the best ridge fit is.
	pruningBoost = 3
	// pathPoints is the number of values of λ₁ on a path.
	pathPoints = 10
	// allowance is the share of the least loss that a Parsimony of 1 trades for fewer
	// neurons: 1% of an RMSE, which is less than a change of seed moves it.
	allowance = 0.02
)

// A Point is one penalty of a path, validated.
type Point struct {
	Penalty optim.Penalty
	Score   survey.Score
	Held    *survey.HeldOut
	// Result is the solution on all rows, if validation needed it.
	Result *optim.Result

	neurons int
}

// choosePoint validates the λ₁ path at each C, and chooses a point.
func (s *search) choosePoint(t *trial) (err error) {
	cs := s.Cs
	switch {
	case len(cs) > 0:
	case s.Budget > 0: // its solutions are refitted without λ₁
		cs = []float64{layer.Round(t.Penalty.C)}
	default:
		cs = []float64{layer.Round(pruningBoost * t.Penalty.C)}
	}
	var all []Point
	for _, c := range cs {
		t.Path, err = s.pathAt(t, c)
		if err != nil {
			return err
		}
		for _, point := range t.Path {
			point.Held = nil
			all = append(all, point)
		}
	}
	chosen := all[s.pick(all)]
	if chosen.Penalty.C != cs[len(cs)-1] {
		t.Path, err = s.pathAt(t, chosen.Penalty.C)
	}
	t.Penalty, t.Score, t.Held = chosen.Penalty, chosen.Score, nil
	t.Chosen = slices.IndexFunc(t.Path, func(p Point) bool { return p.Penalty == chosen.Penalty })
	return err
}

func (s *search) pathAt(t *trial, c float64) ([]Point, error) {
	t.Penalty.C = c
	lambdas, err := s.lambdas(t, c)
	if err != nil {
		return nil, err
	}
	penalties := make([]optim.Penalty, len(lambdas))
	for i, lambda := range lambdas {
		penalties[i] = optim.Penalty{C: c, Lambda1: lambda, Lambda2: s.Lambda2}
	}
	validate := s.sweep
	if len(s.Lambda1s) == 0 && len(s.Cs) <= 1 && s.Budget == 0 && !s.foldsGiven(t) && t.Hidden.Total >= fewRows {
		validate = s.solveAll
	}
	points, err := validate(t, penalties)
	for i := 0; i < len(points) && err == nil; i++ {
		points[i].Score, err = t.Hidden.Evaluate(s.ctx, points[i].Held)
	}
	return points, err
}

// lambdas returns the values of λ₁ to try, falling evenly on a log scale from
// where few neurons survive to where few are pruned. Pruning begins at about λ₂
// times the size of a neuron's ridge weights, and Lambda1Max prunes all. The path
// starts from 4 to 40 times below that, since models of one or two neurons are of
// no use, and spans a factor of 500 where those bounds allow.
func (s *search) lambdas(t *trial, c float64) ([]float64, error) {
	if len(s.Lambda1s) > 0 {
		lambdas := slices.Compact(slices.Sorted(slices.Values(s.Lambda1s)))
		slices.Reverse(lambdas)
		return lambdas, nil
	}
	h := t.Hidden
	p, err := t.Problem(s.ctx)
	if err != nil {
		return nil, err
	}
	ends := make([]float64, 2)
	if h.Group.Rank() == 0 {
		ridge, err := optim.Ridge(p, c/s.ridge())
		if err != nil {
			return nil, err
		}
		ridge.Release()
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
	for i := range pathPoints {
		// The values are closer at the dense end, where the choice is usually made.
		height := math.Pow(1-float64(i)/(pathPoints-1), 1.3)
		lambdas = append(lambdas, layer.Round(ends[1]*math.Pow(ends[0]/ends[1], height)))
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
	tolerated := allowance * (top.Loss + s.margin())
	for i, p := range points {
		if p.Score.Loss <= top.Loss+s.Parsimony*tolerated && p.neurons < points[best].neurons {
			best = i
		}
	}
	return best
}
