package golearnelm

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Path is GR-ELM's solutions for falling values of λ₁, at the chosen layer and
// C: models from very small to nearly full. It is immutable.
//
// With MaxNeurons, each point is refitted within that budget. A fit with
// AbsoluteLoss has no path.
type Path struct {
	plan   blueprint
	solved []tune.Point
	points []PathPoint
	chosen int
}

// A PathPoint is one solution of a path.
type PathPoint struct {
	C, Lambda1 float64
	// Neurons is the number that survive, and Objective the value of the function
	// that was minimised, on all training rows.
	Neurons   int
	Objective float64
	// Score is the cross-validated accuracy of a classifier, or RMSE of a
	// regressor.
	Score float64
	// Loss is the cross-validated mean squared error of the scaled or ±1 targets,
	// on which the choice is made.
	Loss float64
}

func newPath(plan blueprint, c *tune.Choice) *Path {
	if c.Path == nil {
		return nil
	}
	path := &Path{plan: plan, solved: c.Path, chosen: c.Chosen}
	for _, p := range c.Path {
		path.points = append(path.points, PathPoint{
			C: p.Penalty.C, Lambda1: p.Penalty.Lambda1, Neurons: len(p.Result.Support()),
			Objective: p.Result.Objective, Score: p.Score.Figure, Loss: p.Score.Loss,
		})
	}
	return path
}

// Points returns the path's points, from the largest λ₁ to the least. A nil path
// has none.
func (p *Path) Points() []PathPoint {
	if p == nil {
		return nil
	}
	return slices.Clone(p.points)
}

// Chosen returns the index of the point that the fit chose, or -1 for a nil path.
func (p *Path) Chosen() int {
	if p == nil {
		return -1
	}
	return p.chosen
}

// Model returns the model of point i, calibrated on that point's held-out scores.
func (p *Path) Model(i int) (*sparsemodel.Model, error) {
	if n := len(p.Points()); i < 0 || i >= n {
		return nil, fmt.Errorf("golearnelm: the path has %d points, and none with the index %d", n, i)
	}
	point := p.solved[i]
	return p.plan.with(point.Penalty).model(solution{point.Result, point.Sharpness})
}
