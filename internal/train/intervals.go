package train

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// heldRows returns the listed held-out rows of target k, in its own units. It skips any whose
// prediction has overflowed, and returns the places of the others in the list.
func (r *run) heldRows(held *survey.HeldOut, k int, list []int) (rows []interval.Row, places []int) {
	offset, scale := r.schema.Offset[k], r.schema.Scale[k]
	rows, places = make([]interval.Row, 0, len(list)), make([]int, 0, len(list))
	for place, i := range list {
		t, score := dense.Row(held.T, i)[k]*scale+offset, dense.Row(held.Scores, i)[k]*scale+offset
		if math.Abs(t) < 1e-12*math.Abs(offset) { // a zero that scaling has rounded
			t = 0
		}
		if math.Abs(score) <= encode.Limit {
			rows, places = append(rows, interval.Row{Actual: t, Predicted: score, Weight: held.W[i]}), append(places, place)
		}
	}
	return rows, places
}

// measure gives a regressor's candidate the spread of its held-out errors. Without held-out
// rows, it keeps the spreads that it has.
func (r *run) measure(c *candidate) error {
	if c.held == nil {
		return nil
	}
	var spreads []sparsemodel.Spread
	for k := range r.schema.Targets {
		rows, _ := r.heldRows(c.held, k, dense.Indexes(c.held.Len()))
		spread, ok, err := interval.Fit(r.ctx, r.Input.Group, rows)
		if err != nil || !ok {
			return err
		}
		spreads = append(spreads, sparsemodel.Spread(spread))
	}
	if len(c.reaches) == len(c.spreads) { // an update's were measured with the earlier spreads
		c.reaches = slices.Clone(c.reaches)
		for k, reach := range c.reaches {
			c.reaches[k] = sparsemodel.Reach(interval.Reach(reach).Following(interval.Spread(c.spreads[k]), interval.Spread(spreads[k])))
		}
	}
	c.spreads = spreads
	return nil
}

const (
	// reachRows is the sample in which a regressor should find held-out rows for its reaches.
	reachRows = 8192
	// With fewer than leastReachRows, each tail of the errors is too noisy to stand alone.
	leastReachRows = 100
)

// measureReach finds how the held-out errors of a regressor's solution depend on the rows' cells.
// An update has no cells to go by.
func (r *run) measureReach(s *solution) error {
	// Further features would cost more than the fit, and a wide table has few rows to spare.
	const mostFeatures, mostCategories = 128, 4096
	if s.held == nil || r.survey == nil {
		return nil
	}
	cells, err := r.survey.CellsOf(r.ctx, r.Input.Group, r.schema, s.held.Index, mostFeatures)
	if err != nil {
		return err
	}
	var reaches []sparsemodel.Reach
	for k := range r.schema.Targets {
		rows, places := r.heldRows(s.held, k, cells.Places)
		count := []float64{float64(len(rows))}
		if err := r.Input.Group.AllReduce(r.ctx, count); err != nil || count[0] < leastReachRows {
			return err
		}
		var columns []interval.Column
		for n, j := range cells.Features {
			if categories := len(r.schema.Encoder.Features()[j].Categories); categories <= mostCategories {
				columns = append(columns, interval.Column{Feature: j, Categories: categories, Values: dense.Pick(dense.Row(cells.Columns, n), places)})
			}
		}
		reach, err := interval.FitReach(r.ctx, r.Input.Group, rows, columns)
		if err != nil {
			return err
		}
		reaches = append(reaches, sparsemodel.Reach(reach))
	}
	s.reaches = reaches
	if s.path != nil {
		s.path[s.point].reaches = reaches
	}
	return nil
}

// renumberReaches has the reaches follow their categories to their places in a wider encoder.
func (l *learnt) renumberReaches(from, to *encode.Encoder) {
	l.reaches = slices.Clone(l.reaches)
	for k, old := range l.reaches {
		reach := interval.Reach(old).Clone()
		for _, f := range reach.Factors {
			for i := 0; f.Categorical && i < len(f.Knots); i++ {
				text := from.Features()[f.Feature].Categories[int(f.Knots[i])]
				f.Knots[i] = float64(slices.Index(to.Features()[f.Feature].Categories, text))
			}
		}
		l.reaches[k] = sparsemodel.Reach(reach)
	}
}
