package encode

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
)

// Once returns the categories that came in only one row, in order of their text. A model leaves
// them out, since it would give that row away, and could learn little from it. The category of
// missing cells gives nothing away.
func (s *Summary) Once() (texts []string) {
	for i, text := range s.Categories {
		if s.Counts[i] == 1 && text != cell.Unknown && text != "" {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return texts
}

// withoutOnce returns the summary as if the cells of those categories were missing. If no other is
// left, the column keeps the category of missing cells, and so its kind. A column's only number
// is missing too.
func (s Summary) withoutOnce() Summary {
	if s.numbers == 1 && s.Min == s.Max {
		s.Moments, s.histogram = Moments{}, histogram{}
	}
	once := s.Once()
	if len(once) == 0 {
		return s
	}
	var weight float64
	s.Weights = slices.Clone(s.Weights)
	for _, text := range once {
		weight += s.Weights[s.index[text]]
		s.Weights[s.index[text]] = 0
	}
	seen := s.Seen()
	if len(seen) == 0 {
		only := Blank([]table.Column{s.Column})[0]
		only.Category(cell.Unknown)
		only.Weights[0] = weight
		return only
	}
	if k := cell.MissingIndex(seen); k >= 0 {
		s.Weights[s.index[seen[k]]] += weight
	}
	return s
}
