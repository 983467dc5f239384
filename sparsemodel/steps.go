package sparsemodel

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/level"
)

// A step changes the scores of the rows x on their way from the network to the caller. It must
// not allocate. An error comes with the index of the row that caused it.
type step func(scores dense.Matrix, x *block, s *scratch) (row int, err error)

// newSteps returns the steps that a spec needs, in order. Package onnx has their twins.
func newSteps(s *Spec, levels *level.Table) []step {
	steps := []step{
		linkStep(s),
		floorStep(s),
		levelStep(levels),
		exposureStep(s),
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s == nil })
}

// score stores the finished scores of the rows x. Every prediction comes through here.
func (m *Model) score(dst dense.Matrix, x *block, s *scratch) (row int, err error) {
	x, row, err = m.withScores(x, dst.Rows, s)
	if err != nil {
		return row, err
	}
	if i, err := m.network.scores(dst, x, s); err != nil {
		return i, err
	}
	for _, step := range m.steps {
		if i, err := checkFinite(dst.Data[:dst.Rows*dst.Cols], dst.Cols); err != nil { // a step could hide an overflow
			return i, err
		}
		if i, err := step(dst, x, s); err != nil {
			return i, err
		}
	}
	return checkFinite(dst.Data[:dst.Rows*dst.Cols], dst.Cols)
}

// checkFinite returns the first row that has overflowed, with an error.
func checkFinite(rows []float64, width int) (row int, err error) {
	for i, v := range rows {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return i / width, errOverflow
		}
	}
	return 0, nil
}
