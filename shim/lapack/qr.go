package lapack

import "gonum.org/v1/gonum/blas/blas64"

// Triangularize overwrites the m×n matrix A with the factor R of A = QR, by
// blocked Householder reflections. R is on and above the diagonal, whose
// elements may have either sign, and zeros are below it. Q is not kept.
//
// Zeros that are already below the diagonal save work. So a tall matrix can be
// reduced a block of rows at a time, by stacking each block under the R of
// those before it, for the cost of reducing it whole.
func Triangularize(a blas64.General) error {
	check := checker{routine: "Triangularize"}
	r := check.general("a", a)
	if err := check.err(); err != nil {
		return err
	}
	triangularize(r, reflector.release)
	return nil
}

// reflectorBlock is the number of reflections that are applied together.
const reflectorBlock = 64

// triangularize overwrites a with R, where a = Q₁Q₂…R, and hands each Qᵢ in
// turn to yield, which must see that it is released.
func triangularize(a view, yield func(reflector)) {
	for j, steps := 0, min(a.Rows, a.Cols); j < steps; j += reflectorBlock {
		k := min(reflectorBlock, steps-j)
		panel := a.ColRange(j, k)
		first, end := j+k, a.Rows
		for first < end && isZero(panel.RowRange(first, 1)) {
			first++
		}
		for first < end && isZero(panel.RowRange(end-1, 1)) {
			end--
		}
		if first == end && isUpper(panel.RowRange(j, k)) {
			continue
		}
		q := newReflector(panel, j, first, end-first)
		q.transposed().apply(a.ColRange(j+k, a.Cols))
		yield(q)
	}
}

func isZero(a view) bool {
	for i := range a.Rows {
		for j := range a.Cols {
			if a.Data[i*a.RowStep+j*a.ColStep] != 0 {
				return false
			}
		}
	}
	return true
}

// isUpper reports whether the square a is zero below its diagonal.
func isUpper(a view) bool {
	for i := range a.Rows {
		if !isZero(a.Sub(i, 0, 1, i)) {
			return false
		}
	}
	return true
}
