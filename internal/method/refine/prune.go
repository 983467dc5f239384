package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// hidden stores the neurons' outputs for the listed rows in the first columns of h.
func (l *Layer) hidden(h dense.Matrix, r *trainer.Rows, list []int32) {
	parallel.For(len(l.members), func(k int) {
		for i, row := range list {
			lookup.Activate(dense.Row(h, i)[k*lookup.Width:], r.Lookups.Row(int(row)), l.members[k].Table)
		}
	})
}

// blockRows is the number of rows of H that are held at a time.
const blockRows = 512

// affine sets dst = h·b + intercept.
func affine(dst, h, b dense.Matrix, intercept []float64) {
	dense.Mul(dst, h, b)
	for i := range dst.Rows {
		floats.Add(dense.Row(dst, i), intercept)
	}
}

// prune finds the path of the result's layer, and scores it with those of the trials' scouts.
//
// The neurons have seen the targets, so output weights that were solved for the targets
// would trust them too far. They are solved to reproduce the whole layer's scores.
func (f *fit) prune(trials []*trainer.Trial) error {
	probes, err := f.probes()
	if err != nil {
		return err
	}
	layers := []*Layer{f.result.Layer}
	abstainers := f.abstainers
	for _, t := range trials {
		layers, abstainers = append(layers, f.newLayer(t.Scouts[:], abstainers)), nil
	}
	moments := make([]dense.Matrix, len(layers))
	for k, l := range layers {
		moments[k], err = f.moments(l, probes)
		if err != nil {
			return err
		}
		f.Progress("pruning", k+1, len(layers))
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
	for lo := 0; lo < len(t.Held); lo += blockRows {
		list := t.Held[lo:min(lo+blockRows, len(t.Held))]
		h := dense.New(len(list), l.b.Rows)
		l.hidden(h, f.Data, list)
		parallel.For(len(path), func(i int) {
			p := own[min(i, len(own)-1)]
			b := dense.New(l.b.Rows, l.b.Cols)
			for k, j := range p.Neurons {
				copy(dense.Row(b, j), dense.Row(p.B, k))
			}
			scores := dense.Rows(path[i].HeldScores, first, first+len(list))
			affine(scores, h, b, p.Intercept)
			f.Data.AddOffsets(scores.Data, list, b.Cols)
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

// leastCurvature is added to that of every row, so that the scores of rows that are
// plainly in one class, or at the floor, cannot drift far.
const leastCurvature = 0.01

// moments returns the mean of w·[h 1]ᵀ[h 1] over the probes of all ranks, where w is the
// objective's curvature.
func (f *fit) moments(l *Layer, p probes) (dense.Matrix, error) {
	neurons := l.b.Rows
	sums := dense.New(neurons+1, neurons+1)
	buffer, release := dense.Borrow(blockRows, neurons+1)
	defer release()
	scores := dense.New(blockRows, l.b.Cols)
	for _, part := range p {
		for list := range slices.Chunk(part.list, blockRows) {
			h, predictions := dense.Rows(buffer, 0, len(list)), dense.Rows(scores, 0, len(list))
			l.hidden(h, part.rows, list)
			affine(predictions, dense.Columns(h, 0, neurons), l.b, l.intercept)
			part.rows.AddOffsets(predictions.Data, list, l.b.Cols)
			f.Objective.Link(predictions.Data[:len(list)*l.b.Cols])
			for i := range list {
				dense.Row(h, i)[neurons] = 1
				if w := f.Objective.Curvature(dense.Row(predictions, i), nil); w != 1 {
					floats.Scale(math.Sqrt(w+leastCurvature), dense.Row(h, i))
				}
			}
			dense.Must(lapack.Syrk(blas.Trans, f.Share*part.share/float64(len(part.list)), h, 1, dense.Upper(sums)))
		}
	}
	dense.Mirror(sums)
	return sums, f.Sum(sums.Data)
}
