package tune

import (
	"cmp"
	"math"

	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// standIn returns the λ₁ at which layers are compared, and the values of C. It is
// 0, for a cheap ridge fit, unless fixed penalties leave a layer no slack.
func (s *search) standIn() (lambda1 float64, cs []float64) {
	switch {
	case len(s.Lambda1s) == 1 && (len(s.Cs) == 1 || s.Lambda1s[0] == 0):
		return s.Lambda1s[0], s.Cs
	case len(s.Cs) > 1:
		return 0, nil
	}
	return 0, s.Cs
}

// firstStrength is the C·energy/λ₂ that a search starts from. That changes less
// than C from one layer to the next. The start affects only the length of the walk.
const firstStrength = 30.0

// probeStrength takes its place on a probe of few neurons. It is about the median of
// the best on 32 tables.
const probeStrength = 8.0

// fewInputs is the most inputs that rows fill densely enough to show a target's
// fast swings. Smooth layers all miss those alike, so no slope leads from them to
// the steep layers that fit.
const fewInputs = 3

// A probe is the rows and the neurons on which layers are compared.
type probe struct {
	set     *survey.Set
	neurons int // 0 for all
}

const (
	// probeRows is the most rows of a probe, unless it has many neurons. On 32 tables,
	// they chose the same layer as 10,000 did for all but 3.
	probeRows = 4096
	// A probe has a neuron for every so many rows, since small tables need few.
	rowsPerNeuron = 4
	// It has at least leastNeurons, and at most mostNeurons of the layer's. With 0.4 of
	// them, the choices cost some tables 3 to 7% in error.
	leastNeurons, mostNeurons = 250, 0.6
)

// probe returns a smaller problem, if the settings that suit it carry over to the set.
// Those from a list or a budget do not, and nor do those of a target's fast swings,
// which take every neuron.
func (s *search) probe(set *survey.Set) (probe, error) {
	lambda1, cs := s.standIn()
	switch {
	case s.LayerRows > 0 && set.Total > s.LayerRows:
		return probe{set: set.Of(set.Some(s.LayerRows))}, nil
	case len(s.Scales) == 1:
		return probe{set: set}, nil
	case s.LayerRows > 0 || len(s.Scales) > 0 || len(cs) > 0 || lambda1 > 0 || s.Budget > 0 ||
		set.Total < fewRows || set.Schema.Encoder.Inputs() <= fewInputs:
		return probe{set: set.Samples()}, nil
	}
	all := s.Layers.At(set, 1).Neurons()
	some, err := set.Fewer(s.ctx, max(probeRows, rowsPerNeuron*all))
	if err != nil {
		return probe{}, err
	}
	neurons := max(min(some.Total/rowsPerNeuron, int(mostNeurons*float64(all))), leastNeurons)
	if neurons >= all {
		return probe{set: some}, nil
	}
	return probe{some, neurons}, nil
}

// whole reports whether the probe is the set's own problem.
func (p probe) whole(set *survey.Set) bool { return p.set == set && p.neurons == 0 }

// start returns a trial of a layer at a strength, and the C of a strength of 1.
func (s *search) start(h design.Hidden, scale, strength float64, allRows int) (t *trial, unit float64, err error) {
	// The budget holds here too: the best layer for a few neurons is not the best for all.
	t = &trial{Choice: Choice{Hidden: h, Scale: scale}, loss: solver.LeastSquares{Budget: s.Budget}}
	p, err := t.Problem(s.ctx)
	if err != nil {
		return nil, 0, err
	}
	unit = s.ridge() / max(cmp.Or(p.Energy(h.Total), 1), 1e-50)
	lambda1, _ := s.standIn()
	t.Penalty, t.mostC = optim.Penalty{C: strength * unit, Lambda1: lambda1, Lambda2: s.Lambda2}, s.mostStrength(allRows)*unit
	return t, unit, nil
}

// A comparison is the trials of layers on a probe.
type comparison struct {
	*search
	probe     probe
	precision hidden.Precision
	allRows   int

	best     *trial
	strength float64 // of the best, from which the next trial starts
}

// try returns the loss of the layer of a scale, at its best C.
func (c *comparison) try(scale float64) (float64, error) {
	h := c.Layers.At(c.probe.set, scale)
	if c.probe.neurons > 0 {
		h = h.Narrowed(c.probe.neurons)
	}
	strength := c.strength
	if c.best != nil && c.probe.neurons > 0 { // the best strength falls about as the scale rises
		strength *= c.best.Scale / scale
	}
	t, unit, err := c.start(h.In(c.precision), scale, strength, c.allRows)
	if err != nil {
		return 0, err
	}
	_, cs := c.standIn()
	if err := c.chooseC(t, cs); err != nil {
		return 0, err
	}
	if c.best == nil || t.Score.Loss < c.best.Score.Loss {
		c.best, c.strength = t, t.Penalty.C/unit
	}
	return t.Score.Loss + c.margin(), nil
}

// run tries layers. If their scale is free, it returns the deviation of the neurons'
// arguments at which the loss seems least, between those that it tried.
func (c *comparison) run() (deviation float64, err error) {
	if len(c.Scales) > 0 {
		_, err = scan(c.Scales, c.try)
		return 0, err
	}
	// A sigmoid is nearly linear at a deviation of 1/4, and nearly a step at 32.
	at := func(deviation float64) (float64, error) { return c.try(c.Layers.Scale(deviation)) }
	deviation, err = walk(2, 2, -3, 4, at)
	if err == nil && c.probe.set.Schema.Encoder.Inputs() <= fewInputs {
		c.strength = firstStrength
		_, err = walk(64, 2, -3, 2, at)
	}
	return deviation, err
}

// chooseLayer returns the best layer on all rows, with the C that suits it.
func (s *search) chooseLayer(set *survey.Set) (*trial, error) {
	probe, err := s.probe(set)
	if err != nil {
		return nil, err
	}
	c := &comparison{search: s, probe: probe, precision: s.Precision, allRows: set.Total, strength: firstStrength}
	if !probe.whole(set) && s.LayerRows == 0 { // none of its sums are kept
		c.precision = hidden.Single
	}
	if probe.neurons > 0 {
		c.strength = probeStrength
	}
	deviation, err := c.run()
	if err != nil || probe.whole(set) {
		return c.best, err
	}
	scale := c.best.Scale
	h := s.Layers.At(set, scale)
	if probe.neurons > 0 {
		// Steep neurons are more unlike each other, so it takes more of them to do as
		// well. On 32 tables, the best scale grew about as the root of their number.
		scale = s.Layers.Scale(deviation * math.Sqrt(float64(h.Neurons())/float64(probe.neurons)))
		c.strength *= c.best.Scale / scale
		h = s.Layers.At(set, scale)
	}
	_, cs := s.standIn()
	if len(cs) == 1 || s.LayerRows > 0 {
		choice := Choice{Hidden: h.In(s.Precision), Scale: scale, Penalty: c.best.Penalty, Score: c.best.Score}
		return &trial{Choice: choice, loss: c.best.loss, mostC: c.best.mostC}, nil
	}
	c.best = nil // its memory may go
	t, _, err := s.start(h.In(s.Precision), scale, c.strength, set.Total)
	if err != nil {
		return nil, err
	}
	return t, s.chooseC(t, cs)
}
