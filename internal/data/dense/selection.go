package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// A Selection chooses, one at a time, the column of some X that best explains targets T
// together with those before it. It is a partial Cholesky factorisation of XᵀX + shift·I that
// pivots on the fall in the squared error (Chen, Cowan and Grant, "Orthogonal least squares
// learning algorithm for radial basis function networks"), so the solution at every size on the
// way costs only a triangular solve.
type Selection struct {
	// Chosen lists the columns, the oldest first.
	Chosen []int
	// LeastPivot and LeastGain are what a column must exceed, in its own unexplained part and in
	// what it explains. Less is taken for rounding error.
	LeastPivot, LeastGain float64
	// Signs, if not nil, has the sign that each column's weight in the first target must have
	// when it is chosen.
	Signs []float64

	gram  func(j int) []float64
	shift float64
	// factor has a row for each chosen column: over all columns, and then over the targets.
	factor Matrix
	// rest and cross are what the chosen columns leave unexplained of each column, and of TᵀX.
	rest    []float64
	cross   Matrix
	scratch []float64
}

// NewSelection starts a selection of at most so many columns. gram returns a row of XᵀX. The
// selection takes over that matrix's diagonal, and TᵀX.
func NewSelection(gram func(j int) []float64, diagonal []float64, cross Matrix, shift float64, most int) *Selection {
	floats.AddConst(shift, diagonal)
	n := len(diagonal)
	return &Selection{gram: gram, shift: shift, factor: New(most, n+cross.Rows), rest: diagonal, cross: cross, scratch: make([]float64, n)}
}

// Add chooses the column that lowers the error most, and returns by how much. That is 0 if none does.
func (s *Selection) Add() (gain float64) {
	squares := s.scratch
	clear(squares)
	for k := range s.cross.Rows {
		for j, v := range Row(s.cross, k) {
			squares[j] += v * v
		}
	}
	best, gain := -1, s.LeastGain
	for j, square := range squares {
		if s.rest[j] > s.LeastPivot && square > gain*s.rest[j] && (s.Signs == nil || s.Signs[j]*s.cross.Data[j] > 0) {
			best, gain = j, square/s.rest[j]
		}
	}
	if best < 0 {
		return 0
	}
	n, size := len(s.rest), len(s.Chosen)
	row := Row(s.factor, size)
	copy(row, s.gram(best))
	row[best] += s.shift
	if size > 0 {
		earlier := Columns(Rows(s.factor, 0, size), 0, n)
		Mul(Over(s.scratch, 1, n), Transpose(Columns(earlier, best, best+1)), earlier)
		floats.Sub(row[:n], s.scratch)
	}
	for k := range s.cross.Rows {
		row[n+k] = Row(s.cross, k)[best]
	}
	floats.Scale(1/math.Sqrt(s.rest[best]), row)
	s.Chosen = append(s.Chosen, best)
	s.explain(-1, row)
	return gain
}

// Drop takes back the column at a place among the chosen, and returns the rise in the error. It
// rotates that column's row of the factor to the end, where no other depends on it.
func (s *Selection) Drop(place int) (rise float64) {
	s.Chosen = slices.Delete(s.Chosen, place, place+1)
	vector := func(i int) blas64.Vector { return blas64.Vector{N: s.factor.Cols, Inc: 1, Data: Row(s.factor, i)} }
	for i := place; i < len(s.Chosen); i++ {
		upper, lower, j := vector(i), vector(i+1), s.Chosen[i]
		cos, sin, _, _ := blas64.Rotg(upper.Data[j], lower.Data[j])
		blas64.Rot(upper, lower, cos, sin)
	}
	last := Row(s.factor, len(s.Chosen))
	s.explain(1, last)
	return floats.Dot(last[len(s.rest):], last[len(s.rest):])
}

// explain takes a row of the factor from what is unexplained, or with a sign of 1
// gives it back.
func (s *Selection) explain(sign float64, row []float64) {
	n := len(s.rest)
	for k, y := range row[n:] {
		floats.AddScaled(Row(s.cross, k), sign*y, row[:n])
	}
	for j, v := range row[:n] {
		s.rest[j] += sign * v * v
	}
	for _, j := range s.Chosen {
		s.rest[j] = 0
	}
}

// Solve returns the weights of the chosen columns, with a row for each and a column for each target.
func (s *Selection) Solve() Matrix {
	size := len(s.Chosen)
	weights := Transpose(Columns(Rows(s.factor, 0, size), len(s.rest), s.factor.Cols))
	for i, j := range slices.Backward(s.Chosen) {
		factor, later := Row(s.factor, i), s.scratch[:size-i-1]
		for place, column := range s.Chosen[i+1:] {
			later[place] = factor[column]
		}
		for k := range weights.Rows {
			w := Row(weights, k)
			w[i] = (w[i] - floats.Dot(later, w[i+1:])) / factor[j]
		}
	}
	return Transpose(weights)
}
