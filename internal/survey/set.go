package survey

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/parallel"
)

// A Block is some encoded rows.
type Block struct {
	X, T  dense.Matrix
	W     []float64
	Index []int // each row's number in the source
	Place []int // its number when the rows are listed class by class
	// Sparse, if not nil, has the inputs less those of a row of zeros. X then has no columns.
	Sparse *csr.Matrix
	// Offsets, if it has columns, is added to the scores of a refined layer, and has their
	// constant in it. It is in the units of a model's scores.
	Offsets dense.Matrix
}

func newBlock(rows, inputs, outputs int, sparse bool) Block {
	b := Block{T: dense.New(rows, outputs), W: make([]float64, rows), Index: make([]int, rows), Place: make([]int, rows)}
	if sparse {
		b.Sparse, inputs = &csr.Matrix{Cols: inputs}, 0
	}
	b.X = dense.New(rows, inputs)
	memory.AskForHugePages(b.X.Data)
	return b
}

// Len returns the number of rows.
func (b Block) Len() int { return len(b.W) }

// Slice returns a view of rows lo to hi-1.
func (b Block) Slice(lo, hi int) Block {
	part := Block{X: dense.Rows(b.X, lo, hi), T: dense.Rows(b.T, lo, hi), W: b.W[lo:hi], Index: b.Index[lo:hi], Place: b.Place[lo:hi], Sparse: b.Sparse.Slice(lo, hi)}
	if b.Offsets.Cols > 0 {
		part.Offsets = dense.Rows(b.Offsets, lo, hi)
	}
	return part
}

// Pick returns a copy of the listed rows.
func (b Block) Pick(rows []int) Block {
	part := Block{
		X: dense.PickRows(b.X, rows), T: dense.PickRows(b.T, rows), W: dense.Pick(b.W, rows),
		Index: dense.Pick(b.Index, rows), Place: dense.Pick(b.Place, rows), Sparse: b.Sparse.Pick(rows),
	}
	if b.Offsets.Cols > 0 {
		part.Offsets = dense.PickRows(b.Offsets, rows)
	}
	return part
}

// A Assigner assigns row i of a block to a part.
type Assigner func(b Block, i int) int

// Partition lists the rows of each part.
func (b Block) Partition(parts int, assign Assigner) [][]int {
	lists := make([][]int, parts)
	for i := range b.Len() {
		if part := assign(b, i); part != split.NoFold {
			lists[part] = append(lists[part], i)
		}
	}
	return lists
}

// Stratified returns the assign of parts with equal shares of each class.
func Stratified(parts int, seed int64) Assigner {
	return func(b Block, i int) int { return parallel.Shard(b.Place[i], parts, seed) }
}

// A Set is one rank's encoded rows.
type Set struct {
	Schema *Schema
	// Sample is a uniform sample of the rows: all of them, in order, if they
	// are few enough.
	Sample Block
	// Rows counts this rank's rows, Total those of all ranks, and Sampled those
	// of all ranks' samples.
	Rows, Total, Sampled int
	// Folds, if not nil, has the fold of each row of the source.
	Folds    []int
	Seed     int64
	Group    parallel.Reducer
	Progress func(stage string, done, total int)

	// Prose tells that the cells stand for sentences, so that equal rows are copies.
	Prose bool
	// foldsByContent has a row's cells decide its fold, so that copies share one on every rank.
	foldsByContent bool
	// Stream yields all of the rank's rows, so many at a time. It is nil if the sample is everything.
	Stream func(ctx context.Context, rows int) iter.Seq2[Block, error]
}

// Set returns the surveyed rows under a schema that has their classes.
func (s *Survey) Set(ctx context.Context, schema *Schema) (*Set, error) {
	sampled := []float64{float64(len(s.sample.index))}
	if err := s.in.Group.AllReduce(ctx, sampled); err != nil {
		return nil, err
	}
	set := &Set{
		Schema: schema, Rows: s.Rows, Total: max(s.Total, s.Rows), Sampled: int(sampled[0]),
		Folds: s.in.Folds, Seed: s.in.Seed, Group: s.in.Group, Progress: s.in.Progress,
	}
	starts := make([]int, len(schema.Classes)+1)
	for k, label := range schema.Classes {
		starts[k+1] = starts[k] + s.counts[label]
	}

	n := len(s.sample.index)
	kept := Input{Source: table.One(s.sampleTable()), Sparse: s.in.Sparse, WeightColumn: s.in.WeightColumn}
	for block, err := range schema.blocks(ctx, kept, starts, n, n) {
		if err != nil {
			return nil, err
		}
		set.Sample = block
	}
	set.Sample.Index = s.sample.index
	for i, ordinal := range s.sample.ordinals {
		set.Sample.Place[i] = ordinal
		if s.task == table.Classification {
			set.Sample.Place[i] += starts[encode.Decide(dense.Row(set.Sample.T, i), len(schema.Classes))]
		}
	}
	if in, total := s.in, s.Rows; n < total {
		set.Stream = func(ctx context.Context, rows int) iter.Seq2[Block, error] {
			return schema.blocks(ctx, in, starts, min(rows, total), total)
		}
	}
	return set, nil
}

// ErrChanged is the error of a stream whose rows are not those of its first pass.
var ErrChanged = errors.New("the data changed between two passes: a stream must give the same rows each time that it is ranged over")

// blocks encodes the input's rows of positive weight, which must number total,
// in blocks of the given size. A block lasts until the next. starts has the
// place of each class's first row.
func (s *Schema) blocks(ctx context.Context, in Input, starts []int, size, total int) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		e := blockEncoder{Schema: s, block: newBlock(size, s.Encoder.Inputs(), s.Outputs(), in.Sparse), places: slices.Clone(starts)}
		for t, err := range in.Source {
			if err == nil {
				err = e.open(in, t)
			}
			for err == nil && e.next < t.Rows() {
				if err = errors.Join(ctx.Err(), e.fill(t.Rows())); err == nil && e.filled == size {
					if e.filled = 0; !yield(e.block, nil) {
						return
					}
				}
			}
			if err != nil {
				yield(Block{}, err)
				return
			}
		}
		if e.encoded != total {
			yield(Block{}, ErrChanged)
		} else if e.filled > 0 {
			yield(e.block.Slice(0, e.filled), nil)
		}
	}
}

// A blockEncoder fills a block from one table after another.
type blockEncoder struct {
	*Schema
	block           Block
	filled, encoded int
	places          []int // the next of each class

	read        reader
	labels      *labeller
	first, next int // the table's first row in the source, and its next to read
}

func (e *blockEncoder) open(in Input, t table.Table) (err error) {
	e.first, e.next = e.first+e.next, 0
	if e.read, err = in.reader(t, e.featureColumns()); err == nil {
		e.labels, err = in.labeller(t, e.targetColumns(true), e.first)
	}
	return err
}

// fill encodes rows until the block is full or the table's rows are used up.
func (e *blockEncoder) fill(rows int) error {
	b, from := e.block, e.filled
	for ; e.next < rows && e.filled < b.Len(); e.next++ {
		targets, w, err := e.labels.at(e.next)
		if err != nil {
			return err
		}
		if w == 0 {
			continue
		}
		class, t := 0, dense.Row(b.T, e.filled)
		if len(e.Classes) > 0 {
			class = int(targets[0])
			encode.Class(t, class, len(e.Classes))
			w *= e.ClassWeights[class]
		}
		copy(t[:len(e.YesNo)], targets)
		for k, offset := range e.Offset {
			t[k] = (targets[k] - offset) / e.Scale[k]
		}
		b.W[e.filled], b.Index[e.filled], b.Place[e.filled] = w, e.first+e.next, e.places[class]
		e.places[class]++
		e.filled++
		e.encoded++
	}
	if b.Sparse != nil {
		return e.encodeSparse(from)
	}
	return table.Chunks(e.filled-from, 4*encode.BlockRows(b.X.Cols)/3, func(_, lo, hi int) error {
		cells := make([]float64, len(e.Encoder.Features()))
		for i := from + lo; i < from+hi; i++ {
			if err := e.read.dense(cells, b.Index[i]-e.first); err != nil {
				return err
			}
			if err := e.Encoder.Encode(dense.Row(b.X, i), cells); err != nil {
				return fmt.Errorf("row %d, %w", b.Index[i]+1, err)
			}
		}
		return nil
	})
}

// Blocks yields all of the rank's rows, at most so many at a time, and reports
// progress under the given stage. A block lasts until the next.
func (s *Set) Blocks(ctx context.Context, stage string, rows int) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		if s.Stream == nil {
			for lo := 0; lo < s.Rows; lo += rows {
				if err := ctx.Err(); !yield(s.Sample.Slice(lo, min(lo+rows, s.Rows)), err) || err != nil {
					return
				}
			}
			return
		}
		done := 0
		for block, err := range s.Stream(ctx, rows) {
			if !yield(block, err) {
				return
			}
			done += block.Len()
			s.Progress(stage, done, s.Rows)
		}
	}
}

// Whole reports whether the samples hold every row of every rank.
func (s *Set) Whole() bool { return s.Sampled == s.Total }

// InMemory returns the set with all of its rows in its sample.
func (s *Set) InMemory(ctx context.Context) (_ *Set, err error) {
	whole := *s
	whole.Sampled, whole.Stream = s.Total, nil
	for whole.Sample, err = range s.Blocks(ctx, "reading", s.Rows) {
		if err != nil {
			return nil, err
		}
	}
	return &whole, nil
}

// Of returns the set of the given rows alone, on this rank alone.
func (s *Set) Of(b Block) *Set {
	n := b.Len()
	return &Set{Schema: s.Schema, Sample: b, Rows: n, Total: n, Sampled: n, Folds: s.Folds, Seed: s.Seed, Group: parallel.Alone(), Progress: s.Progress, foldsByContent: s.foldsByContent}
}

// Alone returns this rank's rows, as if there were no others.
func (s *Set) Alone() *Set {
	own := *s
	own.Group, own.Total, own.Sampled = parallel.Alone(), s.Rows, s.Sample.Len()
	return &own
}

// Partition returns the sets of the parts of this rank's sample.
func (s *Set) Partition(parts int, assign Assigner) []*Set {
	sets := make([]*Set, parts)
	for k, list := range s.Sample.Partition(parts, assign) {
		sets[k] = s.Of(s.Sample.Pick(list))
	}
	return sets
}

// Samples returns the set of every rank's sample.
func (s *Set) Samples() *Set {
	if s.Whole() {
		return s
	}
	samples := s.Of(s.Sample)
	samples.Total, samples.Sampled, samples.Group = s.Sampled, s.Sampled, s.Group
	return samples
}

// Some returns a random part of the sample, with at most so many rows.
func (s *Set) Some(rows int) Block {
	if rows >= s.Sample.Len() {
		return s.Sample
	}
	list := Random(s.Seed, forSubset).Perm(s.Sample.Len())[:rows]
	slices.Sort(list)
	return s.Sample.Pick(list)
}

// Fewer returns the set of about so many rows of the ranks' samples, to which each rank
// gives its share.
func (s *Set) Fewer(ctx context.Context, rows int) (*Set, error) {
	if rows >= s.Sampled {
		return s.Samples(), nil
	}
	share := float64(rows) / float64(s.Sampled)
	fewer := s.Of(s.Some(int(math.Ceil(share * float64(s.Sample.Len())))))
	total := []float64{float64(fewer.Rows)}
	err := s.Group.AllReduce(ctx, total)
	fewer.Total, fewer.Sampled, fewer.Group = int(total[0]), int(total[0]), s.Group
	return fewer, err
}
