package train

import (
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/sparsemodel"
)

// A refined layer always trains on rows that are held out at random, since scouts that must predict
// a later period stop early, and know nothing of it. Further scouts tell how it will do on later rows.

// A backtest is the latest rows, and what scouts that trained on the earlier ones predict for them.
type backtest struct {
	rows survey.Block
	path []refine.Point
}

// backtest runs the scouts of a job alone, on a plan that holds out the latest rows.
func (m Refined) backtest(r *run, job refine.Job, plan split.Plan) (*backtest, error) {
	job.Set, job.Plan, job.ScoutsOnly = job.Set.Samples(), plan, true
	unreported := *r
	unreported.report = Report{}
	result, _, err := m.train(&unreported, job)
	if err != nil {
		return nil, err
	}
	return &backtest{job.Set.Sample.Pick(result.Held), result.Path}, nil
}

// at returns the rows with the scores of the i'th size of the layer, or of the largest.
func (b *backtest) at(i int) (held *survey.HeldOut, loss float64) {
	p := b.path[min(i, len(b.path)-1)]
	return &survey.HeldOut{Block: b.rows, Scores: p.HeldScores}, p.Loss
}

// lookAhead returns the method with the levels of the job's series, if those predict the latest rows
// better, and their backtest. Otherwise, if the input is split by time, the backtest is of the last
// of its periods.
func (m Refined) lookAhead(r *run, job refine.Job, periods []int) (Refined, *backtest, error) {
	m, b, err := m.trySeries(r, job)
	if err != nil || b != nil || periods == nil {
		return m, b, err
	}
	plan := split.Given(dense.Pick(periods, job.Set.Sample.Index), 1)
	if plan.Count == 0 {
		return m, nil, nil
	}
	b, err = m.backtest(r, job, plan)
	return m, b, err
}

// judgeLater scores a solution's candidates on a backtest, if there is one and the user gave no
// other folds. Intervals are measured on it too. But with levels they come from the rows that were
// held out at random, which are more and of all seasons, and the backtest tells how they widen.
func (m Refined) judgeLater(r *run, job refine.Job, s *solution, b *backtest) (err error) {
	if b == nil {
		return nil
	}
	s.judgedLater = true
	var widenings []sparsemodel.Widening
	if m.series != nil && s.held != nil {
		later, _ := b.at(s.point)
		widenings, err = m.widenings(r, job.Columns, s.held, later)
	}
	for i, c := range s.path {
		random := c.held
		if later, loss := b.at(i); err == nil && job.Set.Folds == nil {
			err = r.judge(c, job.Set, later, loss)
		}
		if widenings != nil {
			c.held, c.network = random, widened{c.network, widenings}
		}
	}
	return err
}

// A widened network has levels, and intervals that widen past their last date.
type widened struct {
	network
	widenings []sparsemodel.Widening
}

func (w widened) spec() sparsemodel.Spec {
	spec := w.network.spec()
	spec.Widenings = w.widenings
	return spec
}
