//go:build !noasm

package kernel

import "math"

// detect returns NEON, which every arm64 processor has. The set has kernels
// for the products, the sigmoid and the decay, and takes the rest from the portable one.
func detect() []Set { return []Set{NEON} }

func solveStrip(s *substitution)           { solveGo(s) }
func convert[D, S Float](dst []D, src []S) { convertGo(dst, src) }
func move[T Float](dst, src View[T])       { moveGo(dst, src) }

// dotsStrip takes each dot product in turn. The assembly adds its terms in groups of
// four vectors, and the rest are added here.
func dotsStrip[T Float](p *Product[T], first, m int) {
	grouped := p.K - p.K%(8*PerDouble[T]())
	if active == Portable || grouped == 0 {
		dotsGo(p, first, m)
		return
	}
	for j := range p.N {
		y := p.B[j*p.BRow:][:p.K]
		for i := first; i < first+m; i++ {
			x := p.A[i*p.ARow:][:p.K]
			sum := dotGroups(&x[0], &y[0], grouped)
			for k := grouped; k < len(x); k++ {
				sum = mulAdd(x[k], y[k], sum)
			}
			p.finish(i, j, sum)
		}
	}
}

func dotGroups[T Float](x, y *T, n int) T {
	if PerDouble[T]() == 1 {
		return T(dotNEON(any(x).(*float64), any(y).(*float64), n))
	}
	return T(dotSingleNEON(any(x).(*float32), any(y).(*float32), n))
}

// productStrip leaves a last, partial panel to the portable kernel, which
// rounds in the same way.
func productStrip[T Float](p *Product[T], i, m int) {
	panels := p.N / PanelWidth[T]()
	switch {
	case active == Portable || panels == 0:
		panels = 0
	case m == StripHeight():
		productPanels(p, i, panels, true)
	default:
		for i, end := i, i+m; i < end; i++ {
			productPanels(p, i, panels, false)
		}
	}
	productGo(p, i, m, panels*PanelWidth[T]())
}

// productPanels computes whole panels of row i, or of the strip that starts there.
func productPanels[T Float](p *Product[T], i, panels int, strip bool) {
	switch p := any(p).(type) {
	case *Product[float64]:
		a, c, d := p.rows(i)
		if strip {
			productStripNEON((*doubleProduct)(p), panels, a, c, d)
		} else {
			productRowNEON((*doubleProduct)(p), panels, a, c, d)
		}
	case *Product[float32]:
		a, c, d := p.rows(i)
		if strip {
			productStripSingleNEON((*singleProduct)(p), panels, a, c, d)
		} else {
			productRowSingleNEON((*singleProduct)(p), panels, a, c, d)
		}
	}
}

// sigmoidConstants are in the order of the registers that hold them.
var sigmoidConstants = [...]float64{ //nolint:unused // read by sigmoidNEON
	-746, 64, // beyond which the sigmoid is 0 or 1
	0x1.8p52 + 1023 - 64, // rounds n, and leaves the exponent of 2ⁿ·u in the low bits
	math.Log2E,
	0x1.62e42fefa39efp-1, math.Ln2 - 0x1.62e42fefa39efp-1,
	0x1p-64, // u, which keeps u·exp(746) finite
	// 1/13! down to 1/1!
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1,
}

// singleSigmoidConstants are their twins in float32, with a shorter series.
var singleSigmoidConstants = [len(sigmoidConstants)]float32{ //nolint:unused // read by sigmoidSingleNEON
	-104, 32,
	0x1.8p23 + 127 - 32,
	math.Log2E,
	0x1.62e43p-1, math.Ln2 - 0x1.62e43p-1,
	0x1p-32,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1,
}

// The decay clamps −z to other bounds, and divides the power of two by u.
var (
	decayConstants       = rebound(sigmoidConstants, 0, 746, 0x1.8p52+1023+64)      //nolint:unused // read by decayNEON
	singleDecayConstants = rebound(singleSigmoidConstants, 0, 104, 0x1.8p23+127+32) //nolint:unused // read by decaySingleNEON
)

// rebound returns the constants with their first three replaced.
func rebound[T Float](c [len(sigmoidConstants)]T, low, high, rounder T) [len(sigmoidConstants)]T {
	c[0], c[1], c[2] = low, high, rounder
	return c
}

func applyVector[T Float](f Func, z []T) bool {
	if active == Portable || f != Sigmoid && f != Decay {
		return false
	}
	var room [8]T
	padded := room[:4*PerDouble[T]()]
	tail := z[len(z)-len(z)%len(padded):]
	applyPairs(f, z)
	if len(tail) > 0 {
		copy(padded, tail)
		applyPairs(f, padded)
		copy(tail, padded)
	}
	return true
}

// applyPairs applies Sigmoid or Decay to pairs of whole vectors, and leaves the rest
// of z as it is.
func applyPairs[T Float](f Func, z []T) {
	switch z := any(&z).(type) {
	case *[]float64:
		if f == Sigmoid {
			sigmoidNEON(*z)
		} else {
			decayNEON(*z)
		}
	case *[]float32:
		if f == Sigmoid {
			sigmoidSingleNEON(*z)
		} else {
			decaySingleNEON(*z)
		}
	}
}

func multiplyAdd(rounds int) (flops int) {
	if active == Portable {
		return multiplyAddGo(rounds)
	}
	peakNEON(rounds)
	return rounds * 2 * StripHeight() * PanelWidth[float64]()
}

//go:noescape
func productStripNEON(p *doubleProduct, panels int, a, c, d *float64)

//go:noescape
func productRowNEON(p *doubleProduct, panels int, a, c, d *float64)

//go:noescape
func productStripSingleNEON(p *singleProduct, panels int, a, c, d *float32)

//go:noescape
func productRowSingleNEON(p *singleProduct, panels int, a, c, d *float32)

//go:noescape
func sigmoidNEON(z []float64)

//go:noescape
func sigmoidSingleNEON(z []float32)

//go:noescape
func decayNEON(z []float64)

//go:noescape
func decaySingleNEON(z []float32)

//go:noescape
func dotNEON(x, y *float64, n int) float64

//go:noescape
func dotSingleNEON(x, y *float32, n int) float32

// peakNEON does a tile's multiplications n > 0 times.
func peakNEON(n int)
