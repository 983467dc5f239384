package golearnelm

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// A checker collects the first complaint about the settings.
type checker struct{ err error }

func (c *checker) require(ok bool, setting string, value any, must string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s is %v, but must be %s", setting, value, must)
	}
}

// count checks an integer, after replacing Auto by its default.
func (c *checker) count(setting string, v *int, auto, lo, hi int) {
	if *v == Auto {
		*v = auto
		return
	}
	must := fmt.Sprintf("from %d to %d", lo, hi)
	if hi == math.MaxInt {
		must = fmt.Sprintf("at least %d", lo)
	}
	c.require(lo <= *v && *v <= hi, setting, *v, must)
}

// Numeric settings stay within these bounds, or are zero, so that their products
// and quotients are finite.
const smallest, largest = 1e-50, 1e50

// amount checks a float, after replacing Auto by its default, which may be Auto.
func (c *checker) amount(setting string, v *float64, auto float64, zero bool) {
	if *v == Auto {
		*v = auto
		return
	}
	must := fmt.Sprintf("positive, from %g to %g", smallest, largest)
	if zero {
		must = "zero or " + must
	}
	c.require(smallest <= *v && *v <= largest || zero && *v == 0, setting, *v, must)
}

// searched checks a setting that has a grid.
func (c *checker) searched(setting string, v *float64, grid []float64, zero bool) {
	c.amount(setting, v, Auto, zero)
	c.require(len(grid) <= 1000, "the length of "+setting+"Grid", len(grid), "at most 1000")
	for _, value := range grid {
		c.require(value != Auto, "a value of "+setting+"Grid", "Auto", "a number")
		c.amount("a value of "+setting+"Grid", &value, 0, zero)
	}
}

// check validates the recipe, and fills in the defaults that need no data.
func (r *recipe) check() error {
	var c checker
	c.require(AutoScaling <= r.Scaling && r.Scaling <= NoScaling, "Scaling", int(r.Scaling), "one of the Scaling constants")
	c.count("Folds", &r.Folds, 0, 0, 1000)
	c.require(r.Folds != 1, "Folds", r.Folds, "0, or at least 2")
	if r.MaxMemory == Auto {
		r.MaxMemory = defaultSettings().MaxMemory
	}
	c.require(r.MaxMemory > 0, "MaxMemory", r.MaxMemory, "positive; an estimator's constructor fills in the defaults")
	r.checkNeurons(&c)
	r.checkSolver(&c)
	r.checkDescent(&c)
	if s := r.classes; s != nil {
		for _, label := range slices.Sorted(maps.Keys(s.ClassWeights)) {
			w := s.ClassWeights[label]
			c.require(1e-30 <= w && w <= 1e30, "the weight of class "+strconv.Quote(label), w, "positive, from 1e-30 to 1e+30")
		}
	}
	return c.err
}

func (r *recipe) checkNeurons(c *checker) {
	if s := r.layer; s != nil {
		c.count("Neurons", &s.Neurons, defaultLayer().Neurons, 1, 100000)
		c.require(Sigmoid <= s.Activation && s.Activation <= Gaussian, "Activation", s.Activation, "Sigmoid, Tanh, ReLU, Sine, HardLimit or Gaussian")
		c.searched("WeightScale", &s.WeightScale, s.WeightScaleGrid, false)
	}
	if s := r.kernel; s != nil {
		c.require(RBF <= s.Kernel && s.Kernel <= Linear, "Kernel", int(s.Kernel), "RBF, Polynomial or Linear")
		c.searched("Gamma", &s.Gamma, s.GammaGrid, false)
		c.count("Degree", &s.Degree, defaultKernel().Degree, 1, 20)
	}
	if r.Scaling == AutoScaling {
		r.Scaling = StandardScaling
		if r.layer != nil && slices.Equal(r.scales(), []float64{1}) {
			r.Scaling = RangeScaling
		}
	}
}

func (r *recipe) checkSolver(c *checker) {
	if s := r.loss; s != nil {
		c.require(SquaredLoss <= s.Loss && s.Loss <= ReweightedLoss, "Loss", int(s.Loss), "SquaredLoss, AbsoluteLoss or ReweightedLoss")
	}
	if r.minNorm() {
		c.require(r.method == "elm" && !r.robust(), "C", r.ridge.C, "finite: only an ELM with the squared loss has the Moore-Penrose solution")
	} else if s := r.ridge; s != nil {
		c.searched("C", &s.C, s.CGrid, false)
	}
	if s := r.convergence; s != nil {
		c.amount("Tolerance", &s.Tolerance, defaultConvergence().Tolerance, false)
		c.require(s.Tolerance < 1, "Tolerance", s.Tolerance, "below 1")
		c.count("MaxIterations", &s.MaxIterations, 0, 1, math.MaxInt)
	}
	if s := r.pruning; s != nil {
		c.searched("Lambda1", &s.Lambda1, s.Lambda1Grid, true)
		c.amount("Lambda2", &s.Lambda2, defaultPruning().Lambda2, true)
		c.amount("Parsimony", &s.Parsimony, defaultPruning().Parsimony, true)
		c.amount("Rho", &s.Rho, 0, false)
		c.count("MaxNeurons", &s.MaxNeurons, 0, 0, math.MaxInt)
		c.require(!r.absolute() || s.Lambda2 > 0 || s.MaxNeurons == 0 && !slices.Contains(candidates(s.Lambda1, s.Lambda1Grid), 0),
			"Lambda2", s.Lambda2, "positive for AbsoluteLoss with MaxNeurons, or with a Lambda1 of 0")
	}
	if s := r.shards; s != nil {
		c.count("Shards", &s.Shards, defaultShards, 1, 1024)
	}
}

func (r *recipe) checkDescent(c *checker) {
	s := r.descent
	if s == nil {
		return
	}
	c.count("MaxIterations", &s.MaxIterations, 0, 1, 100_000_000)
	c.count("Patience", &s.Patience, 0, 1, math.MaxInt)
	if r.step != nil {
		c.amount("Step", r.step, 0, false)
		c.amount("Holdout", &s.Holdout, 0, true)
	} else {
		c.amount("Mu", r.mu, 0, false)
		c.amount("Holdout", &s.Holdout, defaultHoldoutLM, true)
	}
	c.require(s.Holdout <= 0.5, "Holdout", s.Holdout, "at most 0.5")
	c.require(!s.AllWeights || r.layer.Activation <= Sine, "Activation", r.layer.Activation, "Sigmoid, Tanh, ReLU or Sine to train all weights")
}
