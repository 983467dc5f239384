package hidden

import "math"

// WithSlope replaces each element of z by g(z), and stores g′(z) in slope. The
// activation must be Sigmoid, Tanh, ReLU or Sine.
func (a Activation) WithSlope(z, slope []float64) {
	if a == Sine {
		for i, v := range z {
			z[i], slope[i] = math.Sincos(v)
		}
		return
	}
	a.Apply(z)
	for i, g := range z {
		switch a {
		case Sigmoid:
			slope[i] = g * (1 - g)
		case Tanh:
			slope[i] = 1 - g*g
		default: // ReLU
			slope[i] = math.Ceil(min(g, 1))
		}
	}
}
