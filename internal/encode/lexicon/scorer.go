package lexicon

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/data/cell"
)

// A Feature is a column that terms may read.
type Feature struct {
	Name string
	// Categories is empty for a number.
	Categories []string
}

// A Scorer computes a lexicon's scores. It is immutable, and safe for concurrent use.
//
// A row has a cell for each feature. That of a value which is not among a scored feature's
// categories is their number plus its key. If the feature has words, the sums of such a value's
// words are in cells of their own, after those of all features.
type Scorer struct {
	scores  [][]int
	terms   []term
	sources []*source // of each feature, or nil if no term reads it
	scored  []*source
	width   int
	sums    int
	scratch sync.Pool
}

type term struct {
	Term
	index   Index
	sources []*source
	first   int // of its sums among all
}

// A source is a feature that terms read.
type source struct {
	Feature
	position int
	cased    bool
	keys     []uint32       // of each category
	byText   map[string]int // the categories
	byKey    map[uint32]int

	value, words *term     // either may be nil
	tail         int       // the first of the cells of its words
	listedSums   []float64 // of each category's words
}

type scratch struct {
	Tokenizer
	places []int32  // of the text's keys
	keys   []uint32 // of each feature
	sums   []float64
}

// NewScorer checks a lexicon for rows of the given features, and returns its scorer, which
// refers to both.
func NewScorer(l Lexicon, features []Feature) (*Scorer, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	s := &Scorer{scores: l.Scores, terms: make([]term, len(l.Terms)), sources: make([]*source, len(features)), width: len(features)}
	positions := make(map[string]int, len(features))
	for j, f := range features {
		positions[f.Name] = j
	}
	for i, given := range l.Terms {
		t := &s.terms[i]
		*t = term{Term: given, index: NewIndex(given.Keys), first: s.sums}
		s.sums += t.Width
		for _, name := range t.Features {
			j, ok := positions[name]
			if !ok {
				return nil, fmt.Errorf("a term reads %q, which is no feature", name)
			}
			if s.sources[j] == nil {
				s.sources[j] = newSource(features[j], j, slices.Contains(l.Cased, name))
				s.scored = append(s.scored, s.sources[j])
			}
			t.sources = append(t.sources, s.sources[j])
		}
		if err := s.attach(t); err != nil {
			return nil, err
		}
	}
	s.scratch.New = func() any { return &scratch{keys: make([]uint32, len(features)), sums: make([]float64, s.sums)} }
	return s, nil
}

func newSource(f Feature, position int, cased bool) *source {
	s := &source{Feature: f, position: position, cased: cased, byText: map[string]int{}, byKey: map[uint32]int{}}
	for k, category := range f.Categories {
		key := CategoryKey(category, cased)
		s.keys, s.byText[category], s.byKey[key] = append(s.keys, key), k, k
	}
	return s
}

// attach tells a term of one feature to its source.
func (s *Scorer) attach(t *term) error {
	const mostListedSums = 1 << 24 // which a small file must not make huge
	f := t.sources[0]
	switch {
	case len(t.sources) > 1:
		return nil
	case !t.Words:
		f.value = t
		return nil
	case f.words != nil || len(f.Categories) == 0 || len(f.Categories) > mostListedSums/t.Width:
		return fmt.Errorf("feature %q cannot have this term of words", f.Name)
	}
	f.words, f.tail, f.listedSums = t, s.width, make([]float64, len(f.Categories)*t.Width)
	s.width += t.Width
	var work scratch
	for k, category := range f.Categories {
		work.Set(category)
		t.sum(f.listedSums[k*t.Width:][:t.Width], &work)
	}
	return nil
}

// weights returns those of a key, or nil.
func (t *term) weights(key uint32) []float32 {
	k := t.index.Find(key)
	if k < 0 {
		return nil
	}
	return t.Weights[k*t.Width:][:t.Width]
}

// sum stores the sums of the words of work's present text.
func (t *term) sum(dst []float64, work *scratch) {
	keys := work.Keys()
	work.places = slices.Grow(work.places[:0], len(keys))
	places, known := work.places[:len(keys)], 0
	t.index.FindAll(places, keys)
	for _, place := range places {
		places[known] = place
		known += count(place >= 0)
	}
	factor := WordFactor(len(keys))
	for k := range dst {
		var total float64
		for _, place := range places[:known] {
			total += float64(t.Weights[int(place)*t.Width+k])
		}
		dst[k] = factor * total
	}
}

// Width returns the number of cells in a row, with those of words.
func (s *Scorer) Width() int { return s.width }

// Reads reports whether a feature is scored. s may be nil.
func (s *Scorer) Reads(feature int) bool { return s != nil && s.sources[feature] != nil }

// Lists reports whether a cell of a scored feature is one of its categories.
func (s *Scorer) Lists(feature int, v float64) bool { return v < float64(len(s.sources[feature].keys)) }

// WordCells returns the place in a row of the sums of a feature's words. It is empty for a
// feature without words. s may be nil.
func (s *Scorer) WordCells(feature int) (lo, hi int) {
	if !s.Reads(feature) || s.sources[feature].words == nil {
		return 0, 0
	}
	f := s.sources[feature]
	return f.tail, f.tail + f.words.Width
}

// Read returns the cell for a text of a scored, categorical feature, and stores the sums of its
// words in dst unless that is empty. It reports a value of which nothing is known.
func (s *Scorer) Read(dst []float64, feature int, text string, reading *cell.Reading) (v float64, unseen bool) {
	f := s.sources[feature]
	clear(dst)
	if k, ok := f.byText[text]; ok {
		return float64(k), false
	}
	if reading.MeansMissing(text) {
		if k, ok := f.byKey[Missing]; ok {
			return float64(k), false
		}
		return math.NaN(), false
	}
	work := s.scratch.Get().(*scratch)
	defer s.scratch.Put(work)
	work.Set(text)
	key := work.Value()
	if f.cased {
		key = CasedKey(text)
	}
	if k, ok := f.byKey[key]; ok {
		return float64(k), false
	}
	if len(dst) > 0 {
		f.words.sum(dst, work)
	}
	return float64(len(f.Categories)) + float64(key), f.words == nil && f.value != nil && f.value.index.Find(key) < 0
}

// Widen stores in dst the cells that a network takes: those of the features, in which a value
// that is no category is missing, and then the scores. The row may lack the cells of words, if
// it has no such value for them.
func (s *Scorer) Widen(dst, row []float64) error {
	work := s.scratch.Get().(*scratch)
	defer s.scratch.Put(work)
	if err := s.termSums(work, row); err != nil {
		return err
	}
	n := copy(dst, row[:len(s.sources)])
	for _, f := range s.scored {
		if len(f.keys) > 0 && row[f.position] >= float64(len(f.keys)) {
			dst[f.position] = math.NaN()
		}
	}
	for d, score := range s.scores {
		var total float64
		for _, k := range score {
			total += work.sums[k]
		}
		dst[n+d] = total
	}
	return nil
}

// termSums stores a row's sums in work.
func (s *Scorer) termSums(work *scratch, row []float64) (err error) {
	for _, f := range s.scored {
		work.keys[f.position], err = f.key(row[f.position])
		if err != nil {
			return err
		}
	}
	for i := range s.terms {
		t := &s.terms[i]
		dst, f := work.sums[t.first:][:t.Width], t.sources[0]
		clear(dst)
		if t.Words {
			if err := f.wordSums(dst, row); err != nil {
				return err
			}
			continue
		}
		key := work.keys[f.position]
		if len(t.sources) > 1 {
			key = Pair(key, work.keys[t.sources[1].position])
		}
		for k, w := range t.weights(key) {
			dst[k] = float64(w)
		}
	}
	return nil
}

// key returns that of a cell's whole value.
func (f *source) key(v float64) (uint32, error) {
	listed := float64(len(f.keys))
	switch {
	case listed == 0 || math.IsNaN(v):
		return Number(v), nil
	case v < 0 || v > listed+math.MaxUint32 || v != math.Trunc(v):
		return 0, fmt.Errorf("column %q: %v is not the cell of a text", f.Name, v)
	case v < listed:
		return f.keys[int(v)], nil
	}
	return uint32(v - listed), nil
}

func (f *source) wordSums(dst, row []float64) error {
	switch v := row[f.position]; {
	case math.IsNaN(v):
	case v < float64(len(f.keys)):
		copy(dst, f.listedSums[int(v)*len(dst):])
	case len(row) <= f.tail:
		return fmt.Errorf("column %q: the row lacks the cells of its words", f.Name)
	case slices.ContainsFunc(row[f.tail:][:len(dst)], func(v float64) bool { return v-v != 0 }):
		return fmt.Errorf("column %q: a cell of its words is not finite", f.Name)
	default:
		copy(dst, row[f.tail:])
	}
	return nil
}
