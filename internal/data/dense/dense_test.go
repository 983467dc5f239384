package dense

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// numbered returns a view, with a gap between rows, whose elements all differ.
func numbered(rows, cols int) Matrix {
	a := New(rows+2, cols+3)
	for i := range a.Data {
		a.Data[i] = float64(i)
	}
	return Columns(Rows(a, 1, rows+1), 2, cols+2)
}

func TestChoresEqualGonums(t *testing.T) {
	a, b := numbered(3, 4), numbered(4, 4)
	var ab, abt, ata mat.Dense
	ab.Mul(Wrap(a), Wrap(b))
	abt.Mul(Wrap(a), Wrap(b).T())
	ata.Mul(Wrap(a).T(), Wrap(a))
	into := func(dst Matrix, multiply func(dst, a, b Matrix), a, b Matrix) Matrix {
		multiply(dst, a, b)
		return dst
	}
	for name, c := range map[string]struct {
		got  Matrix
		want mat.Matrix
	}{
		"a view":      {numbered(2, 2), mat.NewDense(2, 2, []float64{7, 8, 12, 13})},
		"PickRows":    {PickRows(numbered(2, 2), []int{1, 1, 0}), mat.NewDense(3, 2, []float64{12, 13, 12, 13, 7, 8})},
		"PickColumns": {PickColumns(numbered(2, 2), []int{1}), mat.NewDense(2, 1, []float64{8, 13})},
		"Pick":        {Over(Pick([]float64{4, 5, 6}, []int{2, 0}), 1, 2), mat.NewDense(1, 2, []float64{6, 4})},
		"Clone":       {Clone(a), Wrap(a)},
		"Transpose":   {Transpose(a), Wrap(a).T()},
		"Of":          {Of(Wrap(a).T()), Wrap(a).T()},
		"Mul":         {into(numbered(3, 4), Mul, a, b), &ab},
		"MulT":        {into(numbered(3, 4), MulT, a, b), &abt},
		"TMul":        {into(numbered(4, 4), TMul, a, a), &ata},
	} {
		if !mat.Equal(Wrap(c.got), c.want) {
			t.Errorf("%s gives\n%v", name, mat.Formatted(Wrap(c.got)))
		}
	}
}

func TestMulUpperReadsOneTriangle(t *testing.T) {
	for _, n := range []int{1, 120, 121, 250} {
		a, s, got := numbered(3, n), numbered(n, n), numbered(3, n)
		var want mat.Dense
		want.Mul(Wrap(a), mat.NewSymDense(n, Clone(s).Data))
		if MulUpper(got, a, s); !mat.Equal(Wrap(got), &want) {
			t.Errorf("the product of order %d is wrong", n)
		}
	}
}

func TestMirror(t *testing.T) {
	for _, n := range []int{1, 2, 16, 17, 50} {
		a, want := numbered(n, n), new(mat.SymDense)
		want.SetRawSymmetric(Upper(numbered(n, n)))
		if Mirror(a); !mat.Equal(Wrap(a), want) {
			t.Errorf("order %d is wrong", n)
		}
	}
}

func TestEmptyMatrices(t *testing.T) {
	for _, a := range []Matrix{New(0, 3), New(3, 0), New(0, 0), numbered(0, 3), numbered(3, 0), Columns(New(0, 3), 1, 2), Columns(New(2, 3), 3, 3)} {
		if back := Transpose(Transpose(Clone(a))); back.Rows != a.Rows || back.Cols != a.Cols || !Wrap(a).IsEmpty() {
			t.Errorf("%+v became %+v", a, back)
		}
	}
	product := Clone(numbered(2, 2))
	if Mul(product, New(2, 0), New(0, 2)); Dot(product, product) != 0 {
		t.Errorf("a sum of no terms is %v", product.Data)
	}
}

func TestFinite(t *testing.T) {
	for v, want := range map[float64]bool{-math.MaxFloat64: true, 0: true, math.NaN(): false, math.Inf(1): false, math.Inf(-1): false} {
		if Finite([]float64{1, v}) != want {
			t.Errorf("%v is not %t", v, want)
		}
	}
}
