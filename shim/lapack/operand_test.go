package lapack

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

func second[T any](_ T, err error) error { return err }

func minNormError(a, b blas64.General, rcond float64) error {
	_, _, err := MinNorm(a, b, rcond)
	return err
}

func TestBadArgumentsAreErrors(t *testing.T) {
	const no = blas.NoTrans
	data := random(newRand(1), 4, 4).Data
	data[15] = 0
	before := slices.Clone(data)
	general := func(rows, cols, stride int) blas64.General {
		return blas64.General{Rows: rows, Cols: cols, Stride: stride, Data: data}
	}
	upper := func(n, stride int, diag blas.Diag) blas64.Triangular {
		return blas64.Triangular{Uplo: blas.Upper, Diag: diag, N: n, Stride: stride, Data: data}
	}
	a, u, singular := general(3, 3, 4), upper(3, 4, blas.NonUnit), upper(4, 4, blas.NonUnit)
	infinite := blas64.General{Rows: 3, Cols: 1, Stride: 1, Data: []float64{1, math.Inf(1), 1}}

	for _, test := range []struct {
		err  error
		want string
	}{
		{Gemm(no, no, 1, general(-1, 3, 3), a, 0, a), "Gemm: a has the negative size"},
		{Gemm(no, no, 1, a, general(3, 3, 2), 0, a), "b has 3 columns but a stride of 2"},
		{Gemm(no, no, 1, a, a, 0, general(3, 3, 7)), "c is 3×3 with a stride of 7, but holds 16"},
		{Gemm(no, no, 1, a, a, 0, general(3, 3, math.MaxInt/2+2)), "but holds 16"},
		{Gemm(no, no, 1, general(3, 2, 2), a, 0, a), "columns of op(a) and the rows of op(b) differ: 2 and 3"},
		{Gemm(blas.Trans, no, 1, general(3, 2, 2), a, 0, a), "rows of op(a) and of c"},
		{Gemm(no, no, 1, a, general(3, 2, 2), 0, a), "columns of op(b) and of c"},
		{Gemm(0, no, 1, a, a, 0, a), "transpose flag"},
		{Syrk(no, 1, general(2, 3, 3), 0, symmetric(u)), "order of c"},
		{Syrk(no, 1, a, 0, blas64.Symmetric{N: 3, Stride: 3, Data: data}), "neither upper nor lower"},
		{Trsm(0, no, 1, u, a), "unknown side"},
		{Trsm(blas.Right, no, 1, u, general(3, 2, 2)), "order of a"},
		{Trsm(blas.Left, no, 1, upper(3, 4, 0), a), "unit"},
		{second(Potrf(symmetric(upper(5, 5, blas.NonUnit)))), "Potrf: a is 5×5"},
		{Potrs(u, general(2, 3, 3)), "rows of b"},
		{Potrs(singular, general(4, 1, 1)), "element 3 is zero"},
		{second(Potri(singular)), "singular"},
		{second(Potri(upper(3, 4, blas.Unit))), "unit diagonal"},
		{Trtri(singular), "singular"},
		{Trtri(upper(9, 9, blas.NonUnit)), "but holds 16"},
		{Triangularize(general(3, 3, -3)), "stride of -3"},
		{minNormError(a, general(2, 1, 1), 0), "rows of a and of b"},
		{minNormError(a, a, math.NaN()), "rcond"},
		{minNormError(a, a, -1), "rcond"},
		{minNormError(a, infinite, 0), "b has +Inf in row 1, column 0"},
		{minNormError(general(0, math.MaxInt/2, 1), general(0, 4, 4), 0), "too many elements"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("the error is %v, want one with %q", test.err, test.want)
		}
	}
	requireClose(t, "the operands", data, before, 0)
}

func TestEmptyMatricesNeedNoStride(t *testing.T) {
	var none blas64.General
	wide, u := blas64.General{Cols: 3}, blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit}
	c := random(newRand(1), 3, 3)
	for i, err := range []error{
		Gemm(blas.NoTrans, blas.NoTrans, 1, none, wide, 2, wide),
		Gemm(blas.Trans, blas.NoTrans, 1, wide, wide, 0, c),
		Syrk(blas.NoTrans, 1, wide, 2, symmetric(u)),
		Trsm(blas.Left, blas.NoTrans, 2, u, wide),
		second(Potrf(symmetric(u))),
		Potrs(u, wide),
		second(Potri(u)),
		Trtri(u),
		Triangularize(wide),
		minNormError(wide, wide, 0),
	} {
		if err != nil {
			t.Errorf("call %d: %v", i, err)
		}
	}
	requireClose(t, "an empty sum", c.Data, make([]float64, 9), 0)
}
