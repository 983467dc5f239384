package optim

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
)

// FromKernel returns the problem of kernel ELM. Here data.H is the symmetric
// N×N kernel matrix K, which stands for HHᵀ of a hidden layer that is never
// formed. Only [Ridge] solves such a problem, and its B weights the columns of
// K: without weights or an intercept, B = (K + I/C)⁻¹T.
func FromKernel(data Rows, intercept bool) (*Problem, error) {
	k, t, err := data.matrices()
	if err != nil {
		return nil, err
	}
	n := k.Rows
	if k.Cols != n {
		return nil, fmt.Errorf("optim: a kernel matrix must be square, not %d×%d", n, k.Cols)
	}
	p := &Problem{neurons: n, outputs: t.Cols, intercept: intercept}
	root := data.roots()
	p.sum, p.weight = data.totals()
	p.centre = p.mean(p.sum, p.weight)

	// Centring the hidden layer centres both the rows and the columns of K.
	var grand float64
	for i, mean := range p.centre[:n] {
		grand += mean * data.weight(i) / p.weight
	}
	p.gram = &kernel{
		rows: &rows{t: centred(t, p.centre[n:], root), root: root},
		upper: func(dst []float64, i int) {
			end := i + len(dst)
			floats.SubTo(dst, dense.Row(k, i)[i:end], p.centre[i:end])
			floats.AddConst(grand-p.centre[i], dst)
			floats.Mul(dst, root[i:end])
			floats.Scale(root[i], dst)
		},
	}
	return p, nil
}

// kernel is the wide form without H. It can only be factorised.
type kernel struct {
	gram
	rows  *rows
	upper triangle
}

func (k *kernel) diagonal() []float64 { return k.upper.diagonal(len(k.rows.root)) }

func (k *kernel) factorise(shift float64) (factor, error) {
	c, err := k.upper.cholesky(len(k.rows.root), shift)
	return kernelFactor{wideFactor{c, k.rows}}, err
}

type kernelFactor struct{ wideFactor }

func (f kernelFactor) solve(p *Problem) (dense.Matrix, float64) {
	alpha, minimum := f.dual()
	b := dense.Transpose(alpha)
	for k := range b.Rows {
		row := dense.Row(b, k)
		if p.intercept { // the weights sum to zero, but for rounding that 1/η magnifies
			floats.AddScaled(row, -floats.Dot(row, f.root)/p.weight, f.root)
		}
		floats.Mul(row, f.root)
	}
	return b, minimum
}

// checkExplicit returns an error unless the problem has a hidden layer.
func (p *Problem) checkExplicit() error {
	if p.empty() {
		return errNoProblem
	}
	if _, ok := p.gram.(*kernel); ok {
		return errors.New("optim: only Ridge solves a kernel problem")
	}
	return nil
}
