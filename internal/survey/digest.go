package survey

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// A Digest is what a model records of its data as they were given, before any encoding: a
// checksum of all the rows, and a small sample of them.
type Digest struct {
	// Sum adds up a hash of each row, so it does not depend on how the rows are ordered or divided.
	Sum uint64

	in     Input
	done   bool
	err    error
	read   int // rows of any weight
	rows   int
	random *rand.Rand
	header []table.Column // of the first table
	// Of an input in memory, the sample is only the numbers of some rows.
	sample []rawRow
	chosen []int
	limit  int
}

// A rawRow has a row's cells, and the texts of its categorical columns in turn.
type rawRow struct {
	cells []float64
	texts []string
}

const (
	// digestRows show a change in a few percent of the rows. Wide tables get fewer, so that the
	// sample has at most digestCells and costs a fit little, but they get leastDigestRows.
	digestRows, leastDigestRows = 4096, 256
	digestCells                 = 1 << 18
	// MaxSampledColumns is the width past which there is no sample.
	MaxSampledColumns = 4096
)

const forDigest Purpose = 1 << 57

// WithDigest returns an input that fills a digest during its first whole pass, so that a stream
// is not read again for it.
func WithDigest(in Input) (Input, *Digest) {
	d := &Digest{in: in}
	d.in.YesNo = nil // The digest's labeller reads only the weights.
	if in.Table == nil {
		in.Source = d.pass
	}
	return in, d
}

func (d *Digest) pass(yield func(table.Table, error) bool) {
	if !d.done {
		*d = Digest{in: d.in, random: Random(d.in.Seed, forDigest)}
	}
	for t, err := range d.in.Source {
		if !yield(t, err) || err != nil {
			return
		}
		if !d.done && d.err == nil { // The survey has checked the table, and reports its faults.
			d.err = d.add(t)
		}
	}
	d.done = true
}

// Finish completes the digest.
func (d *Digest) Finish(ctx context.Context) error {
	if !d.done {
		for _, err := range d.pass {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return d.err
}

// ReleaseRows completes the digest, and lets go of all rows but those of its sample.
func (d *Digest) ReleaseRows(ctx context.Context) error {
	if err := d.Finish(ctx); err != nil || d.in.Table == nil {
		return err
	}
	sample, err := table.Copy(pickedRows{d.in.Table, d.chosen})
	d.in, d.chosen = Input{Table: sample}, dense.Indexes(len(d.chosen))
	return err
}

func (d *Digest) add(t table.Table) error {
	if d.header == nil {
		d.header = t.Columns()
		if width := len(d.header); width <= MaxSampledColumns {
			d.limit = min(digestRows, max(digestCells/width, leastDigestRows))
		}
	}
	weights, err := d.in.labeller(t, nil, d.read)
	if err != nil {
		return err
	}
	used := make([]int, 0, t.Rows())
	for i := range t.Rows() {
		_, w, err := weights.at(i)
		if err != nil {
			return err
		}
		if w > 0 {
			used = append(used, i)
		}
	}
	d.read += t.Rows()
	sum, err := checksum(t, used)
	d.Sum += sum
	return cmp.Or(err, d.offer(t, used))
}

// offer has some rows take their chance of being sampled; see [reservoir].
func (d *Digest) offer(t table.Table, rows []int) error {
	if d.limit == 0 {
		return nil
	}
	chosen := slices.Repeat([]int{-1}, d.limit)
	for _, i := range rows {
		slot := d.rows
		if d.rows++; slot >= d.limit {
			slot = d.random.IntN(d.rows)
		}
		if slot < d.limit {
			chosen[slot] = i
		}
	}
	if d.in.Table != nil {
		d.chosen = chosen[:min(d.rows, d.limit)]
		return nil
	}
	return d.keep(t, chosen)
}

// keep copies some rows of a stream's table to their slots of the sample. The other slots have −1.
func (d *Digest) keep(t table.Table, chosen []int) error {
	columns, positions := t.Columns(), make([]int, len(d.header))
	for j, c := range d.header {
		if positions[j] = j; j >= len(columns) || columns[j].Name != c.Name {
			positions[j] = slices.IndexFunc(columns, func(o table.Column) bool { return o.Name == c.Name })
		}
		positions[j] = max(positions[j], 0) // A column that a later table lacks is no feature.
	}
	read, err := t.Reader(positions)
	if err != nil {
		return err
	}
	var categorical []int
	for j, c := range d.header {
		if c.Categorical {
			categorical = append(categorical, j)
		}
	}
	added := dense.New(min(d.rows, d.limit)-len(d.sample), len(positions))
	for i := range added.Rows {
		d.sample = append(d.sample, rawRow{cells: dense.Row(added, i)})
	}
	return table.Chunks(len(d.sample), 256, func(_, lo, hi int) error {
		for slot := lo; slot < hi; slot++ {
			if chosen[slot] < 0 {
				continue
			}
			row := &d.sample[slot]
			if err := read(row.cells, chosen[slot]); err != nil {
				return err
			}
			row.texts = row.texts[:0]
			for _, j := range categorical {
				row.texts = append(row.texts, textOf(&columns[positions[j]], row.cells[j]))
			}
		}
		return nil
	})
}

func textOf(c *table.Column, v float64) string {
	if math.IsNaN(v) {
		return cell.Unknown
	}
	return c.Text(v)
}

// Columns returns those of the data.
func (d *Digest) Columns() []table.Column { return d.header }

// Sample returns the sampled rows in a random order, or at most the given share of the most that
// it may have.
func (d *Digest) Sample(share float64) table.Table {
	sampled := min(d.rows, d.limit)
	slots := d.random.Perm(sampled)[:min(int(math.Ceil(share*float64(d.limit))), sampled)]
	if d.in.Table != nil {
		return pickedRows{d.in.Table, dense.Pick(d.chosen, slots)}
	}
	rows := dense.Pick(d.sample, slots)
	m, next := table.Memory{Header: slices.Clone(d.header), Cells: dense.New(len(rows), len(d.header))}, 0
	for i, row := range rows {
		copy(dense.Row(m.Cells, i), row.cells)
	}
	for j := range m.Header {
		c := &m.Header[j]
		if !c.Categorical {
			continue
		}
		index := map[string]int{}
		c.Categories = nil
		for i, row := range rows {
			text := row.texts[next]
			if _, ok := index[text]; !ok {
				index[text], c.Categories = len(c.Categories), append(c.Categories, text)
			}
			dense.Row(m.Cells, i)[j] = float64(index[text])
		}
		next++
	}
	return m
}

// pickedRows is the table of some rows of another.
type pickedRows struct {
	table.Table
	list []int
}

func (t pickedRows) Rows() int { return len(t.list) }

func (t pickedRows) Reader(columns []int) (table.Reader, error) {
	read, err := t.Table.Reader(columns)
	return func(dst []float64, row int) error { return read(dst, t.list[row]) }, err
}

// FromFirstRank returns rank 0's message on every rank.
func FromFirstRank(ctx context.Context, group parallel.Reducer, message []byte) ([]byte, error) {
	if group.Rank() > 0 {
		message = nil
	}
	messages, err := gather(ctx, group, message)
	if err != nil {
		return nil, err
	}
	return messages[0], nil
}
