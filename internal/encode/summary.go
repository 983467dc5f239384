package encode

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/wire"
)

// Moments summarise the weighted values of a numeric column.
type Moments struct {
	Weight, Mean float64
	squares      float64 // Σ w(x − mean)²
	Min, Max     float64
}

// Merge adds the values that o summarises.
func (m *Moments) Merge(o Moments) {
	switch {
	case o.Weight == 0:
	case m.Weight == 0:
		*m = o
	default:
		total, shift := m.Weight+o.Weight, o.Mean-m.Mean
		m.squares += o.squares + shift*shift*m.Weight*(o.Weight/total)
		m.Mean += shift * (o.Weight / total)
		m.Weight, m.Min, m.Max = total, min(m.Min, o.Min), max(m.Max, o.Max)
	}
}

func (m Moments) variance() float64 {
	if m.Weight == 0 {
		return 0
	}
	return m.squares / m.Weight
}

// MeanSquare returns the mean of the squared distance from a centre.
func (m Moments) MeanSquare(centre float64) float64 {
	return m.variance() + (m.Mean-centre)*(m.Mean-centre)
}

// Ends returns a value a little below the least, and one a little above the greatest.
func (m Moments) Ends() []float64 {
	grid, reach := blur.Grid{Origin: m.Mean, Unit: math.Sqrt(m.variance())}, (m.Max-m.Min)/64
	return []float64{grid.Below(m.Min, reach), grid.Above(m.Max, reach)}
}

// A Tally gathers moments in one pass, without a division. It measures from the
// first value, so that a large mean costs no accuracy.
type Tally struct {
	// Histogram has the tally keep one too, at several times the cost.
	Histogram bool

	weight, origin, sum, squares, min, max float64
	rows                                   int
	histogram                              histogram
}

// Add adds a value of weight w.
func (t *Tally) Add(v, w float64) {
	if t.weight == 0 {
		t.origin, t.min, t.max = v, v, v
	}
	if t.Histogram {
		t.histogram.add(math.Float64bits(v), w)
	}
	d := v - t.origin
	t.rows++
	t.weight += w
	t.sum += w * d
	t.squares += w * d * d
	if v < t.min {
		t.min = v
	} else if v > t.max {
		t.max = v
	}
}

// Moments returns those of the values so far.
func (t *Tally) Moments() Moments {
	if t.weight == 0 {
		return Moments{}
	}
	mean := t.sum / t.weight
	return Moments{t.weight, t.origin + mean, max(0, t.squares-mean*t.sum), t.min, t.max}
}

// A Summary is what is known of a column: the moments of its numbers,
// or the weight and the rows of each of its categories.
type Summary struct {
	table.Column
	Moments
	Weights []float64
	Counts  []int
	// Blanks has the targets of the rows in which a number is missing, by the target's
	// name, or for a classifier their weight by class. TellingBlanks, if not 0, is their
	// share, and has being missing become an input.
	Blanks        map[string]Moments
	TellingBlanks float64
	// Unused has a numeric column become an input that is always 0.
	Unused bool

	numbers   int // the rows that have been tallied
	index     map[string]int
	histogram histogram
}

// AddTally adds the values of a tally.
func (s *Summary) AddTally(t *Tally) {
	s.numbers += t.rows
	s.Merge(t.Moments())
	s.histogram.merge(&t.histogram)
}

// AddBlanks adds to one entry of Blanks.
func (s *Summary) AddBlanks(key string, m Moments) {
	if s.Blanks == nil {
		s.Blanks = make(map[string]Moments)
	}
	m.Merge(s.Blanks[key])
	s.Blanks[key] = m
}

// Category returns the index of a category, and adds it if it is new.
func (s *Summary) Category(text string) int {
	i, ok := s.index[text]
	if !ok {
		if s.index == nil {
			s.index = make(map[string]int)
		}
		i, s.index[text] = len(s.Categories), len(s.Categories)
		s.Categories, s.Weights, s.Counts = append(s.Categories, text), append(s.Weights, 0), append(s.Counts, 0)
	}
	return i
}

// Has reports whether the column declares a category.
func (s *Summary) Has(text string) bool {
	_, ok := s.index[text]
	return ok
}

// WeightOf returns the weight of one of the column's categories.
func (s *Summary) WeightOf(text string) float64 { return s.Weights[s.index[text]] }

// Absorb adds another summary of the same column.
func (s *Summary) Absorb(o Summary) error {
	if s.Categorical != o.Categorical {
		return fmt.Errorf("column %q is numeric in one part of the data and categorical in another", s.Name)
	}
	s.numbers += o.numbers
	s.Merge(o.Moments)
	s.histogram.merge(&o.histogram)
	for key, m := range o.Blanks {
		s.AddBlanks(key, m)
	}
	for i, text := range o.Categories {
		k := s.Category(text)
		if i < len(o.Weights) {
			s.Weights[k] += o.Weights[i]
			s.Counts[k] += o.Counts[i]
		}
	}
	return nil
}

// Seen returns the categories that have weight, in order of their text.
func (s *Summary) Seen() []string {
	var seen []string
	for i, text := range s.Categories {
		if s.Weights[i] > 0 {
			seen = append(seen, text)
		}
	}
	slices.Sort(seen)
	return seen
}

// twoValued reports whether all values are the least or the greatest, which is
// when the variance reaches the Bhatia-Davis bound.
func (m Moments) twoValued() bool {
	bound := (m.Max - m.Mean) * (m.Mean - m.Min)
	return math.Abs(m.variance()-bound) <= 1e-9*bound
}

// Layout visits the summary, for another rank to absorb.
func (s *Summary) Layout(c *wire.Codec) {
	c.String(&s.Name)
	c.Bool(&s.Categorical)
	c.Strings(&s.Categories)
	c.Floats(&s.Weights)
	c.Ints(&s.Counts)
	c.Int(&s.numbers)
	s.layout(c)
	s.histogram.layout(c)
	keys := slices.Sorted(maps.Keys(s.Blanks))
	c.Strings(&keys)
	for _, key := range keys {
		m, known := s.Blanks[key]
		m.layout(c)
		if !known { // it is being read
			s.AddBlanks(key, m)
		}
	}
}

func (m *Moments) layout(c *wire.Codec) {
	for _, v := range []*float64{&m.Weight, &m.Mean, &m.squares, &m.Min, &m.Max} {
		c.Float(v)
	}
}

// Blank returns the summaries of no rows of the columns.
func Blank(columns []table.Column) []Summary {
	summaries := make([]Summary, len(columns))
	for j, c := range columns {
		summaries[j].Name, summaries[j].Categorical, summaries[j].Reading = c.Name, c.Categorical, c.Reading
	}
	return summaries
}

// Columns returns the columns that are summarised.
func Columns(summaries []Summary) []table.Column {
	columns := make([]table.Column, len(summaries))
	for j, s := range summaries {
		columns[j] = s.Column
	}
	return columns
}
