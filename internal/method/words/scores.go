package words

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode/lexicon"
)

// A sum is one number that a term gives a row.
type sum struct {
	// held has that of each row of the sample, from the fit that left it out.
	held []float32
	// weights has that of each of the term's keys, from the fit to all rows.
	weights []float32
}

// A score is some sums together, which become an input of the network.
type score struct {
	name string
	sums []*sum
}

// fewOutputs is the most outputs for which each column has scores of its own. With more, the
// network's time would grow by more than they gain.
const fewOutputs = 3

// scores returns those of the regressed terms: for each output their joint sum, and then what
// each column tells alone. It adds further sums to the terms.
func (f *fit) scores(terms []*term) (list []score, err error) {
	if len(terms) == 0 {
		return nil, nil
	}
	byColumn := make([][]score, len(f.Columns))
	joint := f.regressed("texts and codes", terms)
	err = f.each(len(byColumn), func(c int) error {
		own := slices.DeleteFunc(slices.Clone(terms), func(t *term) bool { return t.isPair() || t.columns[0] != c })
		if len(own) == 0 {
			return nil
		}
		if hasWords := len(own) > 1; hasWords && len(own) < len(terms) && len(f.targets) <= fewOutputs {
			byColumn[c] = f.regressed(f.Columns[c].Name, own)
		}
		more, err := f.valueScores(f.Columns[c].Name, own[0])
		byColumn[c] = append(byColumn[c], more...)
		return err
	})
	return append(joint, slices.Concat(byColumn...)...), err
}

// valueScores returns the count and the mean targets of a column's values, if those repeat.
func (f *fit) valueScores(name string, values *term) (list []score, err error) {
	const leastRepeats = 0.1 // of the rows
	if float64(len(values.Keys)) > (1-leastRepeats)*float64(f.Sampled) {
		return nil, nil
	}
	add := func(name string, s *sum) {
		values.sums, list = append(values.sums, s), append(list, score{name, []*sum{s}})
	}
	s, err := f.count(values)
	add(fmt.Sprintf("(count of %s)", name), s)
	for k := 0; k < len(f.targets) && len(f.targets) <= fewOutputs && err == nil; k++ {
		s, err = f.mean(values, f.targets[k])
		add(fmt.Sprintf("(mean %d of %s)", k+1, name), s)
	}
	return list, err
}

// regressed returns some terms' part of the regression, for each output.
func (f *fit) regressed(name string, terms []*term) []score {
	list := make([]score, len(f.targets))
	for k := range list {
		list[k].name = fmt.Sprintf("(score %d of %s)", k+1, name)
		for _, t := range terms {
			list[k].sums = append(list[k].sums, t.sums[k])
		}
	}
	return list
}

// result returns the lexicon of some terms and their scores.
func (f *fit) result(terms []*term, scores []score) *Result {
	r := &Result{Scored: f.scored(terms), Cells: dense.New(len(f.shares), len(scores))}
	for c, column := range f.Columns {
		if column.Cased && r.Scored[c] {
			r.Lexicon.Cased = append(r.Lexicon.Cased, column.Name)
		}
	}
	numbers := map[*sum]int{}
	for _, t := range terms {
		kept := lexicon.Term{Words: t.words, Keys: t.Keys, Width: len(t.sums), Weights: make([]float32, len(t.Keys)*len(t.sums))}
		for _, c := range t.columns {
			kept.Features = append(kept.Features, f.Columns[c].Name)
		}
		for n, s := range t.sums {
			numbers[s] = len(numbers)
			for k, w := range s.weights {
				kept.Weights[k*kept.Width+n] = w
			}
		}
		r.Lexicon.Terms = append(r.Lexicon.Terms, kept)
	}
	for d, score := range scores {
		var list []int
		for _, s := range score.sums {
			list = append(list, numbers[s])
			for i, v := range s.held {
				dense.Row(r.Cells, i)[d] += float64(v)
			}
		}
		r.Names, r.Lexicon.Scores = append(r.Names, score.name), append(r.Lexicon.Scores, list)
	}
	return r
}
