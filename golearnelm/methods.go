package golearnelm

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// These are the recipes of the papers' methods, each for a classifier and a regressor.

func elmRecipe(s Settings, l LayerSettings, ridge RidgeSettings, loss LossSettings, c ConvergenceSettings, precision PrecisionSettings) *recipe {
	r := newRecipe("elm", s)
	d := r.layer(l)
	d.Precision = r.precision(precision)
	if math.IsInf(ridge.C, 1) && loss.Loss == SquaredLoss {
		r.record("c", ridge.C)
		d.Cs = []float64{largest}
	} else {
		r.ridge(&d, ridge)
	}
	d.Solver = r.convergence(c, loss.Loss == AbsoluteLoss)
	r.loss(d, loss.Loss)
	if math.IsInf(ridge.C, 1) {
		r.Method = train.MinNorm{Drawn: d}
	}
	return r
}

func grelmRecipe(s Settings, l LayerSettings, ridge RidgeSettings, p PruningSettings, loss LossSettings, c ConvergenceSettings, precision PrecisionSettings) *recipe {
	r := newRecipe("grelm", s)
	d := r.layer(l)
	r.ridge(&d, ridge)
	r.pruning(&d, p, c)
	d.Precision = r.precision(precision)
	r.require(loss.Loss != AbsoluteLoss || d.Lambda2 > 0 || d.Budget == 0 && !slices.Contains(d.Lambda1s, 0), setting("Lambda2"), d.Lambda2,
		advice.Notef("positive for AbsoluteLoss with %v, or with a %v of 0", setting("MaxNeurons"), setting("Lambda1")))
	r.loss(d, loss.Loss)
	return r
}

func dgrelmRecipe(o options, s Settings, l LayerSettings, ridge RidgeSettings, p PruningSettings, shards ShardSettings, c ConvergenceSettings, precision PrecisionSettings) *recipe {
	r := newRecipe("dgrelm", s)
	m := train.Sharded{Drawn: r.layer(l), Exact: shards.Exact, Launch: parallel.Run}
	r.ridge(&m.Drawn, ridge)
	r.pruning(&m.Drawn, p, c)
	m.Precision = r.precision(precision)
	m.Shards = r.count("Shards", shards.Shards, defaultShards, 1, 1024)
	if o.group.Size() > 1 {
		m.Shards = o.group.Size()
	}
	if shards.Lambda2PerShard {
		m.Lambda2 *= float64(m.Shards)
	}
	r.record("shards", m.Shards)
	r.record("exact", shards.Exact)
	r.record("lambda2_per_shard", shards.Lambda2PerShard)
	r.Method = m
	return r
}

func kernelRecipe(s Settings, k KernelSettings, ridge RidgeSettings) *recipe {
	r := newRecipe("kernel", s)
	r.scaling(encode.Robust)
	r.require(RBF <= k.Kernel && k.Kernel <= Linear, setting("Kernel"), int(k.Kernel), "RBF, Polynomial or Linear")
	r.record("kernel", k.Kernel)
	d := r.drawn(layer.Kernel{}, r.searched("Gamma", "gamma", k.Gamma, k.GammaGrid, positive))
	switch degree := r.count("Degree", k.Degree, defaultKernel().Degree, 1, 20); k.Kernel {
	case Polynomial:
		d.Layer = layer.Kernel{Degree: degree}
		r.record("degree", degree)
	case Linear:
		d.Layer, d.Scales = layer.Kernel{Degree: 1}, []float64{1}
	}
	r.ridge(&d, ridge)
	r.Method = train.Kernel{Drawn: d}
	return r
}

func gdRecipe(s Settings, l LayerSettings, descent DescentSettings, step float64) *recipe {
	r := newRecipe("gd", s)
	m := r.descent(l, descent, 0)
	m.Settings.Step = r.amount("Step", step, 0, positive)
	r.record("step", step)
	r.Method = m
	return r
}

func lmRecipe(s Settings, l LayerSettings, descent DescentSettings, mu float64) *recipe {
	r := newRecipe("lm", s)
	m := r.descent(l, descent, defaultHoldoutLM)
	m.Marquardt, m.Settings.Mu = true, r.amount("Mu", mu, 0, positive)
	r.record("mu", mu)
	r.Method = m
	return r
}

// drawn returns the settings of a ridge fit with a free C.
func (r *recipe) drawn(maker layer.Maker, scales []float64) train.Drawn {
	return train.Drawn{Layer: maker, Space: tune.Space{Scales: scales, Lambda1s: []float64{0}, Lambda2: 1, Folds: r.folds}}
}

func (r *recipe) layer(s LayerSettings) train.Drawn {
	if s.Layer != nil {
		return r.givenLayer(s.Layer)
	}
	neurons := r.count("Neurons", s.Neurons, defaultLayer().Neurons, 1, maxNeurons)
	r.require(Sigmoid <= s.Activation && s.Activation <= Gaussian, setting("Activation"), s.Activation, "Sigmoid, Tanh, ReLU, Sine, HardLimit or Gaussian")
	scales := r.searched("WeightScale", "weight_scale", s.WeightScale, s.WeightScaleGrid, positive)
	r.record("hidden_neurons", neurons)
	r.record("activation", s.Activation)
	if slices.Equal(scales, []float64{1}) {
		r.scaling(encode.Range)
	} else {
		r.scaling(encode.Robust)
	}
	if s.Activation == Gaussian {
		return r.drawn(layer.Gaussians{Count: neurons}, scales)
	}
	return r.drawn(layer.Random{Count: neurons, Activation: hidden.Activation(s.Activation), Standardised: r.Rules.Scaling.Standard()}, scales)
}

func (r *recipe) ridge(d *train.Drawn, s RidgeSettings) {
	r.require(!math.IsInf(s.C, 1), setting("C"), s.C, "finite: only an ELM with the squared loss has the Moore-Penrose solution")
	d.Cs = r.searched("C", "c", s.C, s.CGrid, positive)
}

// convergence records the settings only if an iterative solver uses them.
func (r *recipe) convergence(s ConvergenceSettings, used bool) optim.Settings {
	tolerance := r.amount("Tolerance", s.Tolerance, defaultConvergence().Tolerance, positive)
	r.require(tolerance < 1, setting("Tolerance"), tolerance, "below 1")
	iterations := r.count("MaxIterations", s.MaxIterations, 0, 1, math.MaxInt)
	if used {
		r.record("tolerance", tolerance)
		r.recordCount("max_iterations", iterations)
	}
	return optim.Settings{Tolerance: tolerance, MaxIterations: iterations}
}

func (r *recipe) pruning(d *train.Drawn, s PruningSettings, c ConvergenceSettings) {
	d.Prunes, d.Solver = true, r.convergence(c, true)
	d.Lambda1s = r.searched("Lambda1", "lambda1", s.Lambda1, s.Lambda1Grid, notNegative)
	d.Lambda2 = r.amount("Lambda2", s.Lambda2, defaultPruning().Lambda2, notNegative)
	d.Parsimony = r.amount("Parsimony", s.Parsimony, defaultPruning().Parsimony, notNegative)
	d.Solver.Rho, d.Solver.PaperStop = r.amount("Rho", s.Rho, 0, positive), s.PaperStop
	d.Budget = r.count("MaxNeurons", s.MaxNeurons, 0, 0, math.MaxInt)
	r.lambda2 = d.Lambda2
	r.record("lambda2", d.Lambda2)
	r.record("parsimony", d.Parsimony)
	r.recordCount("max_neurons", d.Budget)
	r.record("rho", s.Rho)
	r.record("paper_stop", s.PaperStop)
}

func (r *recipe) loss(d train.Drawn, loss Loss) {
	r.Method = map[Loss]train.Method{
		SquaredLoss: train.LeastSquares{Drawn: d}, AbsoluteLoss: train.Absolute{Drawn: d}, ReweightedLoss: train.Reweighted{Drawn: d},
	}[loss]
	r.require(r.Method != nil, setting("Loss"), loss, "squared, absolute or reweighted for a random layer")
	r.record("loss", loss)
}

func (r *recipe) descent(l LayerSettings, s DescentSettings, holdout float64) train.Descent {
	m := train.Descent{Drawn: r.layer(l), AllWeights: s.AllWeights}
	if len(m.Scales) == 1 { // there are no layers to compare
		m.Cs = []float64{1}
	}
	m.Settings.MaxIterations = r.count("MaxIterations", s.MaxIterations, 0, 1, 100_000_000)
	m.Settings.Patience = r.count("Patience", s.Patience, 0, 1, math.MaxInt)
	m.Holdout = r.amount("Holdout", s.Holdout, holdout, notNegative)
	r.require(m.Holdout <= 0.5, setting("Holdout"), m.Holdout, "at most 0.5")
	if l.Layer != nil {
		l.Activation = Activation(l.Layer.layer.Activation)
	}
	r.require(!s.AllWeights || l.Activation <= Sine, setting("Activation"), l.Activation, "Sigmoid, Tanh, ReLU or Sine to train all weights")
	r.recordCount("max_iterations", m.Settings.MaxIterations)
	r.recordCount("patience", m.Settings.Patience)
	r.record("holdout", m.Holdout)
	r.record("all_weights", s.AllWeights)
	return m
}
