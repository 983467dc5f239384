package sparsemodel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/wire"
)

// A Lexicon turns the texts and codes of a row into scores, which are the cells of a spec's last
// features. Its fields are
//
//	Terms  []Term   // each has some sums, which are numbered through
//	Scores [][]int  // the sums that add up to each score
//	Cased  []string // the features whose values are told apart by letter case
type Lexicon = lexicon.Lexicon

// A Term has a weight for each key of a kind of token, and each of its sums. Its fields are
//
//	Features []string  // one, or two for the pair of their values
//	Words    bool      // the tokens are words and pairs of words, and not the whole value
//	Keys     []uint32  // ascending hashes; docs/model-file.md defines them
//	Width    int       // the number of sums
//	Weights  []float32 // those of each key in turn
type Term = lexicon.Term

var lexiconSection = wire.Section[Spec]{
	Name:   "lexicon",
	Needed: hasLexicon,
	Layout: func(c *wire.Codec, s *Spec) { s.Lexicon.Layout(c) },
}

func hasLexicon(s *Spec) bool { return len(s.Lexicon.Terms)+len(s.Lexicon.Scores) > 0 }

// columns returns the features whose cells a row has.
func (s *Spec) columns() []Feature { return s.Features[:len(s.Features)-len(s.Lexicon.Scores)] }

// newScorer returns the scorer of a spec's lexicon, or nil if it has none.
func newScorer(s *Spec) (*lexicon.Scorer, error) {
	if !hasLexicon(s) {
		return nil, nil
	}
	n := len(s.Features) - len(s.Lexicon.Scores)
	if n < 1 || slices.ContainsFunc(s.Features[n:], func(f Feature) bool { return len(f.Categories) > 0 }) {
		return nil, errors.New("the last features must be numeric, one for each of the lexicon's scores")
	}
	features := make([]lexicon.Feature, n)
	for j, f := range s.columns() {
		features[j] = lexicon.Feature{Name: f.Name, Categories: f.Categories}
	}
	return lexicon.NewScorer(s.Lexicon, features)
}

// Width returns the number of cells in a row: one for each of [Model.Features], and then those
// of any words; see [Model.WordCells].
func (m *Model) Width() int {
	if m.empty() || m.scorer == nil {
		return len(m.parts().Features)
	}
	return m.scorer.Width()
}

// Scored reports whether the model learnt the feature at a position as text or as codes. The
// Categories of such a feature are only its common values, and the model knows many more.
func (m *Model) Scored(feature int) bool {
	return !m.empty() && feature >= 0 && feature < len(m.fields) && m.scorer.Reads(feature)
}

// WordCells returns where a row keeps what the words of a feature's text add up to: in the cells
// from lo to hi−1, which go with the feature's own. For a feature without words they are equal.
func (m *Model) WordCells(feature int) (lo, hi int) {
	if !m.Scored(feature) {
		return 0, 0
	}
	return m.scorer.WordCells(feature)
}

// SetText stores a feature's text in a row of [Model.Width] cells, read as by [Model.Row]. It
// does not allocate for a feature that is [Model.Scored].
func (m *Model) SetText(row []float64, feature int, text string) error {
	switch {
	case m.empty():
		return errEmpty
	case len(row) != m.Width():
		return fmt.Errorf("sparsemodel: a row has %d cells, but needs %d", len(row), m.Width())
	case feature < 0 || feature >= len(m.fields):
		return fmt.Errorf("sparsemodel: there is no feature %d among the model's %d, which count from 0", feature, len(m.fields))
	}
	f := &m.fields[feature]
	v, _, err := f.read(row, text)
	if err != nil {
		return fmt.Errorf("sparsemodel: field %q: %w", f.name, err)
	}
	row[feature] = v
	return nil
}

// readScored is [field.read] for a text or a code. Without a row for its words, a text that has
// them is missing unless it is a category.
func (f field) readScored(row []float64, text string) (v float64, unseen bool) {
	lo, hi := f.scorer.WordCells(f.position)
	if hi <= len(row) {
		return f.scorer.Read(row[lo:hi], f.position, text, f.reading)
	}
	v, _ = f.scorer.Read(nil, f.position, text, f.reading)
	if !f.scorer.Lists(f.position, v) {
		return math.NaN(), true
	}
	return v, false
}

// withScores returns the rows x with a cell for each of the spec's features. They last until s is
// used for others.
func (m *Model) withScores(x *block, rows int, s *scratch) (wide *block, row int, err error) {
	if m.scorer == nil {
		return x, 0, nil
	}
	width := len(m.spec.Features)
	s.wide = block{dense: dense.Over(resize(&s.wideCells, rows*width), rows, width)}
	row, err = eachRow(s.wide.dense, x, s, m.scorer.Widen)
	return &s.wide, row, err
}

// rowWithScores is withScores for one row.
func (m *Model) rowWithScores(row []float64, s *scratch) ([]float64, error) {
	wide, _, err := m.withScores(s.denseRow(row), 1, s)
	return wide.dense.Data, err
}

// explainColumns returns each column's share of a score, given those of the spec's features.
func (m *Model) explainColumns(effects, row []float64) ([]float64, *lexicon.Shares, error) {
	if m.scorer == nil {
		return effects, nil, nil
	}
	n, typical := len(m.fields), m.TypicalRow()
	shares, err := m.scorer.Shares(effects[n:], row, typical)
	if err != nil {
		return nil, nil, fmt.Errorf("sparsemodel: %w", err)
	}
	shares.AddTo(effects, func(j int) bool { return row[j] != typical[j] })
	return effects[:n], shares, nil
}

// A WordEffect is a word's part in the effect of its feature.
type WordEffect struct {
	Word   string
	Effect float64
}

// ExplainWords returns the distinct words of a feature's text, in lower case, with the part that
// each has in the feature's effect in [Model.Explain]. The largest come first, and the rest of
// the effect belongs to the text as a whole. The row must hold that text. A feature without
// words has none.
func (m *Model) ExplainWords(row []float64, feature int, text string, output int) ([]WordEffect, error) {
	_, shares, err := m.explain(row, output)
	if lo, hi := m.WordCells(feature); err != nil || lo == hi || m.fields[feature].reading.MeansMissing(text) {
		return nil, err
	}
	words, effects := shares.OfWords(feature, text)
	list := make([]WordEffect, len(words))
	for i, word := range words {
		list[i] = WordEffect{word, effects[i]}
	}
	slices.SortStableFunc(list, func(a, b WordEffect) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return list, nil
}
