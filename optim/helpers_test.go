package optim_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// The references in these tests are written from the formulas with package mat,
// and share no code with the solvers.

// must returns v, and fails the test by a panic if there is an error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func generate(rows, cols int, element func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return element(i, j) }, m)
	return m
}

func normal(random *rand.Rand, rows, cols int) *mat.Dense {
	return generate(rows, cols, func(_, _ int) float64 { return random.NormFloat64() })
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

// sigmoidRows returns a sigmoid layer's outputs for random inputs, with noisy
// targets that are smooth functions of those. The fewer the inputs, the worse H
// is conditioned.
func sigmoidRows(seed uint64, rows, inputs, neurons, outputs int) optim.Rows {
	random := rand.New(rand.NewPCG(seed, 0))
	x := normal(random, rows, inputs)
	x.Scale(1/math.Sqrt(float64(inputs)), x)
	z, bias := product(x, normal(random, inputs, neurons)), normal(random, 1, neurons)
	signal := product(x, normal(random, inputs, outputs))
	return optim.Rows{
		H: generate(rows, neurons, func(i, j int) float64 { return 1 / (1 + math.Exp(-z.At(i, j)-bias.At(0, j))) }),
		T: generate(rows, outputs, func(i, k int) float64 { return 0.5 + math.Sin(2*signal.At(i, k)) + 0.1*random.NormFloat64() }),
	}
}

// A sample is the data of a problem.
type sample struct {
	optim.Rows
	intercept bool
}

func (s sample) weight(i int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[i]
}

func (s sample) dims() (rows, neurons, outputs int) {
	rows, neurons = s.H.Dims()
	_, outputs = s.T.Dims()
	return rows, neurons, outputs
}

// pick returns the listed rows, which may repeat.
func (s sample) pick(list []int) sample {
	_, l, m := s.dims()
	picked := sample{intercept: s.intercept}
	picked.H = generate(len(list), l, func(i, j int) float64 { return s.H.At(list[i], j) })
	picked.T = generate(len(list), m, func(i, k int) float64 { return s.T.At(list[i], k) })
	for _, i := range list {
		picked.Weights = append(picked.Weights, s.weight(i))
	}
	return picked
}

// where returns the rows whose numbers keep accepts.
func (s sample) where(keep func(i int) bool) sample {
	var list []int
	for i := range s.H.RawMatrix().Rows {
		if keep(i) {
			list = append(list, i)
		}
	}
	return s.pick(list)
}

// on returns the sample with the listed neurons only.
func (s sample) on(neurons []int) sample {
	h := s.H
	s.H = generate(h.RawMatrix().Rows, len(neurons), func(i, j int) float64 { return h.At(i, neurons[j]) })
	return s
}

func (s sample) fromRows() *optim.Problem { return must(optim.FromRows(s.Rows, s.intercept)) }

func (s sample) sums() *mat.SymDense {
	n, l, m := s.dims()
	sums := mat.NewSymDense(l+1+m, nil)
	for i := range n {
		row := append(append(mat.Row(nil, i, s.H), 1), s.T.RawRowView(i)...)
		sums.SymRankOne(sums, s.weight(i), mat.NewVecDense(len(row), row))
	}
	return sums
}

func (s sample) fromSums() *optim.Problem {
	return must(optim.FromSums(s.sums(), s.H.RawMatrix().Cols, s.intercept))
}

// A form is a way to make a problem of a sample.
type form func(sample) *optim.Problem

func eachForm(t *testing.T, test func(t *testing.T, problem form)) {
	t.Run("rows", func(t *testing.T) { test(t, sample.fromRows) })
	t.Run("sums", func(t *testing.T) { test(t, sample.fromSums) })
}

// eachSample runs a test on samples of every combination of shape, conditioning,
// intercept and weights.
func eachSample(t *testing.T, test func(t *testing.T, s sample)) {
	shapes := []struct {
		name                           string
		rows, inputs, neurons, outputs int
	}{
		{"tall", 40, 8, 10, 3}, {"wide", 12, 8, 25, 2}, {"square", 14, 8, 14, 1},
		{"ill-conditioned", 50, 1, 20, 1}, {"duplicates", 30, 5, 12, 2},
	}
	for seed, shape := range shapes {
		for variant := range 4 {
			s := sample{sigmoidRows(uint64(4*seed+variant), shape.rows, shape.inputs, shape.neurons, shape.outputs), variant&1 != 0}
			if shape.name == "duplicates" { // two copies of a neuron, a constant one and a dead one
				s = s.on([]int{0, 1, 2, 3, 0, 4, 5, 0, 6, 7, 8, 9})
				for i := range shape.rows {
					s.H.Set(i, 2, 0.7)
					s.H.Set(i, 5, 0)
				}
			}
			weighted := variant&2 != 0
			for i := 0; weighted && i < shape.rows; i++ {
				s.Weights = append(s.Weights, float64(1+i*i%5))
			}
			t.Run(fmt.Sprintf("%s,intercept=%t,weights=%t", shape.name, s.intercept, weighted), func(t *testing.T) { test(t, s) })
		}
	}
}

// eachProblem runs a test on each sample in each form.
func eachProblem(t *testing.T, test func(t *testing.T, s sample, p *optim.Problem)) {
	eachSample(t, func(t *testing.T, s sample) {
		eachForm(t, func(t *testing.T, problem form) { test(t, s, problem(s)) })
	})
}

func predict(h mat.Matrix, r *optim.Result) *mat.Dense {
	scores := product(h, r.B)
	scores.Apply(func(_, k int, v float64) float64 { return v + r.Intercept[k] }, scores)
	return scores
}

// loss returns the weighted sum of f over the residuals.
func (s sample) loss(r *optim.Result, f func(float64) float64) float64 {
	e := predict(s.H, r)
	e.Apply(func(i, k int, v float64) float64 { return s.weight(i) * f(v-s.T.At(i, k)) }, e)
	return mat.Sum(e)
}

func square(v float64) float64 { return v * v }

func regulariser(r *optim.Result, penalty optim.Penalty) (sum float64) {
	for i := range r.B.RawMatrix().Rows {
		norm := floats.Norm(r.B.RawRowView(i), 2)
		sum += penalty.Lambda1*norm + penalty.Lambda2/2*norm*norm
	}
	return sum
}

func (s sample) objective(r *optim.Result, penalty optim.Penalty) float64 {
	return penalty.C/2*s.loss(r, square) + regulariser(r, penalty)
}

// ridge minimises ‖HB − T‖² + shift·‖B‖² as one least-squares problem, with a
// column of ones for the intercept.
func (s sample) ridge(shift float64) *optim.Result {
	n, l, m := s.dims()
	a, t := mat.NewDense(n+l+1, l+1, nil), mat.NewDense(n+l+1, m, nil)
	for i := range n {
		root := math.Sqrt(s.weight(i))
		floats.ScaleTo(a.RawRowView(i)[:l], root, s.H.RawRowView(i))
		floats.ScaleTo(t.RawRowView(i), root, s.T.RawRowView(i))
		if s.intercept {
			a.Set(i, l, root)
		}
	}
	for j := range l {
		a.Set(n+j, j, math.Sqrt(shift))
	}
	if !s.intercept {
		a.Set(n+l, l, 1)
	}
	var x mat.Dense
	if err := x.Solve(a, t); err != nil {
		panic(err)
	}
	return &optim.Result{B: mat.DenseCopyOf(x.Slice(0, l, 0, m)), Intercept: x.RawRowView(l)}
}

// consensus assigns the rows to the shards in turn, and returns each one's result.
func consensus(ctx context.Context, s sample, problem form, shards int, penalty optim.Penalty, settings optim.Settings) ([]*optim.Result, error) {
	results := make([]*optim.Result, shards)
	return results, parallel.Run(ctx, shards, func(ctx context.Context, group parallel.Reducer) (err error) {
		own := s.where(func(i int) bool { return i%shards == group.Rank() })
		results[group.Rank()], err = optim.Consensus(ctx, group, problem(own), penalty, settings)
		return err
	})
}

// near fails unless got is within tolerance of want, relative to its size.
func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

// same fails unless each element is within tolerance of want's, absolutely or
// relative to its size.
func same(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	if !mat.EqualApprox(got, want, tolerance) {
		var difference mat.Dense
		difference.Sub(got, want)
		t.Errorf("%s is off by %.3g, in a norm of %.3g", what, mat.Norm(&difference, 2), mat.Norm(want, 2))
	}
}

func vector(v []float64) *mat.Dense { return mat.NewDense(len(v), 1, v) }

func sameWeights(t *testing.T, got, want *optim.Result, tolerance float64) {
	t.Helper()
	same(t, "B", got.B, want.B, tolerance)
	same(t, "the intercept", vector(got.Intercept), vector(want.Intercept), tolerance)
}
