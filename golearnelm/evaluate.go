package golearnelm

import (
	"errors"
	"math"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/sparsemodel"
)

// Figures measure predictions, as scikit-learn's functions do. Those of the other
// task are zero, and one that is undefined is NaN. Every row counts once.
type Figures struct {
	// Accuracy is the share of the labels that are right.
	Accuracy float64
	// AUC, the area under the ROC curve, and AveragePrecision are those of the
	// positive class of two. With more, they are the means over each class against
	// the rest.
	AUC, AveragePrecision float64
	// LogLoss is the mean of −ln p, for the probability p of the true class.
	LogLoss float64
	// Brier is the mean of the squared errors of the probabilities, summed over the
	// classes. With two, it is that of one class.
	Brier float64
	// MicroF1, MacroF1 and HammingLoss are for several labels in a row. Accuracy is then
	// the share of the rows with all of them right, and the figures above are means over
	// the labels.
	MicroF1, MacroF1, HammingLoss float64
	// RMSE, MAE and R2 are those of the functions of those names.
	RMSE, MAE, R2 float64
}

// An Evaluation compares predictions with the truth.
type Evaluation struct {
	// Rows is the number of rows compared.
	Rows int
	Figures
	// Baseline is what a constant scores on those rows: the commonest class, with
	// the classes' shares as its probabilities, no label at all, or each target's mean.
	Baseline Figures
	// Curves has those of the positive class of two, which is the second unless
	// training named the first, or else those of each class that has rows.
	Curves []Curves
}

// Curves describe the probabilities of one class against the rest.
type Curves struct {
	Class string
	// Points trace the ROC and precision-recall curves, from the highest threshold
	// down. They are thinned to about 2000.
	Points []OperatingPoint
	// Calibration has a bin for each tenth of the probabilities that has rows.
	Calibration []Bin
}

// An OperatingPoint is what comes of predicting a class for the rows whose
// probability of it is at least Threshold.
type OperatingPoint struct{ Threshold, Precision, Recall, FalsePositiveRate float64 }

// A Bin is some rows of similar probability.
type Bin struct {
	Rows int
	// Predicted is their mean probability of a class, and Observed the share that has it.
	Predicted, Observed float64
}

// Evaluate scores a model on the rows of a grid that have its targets.
func Evaluate(m *sparsemodel.Model, g base.FixedDataGrid) (*Evaluation, error) {
	e, err := evaluate(m, g)
	return e, prefixed(err)
}

func evaluate(m *sparsemodel.Model, g base.FixedDataGrid) (*Evaluation, error) {
	s, err := newTestSet(m, g)
	if err != nil {
		return nil, err
	}
	if m.MultiLabel() {
		probabilities, err := s.apply(s.table, s.rows, chances)
		if err != nil {
			return nil, err
		}
		return evaluateLabels(s.numbers, probabilities), nil
	}
	scores, err := s.apply(s.table, s.rows, rawScores)
	if err != nil {
		return nil, err
	}
	classes := m.Classes()
	if len(classes) == 0 {
		return evaluateNumbers(s.numbers, scores), nil
	}
	probabilities, err := s.apply(s.table, s.rows, chances)
	if err != nil {
		return nil, err
	}
	positive, _ := m.Threshold()
	return evaluateClasses(classes, positive, s.labels, decide(m, scores), probabilities), nil
}

// A testSet is the rows of a table that have a model's targets.
type testSet struct {
	*fitted
	table   table.Table
	rows    []int
	numbers dense.Matrix // a regressor's targets, or the signs of several labels
	labels  []string     // a classifier's
}

func newTestSet(m *sparsemodel.Model, g base.FixedDataGrid) (*testSet, error) {
	if len(m.Targets()) == 0 {
		return nil, ErrNotFitted
	}
	t, err := grid.New(g)
	if err != nil {
		return nil, err
	}
	s, classify := &testSet{fitted: newFitted(train.Loaded(m), false), table: t}, len(m.Classes()) > 0
	var targets []table.Column
	for _, name := range m.Targets() {
		targets = append(targets, table.Column{Name: name})
	}
	if j := slices.IndexFunc(t.Columns(), func(c table.Column) bool { return c.Name == targets[0].Name }); classify && j >= 0 {
		targets[0] = t.Columns()[j]
	}
	read, err := table.SelectSigns(t, targets, len(m.YesNo()))
	if err != nil {
		return nil, err
	}
	var numbers []float64
	cells, labelOf := make([]float64, len(targets)), labeller(m)
	for i := range t.Rows() {
		if err := read(cells, i); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(cells, math.IsNaN) {
			continue
		}
		if classify {
			label, ok := labelOf(targets[0].Text(cells[0]))
			if !ok {
				continue
			}
			s.labels = append(s.labels, label)
		}
		s.rows, numbers = append(s.rows, i), append(numbers, cells...)
	}
	if len(s.rows) == 0 {
		return nil, errors.New("no row has a value for the target")
	}
	s.numbers = dense.Over(numbers, len(s.rows), len(targets))
	return s, nil
}

// labeller returns the function that spells a true label as the model does, and reports
// whether it is one at all, and no word for a missing value.
func labeller(m *sparsemodel.Model) func(text string) (label string, ok bool) {
	classes := m.Classes()
	known, reading := cell.NewCategories(classes), cell.Reading{Missing: m.Reading().Missing}
	return func(text string) (string, bool) {
		k, unseen := reading.Category(known, text)
		if math.IsNaN(k) {
			return text, unseen
		}
		return classes[int(k)], true
	}
}

// decide returns the label for each row of a classifier's scores.
func decide(m *sparsemodel.Model, scores dense.Matrix) []string {
	classes, labels := m.Classes(), make([]string, scores.Rows)
	for i := range labels {
		labels[i] = classes[m.Decide(dense.Row(scores, i))]
	}
	return labels
}

func evaluateNumbers(actual, predicted dense.Matrix) *Evaluation {
	figures := func(e metric.Errors) Figures { return Figures{RMSE: e.RMSE, MAE: e.MAE, R2: e.R2} }
	targets := metric.Compare(actual, predicted)
	return &Evaluation{Rows: actual.Rows, Figures: figures(metric.Summarise(targets...)), Baseline: figures(metric.Baseline(targets...))}
}

func evaluateClasses(classes []string, positive string, actual, predicted []string, probabilities dense.Matrix) *Evaluation {
	figures := func(accuracy float64, f metric.Figures) Figures {
		return Figures{Accuracy: accuracy, AUC: f.AUC, AveragePrecision: f.AveragePrecision, LogLoss: f.LogLoss, Brier: f.Brier}
	}
	tally := metric.NewClassification(classes, positive)
	for i, label := range actual {
		tally.Add(label, predicted[i], dense.Row(probabilities, i))
	}
	c, p := tally.Confusion, tally.Probabilities
	e := &Evaluation{Rows: c.Rows, Figures: figures(c.Accuracy(), p.Figures()), Baseline: figures(c.Commonest(), p.Baseline())}
	for ranking := range p.Rankings() {
		curves := Curves{Class: classes[ranking.Class]}
		for _, point := range ranking.Curve() {
			curves.Points = append(curves.Points, OperatingPoint(point))
		}
		for _, bin := range ranking.Calibration() {
			curves.Calibration = append(curves.Calibration, Bin(bin))
		}
		e.Curves = append(e.Curves, curves)
	}
	return e
}
