package lexicon

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Shares say how a row's sums bear on an output. The effect of each score is divided among its
// sums as they differ from those of a typical row.
type Shares struct {
	scorer          *Scorer
	slopes, changes []float64 // of each sum
}

// Shares returns those of a row, given the effect of each score.
func (s *Scorer) Shares(effects, row, typical []float64) (*Shares, error) {
	work := s.scratch.Get().(*scratch)
	defer s.scratch.Put(work)
	if err := s.termSums(work, row); err != nil {
		return nil, err
	}
	shares := &Shares{s, make([]float64, s.sums), slices.Clone(work.sums)}
	if err := s.termSums(work, typical); err != nil {
		return nil, err
	}
	floats.Sub(shares.changes, work.sums)
	for d, score := range s.scores {
		var change float64
		for _, k := range score {
			change += shares.changes[k]
		}
		if change == 0 {
			continue
		}
		for _, k := range score {
			shares.slopes[k] += effects[d] / change
		}
	}
	return shares, nil
}

// AddTo adds each term's share to the effects of the features that it reads. That of a pair
// goes to those of the two whose cells are not the typical ones.
func (sh *Shares) AddTo(effects []float64, differs func(feature int) bool) {
	for _, t := range sh.scorer.terms {
		share := floats.Dot(sh.slopes[t.first:][:t.Width], sh.changes[t.first:][:t.Width])
		changed := slices.DeleteFunc(slices.Clone(t.sources), func(f *source) bool { return !differs(f.position) })
		for _, f := range changed {
			effects[f.position] += share / float64(len(changed))
		}
	}
}

// OfWords returns the distinct words of a feature's text, in lower case, and the share of each.
// A pair of neighbours gives half of its own to either.
func (sh *Shares) OfWords(feature int, text string) (words []string, shares []float64) {
	t := sh.scorer.sources[feature].words
	var tokens Tokenizer
	tokens.Set(text)
	keys := tokens.Keys()
	shareOf := func(key uint32) (share float64) {
		for k, w := range t.weights(key) {
			share += sh.slopes[t.first+k] * float64(w)
		}
		return share * WordFactor(len(keys))
	}
	places, all := map[string]int{}, tokens.Words()
	for i, word := range all {
		place, seen := places[string(word)]
		if !seen {
			place, places[string(word)] = len(words), len(words)
			words, shares = append(words, string(word)), append(shares, 0)
		}
		shares[place] += shareOf(keys[i])
		pairs := keys[len(all):]
		for _, key := range pairs[max(i-1, 0):min(i+1, len(pairs))] {
			shares[place] += shareOf(key) / 2
		}
	}
	return words, shares
}
