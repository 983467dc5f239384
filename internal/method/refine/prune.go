package refine

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// hidden stores the neurons' outputs for the listed rows in the first columns of h.
func (l *Layer) hidden(h dense.Matrix, r *rows, list []int32) {
	parallel.For(len(l.members), func(k int) {
		for i, row := range list {
			lookup.Activate(dense.Row(h, i)[k*lookup.Width:], r.lookups.Row(int(row)), l.members[k].best)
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

// prune finds the path of the result's layer, and scores it with those of the teams.
//
// The neurons have seen the targets, so output weights that were solved for the targets
// would trust them too far. They are solved to reproduce the whole layer's scores.
func (f *fit) prune(teams []*team) error {
	probes, err := f.probes()
	if err != nil {
		return err
	}
	layers := []*Layer{f.result.Layer}
	for _, t := range teams {
		layers = append(layers, f.newLayer(t.scouts))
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
		path[i].HeldScores = dense.New(len(f.result.Held), len(f.targets.list))
	}
	sums, first := make([]float64, len(path)+1), 0
	for k, t := range teams {
		f.scoreHeld(path, first, sums, t.held, layers[1+k], paths[1+k])
		first += len(t.held)
	}
	if err := f.Group.AllReduce(f.ctx, sums); err != nil {
		return err
	}
	for i := range path {
		p := &path[i]
		if len(teams) > 0 {
			p.Loss = sums[i] / sums[len(path)] / float64(len(f.targets.list))
		}
		f.targets.restore(p)
	}
	f.result.Path = path
	return f.ctx.Err()
}

// scoreHeld scores a team's held-out rows with each point of the team's own layer and path. It
// stores the scores in the result's path, from row first on, and adds to the sums: the loss of
// each point, and last the weight.
func (f *fit) scoreHeld(path []Point, first int, sums []float64, held []int32, l *Layer, own []Point) {
	for list := range slices.Chunk(held, blockRows) {
		h := dense.New(len(list), l.b.Rows)
		l.hidden(h, f.sample, list)
		parallel.For(len(path), func(i int) {
			p := own[min(i, len(own)-1)]
			b := dense.New(l.b.Rows, l.b.Cols)
			for k, j := range p.Neurons {
				copy(dense.Row(b, j), dense.Row(p.B, k))
			}
			scores := dense.Rows(path[i].HeldScores, first, first+len(list))
			affine(scores, h, b, p.Intercept)
			sums[i] += f.squaredError(dense.Clone(scores).Data, list)
		})
		first += len(list)
	}
	for _, i := range held {
		sums[len(path)] += f.heldWeight(i)
	}
}

// path prunes a layer to each of the job's sizes. It overwrites the layer's moments.
func (f *fit) path(l *Layer, moments dense.Matrix) []Point {
	b := l.b
	if _, ok := f.targets.loss.(Softmax); ok {
		// What a neuron adds to all classes alike changes no probability.
		b = dense.Clone(b)
		for j := range b.Rows {
			floats.AddConst(-floats.Sum(dense.Row(b, j))/float64(b.Cols), dense.Row(b, j))
		}
	}
	s := newSelection(moments, b, l.intercept)
	var path []Point
	for _, size := range f.Sizes {
		for len(s.chosen) < size && f.ctx.Err() == nil && s.add() {
			continue
		}
		if len(path) > 0 && len(s.chosen) == len(path[len(path)-1].Neurons) {
			break
		}
		path = append(path, s.point())
	}
	return path
}

// leastSensitivity is added to that of every row, so that the scores of rows that are
// plainly in one class, or at the floor, cannot drift far.
const leastSensitivity = 0.01

// moments returns the mean of w·[h 1]ᵀ[h 1] over the probes of all ranks, where w is the
// sensitivity of a row's predictions.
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
			f.targets.loss.predict(predictions.Data[:len(list)*l.b.Cols])
			for i := range list {
				dense.Row(h, i)[neurons] = 1
				if w := f.targets.loss.sensitivity(dense.Row(predictions, i)); w != 1 {
					floats.Scale(math.Sqrt(w+leastSensitivity), dense.Row(h, i))
				}
			}
			dense.Must(lapack.Syrk(blas.Trans, f.share*part.share/float64(len(part.list)), h, 1, dense.Upper(sums)))
		}
	}
	dense.Mirror(sums)
	return sums, cmp.Or(f.Group.AllReduce(f.ctx, sums.Data), f.ctx.Err())
}
