package kernel

import (
	"github.com/golearnelm/elm/parallel"
)

const (
	// Depth is the most terms that a blocked product sums in one pass.
	Depth = 256
	// BlockWidth is the number of float64 columns of B that stay in the level 2 cache
	// at that depth.
	BlockWidth = 8 * MaxPanelWidth
	// ThreadWork is the number of multiplications from which a second thread
	// saves more time than it takes to start.
	ThreadWork = 1 << 19
)

// PassDepth returns the number of terms for one pass in the active set. A strip of A that
// deep stays in the level 1 cache while the panels of B go by. Processors that have AVX2
// and no more mostly have 32 KiB of it.
func PassDepth() int {
	if active == AVX2 {
		return Depth / 2
	}
	return Depth
}

// For is parallel.For if the tasks total at least ThreadWork multiplications,
// and a plain loop otherwise.
func For[T Float](n int, work T, task func(i int)) {
	if work >= ThreadWork {
		parallel.For(n, task)
		return
	}
	for i := range n {
		task(i)
	}
}

// Gram computes the upper triangle of C = alpha·AᵀA + beta·C, where C is n×n
// and A is k×n with k > 0. It never holds A: fill(dst, i, j) must write rows i
// on of A into the panel of dst that starts at column j. Calls to fill run
// concurrently.
func Gram[T Float](c View[T], alpha, beta T, k int, fill func(dst Panels[T], i, j int)) {
	// Cores that share a pass hand A and C back and forth, which is slow if they
	// share no cache. So each half of many rows is summed apart, whatever the
	// number of cores, unless a second C would take much memory.
	const manyRows, smallOrder = 4 * Depth, 2048
	n := c.Cols
	if n == 0 {
		return
	}
	if k < manyRows || n > smallOrder {
		gramRows(c, alpha, beta, 0, k, fill)
		return
	}
	scratch := Borrow[T](n * n)
	defer scratch.Release()
	other := Dense(n, n, scratch.Data)
	if !c.RowMajor() {
		other = other.T()
	}
	For(2, float64(k)*float64(n)*float64(n)/2, func(half int) {
		if half == 0 {
			gramRows(c, alpha, beta, 0, k/2, fill)
		} else {
			gramRows(other, alpha, 0, k/2, k, fill)
		}
	})
	addUpper(c, other)
}

// gramRows is Gram for rows lo to hi-1 of A.
func gramRows[T Float](c View[T], alpha, beta T, lo, hi int, fill func(dst Panels[T], i, j int)) {
	n, width := c.Cols, PanelWidth[T]()
	depth := BlockSize(hi-lo, PassDepth(), MaxStripHeight)
	scratch := Borrow[T](PanelsLen[T](depth, n))
	defer scratch.Release()
	g := gram[T]{c: c, alpha: alpha, beta: beta}
	g.side = min(BlockWidth*PerDouble[T](), BlockSize(n, Blocks(n, 4), width))
	g.blocks = Blocks(n, g.side)
	for i := lo; i < hi; i += depth {
		g.a = NewPanels(min(depth, hi-i), n, scratch.Data)
		work := float64(g.a.Rows) * float64(n) * float64(n) / 2
		For(Blocks(n, width), work, func(panel int) { fill(g.a, i, panel*width) })
		For(g.blocks*g.blocks, work, g.block)
		g.beta = 1
	}
}

// addUpper adds the upper triangle of src to that of dst, which is laid out alike.
func addUpper[T Float](dst, src View[T]) {
	const strip = 64
	n := dst.Rows
	For(Blocks(n, strip), 4*float64(n)*float64(n), func(s int) {
		for i := s * strip; i < min((s+1)*strip, n); i++ {
			if dst.RowMajor() {
				AddScaled(dst.Row(i)[i:], 1, src.Row(i)[i:])
			} else {
				AddScaled(dst.T().Row(i)[:i+1], 1, src.T().Row(i)[:i+1])
			}
		}
	})
}

// gram is one pass of Gram, over the rows that are in a.
type gram[T Float] struct {
	a            Panels[T]
	c            View[T]
	alpha, beta  T
	side, blocks int // C is cut into blocks×blocks squares of this side
}

// block updates one square of C, if it meets the triangle. A C with contiguous
// columns is updated as the lower triangle of its transpose.
func (g *gram[T]) block(index int) {
	c, upper := g.c, g.c.RowMajor()
	row, col := index%g.blocks, index/g.blocks
	if !upper {
		c = c.T()
	}
	if row != col && (row < col) != upper {
		return
	}
	left, right := col*g.side, min((col+1)*g.side, c.Cols)
	height, width := StripHeight(), PanelWidth[T]()
	p := Product[T]{K: g.a.Rows, Alpha: g.alpha, Beta: g.beta}
	for i := row * g.side; i < min((row+1)*g.side, c.Rows); i += height {
		strip := c.RowRange(i, height)
		p.SetA(g.a.From(i).T())
		p.ANext = width * p.K
		span := func(from, to int) {
			if from < to {
				p.SetPanels(g.a, from)
				p.Update(strip.ColRange(from, to-from))
				p.Run()
			}
		}
		switch {
		case row != col:
			span(left, right)
			continue
		case upper:
			nextPanel := min((i/width+1)*width, right)
			span(i+height, nextPanel)
			span(nextPanel, right)
		default:
			span(left, i)
		}
		g.diagonal(&p, strip.ColRange(i, height), i, upper)
	}
}

// diagonal updates one triangle of the tile c, which starts at (i, i). The
// left operand of p is already set.
func (g *gram[T]) diagonal(p *Product[T], c View[T], i int, upper bool) {
	var data [MaxStripHeight * MaxStripHeight]T
	q := *p
	q.SetPanels(g.a, i)
	q.Update(c)
	q.D, q.DRow = data[:], MaxStripHeight
	q.Run()
	for r := range c.Rows {
		from, to := 0, r+1
		if upper {
			from, to = r, c.Cols
		}
		copy(c.Row(r)[from:to], data[r*MaxStripHeight+from:])
	}
}
