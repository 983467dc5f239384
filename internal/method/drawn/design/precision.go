package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
)

const (
	// productNoise scales the rounding error of HᵀH in single precision. On N rows whose
	// L outputs vary by E = mean ‖h − h̄‖², that error has eigenvalues of up to
	// 5e-6·E·√(N/L), as measured on sigmoid layers. A shift of twice as much leaves
	// scores within 1 to 3% of a target's size of those in double precision.
	productNoise = 1e-5
	// outputNoise does the same for errors of variance σ² in H itself. They move a ridge
	// fit's scores by at most √(Nσ²/4η) of a target's size: here 1%.
	outputNoise = 2500
	// energyRows measure E to about 5%. The others are the block of H that measures σ².
	energyRows, noiseRows, noiseNeurons = 256, 64, 96
)

// In returns the same rows through the same layer in a precision.
func (h Hidden) In(precision hidden.Precision) Hidden {
	if h.Layer.Precision != precision {
		h.Layer.Precision = precision
		h.evaluator = Through(h.Set, h.Layer).evaluator
	}
	return h
}

// Rounding measures what single precision does to the problem of all ranks' rows.
type Rounding struct {
	trace    float64 // Σ w‖h − h̄‖²
	products float64 // the shift that HᵀH needs, for each unit of the trace
	outputs  float64 // the shift that H needs
}

// LeastShift returns the least η at which rounding leaves the solution of
// (HᵀH + ηI)B = HᵀT sound.
func (r Rounding) LeastShift() float64 {
	least := r.products*r.trace + r.outputs
	if math.IsNaN(least) {
		return math.Inf(1)
	}
	return least
}

// Knowing allows for the rows of a design that the sample missed.
func (r Rounding) Knowing(d Design) Rounding {
	r.trace = max(r.trace, d.Problem().Energy(1))
	return r
}

// Rounding estimates the rounding of a single-precision layer's Design from a sample.
func (h Hidden) Rounding(ctx context.Context) (Rounding, error) {
	var trace, weight, squares, noise float64 // Σ w‖h − h̄‖², Σ w, Σ w² and Σ wσ², over all rows
	if h.Sample.Len() > 0 {
		some := h.Some(energyRows)
		outputs, release := dense.Borrow(some.Len(), h.Neurons())
		defer release()
		h.forward(&outputs, some)
		w, copies := h.Sample.W, float64(h.Rows)/float64(h.Sample.Len())
		weight, squares = copies*floats.Sum(w), copies*floats.Dot(w, w)
		trace, noise = weight*spreadOf(outputs, some.W), weight*h.noise(some)
	}
	sums := []float64{trace, weight, squares, noise}
	if err := h.Group.AllReduce(ctx, sums); err != nil {
		return Rounding{}, err
	}
	trace, weight, squares, noise = sums[0], sums[1], sums[2], sums[3]
	r := Rounding{trace: trace, outputs: outputNoise * noise}
	if !h.holdsRows() && !h.rotates() {
		r.products = productNoise * math.Sqrt(squares/float64(h.Neurons())) / weight
	}
	return r, nil
}

// spreadOf returns the weighted mean of ‖aᵢ − ā‖² over the rows of a.
func spreadOf(a dense.Matrix, weights []float64) float64 {
	mean, squares := dense.New(1, a.Cols), make([]float64, a.Rows)
	dense.Mul(mean, dense.Over(weights, 1, a.Rows), a)
	floats.Scale(1/floats.Sum(weights), mean.Data)
	deviation := make([]float64, a.Cols)
	for i := range squares {
		floats.SubTo(deviation, dense.Row(a, i), mean.Data)
		squares[i] = floats.Dot(deviation, deviation)
	}
	return stat.Mean(squares, weights)
}

// noise returns the mean squared error of a few neurons' outputs on a block's first rows.
func (h Hidden) noise(b survey.Block) float64 {
	few, rows := h.Narrowed(min(noiseNeurons, h.Neurons())), b.Slice(0, min(noiseRows, b.Len()))
	var rounded, exact dense.Matrix
	few.forward(&rounded, rows)
	few.In(hidden.Double).forward(&exact, rows)
	floats.Sub(exact.Data, rounded.Data)
	return dense.Dot(exact, exact) / float64(len(exact.Data))
}
