package optim

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestAllWeightsDerivativesEqualFiniteDifferences(t *testing.T) {
	const inputs, neurons, outputs, mu = 3, 4, 2, 0.2
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = random.NormFloat64()
		}
		return v
	}
	for variant := range 4 {
		rows, intercept := []int{5, 30}[variant/2], variant%2 == 1 // fewer residuals than weights, and more
		data := Rows{H: mat.NewDense(rows, inputs, draw(rows*inputs)), T: mat.NewDense(rows, outputs, draw(rows*outputs))}
		for range rows {
			data.Weights = append(data.Weights, 0.5+random.Float64())
		}
		f, err := AllWeights(Network{Hidden: mat.NewDense(neurons, inputs+1, nil), Intercept: intercept, Activate: func(z, slope []float64) {
			for i, v := range z {
				z[i], slope[i] = math.Sincos(v)
			}
		}}, data, nil)
		if err != nil {
			t.Fatal(err)
		}
		w := draw(len(f.start()))
		if !intercept {
			clear(f.result(w).Intercept)
		}

		// The weighted residuals, straight from the definition of the network.
		residuals := func(e, w []float64) {
			net := f.result(w)
			for at := range e {
				i, k := at/outputs, at%outputs
				e[at] = -data.T.At(i, k)
				if intercept {
					e[at] += net.Intercept[k]
				}
				for j := range neurons {
					e[at] += net.B.At(j, k) * math.Sin(floats.Dot(data.H.RawRowView(i), net.Hidden.RawRowView(j)[:inputs])+net.Hidden.At(j, inputs))
				}
				e[at] *= math.Sqrt(data.Weights[i])
			}
		}
		e := make([]float64, rows*outputs)
		loss := func(w []float64) float64 {
			residuals(e, w)
			return floats.Dot(e, e) / floats.Sum(data.Weights)
		}
		gradient, want := draw(len(w)), fd.Gradient(nil, loss, w, &fd.Settings{Formula: fd.Central})
		if got := f.evaluate(gradient, w); math.Abs(got-loss(w)) > 1e-12 || !floats.EqualApprox(gradient, want, 1e-7) {
			t.Errorf("variant %d: loss %v and gradient %v, want %v and %v", variant, got, gradient, loss(w), want)
		}

		jacobian := mat.NewDense(len(e), len(w), nil)
		fd.Jacobian(jacobian, residuals, w, &fd.JacobianSettings{Formula: fd.Central})
		residuals(e, w)
		var a mat.Dense
		var step mat.VecDense
		a.Mul(jacobian.T(), jacobian)
		wantTrace := a.Trace()
		for i := range w {
			a.Set(i, i, a.At(i, i)+mu)
		}
		step.MulVec(jacobian.T(), mat.NewVecDense(len(e), e))
		if err := step.SolveVec(&a, &step); err != nil {
			t.Fatal(err)
		}
		stepFor, trace, err := f.linearise(w, gradient)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := stepFor(mu); err != nil || math.Abs(trace/wantTrace-1) > 1e-7 || !floats.EqualApprox(got, step.RawVector().Data, 1e-6) {
			t.Errorf("variant %d: trace %v and step %v (%v), want %v and %v", variant, trace, got, err, wantTrace, step.RawVector().Data)
		}
	}
}
