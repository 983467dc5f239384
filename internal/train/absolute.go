package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
)

// Absolute is OR-ELM and the robust GR-ELM, whose loss is the absolute error.
type Absolute struct{ Drawn }

func (Absolute) needs(survey.Input, int) needs {
	return needs{sample: math.MaxInt, allRows: "the absolute loss", oneRank: errOneRank, resistant: true}
}

func (m Absolute) plan(s size) (footprint, error) {
	f, err := m.Drawn.plan(s)
	f.floats += (3 + m.folds(s.in)) * s.rows * f.neurons
	return f, err
}

func (m Absolute) fit(r *run) (*solution, error) {
	const (
		fewFolds = 3 // each costs a fit, with no warm start
		// With fewer rows for each neuron, the C that suits the clean rows lets the fit
		// reach out to the outliers.
		manyRows = 10
	)
	set, err := m.prepare(r)
	if err != nil {
		return nil, err
	}
	c, weights, err := m.chooseOnClean(r, set)
	if err != nil {
		return nil, err
	}
	if m.Budget > 0 && c.Hidden.Neurons() > m.Budget { // the search kept no neuron at all
		return m.solve(r, c)
	}
	c.Design, err = c.Hidden.Hold()
	if err != nil {
		return nil, err
	}
	fit := *c
	if m.Budget > 0 { // the layer has been cut down already
		fit.Penalty.Lambda1 = 0
	}
	space := m.Space
	space.Folds = cmp.Or(space.Folds, fewFolds)
	if r.schema.Task() == table.Regression && len(m.Cs) != 1 && set.Rows < manyRows*c.Hidden.Neurons() {
		c.Penalty.C, c.Score, err = tune.LowerC(r.ctx, space, fit, solver.LeastAbsolute{}, weights)
		if err != nil {
			return nil, err
		}
		fit.Penalty.C = c.Penalty.C
	}
	result, err := solver.Solve(r.ctx, r.Input.Group, solver.LeastAbsolute{}, c.Design.Problem(), fit.Penalty, m.Solver)
	if err != nil {
		return nil, err
	}
	s := m.solution(r, c, result)
	r.noteUnconverged(result)
	s.held, err = tune.Validate(r.ctx, space, fit, solver.LeastAbsolute{})
	return s, err
}

// chooseOnClean searches under the squared loss, which is far cheaper, on rows whose
// outliers are weighted down. It returns those weights, and the choice for the
// original rows with the C that pulls as hard on a typical residual.
func (m Absolute) chooseOnClean(r *run, set *survey.Set) (*tune.Choice, []float64, error) {
	if m.Fixed() && m.Budget == 0 {
		c, err := tune.Search(r.ctx, set, m.Space)
		return c, nil, err
	}
	clean, deviation, err := reweight(r, set, m.Space, false)
	if err != nil {
		return nil, nil, err
	}
	// For normal residuals, the absolute loss has the curvature √(2/π)/σ.
	factor, squared := deviation*math.Sqrt(math.Pi/2), m.Drawn
	squared.Cs = floats.ScaleTo(make([]float64, len(m.Cs)), 1/factor, m.Cs)
	c, err := tune.Search(r.ctx, clean, squared.Space)
	if err != nil {
		return nil, nil, err
	}
	h := c.Hidden.On(set)
	if m.Budget > 0 {
		result, _, err := squared.results(r, c)
		if err != nil || len(result.Support()) == 0 {
			return c, nil, err
		}
		survivors, _ := design.Survivors(h.Layer, result)
		h = design.Through(set, survivors)
	}
	if i := slices.Index(squared.Cs, c.Penalty.C); i >= 0 {
		c.Penalty.C = m.Cs[i]
	} else { // on data without noise, λ₁ leaves far larger residuals than the ridge fit did
		c.Penalty.C = layer.Round(c.Penalty.C * factor * max(1, math.Sqrt(c.Score.Loss)/deviation))
	}
	c.Hidden, c.Path = h, nil
	return c, clean.Sample.W, nil
}
