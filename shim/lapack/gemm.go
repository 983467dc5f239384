package lapack

import (
	"runtime"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/kernel"
)

// Gemm computes
//
//	C = alpha·op(A)·op(B) + beta·C,
//
// where op(A) is m×k, op(B) is k×n, C is m×n, and op transposes as tA and tB
// say. C is not read if beta is 0. A product of a few rows with a large matrix
// reads that matrix once, in place, and allocates nothing.
func Gemm(tA, tB blas.Transpose, alpha float64, a, b blas64.General, beta float64, c blas64.General) error {
	check := checker{routine: "Gemm"}
	left, right, out := check.op("a", tA, a), check.op("b", tB, b), check.general("c", c)
	check.match("the columns of op(a) and the rows of op(b)", left.Cols, right.Rows)
	check.match("the rows of op(a) and of c", left.Rows, out.Rows)
	check.match("the columns of op(b) and of c", right.Cols, out.Cols)
	if err := check.err(); err != nil {
		return err
	}
	gemm(alpha, left, right, beta, out)
	return nil
}

// gemm computes c = alpha·a·b + beta·c.
func gemm(alpha float64, a, b view, beta float64, c view) {
	if !c.RowMajor() {
		a, b, c = b.T(), a.T(), c.T()
	}
	switch {
	case c.Empty():
	case alpha == 0 || a.Cols == 0:
		c.Scale(beta)
	default:
		gemmBlocked(alpha, a, b, beta, c)
	}
}

// gemmBlocked cuts c into blocks that are computed independently. How it is
// cut does not change any element's sum.
func gemmBlocked(alpha float64, a, b view, beta float64, c view) {
	const (
		tasksPerThread = 4
		leastHeight    = 8 * kernel.MaxStripHeight // over which packing b pays
	)
	width := kernel.BlockSize(c.Cols, kernel.BlockWidth, kernel.PanelWidth())
	across := kernel.Blocks(c.Cols, width)
	down := kernel.Blocks(tasksPerThread*runtime.GOMAXPROCS(0), across)
	height := kernel.BlockSize(c.Rows, max(kernel.Blocks(c.Rows, down), leastHeight), kernel.StripHeight())
	kernel.For(kernel.Blocks(c.Rows, height)*across, volume(c.Rows, c.Cols, a.Cols), func(task int) {
		i, j := task/across*height, task%across*width
		gemmBlock(alpha, a.RowRange(i, height), b.ColRange(j, width), beta, c.RowRange(i, height).ColRange(j, width))
	})
}

// gemmBlock computes c = alpha·a·b + beta·c for a c that is at most BlockWidth
// wide. It packs b a layer at a time, and reads a in place.
func gemmBlock(alpha float64, a, b view, beta float64, c view) {
	depth := kernel.BlockSize(a.Cols, kernel.Depth, 1)
	scratch := kernel.Borrow(kernel.PanelsLen(depth, c.Cols))
	defer scratch.Release()
	p := kernel.Product{Alpha: alpha, Beta: beta}
	p.Update(c)
	for k := 0; k < a.Cols; k += depth {
		p.K = min(depth, a.Cols-k)
		panels := kernel.NewPanels(p.K, c.Cols, scratch.Data)
		panels.Pack(0, b.RowRange(k, depth))
		p.SetA(a.ColRange(k, depth))
		p.SetPanels(panels, 0)
		p.Run()
		p.Beta = 1
	}
}
