package train

import (
	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/sparsemodel"
)

// widenings compares the errors of a backtest with the intervals that a solution's own held-out rows
// give, for each target. There are none unless some rows were held out.
func (m Refined) widenings(r *run, columns []refine.Column, s *solution, b *backtest) (list []sparsemodel.Widening, err error) {
	later, _ := b.at(s.point)
	span, known := b.span, b.span.Within(later.X)
	horizon := span.End() - b.cut
	if !(horizon > 0) {
		return nil, nil
	}
	if m.series != nil {
		known = m.series.Forecastable(later.X)
	}
	for k := range r.schema.Targets {
		rows, _ := r.heldRows(s.held, k, dense.Indexes(s.held.Len()))
		spread, ok, err := interval.Fit(r.ctx, r.Input.Group, rows)
		if err != nil || !ok {
			return nil, err
		}
		rows, places := r.heldRows(later, k, known)
		distances := make([]float64, len(rows))
		for n, place := range places {
			distances[n] = (dense.Row(later.X, known[place])[span.TimeCell] - b.cut) / horizon
		}
		start, growth, err := spread.Widening(r.ctx, r.Input.Group, rows, distances, m.series != nil)
		if err != nil {
			return nil, err
		}
		list = append(list, sparsemodel.Widening{
			Feature: columns[span.TimeCell].Order, Last: span.End(), Start: start, Growth: growth, Horizon: horizon,
		})
	}
	return list, nil
}

// A widened network has intervals that widen past its last date.
type widened struct {
	network
	widenings []sparsemodel.Widening
}

func (w widened) spec() sparsemodel.Spec {
	spec := w.network.spec()
	spec.Widenings = w.widenings
	return spec
}
