package sparsemodel

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/structs"
)

// A boundField turns one field of a struct into a feature's cell.
type boundField struct {
	structs.Field
	feature   field
	isPlain   bool      // a number that is its own cell
	sentinels []float64 // numbers that stand for a missing one

	// The cells of a missing value, of false and true, and of the known categories.
	missing  float64
	truths   [2]float64
	byText   categoryIndex[string]
	byNumber categoryIndex[int64]
}

// bindField checks a field against feature j. An error says what the feature is.
func (m *Model) bindField(j int, f structs.Field) (boundField, error) {
	b := boundField{Field: f, feature: m.fields[j]}
	b.sentinels = b.feature.reading.Sentinels()
	b.missing, _, _ = b.feature.read(nil, cell.Unknown)
	reading, isNumber := b.feature.reading, f.Kind == structs.Int || f.Kind == structs.Uint || f.Kind == structs.Float
	switch {
	case b.feature.categories != nil:
		b.index(m.spec.Features[j].Categories)
		err := b.checkCategories(m.spec.Features[j].Categories)
		return b, err
	case !reading.Dates.IsZero():
		if f.Kind != structs.Time && f.Kind != structs.String && (!isNumber || !reading.Dates.IsUnix()) {
			return b, errors.New("is a date")
		}
	case isNumber:
		b.isPlain = len(b.sentinels) == 0
	case f.Kind != structs.String || reading.Unit == "" && !reading.Quoted:
		return b, errors.New("is a number")
	}
	return b, nil
}

// checkCategories refuses a type whose values spell none of the categories.
func (b *boundField) checkCategories(categories []string) error {
	known := slices.DeleteFunc(slices.Clone(categories), func(c string) bool { return cell.IsMissing([]byte(c)) })
	spells := func(is func([]byte) bool) bool {
		return len(known) == 0 || slices.ContainsFunc(known, func(c string) bool { return is([]byte(c)) })
	}
	var fits bool
	switch b.Kind {
	case structs.String:
		fits = true
	case structs.Int, structs.Uint, structs.Float:
		fits = spells(cell.IsNumber)
	case structs.Time:
		fits = spells(cell.IsDate)
	case structs.Bool:
		for i, word := range []string{"false", "true"} {
			v, unseen, _ := b.feature.read(nil, word)
			b.truths[i], fits = v, fits || !unseen || len(known) == 0
		}
	}
	if !fits {
		return fmt.Errorf("has the categories %s", cell.QuoteList(known))
	}
	return nil
}

// index lets the field find the known categories without spelling a number or trying a variant.
func (b *boundField) index(categories []string) {
	for i, category := range categories {
		if n, err := strconv.ParseInt(category, 10, 64); b.Kind == structs.Int && err == nil && strconv.FormatInt(n, 10) == category {
			b.byNumber.add(n, uint(n), i)
		} else if b.Kind == structs.String && category != "" {
			b.byText.add(category, hashEnds(category), i)
		}
	}
}

// quickCell returns the cell of a value, unless that takes reading it as text.
func (b *boundField) quickCell(v structs.Value) (_ float64, ok bool) {
	switch {
	case b.isPlain:
		return v.Number(b.Kind), true
	case b.Kind == structs.String && v.Text() == "":
		return 0, false
	case b.Kind == structs.String:
		return b.byText.find(v.Text(), hashEnds(v.Text()))
	case b.Kind == structs.Bool && v.Bool():
		return b.truths[1], true
	case b.Kind == structs.Bool:
		return b.truths[0], true
	case b.feature.categories == nil:
		return b.numberCell(v)
	case b.Kind == structs.Int:
		return b.byNumber.find(v.Int(), uint(v.Int()))
	}
	return 0, false
}

// numberCell is quickCell for a time, a Unix time, or a number that may stand for a missing one.
func (b *boundField) numberCell(v structs.Value) (x float64, ok bool) {
	dates := &b.feature.reading.Dates
	switch {
	case b.Kind == structs.Time:
		x, ok = dates.Time(v.Time()), !v.Time().IsZero()
	case dates.IsUnix():
		x, ok = dates.FromUnix(v.Number(b.Kind))
	default:
		x, ok = v.Number(b.Kind), true
	}
	if slices.Contains(b.sentinels, x) {
		return math.NaN(), true
	}
	return x, ok
}

// store sets cell j of a row by the text of a value.
func (b *boundField) store(row *rowBuffer, j int, v structs.Value) (err error) {
	if b.Kind == structs.String {
		row.cells[j], _, err = b.feature.read(row.cells, v.Text())
		return err
	}
	row.text = b.appendText(row.text[:0], v)
	row.cells[j], _, err = b.feature.read(row.cells, unsafe.String(unsafe.SliceData(row.text), len(row.text)))
	return err
}

// appendText spells a number or a time as package dataset does.
func (b *boundField) appendText(dst []byte, v structs.Value) []byte {
	switch {
	case b.Kind == structs.Int:
		return strconv.AppendInt(dst, v.Int(), 10)
	case b.Kind == structs.Uint:
		return strconv.AppendUint(dst, v.Uint(), 10)
	case b.Kind == structs.Time:
		return cell.AppendTime(dst, v.Time())
	case math.IsNaN(v.Float()):
		return dst
	}
	return cell.AppendNumber(dst, v.Float())
}

// A categoryIndex is a map from keys to cells, behind a small table that goes by a cheaper hash.
// A map alone would take a tenth of a small model's time for each category.
type categoryIndex[K comparable] struct {
	first *[indexSlots]indexEntry[K] // the first key of each hash
	rest  map[K]float64
}

const indexSlots = 64

type indexEntry[K comparable] struct {
	key  K
	cell float64
	used bool
}

func hashEnds(text string) uint {
	return uint(len(text)) + 3*uint(text[0]) + 7*uint(text[len(text)/2]) + 11*uint(text[len(text)-1])
}

func (x *categoryIndex[K]) add(key K, hash uint, category int) {
	if x.first == nil {
		x.first, x.rest = new([indexSlots]indexEntry[K]), map[K]float64{}
	}
	if e := &x.first[hash%indexSlots]; e.used {
		x.rest[key] = float64(category)
	} else {
		*e = indexEntry[K]{key, float64(category), true}
	}
}

func (x *categoryIndex[K]) find(key K, hash uint) (float64, bool) {
	if x.first == nil {
		return 0, false
	}
	if e := &x.first[hash%indexSlots]; e.used && e.key == key {
		return e.cell, true
	}
	cell, ok := x.rest[key]
	return cell, ok
}
