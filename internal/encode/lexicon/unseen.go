package lexicon

// Unseen reports whether a cell of a scored feature is a value of which nothing is known, as
// [Scorer.Read] does for its text.
func (s *Scorer) Unseen(feature int, v float64) bool {
	f := s.sources[feature]
	key := v - float64(len(f.Categories))
	return len(f.Categories) > 0 && key >= 0 && f.words == nil && f.value != nil && f.value.index.Find(uint32(key)) < 0
}
