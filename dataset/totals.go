package dataset

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

func (c *column) isTotalsLabel(text []byte) bool {
	if len(text) < len("sum") || len(text) > len("grand total:") || text[0] < 'A' {
		return false
	}
	label := bytes.TrimSuffix(text, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "sum"}, func(word string) bool {
		return bytes.EqualFold(label, []byte(word))
	}) && !c.listed[string(text)]
}

// A total adds up a column, as it reads with one decimal mark.
type total struct {
	sum  float64
	rows int
}

// findTotals sets t.totalsLine if the last row, which is labelled as totals, has
// the sum of a column, and nothing but sums and means.
func (t *table) findTotals(ctx context.Context, line int) error {
	const marks = ".,"
	totals := make([][len(marks)]total, len(t.columns))
	sums, others := 0, 0
	_, err := t.eachRow(ctx, func(r *layout.Row) error {
		for j, text := range r.Cells {
			number, _ := cell.CutUnit(text)
			var isNumber, isSum, isMean bool
			for k := range marks {
				v, ok := cell.ParseNumber(number, marks[k])
				switch total := &totals[j][k]; {
				case !ok || t.columns[j].isMissing(text):
				case r.Line < line:
					total.sum, total.rows = total.sum+v, total.rows+1
				default:
					isNumber, isSum, isMean = true, isSum || total.hasSum(v), isMean || total.hasMean(v)
				}
			}
			if isSum {
				sums++
			} else if isNumber && !isMean {
				others++
			}
		}
		return nil
	})
	if sums > 0 && others == 0 {
		t.totalsLine = line
		t.notes.Add("skipped line %d, a row of totals", line)
	} else {
		t.notes.Add("line %d is labelled as totals, but is read as data, since its numbers are not the totals", line)
	}
	return err
}

// hasSum takes no zero for a sum. It allows for the rounding of v and, if that has
// a fraction, of the cells: a spreadsheet adds up more digits than it shows.
func (t total) hasSum(v float64) bool {
	tolerance := lastPlace(v) / 2
	if v != math.Trunc(v) {
		tolerance *= 1 + math.Sqrt(float64(t.rows))
	}
	return v != 0 && math.Abs(t.sum-v) <= tolerance+1e-12*math.Abs(v)
}

func (t total) hasMean(v float64) bool {
	return math.Abs(t.sum/float64(t.rows)-v) <= min(lastPlace(v)/2, math.Abs(v)/100)
}

func lastPlace(v float64) float64 { return math.Pow10(-decimalsOf(v, 0)) }
