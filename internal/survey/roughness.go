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
	if slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) }) {
		return r
	}
	var groups []group // of each value, in ascending order
	all, squares, last := group{}, 0.0, math.NaN()
	for _, i := range dense.OrderOf(values) {
		if math.IsNaN(values[i]) {
			continue
		}
		if values[i] != last {
			groups, last = append(groups, group{}), values[i]
		}
		groups[len(groups)-1].add(&targets[i])
		all.add(&targets[i])
		for _, y := range &targets[i] {
			squares += y * y
		}
	}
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
