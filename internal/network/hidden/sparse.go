package hidden

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
)

// A SparseLayer evaluates a layer on rows that differ from one row in few inputs, in
// time that follows those. It works in float64, and refers to the layer's weights.
type SparseLayer struct {
	layer  Layer
	origin []float64
	// atOrigin has each neuron's w·x + b there, or for a Gaussian its ‖x − w‖².
	atOrigin []float64
}

// Sparse returns the layer for rows that are given as their differences from origin.
func (l Layer) Sparse(origin []float64) *SparseLayer {
	s := &SparseLayer{l, origin, slices.Clone(l.Bias)}
	for j := range s.atOrigin {
		if l.Activation == Gaussian {
			distance := floats.Distance(s.weights(j), origin, 2)
			s.atOrigin[j] = distance * distance
		} else {
			s.atOrigin[j] += floats.Dot(s.weights(j), origin)
		}
	}
	return s
}

// From returns the layer that gives for x what l gives for x − origin. It shares the
// weights. l must not be Gaussian.
func (l Layer) From(origin []float64) Layer {
	l.Bias = l.Sparse(floats.ScaleTo(make([]float64, len(origin)), -1, origin)).atOrigin
	return l
}

func (s *SparseLayer) weights(neuron int) []float64 {
	w := s.layer.Weights
	return w.Data[neuron*w.Stride:][:w.Cols]
}

// Forward sets h, which is rows × neurons, to H(origin + x), on the calling goroutine.
// A row's outputs do not depend on the other rows.
func (s *SparseLayer) Forward(h blas64.General, x *csr.Matrix) {
	for j, start := range s.atOrigin { // so a neuron's weights stay in cache for all rows
		weights := s.weights(j)
		for i := range h.Rows {
			h.Data[i*h.Stride+j] = x.Row(i).Dot(weights)
			if s.layer.Activation != Gaussian {
				h.Data[i*h.Stride+j] += start
			}
		}
	}
	for i := 0; i < h.Rows && h.Cols > 0; i++ {
		z := h.Data[i*h.Stride:][:h.Cols]
		switch s.layer.Activation {
		case Power:
			raise(z, s.layer.Degree)
		case Gaussian:
			row := x.Row(i)
			own := floats.Dot(row.Values, row.Values) + 2*row.Dot(s.origin)
			for j, product := range z {
				z[j] = -s.layer.Bias[j] * max(s.atOrigin[j]+own-2*product, 0)
			}
			fallthrough
		default:
			s.layer.Activation.Apply(z)
		}
	}
}
