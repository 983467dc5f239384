package optim

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Network is a hidden layer whose weights are to be trained.
type Network struct {
	// Hidden is L×(d+1): a row for each neuron, with its d input weights and
	// then its bias.
	Hidden *mat.Dense
	// Activate replaces each z by g(z), and sets slope to g′(z).
	Activate func(z, slope []float64)
	// Intercept adds an intercept to the outputs.
	Intercept bool
}

// AllWeights returns the mean squared error of a network as a function of its
// input weights, biases and output weights, starting from net.Hidden and B = 0.
// Here the H of each Rows holds the N×d inputs. If holdout is not nil, descents
// stop early on its error.
//
// [LevenbergMarquardt] forms the Jacobian, with N·m rows and a column for each
// weight.
func AllWeights(net Network, train Rows, holdout *Rows) (Objective, error) {
	if net.Hidden == nil || net.Hidden.IsEmpty() || net.Activate == nil {
		return nil, errors.New("optim: the network needs hidden weights and an activation")
	}
	if !dense.Finite(dense.Clone(net.Hidden.RawMatrix()).Data) {
		return nil, errors.New("optim: a hidden weight is NaN or infinite")
	}
	f := &allWeights{Network: net}
	f.neurons, f.inputs = net.Hidden.Dims()
	var err error
	if f.train, err = f.newPass(train); err == nil && holdout != nil {
		f.held, err = f.newPass(*holdout)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// allWeights keeps its weights as the hidden layer, then Bᵀ, then the intercept.
type allWeights struct {
	Network
	neurons, inputs, outputs int // inputs counts the constant 1
	train, held              *pass
}

// A pass holds some rows, and what the network last computed for them.
type pass struct {
	Rows
	weight         float64
	x, h, slope, e dense.Matrix // x ends in a column of ones; e are the residuals
}

func (f *allWeights) newPass(data Rows) (*pass, error) {
	x, t, err := data.matrices()
	if err != nil {
		return nil, err
	}
	if f.outputs == 0 {
		f.outputs = t.Cols
	}
	if x.Cols != f.inputs-1 || t.Cols != f.outputs {
		return nil, fmt.Errorf("optim: rows have %d inputs and %d targets, but the network has %d and %d", x.Cols, t.Cols, f.inputs-1, f.outputs)
	}
	_, weight := data.totals()
	n := x.Rows
	p := &pass{Rows: data, weight: weight, x: dense.New(n, f.inputs), h: dense.New(n, f.neurons), slope: dense.New(n, f.neurons), e: dense.New(n, t.Cols)}
	floats.AddConst(1, p.x.Data)
	dense.Copy(dense.Columns(p.x, 0, x.Cols), x)
	return p, nil
}

func (f *allWeights) split(w []float64) (hidden, b dense.Matrix, intercept []float64) {
	hidden = dense.Over(w, f.neurons, f.inputs)
	b = dense.Over(w[len(hidden.Data):], f.outputs, f.neurons)
	return hidden, b, w[len(hidden.Data)+len(b.Data):]
}

// forward runs the network on a pass's rows, and returns their error.
func (f *allWeights) forward(p *pass, w []float64) float64 {
	hidden, b, intercept := f.split(w)
	dense.MulT(p.h, p.x, hidden)
	f.Activate(p.h.Data, p.slope.Data)
	dense.MulT(p.e, p.h, b)
	var loss float64
	for i := range p.e.Rows {
		e := dense.Row(p.e, i)
		floats.Add(e, intercept)
		floats.Sub(e, p.T.RawRowView(i))
		loss += p.Rows.weight(i) * floats.Dot(e, e)
	}
	return loss / p.weight
}

func (f *allWeights) start() []float64 {
	w := make([]float64, f.neurons*(f.inputs+f.outputs)+f.outputs)
	hidden, _, _ := f.split(w)
	dense.Copy(hidden, f.Hidden.RawMatrix())
	return w
}

func (f *allWeights) evaluate(gradient, w []float64) float64 {
	p := f.train
	loss := f.forward(p, w)
	_, b, _ := f.split(w)
	dHidden, dB, dIntercept := f.split(gradient)
	clear(dIntercept)
	for i := range p.e.Rows {
		floats.Scale(2*p.Rows.weight(i)/p.weight, dense.Row(p.e, i))
		if f.Intercept {
			floats.Add(dIntercept, dense.Row(p.e, i))
		}
	}
	dense.TMul(dB, p.e, p.h)
	dense.Mul(p.h, p.e, b)
	floats.Mul(p.h.Data, p.slope.Data)
	dense.TMul(dHidden, p.h, p.x)
	return loss
}

func (f *allWeights) holdout(w []float64) (float64, bool) {
	if f.held == nil {
		return 0, false
	}
	return f.forward(f.held, w), true
}

// linearise treats the step as what it is: the ridge regression of e on J.
func (f *allWeights) linearise(w, _ []float64) (func(float64) ([]float64, error), float64, error) {
	p := f.train
	f.forward(p, w)
	_, b, _ := f.split(w)
	jacobian, weights := dense.New(len(p.e.Data), len(w)), make([]float64, len(p.e.Data))
	for r := range weights {
		i, k := r/f.outputs, r%f.outputs
		weights[r] = p.Rows.weight(i)
		dHidden, dB, dIntercept := f.split(dense.Row(jacobian, r))
		for j, slope := range dense.Row(p.slope, i) {
			floats.ScaleTo(dense.Row(dHidden, j), slope*dense.Row(b, k)[j], dense.Row(p.x, i))
		}
		copy(dense.Row(dB, k), dense.Row(p.h, i))
		if f.Intercept {
			dIntercept[k] = 1
		}
	}
	linear, err := FromRows(Rows{H: dense.Wrap(jacobian), T: dense.Wrap(dense.Over(p.e.Data, len(weights), 1)), Weights: weights}, false)
	if err != nil {
		return nil, 0, err
	}
	return func(mu float64) ([]float64, error) {
		r, err := Ridge(linear, 1/mu)
		if err != nil {
			return nil, err
		}
		return r.B.RawMatrix().Data, nil
	}, floats.Sum(linear.gram.diagonal()), nil
}

func (f *allWeights) result(w []float64) *Result {
	hidden, b, intercept := f.split(w)
	return &Result{Hidden: dense.Wrap(hidden), B: dense.Wrap(dense.Transpose(b)), Intercept: intercept}
}
