package golearnelm

import (
	"context"
	"math"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/train"
)

// RefinedSettings are those of the estimators that train their hidden layer. None needs
// to be tuned.
type RefinedSettings struct {
	// Neurons is the size of the layer before pruning, at most [MaxRefinedNeurons]. The
	// time of a fit grows with each 64 of them. Default 256.
	Neurons int
	// MaxNeurons, if not 0, is the most neurons that survive.
	MaxNeurons int
	// Parsimony sets how far pruning may move the predictions. At 1, the default, their
	// mean squared change is up to 0.6% of the held-out error; at 0, all neurons survive.
	Parsimony float64
}

// MaxRefinedNeurons is the largest layer that a refined estimator trains.
const MaxRefinedNeurons = 4096

// SuitsRefined reports whether a table has enough rows to train a layer on, and few enough features
// for each to get its knots. GR-ELM suits the others.
func SuitsRefined(rows, features int) bool {
	const fewRows, leastRowsPerFeature, enoughRows, mostFeatures = 150, 5, 300, 4096
	return rows > fewRows && rows >= min(leastRowsPerFeature*features, enoughRows) && features <= mostFeatures
}

func defaultRefined() RefinedSettings {
	return RefinedSettings{Neurons: refine.DefaultNeurons, Parsimony: 1}
}

func withCalendar() Settings {
	s := defaultSettings()
	s.Calendar = true
	return s
}

func refinedRecipe(s Settings, refined RefinedSettings, monotone MonotoneSettings, quantity QuantitySettings) *recipe {
	r := newRecipe("refined", s)
	r.Rules.Scaling, r.Rules.Calendar = encode.Unscaled, false // the method encodes the cells itself
	m := train.Refined{
		Neurons:   r.count("Neurons", refined.Neurons, defaultRefined().Neurons, 1, MaxRefinedNeurons),
		Budget:    r.count("MaxNeurons", refined.MaxNeurons, 0, 0, math.MaxInt),
		Parsimony: r.amount("Parsimony", refined.Parsimony, defaultRefined().Parsimony, notNegative),
		Folds:     r.folds,
		Calendar:  s.Calendar,
		Loss:      r.quantity(quantity),
		Constants: tuning.Default(),
	}
	r.record("hidden_neurons", m.Neurons)
	r.record("activation", ReLU)
	r.record("parsimony", m.Parsimony)
	r.recordCount("max_neurons", m.Budget)
	r.monotone(monotone)
	r.Method = m
	return r
}

// RefinedELM is the classifier to try first on a table of a few hundred rows or more.
// Unlike the papers' estimators it trains its hidden layer, which starts out random, and
// then prunes it. It takes skewed numbers, categories, dates and missing values as they
// are.
//
// Its [Report] scores rows that were held out of a smaller layer's training, so the model
// itself tends to do a little better. Folds may ask for a cross-validation in place of
// that, on at most ten folds. Scaling has no effect, as the layer learns each
// feature's scale.
type RefinedELM struct {
	Settings
	RefinedSettings
	MonotoneSettings
	ClassSettings
	classifier
}

// NewRefinedELM returns a RefinedELM with the default settings.
func NewRefinedELM() *RefinedELM {
	return &RefinedELM{Settings: withCalendar(), RefinedSettings: defaultRefined()}
}

func (e *RefinedELM) recipe(options) *recipe {
	return refinedRecipe(e.Settings, e.RefinedSettings, e.MonotoneSettings, QuantitySettings{}).classify(e.ClassSettings)
}

// Fit trains on a grid, and replaces any earlier model.
func (e *RefinedELM) Fit(g base.FixedDataGrid) error {
	return e.FitContext(context.Background(), FromGrid(g))
}

// FitContext is Fit for a grid, matrices or a stream, with options, until ctx ends.
func (e *RefinedELM) FitContext(ctx context.Context, data Data, options ...Option) error {
	return e.keep(fit(ctx, e, nil, data, options))
}

// Path returns the models of several sizes that the last fit compared.
func (e *RefinedELM) Path() *Path { return e.path() }

// String describes the estimator and its model in a line.
func (e *RefinedELM) String() string { return e.describe("RefinedELM") }

// RefinedRegressor is [RefinedELM] for one or several numeric targets. A target that was
// never negative in training is not predicted negative.
type RefinedRegressor struct {
	Settings
	RefinedSettings
	MonotoneSettings
	QuantitySettings
	regressor
}

// NewRefinedRegressor returns a RefinedRegressor with the default settings.
func NewRefinedRegressor() *RefinedRegressor {
	return &RefinedRegressor{Settings: withCalendar(), RefinedSettings: defaultRefined(), QuantitySettings: defaultQuantity()}
}

func (e *RefinedRegressor) recipe(options) *recipe {
	return refinedRecipe(e.Settings, e.RefinedSettings, e.MonotoneSettings, e.QuantitySettings)
}

// Fit trains on a grid, and replaces any earlier model.
func (e *RefinedRegressor) Fit(g base.FixedDataGrid) error {
	return e.FitContext(context.Background(), FromGrid(g))
}

// FitContext is Fit for a grid, matrices or a stream, with options, until ctx ends.
func (e *RefinedRegressor) FitContext(ctx context.Context, data Data, options ...Option) error {
	return e.keep(fit(ctx, e, nil, data, options))
}

// Path returns the models of several sizes that the last fit compared.
func (e *RefinedRegressor) Path() *Path { return e.path() }

// String describes the estimator and its model in a line.
func (e *RefinedRegressor) String() string { return e.describe("RefinedRegressor") }
