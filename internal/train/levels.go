package train

import (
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
