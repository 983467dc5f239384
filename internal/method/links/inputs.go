package links

import (
	"cmp"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
)

// inputs are the columns that training works on: those of the problem that have a
// filled cell, and then a column of ones.
type inputs struct {
	given int // the problem's columns
	list  []input
}

// An input is (x − offset)·scale for the cells x of a column.
type input struct {
	column        int
	filled        float64 // rows, on all ranks
	offset, scale float64
}

// restore stores in dst the weights of the problem's columns that act as the given
// weights of the inputs do, and returns the constant that is left.
func (in *inputs) restore(dst, weights []float64) (constant float64) {
	for k, x := range in.list {
		dst[x.column] = weights[k] * x.scale
		constant -= dst[x.column] * x.offset
	}
	return constant + weights[len(in.list)]
}

// condition finds the inputs of the job's rows.
func (f *fit) condition() error {
	f.x = f.Sample.Sparse
	columns, err := f.measure(float64(f.Total))
	if err != nil {
		return err
	}
	f.inputs = &inputs{f.x.Cols, newInputs(float64(f.Total), columns)}
	f.x = f.inputs.apply(f.x)
	return nil
}

// A measured column has so many cells in its input, whose root mean square is size.
type measured struct {
	input
	cells, size float64
}

// measure returns the columns that vary, on all ranks' rows. One that is mostly filled is
// centred, which at most doubles its cells.
//
// It takes the corrected two passes of Chan, Golub and LeVeque, "Algorithms for computing the
// sample variance", so a small spread survives a large offset. The second is in units of a
// column's mean magnitude, so its squares cannot underflow.
func (f *fit) measure(rows float64) (columns []measured, err error) {
	const (
		leastSpread = 1e-14  // of the magnitude; less is rounding
		leastSize   = 1e-302 // keeps the weights finite
	)
	n := f.x.Cols
	first, second := make([]float64, 3*n), make([]float64, 2*n)
	counts, offsets, units := first[:n], first[n:2*n], first[2*n:]
	sums, squares := second[:n], second[n:]
	f.eachCell(func(j int, v float64) {
		counts[j]++
		offsets[j] += v
		units[j] += math.Abs(v)
	})
	if err := f.Sum(first); err != nil {
		return nil, err
	}
	for j, filled := range counts {
		offsets[j], units[j] = offsets[j]/rows, max(units[j]/max(filled, 1), leastSize)
		if 2*filled <= rows {
			offsets[j] = 0
		}
	}
	f.eachCell(func(j int, v float64) {
		d := (v - offsets[j]) / units[j]
		sums[j] += d
		squares[j] += d * d
	})
	if err := f.Sum(second); err != nil {
		return nil, err
	}
	for j, filled := range counts {
		cells, square := filled, squares[j]
		if 2*filled > rows {
			zeros, d := rows-filled, -offsets[j]/units[j]
			sum := sums[j] + zeros*d
			cells, square = rows, square+zeros*d*d-sum*sum/rows
		}
		if size := units[j] * math.Sqrt(square/cells); size > max(leastSpread*units[j], leastSize) {
			columns = append(columns, measured{input{column: j, filled: filled, offset: offsets[j]}, cells, size})
		}
	}
	return columns, nil
}

func (f *fit) eachCell(visit func(column int, value float64)) {
	for i := range f.x.Rows() {
		row := f.x.Row(i)
		for k, j := range row.Columns {
			visit(j, row.Values[k])
		}
	}
}

// newInputs scales all columns by one factor, which gives the rows a mean squared norm
// of 1. Their sizes among each other stay, since a weighting such as TF-IDF means
// something, and a rare column at unit variance would be fitted to its few rows.
//
// The exception is for quantities that stand among flags or counts: a column that is far
// from the usual size is brought to it.
func newInputs(rows float64, columns []measured) []input {
	const far = 8 // times the usual size; the weights of rare and common words differ by less
	if len(columns) == 0 {
		return nil
	}
	list, sizes := make([]input, len(columns)), make([]float64, len(columns))
	for k, c := range columns {
		list[k], sizes[k] = c.input, c.size
	}
	slices.Sort(sizes)
	usual, norm := sizes[len(sizes)/2], 0.0
	for k, c := range columns {
		list[k].scale = 1 / usual
		if c.size > far*usual || far*c.size < usual {
			list[k].scale = 1 / c.size
		}
		scaled := c.size * list[k].scale
		norm += scaled * scaled * c.cells / rows
	}
	for k := range list {
		list[k].scale /= math.Sqrt(norm)
	}
	return list
}

// apply returns the inputs of the rows.
func (in *inputs) apply(x *csr.Matrix) *csr.Matrix {
	places := slices.Repeat([]int{-1}, in.given)
	var centred []int
	for k, input := range in.list {
		places[input.column] = k
		if input.offset != 0 {
			centred = append(centred, k)
		}
	}
	rows := csr.New(len(in.list)+1, x.Rows(), x.Filled()+x.Rows()*(1+len(centred)/2))
	for i := range x.Rows() {
		row := x.Row(i)
		for n, j := range row.Columns {
			if k := places[j]; k >= 0 {
				rows.Add(k, (row.Values[n]-in.list[k].offset)*in.list[k].scale)
			}
		}
		for _, k := range centred {
			if row.At(in.list[k].column) == 0 {
				rows.Add(k, -in.list[k].offset*in.list[k].scale)
			}
		}
		rows.Add(len(in.list), 1)
		rows.EndRow()
	}
	return rows
}

// commonest lists at most so many inputs that are filled in enough rows.
func (in *inputs) commonest(most int, leastRows float64) (list []int) {
	for k, x := range in.list {
		if x.filled >= leastRows {
			list = append(list, k)
		}
	}
	slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(in.list[b].filled, in.list[a].filled) })
	return list[:min(most, len(list))]
}
