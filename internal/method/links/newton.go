package links

import (
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
)

// A ridge is the problem of one output's links β on some of the rows: to minimise
//
//	½ Σᵢ wᵢ·residual(xᵢ·β, tᵢ)² + ½ Σⱼ penaltyⱼ·βⱼ².
type ridge struct {
	*fit
	rows    []int
	output  int
	penalty []float64
}

// solve improves β by Newton's method, with conjugate gradients for each step
// (Keerthi and DeCoste, "A modified finite Newton method for fast solution of large
// scale linear SVMs"). It stops when a step gains less than a share of the objective.
func (p ridge) solve(beta []float64, tolerance float64) error {
	const mostSteps = 50
	n := len(beta)
	scores, changes := make([]float64, len(p.rows)), make([]float64, len(p.rows))
	p.multiply(scores, beta)
	sums, work := make([]float64, 2*n+1), dense.New(4, n)
	gradient, diagonal, direction := sums[:n], sums[n:2*n], dense.Row(work, 3)
	var active []int
	for range mostSteps {
		clear(sums)
		active = active[:0]
		for k, i := range p.rows {
			r, w := p.residual(scores[k], p.target(i)), p.Weights[i]
			if r == 0 && p.Margins {
				continue
			}
			active = append(active, i)
			sums[2*n] += w * r * r / 2
			row := p.X.Row(i)
			for c, j := range row.Columns {
				gradient[j] += w * r * row.Values[c]
				diagonal[j] += w * row.Values[c] * row.Values[c]
			}
		}
		if err := p.sum(sums); err != nil {
			return err
		}
		objective := sums[2*n]
		for j, penalty := range p.penalty {
			gradient[j] += penalty * beta[j]
			objective += penalty * beta[j] * beta[j] / 2
			// Hsia, Chiang and Lin, "Preconditioned conjugate gradient methods in truncated
			// Newton frameworks for large-scale linear classification", find that the
			// whole diagonal slows the iteration.
			diagonal[j] = penalty + diagonalShare*diagonal[j]
		}
		if err := p.newtonDirection(work, gradient, diagonal, active); err != nil {
			return err
		}
		slope := floats.Dot(gradient, direction)
		if !(slope < 0) {
			return nil
		}
		p.multiply(changes, direction)
		step, err := p.lineSearch(beta, direction, scores, changes)
		if err != nil {
			return err
		}
		floats.AddScaled(beta, step, direction)
		floats.AddScaled(scores, step, changes)
		if -slope/2 <= tolerance*objective {
			return nil
		}
	}
	return nil
}

const diagonalShare = 0.01

func (p ridge) target(row int) float64 { return dense.Row(p.T, row)[p.output] }

// multiply stores the product of each of the problem's rows with v.
func (p ridge) multiply(dst, v []float64) {
	for k, i := range p.rows {
		dst[k] = p.X.Row(i).Dot(v)
	}
}

// newtonDirection roughly solves Hessian·d = −gradient, where only the active rows have
// curvature. It works in the four rows of work, and leaves d in the last.
func (p ridge) newtonDirection(work dense.Matrix, gradient, preconditioner []float64, active []int) error {
	const (
		mostIterations = 200
		reduction      = 0.01 // of the residual's square; the next Newton step goes on from there
	)
	residual, search, product, direction := dense.Row(work, 0), dense.Row(work, 1), dense.Row(work, 2), dense.Row(work, 3)
	clear(direction)
	floats.ScaleTo(residual, -1, gradient)
	floats.DivTo(search, residual, preconditioner)
	first := floats.Dot(residual, search)
	for i, size := 0, first; i < mostIterations && size > reduction*first; i++ {
		clear(product)
		for _, i := range active {
			row := p.X.Row(i)
			addScaled(product, p.Weights[i]*row.Dot(search), row)
		}
		if err := p.sum(product); err != nil {
			return err
		}
		for j, penalty := range p.penalty {
			product[j] += penalty * search[j]
		}
		step := size / floats.Dot(search, product)
		floats.AddScaled(direction, step, search)
		floats.AddScaled(residual, -step, product)
		preconditioned := floats.DivTo(product, residual, preconditioner)
		next := floats.Dot(residual, preconditioned)
		floats.AddScaledTo(search, preconditioned, next/size, search)
		size = next
	}
	return nil
}

// addScaled adds a·row to dst.
func addScaled(dst []float64, a float64, row csr.Row) {
	values := row.Values[:len(row.Columns)]
	for k, j := range row.Columns {
		dst[j] += a * values[k]
	}
}

// lineSearch returns the step along a direction at which the objective is least. Along
// it the objective is convex and piecewise quadratic, so a few Newton steps find that.
func (p ridge) lineSearch(beta, direction, scores, changes []float64) (float64, error) {
	const steps = 4
	var along, across float64
	for j, penalty := range p.penalty {
		along += penalty * beta[j] * direction[j]
		across += penalty * direction[j] * direction[j]
	}
	step := 1.0
	for n := 0; n < steps && p.Margins; n++ {
		derivatives := make([]float64, 2)
		for k, i := range p.rows {
			if r := p.residual(scores[k]+step*changes[k], p.target(i)); r != 0 {
				derivatives[0] += p.Weights[i] * r * changes[k]
				derivatives[1] += p.Weights[i] * changes[k] * changes[k]
			}
		}
		if err := p.sum(derivatives); err != nil {
			return 0, err
		}
		step = max(step-(derivatives[0]+along+step*across)/(derivatives[1]+across), step/8)
	}
	return step, nil
}
