package lapack

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// MinNorm returns X = A⁺B, which has the least norm among the matrices that
// minimise ‖A·X − B‖, and the numerical rank of A. A is m×n, of any shape and
// rank, B is m×k and X is n×k. It may overwrite a and b, which must be finite.
//
// MinNorm reduces A to a triangle by orthogonal transformations, and never
// forms AᵀA. The rank is the number of pivots in a column-pivoted QR of that
// triangle that exceed rcond times the first. An rcond of 0 means 2⁻⁵²·max(m, n).
func MinNorm(a, b blas64.General, rcond float64) (x blas64.General, rank int, err error) {
	check := checker{routine: "MinNorm"}
	lhs, rhs := check.general("a", a), check.general("b", b)
	check.match("the rows of a and of b", lhs.Rows, rhs.Rows)
	if !(rcond >= 0 && rcond < 1) {
		check.fail(fmt.Errorf("rcond is %v, not in [0, 1)", rcond))
	}
	if b.Cols > 0 && a.Cols > math.MaxInt/8/b.Cols {
		check.fail(errors.New("the solution has too many elements"))
	}
	aExp, bExp := check.exponent("a", lhs), check.exponent("b", rhs)
	if err := check.err(); err != nil {
		return x, 0, err
	}
	x = blas64.General{Rows: a.Cols, Cols: b.Cols, Stride: max(b.Cols, 1), Data: make([]float64, a.Cols*b.Cols)}
	if lhs.Empty() {
		return x, 0, nil
	}
	if rcond == 0 {
		rcond = 0x1p-52 * float64(max(a.Rows, a.Cols))
	}
	ldexp(lhs, -aExp)
	ldexp(rhs, -bExp)
	solve := func(t triangle, y view) { rank = solveRevealingRank(t, y, rcond) }
	if a.Rows >= a.Cols {
		solveTall(lhs, rhs, kernel.ViewOf(x), solve)
	} else {
		solveWide(lhs, rhs, kernel.ViewOf(x), solve)
	}
	ldexp(kernel.ViewOf(x), bExp-aExp)
	return x, rank, nil
}

// exponent requires the argument a to be finite. It returns the power of two
// by which to divide a so that its squares are far from overflow and underflow.
func (c *checker) exponent(name string, a view) int {
	if c.fault != nil || a.Empty() {
		return 0
	}
	if squares := sumOfSquares(a); squares > 0x1p-200 && squares < 0x1p200 {
		return 0
	}
	var largest float64
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				c.fail(fmt.Errorf("%s has %v in row %d, column %d", name, v, i, j))
				return 0
			}
			largest = max(largest, math.Abs(v))
		}
	}
	_, exp := math.Frexp(largest)
	return exp
}

// sumOfSquares returns the squared Frobenius norm of the row-major a.
func sumOfSquares(a view) float64 {
	var sum float64
	for i := range a.Rows {
		sum += dot(a.Row(i), a.Row(i))
	}
	return sum
}

// ldexp multiplies the row-major a by 2ᵉˣᵖ.
func ldexp(a view, exp int) {
	for i := 0; i < a.Rows && exp != 0; i++ {
		row := a.Row(i)
		for j, v := range row {
			row[j] = math.Ldexp(v, exp)
		}
	}
}

// solveTall sets x to a⁺b = R⁺Qᵀb, where a = QR. The function solve must
// overwrite y with t⁺y.
func solveTall(a, b, x view, solve func(t triangle, y view)) {
	triangularize(a, func(q reflector) {
		q.transposed().apply(b)
		q.release()
	})
	x.Copy(b.RowRange(0, a.Cols))
	solve(triangle{view: a.RowRange(0, a.Cols), upper: true}, x)
}

// solveWide sets x, which must be zero, to a⁺b = Q(Rᵀ)⁺b, where aᵀ = QR.
func solveWide(a, b, x view, solve func(t triangle, y view)) {
	var factors []reflector
	triangularize(a.T(), func(q reflector) { factors = append(factors, q) })
	y := x.RowRange(0, a.Rows)
	y.Copy(b)
	solve(triangle{view: a.ColRange(0, a.Rows)}, y)
	for _, q := range slices.Backward(factors) {
		q.apply(x)
		q.release()
	}
}
