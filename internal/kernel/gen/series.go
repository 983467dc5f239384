package main

import "math/big"

// The coefficients of the kernels are derived here in exact or very long
// arithmetic, so that every machine generates the same ones.

// series is a polynomial, constant term first.
type series []*big.Rat

// taylor returns the n terms signⁱ·xⁱ/(first + i·gap)!.
func taylor(first, gap, n int, sign int64) series {
	s, numerator := make(series, n), int64(1)
	for i := range s {
		factorial := new(big.Int).MulRange(1, int64(first+i*gap))
		s[i] = new(big.Rat).SetFrac(big.NewInt(numerator), factorial)
		numerator *= sign
	}
	return s
}

// pade returns the numerator of the Padé approximant of exp(x) whose two degrees are n,
// as even(x²) + x·odd(x²). The denominator has the same terms in −x.
func pade(n int) (even, odd series) {
	term := big.NewRat(1, 1)
	for k := range n + 1 {
		if k%2 == 0 {
			even = append(even, term)
		} else {
			odd = append(odd, term)
		}
		term = new(big.Rat).Mul(term, big.NewRat(int64(n-k), int64((2*n-k)*(k+1))))
	}
	return even, odd
}

// economize lowers s to the given degree with almost the least error on
// [−radius, radius], by subtracting Chebyshev polynomials.
func (s series) economize(degree int, radius float64) series {
	squared := new(big.Rat).SetFloat64(radius)
	squared.Mul(squared, squared)
	for n := len(s) - 1; n > degree; n-- {
		// term runs through the coefficients of the multiple of Tₙ(x/radius)
		// whose leading one equals that of s.
		term := new(big.Rat).Set(s[n])
		for k := n; k >= 2; k -= 2 {
			term.Mul(term, squared)
			term.Mul(term, big.NewRat(int64(k*(k-1)), int64((k-2)*(k-2)-n*n)))
			s[k-2].Sub(s[k-2], term)
		}
	}
	return s[:degree+1]
}

// floats rounds the coefficients.
func (s series) floats() []float64 {
	c := make([]float64, len(s))
	for i := range s {
		c[i], _ = s[i].Float64()
	}
	return c
}

// rootOfTwo returns 2^(i/n), for an n that is a power of two.
func rootOfTwo(i, n int) float64 {
	x := new(big.Float).SetPrec(256).SetUint64(1 << i)
	for ; n > 1; n /= 2 {
		x.Sqrt(x)
	}
	root, _ := x.Float64()
	return root
}
