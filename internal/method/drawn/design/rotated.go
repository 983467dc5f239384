package design

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/shim/lapack"
)

// byRotation is the design of few rows that are on several ranks. Each rank holds its
// own rows, and QᵀA for the rows A = [H 1 T] of all. Q is a random orthogonal matrix of
// which a rank knows only its own rows, so QᵀA tells it no more than the sums AᵀA would.
type byRotation struct {
	byRows
	rotated dense.Matrix
}

// rotates reports whether the rotated rows would be a smaller message than the sums.
func (h Hidden) rotates() bool {
	return h.Group.Size() > 1 && h.Whole() && 2*h.Total <= h.Neurons()
}

func (h Hidden) rotate(ctx context.Context) (Design, error) {
	var outputs dense.Matrix
	d := byRotation{byRows: byRows{Hidden: h}}
	if h.Sample.Len() > 0 {
		d.rows = h.forward(&outputs, h.Sample)
	}
	var err error
	d.rotated, d.problem, err = d.problemWithout(ctx, nil)
	return d, err
}

// problemWithout returns the rotated rows and the problem of all but the held rows.
func (d byRotation) problemWithout(ctx context.Context, held []int) (dense.Matrix, *optim.Problem, error) {
	l, m := d.Neurons(), d.Schema.Outputs()
	rest := d.others(held)
	a := dense.New(len(rest), l+1+m)
	for k, i := range rest {
		row := dense.Row(a, k)
		copy(row, d.rows.H.RawRowView(i))
		row[l] = 1
		copy(row[l+1:], dense.Row(d.Sample.T, i))
		floats.Scale(math.Sqrt(d.Sample.W[i]), row)
	}
	q, err := randomRotation(ctx, d.Group, a)
	if err != nil {
		return dense.Matrix{}, nil, err
	}
	rotated := dense.New(q.Cols, a.Cols)
	if a.Rows > 0 {
		dense.TMul(rotated, q, a)
	}
	if err := d.Group.AllReduce(ctx, rotated.Data); err != nil {
		return dense.Matrix{}, nil, err
	}
	problem, err := optim.FromRotated(dense.Wrap(rotated), l, d.Schema.Intercept, dense.Wrap(q))
	return rotated, problem, err
}

func (d byRotation) Sums() func() (*Sums, error) {
	rotated, neurons, outputs := d.rotated, d.Neurons(), d.Schema.Outputs()
	return sync.OnceValues(func() (*Sums, error) {
		sums := NewSums(neurons, outputs)
		return sums, lapack.Syrk(blas.Trans, 1, rotated, 0, sums.Matrix())
	})
}

func (d byRotation) without(ctx context.Context, held []int) (Fold, error) {
	_, problem, err := d.problemWithout(ctx, held)
	rows := d.Sample.Pick(held)
	return Fold{problem, held, func(r *optim.Result) (dense.Matrix, error) { return d.Scores(r, rows), nil }}, err
}

// randomRotation returns this rank's rows of a random orthogonal matrix that has a row
// for each of the ranks' rows a. It orthogonalises Gaussian rows as in Fukaya, Kannan,
// Nakatsukasa, Yamamoto and Yanagisawa, "Shifted Cholesky QR for computing the QR
// factorization of ill-conditioned matrices". That nearly always takes two passes.
func randomRotation(ctx context.Context, group parallel.Reducer, a dense.Matrix) (dense.Matrix, error) {
	const (
		mostPasses = 8
		shift      = 1e-13 // of the trace: well above the rounding error of QᵀQ
	)
	total := []float64{float64(a.Rows)}
	if err := group.AllReduce(ctx, total); err != nil {
		return dense.Matrix{}, err
	}
	n := int(total[0])
	q, random := dense.New(a.Rows, n), privateRandom(group.Rank(), n, a)
	for i := range q.Data {
		q.Data[i] = random.NormFloat64()
	}
	for range mostPasses {
		products := dense.New(n, n)
		dense.Must(lapack.Syrk(blas.Trans, 1, q, 0, dense.Upper(products)))
		if err := group.AllReduce(ctx, products.Data); err != nil {
			return q, err
		}
		last := nearIdentity(products)
		for i := 0; i < n && !last; i++ {
			dense.Row(products, i)[i] += shift * float64(n*n)
		}
		u, err := lapack.Potrf(dense.Upper(products))
		if err == nil {
			err = lapack.Trsm(blas.Right, blas.NoTrans, 1, u, q)
		}
		if last || err != nil {
			return q, err
		}
	}
	return q, errors.New("the ranks found no rotation of their rows; try another seed")
}

// nearIdentity reports whether the symmetric matrix in the upper triangle of a is surely
// within 1/2 of the identity. It only compares, so all processors agree.
func nearIdentity(a dense.Matrix) bool {
	far := func(v float64) bool { return !(math.Abs(v) <= 0.5/float64(a.Rows)) }
	for i := range a.Rows {
		if row := dense.Row(a, i); far(row[i]-1) || slices.ContainsFunc(row[i+1:], far) {
			return false
		}
	}
	return true
}

// privateRandom returns numbers that are the same in every run, but that no other rank
// can draw without knowing this one's rows. They change with the total of rows: the same numbers
// in two shapes, as in a fold that holds none of this rank's rows, could be found from their products.
func privateRandom(rank, total int, a dense.Matrix) *rand.Rand {
	message := binary.LittleEndian.AppendUint64(make([]byte, 0, 16+8*len(a.Data)), uint64(rank))
	message = binary.LittleEndian.AppendUint64(message, uint64(total))
	for _, v := range a.Data {
		message = binary.LittleEndian.AppendUint64(message, math.Float64bits(v))
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256(message)))
}
