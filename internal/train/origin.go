package train

import (
	"math"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/assess/drift"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

// This file gives a model its origin, and the baseline against which drift is measured.

// version returns that of this module in the running program.
var version = sync.OnceValue(func() string {
	const module = "github.com/golearnelm/elm"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" && m.Replace == nil {
				return m.Version
			}
		}
	}
	return "(devel)"
})

// originOf returns the origin with a candidate's held-out figure.
func (a assembler) originOf(c *candidate) sparsemodel.Origin {
	o := a.origin
	if c.score.Rows > 0 && math.Abs(c.score.Figure) <= math.MaxFloat64 {
		o.HeldOut, o.HeldOutRows = c.score.Figure, c.score.Rows
	}
	return o
}

// baselineOf returns the baseline, without the predictions if they are another candidate's.
func (a assembler) baselineOf(c *candidate) drift.Baseline {
	b := a.baseline
	if c != a.watched {
		b.Predictions = nil
	}
	return b
}

// origin returns that of the run's models. An update has not seen the earlier rows, so it has no
// digest, and no checksum.
func (r *run) origin() (sparsemodel.Origin, error) {
	o := sparsemodel.Origin{Version: version(), Rows: r.report.Rows}
	if r.digest == nil {
		return o, nil
	}
	if err := r.digest.Finish(r.ctx); err != nil {
		return o, err
	}
	sum, err := survey.PooledSum(r.ctx, r.Input.Group, r.digest.Sum)
	o.Checksum = survey.Checksum(sum)
	return o, err
}

// modelWithBaseline makes a model twice: to find the assembler's baseline, and with it.
func (r *run) modelWithBaseline(a *assembler, c *candidate) (*sparsemodel.Model, error) {
	spec, err := a.spec(c)
	if err != nil {
		return nil, err
	}
	m, err := sparsemodel.New(spec)
	if err != nil || r.digest == nil || len(r.digest.Columns()) > survey.MaxSampledColumns {
		return m, err
	}
	a.watched = c
	if a.baseline, err = r.baseline(m); err != nil {
		return nil, err
	}
	spec.Baseline = a.baseline
	return sparsemodel.New(spec)
}

// predictedRows, for each rank, show the large shift that counts as drift in the predictions.
// More would be a tenth of the time of a fit with fixed settings.
const predictedRows = 512

// baseline counts the digest's sample as a model reads and predicts it. The bins are rank 0's,
// so the ranks share nothing else but counts.
func (r *run) baseline(m *sparsemodel.Model) (b drift.Baseline, err error) {
	share := float64(r.survey.Rows) / float64(r.survey.Total)
	sample, predicted := r.digest.Sample(share), int(math.Ceil(share*float64(predictedRows*r.Input.Group.Size())))
	cells, categories, err := watchedCells(m, sample, min(predicted, sample.Rows()))
	if err != nil {
		return b, err
	}
	bins := make([]drift.Bins, len(cells))
	parallel.For(len(cells), func(j int) {
		if len(categories[j]) == 0 {
			bins[j] = drift.ForNumbers(cells[j])
			return
		}
		if sample.Rows() == r.survey.Total {
			drift.LeaveOneOut(cells[j], categories[j])
		}
		bins[j] = drift.ForCategories(cells[j], categories[j])
	})
	features := len(m.Features())
	b = drift.Baseline{Rows: sample.Rows(), Features: bins[:features], Predictions: bins[features:]}
	err = r.count(&b, cells)
	return b, err
}

// watchedCells returns the cells of some rows in each column of a baseline, and its categories.
// Only so many of the first rows are predicted.
func watchedCells(m *sparsemodel.Model, t table.Table, predicted int) (cells [][]float64, categories [][]string, err error) {
	columns, classes := Columns(m), m.Classes()
	for _, c := range columns {
		categories, cells = append(categories, c.Categories), append(cells, make([]float64, t.Rows()))
	}
	if len(classes) > 2 {
		categories = append(categories, classes)
	} else {
		categories = append(categories, make([][]string, m.Outputs())...)
	}
	for len(cells) < len(categories) {
		cells = append(cells, slices.Repeat([]float64{math.NaN()}, predicted))
	}
	read, err := table.Select(t, columns)
	if err != nil {
		return nil, nil, err
	}
	return cells, categories, table.Chunks(t.Rows(), 128, func(_, lo, hi int) error {
		rows := dense.New(hi-lo, m.Width())
		for i := range rows.Rows {
			if err := read(dense.Row(rows, i), lo+i); err != nil {
				return err
			}
		}
		for j := range columns {
			column, scored := cells[j][lo:hi], m.Scored(j)
			for i := range column {
				column[i] = rows.Data[i*rows.Stride+j]
				if scored {
					column[i] = drift.Cell(m, j, column[i])
				}
			}
		}
		if n := min(hi, predicted) - lo; n > 0 {
			storePredictions(cells[len(columns):], lo, m, dense.Over(rows.Data[:n*rows.Stride], n, rows.Cols))
		}
		return nil
	})
}

// storePredictions writes those of some rows into the columns, from row lo on. Rows that the model
// refuses must not cost the fit, and are left blank.
func storePredictions(columns [][]float64, lo int, m *sparsemodel.Model, rows dense.Matrix) {
	scores, err := m.BatchScores(dense.Wrap(rows))
	if err != nil {
		return
	}
	classes := len(m.Classes())
	for i := range rows.Rows {
		for k, v := range drift.Predicted(scores.RawRowView(i), classes) {
			columns[k][lo+i] = v
		}
	}
}

// count fills the bins of rank 0 with the cells of all ranks.
func (r *run) count(b *drift.Baseline, cells [][]float64) error {
	group, rows := r.Input.Group, b.Rows
	if group.Size() > 1 {
		message, err := survey.FromFirstRank(r.ctx, group, wire.Encode(b.Layout))
		if err != nil {
			return err
		}
		*b = drift.Baseline{}
		if err := wire.Decode(message, b.Layout); err != nil {
			return err
		}
	}
	columns := b.Columns()
	parallel.For(len(columns), func(j int) { columns[j].AddAll(cells[j]) })
	counts, sums := b.Counts(), []float64{float64(rows)}
	for _, n := range counts {
		sums = append(sums, *n)
	}
	err := group.AllReduce(r.ctx, sums)
	b.Rows = int(sums[0])
	for i, n := range counts {
		*n = drift.Step * math.Round(sums[1+i]/drift.Step)
	}
	return err
}
