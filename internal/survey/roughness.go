package survey

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// A roughness sums over the steps from each value of a column to the next: the squared change
// in the targets' means, what noise would make of that, and what codes would that held all of the
// targets' variance. A step counts by the rows behind it, as von Neumann's ratio has it.
type roughness struct{ steps, squares, noise, variance float64 }

// mostOutputs bounds the targets by which roughness is measured. Many classes share them.
const mostOutputs = 4

// A group is some rows, with the sums of their targets.
type group struct {
	rows float64
	sums [mostOutputs]float64
}

func (g *group) add(targets *[mostOutputs]float64) {
	g.rows++
	for k, y := range targets {
		g.sums[k] += y
	}
}

// roughnesses measures some features of the sample.
func (s *Survey) roughnesses(features []int) ([]roughness, error) {
	const mostRows = 1 << 16
	if len(features) == 0 {
		return nil, nil
	}
	columns := slices.Clone(features)
	for k := range min(len(s.targets), mostOutputs) {
		columns = append(columns, len(s.features)+k)
	}
	cells, err := s.sampledColumns(columns, 1+len(s.sample.index)/mostRows)
	if err != nil {
		return nil, err
	}
	targets := make([][mostOutputs]float64, cells.Cols)
	for k := range len(columns) - len(features) {
		for i, y := range dense.Row(cells, len(features)+k) {
			switch t := &s.targets[k]; {
			case s.task == table.Classification:
				targets[i][s.byValue[math.Float64bits(y)]%mostOutputs] = 1
			case t.Max > t.Min:
				targets[i][k] = (y - t.Mean) / (t.Max - t.Min)
			default:
				targets[i][k] = y
			}
		}
	}
	measured := make([]roughness, len(features))
	parallel.For(len(features), func(n int) { measured[n] = roughnessOf(dense.Row(cells, n), targets) })
	return measured, nil
}

// roughnessOf is zero unless the values are whole, and there are many that repeat.
func roughnessOf(values []float64, targets [][mostOutputs]float64) (r roughness) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		switch {
		case math.IsNaN(v):
		case v != math.Trunc(v):
			return r
		default:
			least, most = min(least, v), max(most, v)
		}
	}
	// Each value has a group, in ascending order. Values that lie close need not be sorted for that.
	place, places := func(v float64) int { return int(v - least) }, 0
	if span := most - least; span >= 0 && span < float64(len(values)) {
		places = int(span) + 1
	} else {
		sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
		dense.Sort(sorted)
		sorted = slices.Compact(sorted)
		if 2*len(sorted) > len(values) {
			return r
		}
		place, places = func(v float64) int { return dense.CountBelow(sorted, v) }, len(sorted)
	}
	groups, all, squares := make([]group, places), group{}, 0.0
	for i, v := range values {
		if math.IsNaN(v) {
			continue
		}
		groups[place(v)].add(&targets[i])
		all.add(&targets[i])
		for _, y := range &targets[i] {
			squares += y * y
		}
	}
	groups = slices.DeleteFunc(groups, func(g group) bool { return g.rows == 0 })
	distinct := float64(len(groups))
	if distinct <= FewCategories || all.rows < 2*distinct {
		return r
	}
	explained := func(g *group) (sum float64) {
		for _, y := range g.sums {
			sum += y * y / g.rows
		}
		return sum
	}
	within := squares
	for i := range groups {
		within -= explained(&groups[i])
	}
	for i := range groups[1:] {
		a, b := &groups[i], &groups[i+1]
		rows := a.rows * b.rows / (a.rows + b.rows)
		for k := range a.sums {
			change := b.sums[k]/b.rows - a.sums[k]/a.rows
			r.squares += rows * change * change
		}
		r.variance += 2 * rows * (squares - explained(&all)) / all.rows
	}
	r.steps = distinct - 1
	r.noise = r.steps * max(within, 0) / (all.rows - distinct)
	return r
}
