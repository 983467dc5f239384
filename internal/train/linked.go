package train

import (
	"cmp"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/method/links"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// linked is what [Refined] does with sparse rows: direct links from the inputs to the
// outputs, and a hidden layer if that helps. Package links has the method.
type linked struct{ settings Refined }

func (m Refined) forSparse(j *Job) {
	j.Method, j.Input.Sparse = linked{m}, true
}

// needs asks for a sample only for intervals, since the rows are read once more, all at once.
func (linked) needs(in survey.Input, _ int) needs {
	if in.Classify {
		return needs{}
	}
	return needs{sample: reachRows}
}

// hidden returns the size of the hidden layer, beside which a link takes two neurons.
func (m linked) hidden(outputs int) int {
	room := cmp.Or(m.settings.Budget, math.MaxInt) - 2*outputs
	return max(min(m.settings.Neurons, links.MaxHidden, room), 0)
}

func (m linked) folds(in survey.Input) int {
	if in.Folds != nil {
		return min(1+slices.Max(in.Folds), mostFolds)
	}
	return min(cmp.Or(m.settings.Folds, tune.DefaultFolds), mostFolds)
}

func (m linked) plan(s size) (footprint, error) {
	if budget := m.settings.Budget; budget > 0 && float64(budget) < s.outputs {
		return footprint{}, advice.Errorf("%v is %d, but on sparse rows each of the %.0f outputs needs a neuron for its direct links", advice.Setting("MaxNeurons"), budget, s.outputs)
	}
	solvers := float64(runtime.GOMAXPROCS(0))
	floats := links.Floats(s.rows, s.inputs, s.rows*s.cells, s.outputs, float64(m.folds(s.in)), solvers)
	return footprint{s.outputs, floats + s.layer(s.outputs)}, nil
}

func (m linked) fit(r *run) (*solution, error) {
	set, err := r.survey.Set(r.ctx, r.schema)
	if err != nil {
		return nil, err
	}
	set, err = set.InMemory(r.ctx)
	if err != nil {
		return nil, err
	}
	rates, exposed, err := r.rates(set)
	if err != nil {
		return nil, err
	}
	const gainPerParsimony = 0.02 // as in the other methods' searches
	job := links.Job{
		Set: rates, Objective: objective.Hinge{}, Plan: set.Plan(m.folds(r.Input), mostFolds),
		LeastGain: gainPerParsimony * m.settings.Parsimony, Constants: m.settings.Constants,
	}
	if r.schema.Task() == table.Regression {
		job.Objective = m.settings.regression(nil) // links know no floor
	}
	job.Directions, err = r.inputDirections()
	if err != nil {
		return nil, err
	}
	job.Hidden, err = m.affordable(r, set.Sample.Sparse.Filled())
	if err != nil {
		return nil, err
	}
	results, err := job.Fit(r.ctx)
	if err != nil {
		return nil, err
	}
	nonNegative, err := r.survey.NonNegative(r.ctx, r.schema)
	if err != nil {
		return nil, err
	}
	s := &solution{point: len(results) - 1}
	completions := append(additions{exposed}.ofSpec(), m.settings.link(nonNegative))
	for _, result := range results {
		c := &candidate{network: linkedNetwork{r.schema.Encoder, result.Layer, result.B, result.Intercept, completions}, learnt: learnt{sharpness: 1}}
		if job.Plan.Count > 0 {
			floorScores(result.Scores, nonNegative)
			held := &survey.HeldOut{Block: set.Sample.Pick(result.Held), Scores: result.Scores}
			if exposed.held != nil {
				exposed.held(held)
			}
			err = r.judge(c, set, held, result.Loss)
		}
		if err != nil {
			return nil, err
		}
		s.path, s.candidate = append(s.path, c), c
	}
	r.Record = maps.Clone(r.Record)
	r.Record["hidden_neurons"], r.Record["direct_links"] = strconv.Itoa(s.neurons()), "true"
	r.report.HiddenNeurons, r.report.Solver = s.neurons(), optim.Result{Converged: true}
	return s, nil
}

// floorScores raises to zero the scores of each target that is never negative.
func floorScores(scores dense.Matrix, nonNegative []bool) {
	for k, floored := range nonNegative {
		for i := 0; floored && i < scores.Rows; i++ {
			dense.Row(scores, i)[k] = max(dense.Row(scores, i)[k], 0)
		}
	}
}

// affordable returns the size of the hidden layer, or 0 if a model with one would be past
// the memory limit. Each neuron has a weight for every input.
func (m linked) affordable(r *run, filled int) (int, error) {
	outputs, inputs := r.schema.Outputs(), r.schema.Encoder.Inputs()
	hidden := m.hidden(outputs)
	more := 8 * (sparseCopies*float64(hidden+2*outputs)*float64(inputs) + links.LayerFloats(float64(inputs), float64(filled)))
	refusals := []float64{0}
	if checkMemory(r.report.Memory+more, r.MaxMemory, "") != nil {
		refusals[0] = 1
	}
	if err := r.Input.Group.AllReduce(r.ctx, refusals); err != nil || hidden == 0 {
		return 0, err
	}
	if refusals[0] > 0 {
		r.note("the model has direct links only, since with a hidden layer on %d inputs the fit would need about %s; see %v",
			inputs, memory.Size(r.report.Memory+more), advice.Setting("MaxMemory"))
		return 0, nil
	}
	r.report.Memory += more
	return hidden, nil
}

// A linkedNetwork is a result of package links, whose inputs count from a row of zeros.
type linkedNetwork struct {
	encoder     *encode.Encoder
	layer       hidden.Layer
	b           dense.Matrix
	intercept   []float64
	completions []func(*sparsemodel.Spec)
}

func (n linkedNetwork) neurons() int { return len(n.layer.Bias) }

func (n linkedNetwork) spec() sparsemodel.Spec {
	layer := n.layer.From(n.encoder.Sparse().Zero)
	spec := layerSpec(n.encoder, layer, n.b, n.intercept)
	for _, complete := range n.completions {
		complete(&spec)
	}
	return spec
}
