package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// Rows of H are held blockRows at a time, and a core computes stripRows of those at a time.
const blockRows, stripRows = 512, 32

// hidden stores the neurons' outputs for the listed rows in the first columns of h. If then is not
// nil, it is called for each strip of rows lo to hi-1, by the core that has them in its cache.
func (l *Layer) hidden(h dense.Matrix, r *trainer.Rows, list []int32, then func(lo, hi int)) {
	parallel.For(kernel.Blocks(len(list), stripRows), func(strip int) {
		lo, hi := strip*stripRows, min((strip+1)*stripRows, len(list))
		for k, m := range l.members {
			for i := lo; i < hi; i++ {
				lookup.Activate(dense.Row(h, i)[k*lookup.Width:], r.Lookups.Row(int(list[i])), m.Table)
			}
		}
		if then != nil {
			then(lo, hi)
		}
	})
}

// affine sets dst = h·b + intercept.
func affine(dst, h, b dense.Matrix, intercept []float64) {
	dense.Mul(dst, h, b)
	for i := range dst.Rows {
		floats.Add(dense.Row(dst, i), intercept)
	}
}

// moments returns those of each layer. Where layers[0] starts with all the members of a later layer,
// that one takes its part of the moments of layers[0], whose rows are weighted by the curvature there.
func (f *fit) moments(layers []*Layer) ([]dense.Matrix, error) {
	probes, err := f.probes()
	moments := make([]dense.Matrix, len(layers))
	for k := 0; k < len(layers) && err == nil; k++ {
		if k > 0 && layers[0].startsWith(layers[k]) {
			kept := append(dense.Indexes(layers[k].b.Rows), layers[0].b.Rows) // its neurons, and the constant
			moments[k] = dense.PickColumns(dense.PickRows(moments[0], kept), kept)
		} else {
			moments[k], err = f.sumMoments(layers[k], probes)
		}
		f.Progress("pruning", k+1, len(layers))
	}
	return moments, err
}

// startsWith reports whether the members of another layer are the first of l.
func (l *Layer) startsWith(other *Layer) bool {
	same := func(a, b trainer.Member) bool { return &a.Table[0] == &b.Table[0] }
	return len(other.members) <= len(l.members) && slices.EqualFunc(other.members, l.members[:len(other.members)], same)
}

// leastCurvature is added to that of every row, so that the scores of rows that are
// plainly in one class, or at the floor, cannot drift far.
const leastCurvature = 0.01

// sumMoments returns the mean of w·[h 1]ᵀ[h 1] over the probes of all ranks, where w is the
// objective's curvature.
func (f *fit) sumMoments(l *Layer, p probes) (dense.Matrix, error) {
	neurons, outputs := l.b.Rows, l.b.Cols
	sums := dense.New(neurons+1, neurons+1)
	buffer, release := dense.Borrow(blockRows, neurons+1)
	defer release()
	scores := dense.New(blockRows, outputs)
	for _, part := range p {
		for list := range slices.Chunk(part.list, blockRows) {
			l.hidden(buffer, part.rows, list, func(lo, hi int) {
				h, predictions := dense.Rows(buffer, lo, hi), dense.Over(scores.Data[lo*outputs:], hi-lo, outputs)
				affine(predictions, dense.Columns(h, 0, neurons), l.b, l.intercept)
				part.rows.AddOffsets(predictions.Data, list[lo:hi], outputs)
				f.Objective.Link(predictions.Data)
				for i := range h.Rows {
					dense.Row(h, i)[neurons] = 1
					if w := f.Objective.Curvature(dense.Row(predictions, i), nil); w != 1 {
						floats.Scale(math.Sqrt(w+leastCurvature), dense.Row(h, i))
					}
				}
			})
			dense.Must(lapack.Syrk(blas.Trans, f.Share*part.share/float64(len(part.list)), dense.Rows(buffer, 0, len(list)), 1, dense.Upper(sums)))
		}
	}
	dense.Mirror(sums)
	return sums, f.Sum(sums.Data)
}
