package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const (
	// halfLn2 bounds the remainder of a division by ln 2.
	halfLn2 = 0.347
	// sineLimit equals the constant of that name in package kernel.
	sineLimit = 1 << 20
)

// An approximation has the constants that the formulas need in one precision.
type approximation struct {
	ln2, pi []float64 // each as a sum of elements

	expFloor   float64 // an argument whose exponential rounds to zero
	negligible float64 // an argument whose exponential is lost beside 1
	expLift    int     // the power of two that keeps exp(±expFloor) a normal number

	// The polynomials' least degrees that keep the errors within bounds.
	expDegree, expRootDegree, padeDegree, tanhDegree, sineDegree int
}

var approximations = map[precision]approximation{
	double: {
		ln2:      []float64{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56},
		pi:       []float64{0x1.921fb54442d18p1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109},
		expFloor: -746, negligible: -64, expLift: 64,
		expDegree: 11, expRootDegree: 6, padeDegree: 6, tanhDegree: 9, sineDegree: 9,
	},
	single: {
		ln2:      []float64{0x1.62e43p-1, -0x1.05c61p-29},
		pi:       []float64{0x1.921fb6p1, -0x1.777a5cp-24, -0x1.ee59dap-49},
		expFloor: -104, negligible: -32, expLift: 32,
		expDegree: 6, expRootDegree: 3, padeDegree: 3, tanhDegree: 4, sineDegree: 5,
	},
}

func elementwise(e *emitter) {
	if e.isa == avx512 {
		e.mapping("sigmoid", 3, sigmoid)
	} else {
		e.mapping("sigmoid", 3, rationalSigmoid)
	}
	e.mapping("tanh", 4, tanh)
	e.mapping("decay", 3, decay)
	e.mapping("sine", 5, sine)
	e.mapping("relu", 1, relu)
	e.mapping("step", 5, step)
}

// clamp limits variable 0 to [low, high]. It keeps NaN.
func (b bundle) clamp(low, high float64) {
	z := b.variable(0)
	b.do(b.VMAXPD, z, b.number(low), z)
	b.do(b.VMINPD, z, b.number(high), z)
}

// reduce writes variable 0 as sign·n·ln(2) + r, and leaves r in its place.
// Adding shift rounds n, and rounded is that sum.
func (b bundle) reduce(sign, shift float64) (r, rounded, n value) {
	r, rounded, n = b.variable(0), b.variable(1), b.variable(2)
	b.set(shift, rounded)
	b.do(b.VFMADD231PD, b.number(sign*math.Log2E), r, rounded)
	b.do(b.VSUBPD, b.number(shift), rounded, n)
	for _, part := range b.ln2 {
		b.do(b.VFNMADD231PD, b.number(sign*part), n, r)
	}
	return r, rounded, n
}

// reduceToPower is reduce for a whole n, and returns 2^(n + lift) as scale.
func (b bundle) reduceToPower(sign float64, lift int) (r, scale value) {
	r, scale, _ = b.reduce(sign, b.rounder()+float64(b.bias+lift))
	b.do(b.VPSLLQ, fixed(operand.U8(b.fraction)), scale, scale)
	return r, scale
}

// roots returns the length of a table of roots of two that fills two registers.
func (b bundle) roots() int { return 2 * b.lanes }

// reduceToRoot is reduce for an n in steps of 1/roots, and returns 2^(n + lift)
// as scale. It needs AVX-512 to look the root up.
func (b bundle) reduceToRoot(sign float64, lift int) (r, scale value) {
	r, scale, n := b.reduce(sign, b.rounder()/float64(b.roots()))
	table := make([]uint64, b.roots())
	for i := range table {
		table[i] = b.encode(math.Ldexp(rootOfTwo(i, b.roots()), lift))
	}
	address := b.words(fmt.Sprintf("roots%s%x", b.name, uint8(lift)), b.size, table...)
	low, high := b.vec(b.registers-2), b.vec(b.registers-1)
	b.VMOVUPD(address, low)
	b.VMOVUPD(address.Offset(b.bytes), high)
	b.do(b.VPERMI2PD, fixed(high), fixed(low), scale)
	b.do(b.VSCALEFPD, n, scale, scale)
	return r, scale
}

// exp returns two factors of 2ˡⁱᶠᵗ·exp(sign·z), for z in variable 0.
func (b bundle) exp(sign, lift int) (scale, factor value) {
	reduce, degree, radius := b.reduceToPower, b.expDegree, halfLn2
	if b.isa == avx512 {
		reduce, degree, radius = b.reduceToRoot, b.expRootDegree, halfLn2/float64(b.roots())
	}
	r, scale := reduce(float64(sign), lift)
	factor = b.variable(2)
	b.horner(taylor(0, 1, 20, int64(sign)).economize(degree, radius).floats(), r, factor)
	return scale, factor
}

// sigmoid is u/(u + u·exp(−z)). A tiny u keeps the denominator finite for as
// long as the quotient is above zero.
func sigmoid(b bundle) {
	b.clamp(b.expFloor, -b.negligible)
	scale, factor := b.exp(-1, -b.expLift)
	u := b.number(math.Ldexp(1, -b.expLift))
	b.do(b.VFMADD213PD, u, scale, factor)
	b.do(b.VDIVPD, factor, u, b.variable(0))
}

// rationalSigmoid is sigmoid with exp(−r) as (even − odd)/(even + odd), a Padé approximant
// whose division merges with the sigmoid's own. Without a table of roots, that halves the
// chain of multiplications, for which the processor would wait.
func rationalSigmoid(b bundle) {
	b.clamp(b.expFloor, -b.negligible)
	r, scale := b.reduceToPower(-1, -b.expLift)
	scale = b.spill(scale)
	square, sum := b.variable(1), b.variable(2)
	evenTerms, oddTerms := pade(b.padeDegree)
	b.do(b.VMULPD, r, r, square)
	b.horner(oddTerms.floats(), square, sum)
	b.do(b.VMULPD, sum, r, r)
	b.horner(evenTerms.floats(), square, sum)
	even, odd, numerator, denominator := sum, r, b.variable(1), b.variable(2)
	b.do(b.VADDPD, odd, even, numerator)
	b.do(b.VSUBPD, odd, even, denominator)
	b.do(b.VMULPD, b.number(math.Ldexp(1, -b.expLift)), numerator, numerator)
	b.do(b.VFMADD132PD, scale, numerator, denominator)
	b.do(b.VDIVPD, denominator, numerator, b.variable(0))
}

// tanh is |u/(u + 2)| with the sign of z, where u = exp(−2|z|) − 1.
func tanh(b bundle) {
	z, u, sign := b.variable(0), b.variable(2), b.variable(3)
	b.do(b.VANDPD, b.bits(b.signBit()), z, sign)
	b.do(b.VORPD, b.bits(b.signBit()), z, z)
	b.do(b.VADDPD, z, z, z)
	b.do(b.VMAXPD, z, b.number(b.negligible), z) // keeps NaN
	r, scale := b.reduceToPower(1, 0)
	b.horner(taylor(2, 1, 20, 1).economize(b.tanhDegree, halfLn2).floats(), r, u)
	b.do(b.VMULPD, r, u, u)
	b.do(b.VFMADD213PD, r, r, u) // exp(r) − 1
	b.do(b.VSUBPD, b.number(1), scale, z)
	b.do(b.VFMADD213PD, z, scale, u)
	b.do(b.VADDPD, b.number(2), u, z)
	b.do(b.VDIVPD, z, u, z)
	b.do(b.VANDPD, b.bits(b.signBit()-1), z, z)
	b.do(b.VORPD, sign, z, z)
}

// decay is exp(min(z, 0)).
func decay(b bundle) {
	b.clamp(b.expFloor, 0)
	scale, factor := b.exp(1, b.expLift)
	b.do(b.VMULPD, scale, factor, factor)
	b.do(b.VMULPD, b.number(math.Ldexp(1, -b.expLift)), factor, b.variable(0))
}

// sine is (−1)ⁿ·sin(z − nπ) for the nearest n. It leaves z as it is if |z| is
// above sineLimit.
func sine(b bundle) {
	z, r, sign, p, n := b.variable(0), b.variable(1), b.variable(2), b.variable(3), b.variable(4)
	b.set(b.rounder(), sign)
	b.do(b.VFMADD231PD, b.number(1/math.Pi), z, sign)
	b.do(b.VSUBPD, b.number(b.rounder()), sign, n)
	b.do(b.VPSLLQ, fixed(operand.U8(8*b.size-1)), sign, sign)
	b.do(b.VMOVAPD, z, r)
	for _, part := range b.pi {
		b.do(b.VFNMADD231PD, b.number(part), n, r)
	}
	b.do(b.VXORPD, sign, r, r)
	b.do(b.VMULPD, r, r, n)
	b.horner(taylor(3, 2, b.sineDegree+1, -1).floats(), n, p)
	b.do(b.VMULPD, r, n, n)
	b.do(b.VFNMADD231PD, n, p, r)
	b.do(b.VANDPD, b.bits(b.signBit()-1), z, n)
	b.where(b.compare(n, above, b.number(sineLimit), p), z, r, z)
}

// relu is max(z, 0).
func relu(b bundle) {
	z := b.variable(0)
	b.do(b.VMAXPD, z, b.number(0), z) // keeps NaN
}

// step is 1 for z ≥ 0 and 0 otherwise.
func step(b bundle) {
	z, zero := b.variable(0), b.variable(1)
	b.set(0, zero)
	positive := b.compare(z, atLeast, zero, b.variable(2))
	b.where(positive, b.number(1), zero, z)
}
