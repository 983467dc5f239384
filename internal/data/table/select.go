package table

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
)

// Select returns a reader of the wanted columns, which it finds by name, and
// whose cells it translates to the wanted kinds and readings. A category that
// is not wanted reads as NaN, unless its column has a store. A row has [Width] cells.
func Select(t Table, wanted []Column) (Reader, error) {
	list, err := find(t.Columns(), wanted)
	if err != nil {
		return nil, err
	}
	type step struct {
		column    int
		translate func(float64) (float64, error)
	}
	var steps []step
	for k, j := range list {
		translate, err := translator(t, j, wanted[k])
		if err != nil {
			return nil, err
		}
		if translate != nil {
			steps = append(steps, step{k, translate})
		}
	}
	read, err := t.Reader(list)
	if err != nil {
		return nil, err
	}
	read = storingTexts(read, t.Columns(), list, wanted)
	if len(steps) == 0 {
		return read, nil
	}
	return func(dst []float64, row int) error {
		err := read(dst, row)
		for i := 0; i < len(steps) && err == nil; i++ {
			s := steps[i]
			if dst[s.column], err = s.translate(dst[s.column]); err != nil {
				err = fmt.Errorf("row %d, column %q: %w", row+1, wanted[s.column].Name, err)
			}
		}
		return err
	}, nil
}

// find returns the position of each wanted column. Names may differ as a file's header may.
func find(columns, wanted []Column) ([]int, error) {
	position := make(map[string]int, len(wanted))
	for _, want := range wanted {
		position[want.Name] = -1
	}
	for j := range columns {
		name := columns[j].Name
		switch earlier, ok := position[name]; {
		case ok && earlier >= 0:
			return nil, fmt.Errorf("the data has two columns named %q", name)
		case ok:
			position[name] = j
		}
	}
	list := make([]int, len(wanted))
	for k, want := range wanted {
		list[k] = position[want.Name]
	}
	if !slices.Contains(list, -1) {
		return list, nil
	}
	taken := map[int]string{}
	for k, j := range cell.Match(namesOf(wanted), namesOf(columns)) {
		name := wanted[k].Name
		if other, ok := taken[j]; j < 0 || ok && other != name {
			return nil, fmt.Errorf("the data has no column %q", name)
		}
		list[k], taken[j] = j, name
	}
	return list, nil
}

func namesOf(columns []Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

// translator returns the conversion of the cells of column j to those of the wanted
// one, or nil if they need none. Loaders guess types for each file, so numbers and
// their texts may stand for each other.
func translator(t Table, j int, to Column) (func(float64) (float64, error), error) {
	from := t.Columns()[j]
	switch {
	case to.Store != nil:
	case from.Categorical:
		return textTranslator(from, to), nil
	case to.Categorical:
		index := numberIndex(to)
		return func(v float64) (float64, error) { return index(v), nil }, checkUnfiltered(t, j, to.Categories, index)
	case from.Reading.Unit != to.Reading.Unit && from.Reading.Unit != "" && to.Reading.Unit != "":
		return nil, fmt.Errorf("column %q %w", to.Name, cell.OtherUnit(from.Reading.Unit, to.Reading.Unit))
	case from.Reading.Dates.IsUnix() && to.Trained && !to.IsDate():
		return func(v float64) (float64, error) { return from.Reading.Dates.ToUnix(v), nil }, nil
	case len(to.Reading.Missing) > 0 && len(from.Reading.Missing) == 0, to.Reading.Dates.IsUnix() && !from.IsDate():
		return func(v float64) (float64, error) { return to.Reading.Value(v), nil }, nil
	}
	return nil, nil
}

// textTranslator reads each category as a model reads a record's text.
func textTranslator(from, to Column) func(float64) (float64, error) {
	known := cell.NewCategories(to.Categories)
	values, errs := make([]float64, len(from.Categories)), make([]error, len(from.Categories))
	for i, text := range from.Categories {
		if to.Categorical {
			values[i], _ = to.Reading.Category(known, text)
			continue
		}
		var err error
		if values[i], err = to.Reading.Number([]byte(text)); err != nil {
			errs[i] = fmt.Errorf("%q %w", text, err)
		}
	}
	return func(v float64) (float64, error) {
		if !(v >= 0 && v < float64(len(values))) {
			return math.NaN(), nil
		}
		return values[int(v)], errs[int(v)]
	}
}

// numberIndex returns the function that finds a number among a column's categories.
func numberIndex(to Column) func(float64) float64 {
	known := cell.NewCategories(to.Categories)
	byValue := make(map[float64]float64)
	for _, text := range slices.Concat([]string{"0", "1"}, to.Reading.Missing, to.Categories) {
		v, err := strconv.ParseFloat(text, 64)
		if index, unseen := to.Reading.Category(known, text); err == nil && !unseen {
			byValue[v] = index
		}
	}
	missing, _ := to.Reading.Category(known, cell.Unknown)
	return func(v float64) float64 {
		if index, ok := byValue[v]; ok {
			return index
		}
		if math.IsNaN(v) {
			return missing
		}
		return cell.Unseen()
	}
}

// checkUnfiltered refuses numbers that are not meant as the categories: raw values
// for the bins of one of golearn's filters, or a filter's codes for words. A few new
// codes among known ones are only unseen categories.
func checkUnfiltered(t Table, j int, categories []string, index func(float64) float64) error {
	const sample, fewCodes = 1000, 4
	read, err := t.Reader([]int{j})
	v, rows := make([]float64, 1), min(t.Rows(), sample)
	unseen, misses := make(map[float64]bool), 0
	for i := 0; i < rows && err == nil; i++ {
		err = read(v, i)
		if !math.IsNaN(v[0]) && math.IsNaN(index(v[0])) {
			unseen[v[0]], misses = true, misses+1
		}
	}
	allWords := !slices.Equal(categories, []string{cell.Unknown}) && !slices.ContainsFunc(categories, func(text string) bool { return cell.IsNumber([]byte(text)) })
	if misses > 0 && areBins(categories) || 2*misses > rows && (len(unseen) > fewCodes || allWords && len(unseen) > 1) {
		return fmt.Errorf("column %q has numbers such as %v, but the model was trained on the categories %s; if a filter made one of the two, apply it to both",
			t.Columns()[j].Name, slices.Min(slices.Collect(maps.Keys(unseen))), cell.QuoteList(categories))
	}
	return err
}

// areBins recognises the labels of golearn's binning filters: numbers that are all
// padded to the same two or more decimals.
func areBins(categories []string) bool {
	decimals := func(text string) int {
		_, fraction, _ := strings.Cut(text, ".")
		return len(fraction)
	}
	for _, text := range categories {
		if !cell.IsNumber([]byte(text)) || decimals(text) < 2 || decimals(text) != decimals(categories[0]) {
			return false
		}
	}
	return len(categories) > 0
}
