package hidden

import "github.com/golearnelm/elm/internal/kernel"

// Activation is the function g that a neuron applies to its affine input z.
type Activation int

// The activations.
const (
	Sigmoid   Activation = iota // 1/(1 + exp(−z))
	Tanh                        // tanh z
	ReLU                        // max(z, 0)
	Sine                        // sin z
	HardLimit                   // 1 if z ≥ 0, otherwise 0
	Gaussian                    // exp(−γ‖x − centre‖²); see Layer
	Power                       // z to the power Layer.Degree
)

var funcs = [...]kernel.Func{
	Sigmoid:   kernel.Sigmoid,
	Tanh:      kernel.Tanh,
	ReLU:      kernel.ReLU,
	Sine:      kernel.Sine,
	HardLimit: kernel.Step,
	Gaussian:  kernel.Decay,
}

// Apply replaces each element of z by g(z). Sigmoid and Tanh are within 4 ulp
// of the exact value for every argument. For Gaussian, z is the exponent. Apply
// must not be called for Power, which needs a degree.
func (a Activation) Apply(z []float64) { kernel.Apply(funcs[a], z) }

// raise replaces each element of z by its power, for a degree of at least 1.
func raise[T kernel.Float](z []T, degree int) {
	if degree == 1 {
		return
	}
	for i, base := range z {
		power := base
		for e := degree - 1; e > 0; e >>= 1 {
			if e&1 == 1 {
				power *= base
			}
			base *= base
		}
		z[i] = power
	}
}
