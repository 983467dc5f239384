package lookup

import "math"

// An Input says how the weights of one input enter a table, in which the input
// has a row. With w its weights, and u the weights of a trend that it shares with
// its neighbours, the input adds
//
//	δ = Scale·Gain·w + Slope·u
//
// to its own row and to the later rows of its chain, and takes Mean·δ from the
// bias. So the inputs of a chain are centred ramps, and the rows are their
// running sums.
type Input struct {
	Scale, Slope, Mean float32
	// Chained is 1 if the input continues the chain of the one before, and 0 if
	// it starts a chain.
	Chained float32
	// Gain is learned with the weights. The rest is Adam's record of its gradient.
	Gain, first, second float32
}

// Weights are one input's weights, with Adam's record of their gradients.
type Weights struct {
	Value         Vector
	first, second Vector
}

// A Step is one step of Adam (Kingma and Ba, "Adam: a method for stochastic
// optimization"), with the decay of Loshchilov and Hutter ("Decoupled weight
// decay regularization"), and then soft thresholding. Momentum does not move
// a weight against its present gradient (Liang et al., "Cautious optimizers:
// improving training with one line of code"), which saves a quarter of the steps.
type Step struct {
	// First and Second are β₁ and β₂: what is kept of the running sums of the gradient
	// and of its square. Sums take fewer instructions than means, and differ by a constant factor.
	First, Second float32
	// A weight moves by Size times the first sum over the root of the second, is
	// multiplied by Keep, and then moves by up to Shrink towards 0.
	Size, Keep, Shrink float32
	// GainSize and GainKeep are the same for the gains.
	GainSize, GainKeep float32
}

const (
	// epsilon is added to the square of every gradient.
	epsilon = 1e-14
	// trace is added to every gradient. It is too small to move a weight, and keeps
	// the running sums of a dead neuron above the subnormal numbers, which are slow.
	trace = 1e-15
)

// Descend takes a step on a run of inputs. It reads the derivatives of the loss
// by their rows of the table from dTable, and clears those. dBias is the
// derivative by the bias. The derivative by the trend is added to dTrend.
func Descend(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step) {
	require(len(weights) == len(inputs) && len(dTable) == len(inputs) && dBias != nil && dTrend != nil && step != nil)
	descend(inputs, weights, dTable, dBias, dTrend, step)
}

// Tabulate writes the rows of the table for a run of inputs, and takes their
// means from the bias.
func Tabulate(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector) {
	require(len(weights) == len(inputs) && len(table) == len(inputs) && bias != nil && trend != nil)
	tabulate(table, bias, inputs, weights, trend)
}

// Blend moves each number of mean by a share of the way to that of table.
func Blend(mean, table []Vector, share float32) {
	require(len(mean) == len(table))
	blend(mean, table, share)
}

// direction adds a gradient to its running sums, and returns their ratio, or 0 if that is against
// the gradient. With the epsilon, a gradient that is only the trace is against nothing.
func (s *Step) direction(gradient float32, first, second *float32) float32 {
	gradient += trace
	*first = s.First**first + gradient
	*second = s.Second**second + (gradient*gradient + epsilon)
	opposed := uint32(int32(math.Float32bits(*first*gradient+epsilon)) >> 31) // a branch would be mispredicted
	return math.Float32frombits(math.Float32bits(*first)&^opposed) / float32(math.Sqrt(float64(*second)))
}

func descendGo(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step) {
	var later Vector // the sum of dTable from this row to the end of its chain
	for i := len(inputs) - 1; i >= 0; i-- {
		in, w := &inputs[i], &weights[i]
		var dGain float32
		for j, d := range &dTable[i] {
			d += later[j]
			later[j] = in.Chained * d
			d -= in.Mean * dBias[j]
			dTrend[j] += in.Slope * d
			dGain += d * w.Value[j]
			v := step.Keep * (w.Value[j] - step.Size*step.direction(in.Scale*in.Gain*d, &w.first[j], &w.second[j]))
			w.Value[j] = v - min(max(v, -step.Shrink), step.Shrink)
		}
		dTable[i] = Vector{}
		in.Gain = step.GainKeep * (in.Gain - step.GainSize*step.direction(in.Scale*dGain, &in.first, &in.second))
	}
}

func tabulateGo(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector) {
	var sum Vector
	for i, in := range inputs {
		for j, w := range &weights[i].Value {
			delta := in.Scale*in.Gain*w + in.Slope*trend[j]
			sum[j] = in.Chained*sum[j] + delta
			bias[j] -= in.Mean * delta
		}
		table[i] = sum
	}
}

func blendGo(mean, table []Vector, share float32) {
	for i := range mean {
		for j, v := range &table[i] {
			mean[i][j] += share * (v - mean[i][j])
		}
	}
}
