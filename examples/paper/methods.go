package main

import (
	"fmt"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
)

type classifier interface {
	golearnelm.Estimator
	Probabilities(base.FixedDataGrid) (*mat.Dense, error)
}

// A draw picks one random hidden layer.
type draw struct {
	seed    int64
	neurons int
}

// A method is a way to train on any set. Its name tells it from all others.
type method struct {
	name  string
	build func(experiment.Reference, draw) classifier
	// sorted has the training rows sorted by class first.
	sorted bool
}

// The methods at the paper's settings.
var (
	paperELM = method{name: "ELM", build: func(r experiment.Reference, d draw) classifier {
		e := r.ELM()
		e.Seed, e.Neurons = d.seed, d.neurons
		return e
	}}
	paperGRELM = prunedMethod("GR-ELM", experiment.Reference.GRELM)
	// optimum is GR-ELM, solved far more closely than consensus is asked to.
	optimum = prunedMethod("optimum", func(r experiment.Reference) *golearnelm.GRELM {
		e := r.GRELM()
		e.Tolerance = consensusExcess / 1000
		return e
	})
)

// The methods that tune themselves.
var (
	defaultELM = method{name: "default ELM", build: func(_ experiment.Reference, d draw) classifier {
		e := golearnelm.NewELM()
		e.Seed, e.Neurons = d.seed, d.neurons
		return e
	}}
	defaultGRELM = prunedMethod("default GR-ELM", func(experiment.Reference) *golearnelm.GRELM {
		return golearnelm.NewGRELM()
	})
	budgetGRELM = prunedMethod("GR-ELM within a budget", func(experiment.Reference) *golearnelm.GRELM {
		e := golearnelm.NewGRELM()
		e.MaxNeurons = neuronBudget
		return e
	})
)

func prunedMethod(name string, build func(experiment.Reference) *golearnelm.GRELM) method {
	return method{name: name, build: func(r experiment.Reference, d draw) classifier {
		e := build(r)
		e.Seed, e.Neurons = d.seed, d.neurons
		return e
	}}
}

// A consensus is a variant of DGR-ELM at the paper's settings.
type consensus struct {
	shards int
	rounds int // the limit, or golearnelm.Auto
	// printed gives every shard the whole of λ₂, as the paper's Eq. 25 does.
	printed bool
	sorted  bool
}

func (c consensus) method(name string) method {
	return method{name: name, sorted: c.sorted, build: func(r experiment.Reference, d draw) classifier {
		e := r.DGRELM(c.shards)
		e.Seed, e.Neurons = d.seed, d.neurons
		e.MaxIterations, e.Lambda2PerShard = c.rounds, c.printed
		return e
	}}
}

// paperDGRELM is DGR-ELM as the paper ran it.
func paperDGRELM(shards int) method {
	return consensus{shards: shards, rounds: paperRounds, printed: true}.method(fmt.Sprintf("DGR-ELM ×%d", shards))
}

// convergedDGRELM is DGR-ELM on GR-ELM's own objective, with the default stop.
func convergedDGRELM(shards int, sorted bool) method {
	name := fmt.Sprintf("%d shards", shards)
	if sorted {
		name += ", sorted"
	}
	return consensus{shards: shards, rounds: golearnelm.Auto, sorted: sorted}.method(name)
}
