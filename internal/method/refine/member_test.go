package refine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// A denseNet is a trainee written out in float64, with every ramp as an input of its own.
type denseNet struct {
	shape
	x       [][]float64 // each input's centred and scaled value in each row
	targets []float64
	scales  []float64
	gains   []float64
	weights [][]float64
}

const testWidth = 5

// denseInputs computes the inputs from the cells and the knots alone.
func denseInputs(f *fit) [][]float64 {
	l, cells := f.layout, f.Sample.Cells
	x := make([][]float64, len(l.inputs))
	for i := range x {
		x[i] = make([]float64, cells.Rows)
	}
	rowOf := l.rowOf[1:]
	for j, feature := range l.encoder.Features() {
		knots := feature.Tables[0].Knots
		anchor := slices.Index(rowOf[:len(knots)], 0)
		for i := range cells.Rows {
			v := dense.Row(cells, i)[j]
			for k, row := range rowOf[:len(knots)+1] {
				switch inner := k - min(max(k-anchor, -1), 1); {
				case row == 0 || math.IsNaN(v) != (k == len(knots)):
				case k == len(knots) || v == knots[k]:
					x[row][i] = 1
				case feature.Categories == 0:
					x[row][i] = min(max((v-knots[inner])/(knots[k]-knots[inner]), 0), 1)
				}
			}
		}
		rowOf = rowOf[len(knots)+1:]
	}
	for _, r := range l.runs {
		for i := r.lo + 1; r.ramps && i < r.hi; i++ {
			floats.AddScaled(x[r.lo], float64(l.inputs[i].Slope), x[i])
		}
	}
	for _, values := range x {
		floats.AddConst(-stat.Mean(values, nil), values)
	}
	floats.AddConst(1, x[0])
	return x
}

func newDenseNet(f *fit, t *trainee) *denseNet {
	n := &denseNet{shape: t.shape, x: denseInputs(f), targets: f.sample.targets}
	for i, in := range t.inputs {
		n.scales, n.gains = append(n.scales, float64(in.Scale)), append(n.gains, float64(in.Gain))
		n.weights = append(n.weights, make([]float64, testWidth))
		for j := range testWidth {
			n.weights[i][j] = float64(t.weights[i].Value[j])
		}
	}
	return n
}

func (n *denseNet) scores(row int) []float64 {
	scores := slices.Clone(n.weights[n.inputs+n.outputs][:n.outputs])
	for j := range testWidth {
		var z float64
		for i, x := range n.x {
			z += x[row] * n.scales[i] * n.gains[i] * n.weights[i][j]
		}
		for k := range scores {
			scores[k] += max(z, 0) * n.scales[n.inputs+k] * n.weights[n.inputs+k][j]
		}
	}
	return scores
}

// lossOf states each loss by its formula.
func lossOf(loss Loss, scores, targets []float64) (sum float64) {
	for k, z := range scores {
		switch y := targets[k]; loss := loss.(type) {
		case Squared:
			p := max(z, loss.floors[k])
			sum += (p-y)*(p-y)/2 + (p-y)*(z-p)
		case Logistic:
			p := 1 / (1 + math.Exp(-z))
			sum += 2*(p-y)*(p-y) - 4*logLossShare*(y*math.Log(p)+(1-y)*math.Log(1-p))
		case Softmax:
			sum += y * (floats.LogSumExp(scores) - z)
		}
	}
	return sum
}

// slope returns the central difference of the loss of some rows by a parameter.
func (n *denseNet) slope(loss Loss, list []int32, parameter *float64) (slope float64) {
	const h = 1e-6
	start := *parameter
	for _, sign := range []float64{-1, 1} {
		*parameter = start + sign*h
		for _, i := range list {
			slope += sign / (2 * h) * lossOf(loss, n.scores(int(i)), n.targets[int(i)*n.outputs:][:n.outputs])
		}
	}
	*parameter = start
	return slope
}

// randomTrainee returns a trainee with weight on every input.
func randomTrainee(t *testing.T, job Job) (*fit, *trainee) {
	f := &fit{Job: job, ctx: t.Context()}
	check(t, f.prepare())
	trainee, random := f.newTrainee(0, testWidth, recipe{}, nil), rand.New(rand.NewPCG(2, 3))
	for i := 1; i < trainee.shape.inputs+trainee.outputs; i++ {
		if i < trainee.shape.inputs {
			trainee.inputs[i].Gain = 0.5 + random.Float32()
		}
		for j := range testWidth {
			trainee.weights[i].Value[j] = float32(0.3 * random.NormFloat64())
		}
	}
	trainee.update(steps{still, still, still, still})
	return f, trainee
}

func TestTablesAgreeWithDenseRamps(t *testing.T) {
	f, trainee := randomTrainee(t, mixedJob(300, 2, nil))
	net := newDenseNet(f, trainee)
	trainee.best = trainee.table
	layer := f.newLayer([]*member{trainee.member})
	weights, biases := layer.Weights([]int{0, 1, 2, 3, 4})
	exported := tabled.NewNetwork(f.layout.encoder, weights, biases, dense.Rows(layer.b, 0, testWidth), layer.intercept)
	served := make([]float64, 2)
	for i := range f.Rows {
		trained := trainee.pass.score(trainee.shape, trainee.table, f.sample, []int32{int32(i)})
		check(t, exported.Score(served, dense.Row(f.Sample.Cells, i)))
		for k, want := range net.scores(i) {
			wantNear(t, "a score in training", trained[k], want, 1e-5)
			wantNear(t, "a score of the exported tables", served[k], want, 1e-5)
		}
	}
	for _, r := range f.layout.runs {
		if r.ramps {
			wantNear(t, "a trend's variance", stat.PopVariance(net.x[r.lo], nil), 0.95, 0.15)
		}
	}
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	// Without a second moment, a step of Adam is the gradient over the root of its epsilon.
	plain := lookup.Step{First: 1, Size: 1e-7, Keep: 1, GainSize: 1e-7, GainKeep: 1}
	list := []int32{3, 14, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26}
	for _, job := range []Job{mixedJob(100, 2, nil), mixedJob(100, 1, Logistic{}), mixedJob(100, 3, Softmax{3})} {
		kernel.Each(func(kernel.Set) {
			f, trainee := randomTrainee(t, job)
			net := newDenseNet(f, trainee)
			trainee.addGradient(f.sample, list, 1)
			trainee.update(steps{plain, plain, plain, plain})
			compare := func(what string, after float32, parameter *float64) {
				want := net.slope(trainee.loss, list, parameter)
				wantNear(t, what, *parameter-float64(after), want, 1e-5+1e-3*math.Abs(want))
			}
			for i, weights := range net.weights {
				for j := range weights {
					compare("the gradient of a weight", trainee.weights[i].Value[j], &weights[j])
				}
				if 0 < i && i < net.inputs {
					compare("the gradient of a gain", trainee.inputs[i].Gain, &net.gains[i])
				}
			}
		})
	}
}
