package golearnelm

import (
	"math"
	"strconv"

	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/sparsemodel"
)

// Auto in a numeric setting leaves its value to the estimator. C, Lambda1,
// WeightScale and Gamma are then chosen by validation on the training rows; Rho,
// Step and Mu follow from the data; any other setting takes its default.
const Auto = math.MinInt32

const (
	maxNeurons       = 100000
	defaultShards    = 4
	defaultHoldoutLM = 0.2
)

// Settings are the settings of every estimator.
type Settings struct {
	// Seed determines the hidden layer, the folds and the shards. Default 1.
	Seed int64
	// Scaling is the scaling of the features.
	Scaling Scaling
	// Calendar has a column of dates give the time of day, the weekday and the place in the
	// year, as far as its resolution and its range show them. A date is still one cell of a
	// row. Package dataset tells which columns are dates. Default true for the refined
	// estimators, and otherwise false. A refined regressor then also learns holidays, and
	// continues the levels of series past their last date.
	Calendar bool
	// WeightColumn names a numeric column of row weights, which is then not a
	// feature. If it is empty, a column named "(weight)" serves, if there is one.
	// A weight of n counts as n copies of the row.
	WeightColumn string
	// GroupColumn names a column of subjects, such as patients, which is then not a
	// feature. Every validation keeps a subject's rows together, as does
	// [CrossValidate].
	GroupColumn string
	// TimeColumn names a column of dates or numbers, which stays a feature. Every
	// validation trains on the past and tests on what follows: a fit on its last fifth
	// of the rows, and [CrossValidate] on each period in turn. Only one of GroupColumn
	// and TimeColumn may be set, and either needs all rows in memory. A refined estimator
	// trains as it would without, and is only judged so.
	TimeColumn string
	// Folds is the number of folds on which Auto settings are validated. With 0,
	// the default, that is by leave-one-out where there is a formula for it, and
	// otherwise on five folds.
	Folds int
	// MaxMemory is the most bytes that a fit may plan to use, beyond the data.
	// A fit that would need more, or more than the system leaves the process, is
	// refused; see [PlanMemory]. Default 4 GiB, or 1 GiB on a 32-bit system.
	MaxMemory int64
}

func defaultSettings() Settings {
	return Settings{Seed: 1, MaxMemory: min(4<<30, (math.MaxInt/2)+1)}
}

// A Scaling is a way to scale the features, fixed by the training rows. Under all
// but NoScaling, a constant feature becomes 0.
type Scaling int

// The scalings.
const (
	// AutoScaling is RangeScaling if WeightScale is 1. Otherwise it is
	// StandardScaling, except that it compresses a wild value or a heavy tail, takes
	// rounding noise for a constant, and makes blanks an input if they tell of the
	// target. A report keeps AutoScaling if it did any of that. On sparse rows it is
	// NoScaling in place of StandardScaling.
	AutoScaling Scaling = iota
	// RangeScaling maps each feature to [−1, 1], as the papers do.
	RangeScaling
	// StandardScaling gives each feature mean 0 and variance 1. One with only two
	// values gets mean 0 and keeps a range of 2.
	StandardScaling
	// NoScaling leaves the features as they are.
	NoScaling
)

// String returns "auto", "range", "standard" or "none".
func (s Scaling) String() string { return name(int(s), "auto", "range", "standard", "none") }

func name(i int, names ...string) string {
	if i < 0 || i >= len(names) {
		return "invalid(" + strconv.Itoa(i) + ")"
	}
	return names[i]
}

// An Activation is the function of the hidden neurons.
type Activation = sparsemodel.Activation

// The activations of a hidden layer.
const (
	Sigmoid   = sparsemodel.Sigmoid
	Tanh      = sparsemodel.Tanh
	ReLU      = sparsemodel.ReLU
	Sine      = sparsemodel.Sine
	HardLimit = sparsemodel.HardLimit
	// Gaussian neurons give exp(−WeightScale²·‖x − c‖²). Their centres c are
	// distinct training rows, so there are at most as many as rows, and the
	// model holds those rows.
	Gaussian = sparsemodel.Gaussian
)

// LayerSettings describe the random hidden layer.
type LayerSettings struct {
	// Neurons is the size of the layer before pruning, at most 100000.
	// Default 1000.
	Neurons int
	// Activation is the neurons' function. Default Sigmoid.
	Activation Activation
	// WeightScale is the s in input weights from U(−s, s) and biases from U(0, s),
	// so 1 gives exactly the papers' layer. Under StandardScaling, each neuron
	// puts the norm of such weights on anything from one to all of the inputs, and
	// the biases spread about zero as widely as the weighted inputs. Default Auto.
	WeightScale float64
	// WeightScaleGrid, if not empty, lists the values that Auto chooses from.
	WeightScaleGrid []float64
	// Layer, if not nil, is taken in place of drawing one, and the settings above are
	// not used.
	Layer *Layer
}

func defaultLayer() LayerSettings { return LayerSettings{Neurons: 1000, WeightScale: Auto} }

// RidgeSettings weigh the training error against the size of the output weights.
type RidgeSettings struct {
	// C multiplies the training error: the larger it is, the closer the fit.
	// On ELM and ELMRegressor, math.Inf(1) gives the Moore-Penrose solution.
	// Default Auto.
	C float64
	// CGrid, if not empty, lists the values that Auto chooses from.
	CGrid []float64
}

// PruningSettings are those of GR-ELM, which minimises
//
//	C/2 ‖HB − T‖² + λ₁ Σᵢ ‖bᵢ‖ + λ₂/2 ‖B‖²,
//
// where bᵢ are the output weights of neuron i.
type PruningSettings struct {
	// Lambda1 is λ₁: the larger it is, the fewer neurons survive. Default Auto.
	Lambda1 float64
	// Lambda1Grid, if not empty, lists the values that Auto chooses from. See
	// also [PaperGrid].
	Lambda1Grid []float64
	// Lambda2 is λ₂. Default 0.1.
	Lambda2 float64
	// Parsimony sets how much validation error Auto trades for fewer neurons.
	// At 1, the default, that is about 2% of the least mean squared error; at 0,
	// none.
	Parsimony float64
	// MaxNeurons, if not 0, is the most neurons that survive. If λ₁ leaves more,
	// they are picked greedily; their weights are then refitted without λ₁.
	MaxNeurons int
	// Rho is ADMM's penalty parameter. Default Auto, which adapts it.
	Rho float64
	// PaperStop runs ADMM as published, with ρ = 1 unless Rho is set, and stops on
	// the paper's residual rule in place of the duality gap. That rule can stop
	// long before the pruned model is any good.
	PaperStop bool
}

func defaultPruning() PruningSettings {
	return PruningSettings{Lambda1: Auto, Lambda2: 0.1, Parsimony: 1, Rho: Auto}
}

// PaperGrid returns the 14 values of C and the 100 of λ₁ that Inaba et al.
// search by 5-fold cross-validation, for training data of the given size.
func PaperGrid(rows, features int) (cs, lambda1s []float64) {
	least := 1e-2
	if rows > features {
		least = 1e-4
	}
	for i := range 100 {
		lambda1s = append(lambda1s, 100*math.Pow(least/100, float64(i)/99))
	}
	return []float64{0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}, lambda1s
}

// ConvergenceSettings end the ADMM solvers: GR-ELM's, and that of AbsoluteLoss.
type ConvergenceSettings struct {
	// Tolerance is the relative duality gap to stop at: the objective is then
	// within that share of its least value. Default 1e-4.
	Tolerance float64
	// MaxIterations limits the iterations. Default Auto: 5000, or 1000 rounds of
	// consensus.
	MaxIterations int
}

func defaultConvergence() ConvergenceSettings {
	return ConvergenceSettings{Tolerance: 1e-4, MaxIterations: Auto}
}

// LossSettings choose how errors count.
type LossSettings struct {
	// Loss is SquaredLoss by default. AbsoluteLoss and ReweightedLoss resist outliers in
	// the targets, and hold all rows in memory.
	Loss Loss
}

// ShardSettings are those of DGR-ELM.
type ShardSettings struct {
	// Shards is the number of stratified parts that the rows are split into, at
	// most 1024. It is not the number of cores. With [Across], the ranks are the
	// shards. Default 4.
	Shards int
	// Exact replaces the rounds of consensus by one sum of the shards' HᵀH and
	// HᵀT, which gives exactly GR-ELM's solution. With Lambda1 = 0 that is PR-ELM.
	Exact bool
	// Lambda2PerShard gives every shard the whole of λ₂, as the paper prints it,
	// so that M shards solve GR-ELM with M·λ₂.
	Lambda2PerShard bool
}

// KernelSettings describe a kernel. An exact kernel fit takes at most
// [MaxKernelRows] rows, and its model holds them all.
type KernelSettings struct {
	// Kernel is RBF by default.
	Kernel Kernel
	// Gamma is γ, which sets the kernel's width. Default Auto.
	Gamma float64
	// GammaGrid, if not empty, lists the values that Auto chooses from.
	GammaGrid []float64
	// Degree is the Polynomial kernel's, from 1 to 20. Default 3.
	Degree int
}

// MaxKernelRows is the most rows that an exact kernel fit takes.
const MaxKernelRows = train.MaxKernelRows

func defaultKernel() KernelSettings { return KernelSettings{Gamma: Auto, Degree: 3} }

// A Kernel is a similarity of two scaled rows x and y.
type Kernel int

// The kernels.
const (
	RBF        Kernel = iota // exp(−γ‖x − y‖²)
	Polynomial               // (γ x·y + 1) to the power Degree
	Linear                   // x·y + 1
)

// String returns "rbf", "polynomial" or "linear".
func (k Kernel) String() string { return name(int(k), "rbf", "polynomial", "linear") }

// DescentSettings are those of the GD and LM regressors, which lower the mean
// squared error step by step. Stopping early is all that regularises them.
type DescentSettings struct {
	// MaxIterations limits the steps. Default 15000 for GD and 70 for LM.
	MaxIterations int
	// Holdout is the share of the rows, from 0 to 0.5, that are kept out of
	// training. The model is that of the step with the least error on them.
	// Default 0 for GD, and 0.2 for LM, which otherwise runs on to least squares.
	Holdout float64
	// Patience ends the descent after so many steps without a new least error on
	// the held-out rows. Default Auto: a tenth of MaxIterations.
	Patience int
	// AllWeights trains the input weights and biases too. It holds all rows in
	// memory, and suits neither HardLimit nor Gaussian neurons.
	AllWeights bool
}

// ClassSettings are the settings of every classifier.
type ClassSettings struct {
	// ClassWeights multiplies the weights of the rows of each class that it
	// names, by a positive number.
	ClassWeights map[string]float64
	// Balanced gives each class the same total weight, before ClassWeights.
	Balanced bool
	// Positive names the one of two classes that is looked for, such as "fraud".
	Positive string
	// Threshold is the probability from which Positive is predicted. With 0, the
	// default, the likelier class is. Auto chooses the one with the best F1 on held-out
	// rows.
	Threshold float64
	// SoftScores is for members of golearn's one-versus-all model, which compares
	// their outputs. A classifier that is fitted with it, on a numeric class of 0
	// and 1, predicts the probability of 1 in place of the class.
	SoftScores bool
}

// TargetSettings are the settings of every regressor.
type TargetSettings struct {
	// Intercept adds an unpenalised constant to each output. Default true.
	Intercept bool
	// ScaleTargets fits targets scaled to unit variance, so that the penalties do
	// not depend on their units. Predictions are in the targets' own units either
	// way. Default true.
	ScaleTargets bool
}

func defaultTargets() TargetSettings { return TargetSettings{Intercept: true, ScaleTargets: true} }
