// Package layer makes the hidden layers that are not trained: random neurons,
// Gaussians about some of the rows, and kernels.
package layer

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
)

// A Maker is a way to make a layer.
type Maker interface {
	// Neurons returns the size of the layer for so many rows.
	Neurons(rows int) int
	// FromRows reports whether the neurons are training rows.
	FromRows() bool
	// Family returns the layers for a set, whose encoded rows have a norm of the
	// given root mean square.
	Family(set *survey.Set, spread float64) Family
}

// A Family is layers that differ only in one scale.
type Family interface {
	// At returns a set's rows through the layer of the given scale.
	At(set *survey.Set, scale float64) design.Hidden
	// Scale returns the scale at which a neuron's argument has about the given
	// standard deviation.
	Scale(deviation float64) float64
	// Span returns the span onto which input weights are projected after training
	// on a set, or nil.
	Span(set *survey.Set) *Span
}

// Round returns v to three significant digits, so that a chosen setting can be
// printed and typed in again.
func Round(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return rounded
}

// weightScale rounds a chosen scale, and avoids 1, which as a setting would mean
// the papers' scaling.
func weightScale(scale float64) float64 {
	if Round(scale) == 1 {
		return 1.01
	}
	return Round(scale)
}

// Gaussians makes at most Count neurons exp(−scale²·‖x − c‖²), whose centres c
// are distinct rows.
type Gaussians struct {
	Count int

	centres dense.Matrix
	spread  float64
}

// Neurons implements Maker.
func (g Gaussians) Neurons(rows int) int { return min(g.Count, rows) }

// FromRows implements Maker.
func (Gaussians) FromRows() bool { return true }

// Family implements Maker.
func (g Gaussians) Family(set *survey.Set, spread float64) Family {
	g.centres, g.spread = set.Some(g.Count).X, spread
	return g
}

// At implements Family.
func (g Gaussians) At(set *survey.Set, scale float64) design.Hidden {
	return design.Through(set, gaussians(g.centres, scale*scale))
}

// Scale implements Family.
func (g Gaussians) Scale(deviation float64) float64 { return weightScale(deviation * (0.5 / g.spread)) }

// Span implements Family. The centres are in the span already.
func (Gaussians) Span(*survey.Set) *Span { return nil }

func gaussians(centres dense.Matrix, gamma float64) hidden.Layer {
	return hidden.Layer{Activation: hidden.Gaussian, Weights: centres, Bias: slices.Repeat([]float64{gamma}, centres.Rows)}
}

// Kernel makes a neuron for each row, whose output is the kernel with that row:
// (γ x·y + 1) to the power Degree, or exp(−γ‖x − y‖²) if that is 0. Its scale is γ.
type Kernel struct {
	Degree int

	spread float64
}

// Neurons implements Maker.
func (Kernel) Neurons(rows int) int { return rows }

// FromRows implements Maker.
func (Kernel) FromRows() bool { return true }

// Family implements Maker.
func (k Kernel) Family(_ *survey.Set, spread float64) Family {
	k.spread = spread
	return k
}

// At implements Family.
func (k Kernel) At(set *survey.Set, gamma float64) design.Hidden {
	if k.Degree == 0 {
		return design.ThroughKernel(set, gaussians(set.Sample.X, gamma))
	}
	weights := dense.Clone(set.Sample.X)
	floats.Scale(gamma, weights.Data)
	return design.ThroughKernel(set, hidden.Layer{Activation: hidden.Power, Degree: k.Degree, Weights: weights, Bias: slices.Repeat([]float64{1}, set.Rows)})
}

// Scale implements Family.
func (k Kernel) Scale(deviation float64) float64 {
	width := deviation * (0.5 / k.spread)
	return Round(width * width)
}

// Span implements Family. The neurons are in the span already.
func (Kernel) Span(*survey.Set) *Span { return nil }
