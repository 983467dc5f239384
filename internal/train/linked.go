package train

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/method/links"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// linked is what [Refined] does with sparse rows: direct links from the inputs to the
// outputs, and a hidden layer if that helps. Package links has the method.
type linked struct{ settings Refined }

func (m Refined) forSparse(j *Job) {
	j.Method, j.Input.Sparse = linked{m}, true
	j.Rules.Intercept, j.Rules.ScaleTargets = !j.Input.Classify, true
}

// needs asks for no sample, since the rows are read once more, all at once.
func (linked) needs(survey.Input, int) needs { return needs{} }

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
	var rows survey.Block
	for rows, err = range set.Blocks(r.ctx, "reading", set.Rows) {
		if err != nil {
			return nil, err
		}
	}
	hidden, err := m.affordable(r, rows.Sparse.Filled())
	if err != nil {
		return nil, err
	}
	const gainPerParsimony = 0.02 // as in the other methods' searches
	folds, foldCount := m.deal(r, rows)
	results, err := links.Fit(r.ctx, links.Problem{
		X: rows.Sparse, T: rows.T, Weights: rows.W, Margins: len(r.schema.Scale) == 0,
		Folds: folds, FoldCount: foldCount,
		Hidden: hidden, LeastGain: gainPerParsimony * m.settings.Parsimony,
		Random: survey.Random(set.Seed, survey.ForLayer), Group: set.Group, Progress: set.Progress,
	})
	if err != nil {
		return nil, err
	}
	var nonNegative []bool
	if len(r.schema.Scale) > 0 {
		nonNegative, err = r.survey.NonNegative(r.ctx, r.schema)
	}
	s := &solution{point: len(results) - 1}
	rows.Sparse = nil
	for i := 0; i < len(results) && err == nil; i++ {
		c := &candidate{network: linkedNetwork{r.schema.Encoder, results[i], nonNegative}, learnt: learnt{sharpness: 1}}
		if foldCount > 0 {
			c.held = &survey.HeldOut{Block: rows.Pick(results[i].Held), Scores: results[i].Scores}
			floorScores(c.held.Scores, r.schema, nonNegative)
			c.score, err = set.Evaluate(r.ctx, c.held)
		}
		results[i].Held, results[i].Scores = nil, dense.Matrix{}
		s.path, s.candidate = append(s.path, c), c
	}
	if err != nil {
		return nil, err
	}
	r.Record = maps.Clone(r.Record)
	r.Record["hidden_neurons"], r.Record["direct_links"] = strconv.Itoa(s.neurons()), "true"
	r.report.HiddenNeurons, r.report.Solver = s.neurons(), optim.Result{Converged: true}
	return s, nil
}

// floorScores raises encoded scores to zero in the units of each target that is never negative.
func floorScores(scores dense.Matrix, schema *survey.Schema, nonNegative []bool) {
	for k, floored := range nonNegative {
		for i := 0; floored && i < scores.Rows; i++ {
			dense.Row(scores, i)[k] = max(dense.Row(scores, i)[k], -schema.Offset[k]/schema.Scale[k])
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

// deal returns the fold of each row, and the number of folds. Copies of a long row share a fold,
// since validation would otherwise reward learning them by heart. Short rows repeat by chance.
func (m linked) deal(r *run, b survey.Block) ([]int, int) {
	const longRow = 10
	if r.Input.Folds != nil {
		return renumber(dense.Pick(r.Input.Folds, b.Index))
	}
	n, folds := m.folds(r.Input), make([]int, b.Len())
	assign, assigned := survey.Stratified(n, r.Input.Seed), make(map[uint64]int)
	for i := range folds {
		folds[i] = assign(b, i)
		if row := b.Sparse.Row(i); len(row.Columns) >= longRow {
			key := digest(row)
			if fold, seen := assigned[key]; seen {
				folds[i] = fold
			}
			assigned[key] = folds[i]
		}
	}
	return folds, n
}

func digest(row csr.Row) uint64 {
	bytes := make([]byte, 0, csr.CellBytes*len(row.Columns))
	for k, j := range row.Columns {
		bytes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(bytes, uint64(j)), math.Float64bits(row.Values[k]))
	}
	hash := fnv.New64a()
	hash.Write(bytes)
	return hash.Sum64()
}

// A linkedNetwork is a result of package links, whose inputs count from a row of zeros.
type linkedNetwork struct {
	encoder     *encode.Encoder
	result      *links.Result
	nonNegative []bool
}

func (n linkedNetwork) neurons() int { return len(n.result.Layer.Bias) }

func (n linkedNetwork) spec() sparsemodel.Spec {
	layer := n.result.Layer.From(n.encoder.Sparse().Zero)
	spec := layerSpec(n.encoder, layer, n.result.B, n.result.Intercept)
	if slices.Contains(n.nonNegative, true) {
		spec.NonNegative = n.nonNegative
	}
	return spec
}
