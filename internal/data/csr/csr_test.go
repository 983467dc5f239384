package csr_test

import (
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/csr"
)

func TestEveryFormatGivesTheSameRows(t *testing.T) {
	want := mat.NewDense(3, 4, []float64{0, 5, 0, 1, 0, 0, 0, 0, 2, 0, 0, 3})
	tidy := sparse.NewCSR(3, 4, []int{0, 2, 2, 4}, []int{1, 3, 0, 3}, []float64{5, 1, 2, 3})
	for name, x := range map[string]mat.Matrix{
		"CSR": tidy, "CSC": tidy.ToCSC(), "DOK": tidy.ToDOK(),
		"unsorted CSR with a cell twice": sparse.NewCSR(3, 4, []int{0, 3, 3, 5}, []int{1, 3, 1, 3, 0}, []float64{2, 1, 3, 3, 2}),
		"COO with a cell twice":          sparse.NewCOO(3, 4, []int{2, 0, 0, 2, 0}, []int{3, 1, 3, 0, 1}, []float64{3, 2, 1, 2, 3}),
	} {
		m, err := csr.Of(x)
		if err != nil || m.Filled() != 4 || !mat.Equal(m.Wrap(), want) || !csr.Ascending(m.Row(0).Columns) {
			t.Errorf("%s gives %v, %v", name, m, err)
		}
	}
	if m, err := csr.Of(want); m != nil || err != nil {
		t.Errorf("a dense matrix gives %v, %v", m, err)
	}
}

func TestMalformedMatricesAreRefused(t *testing.T) {
	for _, c := range []struct {
		x     mat.Matrix
		cause string
	}{
		{(*sparse.CSR)(nil), "is nil"},
		{(*sparse.COO)(nil), "cannot be read"},
		{sparse.NewCSR(2, 2, []int{0, 1}, []int{0}, []float64{1}), "row pointers"},
		{sparse.NewCSR(2, 2, []int{0, 2, 1}, []int{0, 1}, []float64{1, 1}), "row pointers"},
		{sparse.NewCSR(1, 2, []int{0, 2}, []int{0, 1}, []float64{1}), "row pointers"},
		{sparse.NewCSR(2, 2, []int{0, 1, 2}, []int{0, 2}, []float64{1, 1}), "row 2 of the sparse matrix has a cell outside"},
		{sparse.NewCOO(1, 2, []int{0}, []int{-1}, []float64{1}), "outside"},
	} {
		if _, err := csr.Of(c.x); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("the error is %v, want one with %q", err, c.cause)
		}
	}
}
