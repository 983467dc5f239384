package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// level is the preparation of a job whose rows form series. The layer learns each target as a multiple
// of its level or, if it may be negative, as the difference from it.
func (m Refined) level(_ *run, job *refine.Job) (addition, error) {
	if m.series == nil {
		return addition{}, nil
	}
	levels := m.series.Levels(job.ScoutsOnly)
	table, err := level.NewTable(levels, namesOf(job.Columns))
	if err != nil {
		return addition{}, err
	}
	job.Columns[table.DateCell].Levelled = true
	job.Set = job.Set.Map(func(b survey.Block) survey.Block { return m.series.Departures(table, b) })
	return addition{
		spec: func(s *sparsemodel.Spec) { s.Levels = levels },
		held: func(held *survey.HeldOut) {
			for i := range held.Len() {
				table.Apply(dense.Row(held.Scores, i), dense.Row(held.X, i))
			}
		},
	}, nil
}

func namesOf(columns []refine.Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

// widenings compares the errors on a backtest's rows with the intervals that rows held out at random
// give, for each target. There are none unless some rows were held out.
func (m Refined) widenings(r *run, columns []refine.Column, random, later *survey.HeldOut) (list []sparsemodel.Widening, err error) {
	time, horizon := slices.Index(namesOf(columns), m.series.Time), m.series.Horizon()
	known := m.series.Forecastable(later.X)
	for k := range r.schema.Targets {
		rows, _ := r.heldRows(random, k, upTo(random.Len()))
		spread, ok, err := interval.Fit(r.ctx, r.Input.Group, rows)
		if err != nil || !ok {
			return nil, err
		}
		rows, places := r.heldRows(later, k, known)
		distances := make([]float64, len(rows))
		for n, place := range places {
			distances[n] = (dense.Row(later.X, known[place])[time] - m.series.Cut()) / horizon
		}
		start, growth, err := spread.Widening(r.ctx, r.Input.Group, rows, distances)
		if err != nil {
			return nil, err
		}
		list = append(list, sparsemodel.Widening{Start: start, Growth: growth, Horizon: horizon})
	}
	return list, nil
}

// upTo returns the numbers from 0 to n−1.
func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
