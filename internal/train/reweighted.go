package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/method/drawn/solver"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
)

// Reweighted is WR-ELM: the squared loss, on rows whose outliers are weighted down.
type Reweighted struct{ Drawn }

func (Reweighted) needs(survey.Input, int) needs {
	return needs{sample: math.MaxInt, allRows: "the reweighted loss", oneRank: errOneRank, resistant: true}
}

func (m Reweighted) fit(r *run) (*solution, error) {
	set, err := m.prepare(r)
	if err != nil {
		return nil, err
	}
	clean, _, err := reweight(r, set, m.Space, !m.Prunes)
	if err != nil {
		return nil, err
	}
	c, err := tune.Search(r.ctx, clean, m.Space)
	if err != nil {
		return nil, err
	}
	s, err := m.solve(r, c)
	if err == nil && r.schema.Task() == table.Regression {
		s.restoreWeights(set.Sample)
	}
	return s, err
}

// restoreWeights gives the held-out rows their own weights again, since an interval must hold outliers too.
func (s *solution) restoreWeights(rows survey.Block) {
	weights := make(map[int]float64, rows.Len())
	for i, index := range rows.Index {
		weights[index] = rows.W[i]
	}
	for _, c := range append(s.path, s.candidate) {
		c.held.W = make([]float64, c.held.Len())
		for i, index := range c.held.Index {
			c.held.W[i] = weights[index]
		}
	}
}

// reweight returns the rows with outliers weighted down by ridge fits, and the
// standard deviation of the other rows' residuals. ridgeC tells that the space's C
// is a ridge fit's.
func reweight(r *run, set *survey.Set, pilot tune.Space, ridgeC bool) (clean *survey.Set, deviation float64, err error) {
	// Outliers bend the first fit, so the weights are found again from fits that
	// they bend less.
	const rounds = 3
	pilot.Lambda1s, pilot.Budget = []float64{0}, 0
	if !ridgeC {
		pilot.Cs, pilot.Lambda2 = nil, 1
	}
	clean = set
	for range rounds {
		c, err := tune.Search(r.ctx, clean, pilot)
		if err != nil {
			return nil, 0, err
		}
		p, err := c.Problem(r.ctx)
		if err != nil {
			return nil, 0, err
		}
		ridge, err := optim.Ridge(p, c.Penalty.C)
		if err != nil {
			return nil, 0, err
		}
		residuals := c.Hidden.Scores(ridge, set.Sample)
		floats.Sub(residuals.Data, set.Sample.T.Data)
		rows := set.Sample
		if set.Schema.Task() == table.MultiLabel {
			rows.W = solver.LabelOutlierWeights(dense.Transpose(residuals), rows)
		} else {
			rows.W = solver.OutlierWeights(dense.Transpose(residuals), rows, len(set.Schema.Classes))
		}
		clean, deviation = set.Of(rows), max(math.Sqrt(c.Score.Loss), 1e-6)
	}
	return clean, deviation, nil
}
