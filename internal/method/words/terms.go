package words

import (
	"cmp"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/encode/lexicon"
)

const (
	// A term keeps its commonest tokens: at most so many values, words, or pairs of codes. With
	// many outputs it keeps fewer, so that it has at most mostWeights.
	mostValues, mostWords, mostPairs = 1 << 20, 1 << 19, 1 << 17
	mostWeights                      = 1 << 23
	// mostPaired is the number of columns whose codes are paired, each with each.
	mostPaired = 10
)

// A code's input has the size 1, as have all the words of a text together. A pair of codes and a
// whole text come again less often, and smaller inputs penalise their weights more.
const pairSize, valueSize = 0.5, 0.7

// A term is one kind of token: the values of a column, its words, or the pairs of two columns'
// values. Each token of its vocabulary is an input of the regression.
type term struct {
	Vocabulary
	columns []int // those of the job that it reads
	words   bool

	tokens
	inputs []int32   // for each of the tokens, its place in the vocabulary or −1
	sizes  []float32 // of each input
	// sums has one for each output, and then those of further scores.
	sums []*sum
}

func (t *term) isPair() bool { return len(t.columns) > 1 }

// row returns a row's inputs, and the factor on their sizes.
func (t *term) row(i int) (inputs []int32, factor float32) {
	lo, hi := t.span(i)
	if !t.words {
		return t.inputs[lo:hi], 1
	}
	return t.inputs[lo:hi], float32(lexicon.WordFactor(hi - lo))
}

// terms returns those of each column in turn, its values first, and then the pairs.
func (f *fit) terms() ([]*term, error) {
	byColumn := make([][]*term, len(f.Columns))
	err := f.each(len(byColumn), func(c int) (err error) {
		byColumn[c], err = f.columnTerms(c)
		return err
	})
	if err != nil {
		return nil, err
	}
	var codes []*term
	for _, terms := range byColumn {
		if len(terms) == 1 {
			codes = append(codes, terms[0])
		}
	}
	// The fewer the values, the more often their pairs come again.
	slices.SortStableFunc(codes, func(a, b *term) int { return cmp.Compare(len(a.Keys), len(b.Keys)) })
	var pairs [][]int
	for a := range min(len(codes), mostPaired) {
		for b := range a {
			pairs = append(pairs, slices.Concat(codes[b].columns, codes[a].columns))
		}
	}
	paired := make([]*term, len(pairs))
	err = f.each(len(pairs), func(p int) (err error) {
		first, second := f.Columns[pairs[p][0]].Values, f.Columns[pairs[p][1]].Values
		keys := make([]uint32, len(first))
		for i := range keys {
			keys[i] = lexicon.Pair(first[i], second[i])
		}
		paired[p], err = f.newTerm(pairs[p], tokens{keys: keys}, mostPairs, pairSize)
		return err
	})
	return append(slices.Concat(byColumn...), paired...), err
}

// columnTerms returns the term of a column's values and, if it has words, that of those.
func (f *fit) columnTerms(c int) ([]*term, error) {
	column := f.Columns[c]
	var distinct tokens
	var filled, phrases, keys float64
	if texts := column.Texts; texts != nil {
		distinct, filled = texts.words(), texts.count(isFilled)
		for k, rows := range texts.rows {
			lo, hi := distinct.span(k)
			keys += rows * float64(hi-lo)
			if hi-lo > 1 {
				phrases += rows
			}
		}
	}
	counts, own := []float64{filled, phrases, keys}, int(keys)
	if err := f.Sum(counts); err != nil {
		return nil, err
	}
	const leastPhrases = 0.2 // of the filled cells
	filled, phrases, keys = counts[0], counts[1], counts[2]
	if phrases <= leastPhrases*filled && (!column.Named || keys == 0) {
		values, err := f.newTerm([]int{c}, tokens{keys: column.Values}, mostValues, 1)
		return []*term{values}, err
	}
	values, err := f.newTerm([]int{c}, tokens{keys: column.Values}, mostValues, valueSize)
	if err != nil {
		return nil, err
	}
	words, err := f.newTerm([]int{c}, column.Texts.byRow(distinct, own), mostWords, 1)
	if err != nil {
		return nil, err
	}
	words.weighWords(float64(f.Sampled))
	return []*term{values, words}, nil
}

// newTerm keeps the commonest of some tokens, as inputs of one size.
func (f *fit) newTerm(columns []int, list tokens, most int, size float32) (*term, error) {
	v, err := newVocabulary(f.Pool, list)
	if err != nil {
		return nil, err
	}
	v = v.Commonest(min(most, mostWeights/len(f.targets)), 1)
	t := &term{Vocabulary: v, columns: columns, tokens: tokens{starts: list.starts}, inputs: make([]int32, len(list.keys))}
	t.sizes = slices.Repeat([]float32{size}, len(v.Keys))
	index := lexicon.NewIndex(v.Keys)
	index.FindAll(t.inputs, list.keys)
	return t, nil
}

// weighWords gives each word the size of its inverse document frequency, in such units that the
// inputs of a row have about the length 1.
func (t *term) weighWords(rows float64) {
	var squares, count float64
	for k, n := range t.Rows {
		idf := 1 + math.Log((1+rows)/(1+n))
		t.sizes[k], squares, count = float32(idf), squares+n*idf*idf, count+n
	}
	for k := range t.sizes {
		t.sizes[k] /= float32(math.Sqrt(squares / count))
	}
	t.words = true
}
