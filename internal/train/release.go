package train

import (
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
)

// releaseInput lets go of the rows as they were given, and of their scores, if the set has all
// that the rest of the fit needs. Unless the caller keeps them, they then take no memory while the
// layer trains. A regressor reads them again, for its totals and its intervals.
func (r *run) releaseInput(set *survey.Set) error {
	const leastRows = 1 << 15 // fewer are not worth a copy of the digest's sample
	if set.Stream != nil || set.Rows < leastRows || r.schema.Task() == table.Regression {
		return nil
	}
	r.Input.Table, r.Input.Source = nil, nil
	r.survey.ReleaseRows()
	return r.digest.ReleaseRows(r.ctx)
}
