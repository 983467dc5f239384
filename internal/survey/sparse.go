package survey

import (
	"fmt"
	"iter"
	"math"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// First returns the input's first table, or nil if it has none. A stream's first pass
// stays open from there, until stop is called.
func (in *Input) First() (first table.Table, stop func()) {
	if in.Table != nil || in.Source == nil {
		return in.Table, func() {}
	}
	source := in.Source
	next, stop := iter.Pull2(source)
	t, err, ok := next()
	if err == nil {
		first = t
	}
	begun := false
	in.Source = func(yield func(table.Table, error) bool) {
		if begun {
			source(yield)
			return
		}
		begun = true
		defer stop()
		for ok && yield(t, err) {
			t, err, ok = next()
		}
	}
	return first, stop
}

// A reader reads a table's features: sparsely if the input is sparse, and otherwise whole.
type reader struct {
	dense  table.Reader
	sparse table.SparseReader
}

func (in Input) reader(t table.Table, features []table.Column) (r reader, err error) {
	if in.Sparse {
		r.sparse, err = table.SelectSparse(t, features)
	} else {
		r.dense, err = table.Select(t, features)
	}
	return r, err
}

// addSparse is addFeatures for rows that stay sparse. It goes through the filled cells,
// and then adds each column's zeros at once.
func (s *Survey) addSparse(read table.SparseReader, lo int, weights []float64) error {
	type filled struct {
		tally  encode.Tally
		rows   int
		weight float64
	}
	var row csr.Matrix
	var all filled
	columns := make([]*filled, len(s.features))
	for i, w := range weights {
		if w == 0 {
			continue
		}
		row.Reset()
		if err := read(&row, lo+i); err != nil {
			return err
		}
		all.rows, all.weight = all.rows+1, all.weight+w
		cells := row.Row(0)
		for k, j := range cells.Columns {
			if columns[j] == nil {
				columns[j] = new(filled)
			}
			c := columns[j]
			c.rows, c.weight = c.rows+1, c.weight+w
			switch v := cells.Values[k]; {
			case math.IsNaN(v):
			case math.Abs(v) > encode.Limit:
				return badValue(s.read+lo+i, s.features[j].Name, v)
			case s.features[j].Categorical:
				s.features[j].Weights[int(v)] += w
				s.features[j].Counts[int(v)]++
			default:
				c.tally.Add(v, w)
			}
		}
	}
	for j, c := range columns {
		zeros := all
		if c != nil {
			s.features[j].AddTally(&c.tally)
			zeros.rows, zeros.weight = all.rows-c.rows, max(all.weight-c.weight, 0x1p-53*all.weight)
		}
		switch f := &s.features[j]; {
		case zeros.rows == 0:
		case f.Categorical:
			f.Weights[0] += zeros.weight
			f.Counts[0] += zeros.rows
		default:
			f.Merge(encode.Moments{Weight: zeros.weight})
		}
		s.Filled += all.rows - zeros.rows
	}
	return nil
}

// keepSparse stores a row's features in a slot of the sample.
func (r *reservoir) keepSparse(slot int, read table.SparseReader, row int) error {
	if slot == len(r.sparse) {
		r.sparse = append(r.sparse, csr.Matrix{})
	}
	r.sparse[slot].Reset()
	return read(&r.sparse[slot], row)
}

// table returns the sample as a table with the given columns.
func (r *reservoir) table(header []table.Column) table.Table {
	n := len(r.index)
	if len(r.sparse) == 0 {
		return table.Memory{Header: header, Cells: dense.Over(r.cells, n, len(header))}
	}
	labels := dense.Over(r.cells, n, len(r.cells)/n)
	features := &csr.Matrix{Cols: len(header) - labels.Cols}
	for _, row := range r.sparse {
		features.AddAll(row.Row(0))
		features.EndRow()
	}
	return &table.Sparse{Header: header, Cells: features.Beside(labels)}
}

// encodeSparse appends the inputs of the block's rows from the given one on.
func (e *blockEncoder) encodeSparse(from int) error {
	b, encoder := e.block, e.Encoder.Sparse()
	if from == 0 && e.filled > 0 { // a new block begins
		b.Sparse.Reset()
	}
	var cells csr.Matrix
	var scratch []float64
	for _, index := range b.Index[from:e.filled] {
		cells.Reset()
		if err := e.read.sparse(&cells, index-e.first); err != nil {
			return err
		}
		if err := encoder.Encode(b.Sparse, cells.Row(0), &scratch); err != nil {
			return fmt.Errorf("row %d, %w", index+1, err)
		}
	}
	return nil
}
