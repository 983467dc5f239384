package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// expose is the preparation of a job with an exposure.
func (Refined) expose(r *run, job *refine.Job) (a addition, err error) {
	job.Set, a, err = r.rates(job.Set)
	return a, err
}

// rates returns a set whose targets are divided by the exposure, and whose weights are
// multiplied by it. The exposure stays a feature, but is made constant, so that no neuron reads it.
func (r *run) rates(set *survey.Set) (*survey.Set, addition, error) {
	name, encoder := r.Input.Exposure, set.Schema.Encoder
	if name == "" {
		return set, addition{}, nil
	}
	feature := slices.IndexFunc(encoder.Features(), func(f encode.Feature) bool { return f.Name == name })
	e := exposure(slices.Index(encoder.Owners(), feature))
	pool, err := set.Pool(r.ctx)
	if err != nil {
		return nil, addition{}, err
	}
	mean := []float64{0}
	for i := range set.Sample.Len() {
		mean[0] += pool.RowShare(i) * e.of(set.Sample, i)
	}
	a := addition{
		spec: func(s *sparsemodel.Spec) {
			s.Exposure = name
			if f := &s.Features[slices.IndexFunc(s.Features, func(f sparsemodel.Feature) bool { return f.Name == name })]; len(f.Tables) > 0 {
				f.Typical = mean[0]
			}
		},
		held: func(held *survey.HeldOut) {
			for i := range held.Len() {
				floats.Scale(e.of(held.Block, i), dense.Row(held.Scores, i))
			}
		},
	}
	return set.Map(e.divide), a, pool.Sum(mean)
}

// An exposure is the place of that column among a block's inputs.
type exposure int

func (e exposure) of(b survey.Block, i int) float64 {
	if b.Sparse != nil {
		return b.Sparse.Row(i).At(int(e))
	}
	return dense.Row(b.X, i)[e]
}

func (e exposure) divide(b survey.Block) survey.Block {
	rates := b
	rates.X, rates.T, rates.W = dense.Clone(b.X), dense.Clone(b.T), slices.Clone(b.W)
	if b.Sparse != nil {
		rates.Sparse = csr.New(b.Sparse.Cols, b.Len(), b.Sparse.Filled())
	}
	for i := range b.Len() {
		size := e.of(b, i)
		rates.W[i] *= size
		for k, y := range dense.Row(b.T, i) {
			dense.Row(rates.T, i)[k] = y / size
		}
		if b.Sparse == nil {
			dense.Row(rates.X, i)[e] = 1
			continue
		}
		row := b.Sparse.Row(i)
		for k, j := range row.Columns {
			if j != int(e) {
				rates.Sparse.Add(j, row.Values[k])
			}
		}
		rates.Sparse.EndRow()
	}
	return rates
}
