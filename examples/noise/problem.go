package main

import "math/rand/v2"

// degree is that of every polynomial. The paper's Table 1 has a heading for the
// degrees, but no values.
const degree = 2

// A set is a row of the paper's Table 1, with its neurons and its results from
// Table 2.
type set struct {
	name        string
	train, test int
	noise       float64
	neurons     int
	paper       []spread // for the first three methods
}

type spread struct{ mean, deviation float64 }

var sets = []set{
	{"S1", 90, 322, 0.5, 30, []spread{{0.4857, 0.2334}, {0.0886, 0.0192}, {0.2096, 0.0897}}},
	{"S2", 50, 254, 0.4, 15, []spread{{0.2803, 0.2803}, {0.0843, 0.0251}, {0.1907, 0.1128}}},
	{"S3", 20, 189, 0.3, 20, []spread{{0.1096, 0.0396}, {0.0331, 0.0023}, {0.0366, 0.0019}}},
}

// A reading is a way to understand the paper's account of its data.
type reading struct {
	title, text string
	literal     bool
}

var (
	centred = reading{title: "Random inputs, normal noise", text: "Inputs are from U(0, 1), and the noise is r·N(0, 1)."}
	literal = reading{title: "The literal reading", text: "Inputs are evenly spaced on [0, 1], and the noise is r·U(0, 1).", literal: true}

	readings = []reading{centred, literal}
)

// A polynomial has its coefficients, from the highest power down.
type polynomial [degree + 1]float64

func (p polynomial) at(x float64) (y float64) {
	for _, a := range p {
		y = y*x + a
	}
	return y
}

// points are samples of a curve.
type points struct{ x, y []float64 }

// sample returns the points of f at so many inputs, spread over [0, 1] at random
// or, without a generator, evenly.
func sample(f func(float64) float64, n int, random *rand.Rand) points {
	p := points{make([]float64, n), make([]float64, n)}
	for i := range n {
		p.x[i] = float64(i) / float64(n-1)
		if random != nil {
			p.x[i] = random.Float64()
		}
		p.y[i] = f(p.x[i])
	}
	return p
}

// A problem is one trial: noisy training points of a curve, clean test points,
// and the hidden layer that all methods share.
type problem struct {
	curve       polynomial
	train, test points
	neurons     int
	layerSeed   int64
}

func newProblem(s set, r reading, random *rand.Rand) problem {
	p := problem{neurons: s.neurons, layerSeed: random.Int64N(1 << 31)}
	for i := range p.curve {
		p.curve[i] = 2*random.Float64() - 1
	}
	inputs, noise := random, random.NormFloat64
	if r.literal {
		inputs, noise = nil, random.Float64
	}
	p.train = sample(func(x float64) float64 { return p.curve.at(x) + s.noise*noise() }, s.train, inputs)
	p.test = sample(p.curve.at, s.test, inputs)
	return p
}
