package golearnelm

import (
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Precision is a floating-point format.
type Precision = sparsemodel.Precision

// The precisions.
const (
	DoublePrecision = sparsemodel.DoublePrecision
	SinglePrecision = sparsemodel.SinglePrecision
)

// PrecisionSettings trade accuracy of the arithmetic for speed.
type PrecisionSettings struct {
	// Precision is that of the hidden layer, of HᵀH and of prediction; solves are
	// always in float64. SinglePrecision is up to twice as fast. If its rounding would
	// spoil a fit, as it does at a very large C, the fit falls back to double
	// precision, and its [Report] says so. Default DoublePrecision.
	Precision Precision
}

func (r *recipe) precision(s PrecisionSettings) hidden.Precision {
	r.require(s.Precision == DoublePrecision || s.Precision == SinglePrecision, setting("Precision"), int(s.Precision), "DoublePrecision or SinglePrecision")
	if s.Precision != DoublePrecision {
		r.record("precision", s.Precision)
	}
	return hidden.Precision(s.Precision)
}
