package links

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
)

// MaxHidden is the most neurons beside the links.
const MaxHidden = lookup.Width

// The layer sees only inputs with enough rows to show more than their own effect.
const mostInputs, leastRows = 8192, 10

// Few rows hold out further folds in turn, until there are leastHeld rows to judge the layer by.
const leastHeld = 200

// A layer is ReLU neurons whose outputs are added to the scores of the links.
type layer struct {
	trainer.Member
	inputs []int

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
	p := &trainer.Problem{
		Pool: f.Pool, Objective: f.objective, Layout: trainer.NewLayout(), Constants: f.Constants,
		Data: &trainer.Rows{Lookups: f.lookUps(inputs), Targets: f.t.Data, Offsets: l.scores.Data, Weights: f.weights},
	}
	for _, j := range inputs { // a row's inputs have a mean squared norm of 1
		p.Layout.AddFlag(0, 1/float64(len(inputs)))
		p.Layout.Constrain(f.direction(j))
	}
	p.Constants.Decay *= 4     // most of these inputs have few rows
	p.Constants.MostDecay /= 3 // on few rows the usual leaves nothing, and this layer stays only if it gains
	var held []int
	trials := make([]*trainer.Trial, min((leastHeld*f.Plan.Count+f.Total-1)/f.Total, l.folds))
	for k := range trials {
		t := &trainer.Trial{Kept: p.Data.Where(func(i int) bool { return f.Plan.Folds[i] != k })}
		for _, i := range f.Plan.Held(k) {
			held, t.Held, t.Shares = append(held, i), append(t.Held, int32(i)), append(t.Shares, f.RowShare(i))
		}
		trials[k] = t
	}
	if err := p.Scout(trials, [2]int{f.Hidden, f.Hidden}); err != nil {
		return nil, err
	}
	var all []float64
	for _, t := range trials {
		all = append(all, t.Best().Scores(p.Data, t.Held).Data...)
	}
	scores := dense.Over(all, len(held), f.t.Cols)
	gains, err := f.gains(held, dense.PickRows(l.scores, held), scores)
	if err != nil || !gains {
		return nil, err
	}
	r := p.LaterRecipe(trials)
	final, taken := p.New(2*len(trials), f.Hidden, r, p.Data.Where(nil)), 0
	err = p.Advance([]*trainer.Trainer{final}, r.Stop, max(r.Stop/trainer.Rounds, 1), func(_, steps int) {
		taken += steps
		f.Progress("training", taken, r.Stop)
	})
	return &layer{final.Mean, inputs, held, scores}, err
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

// gains reports whether the later scores of some rows, on all ranks, lower the loss of the
// earlier ones by enough, and beyond chance.
func (f *fit) gains(rows []int, before, after dense.Matrix) (bool, error) {
	const deviations = 2
	var loss, gain, squares float64
	later := f.losses(rows, after)
	for k, earlier := range f.losses(rows, before) {
		change := earlier - later[k]
		loss += earlier + f.weights[rows[k]]*f.margin*float64(f.t.Cols)
		gain, squares = gain+change, squares+change*change
	}
	sums := []float64{loss, gain, squares}
	err := f.Sum(sums)
	return sums[1] > max(f.LeastGain*sums[0], deviations*math.Sqrt(sums[2])), err
}
