package train

import (
	"context"
	"maps"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// A sparseMethod can leave sparse rows sparse. Other methods get them whole.
type sparseMethod interface {
	// forSparse adapts the method's job to such rows.
	forSparse(*Job)
}

// suit adapts the job to its targets, and to sparse rows if the first table of any rank has them.
func (j *Job) suit(ctx context.Context, first table.Table) error {
	defer func() { j.Input.Robust = j.Rules.Scaling == encode.Robust }()
	if first != nil {
		_, targets, _ := j.Input.Roles(first) // the survey reports what is wrong with the roles
		j.labels = j.Input.TaskOf(targets) == table.MultiLabel
	}
	ranks := []float64{0}
	if s := table.SparseOf(first); s != nil {
		ranks[0], j.rowCells = 1, float64(s.Cells.Filled())/float64(max(s.Rows(), 1))
	}
	if j.Input.Group.Size() > 1 {
		if err := j.Input.Group.AllReduce(ctx, ranks); err != nil {
			return err
		}
	}
	if ranks[0] == 0 {
		return nil
	}
	// At unit variance a rare column would outweigh all the others in its few rows.
	if j.Rules.Scaling == encode.Robust {
		j.Rules.Scaling, j.Record = encode.Unscaled, maps.Clone(j.Record)
		j.Record["scaling"] = "none"
	}
	if m, ok := j.Method.(sparseMethod); ok {
		m.forSparse(j)
	}
	return nil
}

// forSparse leaves the rows sparse, unless they are to be neurons.
func (d Drawn) forSparse(j *Job) { j.Input.Sparse = !d.Layer.FromRows() }

func (m Descent) forSparse(j *Job) {
	if !m.AllWeights {
		m.Drawn.forSparse(j)
	}
}
