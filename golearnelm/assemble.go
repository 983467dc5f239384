package golearnelm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// A blueprint is all of a model but its output weights.
type blueprint struct {
	schema   *pipeline.Schema
	layer    hidden.Layer
	span     *pipeline.Span
	shares   []float64 // the weight of each class
	settings map[string]string
}

// model returns the model of a solution, without the neurons that it prunes.
func (b blueprint) model(s solution) (*sparsemodel.Model, error) {
	schema := b.schema
	layer, weights := pipeline.Survivors(b.layer, s.Result)
	spec := sparsemodel.Spec{
		Targets: schema.Targets, Classes: schema.Classes, NumericClasses: schema.NumericClasses,
		Activation: sparsemodel.Activation(layer.Activation), Degree: layer.Degree,
		InputWeights: b.span.Project(layer.Weights).Data, Biases: layer.Bias,
		Intercept: slices.Clone(s.Intercept), Sharpness: s.sharpness, Settings: b.settings,
	}
	for _, f := range schema.Encoder.Features() {
		spec.Features = append(spec.Features, sparsemodel.Feature(f))
	}

	// A regressor's outputs go back to the targets' units.
	weights = dense.Clone(weights)
	for k, scale := range schema.Scale {
		spec.Intercept[k] = spec.Intercept[k]*scale + schema.Offset[k]
		for i := range weights.Rows {
			dense.Row(weights, i)[k] *= scale
		}
	}
	spec.OutputWeights = compress(weights)
	if classes := len(schema.Classes); classes > 0 && weights.Rows == 0 {
		spec.Intercept, spec.Sharpness = priorScores(b.shares), 1
	}
	return sparsemodel.New(spec)
}

// priorScores returns the scores whose probabilities, at a sharpness of 1, are in
// proportion to the shares.
func priorScores(shares []float64) []float64 {
	scores, total := make([]float64, encode.Outputs(len(shares))), floats.Sum(shares)
	for k, share := range shares {
		column, sign := encode.Output(k, len(shares))
		scores[column] += sign * math.Log(max(share/total, 1e-300))
	}
	if len(shares) == 2 {
		scores[0] /= 2
	}
	return scores
}

// compress stores whole rows, since GR-ELM's zeros come in whole rows too, and
// those are gone.
func compress(b dense.Matrix) *sparse.CSR {
	starts, columns := make([]int, b.Rows+1), make([]int, len(b.Data))
	for i := range starts {
		starts[i] = i * b.Cols
	}
	for i := range columns {
		columns[i] = i % b.Cols
	}
	return sparse.NewCSR(b.Rows, b.Cols, starts, columns, b.Data)
}

// with returns the blueprint with the given penalty among its settings.
func (b blueprint) with(penalty optim.Penalty) blueprint {
	b.settings = maps.Clone(b.settings)
	b.resolve("c", penalty.C)
	b.resolve("lambda1", penalty.Lambda1)
	return b
}

// resolve records the value that was chosen for a setting, if it was Auto.
func (b blueprint) resolve(name string, value float64) {
	if b.settings[name] == "auto" {
		b.settings[name] = fmt.Sprint(value)
	}
	delete(b.settings, name+"_grid")
}

// finish turns a run's solution into what the estimator keeps.
func (j *job) finish(c *tune.Choice, s solution, shares []float64) (*fitted, error) {
	plan := blueprint{c.Hidden.Schema, c.Hidden.Layer, j.span(c.Hidden), shares, j.record()}
	plan.resolve("weight_scale", c.Scale)
	plan.resolve("gamma", c.Scale)
	f, err := j.assemble(plan.with(c.Penalty), s)
	if err != nil {
		return nil, err
	}
	f.path = newPath(plan, c)
	f.statistics, f.noStatistics = j.statistics(plan, c, s.sharpness)
	return f, nil
}

func (j *job) assemble(plan blueprint, s solution) (*fitted, error) {
	model, err := plan.model(s)
	if err != nil {
		return nil, err
	}
	j.reportSolution(s.Result, model)
	f := newFitted(model)
	f.report, f.start, f.maxMemory = j.report, s.Detached(), j.MaxMemory
	return f, nil
}
