package golearnelm

import (
	"cmp"
	"fmt"
	"strconv"
)

// record returns the settings as text, for the model file and for ranks to
// compare. Those that are off or empty are left out.
func (r *recipe) record() map[string]string {
	record := make(map[string]string)
	put := func(name string, value any) {
		switch text := fmt.Sprint(value); text {
		case "", "false", "[]", "map[]":
		case fmt.Sprint(float64(Auto)):
			record[name] = "auto"
		default:
			record[name] = text
		}
	}
	put("method", r.method)
	put("seed", r.Seed)
	put("scaling", r.Scaling)
	put("weight_column", r.WeightColumn)
	put("folds", unlessZero(r.Folds))
	if s := r.layer; s != nil {
		put("hidden_neurons", s.Neurons)
		put("activation", s.Activation)
		put("weight_scale", s.WeightScale)
		put("weight_scale_grid", s.WeightScaleGrid)
	}
	if s := r.kernel; s != nil {
		put("kernel", s.Kernel)
		put("gamma", s.Gamma)
		put("gamma_grid", s.GammaGrid)
		if s.Kernel == Polynomial {
			put("degree", s.Degree)
		}
	}
	if s := r.ridge; s != nil {
		put("c", s.C)
		put("c_grid", s.CGrid)
	}
	if s := r.pruning; s != nil {
		put("lambda1", s.Lambda1)
		put("lambda1_grid", s.Lambda1Grid)
		put("lambda2", s.Lambda2)
		put("parsimony", s.Parsimony)
		put("max_neurons", unlessZero(s.MaxNeurons))
		put("rho", cmp.Or(s.Rho, Auto))
		put("paper_stop", s.PaperStop)
	}
	if s := r.convergence; r.pruning != nil || r.absolute() {
		put("tolerance", s.Tolerance)
		put("max_iterations", unlessZero(s.MaxIterations))
	}
	if s := r.loss; s != nil {
		put("loss", s.Loss)
	}
	if s := r.shards; s != nil {
		put("shards", s.Shards)
		put("exact", s.Exact)
		put("lambda2_per_shard", s.Lambda2PerShard)
	}
	if s := r.descent; s != nil {
		put("max_iterations", unlessZero(s.MaxIterations))
		put("holdout", s.Holdout)
		put("patience", unlessZero(s.Patience))
		put("all_weights", s.AllWeights)
	}
	for name, v := range map[string]*float64{"step": r.step, "mu": r.mu} {
		if v != nil {
			put(name, cmp.Or(*v, Auto))
		}
	}
	if s := r.classes; s != nil {
		put("class_weights", s.ClassWeights)
		put("balanced", s.Balanced)
		put(softScoresKey, s.SoftScores)
	} else {
		put("intercept", r.targets.Intercept)
		put("scale_targets", r.targets.ScaleTargets)
	}
	return record
}

const softScoresKey = "soft_scores"

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
