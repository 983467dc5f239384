package dataset

import (
	"context"
	"fmt"
	"strings"
)

// inferTypes decides, from all its cells, each column's kind and how to convert it.
func (t *table) inferTypes(ctx context.Context) error {
	end, err := t.scanAll(ctx)
	if err != nil {
		return err
	}
	for _, c := range t.columns {
		if err := t.inferKind(c); err != nil {
			return err
		}
	}
	if err := t.inferDecimalMarks(); err != nil {
		return err
	}
	t.noticeLeftOut()
	return t.checkEnding(end)
}

// isMixed reports whether a column has values (numbers or dates), but too many
// other cells for those to be strays: more than one, and more than one in twenty.
func (p *profile) isMixed() bool {
	values := p.count[p.commonestValue()]
	others := p.filled() - values
	return values > 0 && p.patterned < p.filled() && (others >= values || others > max(1, p.filled()/20))
}

func (t *table) inferKind(c *column) error {
	p := &c.seen
	usual := p.commonestValue()
	switch {
	case !c.isKept():
		c.kind = c.apparentKind()
	case c.want == wantAnything && p.filled() == 0:
		if c.kind = Numeric; c.role == RoleFeature {
			c.leaveOut("empty")
		}
	case c.want < wantText && p.filled() > 0 && p.patterned == p.filled():
		c.kind, c.dates = Date, c.offered
		if p.eitherOrder.found() && c.offered != t.settings.dates {
			t.notice(fmt.Sprintf("%v is read as %s, as in training; the date-format option names another pattern", c, quote(c.dates.text)))
		}
	case c.want >= wantText, c.want == wantAnything && p.count[usual] == 0:
		return t.inferCategories(c)
	case p.count[usual] < p.filled():
		return t.strayError(c, p)
	case usual == formDate || c.dates.layout != "":
		return t.inferDates(c)
	case c.dated && p.filled() > 0:
		return fmt.Errorf("%v has numbers that are not all dates of the pattern %s, and the model was trained on dates; "+
			"set the date-format option or, if they count days as a spreadsheet does, name the column in the numeric option", c, quote(c.offered.text))
	case p.infinite.found():
		return c.cellError(p.infinite, "is infinite or too large; correct it, or add it to the missing option")
	default:
		if c.kind, c.hasUnit = Numeric, usual == formQuantity; c.hasUnit {
			t.notice(fmt.Sprintf("%v is read as numbers, without the unit %s", c, quote(p.unit)))
		}
	}
	return nil
}

// apparentKind is the kind to report for a column that is not converted.
func (c *column) apparentKind() Kind {
	p := &c.seen
	switch usual := p.commonestValue(); {
	case 2*p.count[usual] < p.filled() && p.looksLikeIDs():
		return Text
	case 2*p.count[usual] < p.filled():
		return Categorical
	case usual == formDate:
		return Date
	}
	return Numeric
}

// strayError reports the first cell that is not of the column's usual form.
func (t *table) strayError(c *column, p *profile) error {
	usual := p.commonestValue()
	stray := p.firstOtherThan(usual)
	complaint := "is not a number"
	switch {
	case usual == formQuantity:
		complaint += " with the unit " + quote(p.unit)
	case c.dates.layout != "":
		complaint = "is not a date in the declared format"
	case usual == formDate:
		complaint = "is not a date like " + quote(p.first[formDate].text)
	}
	switch {
	case c.want != wantNumbers:
		complaint += fmt.Sprintf(", as %d of the column's %d values are; correct it, add it to the missing option, or name the column in the categorical or ignore option", p.count[usual], p.filled())
	case t.settings.schema != nil && c.role == RoleTarget:
		complaint += "; correct it, add it to the missing option or, to predict without the target, name the column in the ignore option"
	case t.settings.schema != nil:
		complaint += ", as the model needs; correct it, or add it to the missing option"
	default:
		complaint += "; correct it, or add it to the missing option"
	}
	if t.format == formatCSV && !t.named && stray.line == t.dataAfter+1 {
		complaint += "; if this line holds the column names, set the header option"
	}
	return c.cellError(stray, complaint)
}

func (t *table) inferDates(c *column) error {
	if p := &c.seen; c.dates.layout == "" {
		layouts := p.layouts()
		if len(layouts) > 1 && p.eitherOrder.found() {
			return c.cellError(p.eitherOrder, "may have the day or the month first; set the date-format option, such as dd/MM/yyyy or MM/dd/yyyy")
		}
		if c.dates = layouts[0].pattern(); t.settings.schema != nil && !c.dated {
			t.notice(fmt.Sprintf("%v has dates, which are read as days since 1899, but the model may need other numbers", c))
		}
	}
	if c.kind = Date; c.dates.layout.hasShortYear() {
		t.notice(fmt.Sprintf("%v has years of two digits, which are read as 1969 to 2068", c))
	}
	return nil
}

// inferDecimalMarks takes each numeric column's mark from its own numbers or,
// if they all could have either, as "1,234" could, from the other columns.
func (t *table) inferDecimalMarks() error {
	var numeric []*column
	var anyPoint, anyComma bool
	for _, c := range t.keptColumns() {
		if c.kind == Numeric {
			numeric = append(numeric, c)
			anyPoint, anyComma = anyPoint || c.seen.point.found(), anyComma || c.seen.comma.found()
		}
	}
	// Without a sign of decimal commas, "1.234" is what it seems.
	doubt := anyComma || t.separator == ';' || t.settings.schema != nil && t.settings.schema.DecimalComma
	for _, c := range numeric {
		p := &c.seen
		plain := strings.Contains(p.eitherMark.text, ".") && !doubt
		switch {
		case t.decimal != 0:
			c.decimal = t.decimal
		case p.point.found() && p.comma.found():
			first, second := p.point, p.comma
			if second.line < first.line {
				first, second = second, first
			}
			return c.cellError(second, fmt.Sprintf("has another decimal mark than %s on line %d; correct one, or name the column in the categorical option", quote(first.text), first.line))
		case p.comma.found():
			c.decimal = ','
		case p.point.found(), !p.eitherMark.found(), plain, anyPoint && !anyComma:
			c.decimal = '.'
		case anyComma && !anyPoint && (t.separator != ',' || strings.Contains(p.eitherMark.text, ",")):
			c.decimal = ','
		default:
			return c.cellError(p.eitherMark, "may have a decimal mark or a mark between thousands; set the decimal option")
		}
	}
	return nil
}

// noticeLeftOut reports, for each reason, the columns that the user did not ask
// to leave out.
func (t *table) noticeLeftOut() {
	var reasons []string
	columns := map[string][]*column{}
	for _, c := range t.withRole(RoleLeftOut, RoleRowNames) {
		if c.reason == reasonIgnored {
			continue
		}
		if columns[c.reason] == nil {
			reasons = append(reasons, c.reason)
		}
		columns[c.reason] = append(columns[c.reason], c)
	}
	for _, reason := range reasons {
		t.notice(fmt.Sprintf("left out %s (%s)", listNames(columns[reason]), reason))
	}
}
