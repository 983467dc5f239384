package pipeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/table"
	"github.com/golearnelm/elm/internal/wire"
)

// moments summarise the weighted values of a numeric column.
type moments struct {
	weight, mean float64
	squares      float64 // Σ w(x − mean)²
	min, max     float64
}

func (m *moments) merge(o moments) {
	switch {
	case o.weight == 0:
	case m.weight == 0:
		*m = o
	default:
		total, shift := m.weight+o.weight, o.mean-m.mean
		m.squares += o.squares + shift*shift*m.weight*(o.weight/total)
		m.mean += shift * (o.weight / total)
		m.weight, m.min, m.max = total, min(m.min, o.min), max(m.max, o.max)
	}
}

func (m moments) variance() float64 {
	if m.weight == 0 {
		return 0
	}
	return m.squares / m.weight
}

// A tally gathers moments in one pass, without a division. It measures from the
// first value, so that a large mean costs no accuracy.
type tally struct {
	weight, origin, sum, squares, min, max float64
}

func (t *tally) add(v, w float64) {
	if t.weight == 0 {
		t.origin, t.min, t.max = v, v, v
	}
	d := v - t.origin
	t.weight += w
	t.sum += w * d
	t.squares += w * d * d
	if v < t.min {
		t.min = v
	} else if v > t.max {
		t.max = v
	}
}

func (t tally) moments() moments {
	if t.weight == 0 {
		return moments{}
	}
	mean := t.sum / t.weight
	return moments{t.weight, t.origin + mean, max(0, t.squares-mean*t.sum), t.min, t.max}
}

// A summary is what the survey knows of a column: the moments of its numbers,
// or the weight of each of its categories.
type summary struct {
	table.Column
	moments
	weights []float64
	index   map[string]int
}

// category returns the index of a category, and adds it if it is new.
func (s *summary) category(text string) int {
	i, ok := s.index[text]
	if !ok {
		if s.index == nil {
			s.index = make(map[string]int)
		}
		i, s.index[text] = len(s.Categories), len(s.Categories)
		s.Categories, s.weights = append(s.Categories, text), append(s.weights, 0)
	}
	return i
}

// absorb adds another summary of the same column.
func (s *summary) absorb(o summary) error {
	if s.Categorical != o.Categorical {
		return fmt.Errorf("column %q is numeric in one part of the data and categorical in another", s.Name)
	}
	s.merge(o.moments)
	for i, text := range o.Categories {
		k := s.category(text)
		if i < len(o.weights) {
			s.weights[k] += o.weights[i]
		}
	}
	return nil
}

// seen returns the categories that have weight, in order of their text.
func (s *summary) seen() []string {
	var seen []string
	for i, text := range s.Categories {
		if s.weights[i] > 0 {
			seen = append(seen, text)
		}
	}
	slices.Sort(seen)
	return seen
}

// twoValued reports whether all values are the least or the greatest, which is
// when the variance reaches the Bhatia-Davis bound.
func (m moments) twoValued() bool {
	bound := (m.max - m.mean) * (m.mean - m.min)
	return math.Abs(m.variance()-bound) <= 1e-9*bound
}

func (s *summary) layout(c *wire.Codec) {
	c.String(&s.Name)
	c.Bool(&s.Categorical)
	c.Strings(&s.Categories)
	c.Floats(&s.weights)
	for _, v := range []*float64{&s.weight, &s.mean, &s.squares, &s.min, &s.max} {
		c.Float(v)
	}
}

func blank(columns []table.Column) []summary {
	summaries := make([]summary, len(columns))
	for j, c := range columns {
		summaries[j].Name, summaries[j].Categorical = c.Name, c.Categorical
	}
	return summaries
}

func columnsOf(summaries []summary) []table.Column {
	columns := make([]table.Column, len(summaries))
	for j, s := range summaries {
		columns[j] = s.Column
	}
	return columns
}
