// Package words learns the scores of texts, and of codes with many values.
//
//	cells → tokens → a ridge regression for each output → the terms that help → scores
//
// The tokens are a cell's whole value, its words and pairs of words, and the pairs of two columns'
// codes. The regression is on what the plain columns leave of the targets. Every score is
// cross-fitted: a training row gets it from a fit that left the row's fold out, so a network can
// trust it exactly as far as it will hold for new rows.
//
// Everything is one rank's program. Ranks share the keys of their tokens, and sums.
package words

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
)

// A Column is one to be scored. It has a cell for each row of the sample.
type Column struct {
	Name string
	// Values has the key of each cell, and Texts its text. Numbers have none.
	Values []uint32
	Texts  *Texts
	// Cased tells that those are the keys of the texts as written, and not in lower case.
	Cased bool
	// Named has its words read however few they are, and Needed has it scored even if
	// held-out rows do not gain by it.
	Named, Needed bool
	// Flagged tells that the network can also learn the column by a flag for each value.
	Flagged bool
}

// A Job is one rank's part of a fit.
type Job struct {
	// Pool has the targets and weights of the sample, and in X the cells of its plain columns.
	// Categories has the number of each of those, or 0 for a number. The fit lets go of X and T.
	*survey.Pool
	Categories []int
	Columns    []Column
	// Folds has that of each row, below [Folds]. Related tells that the rows of a fold have more
	// in common than others do. With Forecast the last fold is later than all others, and so
	// has no part in their scores.
	Folds             []int
	Related, Forecast bool
}

// A Result is the same on every rank, but for its cells. It has no scores if nothing helps.
type Result struct {
	Lexicon lexicon.Lexicon
	// Names has one for each score, and Cells the scores of the sample's rows.
	Names []string
	Cells dense.Matrix
	// Scored tells of each column whether the lexicon reads it.
	Scored []bool
}

// A fit is a job under way.
type fit struct {
	Job
	trains [Folds]lanes // 1 where a lane trains on a fold
	order  []int        // of the rows, at random
	shares []float32    // the rows' weights, whose mean is 1
	// By output, the standardised targets, and what the plain columns leave of them.
	targets, residuals [][]float32
}

// Fit runs the job.
func (j Job) Fit() (*Result, error) {
	f, err := j.prepare()
	if err != nil {
		return nil, err
	}
	terms, err := f.terms()
	if err != nil {
		return nil, err
	}
	if err := f.regress(terms); err != nil {
		return nil, err
	}
	helpful, err := f.helpful(terms)
	if err == nil && len(helpful) > 0 && !slices.Equal(f.scored(helpful), f.scored(terms)) {
		err = f.regress(helpful) // without the noise of the columns that are left out
	}
	if err != nil {
		return nil, err
	}
	scores, err := f.scores(helpful)
	if err != nil {
		return nil, err
	}
	return f.result(helpful, scores), nil
}

// prepare weighs the rows, and finds their targets. Whatever the loss of the network, those are
// regressed by least squares: a score need only rank the rows, and the network gives it its shape.
func (j Job) prepare() (*fit, error) {
	f := &fit{Job: j, order: survey.Random(j.Seed, survey.ForFolds).Perm(j.Sample.Len())}
	for fold := range f.trains {
		for lane := range f.trains[fold] {
			if lane == allRows || lane != fold && (!j.Forecast || fold != Folds-1) {
				f.trains[fold][lane] = 1
			}
		}
	}
	scaled, err := objective.Squared{}.Start(j.Pool)
	if err != nil {
		return nil, err
	}
	const leastShare = 1e-20 // by which a penalty can be divided in float32
	f.shares = make([]float32, j.Sample.Len())
	for i := range f.shares {
		f.shares[i] = float32(max(f.RowShare(i)*float64(f.Sampled), leastShare))
	}
	for k, output := range scaled.Outputs {
		y := make([]float32, len(f.shares))
		for i := range y {
			y[i] = float32(output.Encode(dense.Row(j.Sample.T, i)[k]))
		}
		f.targets, f.residuals = append(f.targets, y), append(f.residuals, slices.Clone(y))
	}
	err = f.removePlain()
	f.Sample.X, f.Sample.T, f.Sample.Place = dense.Matrix{}, dense.Matrix{}, nil
	return f, err
}

// each does so many tasks, which may reduce over the ranks: on all cores if the rank is alone.
func (f *fit) each(n int, do func(k int) error) (err error) {
	if f.Group.Size() == 1 {
		return table.Chunks(n, 1, func(k, _, _ int) error { return do(k) })
	}
	for k := 0; k < n && err == nil; k++ {
		err = do(k)
	}
	return err
}

// regress gives each term a sum for each output, from their joint regression on the residuals.
func (f *fit) regress(terms []*term) error {
	d := f.newDesign(terms)
	for _, t := range terms {
		t.sums = make([]*sum, len(f.residuals))
	}
	return f.each(len(f.residuals), func(k int) error {
		r, err := d.solve(f.residuals[k])
		if err != nil {
			return err
		}
		return f.each(len(terms), func(n int) (err error) {
			terms[n].sums[k], err = r.sumOf(n)
			return err
		})
	})
}

// scored tells of each column whether one of the terms reads it.
func (f *fit) scored(terms []*term) []bool {
	scored := make([]bool, len(f.Columns))
	for _, t := range terms {
		for _, c := range t.columns {
			scored[c] = true
		}
	}
	return scored
}

// RowBytes returns about the memory that a row of the sample takes, with so many columns to
// score, outputs, and bytes of text.
func RowBytes(columns, outputs int, text float64) float64 {
	const rowBytes, tokenBytes, textPerToken = 200, 24, 3
	paired := min(columns, mostPaired)
	terms := float64(2*columns + paired*(paired-1)/2)
	return rowBytes + tokenBytes*(terms+text/textPerToken) + (4*terms+40)*float64(outputs)
}
