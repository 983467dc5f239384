package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/golearnelm/elm/internal/data/cell"
)

// A kind is what a cell's stored value means.
type kind uint8

const (
	text       kind = iota
	sharedText      // in the workbook's table of strings
	truth
	number
	percentage
	date
	clock // a time of day
)

func kindOfCell(cellType string, style int, styles []kind) kind {
	switch {
	case cellType == "s":
		return sharedText
	case cellType == "b":
		return truth
	case cellType != "" && cellType != "n":
		return text
	case style >= 0 && style < len(styles):
		return styles[style]
	}
	return number
}

// kindsOfStyles returns the kind of a number in each style. Only its format makes it a date.
func (w *workbook) kindsOfStyles() (kinds []kind) {
	if w.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if w.Styles.NumFmts != nil {
		for _, f := range w.Styles.NumFmts.NumFmt {
			codes[f.NumFmtID] = f.FormatCode
		}
	}
	for _, style := range w.Styles.CellXfs.Xf {
		id := *cmp.Or(style.NumFmtID, new(int))
		kinds = append(kinds, kindOfFormat(cmp.Or(codes[id], builtInFormat(id))))
	}
	return kinds
}

// builtInFormat returns a format of the same kind as one that ECMA-376 numbers.
func builtInFormat(id int) string {
	switch {
	case id == 9, id == 10:
		return "0%"
	case 18 <= id && id <= 21, id == 45, id == 47, id == 32, id == 33:
		return "h:mm"
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return "yyyy-mm-dd"
	}
	return "0"
}

var (
	// elapsed matches the formats of durations, which stay numbers of days.
	elapsed = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	// decoration matches what in a format says nothing of the value.
	decoration = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general`)
)

func kindOfFormat(code string) kind {
	code = strings.ToLower(code)
	switch fields := decoration.ReplaceAllString(code, ""); {
	case elapsed.MatchString(code):
		return number
	case strings.ContainsAny(fields, "yd"):
		return date
	case strings.ContainsAny(fields, "hs"):
		return clock
	case strings.Contains(fields, "m"):
		return date
	case strings.Contains(fields, "%"):
		return percentage
	}
	return number
}

// asCSV writes a sheet with a line for each row.
func (w *workbook) asCSV(ctx context.Context, s *sheet) ([]byte, error) {
	rows, err := w.Rows(s.name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var content bytes.Buffer
	out, record, spell := csv.NewWriter(&content), make([]string, s.width), w.newSpeller()
	for i, cells := range s.rows {
		if !rows.Next() {
			return nil, fmt.Errorf("row %d cannot be read", i+1)
		}
		values, err := rows.Columns()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(cells, func(c filled) bool { return c.kind == sharedText }) && len(w.SharedStrings.SI) == 0 {
			return nil, errors.New("its table of strings is missing")
		}
		clear(record)
		for _, c := range cells {
			if int(c.column) < len(values) {
				record[c.column] = spell.cell(c.kind, values[c.column])
			}
		}
		if err := out.Write(record); err != nil {
			return nil, err
		}
	}
	out.Flush()
	return content.Bytes(), out.Error()
}

// A speller writes stored values as the cells of a CSV file.
type speller struct {
	epoch       time.Time // from which dates are counted
	mark        string
	percentages bool // are written as they are shown, since the model learnt them so
}

func (w *workbook) newSpeller() speller {
	s := speller{time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), string(cmp.Or(w.hints.Decimal, '.')), w.hints.Percentages}
	if props, _ := w.GetWorkbookProps(); props.Date1904 != nil && *props.Date1904 {
		s.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return s
}

func (s speller) cell(k kind, stored string) string {
	const maxDays = 2_958_466 // the year 10,000
	v, ok := cell.ParsePlain([]byte(stored), '.')
	switch {
	case k == text, k == sharedText, !ok:
		return stored
	case k == truth:
		return strconv.FormatBool(v != 0)
	case k == clock && 0 <= v && v < 1:
		return s.time(v).Format("15:04:05.999")
	case (k == date || k == clock) && math.Abs(v) < maxDays:
		return string(cell.AppendTime(nil, s.time(v)))
	case k == percentage && s.percentages:
		shown, _ := strconv.ParseFloat(strconv.FormatFloat(100*v, 'e', 14, 64), 64)
		return s.number(shown) + "%"
	case strings.Trim(stored, "-0123456789") == "": // A long code keeps its digits.
		return stored
	}
	return s.number(v)
}

// time rounds to the millisecond, which is as fine as a spreadsheet counts.
func (s speller) time(days float64) time.Time {
	const millisecondsPerDay = 24 * 60 * 60 * 1000
	return time.UnixMilli(s.epoch.UnixMilli() + int64(math.Round(days*millisecondsPerDay))).UTC()
}

// number never writes just three decimals, which could be taken for thousands.
func (s speller) number(v float64) string {
	whole, fraction, found := strings.Cut(string(cell.AppendNumber(nil, v)), ".")
	switch {
	case !found:
		return whole
	case len(fraction) == 3:
		fraction += "0"
	}
	return whole + s.mark + fraction
}
