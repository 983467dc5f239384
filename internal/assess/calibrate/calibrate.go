// Package calibrate turns class scores into probabilities by temperature
// scaling: a softmax with one fitted factor, which cannot reorder the classes. See
// Guo, Pleiss, Sun and Weinberger, "On calibration of modern neural networks".
package calibrate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

// Default is the sharpness when there is nothing to fit it to.
const Default = 2

const leastSharpness, mostSharpness = 1e-2, 1e3

// A Link gives probabilities in proportion to exp(Sharpness·s + Steepening·min(s − Knee, 0))
// for the scores s. That rises with s.
type Link struct{ Sharpness, Knee, Steepening float64 }

// expand stores a score for each class in dst, which may start with scores.
func expand(dst, scores []float64) {
	if len(dst) == 2 {
		dst[0], dst[1] = -scores[0], scores[0]
	} else {
		copy(dst, scores)
	}
}

// Probabilities stores each class's probability in dst, which may start with
// scores. The class that the scores favour gets strictly the largest.
func (l Link) Probabilities(dst, scores []float64) {
	best := encode.Decide(scores, len(dst))
	expand(dst, scores)
	top, total := dst[best], 0.0
	for k, s := range dst {
		dst[k] = math.Exp(l.Sharpness*(s-top) + l.Steepening*(min(s, l.Knee)-min(top, l.Knee)))
		total += dst[k]
	}
	below := math.Nextafter(1/total, 0)
	for k, p := range dst {
		dst[k] = min(p/total, below)
	}
	dst[best] = 1 / total
}

// Batch returns the probabilities for each row of scores.
func (l Link) Batch(scores dense.Matrix, classes int) dense.Matrix {
	p := dense.New(scores.Rows, classes)
	for i := range scores.Rows {
		l.Probabilities(dense.Row(p, i), dense.Row(scores, i))
	}
	return p
}

// Fit returns the sharpness under which the ±1 targets are most likely, given
// held-out scores on every rank of the group. Weights may be nil. Each of n
// labels is taken to be wrong with a chance of 1/(n + 2), so that perfect scores
// do not give certainty.
func Fit(ctx context.Context, group parallel.Reducer, scores, targets dense.Matrix, weights []float64, classes int) (float64, error) {
	count := []float64{float64(scores.Rows)}
	if err := group.AllReduce(ctx, count); err != nil || classes < 2 || count[0] == 0 {
		return Default, err
	}
	doubt := 1 / (count[0] + 2)
	s, p := make([]float64, classes), make([]float64, classes)

	// Newton's method on a convex function, kept within a shrinking bracket.
	sharpness, lo, hi := float64(Default), leastSharpness, mostSharpness
	for range 30 {
		derivatives := make([]float64, 2)
		for i := range scores.Rows {
			expand(s, dense.Row(scores, i))
			Link{Sharpness: sharpness}.Probabilities(p, dense.Row(scores, i))
			own := s[encode.Decide(dense.Row(targets, i), classes)]
			others := (floats.Sum(s) - own) / float64(classes-1)
			mean, w := floats.Dot(p, s), 1.0
			if weights != nil {
				w = weights[i]
			}
			derivatives[0] += w * (mean - own + doubt*(own-others))
			for k, v := range s {
				derivatives[1] += w * p[k] * (v - mean) * (v - mean)
			}
		}
		if err := group.AllReduce(ctx, derivatives); err != nil {
			return 0, err
		}
		if derivatives[0] < 0 {
			lo = sharpness
		} else {
			hi = sharpness
		}
		next := sharpness - derivatives[0]/derivatives[1]
		if !(next >= lo && next <= hi) {
			next = math.Sqrt(lo * hi)
		}
		if math.Abs(next-sharpness) < 1e-2*sharpness {
			return next, nil
		}
		sharpness = next
	}
	return sharpness, nil
}
