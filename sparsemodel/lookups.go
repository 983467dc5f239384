package sparsemodel

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A lookUpNetwork computes its neurons by looking the cells up in tables. Every cell has a
// look-up, even a zero, so sparse rows are no quicker than dense ones.
type lookUpNetwork struct {
	*weights
	tables *tabled.Network
}

func newLookUpNetwork(w *weights, monotone []string) (network, error) {
	var features []tabled.Feature
	for _, f := range w.encoder.Features() {
		t := f.Tabled()
		t.Monotone = slices.Contains(monotone, f.Name)
		features = append(features, t)
	}
	e, err := tabled.NewEncoder(features)
	if err != nil {
		return nil, err
	}
	return &lookUpNetwork{w, tabled.NewNetwork(e, w.layer.Weights, w.layer.Bias, w.b, w.intercept)}, nil
}

func (n *lookUpNetwork) scores(dst dense.Matrix, x *block, s *scratch) (int, error) {
	for i := range dst.Rows {
		if err := n.tables.Score(dst.Data[i*dst.Stride:][:dst.Cols], x.row(i, s), &s.lookUps); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (n *lookUpNetwork) hidden(dst dense.Matrix, x *block, s *scratch) (int, error) {
	return eachRow(dst, x, s, func(dst, cells []float64) error { return n.tables.Hidden(dst, cells, &s.lookUps) })
}
