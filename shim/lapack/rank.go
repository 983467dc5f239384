package lapack

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
)

// solveRevealingRank overwrites y with t⁺y, and returns the rank of t as
// MinNorm defines it. The zeros of t must be stored.
func solveRevealingRank(t triangle, y view, rcond float64) int {
	n := t.Rows
	scratch := kernel.Borrow((n + y.Cols) * n)
	defer scratch.Release()
	qr := pivotedQR{columns: kernel.Dense(n+y.Cols, n, scratch.Data), squares: make([]float64, n)}
	qr.columns.RowRange(0, n).Copy(t.T())
	for j := range n {
		qr.squares[j] = dot(qr.columns.Row(j), qr.columns.Row(j))
	}
	floor := rcond * rcond * floats.Max(qr.squares)
	if singularValuesExceed(t, floor) {
		trsm(t, y)
		return n
	}
	qr.columns.RowRange(n, y.Cols).Copy(y.T())
	order, rank := qr.factor(floor)

	// The first rank rows of R and Qᵀy are a wide system of full rank.
	reduced := qr.columns.ColRange(0, rank).T()
	x := kernel.Dense(n, y.Cols, make([]float64, n*y.Cols))
	solveWide(reduced.ColRange(0, n), reduced.ColRange(n, y.Cols), x, trsm)
	for j, original := range order {
		copy(y.Row(original), x.Row(j))
	}
	return rank
}

// singularValuesExceed reports whether 1/‖t⁻¹‖², in the Frobenius norm, is
// above floor. No squared singular value or pivot is below that bound, which
// costs a small part of a pivoted QR.
func singularValuesExceed(t triangle, floor float64) bool {
	for i := range t.Rows {
		if d := *t.At(i, i); d*d <= floor {
			return false
		}
	}
	scratch := kernel.Borrow(t.Rows * t.Rows)
	defer scratch.Release()
	inverse := t.asUpper().expand(scratch.Data)
	trtri(triangle{view: inverse, upper: true})
	return floor*sumOfSquares(inverse) < 1
}

// pivotedQR is a Householder QR with column pivoting of an n×n matrix, which
// also applies Qᵀ to some right-hand sides.
type pivotedQR struct {
	columns view      // a row for each column of the matrix, then of the right-hand sides
	squares []float64 // the squared norm of what is left of each column of the matrix
}

// factor reduces the largest remaining column until none has a squared norm
// above floor. It returns the columns' original positions and how many it
// reduced.
func (qr pivotedQR) factor(floor float64) (order []int, rank int) {
	n := len(qr.squares)
	order = make([]int, n)
	for j := range order {
		order[j] = j
	}
	for k := range n {
		pivot := k + floats.MaxIdx(qr.squares[k:])
		if qr.squares[pivot] <= floor {
			return order, k
		}
		order[k], order[pivot] = order[pivot], order[k]
		qr.squares[pivot] = qr.squares[k]
		column, other := qr.columns.Row(k), qr.columns.Row(pivot)
		for i := range column {
			column[i], other[i] = other[i], column[i]
		}
		v := column[k:]
		beta, tau := householder(v)
		qr.reflect(k, v, tau)
		clear(v)
		v[0] = beta
	}
	return order, n
}

// reflect applies I − tau·vvᵀ to the columns after k, and measures them afresh
// while they are in cache. Updating the old norms instead would cancel.
func (qr pivotedQR) reflect(k int, v []float64, tau float64) {
	const (
		group    = 4 // columns that stay in the level 1 cache
		perTask  = 16 * group
		passWork = 16 // the three passes take as long as this many multiplications
	)
	rest := qr.columns.Sub(k+1, k, qr.columns.Rows-k-1, len(v))
	kernel.For(kernel.Blocks(rest.Rows, perTask), volume(rest.Rows, rest.Cols, passWork), func(task int) {
		var w [group]float64
		for j := task * perTask; j < min((task+1)*perTask, rest.Rows); j += group {
			c := rest.RowRange(j, group)
			dots := kernel.Product{M: 1, N: c.Rows, K: len(v), Alpha: tau, A: v, D: w[:]}
			dots.SetB(c)
			dots.RunDots()
			update := kernel.Product{K: 1, Alpha: -1, Beta: 1, A: w[:], ARow: 1}
			update.SetB(kernel.Dense(1, len(v), v))
			update.Update(c)
			update.Run()
			for i := range min(c.Rows, len(qr.squares)-(k+1+j)) {
				tail := c.Row(i)[1:]
				qr.squares[k+1+j+i] = dot(tail, tail)
			}
		}
	})
}
