package optim

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/shim/lapack"
)

// FromRotated returns the problem whose N rows are known only through
//
//	rotated = Σᵢ √wᵢ qᵢᵀaᵢ,  aᵢ = [hᵢ 1 tᵢ],
//
// where the qᵢ are orthonormal rows of length N. That is a square root of the sums of
// [FromSums]. With fewer rows than neurons it is smaller, and far quicker to solve.
//
// known has the qᵢ of the rows that [Result.LeaveOneOut] will be given, or is nil.
func FromRotated(rotated *mat.Dense, neurons int, intercept bool, known *mat.Dense) (*Problem, error) {
	if rotated == nil || neurons < 1 || neurons > rotated.RawMatrix().Cols-2 {
		return nil, fmt.Errorf("optim: the rotated rows must cover the %d neurons, a column of ones and at least one target", neurons)
	}
	a := rotated.RawMatrix()
	q := dense.New(0, a.Rows)
	if known != nil && !known.IsEmpty() {
		q = known.RawMatrix()
	}
	if q.Cols != a.Rows {
		return nil, errors.New("optim: a row of the rotation must have an element for each rotated row")
	}
	sizes := neuronNorms(make([]float64, a.Cols), a)
	if !dense.Finite(sizes) {
		return nil, errNotFinite
	}
	root, sum := mat.Col(nil, neurons, rotated), dense.New(1, a.Cols)
	dense.Mul(sum, dense.Over(root, 1, a.Rows), a)
	base := Problem{
		neurons: neurons, outputs: a.Cols - neurons - 1, intercept: intercept,
		weight: sum.Data[neurons], sum: slices.Concat(sum.Data[:neurons], sum.Data[neurons+1:]),
	}
	base.about = func(centre []float64) *Problem {
		p := base
		p.centre = centre
		p.setRows(&rows{
			h:    centredAlong(dense.Columns(a, 0, neurons), centre, root, sizes),
			t:    centredAlong(dense.Columns(a, neurons+1, a.Cols), centre[neurons:], root, sizes[neurons+1:]),
			root: root, known: &q,
		})
		return &p
	}
	return base.about(base.mean(base.sum, base.weight)), nil
}

// centredAlong returns a − rootᵀ·centre, where sizes has the norms of a's columns. A
// constant column leaves only rounding, which is cleared lest it pass for a signal.
func centredAlong(a dense.Matrix, centre, root, sizes []float64) dense.Matrix {
	c := dense.New(a.Rows, a.Cols)
	for i, r := range root {
		floats.AddScaledTo(dense.Row(c, i), dense.Row(a, i), -r, centre[:a.Cols])
	}
	for j, size := range neuronNorms(make([]float64, c.Cols), c) {
		for i := 0; i < c.Rows && size <= 512*epsilon*sizes[j]; i++ {
			dense.Row(c, i)[j] = 0
		}
	}
	return c
}

// unrotate returns the elements that a vector over the rotated rows has at the known rows.
func (r *rows) unrotate(v []float64) []float64 {
	if r.known == nil {
		return v
	}
	elements := make([]float64, r.known.Rows)
	for i := range elements {
		elements[i] = floats.Dot(dense.Row(*r.known, i), v)
	}
	return elements
}

// knownComplements is η·qᵢ(K + ηI)⁻¹qᵢᵀ for each of the known rows.
func (f wideFactor) knownComplements(rows int) ([]float64, error) {
	if rows != f.known.Rows {
		return nil, fmt.Errorf("optim: a rotated problem leaves out all of its %d known rows at once, not %d", f.known.Rows, rows)
	}
	q := dense.Clone(*f.known)
	dense.Must(lapack.Trsm(blas.Right, blas.NoTrans, 1, f.u, q))
	complements := make([]float64, rows)
	for i := range complements {
		complements[i] = f.shift * floats.Dot(dense.Row(q, i), dense.Row(q, i))
	}
	return complements, nil
}
