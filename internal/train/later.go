package train

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/series"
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
	// span, if not nil, is that of all rows, and cut the time at which these start.
	span *series.Span
	cut  float64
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
	return &backtest{rows: job.Set.Sample.Pick(result.Held), path: result.Path}, nil
}

// backtestHorizon holds out the latest horizon of a span.
func (m Refined) backtestHorizon(r *run, job refine.Job, span *series.Span) (*backtest, error) {
	plan := split.Plan{Folds: slices.Repeat([]int{split.NoFold}, job.Set.Sample.Len()), Count: 1, Forecast: true}
	for i := range plan.Folds {
		if dense.Row(job.Set.Sample.X, i)[span.TimeCell] > span.Cut() {
			plan.Folds[i] = 0
		}
	}
	job.Columns = slices.Clone(job.Columns)
	job.Columns[span.TimeCell].Until = new(span.Cut())
	b, err := m.backtest(r, job, plan)
	if err != nil {
		return nil, err
	}
	b.span, b.cut = span, span.Cut()
	return b, nil
}

// within returns the backtest of one process as the end of a span.
func (b backtest) within(span *series.Span) *backtest {
	b.span, b.cut = span, span.End()
	for _, i := range span.Within(b.rows.X) {
		b.cut = min(b.cut, dense.Row(b.rows.X, i)[span.TimeCell])
	}
	return &b
}

// at returns the rows with the scores of the i'th size of the layer, or of the largest.
func (b *backtest) at(i int) (held *survey.HeldOut, loss float64) {
	p := b.path[min(i, len(b.path)-1)]
	return &survey.HeldOut{Block: b.rows, Scores: p.HeldScores}, p.Loss
}

// An outlook is what is known of later rows. Either backtest may be nil, and they may be the same.
type outlook struct {
	// scoring gives the score to report, and widening tells how intervals widen past the last time.
	scoring, widening *backtest
}

// lookAhead returns the method with the levels of the job's series, if those predict the latest rows
// better. Their backtest then gives the score. Without levels, an input that is split by time
// is judged on its last period, and so are its intervals.
func (m Refined) lookAhead(r *run, job refine.Job, periods []int) (Refined, outlook, error) {
	m, b, err := m.trySeries(r, job)
	o := outlook{widening: b}
	if m.series != nil {
		o.scoring = b
	}
	if err != nil || m.series != nil || periods == nil {
		return m, o, err
	}
	if plan := split.Given(dense.Pick(periods, job.Set.Sample.Index), 1); plan.Count > 0 {
		o.scoring, err = m.backtest(r, job, plan)
	}
	if o.scoring != nil && b != nil {
		o.widening = o.scoring.within(b.span)
	}
	return m, o, err
}

// judgeLater scores a solution's candidates on later rows, unless the user gave other folds. Where
// intervals can widen, they come from the rows that were held out at random, which are more and
// of all seasons. Otherwise they come from the rows that give the score.
func (m Refined) judgeLater(r *run, job refine.Job, s *solution, o outlook) (err error) {
	s.judgedLater = o.scoring != nil
	var widenings []sparsemodel.Widening
	if o.widening != nil && s.held != nil {
		widenings, err = m.widenings(r, job.Columns, s, o.widening)
	}
	for i, c := range s.path {
		random := c.held
		if err == nil && o.scoring != nil && job.Set.Folds == nil {
			later, loss := o.scoring.at(i)
			err = r.judge(c, job.Set, later, loss)
		}
		if widenings != nil {
			c.held, c.network = random, widened{c.network, widenings}
		}
	}
	return err
}
