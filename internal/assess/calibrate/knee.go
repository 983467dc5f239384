package calibrate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/parallel"
)

// HasRareClass reports whether classes of these weights may need a knee: whether one
// has under 0.4 of an equal share. Past 16 classes, fitting a knee would cost as much
// as the model.
func HasRareClass(shares []float64) bool {
	return len(shares) > 1 && len(shares) <= 16 && slices.Min(shares)*float64(len(shares)) < 0.4*floats.Sum(shares)
}

// knees are the places tried. A least-squares score is about 2p − 1, so they stand for
// probabilities from 5 to 22%.
var knees = []float64{-0.9, -0.8, -0.7, -0.55}

// FitKnee returns the likeliest link with a knee, if that is clearly likelier than
// the plain one. All of a rare class's scores lie close to −1, where small differences
// matter, and one slope cannot both tell them apart and reach a half at 0.
func (l Link) FitKnee(ctx context.Context, group parallel.Reducer, scores, targets dense.Matrix, weights []float64, classes int) (Link, error) {
	const evidence = 4 // in log likelihood; chance gives that about one time in a hundred
	rows := likelihood{ctx, group, scores, targets, weights, classes}
	plain, err := rows.at(l)
	best, least := l, plain.loss-evidence
	for k := 0; k < len(knees) && err == nil; k++ {
		var link Link
		var loss float64
		link, loss, err = rows.descend(Link{Sharpness: l.Sharpness, Knee: knees[k]})
		if loss < least && link.Steepening > 0 {
			best, least = link, loss
		}
	}
	return best, err
}

// A likelihood is that of held-out rows on every rank.
type likelihood struct {
	ctx             context.Context
	group           parallel.Reducer
	scores, targets dense.Matrix
	weights         []float64
	classes         int
}

// A quadratic is the negative log likelihood, with its derivatives in the sharpness
// and the steepening.
type quadratic struct {
	loss     float64
	gradient [2]float64
	hessian  [3]float64
}

// descend is Newton's method, with the step halved until it gains.
func (f likelihood) descend(l Link) (Link, float64, error) {
	q, err := f.at(l)
	for step, tries := 1.0, 0; err == nil && tries < 20; tries++ {
		g, h := q.gradient, q.hessian
		determinant := h[0]*h[2] - h[1]*h[1]
		d := [2]float64{(h[2]*g[0] - h[1]*g[1]) / determinant, (h[0]*g[1] - h[1]*g[0]) / determinant}
		if !(determinant > 0 && step*(g[0]*d[0]+g[1]*d[1]) > 0.02) {
			break
		}
		next := Link{min(max(l.Sharpness-step*d[0], leastSharpness), mostSharpness), l.Knee, min(max(l.Steepening-step*d[1], 0), mostSharpness)}
		var there quadratic
		there, err = f.at(next)
		step /= 2
		if there.loss < q.loss {
			l, q, step = next, there, 1
		}
	}
	return l, q.loss, err
}

func (f likelihood) at(l Link) (quadratic, error) {
	var loss, g0, g1, h00, h01, h11, weight float64
	s, below, p := make([]float64, f.classes), make([]float64, f.classes), make([]float64, f.classes)
	for i, w := range f.weights {
		expand(s, dense.Row(f.scores, i))
		l.Probabilities(p, dense.Row(f.scores, i))
		for k, v := range s {
			below[k] = min(v-l.Knee, 0)
		}
		own, m0, m1 := encode.Decide(dense.Row(f.targets, i), f.classes), floats.Dot(p, s), floats.Dot(p, below)
		loss, weight = loss-w*math.Log(max(p[own], 1e-300)), weight+w
		g0, g1 = g0+w*(m0-s[own]), g1+w*(m1-below[own])
		for k, share := range p {
			a, b := s[k]-m0, below[k]-m1
			h00, h01, h11 = h00+w*share*a*a, h01+w*share*a*b, h11+w*share*b*b
		}
	}
	sums := []float64{loss, g0, g1, h00, h01, h11, weight, float64(len(f.weights))}
	if err := f.group.AllReduce(f.ctx, sums); err != nil {
		return quadratic{}, err
	}
	floats.Scale(sums[7]/sums[6], sums) // so that the weights count rows
	return quadratic{sums[0], [2]float64(sums[1:3]), [3]float64(sums[3:6])}, nil
}
