package links

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

// At the least, the gradient vanishes by every link but those that it presses against their bounds.
func TestNewtonReachesTheLeastWithinBounds(t *testing.T) {
	const columns = 40
	job := randomJob(150, columns, objective.Squared{})
	for j := range columns {
		job.Directions = append(job.Directions, trainer.Direction(j%3-1))
	}
	f := surveytest.Must(job.prepare(t.Context()))
	p, beta := f.newRidge(f.Plan.Held(0), 0), make([]float64, f.x.Cols)
	floats.AddConst(0.05, p.penalty)
	if err := p.solve(beta, 1e-18); err != nil {
		t.Fatal(err)
	}
	x := f.x.Wrap().ToDense()
	var slopes, gradient mat.VecDense
	slopes.MulVec(x, mat.NewVecDense(len(beta), beta))
	floats.Sub(slopes.RawVector().Data, f.t.Data)
	floats.Mul(slopes.RawVector().Data, f.weights)
	gradient.MulVec(x.T(), &slopes)
	pressed := 0
	for j, direction := range job.Directions {
		switch g, sign := gradient.AtVec(j)+0.05*beta[j], float64(direction); {
		case beta[j] == 0 && sign*g > 0:
			pressed++
		case sign*beta[j] < 0 || !(math.Abs(g) < 1e-7):
			t.Errorf("link %d has the direction %d, the weight %g and the gradient %g", j, direction, beta[j], g)
		}
	}
	if pressed < 5 {
		t.Errorf("only %d links are at their bounds", pressed)
	}
}
