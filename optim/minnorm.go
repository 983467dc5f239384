package optim

import (
	"errors"
	"fmt"
	"iter"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// MinNorm returns the Moore-Penrose solution B = H†T: of all the B that
// minimise ½ ‖HB − T‖², the one of least norm. It works by orthogonal
// factorisation, since HᵀH would square the condition number.
//
// The rows come in blocks, and at most one block and L + m + 1 other rows are
// held at a time. Blocks of several times L rows are the fastest.
func MinNorm(blocks iter.Seq2[Rows, error], intercept bool) (*Result, error) {
	if blocks == nil {
		return nil, errNoRows
	}
	var s stack
	for block, err := range blocks {
		if err == nil {
			err = s.push(block)
		}
		if err != nil {
			return nil, err
		}
	}
	if s.rows == 0 {
		return nil, errNoRows
	}
	return s.solve(intercept)
}

var errNoRows = errors.New("optim: there are no rows")

// A stack stands for all rows of the weighted [1 H T] so far: it is an
// orthogonal transformation of them, less its zero rows.
type stack struct {
	a       dense.Matrix
	neurons int
	rows    int
}

func (s *stack) push(block Rows) error {
	h, t, err := block.matrices()
	if err != nil {
		return err
	}
	width, held := 1+h.Cols+t.Cols, s.a.Rows
	if s.rows > 0 && (h.Cols != s.neurons || width != s.a.Cols) {
		return fmt.Errorf("optim: a block has %d neurons and %d outputs, unlike the first", h.Cols, t.Cols)
	}
	data := s.a.Data
	if need := (held + h.Rows) * width; need > cap(data) {
		data = append(make([]float64, 0, need+min(h.Rows, width)*width), data...)
	}
	s.a, s.neurons, s.rows = dense.Over(data, held+h.Rows, width), h.Cols, s.rows+h.Rows
	for i, root := range block.roots() {
		row := dense.Row(s.a, held+i)
		row[0] = root
		floats.ScaleTo(row[1:1+h.Cols], root, dense.Row(h, i))
		floats.ScaleTo(row[1+h.Cols:], root, dense.Row(t, i))
	}
	if s.a.Rows > width {
		dense.Must(lapack.Triangularize(s.a))
		s.a = dense.Rows(s.a, 0, width)
	}
	return nil
}

func (s *stack) solve(intercept bool) (*Result, error) {
	l := s.neurons
	p := &Problem{neurons: l, outputs: s.a.Cols - 1 - l, centre: make([]float64, s.a.Cols-1)}
	rest := dense.Columns(s.a, 1, s.a.Cols)
	// Rounding errors are in proportion to H as it came, however little of it
	// centring leaves.
	noise := epsilon * float64(max(s.rows, l)) * largestColumn(dense.Columns(rest, 0, l))
	if intercept {
		// In the triangle, the first row is the mean and the others are centred.
		dense.Must(lapack.Triangularize(s.a))
		floats.ScaleTo(p.centre, 1/s.a.Data[0], dense.Row(rest, 0))
		rest = dense.Rows(rest, 1, rest.Rows)
	}
	h, t := dense.Columns(rest, 0, l), dense.Columns(rest, l, rest.Cols)
	b := dense.New(l, t.Cols)
	if signal := largestColumn(h); signal > noise {
		var err error
		if b, _, err = lapack.MinNorm(dense.Clone(h), dense.Clone(t), noise/signal); err != nil {
			return nil, err
		}
	}
	residual := dense.New(t.Rows, t.Cols)
	dense.Mul(residual, h, b)
	floats.Sub(residual.Data, dense.Clone(t).Data)
	r := newResult(p, dense.Transpose(b))
	r.Objective = dense.Dot(residual, residual) / 2
	return r, nil
}

// largestColumn returns the largest norm of a column of a.
func largestColumn(a dense.Matrix) float64 {
	return floats.Max(neuronNorms(make([]float64, a.Cols), a))
}
