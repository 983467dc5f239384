// Package tune chooses an estimator's settings from its training rows.
//
// It first chooses the layer's scale, with the C that suits each, by
// leave-one-out error; then λ₁, by cross-validation along a warm-started path.
// Every decision rests on sums over all ranks, so the ranks of a group stay in
// step.
package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/optim"
)

// A Space is what there is to choose from. A list of one is a fixed setting,
// and an empty one leaves the setting free.
type Space struct {
	// Build returns a set's rows through the layer of the given scale.
	Build func(set *pipeline.Set, scale float64) *pipeline.Hidden
	// Scale returns the scale at which a neuron's argument has about the given
	// standard deviation.
	Scale func(deviation float64) float64
	// LayerRows, if not zero, limits the rows on which layers are compared.
	LayerRows int

	Scales, Cs, Lambda1s []float64
	Lambda2              float64
	// Budget, if not zero, is the most neurons that may survive.
	Budget int

	// Folds is the number of folds; zero allows leave-one-out. Given, if not nil,
	// has the fold of each row of the source.
	Folds int
	Given []int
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
	Hidden  *pipeline.Hidden
	Scale   float64
	Penalty optim.Penalty
	// Score is the validation score of the choice, if there was one to make.
	Score Score
	// Path is the λ₁ path at the chosen C, if λ₁ was searched, and Chosen the
	// index of its point.
	Path   []Point
	Chosen int
}

type search struct {
	Space
	ctx   context.Context
	steps int
}

// Search chooses the settings that the space leaves open.
func Search(ctx context.Context, set *pipeline.Set, space Space) (*Choice, error) {
	if space.Fixed() {
		penalty := optim.Penalty{C: space.Cs[0], Lambda1: space.Lambda1s[0], Lambda2: space.Lambda2}
		return &Choice{Hidden: space.Build(set, space.Scales[0]), Scale: space.Scales[0], Penalty: penalty}, nil
	}
	s := &search{Space: space, ctx: ctx}
	best, err := s.chooseLayer(set)
	if err != nil {
		return nil, err
	}
	switch {
	case len(s.Lambda1s) != 1:
		return s.choosePoint(best)
	case best.penalty.Lambda1 != s.Lambda1s[0] || best.budget != s.Budget:
		// The layer was judged by a stand-in for the real fit.
		best.penalty.Lambda1, best.budget = s.Lambda1s[0], s.Budget
		p, err := best.hidden.Problem(ctx)
		if err != nil {
			return nil, err
		}
		if most := p.Lambda1Max(1); most > 0 { // start clear of the C that prunes everything
			best.penalty.C = max(best.penalty.C, 100*best.penalty.Lambda1/most)
			best.mostC = max(best.mostC, 1e4*best.penalty.Lambda1/most)
		}
		if err := s.chooseC(best, s.Cs); err != nil {
			return nil, err
		}
	}
	return &Choice{Hidden: best.hidden, Scale: best.scale, Penalty: best.penalty, Score: best.score}, nil
}

// A trial is a layer, a way to fit it, and how well that validates.
type trial struct {
	hidden  *pipeline.Hidden
	folds   []pipeline.Fold
	scale   float64
	penalty optim.Penalty
	budget  int
	score   Score
	mostC   float64 // the limit of a free C
}

// margin is added to a loss before relative gains are judged. A classifier gains
// nothing from squared errors that are far inside its margin. With many classes or
// a rare one, all losses are small, and so is the margin.
func (s *search) margin() float64 { return min(0.1, s.Baseline/3) }

// standIn returns the fit by which layers are compared, and its values of C. It
// is a ridge fit unless that would mislead: the best layer for a few neurons is
// not the best for all, and fixed penalties leave a layer no slack.
func (s *search) standIn() (fit trial, cs []float64) {
	fit, cs = trial{penalty: optim.Penalty{Lambda2: s.Lambda2}, budget: s.Budget}, s.Cs
	switch {
	case len(s.Lambda1s) == 1 && (len(s.Cs) == 1 || s.Lambda1s[0] == 0):
		fit.penalty.Lambda1 = s.Lambda1s[0]
	case len(s.Cs) > 1:
		cs = nil
	}
	return fit, cs
}

// firstStrength is the C·energy/λ₂ that a search starts from. That changes less
// than C from one layer to the next.
const firstStrength = 30.0

// fewInputs is the most inputs that rows fill densely enough to show a target's
// fast swings. Smooth layers all miss those alike, so no slope leads from them to
// the steep layers that fit.
const fewInputs = 3

func (s *search) chooseLayer(set *pipeline.Set) (*trial, error) {
	probe := set.Samples()
	if len(s.Scales) == 1 {
		probe = set
	}
	if s.LayerRows > 0 && set.Total > s.LayerRows {
		probe = set.Of(set.Some(s.LayerRows))
	}
	fit, cs := s.standIn()
	var best *trial
	strength := firstStrength
	try := func(scale float64) (float64, error) {
		t := fit
		t.hidden, t.scale = s.Build(probe, scale), scale
		p, err := t.hidden.Problem(s.ctx)
		if err != nil {
			return 0, err
		}
		unit := s.ridge() / max(cmp.Or(p.Energy(probe.Total), 1), 1e-50)
		t.penalty.C, t.mostC = strength*unit, s.mostStrength(set.Total)*unit
		if err := s.chooseC(&t, cs); err != nil {
			return 0, err
		}
		if best == nil || t.score.Loss < best.score.Loss {
			best, strength = &t, t.penalty.C/unit
		}
		return t.score.Loss + s.margin(), nil
	}
	var err error
	if len(s.Scales) > 0 {
		_, err = scan(s.Scales, try)
	} else {
		at := func(deviation float64) (float64, error) { return try(s.Scale(deviation)) }
		if _, err = walk(2, 2, -3, 4, at); err == nil && set.Schema.Encoder.Inputs() <= fewInputs {
			strength = firstStrength
			_, err = walk(64, 2, -3, 2, at)
		}
	}
	if err != nil || probe == set {
		return best, err
	}
	best.hidden, best.folds = s.Build(set, best.scale), nil
	if len(cs) == 1 || s.LayerRows > 0 {
		return best, nil
	}
	return best, s.chooseC(best, cs)
}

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

// chooseC sets a trial's C to the best of the list, or else to the best near
// its present one, and sets its score.
func (s *search) chooseC(t *trial, cs []float64) (err error) {
	start := min(t.penalty.C, t.mostC)
	t.penalty.C, t.score, err = s.bestC(cs, start, -12, int(math.Log2(t.mostC/start)/2), func(c float64) (Score, error) {
		t.penalty.C = c
		return s.validate(t)
	})
	return err
}

// bestC returns the C of the list that validates best, and the best score. Without
// a list, it walks among start·4ᵏ, for k from lo to hi.
func (s *search) bestC(cs []float64, start float64, lo, hi int, validate func(c float64) (Score, error)) (c float64, best Score, err error) {
	best.Loss = math.Inf(1)
	try := func(c float64) (float64, error) {
		score, err := validate(c)
		if score.Loss < best.Loss {
			best = score
		}
		return score.Loss + s.margin(), err
	}
	if len(cs) > 0 {
		c, err = scan(cs, try)
		return c, best, err
	}
	c, err = walk(start, 4, lo, hi, try)
	return Round(c), best, err
}

// sorted returns the distinct values, largest first.
func sorted(values []float64) []float64 {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	slices.Reverse(values)
	return values
}
