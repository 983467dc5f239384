package golearnelm

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/tune"
	"github.com/golearnelm/elm/optim"
)

const (
	defaultShards    = 4
	defaultHoldoutLM = 0.2
)

// A recipe is a copy of an estimator's settings. Every estimator is the one
// pipeline, and differs only in which of these parts it has.
type recipe struct {
	method string
	Settings
	layer       *LayerSettings
	kernel      *KernelSettings
	ridge       *RidgeSettings
	pruning     *PruningSettings
	convergence *ConvergenceSettings
	loss        *LossSettings
	shards      *ShardSettings
	descent     *DescentSettings
	step, mu    *float64
	classes     *ClassSettings
	targets     *TargetSettings
}

func (r *recipe) minNorm() bool  { return r.ridge != nil && math.IsInf(r.ridge.C, 1) }
func (r *recipe) robust() bool   { return r.loss != nil && r.loss.Loss != SquaredLoss }
func (r *recipe) absolute() bool { return r.loss != nil && r.loss.Loss == AbsoluteLoss }

// candidates returns the values that a setting may take: none if it is free.
func candidates(v float64, grid []float64) []float64 {
	if v != Auto {
		return []float64{v}
	}
	return slices.Compact(slices.Sorted(slices.Values(grid)))
}

// scales returns the candidates for the weight scale, or for a kernel's γ.
func (r *recipe) scales() []float64 {
	switch {
	case r.layer != nil:
		return candidates(r.layer.WeightScale, r.layer.WeightScaleGrid)
	case r.kernel.Kernel == Linear:
		return []float64{1}
	}
	return candidates(r.kernel.Gamma, r.kernel.GammaGrid)
}

// space returns what there is to choose, but for how to build a layer. A ridge
// fit is the case λ₁ = 0, λ₂ = 1.
func (r *recipe) space() tune.Space {
	s := tune.Space{Scales: r.scales(), Lambda1s: []float64{0}, Lambda2: 1, Folds: r.Folds}
	switch {
	case r.minNorm():
		s.Cs = []float64{largest}
	case r.ridge != nil:
		s.Cs = candidates(r.ridge.C, r.ridge.CGrid)
	case len(s.Scales) == 1: // a descent has no C, and uses one only to compare layers
		s.Cs = []float64{1}
	}
	if c := r.convergence; c != nil {
		s.Solver = optim.Settings{Tolerance: c.Tolerance, MaxIterations: c.MaxIterations}
	}
	if p := r.pruning; p != nil {
		s.Lambda1s, s.Lambda2, s.Parsimony = candidates(p.Lambda1, p.Lambda1Grid), p.Lambda2, p.Parsimony
		s.Solver.Rho, s.Solver.PaperStop = p.Rho, p.PaperStop
		s.Budget = p.MaxNeurons
	}
	if r.shards != nil && r.shards.Lambda2PerShard {
		s.Lambda2 *= float64(r.shards.Shards)
	}
	return s
}

func (r *recipe) rules() pipeline.Rules {
	rules := pipeline.Rules{Scaling: pipeline.Unscaled}
	switch r.Scaling {
	case RangeScaling:
		rules.Scaling = pipeline.Range
	case StandardScaling:
		rules.Scaling = pipeline.Standardised
	}
	if r.classes != nil {
		rules.ClassWeights, rules.Balanced = r.classes.ClassWeights, r.classes.Balanced
	} else {
		rules.CentreTargets, rules.ScaleTargets = r.targets.Intercept, r.targets.ScaleTargets
	}
	return rules
}
