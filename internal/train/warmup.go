package train

import (
	"cmp"
	"maps"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
)

// A warmUp holds the rows of a model that began with too few to set its scaling and
// its settings by. Each time that they have doubled, they are fitted anew, which in
// all costs about twice the last fit. It is immutable.
type warmUp struct {
	rows survey.Kept
	// fitted is the number of rows at the last such fit.
	fitted int
	// record has the settings of that fit, before Auto was chosen.
	record Record
}

// A first fit begins a warm-up if it has fewer rows than these. Twenty tell a feature's
// deviation to a sixth, and a search needs more.
const leastScalingRows, leastSearchRows = 20, 100

// warmUpRows returns the number of rows that ends a warm-up. Auto's choices change
// little beyond 2000. Each update copies the rows, so there are fewer if they are wide.
func warmUpRows(rows survey.Kept) int {
	return min(max(1<<20/rows.RowCells(), 2*leastSearchRows), mostWarmUpRows)
}

const mostWarmUpRows = 2048

// beginWarmUp returns the warm-up of a first fit, or nil if it needs none.
func (d Drawn) beginWarmUp(r *run) (*warmUp, error) {
	least, total := leastSearchRows, r.survey.Total
	switch {
	case d.Fixed():
		least = leastScalingRows
	case len(r.schema.Classes) == 1: // a search has nothing to go by, as in the start of a sorted file
		least = mostWarmUpRows
	}
	if total >= least || r.Input.Group.Size() > 1 || r.Rules.Given != nil {
		return nil, nil
	}
	rows, err := r.survey.Kept()
	if err != nil || rows.Rows() < total || total >= warmUpRows(rows) {
		return nil, err
	}
	return &warmUp{rows, total, r.unchosen()}, nil
}

// unchosen returns the record of a job, with "auto" for a scaling that the rows decide.
func (j Job) unchosen() Record {
	record := maps.Clone(j.Record)
	if j.Input.Robust || j.Rules.Scaling == encode.Robust {
		record["scaling"] = "auto"
	}
	return record
}

// warm adds the job's rows to those of the warm-up. If it is time, it returns the new
// fit of them all, and otherwise nil.
func (u *update) warm(forget float64) (*Fitted, error) {
	w, job := *u.warmUp, u.run.Job
	job.Input = job.Input.After(w.rows, forget)
	job.Input.YesNo = u.schema.YesNo
	limit := warmUpRows(w.rows)
	found, err := survey.New(u.run.ctx, job.Input, nil, func(int) int { return limit })
	if err != nil {
		// The batch's own survey gives the cause with the right row number.
		_, cause := u.read(u.run.ctx, u.run.Input, nil, job.MaxMemory)
		return nil, cmp.Or(cause, err)
	}
	if w.rows, err = found.Kept(); err != nil {
		return nil, err
	}
	u.warmUp = &w
	if found.Rows < min(2*w.fitted, limit) {
		return nil, nil
	}
	f, err := job.Fit(u.run.ctx)
	if err != nil {
		return nil, err
	}
	w.fitted, w.record, f.statistics.warmUp = found.Rows, job.unchosen(), &w
	if found.Rows >= limit {
		f.statistics.warmUp = nil
	}
	return f, nil
}

func (s *Statistics) layoutWarmUp(c *wire.Codec) {
	var w warmUp
	if s.warmUp != nil {
		w = *s.warmUp
	}
	c.Int(&w.fitted)
	c.Map((*map[string]string)(&w.record))
	w.rows.Layout(c)
	if s.warmUp == nil && w.rows.Rows() > 0 {
		for j, column := range w.rows.Columns {
			w.rows.Columns[j].Reading = s.schema.Readings.Of(column.Name)
		}
		s.warmUp = &w
	}
}
