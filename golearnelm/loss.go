package golearnelm

import (
	"github.com/golearnelm/elm/internal/objective"
)

// A Loss is a measure of the training error.
type Loss int

// The losses. The papers' estimators have the first three, and [RefinedRegressor] all but
// ReweightedLoss.
const (
	// SquaredLoss predicts the mean. For the papers' estimators it is C/2 ‖HB − T‖².
	SquaredLoss Loss = iota
	// AbsoluteLoss predicts the median. For the papers' estimators it is C ‖HB − T‖₁, which
	// gives OR-ELM and the robust GR-ELM.
	AbsoluteLoss
	// ReweightedLoss is WR-ELM: the squared loss, in which rows with outlying
	// residuals in a first fit have lost their weight.
	ReweightedLoss
	// PoissonLoss predicts the mean of a count, through its logarithm.
	PoissonLoss
	// TweedieLoss does so for an amount that is often zero, such as the cost of claims.
	TweedieLoss
	// QuantileLoss, or the pinball loss, predicts a quantile.
	QuantileLoss
)

// String returns "squared", "absolute", "reweighted", "poisson", "tweedie" or "quantile".
func (l Loss) String() string {
	return name(int(l), "squared", "absolute", "reweighted", "poisson", "tweedie", "quantile")
}

// QuantitySettings say which quantity a [RefinedRegressor] predicts.
type QuantitySettings struct {
	// Loss is SquaredLoss by default. PoissonLoss and TweedieLoss refuse a negative target.
	Loss Loss
	// TweediePower is, for TweedieLoss, the power of the mean as which the variance grows:
	// at least 1, which is Poisson's, and below 2. Default 1.5.
	TweediePower float64
	// Quantile is, for QuantileLoss, the share of the targets that should lie below their
	// predictions, between 0 and 1. Default 0.9.
	Quantile float64
	// ExposureColumn names a column of positive numbers: the time or size at risk. The model
	// learns a rate from the other features, and predicts that times the row's exposure.
	ExposureColumn string
}

func defaultQuantity() QuantitySettings { return QuantitySettings{TweediePower: 1.5, Quantile: 0.9} }

// quantity returns the objective, which is nil for the squared loss.
func (r *recipe) quantity(s QuantitySettings) objective.Objective {
	r.Input.Exposure = s.ExposureColumn
	if s.ExposureColumn != "" {
		r.Rules.Quantities = append(r.Rules.Quantities, s.ExposureColumn)
	}
	r.record("exposure_column", s.ExposureColumn)
	if s.Loss == SquaredLoss {
		return nil
	}
	r.record("loss", s.Loss)
	switch s.Loss {
	case AbsoluteLoss:
		return objective.Quantile{Level: 0.5}
	case QuantileLoss:
		level := orDefault(s.Quantile, defaultQuantity().Quantile)
		r.require(0 < level && level < 1, setting("Quantile"), level, "above 0 and below 1")
		r.record("quantile", level)
		return objective.Quantile{Level: level}
	case PoissonLoss:
		r.Input.NonNegative = true
		return objective.Tweedie{Power: 1}
	case TweedieLoss:
		power := orDefault(s.TweediePower, defaultQuantity().TweediePower)
		r.require(1 <= power && power < 2, setting("TweediePower"), power, "at least 1 and below 2")
		r.record("tweedie_power", power)
		r.Input.NonNegative = true
		return objective.Tweedie{Power: power}
	default:
		r.require(false, setting("Loss"), s.Loss, "squared, absolute, poisson, tweedie or quantile for the refined model")
		return nil
	}
}

func orDefault(v, auto float64) float64 {
	if v == Auto {
		return auto
	}
	return v
}
