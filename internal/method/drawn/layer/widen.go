package layer

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/hidden"
)

// Widen returns a layer on the inputs of one encoder as a layer on those of another,
// which has more. Where the new inputs are 0, its outputs stay the same.
//
// The weights of a new input are from U(−scale, scale), and depend only on its name
// and the biases. So workers that meet the same category draw the same ones.
func Widen(l hidden.Layer, from, to *encode.Encoder, scale float64) hidden.Layer {
	known := make(map[encode.InputName]int)
	for k, name := range from.InputNames() {
		known[name] = k
	}
	weights := dense.New(l.Weights.Rows, to.Inputs())
	for k, name := range to.InputNames() {
		column := dense.Columns(weights, k, k+1)
		if old, ok := known[name]; ok {
			dense.Copy(column, dense.Columns(l.Weights, old, old+1))
			continue
		}
		if l.Activation == hidden.Gaussian { // the centres are rows without the category
			continue
		}
		random := rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%q %q %x", name.Feature, name.Category, l.Bias[0])))
		for i := range column.Rows {
			dense.Row(column, i)[0] = scale * (float64(random.Uint64()>>11)*0x1p-52 - 1)
		}
	}
	l.Weights = weights
	return l
}
