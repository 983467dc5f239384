package dataset

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/cell"
)

// KeepGoing goes with [ForModel]. A row that is malformed, or has a feature that cannot be
// read, is then no error: it keeps its place in the grids without its values, and
// [File.Faults] gives the cause. A target that cannot be read is missing.
func KeepGoing() Option { return func(s *settings) { s.KeepGoing = true } }

// Faults returns, for each row of [File.Grid], why [KeepGoing] could not read it, or ""
// if it could. An error ends the sequence.
func (f *File) Faults(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if f.table.unreadable == 0 {
			for range f.table.keptRows() {
				if !yield("", nil) {
					break
				}
			}
			return
		}
		_, err := f.table.eachRow(ctx, func(r *layout.Row) error {
			var cause string
			if r.Fault != nil {
				cause = r.Fault.Error()
			}
			if !yield(cause, nil) {
				return errStop
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStop) {
			yield("", inFile(f.name, err))
		}
	}
}

// screenColumns finds the columns that would be refused as a whole, and reports whether there
// are any. From then on, each of their cells is judged alone, as in a model's record.
func (t *table) screenColumns() bool {
	if !t.settings.KeepGoing {
		return false
	}
	trial := inference{settings: t.settings, head: t.head, notes: new(layout.Notes)}
	numbers := slices.DeleteFunc(t.columns.kept(), func(c *column) bool { return c.Type != layout.Numbers })
	copies := make(columns, len(numbers))
	for i, c := range numbers {
		copies[i] = new(*c)
		copies[i].Column = new(*c.Column)
		if trial.inferKind(copies[i]) != nil {
			c.screen = t.likelyReading(c)
		}
	}
	marksFail := trial.inferDecimalMarks(copies) != nil
	for _, c := range numbers {
		if p := &c.seen; marksFail && (p.EitherMark.Found() || p.Point.Found() && p.Comma.Found()) {
			c.screen = t.likelyReading(c)
		}
	}
	return slices.ContainsFunc(numbers, func(c *column) bool { return c.screen != nil })
}

// likelyReading returns the model's reading of a column, but for what most cells contradict.
func (t *table) likelyReading(c *column) *cell.Reading {
	p, trained := &c.seen, t.settings.schema
	r := &cell.Reading{Missing: c.missing, Unit: c.trainedUnit, DecimalComma: trained.DecimalComma, Grouped: trained.Grouped}
	switch {
	case t.head.Decimal != 0:
		r.DecimalComma, r.Grouped = t.head.Decimal == ',', true
	case p.Point.Found() != p.Comma.Found():
		r.DecimalComma, r.Grouped = p.Comma.Found(), true
	}
	if p.CommonestValue() == profile.Quantity {
		r.Unit = cmp.Or(r.Unit, p.Unit)
	}
	switch patterns := p.Patterns(); {
	case !c.Dates.IsZero():
		r.Dates = c.Dates
	case p.CommonestValue() == profile.Date && p.Count[profile.Date] > p.Patterned && (len(patterns) == 1 || !p.EitherOrder.Found()):
		r.Dates = patterns[0]
	case c.dated && p.CommonestValue() == profile.Number && !p.Unix.InPlaceOf(c.offered).IsZero():
		r.Dates = p.Unix.InPlaceOf(c.offered)
	case c.dated || p.Patterned > 0:
		r.Dates = c.offered
	}
	return r
}

// screenRow checks the cells of the screened columns, and empties a row that has a fault.
func (t *table) screenRow(r *layout.Row) {
	for i := 0; i < len(r.Cells) && r.Fault == nil && r.ColumnOf(i) < len(t.columns); i++ {
		c := t.columns[r.ColumnOf(i)]
		if _, isNumber := r.Number(i); c.screen == nil || isNumber && c.screen.Dates.IsZero() {
			continue
		}
		switch v, err := c.screen.Number(r.Text(i)); {
		case err != nil && c.role == RoleFeature:
			r.Fault = c.cellError(profile.Sample{Line: r.Line, Text: string(r.Text(i))}, "%w", err)
		case err != nil:
			r.SetNumber(i, math.NaN())
		case c.screen.Dates.IsZero():
			r.SetNumber(i, v)
		}
	}
	if fault := r.Fault; fault != nil {
		r.Reset(r.Line, true)
		r.Fault = fault
	}
}
