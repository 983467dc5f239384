package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/sparsemodel"
)

// keepTotals corrects a result, and the network of each of its points, if the layer was balanced on
// other rows than a model reads: on cross-fitted scores of texts, or on departures from levels. The
// chosen point's model predicts the rows as they were given, and its miss is taken for that of all.
func (m Refined) keepTotals(r *run, result *refine.Result, networks []network, chosen int) error {
	if !result.Objective.KeepsTotals || len(r.lexicon.Scores) == 0 && m.series == nil {
		return nil
	}
	a := assembler{schema: r.schema, record: r.Record, lexicon: r.lexicon}
	model, err := a.model(&candidate{network: networks[chosen], learnt: learnt{sharpness: 1}})
	if err != nil {
		return err
	}
	given := r.Input
	given.Source = r.digest.Source()
	factors, predicted, err := r.schema.Totals(r.ctx, given, Columns(model), func(rows dense.Matrix) (dense.Matrix, bool) {
		scores, refusal := model.BatchScores(dense.Wrap(rows))
		if refusal != nil { // which must not cost the fit
			return dense.Matrix{}, false
		}
		return scores.RawMatrix(), true
	})
	if err != nil {
		return err
	}
	floats.Div(factors, predicted)
	for k, factor := range factors {
		if !(factor > 0 && factor <= math.MaxFloat64) {
			factors[k] = 1
		}
	}
	for n, point := range result.Path {
		networks[n] = multiplied{networks[n], factors}
		for i := range point.HeldScores.Rows {
			floats.Mul(dense.Row(point.HeldScores, i), factors)
		}
	}
	return nil
}

// A multiplied network has a positive factor for the predictions of each target.
type multiplied struct {
	network
	factors []float64
}

func (m multiplied) spec() sparsemodel.Spec {
	spec := m.network.spec()
	if spec.LogLink {
		for k, factor := range m.factors {
			spec.Intercept[k] += math.Log(factor)
		}
		return spec
	}
	floats.Mul(spec.Intercept, m.factors)
	b := spec.OutputWeights.RawMatrix()
	for i, k := range b.Ind {
		b.Data[i] *= m.factors[k]
	}
	links, n := spec.Links, len(spec.Links.Features)
	for k := range links.Low {
		floats.Scale(m.factors[k], links.Weights[k*n:][:n])
		links.Low[k] *= m.factors[k]
		links.High[k] *= m.factors[k]
	}
	return spec
}
