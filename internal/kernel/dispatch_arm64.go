//go:build !noasm

package kernel

import "math"

// detect returns NEON, which every arm64 processor has. The set has kernels
// for the product and the sigmoid, and takes the rest from the portable one.
func detect() []Set { return []Set{NEON} }

func dotsStrip(p *Product, i, m int) { dotsGo(p, i, m) }
func solveStrip(s *substitution)     { solveGo(s) }
func move(dst, src View)             { moveGo(dst, src) }

// productStrip leaves a last, partial panel to the portable kernel, which
// rounds in the same way.
func productStrip(p *Product, i, m int) {
	panels := p.N / PanelWidth()
	switch {
	case active == Portable || panels == 0:
		panels = 0
	case m == StripHeight():
		productStripNEON(p, panels, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
	default:
		for i, end := i, i+m; i < end; i++ {
			productRowNEON(p, panels, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
		}
	}
	productGo(p, i, m, panels*PanelWidth())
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

func applyVector(f Func, z []float64) bool {
	if active == Portable || f != Sigmoid {
		return false
	}
	var padded [4]float64
	tail := z[len(z)-len(z)%len(padded):]
	sigmoidNEON(z)
	if len(tail) > 0 {
		copy(padded[:], tail)
		sigmoidNEON(padded[:])
		copy(tail, padded[:])
	}
	return true
}

func multiplyAdd(rounds int) (flops int) {
	if active == Portable {
		return multiplyAddGo(rounds)
	}
	peakNEON(rounds)
	return rounds * 2 * StripHeight() * PanelWidth()
}

//go:noescape
func productStripNEON(p *Product, panels int, a, c, d *float64)

//go:noescape
func productRowNEON(p *Product, panels int, a, c, d *float64)

// sigmoidNEON leaves the last len(z)%4 elements as they are.
//
//go:noescape
func sigmoidNEON(z []float64)

// peakNEON does a tile's multiplications n > 0 times.
func peakNEON(n int)
