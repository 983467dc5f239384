package links

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
)

// A ridge is the problem of one output's links β on some of the rows: to minimise
//
//	Σᵢ wᵢ·loss(xᵢ·β, tᵢ) + ½ Σⱼ penaltyⱼ·βⱼ².
type ridge struct {
	*fit
	rows             []int
	targets, penalty []float64
}

// newRidge returns the problem of an output on the listed rows, with no penalty yet.
func (f *fit) newRidge(rows []int, output int) ridge {
	return ridge{f, rows, dense.PickRows(dense.Columns(f.t, output, output+1), rows).Data, make([]float64, f.x.Cols)}
}

// derivatives are those of each row's weighted loss by its score.
type derivatives struct{ predictions, slopes, curvatures []float64 }

// derive stores the derivatives at scores + step·changes, and returns the loss there.
func (p ridge) derive(d derivatives, scores []float64, step float64, changes []float64) (loss float64) {
	floats.AddScaledTo(d.predictions, scores, step, changes)
	p.objective.Link(d.predictions)
	p.objective.Gradient(d.slopes, d.predictions, p.targets)
	for k, i := range p.rows {
		w, prediction, target := p.weights[i], d.predictions[k:k+1], p.targets[k:k+1]
		d.slopes[k], d.curvatures[k] = w*d.slopes[k], w*p.objective.Curvature(prediction, target)
		loss += w * p.objective.Value(prediction, target) / 2
	}
	return loss
}

// solve improves β by Newton's method, with conjugate gradients for each step
// (Keerthi and DeCoste, "A modified finite Newton method for fast solution of large
// scale linear SVMs"). It stops when a step gains less than a share of the objective.
func (p ridge) solve(beta []float64, tolerance float64) error {
	const mostSteps = 50
	n := len(beta)
	perRow := dense.New(5, len(p.rows))
	scores, changes := dense.Row(perRow, 0), dense.Row(perRow, 1)
	d := derivatives{dense.Row(perRow, 2), dense.Row(perRow, 3), dense.Row(perRow, 4)}
	p.multiply(scores, beta)
	sums, work := make([]float64, 2*n+1), dense.New(4, n)
	gradient, diagonal, direction := sums[:n], sums[n:2*n], dense.Row(work, 3)
	for range mostSteps + 2*len(p.bounds) {
		clear(sums)
		sums[2*n] = p.derive(d, scores, 0, changes)
		for k, i := range p.rows {
			slope, curvature := d.slopes[k], d.curvatures[k]
			if slope == 0 && curvature == 0 {
				continue
			}
			row := p.x.Row(i)
			for c, j := range row.Columns {
				gradient[j] += slope * row.Values[c]
				diagonal[j] += curvature * row.Values[c] * row.Values[c]
			}
		}
		if err := p.Sum(sums); err != nil {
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
		if err := p.feasibleDirection(work, beta, gradient, diagonal, d.curvatures); err != nil {
			return err
		}
		slope := floats.Dot(gradient, direction)
		if !(slope < 0) {
			return nil
		}
		p.multiply(changes, direction)
		step, err := p.lineSearch(d, sums[2*n], beta, direction, scores, changes)
		if err != nil {
			return err
		}
		longest, bounded := p.longestStep(beta, direction)
		floats.AddScaled(beta, min(step, longest), direction)
		floats.AddScaled(scores, min(step, longest), changes)
		p.keepSigns(beta)
		if longest <= step {
			beta[bounded] = 0
		} else if -slope/2 <= tolerance*objective {
			return nil
		}
	}
	return nil
}

const diagonalShare = 0.01

// multiply stores the product of each of the problem's rows with v.
func (p ridge) multiply(dst, v []float64) {
	for k, i := range p.rows {
		dst[k] = p.x.Row(i).Dot(v)
	}
}

// newtonDirection roughly solves Hessian·d = −gradient, for rows with the given
// curvatures. It works in the four rows of work, and leaves d in the last.
func (p ridge) newtonDirection(work dense.Matrix, gradient, preconditioner, curvatures []float64) error {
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
		for k, curvature := range curvatures {
			if curvature > 0 {
				row := p.x.Row(p.rows[k])
				addScaled(product, curvature*row.Dot(search), row)
			}
		}
		if err := p.Sum(product); err != nil {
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

// lineSearch returns the step along a direction at which the objective is least, given the rows'
// loss at its start. Along it the objective is convex, so a few Newton steps find that. One that
// goes far up the other side, as an exponential link allows, is cut back first.
func (p ridge) lineSearch(d derivatives, loss float64, beta, direction, scores, changes []float64) (float64, error) {
	const mostSteps, mostCuts = 4, 30
	var along, across float64
	for j, penalty := range p.penalty {
		along += penalty * beta[j] * direction[j]
		across += penalty * direction[j] * direction[j]
	}
	step := 1.0
	for steps, cuts := 0, 0; cuts < mostCuts; {
		sums := []float64{0, 0, p.derive(d, scores, step, changes)}
		for k, change := range changes {
			sums[0] += d.slopes[k] * change
			sums[1] += d.curvatures[k] * change * change
		}
		if err := p.Sum(sums); err != nil {
			return 0, err
		}
		if sums[2]+step*(along+step*across/2) > (1+rough)*loss {
			step, cuts = step/2, cuts+1
			continue
		}
		move := (sums[0] + along + step*across) / (sums[1] + across)
		if math.Abs(move) < 1e-9 || steps == mostSteps { // the first at once for a squared loss
			break
		}
		step, steps = max(step-move, step/8), steps+1
	}
	return step, nil
}
