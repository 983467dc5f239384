package main

import (
	"reflect"
	"slices"
	"strings"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// A setting is a flag that sets the estimators' field of the given name.
type setting struct {
	heading            heading
	flag, field, usage string
	parse              func(string) (any, error)
	isSwitch           bool
}

func newSetting[T any](h heading, flag, field string, parse func(string) (T, error), usage string) setting {
	_, isSwitch := any(*new(T)).(bool)
	return setting{h, flag, field, usage, func(text string) (any, error) { return parse(text) }, isSwitch}
}

// settingFor returns the setting of a field.
func settingFor(field string) (s setting, ok bool) {
	i := slices.IndexFunc(settings, func(s setting) bool { return s.field == field })
	if i < 0 {
		return s, false
	}
	return settings[i], true
}

// in returns the estimator's field for a setting, which is not valid if it has none.
func (s setting) in(e golearnelm.Estimator) reflect.Value {
	return reflect.ValueOf(e).Elem().FieldByName(s.field)
}

// namesColumns reports whether the value is a column of the training file, or several.
func (s setting) namesColumns() bool { return strings.Contains(s.usage, "`COLUMN`") }

var (
	whole  = orAuto(parseInt)
	amount = orAuto(parseFloat)

	activations = enum(golearnelm.Sigmoid, golearnelm.Tanh, golearnelm.ReLU, golearnelm.Sine, golearnelm.HardLimit, golearnelm.Gaussian)
	scalings    = enum(golearnelm.AutoScaling, golearnelm.RangeScaling, golearnelm.StandardScaling, golearnelm.NoScaling)
	losses      = enum(golearnelm.SquaredLoss, golearnelm.AbsoluteLoss, golearnelm.ReweightedLoss, golearnelm.PoissonLoss, golearnelm.TweedieLoss, golearnelm.QuantileLoss)
	precisions  = enum(golearnelm.DoublePrecision, golearnelm.SinglePrecision)
	kernels     = enum(golearnelm.RBF, golearnelm.Polynomial, golearnelm.Linear)
)

// settings has a flag for each field of each estimator, except SoftScores, which
// serves golearn's ensembles. The word in back quotes names the flag's value.
// A COLUMN may be given by number, and reaches its field by its name in the file.
var settings = []setting{
	newSetting(everyday, "seed", "Seed", parseSeed, "the seed `N` of the layer, the folds and the shards (default 1)"),

	newSetting(predicting, "loss", "Loss", losses, "the training error, by `NAME`: squared (default), poisson, tweedie, quantile, absolute, or for a random layer reweighted"),
	newSetting(predicting, "tweedie-power", "TweediePower", amount, "the power `X` of --loss tweedie, from 1 to below 2 (default 1.5)"),
	newSetting(predicting, "quantile", "Quantile", amount, "the share `X` of the targets that --loss quantile puts below the prediction (default 0.9)"),
	newSetting(predicting, "exposure", "ExposureColumn", parseText, "predict a rate times the time or size at risk, which is in a `COLUMN`"),
	newSetting(predicting, "increasing", "Increasing", parseColumn, "refined: the prediction, or the probability of --positive, never falls as a numeric `COLUMN` rises; repeatable"),
	newSetting(predicting, "decreasing", "Decreasing", parseColumn, "refined: it never rises as a numeric `COLUMN` does; repeatable"),

	newSetting(weighing, "weight-column", "WeightColumn", parseText, "the `NAME` of a column of row weights"),
	newSetting(weighing, "class-weight", "ClassWeights", parseClassWeight, "weigh a class, as `LABEL=X`; repeatable"),
	newSetting(weighing, "balanced", "Balanced", parseBool, "give each class the same total weight"),
	newSetting(weighing, "positive", "Positive", parseText, "of two classes, the `LABEL` that is looked for"),
	newSetting(weighing, "threshold", "Threshold", parseThreshold, "predict --positive from the probability `X`, or from the one with the best f1 on held-out rows"),
	newSetting(weighing, "group", "GroupColumn", parseText, "validate with the rows of each value of a `COLUMN` kept together; it is then no feature"),
	newSetting(weighing, "time", "TimeColumn", parseText, "validate on rows that come later in a `COLUMN` of dates or numbers"),
	newSetting(weighing, "tuning-folds", "Folds", whole, "validate auto settings on `N` folds (default: leave-one-out where that has a formula, or else 5)"),

	newSetting(sizing, "neurons", "Neurons", whole, "the `N` hidden neurons before pruning (default 256 for refined, otherwise 1000)"),
	newSetting(sizing, "max-neurons", "MaxNeurons", whole, "let at most `N` neurons survive"),
	newSetting(sizing, "parsimony", "Parsimony", amount, "how much error to trade for fewer neurons: `X` times 0.6% for refined, or 2% (default 1)"),
	newSetting(sizing, "max-memory", "MaxMemory", parseSize, "refuse a fit that needs more than `SIZE`, with its rows (default 4G)"),

	newSetting(reading, "calendar", "Calendar", parseBool, "have dates give their hour, weekday and place in the year (default true for refined)"),

	newSetting(randomLayer, "activation", "Activation", activations, "the neurons' function, by `NAME`: sigmoid (default), tanh, relu, sine, hardlimit or gaussian"),
	newSetting(randomLayer, "scaling", "Scaling", scalings, "the features' scaling, by `NAME`: auto (default), range, standard or none"),
	newSetting(randomLayer, "weight-scale", "WeightScale", amount, "draw input weights from -`X` to X; 1 is the papers' layer (default auto)"),
	newSetting(randomLayer, "weight-scale-grid", "WeightScaleGrid", parseFloats, "the `LIST` that auto chooses from, such as 0.5,1,2"),
	newSetting(randomLayer, "layer", "Layer", loadLayer, "take the neurons and the scaling of another `MODEL`, in place of drawing a layer"),
	newSetting(randomLayer, "c", "C", amount, "the weight `X` of the training error; inf is Moore-Penrose for elm (default auto)"),
	newSetting(randomLayer, "c-grid", "CGrid", parseFloats, "the `LIST` that auto chooses from"),
	newSetting(randomLayer, "lambda1", "Lambda1", amount, "the penalty `X` that prunes neurons (default auto)"),
	newSetting(randomLayer, "lambda1-grid", "Lambda1Grid", parseFloats, "the `LIST` that auto chooses from"),
	newSetting(randomLayer, "lambda2", "Lambda2", amount, "the ridge penalty `X` of grelm and dgrelm (default 0.1)"),
	newSetting(randomLayer, "intercept", "Intercept", parseBool, "fit a constant for each numeric target (default true)"),
	newSetting(randomLayer, "scale-targets", "ScaleTargets", parseBool, "fit numeric targets at unit variance (default true)"),

	newSetting(solving, "tolerance", "Tolerance", amount, "stop at the relative duality gap `X` (default 1e-4)"),
	newSetting(solving, "max-iterations", "MaxIterations", whole, "stop after `N` iterations, rounds or steps (default auto)"),
	newSetting(solving, "rho", "Rho", amount, "ADMM's penalty parameter `X` (default auto)"),
	newSetting(solving, "paper-stop", "PaperStop", parseBool, "run and stop ADMM as published"),
	newSetting(solving, "precision", "Precision", precisions, "the arithmetic of the neurons, by `NAME`: double (default), or single, which is faster"),

	newSetting(oneMethod, "shards", "Shards", whole, "dgrelm: split the rows into `N` shards (default 4)"),
	newSetting(oneMethod, "exact", "Exact", parseBool, "dgrelm: sum the shards once, in place of consensus"),
	newSetting(oneMethod, "lambda2-per-shard", "Lambda2PerShard", parseBool, "dgrelm: give each shard the whole of --lambda2"),
	newSetting(oneMethod, "kernel", "Kernel", kernels, "kernel: its `NAME`: rbf (default), polynomial or linear"),
	newSetting(oneMethod, "gamma", "Gamma", amount, "kernel: the factor `X` of distances or products (default auto)"),
	newSetting(oneMethod, "gamma-grid", "GammaGrid", parseFloats, "kernel: the `LIST` that auto chooses from"),
	newSetting(oneMethod, "degree", "Degree", whole, "kernel: the polynomial's degree `N` (default 3)"),
	newSetting(oneMethod, "step", "Step", amount, "gd: the step size `X` (default auto)"),
	newSetting(oneMethod, "mu", "Mu", amount, "lm: the first damping `X` (default auto)"),
	newSetting(oneMethod, "holdout", "Holdout", amount, "gd, lm: stop early on the share `X` of the rows (default 0 for gd, 0.2 for lm)"),
	newSetting(oneMethod, "patience", "Patience", whole, "gd, lm: stop after `N` steps without a gain (default auto)"),
	newSetting(oneMethod, "all-weights", "AllWeights", parseBool, "gd, lm: train the input weights too"),
}

// parseColumn reads one value of a flag that names several columns.
func parseColumn(text string) ([]string, error) { return []string{text}, nil }

func loadLayer(path string) (*golearnelm.Layer, error) {
	m, err := sparsemodel.Load(path)
	if err != nil {
		return nil, err
	}
	return golearnelm.LayerOf(m)
}
