package hidden

import (
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
)

// The neuron gives about 1e-26 in the first row, which has a large part in the centre, and
// far less in the others. All its squares are below the range of float32.
func TestASumOfSquaresThatUnderflowsIsNotNegative(t *testing.T) {
	const rows = 640
	layer := Layer{Weights: dense.Over([]float64{10}, 1, 1), Bias: []float64{-70}, Activation: Sigmoid, Precision: Single}
	x, gram := dense.New(rows, 1), dense.New(2, 2)
	x.Data[0] = 1
	layer.Pack().Accumulate(dense.Upper(gram), x, dense.New(rows, 1), nil)
	if sum := gram.Data[0]; !(sum >= 0 && sum < 1e-50) {
		t.Errorf("the sum of squares is %v", sum)
	}
}
