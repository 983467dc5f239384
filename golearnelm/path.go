package golearnelm

import (
	"fmt"

	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/sparsemodel"
)

// A Path is models from very small to nearly full: GR-ELM's solutions for falling
// values of λ₁, at the chosen layer and C, or the prunings of a refined layer. It is
// immutable.
//
// With MaxNeurons, each point is within that budget. A fit with AbsoluteLoss has no path.
type Path struct{ path *train.Path }

// A PathPoint is one solution of a path.
type PathPoint struct {
	// C and Lambda1 are 0 for a refined model.
	C, Lambda1 float64
	// Neurons is the number that survive, and Objective the value of the function
	// that was minimised, on all training rows. For a refined model that is the mean
	// squared change that pruning makes, in the units of Loss.
	Neurons   int
	Objective float64
	// Score is the held-out accuracy of a classifier, or the error of a
	// regressor, as in [Report].
	Score float64
	// Loss is the held-out mean squared error of the scaled or ±1 targets, on which
	// the choice rests.
	Loss float64
}

func (e *estimator) path() *Path {
	if e.fitted == nil || e.fitted.Path == nil {
		return nil
	}
	return &Path{e.fitted.Path}
}

// Points returns the path's points, from the smallest model. A nil path
// has none.
func (p *Path) Points() []PathPoint {
	if p == nil || p.path == nil {
		return nil
	}
	var points []PathPoint
	for _, point := range p.path.Points() {
		points = append(points, PathPoint(point))
	}
	return points
}

// Chosen returns the index of the point that the fit chose, or -1 for a nil path.
func (p *Path) Chosen() int {
	if p == nil || p.path == nil {
		return -1
	}
	return p.path.Chosen
}

// Model returns the model of point i, calibrated on that point's held-out scores.
func (p *Path) Model(i int) (*sparsemodel.Model, error) {
	if n := len(p.Points()); i < 0 || i >= n {
		return nil, fmt.Errorf("golearnelm: the path has %d points, and none with the index %d", n, i)
	}
	return p.path.Model(i)
}
