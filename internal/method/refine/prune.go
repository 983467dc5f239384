package refine

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/parallel"
)

// prune finds the path of the result's layer, and scores it with those of the trials' scouts.
//
// The neurons have seen the targets, so output weights that were solved for the targets
// would trust them too far. They are solved to reproduce the whole layer's scores.
func (f *fit) prune(trials []*trainer.Trial) error {
	layers := []*Layer{f.result.Layer}
	abstainers := f.abstainers
	for _, t := range trials {
		layers, abstainers = append(layers, f.newLayer(t.Scouts[:], abstainers)), nil
	}
	moments, err := f.moments(layers)
	if err != nil {
		return err
	}
	paths := make([][]Point, len(layers))
	parallel.For(len(layers), func(k int) { paths[k] = f.path(layers[k], moments[k]) })

	path := paths[0]
	for i := range path {
		path[i].HeldScores = dense.New(len(f.result.Held), len(f.Objective.Outputs))
	}
	sums, first := make([]float64, len(path)+1), 0
	for k, t := range trials {
		f.scoreHeld(path, first, sums, t, layers[1+k], paths[1+k])
		first += len(t.Held)
	}
	if err := f.Sum(sums); err != nil {
		return err
	}
	if err := f.centre(path, trials); err != nil {
		return err
	}
	for i := range path {
		p := &path[i]
		if len(trials) > 0 {
			p.Loss = sums[i] / sums[len(path)] / float64(len(f.Objective.Outputs))
		}
		f.restore(p)
	}
	f.result.Path = path
	return f.Context().Err()
}

// scoreHeld scores a trial's held-out rows with each point of its scouts' own layer and path. It
// stores the scores in the result's path, from row first on, and adds to the sums: the loss of
// each point, and last the weight.
func (f *fit) scoreHeld(path []Point, first int, sums []float64, t *trainer.Trial, l *Layer, own []Point) {
	held := *f.Data
	if f.links != nil {
		held.Offsets = f.heldOffsets
	}
	for lo := 0; lo < len(t.Held); lo += blockRows {
		list := t.Held[lo:min(lo+blockRows, len(t.Held))]
		h := dense.New(len(list), l.b.Rows)
		l.hidden(h, f.Data, list, nil)
		parallel.For(len(path), func(i int) {
			p := own[min(i, len(own)-1)]
			b := dense.New(l.b.Rows, l.b.Cols)
			for k, j := range p.Neurons {
				copy(dense.Row(b, j), dense.Row(p.B, k))
			}
			scores := dense.Rows(path[i].HeldScores, first, first+len(list))
			affine(scores, h, b, p.Intercept)
			held.AddOffsets(scores.Data, list, b.Cols)
			sums[i] += f.Loss(dense.Clone(scores).Data, list, t.Shares[lo:])
		})
		first += len(list)
	}
	sums[len(path)] += floats.Sum(t.Shares)
}

// restore takes a point from the units that were trained on to those of the job.
func (f *fit) restore(p *Point) {
	// probabilitySlope is about the mean square of the change in a probability, over that of
	// the change in the scores as pruning weighs it.
	const probabilitySlope = 0.2
	if f.Objective.Classes { // a target of ±1 has twice the range of a probability
		p.Distortion, p.Loss = 4*probabilitySlope*p.Distortion, 4*p.Loss
	}
	f.Objective.Publish(p.HeldScores)
	f.Objective.Restore(p.B, p.Intercept)
	for k := range f.Sample.Offsets.Cols { // they have the constant in them
		p.Intercept[k] -= f.Objective.Outputs[k].Score.Offset
	}
}

// path prunes a layer to each of the job's sizes. It overwrites the layer's moments.
func (f *fit) path(l *Layer, moments dense.Matrix) []Point {
	b := l.b
	if f.Objective.Relative {
		// What a neuron adds to all classes alike changes no probability.
		b = dense.Clone(b)
		for j := range b.Rows {
			floats.AddConst(-floats.Sum(dense.Row(b, j))/float64(b.Cols), dense.Row(b, j))
		}
	}
	s := f.newPruner(moments, b, l.intercept)
	var path []Point
	for _, size := range f.job.Sizes {
		s.grow(size)
		p := s.point()
		if len(path) > 0 && (len(p.Neurons) <= len(path[len(path)-1].Neurons) || f.Context().Err() != nil) {
			break
		}
		path = append(path, p)
	}
	return path
}
