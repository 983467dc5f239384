package encode

import (
	"fmt"
	"math"

	"github.com/golearnelm/elm/internal/data/csr"
)

// A Sparse encodes sparse rows. It gives how their inputs differ from those of a row
// of zeros, which is sparse too, however the inputs are scaled. It is immutable.
type Sparse struct {
	// Zero has the inputs of a row of zeros.
	Zero []float64

	encoder *Encoder
	places  []place // of each feature
}

// A place is a feature's first input, and its index among the expanded ones, or −1.
type place struct{ input, expanded int }

func (e *Encoder) newSparse() *Sparse {
	s := &Sparse{make([]float64, e.inputs), e, make([]place, len(e.features))}
	_ = e.Encode(s.Zero, make([]float64, len(e.features))) // zero suits every feature
	for k, f := range e.numeric {
		s.places[f.column] = place{k, -1}
	}
	input := len(e.numeric)
	for k, f := range e.expanded {
		s.places[f.column] = place{input, k}
		input += f.width
	}
	return s
}

// Sparse returns the encoder's form for sparse rows.
func (e *Encoder) Sparse() *Sparse { return e.sparse() }

// Encode appends to dst the inputs of a row, less Zero. It may grow and overwrite the
// scratch.
func (s *Sparse) Encode(dst *csr.Matrix, row csr.Row, scratch *[]float64) error {
	e := s.encoder
	for k, j := range row.Columns { // first, to keep the inputs in order
		if p := s.places[j]; p.expanded < 0 {
			x, err := e.number(p.input, row.Values[k])
			if err != nil {
				return err
			}
			dst.Add(p.input, x-s.Zero[p.input])
		}
	}
	for k := 0; k < len(row.Columns) && len(e.expanded) > 0; k++ {
		p := s.places[row.Columns[k]]
		if p.expanded < 0 {
			continue
		}
		f := e.expanded[p.expanded]
		if len(*scratch) < f.width {
			*scratch = make([]float64, f.width)
		}
		inputs := (*scratch)[:f.width]
		if err := f.encode(inputs, row.Values[k]); err != nil {
			return fmt.Errorf("column %q: %w", e.features[f.column].Name, err)
		}
		for i, x := range inputs {
			dst.Add(p.input+i, x-s.Zero[p.input+i])
		}
	}
	dst.EndRow()
	return nil
}

// number returns the input of the k'th plain numeric feature.
func (e *Encoder) number(k int, cell float64) (float64, error) {
	f := &e.numeric[k]
	switch x := (cell - f.offset) * f.scale; {
	case math.Abs(x) <= Limit:
		return x, nil
	case math.IsInf(cell, 0):
		return 0, fmt.Errorf("column %q: the value is %v, but must be finite", e.features[f.column].Name, cell)
	case math.IsNaN(x):
		return f.missing, nil
	default:
		return math.Copysign(Limit, x), nil
	}
}
