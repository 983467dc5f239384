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
		active.gemm(alpha, a, b, beta, c)
	}
}

func (native) gemm(alpha float64, a, b view, beta float64, c view) {
	switch {
	case c.Cols <= fewRows && c.Cols < c.Rows:
		scratch := kernel.Borrow[float64](c.Rows * c.Cols)
		defer scratch.Release()
		ct := kernel.Dense(c.Cols, c.Rows, scratch.Data)
		if beta != 0 {
			ct.Copy(c.T())
		}
		gemmFewRows(alpha, b.T(), a.T(), beta, ct)
		c.Copy(ct.T())
	case c.Rows <= fewRows:
		gemmFewRows(alpha, a, b, beta, c)
	default:
		gemmBlocked(alpha, a, b, beta, c)
	}
}

// gemmBlocked cuts c into blocks that are computed independently. How it is
// cut does not change any element's sum.
func gemmBlocked(alpha float64, a, b view, beta float64, c view) {
	const (
		tasksPerThread = 3
		leastHeight    = 8 * kernel.MaxStripHeight // over which packing b pays
	)
	width := kernel.BlockSize(c.Cols, kernel.BlockWidth, kernel.PanelWidth[float64]())
	across := kernel.Blocks(c.Cols, width)
	down := kernel.Blocks(tasksPerThread*runtime.GOMAXPROCS(0), across)
	height := kernel.BlockSize(c.Rows, max(kernel.Blocks(c.Rows, down), leastHeight), kernel.StripHeight())
	kernel.For(kernel.Blocks(c.Rows, height)*across, volume(c.Rows, c.Cols, a.Cols), func(task int) {
		i, j := task/across*height, task%across*width
		gemmBlock(alpha, a.RowRange(i, height), b.ColRange(j, width), beta, c.RowRange(i, height).ColRange(j, width))
	})
}

// gemmBlock computes c = alpha·a·b + beta·c for a c that is at most BlockWidth
// wide. It packs b a layer at a time. It reads a in place, unless its columns
// are so spaced that a strip of them would share a few cache sets.
func gemmBlock(alpha float64, a, b view, beta float64, c view) {
	depth, height := kernel.BlockSize(a.Cols, kernel.PassDepth(), 1), c.Rows
	scratch := kernel.Borrow[float64](kernel.PanelsLen[float64](depth, c.Cols))
	defer scratch.Release()
	var strips *kernel.Scratch[float64]
	if aliasing := 128; a.ColStep%aliasing == 0 {
		height = 3 * kernel.MaxPanelWidth
		strips = kernel.Borrow[float64](depth * height)
		defer strips.Release()
	}
	p := kernel.Product[float64]{Alpha: alpha, Beta: beta}
	for k := 0; k < a.Cols; k += depth {
		p.K = min(depth, a.Cols-k)
		panels := kernel.NewPanels(p.K, c.Cols, scratch.Data)
		panels.Pack(b.RowRange(k, depth))
		p.SetPanels(panels, 0)
		for i := 0; i < c.Rows; i += height {
			left := a.Sub(i, k, min(height, c.Rows-i), p.K)
			if strips != nil {
				packed := kernel.Dense(p.K, height, strips.Data).ColRange(0, left.Rows).T()
				packed.Copy(left)
				left = packed
			}
			p.SetA(left)
			p.Update(c.RowRange(i, height))
			p.Run()
		}
		p.Beta = 1
	}
}
