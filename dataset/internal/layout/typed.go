package layout

import (
	"bytes"
	"context"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/golearnelm/elm/internal/data/cell"
)

// A source with types fills its rows by the methods below. A cell means what its text would in a
// file. Numbers and times are spelled only on demand, since that takes longer than all the rest.

// Number returns the i'th cell, if it came as a number.
func (r *Row) Number(i int) (float64, bool) {
	if i >= len(r.Numbers) {
		return 0, false
	}
	return r.Numbers[i], !math.IsNaN(r.Numbers[i])
}

// Time returns the i'th cell, if it came as a time.
func (r *Row) Time(i int) (time.Time, bool) {
	if i >= len(r.times) {
		return time.Time{}, false
	}
	return r.times[i], !r.times[i].IsZero()
}

// Text returns the i'th cell as text. It may be called for different cells at the same time.
func (r *Row) Text(i int) []byte {
	if r.Cells[i] != nil {
		return r.Cells[i]
	}
	if v, ok := r.Number(i); ok {
		r.Cells[i] = cell.AppendNumber(nil, v)
	} else if t, ok := r.Time(i); ok {
		r.Cells[i] = cell.AppendTime(nil, t)
	}
	return r.Cells[i]
}

// SetNumber puts a number, or NaN for a missing value, in place of the i'th cell.
func (r *Row) SetNumber(i int, v float64) {
	for len(r.Numbers) < len(r.Cells) {
		r.Numbers = append(r.Numbers, math.NaN())
	}
	if i < len(r.times) {
		r.times[i] = time.Time{}
	}
	r.Cells[i], r.Numbers[i] = nil, v
}

// Scatter makes r the sparse row that has the cells of another, in the given columns.
func (r *Row) Scatter(from *Row, line int, columns []int) {
	r.Reset(line, true)
	for i, text := range from.Cells {
		r.Add(columns[from.ColumnOf(i)], text)
	}
	r.Numbers, r.times, r.Fault = append(r.Numbers, from.Numbers...), append(r.times, from.times...), from.Fault
}

// keep takes r.text with one more cell, and returns that cell.
func (r *Row) keep(extended []byte) []byte {
	added := extended[len(r.text):]
	r.text = extended
	return added
}

func (r *Row) appendCell(text []byte, v float64) {
	r.Cells, r.Numbers = append(r.Cells, text), append(r.Numbers, v)
}

// AppendMissing appends a missing cell.
func (r *Row) AppendMissing() { r.appendCell(nil, math.NaN()) }

// AppendText appends a text, which must not change while the row is in use.
func (r *Row) AppendText(text []byte) {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte(string(utf8.RuneError)))
	}
	r.appendCell(cell.Trim(text), math.NaN())
}

// AppendString appends a text.
func (r *Row) AppendString(text string) { r.AppendText(r.keep(append(r.text, text...))) }

// AppendFloat appends a number, or a missing cell for NaN.
func (r *Row) AppendFloat(v float64) {
	if math.IsInf(v, 0) {
		r.AppendString(strconv.FormatFloat(v, 'g', -1, 64)) // As text, it is refused where it matters.
		return
	}
	r.appendCell(nil, v)
}

// AppendInt appends a whole number. A long one keeps its digits, in case it is a code.
func (r *Row) AppendInt(n int64) {
	if -cell.MaxExact <= n && n <= cell.MaxExact {
		r.appendCell(nil, float64(n))
		return
	}
	r.appendCell(r.keep(strconv.AppendInt(r.text, n, 10)), math.NaN())
}

// AppendUint is [Row.AppendInt] for a number without a sign.
func (r *Row) AppendUint(n uint64) {
	if n <= math.MaxInt64 {
		r.AppendInt(int64(n))
		return
	}
	r.appendCell(r.keep(strconv.AppendUint(r.text, n, 10)), math.NaN())
}

// AppendDecimal appends a number that a program has written, and so has a decimal point or
// none. Any other text is appended as it is.
func (r *Row) AppendDecimal(text []byte) {
	v, ok := cell.ParsePlain(text, '.')
	if ok && math.Abs(v) < cell.MaxExact {
		r.appendCell(nil, v)
		return
	}
	r.AppendText(text)
}

// AppendBool appends a truth value.
func (r *Row) AppendBool(b bool) { r.AppendString(strconv.FormatBool(b)) }

// AppendTime appends a time, with the hour of its own zone.
func (r *Row) AppendTime(t time.Time) {
	const first, last = -62_000_000_000, 253_000_000_000 // Unix times within the years of four digits
	if t.Unix() < first || t.Unix() > last {
		r.AppendText(r.keep(cell.AppendTime(r.text, t))) // As text, it is refused if it is no date.
		return
	}
	r.times = append(append(r.times, make([]time.Time, len(r.Cells)-len(r.times))...), t)
	r.AppendMissing()
}

// SetRows gives a table n rows that are in memory. The function fill appends the cells of one.
func (l *Layout) SetRows(n int, fill func(r *Row, i int)) {
	l.Rows = n
	l.Pass = func(_ context.Context, visit func(*Row) error) (end Ending, err error) {
		var r Row
		for i := 0; i < n && err == nil; i++ {
			r.Reset(i+1, false)
			fill(&r, i)
			err = visit(&r)
		}
		return end, err
	}
}
