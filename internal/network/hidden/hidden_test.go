package hidden

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/parallel"
)

// random returns a matrix of values in [-1, 1), with more between its rows.
func random(rng *rand.Rand, rows, cols int) blas64.General {
	a := blas64.General{Rows: rows, Cols: cols, Stride: cols + rng.IntN(2)}
	a.Data = make([]float64, rows*a.Stride)
	for i := range a.Data {
		a.Data[i] = 2*rng.Float64() - 1
	}
	return a
}

func row(a blas64.General, i int) []float64 { return a.Data[i*a.Stride:][:a.Cols] }

func clone(a blas64.General) blas64.General {
	a.Data = slices.Clone(a.Data)
	return a
}

func upper(a blas64.General) blas64.Symmetric {
	return blas64.Symmetric{Uplo: blas.Upper, N: a.Rows, Stride: a.Stride, Data: a.Data}
}

type shape struct{ rows, inputs, neurons, outputs int }

// problem is a random network with a batch of inputs.
type problem struct {
	shape
	Layer
	x, b      blas64.General
	intercept []float64
	rng       *rand.Rand
}

func newProblem(precision Precision, g Activation, s shape) problem {
	rng := rand.New(rand.NewPCG(uint64(s.rows), uint64(g)))
	p := problem{shape: s, rng: rng, x: random(rng, s.rows, s.inputs), b: random(rng, s.neurons, s.outputs)}
	p.Layer = Layer{
		Activation: g, Weights: random(rng, s.neurons, s.inputs), Bias: make([]float64, s.neurons),
		Degree: 1 + s.rows%5, Precision: precision,
	}
	floats.Scale(1/math.Sqrt(float64(s.inputs+1)), p.x.Data)
	for i := range p.Bias {
		p.Bias[i] = rng.Float64() / math.Sqrt(float64(s.inputs+1))
	}
	p.intercept = row(random(rng, 1, s.outputs), 0)
	return p
}

// outputsFor evaluates the layer at row i of x, by the formulas in its doc.
func (p problem) outputsFor(i int) []float64 {
	h, x := make([]float64, p.neurons), row(p.x, i)
	for j, bias := range p.Bias {
		z := floats.Dot(row(p.Weights, j), x) + bias
		switch p.Activation {
		case Sigmoid:
			h[j] = 1 / (1 + math.Exp(-z))
		case Tanh:
			h[j] = math.Tanh(z)
		case ReLU:
			h[j] = max(z, 0)
		case Sine:
			h[j] = math.Sin(z)
		case HardLimit:
			h[j] = max(math.Copysign(1, z), 0)
		case Gaussian:
			h[j] = math.Exp(-bias * math.Pow(floats.Distance(row(p.Weights, j), x, 2), 2))
		case Power:
			h[j] = math.Pow(z, float64(p.Degree))
		}
	}
	return h
}

// eachProblem runs f for every kernel set, activation and precision, on shapes
// that are empty or that cross each kind of block.
func eachProblem(t *testing.T, f func(t *testing.T, p problem)) {
	shapes := []shape{
		{0, 3, 5, 1}, {4, 0, 5, 2}, {6, 3, 0, 2}, {1, 1, 1, 0}, {9, 5, 24, 1}, {33, 7, 47, 6},
		{10, inputBlock + 3, 26, 2}, {11, 3, 397, 11},
	}
	kernel.Each(func(s kernel.Set) {
		for g := range Power + 1 {
			t.Run(fmt.Sprint(s, "/", g), func(t *testing.T) {
				shapes := shapes
				if g == Sigmoid || g == Gaussian { // the others take the sigmoid's path
					shapes = slices.Concat(shapes, []shape{{productRows + 3, 2, 13, 1}, {2, 2, 769, 1}})
				}
				for _, shape := range shapes {
					f(t, newProblem(Double, g, shape))
					f(t, newProblem(Single, g, shape))
				}
			})
		}
	})
}

func (p problem) requireClose(t *testing.T, got, want blas64.General) {
	t.Helper()
	tolerance := 1e-12
	if p.Precision == Single {
		tolerance = 2e-6 * (1 + floats.Norm(want.Data, math.Inf(1)))
	}
	if floats.HasNaN(got.Data) || !floats.EqualApprox(got.Data, want.Data, tolerance) {
		t.Fatalf("%+v in precision %d: off by %v", p.shape, p.Precision, floats.Distance(got.Data, want.Data, math.Inf(1)))
	}
}

func TestForward(t *testing.T) {
	eachProblem(t, func(t *testing.T, p problem) {
		h := random(p.rng, p.rows, p.neurons)
		want := clone(h)
		for i := range p.rows {
			copy(row(want, i), p.outputsFor(i))
		}
		p.Pack().Forward(h, p.x)
		p.requireClose(t, h, want)
	})
}

func TestAccumulate(t *testing.T) {
	eachProblem(t, func(t *testing.T, p problem) {
		n := p.neurons + 5*p.outputs
		extra, gram := random(p.rng, p.rows, n-p.neurons), random(p.rng, n, n)
		want, packed := clone(gram), p.Pack()
		for _, scale := range [][]float64{nil, row(random(p.rng, 1, p.rows), 0)} {
			for i := range p.rows {
				a := append(p.outputsFor(i), row(extra, i)...)
				if scale != nil {
					floats.Scale(scale[i], a)
				}
				blas64.Syr(1, blas64.Vector{N: n, Inc: 1, Data: a}, upper(want))
			}
			packed.Accumulate(upper(gram), p.x, extra, scale)
			p.requireClose(t, gram, want)
		}
	})
}

func TestScores(t *testing.T) {
	eachProblem(t, func(t *testing.T, p problem) {
		scores, network := random(p.rng, p.rows, p.outputs), p.Network(p.b, p.intercept)
		want := clone(scores)
		for i := range p.rows {
			copy(row(want, i), p.intercept)
			for j, h := range p.outputsFor(i) {
				floats.AddScaled(row(want, i), h, row(p.b, j))
			}
		}
		for _, input := range [][]float64{p.Weights.Data, p.Bias, p.b.Data, p.intercept} {
			clear(input) // the network has its own copy
		}
		network.Scores(scores, p.x)
		p.requireClose(t, scores, want)

		parallel.For(p.rows, func(i int) {
			alone := make([]float64, p.outputs)
			network.Score(alone, row(p.x, i))
			if !slices.Equal(alone, row(scores, i)) {
				t.Errorf("%+v: row %d scores %v alone and %v in a batch", p.shape, i, alone, row(scores, i))
			}
		})
	})
}

func TestGaussianIsAtMostOne(t *testing.T) {
	kernel.Each(func(s kernel.Set) {
		// Far from the origin, the exponent at a centre is all rounding error.
		p := newProblem(Double, Gaussian, shape{rows: 50, inputs: 9, neurons: 50})
		floats.Scale(1e7, p.Weights.Data)
		h := random(p.rng, 50, 50)
		p.Pack().Forward(h, p.Weights)
		if largest := floats.Max(h.Data); largest != 1 {
			t.Errorf("%v: the largest output is %v", s, largest)
		}
	})
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	kernel.Each(func(s kernel.Set) {
		var results [2][]float64
		for i, threads := range []int{1, 4} {
			runtime.GOMAXPROCS(threads)
			for precision := range Single + 1 {
				p := newProblem(precision, Sigmoid, shape{rows: 300, inputs: 5, neurons: 200})
				h, gram := random(p.rng, 300, 200), random(p.rng, 205, 205)
				p.Pack().Forward(h, p.x)
				p.Pack().Accumulate(upper(gram), p.x, p.x, nil)
				results[i] = slices.Concat(results[i], h.Data, gram.Data)
			}
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("%v: the results differ", s)
		}
	})
}
