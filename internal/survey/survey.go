package survey

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// MaxClasses is the most classes that a classifier takes.
const MaxClasses = 1000

// ErrNoRows is the error for data without rows.
var ErrNoRows = errors.New("the data has no rows")

// A Survey is what one pass over the data finds.
type Survey struct {
	// Rows counts this rank's rows of positive weight, and Total all ranks'.
	Rows, Total int
	// Filled counts the cells that are not zero in this rank's rows, if they stay sparse.
	Filled int
	encode.Fitting
	// Shares has the weight of each of the schema's classes.
	Shares []float64
	// Counters names the features that only number the rows, and so are unused.
	Counters []string

	in            Input
	task          table.Task
	read          int // rows of any weight
	features      []encode.Summary
	targets       []encode.Summary
	pooledTargets []encode.Summary // of all ranks, once there is a schema
	classes       encode.Summary   // by label, whether the class column is text or numbers
	byValue       map[uint64]int   // the class of each cell of that column
	counts        map[string]int   // this rank's rows of each class
	sample        reservoir
	extremes      []extremes // of each target
	keys          []float64  // for blanks: the class, or else the targets, of each row being added
}

// New reads the data once. Given its number of columns, keep says how
// many rows to sample. If known is not nil, its columns are the ones to read.
func New(ctx context.Context, in Input, known *Schema, keep func(columns int) int) (*Survey, error) {
	s := &Survey{in: in, byValue: make(map[uint64]int), counts: make(map[string]int)}
	for t, err := range in.Source {
		if err == nil && s.features == nil {
			err = s.begin(t, known, keep)
		}
		if err == nil {
			err = s.add(ctx, t)
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case in.Weights != nil && len(in.Weights) != s.read:
		return nil, fmt.Errorf("there are %d weights for %d rows", len(in.Weights), s.read)
	case s.read == 0:
		return nil, ErrNoRows
	case s.Rows == 0:
		return nil, errors.New("every row has a weight of zero")
	}
	return s, nil
}

func (s *Survey) begin(t table.Table, known *Schema, keep func(int) int) error {
	features, targets, err := s.in.Roles(t)
	if known != nil {
		features, targets, err = known.columnsIn(t), known.targetColumns(false), nil
		s.in.YesNo = known.YesNo
	}
	if err == nil {
		s.task = s.in.TaskOf(targets)
	}
	if s.task == table.MultiLabel {
		targets, err = s.in.takeLabels(targets)
	}
	s.features, s.targets = encode.Blank(features), encode.Blank(targets)
	s.extremes, s.in.Robust = make([]extremes, len(targets)), s.in.Robust && len(features) <= encode.MaxRobustColumns
	s.sample = reservoir{limit: keep(len(features) + len(targets)), random: Random(s.in.Seed, forSample)}
	return err
}

// declare adds a table's categories to the summaries' own.
func declare(summaries []encode.Summary, t table.Table) error {
	byName := make(map[string]*encode.Summary, len(summaries))
	for j := range summaries {
		byName[summaries[j].Name] = &summaries[j]
	}
	for _, c := range t.Columns() {
		if s := byName[c.Name]; s != nil {
			if err := s.Absorb(encode.Summary{Column: c}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Survey) add(ctx context.Context, t table.Table) error {
	targets := s.targets
	if s.task == table.MultiLabel { // labels are read as numbers, whatever their columns hold
		targets = nil
	}
	if err := errors.Join(declare(s.features, t), declare(targets, t)); err != nil {
		return err
	}
	read, err := s.in.reader(t, encode.Columns(s.features))
	if err != nil {
		return err
	}
	labels, err := s.in.labeller(t, encode.Columns(s.targets), s.read)
	if err != nil {
		return err
	}
	if s.in.Table != nil && !s.in.Sparse {
		s.sample.source = t
		s.sample.reserve(s.in.Weighted(), len(s.targets)+1)
	}
	step := 1 << 15
	if !s.in.Sparse {
		step = min(max(1<<22/len(s.features), 64), step)
	}
	weights := make([]float64, min(step, t.Rows()))
	for lo := 0; lo < t.Rows(); lo += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		weights = weights[:min(step, t.Rows()-lo)]
		if err := s.addLabels(labels, read, lo, weights); err != nil {
			return err
		}
		if err := s.addFeatures(read, lo, weights); err != nil {
			return err
		}
		s.in.Progress("reading", s.read+lo+len(weights), 0)
	}
	s.read += t.Rows()
	return nil
}

// addLabels surveys the targets of the rows from lo on, stores their weights,
// and samples them.
func (s *Survey) addLabels(labels *labeller, read reader, lo int, weights []float64) error {
	tallies, counts := make([]encode.Tally, len(s.targets)), make([]int, len(s.classes.Categories))
	for k, label := range s.classes.Categories {
		counts[k] = s.counts[label]
	}
	for k := range tallies {
		tallies[k].Histogram = s.task != table.Classification
	}
	s.keys = slices.Grow(s.keys[:0], len(weights)*len(s.targets))[:len(weights)*len(s.targets)]
	for i := range weights {
		targets, w, err := labels.at(lo + i)
		if err != nil {
			return err
		}
		if weights[i] = w; w == 0 {
			continue
		}
		copy(s.keys[i*len(targets):], targets)
		ordinal := s.Rows
		if s.task == table.Classification {
			k, err := s.classOf(targets[0])
			if err != nil {
				return err
			}
			if k == len(counts) {
				counts = append(counts, 0)
			}
			ordinal, s.keys[i] = counts[k], float64(k)
			counts[k]++
			s.classes.Weights[k] += w
		}
		for k, v := range targets {
			tallies[k].Add(v, w)
			s.extremes[k].add(v, s.read+lo+i)
		}
		if err := s.offer(read, lo+i, ordinal, targets, w); err != nil {
			return err
		}
		s.Rows++
	}
	for k := range tallies {
		s.targets[k].AddTally(&tallies[k])
	}
	for k, label := range s.classes.Categories {
		s.counts[label] = counts[k]
	}
	return nil
}

// offer has a row take its chance of being sampled.
func (s *Survey) offer(read reader, row, ordinal int, targets []float64, weight float64) error {
	features := len(s.features)
	if s.in.Sparse || s.sample.source != nil {
		features = 0
	}
	slot, cells := s.sample.offer(s.Rows, s.read+row, ordinal, features+len(targets)+1)
	if cells == nil {
		return nil
	}
	cells[features+copy(cells[features:], targets)] = weight
	switch {
	case s.in.Sparse:
		return s.sample.keepSparse(slot, read.sparse, row)
	case s.sample.source == nil:
		return read.dense(cells, row)
	}
	return nil
}

func (s *Survey) classOf(cell float64) (int, error) {
	k, ok := s.byValue[math.Float64bits(cell)]
	if ok {
		return k, nil
	}
	k = s.classes.Category(s.targets[0].Text(cell))
	s.byValue[math.Float64bits(cell)] = k
	return k, CheckClassCount(s.targets[0].Name, k+1)
}

// CheckClassCount refuses more than MaxClasses.
func CheckClassCount(column string, classes int) error {
	if classes > MaxClasses {
		return fmt.Errorf("the class column %q has more than %d values; for a quantity, use a regressor", column, MaxClasses)
	}
	return nil
}

type categoryTally struct {
	weight float64
	rows   int
}

// addFeatures surveys the features of the rows from lo on, in parts whose sizes
// do not depend on the number of cores.
func (s *Survey) addFeatures(read reader, lo int, weights []float64) error {
	if s.in.Sparse {
		return s.addSparse(read.sparse, lo, weights)
	}
	const parts = 16
	size := max((len(weights)+parts-1)/parts, 256)
	tallies, counts := make([][]encode.Tally, parts), make([][][]categoryTally, parts)
	blanks := make([]blankTallies, parts)
	err := table.Chunks(len(weights), size, func(part, from, to int) error {
		tally, count, cells := make([]encode.Tally, len(s.features)), make([][]categoryTally, len(s.features)), make([]float64, len(s.features))
		for j := range count {
			tally[j].Histogram = s.in.Robust
			if s.features[j].Categorical {
				count[j] = make([]categoryTally, len(s.features[j].Categories))
			}
		}
		tallies[part], counts[part], blanks[part] = tally, count, make(blankTallies)
		for i := from; i < to; i++ {
			w := weights[i]
			if w == 0 {
				continue
			}
			if err := read.dense(cells, lo+i); err != nil {
				return err
			}
			for j, v := range cells {
				switch {
				case !(math.Abs(v) <= encode.Limit):
					if !math.IsNaN(v) {
						return badValue(s.read+lo+i, s.features[j].Name, v)
					}
					if s.in.Robust && count[j] == nil {
						s.tallyBlank(blanks[part], j, i, w)
					}
				case count[j] != nil:
					count[j][int(v)].weight += w
					count[j][int(v)].rows++
				default:
					tally[j].Add(v, w)
				}
			}
		}
		return nil
	})
	for part := range tallies {
		s.addBlanks(blanks[part])
		for j := range tallies[part] {
			s.features[j].AddTally(&tallies[part][j])
			for k, c := range counts[part][j] {
				s.features[j].Weights[k] += c.weight
				s.features[j].Counts[k] += c.rows
			}
		}
	}
	return err
}
