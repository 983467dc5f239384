package optim_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
)

// An oracle is a problem with answers from NumPy, SciPy and scikit-learn.
type oracle struct {
	optim.Penalty
	Name                  string
	H, T, Ridge, GRELM    table
	Weights               []float64
	MinNorm               table     `json:"min_norm"`
	MinNormDeficient      table     `json:"min_norm_first_two_columns_appended"`
	WeightedRidge         table     `json:"weighted_ridge"`
	Objective             float64   `json:"grelm_objective"`
	Neurons               int       `json:"grelm_neurons"`
	Lambda1Max            float64   `json:"lambda1_max"`
	ElasticNet            []float64 `json:"elastic_net"`
	ElasticNetIntercept   float64   `json:"elastic_net_intercept"`
	AbsoluteLossObjective float64   `json:"absolute_loss_objective"`
}

type table [][]float64

func (a table) dense() *mat.Dense {
	return generate(len(a), len(a[0]), func(i, j int) float64 { return a[i][j] })
}

func (o oracle) sample() sample { return sample{Rows: optim.Rows{H: o.H.dense(), T: o.T.dense()}} }

func oracles(t *testing.T) (all []oracle) {
	if err := json.Unmarshal(must(os.ReadFile("../testdata/solvers.json")), &all); err != nil || len(all) != 3 {
		t.Fatalf("%d oracles: %v", len(all), err)
	}
	return all
}

func eachOracle(t *testing.T, test func(t *testing.T, o oracle, problem form)) {
	for _, o := range oracles(t) {
		t.Run(o.Name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, problem form) { test(t, o, problem) })
		})
	}
}

// The gap bounds the square of the error in B, so B needs a tiny one.
var exact = optim.Settings{Tolerance: 1e-14}

func TestOracleMinNorm(t *testing.T) {
	for _, o := range oracles(t) {
		s := o.sample()
		same(t, o.Name, must(optim.MinNorm(blocks(s, 100), false)).B, o.MinNorm.dense(), 1e-6)
		s = s.on(append(upTo(len(o.H[0])), 0, 1))
		same(t, o.Name+" with repeated columns", must(optim.MinNorm(blocks(s, 7), false)).B, o.MinNormDeficient.dense(), 1e-6)
	}
}

func TestOracleRidge(t *testing.T) {
	eachOracle(t, func(t *testing.T, o oracle, problem form) {
		s := o.sample()
		same(t, "B", must(optim.Ridge(problem(s), o.C)).B, o.Ridge.dense(), 1e-9)
		s.Weights = o.Weights
		same(t, "the weighted B", must(optim.Ridge(problem(s), o.C)).B, o.WeightedRidge.dense(), 1e-9)
	})
}

func TestOracleGRELM(t *testing.T) {
	eachOracle(t, func(t *testing.T, o oracle, problem form) {
		p := problem(o.sample())
		r := must(optim.ADMM(t.Context(), p, o.Penalty, exact))
		same(t, "B", r.B, o.GRELM.dense(), 1e-6)
		near(t, "the objective", r.Objective, o.Objective, 1e-9)
		near(t, "the number of neurons", float64(len(r.Support())), float64(o.Neurons), 0)
		near(t, "Lambda1Max", p.Lambda1Max(o.C), o.Lambda1Max, 1e-12)
	})
}

func TestOracleConsensus(t *testing.T) {
	eachOracle(t, func(t *testing.T, o oracle, problem form) {
		for _, shards := range []int{1, 2, 4} {
			r := must(consensus(t.Context(), o.sample(), problem, shards, o.Penalty, optim.Settings{Tolerance: 1e-7}))[0]
			near(t, fmt.Sprintf("the objective on %d shards", shards), o.sample().objective(r, o.Penalty), o.Objective, 1e-6)
			if !r.Converged {
				t.Errorf("%d shards: a gap of %g after %d rounds", shards, r.Gap, r.Iterations)
			}
		}
	})
}

func TestOracleElasticNet(t *testing.T) {
	o := oracles(t)[2]
	eachForm(t, func(t *testing.T, problem form) {
		r := must(optim.ADMM(t.Context(), problem(sample{o.sample().Rows, true}), o.Penalty, exact))
		sameWeights(t, r, &optim.Result{B: vector(o.ElasticNet), Intercept: []float64{o.ElasticNetIntercept}}, 1e-6)
	})
}

func TestOracleAbsoluteLoss(t *testing.T) {
	o := oracles(t)[2]
	s, penalty := o.sample(), optim.Penalty{C: o.C, Lambda1: o.Lambda1}
	r := must(optim.Absolute(t.Context(), s.fromRows(), penalty, optim.Settings{Tolerance: 1e-6}))
	near(t, "the objective", s.absoluteObjective(r, penalty), o.AbsoluteLossObjective, 1e-6)
}
