package main

import "math"

const (
	signBit = 1 << 63
	// Adding rounder to a number of moderate size rounds it to an integer,
	// which is then in the low bits of the sum.
	rounder = 0x1.8p52
	// expFloor is an argument whose exponential rounds to zero.
	expFloor = -746
	// expLift is the power of two that keeps exp(expFloor) a normal number.
	expLift = 64
	// sineLimit equals the constant of that name in package kernel.
	sineLimit = 1 << 20
)

func elementwise(e *emitter) {
	e.mapping("sigmoid", sigmoid)
	e.mapping("tanh", tanh)
	e.mapping("decay", decay)
	e.mapping("sine", sine)
	e.mapping("relu", relu)
	e.mapping("step", step)
}

// taylor returns n coefficients signⁱ/(first + i·gap)!.
func taylor(first, gap, n int, sign float64) []float64 {
	c := make([]float64, n)
	for i := range c {
		factorial := 1.0 // exact up to 22!
		for k := 2; k <= first+i*gap; k++ {
			factorial *= float64(k)
		}
		c[i] = math.Pow(sign, float64(i)) / factorial
	}
	return c
}

// exp splits the exponential of variable 1, which must not be positive, as
// 2⁻ˡⁱᶠᵗ·scale·(1 + q), with scale a power of two. Arguments below floor count
// as floor. It keeps variable 0.
func (b bundle) exp(floor float64, lift int) (scale, q value) {
	const (
		ln2High = 0x1.62e42fefa39efp-1
		ln2Low  = 0x1.abc9e3b39803fp-56
		bias    = 1023
	)
	r, scale, q, n := b.variable(1), b.variable(2), b.variable(3), b.variable(4)
	b.do(b.VMOVUPD, b.number(floor), n)
	b.do(b.VMAXPD, r, n, r) // keeps NaN
	shift := b.number(rounder + bias + float64(lift))
	b.do(b.VMOVUPD, shift, scale)
	b.do(b.VFMADD231PD, b.number(math.Log2E), r, scale)
	b.do(b.VSUBPD, shift, scale, n)
	b.do(b.VPSLLQ, literal(52), scale, scale)
	b.do(b.VFNMADD231PD, b.number(ln2High), n, r)
	b.do(b.VFNMADD231PD, b.number(ln2Low), n, r)
	b.horner(taylor(2, 1, 12, 1), r, q)
	b.do(b.VMULPD, r, r, n)
	b.do(b.VFMADD213PD, r, n, q)
	return scale, q
}

// sigmoid is 1/(1 + e) for z ≥ 0 and e/(1 + e) otherwise, with e = exp(−|z|).
func sigmoid(b bundle) {
	z, t := b.variable(0), b.variable(1)
	one := b.number(1 << expLift)
	b.do(b.VORPD, b.bits(signBit), z, t)
	scale, e := b.exp(expFloor, expLift)
	b.do(b.VFMADD213PD, scale, scale, e)
	b.where(z, atLeast, b.number(0), one, e, z, t)
	b.do(b.VADDPD, one, e, e)
	b.do(b.VDIVPD, e, z, z)
}

// tanh is |u/(u + 2)| with the sign of z, where u = exp(−2|z|) − 1.
func tanh(b bundle) {
	z, t := b.variable(0), b.variable(1)
	b.do(b.VORPD, b.bits(signBit), z, t)
	b.do(b.VADDPD, t, t, t)
	scale, u := b.exp(-64, 0)
	b.do(b.VSUBPD, b.number(1), scale, t)
	b.do(b.VFMADD213PD, t, scale, u)
	b.do(b.VADDPD, b.number(2), u, t)
	b.do(b.VDIVPD, t, u, u)
	b.do(b.VANDPD, b.bits(signBit-1), u, u)
	b.do(b.VANDPD, b.bits(signBit), z, z)
	b.do(b.VORPD, u, z, z)
}

// decay is exp(min(z, 0)).
func decay(b bundle) {
	z, t := b.variable(0), b.variable(1)
	b.do(b.VXORPD, t, t, t)
	b.do(b.VMINPD, z, t, t) // keeps NaN
	scale, e := b.exp(expFloor, expLift)
	b.do(b.VFMADD213PD, scale, scale, e)
	b.do(b.VMULPD, b.number(1.0/(1<<expLift)), e, z)
}

// sine is (−1)ⁿ·sin(z − nπ) for the nearest n. It leaves z as it is if |z| is
// above sineLimit.
func sine(b bundle) {
	z, r, sign, p, n := b.variable(0), b.variable(1), b.variable(2), b.variable(3), b.variable(4)
	b.do(b.VMOVUPD, b.number(rounder), sign)
	b.do(b.VFMADD231PD, b.number(1/math.Pi), z, sign)
	b.do(b.VSUBPD, b.number(rounder), sign, n)
	b.do(b.VPSLLQ, literal(63), sign, sign)
	b.do(b.VMOVUPD, z, r)
	for _, part := range []float64{0x1.921fb54442d18p1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109} {
		b.do(b.VFNMADD231PD, b.number(part), n, r)
	}
	b.do(b.VXORPD, sign, r, r)
	b.do(b.VMULPD, r, r, n)
	b.horner(taylor(3, 2, 10, -1), n, p)
	b.do(b.VMULPD, r, n, n)
	b.do(b.VFNMADD231PD, n, p, r)
	b.do(b.VANDPD, b.bits(signBit-1), z, n)
	b.where(n, above, b.number(sineLimit), z, r, z, p)
}

// relu is max(z, 0).
func relu(b bundle) {
	z, zero := b.variable(0), b.variable(1)
	b.do(b.VXORPD, zero, zero, zero)
	b.do(b.VMAXPD, z, zero, z) // keeps NaN
}

// step is 1 for z ≥ 0 and 0 otherwise.
func step(b bundle) {
	z, zero := b.variable(0), b.variable(1)
	b.do(b.VXORPD, zero, zero, zero)
	b.where(z, atLeast, zero, b.number(1), zero, z, b.variable(2))
}
