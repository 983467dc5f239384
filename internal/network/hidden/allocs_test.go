//go:build !race

package hidden

import "testing"

// The race detector makes sync.Pool drop what it is given.
func TestScoringDoesNotAllocate(t *testing.T) {
	for i := range 2 * (Power + 1) {
		precision, g := Precision(i%2), i/2
		p := newProblem(precision, g, shape{rows: 20, inputs: 36, neurons: 100, outputs: 6})
		network, scores := p.Network(p.b, p.intercept), random(p.rng, p.rows, p.outputs)
		allocations := testing.AllocsPerRun(10, func() {
			network.Score(row(scores, 0), row(p.x, 0))
			network.Scores(scores, p.x)
		})
		if allocations != 0 {
			t.Errorf("activation %d in precision %d: %v allocations", g, precision, allocations)
		}
	}
}
