package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// Drawn is what the papers' methods share: a layer that is drawn and not trained,
// and the settings to choose from. A ridge fit is the case λ₁ = 0, λ₂ = 1.
type Drawn struct {
	Layer layer.Maker
	tune.Space
	// Prunes tells that λ₁ and λ₂ are settings.
	Prunes bool

	span *layer.Span
}

// calibrationRows is the number of rows on which a fit at fixed settings
// calibrates its probabilities or measures its errors. Those need few, and they cost a
// share of the fit.
const calibrationRows = 384

func (d Drawn) needs(in survey.Input, columns int) needs {
	if in.Folds != nil {
		return needs{sample: math.MaxInt, allRows: "WithFolds", oneRank: errOneRank}
	}
	// With fewer rows than neurons, a problem is solved from its rows.
	rows := max(d.Layer.Neurons(math.MaxInt), calibrationRows)
	// Neurons that are rows come from the sample, and must not depend on what is searched.
	if !d.Fixed() || d.Layer.FromRows() {
		rows = max(rows, min(tune.SampleRows, 1<<22/columns))
	}
	return needs{sample: rows, oneRank: errOneRank}
}

// problem returns the size of a problem of so many rows: its sums or, with fewer
// rows than neurons, its rows.
func (s size) problem(rows, neurons float64) float64 {
	if rows < neurons && s.in.Group.Size() == 1 {
		return rows * neurons
	}
	return (neurons + s.outputs) * (neurons + s.outputs)
}

func (d Drawn) folds(in survey.Input) float64 {
	if in.Folds != nil {
		return float64(1 + slices.Max(in.Folds))
	}
	return float64(cmp.Or(d.Folds, tune.DefaultFolds))
}

// plan counts the layer, the sample, the problem, about three more such arrays for
// a solver, and the folds of a search.
func (d Drawn) plan(s size) (footprint, error) {
	l, m := float64(d.Layer.Neurons(int(s.rows))), s.outputs
	floats := s.layer(l) + 2*s.sample*(s.width()+m) + 20*l*m + 4*s.problem(s.rows, l)
	if !d.Fixed() { // the targets and held-out scores of the best trial, and of the present one
		floats += 4 * min(s.sample, tune.LeaveOneOutRows) * m
	}
	if s.in.Folds != nil || !d.Fixed() && (d.Prunes || d.Folds > 0) {
		points := float64(max(len(d.Lambda1s), 16))
		floats += 3*d.folds(s.in)*s.problem(s.rows, l) + points*m*(s.sample+4*l)
	}
	return footprint{l, floats}, nil
}

// prepare encodes the rows, notes what in them would spoil a fit, and completes the
// space for them.
func (d *Drawn) prepare(r *run) (*survey.Set, error) {
	set, err := r.survey.Set(r.ctx, r.schema)
	if err != nil {
		return nil, err
	}
	if random, ok := d.Layer.(layer.Random); ok && r.Rules.Scaling == encode.Unscaled { // as sparse rows are by default
		random.Standardised = false
		d.Layer = random
	}
	d.Layers, d.Baseline = d.Layer.Family(set, cmp.Or(r.survey.Spread, 1)), r.survey.Baseline()
	d.Solver.Progress = r.solving
	if r.Rules.Scaling == encode.Standardised && !r.Input.Sparse {
		const rows = 100 // enough to place the middle nine tenths
		if names := r.schema.Encoder.Squeezed(set.Some(rows).X); len(names) > 0 {
			r.note("a few extreme values set the scale of %d of the features, such as %q, so the model can hardly tell their other values apart; "+
				"make wrong values missing, or take logarithms", len(names), names[0])
		}
	}
	if !d.Fixed() && set.Folds == nil {
		set, err = r.withoutCopies(set)
	}
	if err != nil {
		return nil, err
	}
	d.span = d.Layers.Span(set)
	return set, nil
}

func (r *run) withoutCopies(set *survey.Set) (*survey.Set, error) {
	const noteworthy = 10 // rows for each copy
	if r.noCopies && len(r.lexicon.Scores) > 0 {
		return set, nil
	}
	set.Prose = slices.ContainsFunc(r.lexicon.Terms, func(t lexicon.Term) bool { return t.Words })
	merged, err := set.WithoutCopies(r.ctx)
	if err == nil && noteworthy*(set.Rows-merged.Rows) > set.Rows {
		r.note("%d rows are copies of others, so validation held each row out together with its copies", set.Rows-merged.Rows)
	}
	return merged, err
}

func (r *run) solving(iteration int, _ float64) { r.Input.Progress("solving", iteration, 0) }

// choose prepares the rows, and searches the space on them.
func (d *Drawn) choose(r *run) (*tune.Choice, error) {
	set, err := d.prepare(r)
	if err != nil {
		return nil, err
	}
	c, err := tune.Search(r.ctx, set, d.Space)
	r.solving(0, 0)
	return c, err
}

// heldOut returns the held-out scores of a choice's result under the squared loss: on
// the set's own folds if it has them, since a row's neighbours would give it away.
func (d Drawn) heldOut(r *run, c *tune.Choice, result *optim.Result) (*survey.HeldOut, error) {
	if c.Hidden.Folds != nil {
		return tune.Validate(r.ctx, d.Space, *c, solver.LeastSquares{Budget: d.Budget})
	}
	return d.leaveOneOut(r, c.Design, result, r.Input.Group.Size())
}

// leaveOneOut returns a result's held-out scores on one of so many parts of the rows.
func (d Drawn) leaveOneOut(r *run, fitted design.Design, result *optim.Result, parts int) (*survey.HeldOut, error) {
	const leastRows = 32 // of a part
	rows := tune.LeaveOneOutRows
	switch {
	case r.schema.Task() == table.MultiLabel: // the lines decide the answers, which must not depend on how ranks share the rows
		return fitted.LeaveOneOut(r.ctx, result, rows)
	case d.Fixed() && !r.Decision.BestF1 && !r.rare():
		rows = calibrationRows
	}
	return fitted.LeaveOneOut(r.ctx, result, max(rows/parts, leastRows))
}

// solution returns that of a choice's final solve, and reports on it.
func (d Drawn) solution(r *run, c *tune.Choice, result *optim.Result) *solution {
	net := solved{r.schema.Encoder, c.Hidden.Layer, d.span, result.Detached()}
	chosen := Chosen{WeightScale: c.Scale, C: c.Penalty.C, Lambda1: c.Penalty.Lambda1}
	r.report.HiddenNeurons, r.report.Solver = c.Hidden.Neurons(), *net.result
	r.notePrecision(d.Precision, net.layer.Precision, result)
	if net.neurons() == 0 {
		r.notePruned(chosen)
	}
	if result.Floor > 0 && len(d.Cs) > 0 { // Auto may well go as far as rounding allows
		r.note("%v is too large for float64 on this data, so HᵀH was regularised by %.2g; for no regularisation, use an ELM with an infinite %[1]v",
			advice.Setting("C"), result.Floor)
	}
	return &solution{candidate: &candidate{network: net, chosen: chosen, objective: result.Objective, score: c.Score}, start: net.result}
}

func (r *run) notePruned(c Chosen) {
	cause, effect := advice.Notef("the features explain nothing of the targets"), "a constant"
	if c.Lambda1 > 0 {
		cause = advice.Notef("%v = %g outweighs what any of them explains at %v = %g", advice.Setting("Lambda1"), c.Lambda1, advice.Setting("C"), c.C)
	}
	if r.schema.Task() == table.Classification {
		effect = "the commonest class"
	}
	r.note("every neuron was pruned, because %v; the model predicts %s", cause, effect)
}

func (r *run) noteUnconverged(result *optim.Result) {
	if !result.Converged {
		r.note("the solver had not converged at the limit of %d iterations (duality gap %.2g); raise %v", result.Iterations, result.Gap, advice.Setting("MaxIterations"))
	}
}

// solved is the network of a drawn layer and its output weights.
type solved struct {
	encoder *encode.Encoder
	layer   hidden.Layer
	span    *layer.Span
	result  *optim.Result
}

func (s solved) neurons() int { return len(s.result.Support()) }

func (s solved) spec() sparsemodel.Spec {
	survivors, b := design.Survivors(s.layer, s.result)
	survivors.Weights = s.span.Project(survivors.Weights)
	return layerSpec(s.encoder, survivors, b, s.result.Intercept)
}

// layerSpec returns the spec of a layer with its output weights.
func layerSpec(encoder *encode.Encoder, l hidden.Layer, b dense.Matrix, intercept []float64) sparsemodel.Spec {
	spec := sparsemodel.Spec{
		Features:   make([]sparsemodel.Feature, len(encoder.Features())),
		Activation: sparsemodel.Activation(l.Activation), Degree: l.Degree, Precision: sparsemodel.Precision(l.Precision),
		InputWeights: l.Weights.Data, Biases: l.Bias, OutputWeights: compress(dense.Clone(b)), Intercept: slices.Clone(intercept),
	}
	for j, f := range encoder.Features() {
		spec.Features[j] = sparsemodel.Feature(f)
	}
	return spec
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
