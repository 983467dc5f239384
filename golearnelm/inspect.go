package golearnelm

import (
	"slices"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/pipeline"
)

// inspect notes what in the rows would spoil a fit, and returns the rows to fit.
func (j *job) inspect(set *pipeline.Set) *pipeline.Set {
	j.report.Rows = set.Total
	if classes := len(set.Schema.Classes); classes > 20 && 2*classes > set.Total {
		j.note("%q has %d classes in only %d rows; for a quantity, use a regressor", set.Schema.Targets[0], classes, set.Total)
	}
	if j.Scaling == StandardScaling {
		j.noteOutliers(set)
	}
	if j.space.Fixed() || j.folds != nil {
		return set
	}
	merged := set.WithoutCopies()
	if merged != set {
		j.note("%d rows are copies of others, so validation held each row out together with its copies", set.Rows-merged.Rows)
	}
	return merged
}

// noteOutliers names the features whose ordinary values the scaling has squeezed
// together, because a few others are far away.
func (j *job) noteOutliers(set *pipeline.Set) {
	const rows, narrow = 100, 0.05
	x, input := set.Some(rows).X, 0
	var names []string
	for _, f := range set.Schema.Encoder.Features() {
		if len(f.Categories) > 0 {
			continue
		}
		values := dense.Clone(dense.Columns(x, input, input+1)).Data
		input++
		slices.Sort(values)
		n := len(values)
		if values[n/4] < values[n-1-n/4] && values[n-1-n/20]-values[n/20] < narrow {
			names = append(names, f.Name)
		}
	}
	if len(names) > 0 {
		j.note("a few extreme values set the scale of %d of the features, such as %q, so the model can hardly tell their other values apart; "+
			"make wrong values missing, or take logarithms", len(names), names[0])
	}
}
