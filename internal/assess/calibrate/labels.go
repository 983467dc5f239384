package calibrate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// Logistic returns the probability for some log odds. It is above a half exactly if they
// are positive.
func Logistic(logOdds float64) float64 {
	p := 1 / (1 + math.Exp(-logOdds))
	if logOdds > 0 {
		return max(p, math.Nextafter(0.5, 1))
	}
	return p
}

// A Line turns a label's score into its log odds.
type Line struct{ Slope, Shift float64 }

// DefaultLine is for a score that aims at ±1, with nothing to fit a line to.
var DefaultLine = Line{Slope: 2 * Default}

// FitLines returns a line for each column of ±1 targets, given held-out scores on every
// rank of the group: Platt, "Probabilistic Outputs for Support Vector Machines and
// Comparisons to Regularized Likelihood Methods".
//
// A label may have only a row or two, so each line has a normal prior about the default.
func FitLines(ctx context.Context, group parallel.Reducer, scores, targets dense.Matrix, weights []float64) ([]Line, error) {
	const (
		// The prior's deviation is 2 in the slope and 3 in the shift, which a few dozen
		// rows of the rarer answer outweigh.
		slopePrecision, shiftPrecision = 1. / 4, 1. / 9
		leastSlope                     = 0.01 // a line must not reverse the scores
		longestStep                    = 1    // Newton's method overshoots from afar
	)
	size := []float64{float64(len(weights)), floats.Sum(weights)}
	if err := group.AllReduce(ctx, size); err != nil {
		return nil, err
	}
	lines := make([]Line, scores.Cols)
	for k := range lines {
		lines[k] = DefaultLine
	}
	for range 50 {
		// For each label: the gradient by the slope and the shift, and the Hessian's triangle.
		sums := dense.New(len(lines), 5)
		for i, w := range weights {
			w *= size[0] / size[1] // the prior is measured in rows
			for k, s := range dense.Row(scores, i) {
				s = min(max(s, -farScore), farScore)
				p := Logistic(lines[k].Slope*s + lines[k].Shift)
				g, h := w*(p-(dense.Row(targets, i)[k]+1)/2), w*p*(1-p)
				d := dense.Row(sums, k)
				d[0], d[1], d[2], d[3], d[4] = d[0]+g*s, d[1]+g, d[2]+h*s*s, d[3]+h*s, d[4]+h
			}
		}
		if err := group.AllReduce(ctx, sums.Data); err != nil {
			return nil, err
		}
		moved := 0.0
		for k, line := range lines {
			d := dense.Row(sums, k)
			ga, gb := d[0]+slopePrecision*(line.Slope-DefaultLine.Slope), d[1]+shiftPrecision*line.Shift
			haa, hab, hbb := d[2]+slopePrecision, d[3], d[4]+shiftPrecision
			da := min((hbb*ga-hab*gb)/(haa*hbb-hab*hab), line.Slope-leastSlope)
			db := (gb - hab*da) / hbb
			length := math.Hypot(da, db)
			if !(length > 0) {
				continue
			}
			share := min(1, longestStep/length)
			lines[k], moved = Line{line.Slope - share*da, line.Shift - share*db}, max(moved, length)
		}
		if moved < 1e-3 {
			break
		}
	}
	return lines, ctx.Err()
}

// farScore bounds the pull of one row. Leaving out a row of high leverage can give it any
// score.
const farScore = 5
