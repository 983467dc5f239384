package links

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/survey"
)

// MaxHidden is the most neurons beside the links.
const MaxHidden = lookup.Width

const (
	// The layer sees only inputs with enough rows to show more than their own effect.
	mostInputs, leastRows = 8192, 10

	batchRows = 32
	// A pass has at least so many steps, so that one over few rows is not too short to judge.
	leastSteps = 64
	// Training stops after so many passes, or after half as many again as the best took, and so many more.
	mostPasses, patience = 60, 4

	// The deviations of the first weights. Those of the inputs are small, so that an input
	// which is seldom filled adds little noise.
	firstInput, firstOutput = 0.03, 0.1
	// The inputs move faster than the outputs and biases, which every row moves.
	inputRate, outputRate = 0.2, 0.05
	// firstSquares keeps an input's first steps in proportion to their gradients.
	firstSquares = 0.3
)

// A layer is ReLU neurons whose outputs are added to the scores of the links.
type layer struct {
	inputs  []int
	table   []lookup.Vector // the biases, and then the weights of each of inputs
	outputs []lookup.Vector

	held       []int
	heldScores dense.Matrix
}

// fitLayer returns a layer that improves on the links, or nil. It learns from their
// held-out scores, since on their own rows they leave too little over.
func (f *fit) fitLayer(l *linear) (*layer, error) {
	inputs := f.inputs.commonest(mostInputs, leastRows)
	if f.Hidden == 0 || len(inputs) == 0 || l.folds == 0 {
		return nil, nil
	}
	rows, seed := f.lookUps(inputs), survey.Random(f.Seed, survey.ForLayer).Uint64()
	trial := f.newDescent(l, inputs, rows, seed)
	passes, err := trial.validate()
	if err != nil || passes == 0 {
		return nil, err
	}
	final, all := f.newDescent(l, inputs, rows, seed), f.Plan.Where(func(int) bool { return true })
	for pass := range passes {
		f.Progress("refining", pass, passes)
		if err := final.pass(all); err != nil {
			return nil, err
		}
	}
	final.held, final.heldScores = trial.held, trial.heldScores
	return &final.layer, nil
}

// lookUps returns the rows' cells of the listed inputs.
func (f *fit) lookUps(inputs []int) *lookup.Rows {
	places := make([]uint32, f.x.Cols)
	for k, j := range inputs {
		places[j] = uint32(1 + k)
	}
	rows := lookup.NewRows(f.x.Rows(), f.x.Filled())
	var entries []lookup.Entry
	for i := range f.x.Rows() {
		row := f.x.Row(i)
		entries = entries[:0]
		for k, j := range row.Columns {
			if places[j] > 0 {
				entries = append(entries, lookup.Entry{Row: places[j], Weight: float32(row.Values[k])})
			}
		}
		rows.Append(entries)
	}
	return rows
}

// A descent trains a layer by Adagrad (Duchi, Hazan and Singer, "Adaptive subgradient
// methods for online learning and stochastic optimization"), with one step size for
// each row of the table. A step then touches only the inputs that its rows fill.
type descent struct {
	*fit
	layer
	links  *linear
	rows   *lookup.Rows
	random *rand.Rand

	dTable, dOutputs            []lookup.Vector
	tableSquares, outputSquares []float32
	batch                       lookup.Batch
	hidden                      []lookup.Vector
}

func (f *fit) newDescent(l *linear, inputs []int, rows *lookup.Rows, seed uint64) *descent {
	vectors := lookup.Aligned[lookup.Vector]
	n, m := 1+len(inputs), f.t.Cols
	d := &descent{
		fit: f, layer: layer{inputs: inputs, table: vectors(n), outputs: vectors(m)},
		links: l, rows: rows, random: rand.New(rand.NewPCG(seed, 0)),
		dTable: vectors(n), dOutputs: vectors(m), tableSquares: make([]float32, n), outputSquares: make([]float32, m), hidden: vectors(batchRows),
	}
	// The other lanes stay at zero, where a ReLU has no slope.
	for lane := range f.Hidden {
		for k := range d.table[1:] {
			d.table[1+k][lane] = float32(firstInput * d.random.NormFloat64())
		}
		for k := range d.outputs {
			d.outputs[k][lane] = float32(firstOutput * d.random.NormFloat64())
		}
	}
	return d
}

// scores returns those of the links and the layer together, for at most batchRows rows.
func (d *descent) scores(rows []int) []float64 {
	list := make([]int32, len(rows))
	for k, i := range rows {
		list[k] = int32(i)
	}
	d.batch.Pick(d.rows, list)
	scores := make([]float64, len(rows)*len(d.outputs))
	lookup.Forward(d.hidden[:len(rows)], d.table, &d.batch)
	lookup.Dots(scores, d.hidden[:len(rows)], d.outputs)
	for k, i := range rows {
		for output, score := range dense.Row(d.links.scores, i) {
			scores[k*len(d.outputs)+output] += score
		}
	}
	return scores
}

// pass descends on the rows in random order, and then takes the mean of the ranks' layers.
func (d *descent) pass(rows []int) error {
	for steps := 0; steps < leastSteps && len(rows) > 0; {
		d.random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		for batch := range slices.Chunk(rows, batchRows) {
			if err := d.Context().Err(); err != nil {
				return err
			}
			d.step(batch)
			steps++
		}
	}
	return d.average(float64(len(rows)))
}

func (d *descent) step(rows []int) {
	scores, m := d.scores(rows), len(d.outputs)
	slopes := make([]float32, len(scores))
	for k, i := range rows {
		for output, target := range dense.Row(d.t, i) {
			slopes[k*m+output] = float32(d.weights[i] * d.residual(scores[k*m+output], target))
		}
	}
	lookup.Backward(d.dTable, d.dOutputs, slopes, d.hidden[:len(rows)], d.outputs, &d.batch)
	for k := range d.outputs {
		adagrad(&d.outputs[k], &d.dOutputs[k], &d.outputSquares[k], outputRate)
	}
	adagrad(&d.table[0], &d.dTable[0], &d.tableSquares[0], outputRate)
	for _, i := range rows {
		for _, e := range d.rows.Row(i) {
			if d.dTable[e.Row] != (lookup.Vector{}) {
				adagrad(&d.table[e.Row], &d.dTable[e.Row], &d.tableSquares[e.Row], inputRate)
			}
		}
	}
}

// adagrad moves weights against their gradient, which it clears.
func adagrad(weights, gradient *lookup.Vector, squares *float32, rate float32) {
	var sum float32
	for _, g := range gradient {
		sum += g * g
	}
	*squares += sum / lookup.Width
	size := rate / float32(math.Sqrt(firstSquares+float64(*squares)))
	for lane, g := range gradient {
		weights[lane] -= size * g
	}
	*gradient = lookup.Vector{}
}

// average replaces the layer by the mean over the ranks, each by its weight.
func (d *descent) average(weight float64) error {
	if d.Group.Size() == 1 {
		return nil
	}
	sums := []float64{weight}
	for _, v := range slices.Concat(d.table, d.outputs) {
		for _, w := range v {
			sums = append(sums, weight*float64(w))
		}
	}
	if err := d.Sum(sums); err != nil {
		return err
	}
	next := sums[1:]
	for _, vectors := range [][]lookup.Vector{d.table, d.outputs} {
		for k := range vectors {
			for lane := range lookup.Width {
				vectors[k][lane] = float32(next[lane] / sums[0])
			}
			next = next[lookup.Width:]
		}
	}
	return nil
}

// validate trains without fold 0, and returns the number of passes that did best on it.
// That is 0 unless the gain over the links is large enough, and beyond chance.
func (d *descent) validate() (passes int, err error) {
	const deviations = 2
	rest := d.Plan.Where(func(fold int) bool { return fold != 0 })
	d.held = d.Plan.Where(func(fold int) bool { return fold == 0 })
	best := gain{sum: math.Inf(-1)}
	for pass := 1; pass <= min(mostPasses, passes+passes/2+patience); pass++ {
		d.Progress("validating", pass, 0)
		if err := d.pass(rest); err != nil {
			return 0, err
		}
		scores := dense.New(len(d.held), len(d.outputs))
		for lo := 0; lo < len(d.held); lo += batchRows {
			copy(scores.Data[lo*scores.Cols:], d.scores(d.held[lo:min(lo+batchRows, len(d.held))]))
		}
		g, err := d.gainOf(scores)
		if err != nil {
			return 0, err
		}
		if g.sum > best.sum {
			best, passes, d.heldScores = g, pass, scores
		}
	}
	if best.sum > max(d.LeastGain*best.loss, deviations*best.deviation) {
		return passes, nil
	}
	return 0, nil
}

// A gain is how much a layer lowers the links' loss on the held-out rows of all ranks.
type gain struct{ loss, sum, deviation float64 }

func (d *descent) gainOf(scores dense.Matrix) (gain, error) {
	var loss, sum, squares float64
	for k, i := range d.held {
		var before, after float64
		for output, target := range dense.Row(d.t, i) {
			before += math.Pow(d.residual(dense.Row(d.links.scores, i)[output], target), 2)
			after += math.Pow(d.residual(dense.Row(scores, k)[output], target), 2)
		}
		change := d.weights[i] * (before - after)
		loss, sum, squares = loss+d.weights[i]*(before+d.margin*float64(d.t.Cols)), sum+change, squares+change*change
	}
	sums := []float64{loss, sum, squares}
	err := d.Sum(sums)
	return gain{sums[0], sums[1], math.Sqrt(sums[2])}, err
}

func (d *descent) residual(score, target float64) float64 {
	slope := []float64{score}
	d.objective.Gradient(slope, slope, []float64{target})
	return slope[0]
}
