package tune

import (
	"math"
)

// scan returns the value with the least loss, and the first of a tie.
func scan(values []float64, loss func(float64) (float64, error)) (float64, error) {
	best, least := values[0], math.Inf(1)
	for _, v := range values {
		l, err := loss(v)
		if err != nil {
			return 0, err
		}
		if l < least {
			best, least = v, l
		}
	}
	return best, nil
}

// walk looks for the least loss among start·factorᵏ, for k from lo to hi. It goes
// downhill from k = 0 until a step gains next to nothing. Where that brackets a
// minimum, it returns the vertex of the parabola through the three points.
func walk(start, factor float64, lo, hi int, loss func(float64) (float64, error)) (float64, error) {
	const worthwhile = 1e-3 // a smaller gain is lost in the noise of validation
	at := func(k float64) float64 { return start * math.Pow(factor, k) }
	first, err := loss(start)
	if err != nil {
		return 0, err
	}
	losses, best := map[int]float64{0: first}, 0
	for _, step := range []int{1, -1} {
		for k := step; best == k-step && lo <= k && k <= hi; k += step {
			if losses[k], err = loss(at(float64(k))); err != nil {
				return 0, err
			}
			if losses[k] < (1-worthwhile)*losses[best] {
				best = k
			}
		}
	}
	left, hasLeft := losses[best-1]
	right, hasRight := losses[best+1]
	if bend := left + right - 2*losses[best]; hasLeft && hasRight && bend > 0 && !math.IsInf(bend, 0) {
		return at(float64(best) + max(-1, min((left-right)/(2*bend), 1))), nil
	}
	return at(float64(best)), nil
}
