package train

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/method/words"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// A treatment is what becomes of a column. The zero value leaves it as it is.
type treatment struct {
	leftOut bool
	// hashed makes a text the number that is its key, of which a survey need keep no list.
	hashed bool
	// scored makes a text missing unless it is listed.
	scored bool
	listed words.Vocabulary
	cased  bool // letter case tells the keys apart
}

// A recoding changes the tables of an input.
type recoding struct {
	treatments map[string]treatment
	scores     *scores // nil if there are none
	// So many rows have been hashed, with about so many bytes of text.
	rows, bytes float64
}

func (c *recoding) meanBytes() float64 { return c.bytes / max(c.rows, 1) }

// leavesOut counts the columns that are left out.
func (c *recoding) leavesOut() (n int) {
	for _, t := range c.treatments {
		if t.leftOut {
			n++
		}
	}
	return n
}

// apply returns the input with its tables changed. The recoding must stay as it is for as long
// as that is read.
func (c *recoding) apply(in survey.Input) survey.Input {
	if len(c.treatments) == 0 {
		return in
	}
	source := in.Source
	in.Source = func(yield func(table.Table, error) bool) {
		first := 0
		for t, err := range source {
			if err == nil {
				t, err = c.view(t, first)
			}
			if !yield(t, err) || err != nil {
				return
			}
			first += t.Rows()
		}
	}
	if in.Table == nil {
		return in
	}
	t, err := c.view(in.Table, 0)
	in.Table, in.Source = t, func(yield func(table.Table, error) bool) { yield(t, err) }
	return in
}

// view returns a table changed. So many rows of the source come before it.
func (c *recoding) view(t table.Table, first int) (table.Table, error) {
	v, extra := table.NewView(t), c.leavesOut() > 0
	c.rows += float64(t.Rows())
	for j, column := range t.Columns() {
		var codes []float64
		switch treat := c.treatments[column.Name]; {
		case treat.leftOut:
			continue
		case !column.Categorical:
		case treat.hashed:
			for _, text := range column.Categories {
				c.bytes += float64(len(text)) * float64(t.Rows()) / float64(len(column.Categories))
			}
			codes = keysOf(column, false)
			column.Categorical, column.Categories, column.Reading.Quantity = false, nil, true
		case treat.scored:
			codes, column.Categories = listOnly(column, treat)
		}
		column.Reading.ExtraColumns = column.Reading.ExtraColumns || extra
		column.Reading.Content = cell.Unsettled
		v.Keep(j, column, codes)
	}
	if c.scores == nil {
		return v, nil
	}
	cells, err := c.scores.of(t, first)
	v.Append(c.scores.names, cells)
	return v, err
}

// keysOf returns the key of each of a column's categories.
func keysOf(c table.Column, cased bool) []float64 {
	keys := make([]float64, len(c.Categories))
	var tokens lexicon.Tokenizer
	for k, text := range c.Categories {
		if cased {
			keys[k] = float64(lexicon.CasedKey(text))
			continue
		}
		tokens.Set(text)
		keys[k] = float64(tokens.Value())
	}
	return keys
}

// listOnly returns a column's listed categories, after the one that stands for all others, and
// the index among those for each of its own.
func listOnly(c table.Column, treat treatment) (codes []float64, categories []string) {
	codes, categories = keysOf(c, treat.cased), []string{cell.Unknown}
	for k, text := range c.Categories {
		if treat.listed.RowsOf(uint32(codes[k])) == 0 || c.Reading.MeansMissing(text) {
			codes[k] = 0
			continue
		}
		codes[k], categories = float64(len(categories)), append(categories, text)
	}
	return codes, categories
}

func readingOf(t table.Table, name string) *cell.Reading {
	for _, c := range t.Columns() {
		if c.Name == name {
			return &c.Reading
		}
	}
	return new(cell.Reading)
}

// scores gives each row of a source its scores, from a fit that did not have the row.
type scores struct {
	names   []string
	sampled places
	cells   dense.Matrix // of the sampled rows

	// The other rows are scored as a model does it.
	features []lexicon.Feature
	scorer   *lexicon.Scorer
}

func newScores(job words.Job, result *words.Result) (s *scores, err error) {
	s = &scores{names: result.Names, sampled: newPlaces(job.Sample.Index), cells: result.Cells}
	for k, c := range job.Columns {
		f := lexicon.Feature{Name: c.Name}
		if c.Texts != nil {
			f.Categories = []string{cell.Unknown}
		}
		if result.Scored[k] {
			s.features = append(s.features, f)
		}
	}
	s.scorer, err = lexicon.NewScorer(result.Lexicon, s.features)
	return s, err
}

// of returns the scores of a table's rows, before which the source has so many.
func (s *scores) of(t table.Table, first int) (dense.Matrix, error) {
	wanted := make([]table.Column, len(s.features))
	for j, f := range s.features {
		wanted[j].Name = f.Name
		lo, hi := s.scorer.WordCells(j)
		if reading := readingOf(t, f.Name); f.Categories != nil {
			wanted[j].Store = &table.TextStore{Set: func(row []float64, text string) { row[j], _ = s.scorer.Read(row[lo:hi], j, text, reading) }}
		}
	}
	cells := dense.New(t.Rows(), len(s.names))
	read, err := table.Select(t, wanted)
	if err != nil {
		return cells, err
	}
	return cells, table.Chunks(t.Rows(), 1024, func(_, lo, hi int) error {
		row, wide := make([]float64, s.scorer.Width()), make([]float64, len(wanted)+len(s.names))
		sampled := s.sampled.within(first+lo, hi-lo)
		for i := lo; i < hi; i++ {
			if len(sampled) > 0 && sampled[0].source == first+i {
				copy(dense.Row(cells, i), dense.Row(s.cells, sampled[0].sample))
				sampled = sampled[1:]
				continue
			}
			if err := read(row, i); err != nil {
				return err
			}
			if err := s.scorer.Widen(wide, row); err != nil {
				return err
			}
			copy(dense.Row(cells, i), wide[len(wanted):])
		}
		return nil
	})
}

// addLexicon completes a spec whose last features are a lexicon's scores. Their typical cells
// become the scores of the typical row, from which reasons are measured.
func addLexicon(spec *sparsemodel.Spec, l lexicon.Lexicon) error {
	if len(l.Scores) == 0 {
		return nil
	}
	n := len(spec.Features) - len(l.Scores)
	features, typical := make([]lexicon.Feature, n), make([]float64, len(spec.Features))
	for j, f := range spec.Features[:n] {
		features[j], typical[j] = lexicon.Feature{Name: f.Name, Categories: f.Categories}, f.Typical
		if len(f.Tables) == 0 {
			typical[j] = math.NaN()
		}
	}
	scorer, err := lexicon.NewScorer(l, features)
	if err == nil {
		err = scorer.Widen(typical, typical[:n])
	}
	for j := n; j < len(typical); j++ {
		if f := &spec.Features[j]; len(f.Tables) > 0 {
			f.Typical = typical[j]
		} else {
			f.Fill = slices.Concat(typical[j:j+1], f.Fill[1:])
		}
	}
	spec.Lexicon = l
	return err
}
