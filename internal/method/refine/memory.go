package refine

import (
	"math"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/survey"
)

// A Size counts a job's data, on one rank. Inputs is the number of numeric columns and
// of the others' categories. Dates counts the columns that may bring a calendar.
type Size struct{ Rows, Sample, Columns, Dates, Inputs, Outputs, Neurons, Trials float64 }

// Floats returns the memory that a fit takes beside its sample, generously, in units of
// eight bytes.
func (s Size) Floats() float64 {
	tables := s.Columns + (dateTables-1)*s.Dates
	ramps := tables * float64(2*bins(int(s.Rows), int(s.Columns), tuning.Default().BinsPerRoot))
	table := ramps + min(s.Inputs, s.Columns*mostCategories) + 2*s.Columns + s.Outputs
	members := math.Ceil(s.Neurons / lookup.Width)
	lists := 1.0
	if s.Sample < s.Rows {
		lists += windowSamples
	}
	if s.Dates > 0 {
		lists *= 2 // each row is there undated too
	}
	rows := lists * s.Sample * (2*tables + s.Outputs + 3 + members)
	pooled := survey.SortedFloats(s.Sample, s.Columns)
	pruning := (2*s.Neurons+blockRows+4*s.Outputs)*s.Neurons + 3*table*s.Neurons
	linked := min(s.Columns, mostLinkables)
	links := (min(s.Sample, 2*float64(linkRows(int(linked))))+2*linked)*(linked+s.Outputs) + s.Sample*s.Outputs
	return rows + pooled + links + pruning + max(members, 2*s.Trials)*table*trainer.TableFloats
}
