package trainer

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

const (
	testRows, testWidth = 100, 5
	// The inputs are the bias, a flag, a trend, and the ramps from 0 to 1, 1 to 2, and 0 to −1.
	testInputs = 6
)

var testSlopes = []float64{0.7, 0.4, -0.9}

// testProblem returns a problem on a flag and a number from −1 to 2. It also returns each
// input's centred value in each row, computed without look-ups.
func testProblem(t *testing.T, loss objective.Objective, outputs int, classes bool) (*Problem, [][]float64) {
	random, x := rand.New(rand.NewPCG(1, 2)), make([][]float64, testInputs)
	rows := survey.Block{T: dense.New(testRows, outputs), W: slices.Repeat([]float64{1}, testRows)}
	data := &Rows{Lookups: new(lookup.Rows), Weights: rows.W}
	for i := range testRows {
		flag, v := float64(random.IntN(2)), 3*random.Float64()-1
		ramps := []float64{min(max(v, 0), 1), max(v-1, 0), max(-v, 0)}
		for input, value := range append([]float64{1, flag, floats.Dot(ramps, testSlopes)}, ramps...) {
			x[input] = append(x[input], value)
		}
		data.Lookups.Append([]lookup.Entry{
			{Row: 1, Weight: float32(flag)}, {Row: 3, Weight: float32(ramps[0] - ramps[1])}, {Row: 4, Weight: float32(ramps[1])}, {Row: 5, Weight: float32(ramps[2])},
		})
		for k := range outputs {
			dense.Row(rows.T, i)[k] = max(v*flag+0.1*random.NormFloat64(), 0) + float64(k)
		}
		if classes {
			encode.Class(dense.Row(rows.T, i), int(v+1)%max(outputs, 2), max(outputs, 2))
		}
	}
	layout := NewLayout()
	layout.AddFlag(stat.Mean(x[1], nil), 0.25)
	layout.Inputs = append(layout.Inputs, lookup.Input{Scale: 1, Gain: 1})
	for k, chained := range []float32{0, 1, 0} {
		layout.Inputs = append(layout.Inputs, lookup.Input{Scale: 0.5, Slope: float32(testSlopes[k]), Mean: float32(stat.Mean(x[3+k], nil)), Chained: chained, Gain: 1})
	}
	layout.Runs = append(layout.Runs, Run{Lo: 2, Hi: testInputs, Ramps: true})
	for _, values := range x[1:] {
		floats.AddConst(-stat.Mean(values, nil), values)
	}

	pool := surveytest.Must(surveytest.Of(rows).Pool(t.Context()))
	scaled := surveytest.Must(loss.Start(pool))
	for i, y := range rows.T.Data {
		data.Targets = append(data.Targets, scaled.Outputs[i%outputs].Encode(y))
	}
	return &Problem{Pool: pool, Objective: scaled, Layout: layout, Data: data, Constants: tuning.Default()}, x
}

// A denseNet is a trainer written out in float64, with every ramp as an input of its own.
type denseNet struct {
	*Problem
	x             [][]float64
	scales, gains []float64
	weights       [][]float64
}

// randomTrainer returns a trainer with weight on every input, and its dense twin.
func randomTrainer(p *Problem, x [][]float64) (*Trainer, *denseNet) {
	t, n, random := p.New(0, testWidth, Recipe{}, nil), &denseNet{Problem: p, x: x}, rand.New(rand.NewPCG(2, 3))
	for i := 1; i < testInputs+t.current.outputs; i++ {
		if i < testInputs {
			t.inputs[i].Gain = 0.5 + random.Float32()
		}
		for j := range testWidth {
			t.weights[i].Value[j] = float32(0.3 * random.NormFloat64())
		}
	}
	t.move(steps{still, still, still, still})
	for i, in := range t.inputs {
		n.scales, n.gains = append(n.scales, float64(in.Scale)), append(n.gains, float64(in.Gain))
		n.weights = append(n.weights, make([]float64, testWidth))
		for j := range testWidth {
			n.weights[i][j] = float64(t.weights[i].Value[j])
		}
	}
	return t, n
}

func (n *denseNet) scores(row int) []float64 {
	outputs := len(n.Objective.Outputs)
	scores := slices.Clone(n.weights[testInputs+outputs][:outputs])
	for j := range testWidth {
		var z float64
		for i, x := range n.x {
			z += x[row] * n.scales[i] * n.gains[i] * n.weights[i][j]
		}
		for k := range scores {
			scores[k] += max(z, 0) * n.scales[testInputs+k] * n.weights[testInputs+k][j]
		}
	}
	return scores
}

// slope returns the derivative of the loss of some rows by a parameter, from the central
// differences of their scores.
func (n *denseNet) slope(list []int32, parameter *float64) (slope float64) {
	const h = 1e-6
	start := *parameter
	for _, i := range list {
		slopes := n.scores(int(i))
		n.Objective.Link(slopes)
		n.Objective.Gradient(slopes, slopes, n.Data.Targets[int(i)*len(slopes):][:len(slopes)])
		for _, sign := range []float64{-1, 1} {
			*parameter = start + sign*h
			slope += sign / (2 * h) * floats.Dot(slopes, n.scores(int(i)))
		}
		*parameter = start
	}
	return slope
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestTablesAgreeWithDenseRamps(t *testing.T) {
	p, x := testProblem(t, objective.Squared{}, 2, false)
	trainer, net := randomTrainer(p, x)
	for i := range 2 * testRows {
		p.Data.Offsets = append(p.Data.Offsets, float64(i))
	}
	scores := trainer.current.Scores(p.Data, p.Data.Where(nil))
	for i := range testRows {
		for k, want := range net.scores(i) {
			wantNear(t, "a score", dense.Row(scores, i)[k], want+float64(2*i+k), 1e-5)
		}
	}
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	// The first moment forgets all. The second is its epsilon, of 1e-14, times 1e24: beside that
	// the square of a gradient is nothing, so a step of Adam is the gradient over 1e5.
	plain := lookup.Step{Second: 1e24, Size: 1e5, Keep: 1, GainSize: 1e5, GainKeep: 1}
	list := []int32{3, 14, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26}
	for outputs, loss := range map[int]objective.Objective{1: objective.Logistic{}, 2: objective.Squared{NonNegative: []bool{true, false}}, 3: objective.Softmax{}} {
		kernel.Each(func(kernel.Set) {
			p, x := testProblem(t, loss, outputs, outputs != 2)
			p.Constants.Thinning = 1e-20
			trainer, net := randomTrainer(p, x)
			trainer.passes = []trainingPass{{targets: make([]float64, len(list)*outputs)}}
			trainer.derive(&trainer.passes[0], p.Data, list, 1)
			trainer.backward(&trainer.parts[0])
			trainer.move(steps{plain, plain, plain, plain})
			compare := func(what string, after float32, parameter *float64) {
				want := net.slope(list, parameter)
				wantNear(t, what, *parameter-float64(after), want, 1e-5+1e-3*math.Abs(want))
			}
			for i, weights := range net.weights {
				for j := range weights {
					compare("the gradient of a weight", trainer.weights[i].Value[j], &weights[j])
				}
				if 0 < i && i < testInputs {
					compare("the gradient of a gain", trainer.inputs[i].Gain, &net.gains[i])
				}
			}
		})
	}
}

func TestSamplerDrawsByWeight(t *testing.T) {
	const passes = 400
	r := &Rows{Weights: []float64{1, 99, 0.25, 2.5, 1, 0.25}}
	batch, counts := make([]int32, 5*passes), make([]float64, len(r.Weights))
	NewSampler(r, []int32{0, 2, 3, 4, 5}, rand.New(rand.NewPCG(1, 1))).Draw(batch)
	for _, i := range batch {
		counts[i]++
	}
	for i, want := range []float64{1, 0, 0.25, 2.5, 1, 0.25} {
		wantNear(t, "a row's turns in a pass", counts[i]/passes, want, 0.06)
	}
}

func TestThinningKeepsTheMeanGradient(t *testing.T) {
	const repeats = 2000
	var p trainingPass
	slopes := make([]float64, passRows)
	for i := range slopes {
		slopes[i] = math.Sin(float64(i)) / float64(1+i)
	}
	sums, kept := make([]float64, passRows), 0
	for range repeats {
		p.thin(slopes, 1, 1.0/repeats, 2)
		for k, i := range p.kept {
			sums[i], kept = sums[i]+float64(p.dScores[k]), kept+1
		}
	}
	if !floats.EqualApprox(sums, slopes, 1e-3) || kept > repeats*passRows/2 {
		t.Errorf("%d rows stayed, with the mean derivatives %v, want %v", kept, sums, slopes)
	}
	if n := testing.AllocsPerRun(10, func() { p.thin(slopes, 1, 1, 2) }); n > 0 {
		t.Errorf("thinning allocates %v times", n)
	}
}

func TestTheNumberOfCoresChangesNoBit(t *testing.T) {
	p, _ := testProblem(t, objective.Softmax{}, 3, true)
	var tables [][]lookup.Vector
	for _, cores := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		trainer := p.New(0, lookup.Width, Recipe{Steps: 20, Batch: testRows, Rate: 0.1}, p.Data.Where(nil))
		trainer.sections = []section{{runs: p.Layout.Runs[:1]}, {runs: p.Layout.Runs[1:]}}
		trainer.parts = nil
		if err := p.Advance([]*Trainer{trainer}, 12, 12, func(int, int) {}); err != nil || len(trainer.parts) != min(cores, 2) {
			t.Fatalf("%d cores took %d parts: %v", cores, len(trainer.parts), err)
		}
		tables = append(tables, trainer.Mean.Table)
	}
	if !slices.Equal(tables[0], tables[1]) || tables[0][testInputs] == (lookup.Vector{}) {
		t.Error("one part and two have trained different tables, or none")
	}
}

func TestALargeBatchHasEvenSections(t *testing.T) {
	l := &Layout{Runs: slices.Repeat([]Run{{Ramps: true}}, 20)}
	for batch, want := range map[int]int{100: 1, 400: 3, 1200: 8} {
		sections := l.sections(batch)
		if len(sections) != want || slices.ContainsFunc(sections, func(s section) bool { return math.Abs(float64(len(s.runs))-20/float64(want)) >= 1 }) {
			t.Errorf("a batch of %d rows has %d sections, want %d even ones", batch, len(sections), want)
		}
	}
}
