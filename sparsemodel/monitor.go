package sparsemodel

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/assess/drift"
)

// A Monitor compares the rows that a model is given with those that it was trained on. It is
// safe for concurrent use, and its memory does not grow with the rows.
type Monitor struct {
	model *Model

	mu       sync.Mutex
	later    drift.Baseline
	examples [][]float64 // a uniform sample of the rows
	random   *rand.Rand
}

// monitorExamples are enough to rank the features by their effects.
const monitorExamples = 48

// NewMonitor returns a monitor without rows. For each period that is to be judged alone, make
// a new one. It is an error if the model has no [Baseline].
func NewMonitor(m *Model) (*Monitor, error) {
	switch {
	case m.empty():
		return nil, errEmpty
	case m.spec.Baseline.IsZero():
		return nil, errors.New("sparsemodel: the model has no shares of its training rows to measure drift from: " +
			"it is from an earlier release, from an update, or of over 4096 columns; train it anew")
	}
	return &Monitor{model: m, later: m.spec.Baseline.Empty(), random: rand.New(rand.NewPCG(1, 1))}, nil
}

// Add predicts a row, and counts its cells and its scores. A row that the model refuses is an
// error, and is not counted. A NaN is a blank, unless it is [Model.Unseen].
func (w *Monitor) Add(row []float64) error {
	m := w.model
	scores := make([]float64, m.Outputs())
	if err := m.Scores(scores, row); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for j := range w.later.Features {
		w.later.Features[j].Add(drift.Cell(m, j, row[j]))
	}
	predicted := drift.Predicted(scores, len(m.spec.Classes))
	for k := range w.later.Predictions {
		w.later.Predictions[k].Add(predicted[k])
	}
	w.later.Rows++
	if len(w.examples) < monitorExamples {
		w.examples = append(w.examples, slices.Clone(row))
	} else if slot := w.random.IntN(w.later.Rows); slot < monitorExamples {
		w.examples[slot] = slices.Clone(row)
	}
	return nil
}

// Drift tells how far some rows are from those of training.
type Drift struct {
	// Rows counts them, and TrainingRows the sample of training that they are compared with.
	Rows, TrainingRows int
	// Drifted tells that some column or prediction has.
	Drifted bool
	// Columns has each feature: those that have drifted, and then the others, each by their Impact.
	Columns []ColumnDrift
	// Predictions has each target's scores, or the classes if there are more than two.
	Predictions []ColumnDrift
}

// A ColumnDrift tells how far one column is from training.
type ColumnDrift struct {
	Name string
	// Drifted tells that one of the three measures below differs by much, and by more than chance.
	// Causes names those: "distribution", "blanks" or "unseen". Later dates are no drift.
	Drifted bool
	Causes  []string
	// Distance is the share of the known values that would have to move to another of about
	// ten bins, for their distribution to be training's.
	Distance float64
	// Blank and Unseen are the shares of missing cells, and of categories that the model does not know.
	Blank, TrainingBlank, Unseen, TrainingUnseen float64
	// Impact is the share of all cells that would have to change, times the feature's share of the
	// effects in [Model.Explain].
	Impact float64
}

// Report compares the rows so far with training.
func (w *Monitor) Report() (*Drift, error) {
	w.mu.Lock()
	later, examples := w.later.Clone(), slices.Clone(w.examples)
	w.mu.Unlock()
	if later.Rows == 0 {
		return nil, errors.New("sparsemodel: there are no rows to compare with training")
	}
	m, trained := w.model, &w.model.spec.Baseline
	reliance := m.reliance(examples)
	d, columns := &Drift{Rows: later.Rows, TrainingRows: trained.Rows}, len(trained.Features)+len(trained.Predictions)
	for j, f := range m.fields {
		kind := drift.Feature
		switch {
		case !f.reading.Dates.IsZero() && !f.reading.Dates.IsClock():
			kind = drift.Date
		case f.scorer != nil:
			kind = drift.Code
		}
		shift := drift.Compare(trained.Features[j], later.Features[j], columns, kind)
		d.Columns = append(d.Columns, d.column(f.name, shift, reliance[j]))
	}
	for k := range trained.Predictions {
		d.Predictions = append(d.Predictions, d.column(m.spec.Targets[k], drift.Compare(trained.Predictions[k], later.Predictions[k], columns, drift.Prediction), 1))
	}
	slices.SortStableFunc(d.Columns, func(a, b ColumnDrift) int {
		return cmp.Or(cmp.Compare(min(len(b.Causes), 1), min(len(a.Causes), 1)), cmp.Compare(b.Impact, a.Impact))
	})
	return d, nil
}

func (d *Drift) column(name string, s drift.Shift, reliance float64) ColumnDrift {
	c := ColumnDrift{
		Name: name, Causes: s.Causes, Drifted: len(s.Causes) > 0, Distance: s.Distance, Impact: reliance * s.Moved,
		TrainingBlank: s.Blank[0], Blank: s.Blank[1], TrainingUnseen: s.Unseen[0], Unseen: s.Unseen[1],
	}
	d.Drifted = d.Drifted || c.Drifted
	return c
}

// reliance returns each feature's share of the effects on the scores. A column that has gone
// blank has none in later rows, so it also explains them with cells drawn from the baseline.
func (m *Model) reliance(examples [][]float64) []float64 {
	n, random := len(m.fields), rand.New(rand.NewPCG(1, 2))
	later, trained, effects := make([]float64, n), make([]float64, n), make([]float64, n)
	add := func(sums, row []float64, output int) {
		if m.Explain(effects, row, output) == nil { // A drawn row need not be one that the model takes.
			for j, effect := range effects {
				sums[j] += math.Abs(effect)
			}
		}
	}
	for i := range monitorExamples {
		row := slices.Clone(examples[i%len(examples)])
		add(later, row, i%m.Outputs())
		for j, bins := range m.spec.Baseline.Features {
			if v := bins.Draw(random.Float64()); !math.IsNaN(v) {
				row[j] = v
			}
		}
		add(trained, row, i%m.Outputs())
	}
	for j := range trained {
		trained[j] = max(trained[j], later[j])
	}
	if total := floats.Sum(trained); total > 0 && !math.IsInf(total, 0) {
		floats.Scale(1/total, trained)
		return trained
	}
	return make([]float64, n)
}
