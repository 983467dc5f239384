// Package tune chooses an estimator's settings from its training rows.
//
// It first chooses the layer's scale by the leave-one-out error of ridge fits to a
// smaller problem; then C on the whole; then λ₁, along a warm-started path.
// Every decision rests on sums over all ranks, so the ranks of a group stay in
// step. Each does the work of its own rows, and the solves are assigned among them.
// It returns settings and held-out scores, and leaves the final solve to its
// caller.
package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// A Space is what there is to choose from. A list of one is a fixed setting,
// and an empty one leaves the setting free.
type Space struct {
	Layers layer.Family
	// LayerRows, if not zero, limits the rows on which layers are compared.
	LayerRows int
	// Precision is that of the choice, unless its rounding would spoil the fit.
	Precision hidden.Precision

	Scales, Cs, Lambda1s []float64
	Lambda2              float64
	// Budget, if not zero, is the most neurons that may survive.
	Budget int

	// Folds is the number of folds, unless the set has its own. Zero allows
	// leave-one-out.
	Folds int
	// Parsimony scales the loss that may be traded for fewer neurons.
	Parsimony float64
	// Baseline is a classifier's loss if it ignores the features.
	Baseline float64
	Solver   optim.Settings
}

// Fixed reports whether there is nothing to choose.
func (s Space) Fixed() bool { return len(s.Scales) == 1 && len(s.Cs) == 1 && len(s.Lambda1s) == 1 }

// A Choice is the outcome of a search.
type Choice struct {
	Hidden  design.Hidden
	Scale   float64
	Penalty optim.Penalty
	// Score is the validation score of the choice, if there was one to make.
	Score survey.Score
	// Held has the scores behind Score, if they are of Hidden and there is no path.
	Held *survey.HeldOut
	// Path is the λ₁ path at the chosen C, if λ₁ was searched, and Chosen the
	// index of its point.
	Path   []Point
	Chosen int
	// Design is that of Hidden, or nil if the search did not need it.
	Design design.Design

	rounding *design.Rounding // nil until a single-precision layer has been measured
}

type search struct {
	Space
	ctx   context.Context
	steps int
}

// A trial is a choice under validation.
type trial struct {
	Choice
	loss    solver.Solver
	folds   []design.Fold
	divided hidden.Precision // that of the folds
	mostC   float64          // the limit of a free C
}

// Search chooses the settings that the space leaves open, for the squared loss.
func Search(ctx context.Context, set *survey.Set, space Space) (*Choice, error) {
	if space.Fixed() {
		penalty := optim.Penalty{C: space.Cs[0], Lambda1: space.Lambda1s[0], Lambda2: space.Lambda2}
		c := &Choice{Hidden: space.Layers.At(set, space.Scales[0]).In(space.Precision), Scale: space.Scales[0], Penalty: penalty}
		return c, c.suit(ctx)
	}
	s := &search{Space: space, ctx: ctx}
	best, err := s.chooseLayer(set)
	switch {
	case err != nil:
		return nil, err
	case len(s.Lambda1s) != 1:
		err = s.choosePoint(best)
	case best.Penalty.Lambda1 != s.Lambda1s[0]:
		err = s.chooseCAt(best, s.Lambda1s[0])
	}
	if err == nil {
		err = best.suit(ctx)
	}
	return new(best.Choice), err
}

// margin is added to a loss before relative gains are judged. A classifier gains
// nothing from squared errors that are far inside its margin. With many classes or
// a rare one, all losses are small, and so is the margin.
func (s *search) margin() float64 { return min(0.1, s.Baseline/3) }

// mostStrength limits C·energy/λ₂ on data without noise, where closer fits always
// validate better. ADMM slows down, and then breaks down, long before a Cholesky
// solution does.
func (s *search) mostStrength(rows int) float64 {
	if slices.Equal(s.Lambda1s, []float64{0}) {
		return 1e15 / float64(rows)
	}
	return min(1e5, 1e10/float64(rows))
}

// ridge returns the λ₂ against which C is measured.
func (s *search) ridge() float64 { return cmp.Or(s.Lambda2, 0.1) }

// chooseCAt chooses C for a fixed λ₁, after a ridge fit has chosen the layer.
func (s *search) chooseCAt(t *trial, lambda1 float64) error {
	p, err := t.Problem(s.ctx)
	if err != nil {
		return err
	}
	t.Penalty.Lambda1 = lambda1
	if most := p.Lambda1Max(1); most > 0 { // start well clear of the C that prunes everything
		t.Penalty.C, t.mostC = max(t.Penalty.C, 100*lambda1/most), max(t.mostC, 1e4*lambda1/most)
	}
	return s.chooseC(t, s.Cs)
}

// chooseC sets a trial's C to the best of the list, or else to the best near
// its present one, and sets its score.
func (s *search) chooseC(t *trial, cs []float64) error {
	start := min(t.Penalty.C, t.mostC)
	return s.walkC(t, cs, start, -12, int(math.Log2(t.mostC/start)/2), nil)
}

// walkC is chooseC among start·4ᵏ, for k from lo to hi. If there are weights, the
// held-out rows count by them.
func (s *search) walkC(t *trial, cs []float64, start float64, lo, hi int, weights []float64) (err error) {
	t.Score.Loss = math.Inf(1)
	try := func(c float64) (float64, error) {
		t.Penalty.C = c
		held, err := s.validate(t)
		if err != nil {
			return 0, err
		}
		if weights != nil {
			held.W = dense.Pick(weights, t.Hidden.Validated())
		}
		score, err := t.Hidden.Evaluate(s.ctx, held)
		if score.Loss < t.Score.Loss {
			t.Score, t.Held = score, held
		}
		return score.Loss + s.margin(), err
	}
	if len(cs) > 0 {
		t.Penalty.C, err = scan(cs, try)
		return err
	}
	c, err := walk(start, 4, lo, hi, try)
	t.Penalty.C = layer.Round(c)
	return err
}

// LowerC validates a choice's C under another loss, and returns the best of the
// space's list, or else the best at or below it. Held-out rows count by the weights.
func LowerC(ctx context.Context, space Space, c Choice, l solver.Solver, weights []float64) (float64, survey.Score, error) {
	s, t := &search{Space: space, ctx: ctx}, &trial{Choice: c, loss: l}
	err := s.walkC(t, s.Cs, c.Penalty.C/4, -5, 1, weights)
	return t.Penalty.C, t.Score, err
}
