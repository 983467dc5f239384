// Package lexicon turns texts, and codes with many values, into a few numbers. A cell has
// tokens, a token has a hash for its key, and a key has weights, which add up to scores.
package lexicon

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/wire"
)

// A Lexicon is the plain data of a model's scores. sparsemodel.Lexicon documents the fields.
type Lexicon struct {
	Terms  []Term
	Scores [][]int
	Cased  []string
}

// A Term has the weights of one kind of token.
type Term struct {
	Features []string
	Words    bool
	Keys     []uint32
	Width    int
	Weights  []float32
}

// WordFactor multiplies the sums of a text that has so many keys, so that its length does not
// decide their size.
func WordFactor(keys int) float64 { return 1 / math.Sqrt(float64(max(keys, 1))) }

// Clone returns a deep copy.
func (l Lexicon) Clone() Lexicon {
	l.Terms, l.Scores, l.Cased = slices.Clone(l.Terms), slices.Clone(l.Scores), slices.Clone(l.Cased)
	for i := range l.Terms {
		t := &l.Terms[i]
		t.Features, t.Keys, t.Weights = slices.Clone(t.Features), slices.Clone(t.Keys), slices.Clone(t.Weights)
	}
	for i, sums := range l.Scores {
		l.Scores[i] = slices.Clone(sums)
	}
	return l
}

// Sums returns the number of sums of all terms.
func (l Lexicon) Sums() (n int) {
	for _, t := range l.Terms {
		n += t.Width
	}
	return n
}

func (l Lexicon) check() error {
	for _, t := range l.Terms {
		switch {
		case len(t.Features) != 1 && (len(t.Features) != 2 || t.Words):
			return fmt.Errorf("a term reads %d features, but needs one, or two for a pair of values", len(t.Features))
		case len(t.Keys) == 0 || t.Width < 1 || len(t.Weights)%t.Width != 0 || len(t.Weights)/t.Width != len(t.Keys):
			return fmt.Errorf("a term of %q has %d weights for %d keys and %d sums", t.Features[0], len(t.Weights), len(t.Keys), t.Width)
		case slices.ContainsFunc(t.Weights, func(w float32) bool { return w-w != 0 }):
			return fmt.Errorf("a weight of %q is not finite", t.Features[0])
		}
		for i := range t.Keys[1:] {
			if t.Keys[i] >= t.Keys[i+1] {
				return fmt.Errorf("the keys of %q do not ascend", t.Features[0])
			}
		}
	}
	sums := l.Sums()
	for _, score := range l.Scores {
		if len(score) == 0 || slices.Min(score) < 0 || slices.Max(score) >= sums {
			return fmt.Errorf("a score needs some of the terms' %d sums", sums)
		}
	}
	if len(l.Scores) == 0 {
		return errors.New("there are terms, but no scores")
	}
	return nil
}

// Layout visits the lexicon. Keys and weights take four bytes each.
func (l *Lexicon) Layout(c *wire.Codec) {
	wire.List(c, &l.Terms, 5, func(t *Term) {
		c.Strings(&t.Features)
		c.Bool(&t.Words)
		c.Int(&t.Width)
		LayoutPacked(c, &t.Keys)
		LayoutPacked(c, &t.Weights)
	})
	wire.List(c, &l.Scores, 1, c.Ints)
	c.Strings(&l.Cased)
}

// LayoutPacked visits a list as the string of its bytes. Where those are not whole elements it
// reads no list, which no term may have.
func LayoutPacked[T uint32 | float32](c *wire.Codec, list *[]T) {
	packed, _ := binary.Append(nil, binary.LittleEndian, *list) // it fails only for other types
	text := string(packed)
	c.String(&text)
	if c.Reading() && len(text)%4 == 0 {
		*list = make([]T, len(text)/4)
		_, _ = binary.Decode([]byte(text), binary.LittleEndian, *list)
	}
}
