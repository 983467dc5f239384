package dataset

import (
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/profile"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// An inference decides, from the profile of a column, its kind and how to
// convert its cells.
type inference struct {
	settings *settings
	head     *layout.Layout
	notes    *layout.Notes
	sparse   bool // the grids are, and so hold no text
}

func (in inference) inferTypes(all columns) error {
	for _, c := range all {
		if err := in.inferKind(c); err != nil {
			return err
		}
		if c.Instants || c.dated && c.offered.IsUTC() {
			c.Dates = c.Dates.InUTC()
		}
	}
	if err := in.inferDecimalMarks(all.kept()); err != nil {
		return err
	}
	in.noticeLeftOut(all.withRole(RoleLeftOut, RoleRowNames))
	return nil
}

func (in inference) inferKind(c *column) error {
	p := &c.seen
	usual := p.CommonestValue()
	switch {
	case !c.isKept():
		c.kind = c.apparentKind()
	case c.isText():
		c.kind = Text
	case c.Type == layout.Anything && p.Filled() == 0:
		c.kind = Numeric
		if c.role == RoleFeature {
			c.leaveOut("empty")
		}
	case c.Type < layout.Text && p.Filled() > 0 && p.Patterned == p.Filled():
		c.kind, c.Dates = Date, c.offered
		if p.EitherOrder.Found() && in.settings.dates.IsZero() {
			in.notes.Add("%v is read as %s, as in training; %v names another pattern", c, cell.Quote(c.Dates.String()), advice.Option("date-format"))
		}
	case c.Type >= layout.Text, c.Type == layout.Anything && p.Count[usual] == 0:
		return in.inferCategories(c)
	case c.trainedUnit != "" && p.Count[profile.Number]+p.Count[profile.Quantity] == p.Filled() && !p.Infinite.Found():
		c.kind, c.unit = Numeric, p.Unit // The model's unit may be left off some cells.
		return in.checkUnit(c)
	case p.Count[usual] < p.Filled():
		return in.strayError(c, p)
	case usual == profile.Date || !c.Dates.IsZero():
		return in.inferDates(c)
	case c.dated && usual == profile.Number && !p.Unix.InPlaceOf(c.offered).IsZero():
		c.kind, c.Dates = Date, p.Unix.InPlaceOf(c.offered)
		if !c.offered.IsUnix() {
			in.notes.Add("%v is read as milliseconds since 1970, with the hours of UTC", c)
		}
	case c.Type == layout.Anything && c.role == RoleFeature && usual == profile.Number && !p.Unix.Pattern(c.Name).IsZero():
		c.kind, c.Dates = Date, p.Unix.Pattern(c.Name)
		in.notes.Add("%v is read as Unix times; if it has plain numbers, name it in %v", c, advice.Option("numeric"))
	case c.dated && p.Filled() > 0:
		return advice.Errorf("%v has numbers that are not all dates of the pattern %s, and the model was trained on dates; "+
			"set %v or, if they count days as a spreadsheet does, name the column in %v",
			c, cell.Quote(c.offered.String()), advice.Option("date-format"), advice.Option("numeric"))
	case p.Infinite.Found():
		return c.cellError(p.Infinite, "is infinite or too large; correct it, or add it to %v", advice.Option("missing"))
	default:
		c.kind = Numeric
		if usual == profile.Quantity {
			c.unit = p.Unit
		}
		return in.checkUnit(c)
	}
	return nil
}

// checkUnit compares the unit of a numeric column with the model's.
func (in inference) checkUnit(c *column) error {
	switch {
	case c.unit != "" && c.trainedUnit == "" && in.settings.schema != nil:
		in.notes.Add("%v is read as numbers, without the unit %s; the model knows no unit for it, so check that training had that one", c, cell.Quote(c.unit))
	case c.unit != "" && c.trainedUnit == "":
		in.notes.Add("%v is read as numbers, without the unit %s", c, cell.Quote(c.unit))
	case c.unit != "" && c.unit != c.trainedUnit:
		return c.cellError(c.seen.First[profile.Quantity], "%w", cell.OtherUnit(c.unit, c.trainedUnit))
	case c.trainedUnit == "%" && c.seen.Count[profile.Number] > 0:
		first := c.seen.First[profile.Number]
		in.notes.Add("%v had percentages in training, so %s on %s is read as %s%%", c, cell.Quote(first.Text), c.line(first.Line), first.Text)
	}
	return nil
}

// apparentKind is the kind to report for a column that is not converted.
func (c *column) apparentKind() Kind {
	p := &c.seen
	switch usual := p.CommonestValue(); {
	case 2*p.Count[usual] < p.Filled() && p.LooksLikeIDs():
		return Text
	case 2*p.Count[usual] < p.Filled():
		return Categorical
	case usual == profile.Date:
		return Date
	}
	return Numeric
}

// strayError reports the first cell that is not of the column's usual form.
func (in inference) strayError(c *column, p *profile.Profile) error {
	usual := p.CommonestValue()
	stray := p.FirstOtherThan(usual)
	complaint := "is not a number"
	switch {
	case usual == profile.Quantity:
		complaint += " with the unit " + cell.Quote(p.Unit)
	case !c.Dates.IsZero():
		complaint = "is not a date in the declared format"
	case usual == profile.Date:
		complaint = "is not a date like " + cell.Quote(p.First[profile.Date].Text)
	}
	missing, ignore := advice.Option("missing"), advice.Option("ignore")
	var remedy error
	switch {
	case c.Type != layout.Numbers:
		remedy = advice.Errorf(", as %d of the column's %d values are; correct it, add it to %v, or name the column in %v",
			p.Count[usual], p.Filled(), missing, advice.Pair{First: "categorical", Link: "or", Second: ignore})
	case in.settings.schema != nil && c.role == RoleTarget:
		remedy = advice.Errorf("; correct it, add it to %v or, to predict without the target, name the column in %v", missing, ignore)
	case in.settings.schema != nil:
		remedy = advice.Errorf(", as the model needs; correct it, or add it to %v", missing)
	default:
		remedy = advice.Errorf("; correct it, or add it to %v", missing)
	}
	if in.head.Separator != 0 && !in.head.Named && stray.Line == in.head.DataAfter+1 {
		remedy = advice.Errorf("%w; if this line holds the column names, set %v", remedy, advice.Option("header"))
	}
	return c.cellError(stray, "%s%w", complaint, remedy)
}

func (in inference) inferDates(c *column) error {
	if p := &c.seen; c.Dates.IsZero() {
		if c.dated && c.offered.IsClock() {
			return c.cellError(p.First[profile.Date], "is a date, but the model was trained on times of day")
		}
		patterns := p.Patterns()
		if len(patterns) > 1 && p.EitherOrder.Found() {
			return c.cellError(p.EitherOrder, "may have the day or the month first; set %v, such as dd/MM/yyyy or MM/dd/yyyy", advice.Option("date-format"))
		}
		c.Dates = patterns[0]
		switch {
		case c.dated && p.EitherOrder.Found():
			in.notes.Add("%v does not fit the pattern %s, so all its dates are read as %s, even %s on %s",
				c, cell.Quote(c.offered.String()), cell.Quote(c.Dates.String()), cell.Quote(p.EitherOrder.Text), c.line(p.EitherOrder.Line))
		case in.settings.schema != nil && !c.dated:
			in.notes.Add("%v has dates, which are read as days since 1899, but the model may need other numbers", c)
		}
	}
	c.kind = Date
	if c.Dates.HasShortYear() {
		in.notes.Add("%v has years of two digits, which are read as 1969 to 2068", c)
	}
	return nil
}

// inferDecimalMarks takes each numeric column's mark from its own numbers or,
// if they all could have either, as "1,234" could, from the other columns.
func (in inference) inferDecimalMarks(kept columns) error {
	var numeric []*column
	var anyPoint, anyComma bool
	for _, c := range kept {
		if c.kind == Numeric {
			numeric = append(numeric, c)
			anyPoint, anyComma = anyPoint || c.seen.Point.Found(), anyComma || c.seen.Comma.Found()
		}
	}
	var trained cell.Reading
	if s := in.settings.schema; s != nil {
		trained = cell.Reading{DecimalComma: s.DecimalComma, Grouped: s.Grouped}
	}
	// Without a sign of decimal commas, "1.234" is what it seems.
	doubt := anyComma || in.head.Separator == ';' || trained.DecimalComma
	for _, c := range numeric {
		p := &c.seen
		plain := strings.Contains(p.EitherMark.Text, ".") && !doubt
		switch {
		case in.head.Decimal != 0:
			c.decimal = in.head.Decimal
		case p.Point.Found() && p.Comma.Found():
			first, second := p.Point, p.Comma
			if second.Line < first.Line {
				first, second = second, first
			}
			return c.cellError(second, "has another decimal mark than %s on %s; correct one, or name the column in %v",
				cell.Quote(first.Text), c.line(first.Line), advice.Option("categorical"))
		case p.Comma.Found():
			c.decimal = ','
		case p.Point.Found(), !p.EitherMark.Found(), plain, anyPoint && !anyComma:
			c.decimal = '.'
		case anyComma && !anyPoint && (in.head.Separator != ',' || strings.Contains(p.EitherMark.Text, ",")):
			c.decimal = ','
		case (trained.DecimalComma || trained.Grouped) && trained.Explains([]byte(p.EitherMark.Text)):
			c.decimal = trained.Mark()
		default:
			return c.cellError(p.EitherMark, "may have a decimal mark or a mark between thousands; set %v", advice.Option("decimal"))
		}
	}
	return nil
}

// noticeLeftOut reports, for each reason, the columns that the user did not ask
// to leave out.
func (in inference) noticeLeftOut(leftOut columns) {
	var reasons []string
	byReason := map[string]columns{}
	for _, c := range leftOut {
		if c.reason == reasonIgnored {
			continue
		}
		if byReason[c.reason] == nil {
			reasons = append(reasons, c.reason)
		}
		byReason[c.reason] = append(byReason[c.reason], c)
	}
	for _, reason := range reasons {
		in.notes.Add("left out %s (%s)", byReason[reason], reason)
	}
}
