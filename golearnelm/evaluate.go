package golearnelm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/sparsemodel"
)

// Figures measure predictions, as scikit-learn's functions do. Those of the other
// task are zero, and one that is undefined is NaN. A row of weight k counts as k
// copies of it.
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
	// Loss is the mean deviance, pinball loss or absolute error of a [RefinedRegressor] that was
	// trained on that, and is 0 for SquaredLoss. The baseline's is that of the rows' mean rate
	// or quantile, times any exposure.
	Loss float64
}

// An Evaluation compares predictions with the truth.
type Evaluation struct {
	// Rows is the number of rows compared, which are those of positive weight.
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

// Evaluate scores a model on the rows of a grid that have its targets. They are weighed
// by the model's [Settings.WeightColumn], if the grid has that.
func Evaluate(m *sparsemodel.Model, g base.FixedDataGrid) (*Evaluation, error) {
	return EvaluateOn(context.Background(), m, FromGrid(g))
}

// EvaluateOn is [Evaluate] for a grid, matrices or a stream, in memory that does not grow
// with the rows. Of the options, it heeds [WithWeights].
func EvaluateOn(ctx context.Context, m *sparsemodel.Model, data Data, options ...Option) (*Evaluation, error) {
	f, err := judged(m)
	if err != nil {
		return nil, err
	}
	tally := metric.NewTally(f.goal())
	err = f.eachTruth(ctx, data, collect(options), func(t table.Table, _ int, truth metric.Truth) error {
		rows := truth.Counted()
		predicted, err := f.predictions(t, rows)
		if err == nil {
			tally.Add(truth.Pick(rows), predicted)
		}
		return err
	})
	if err != nil {
		return nil, prefixed(err)
	}
	return newEvaluation(tally), nil
}

func judged(m *sparsemodel.Model) (*fitted, error) {
	if len(m.Targets()) == 0 {
		return nil, ErrNotFitted
	}
	return newFitted(train.Loaded(m), false), nil
}

func (f *fitted) goal() metric.Goal { return metric.GoalOf(f.Model, f.Model.Reading().Missing) }

// eachTruth calls do with each of the data's tables that has a row to judge, the number of
// rows before it, and its truth. It is an error if there is none.
func (f *fitted) eachTruth(ctx context.Context, data Data, o options, do func(t table.Table, before int, truth metric.Truth) error) error {
	var in survey.Input
	switch {
	case ctx == nil:
		return errNilContext
	case data.statistics != nil:
		return errors.New("statistics have no rows to judge a model on")
	}
	if err := data.read(&in, o); err != nil {
		return err
	}
	goal, rows, found := f.goal(), 0, false
	for t, err := range in.Source {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		truth, _, err := goal.Read(t, rows, o.weights)
		if err == nil && len(truth.Counted()) > 0 {
			found, err = true, do(t, rows, truth)
		}
		if err != nil {
			return err
		}
		rows += t.Rows()
	}
	if o.weights != nil && len(o.weights) != rows {
		return fmt.Errorf("there are %d weights for %d rows", len(o.weights), rows)
	}
	if !found {
		return errors.New("no row has a value for the target, and a positive weight")
	}
	return nil
}

// predictions returns the model's answers for the listed rows of a table.
func (f *fitted) predictions(t table.Table, rows []int) (p metric.Predictions, err error) {
	task := table.TaskOf(f.Model)
	p.Numbers, err = f.apply(t, rows, judgedOutput(task))
	if err != nil || task != table.Classification {
		return p, err
	}
	scores, err := f.apply(t, rows, rawScores)
	classes := f.Model.Classes()
	for i := range scores.Rows {
		p.Labels = append(p.Labels, classes[f.Model.Decide(dense.Row(scores, i))])
	}
	return p, err
}

// judgedOutput returns the numbers that are compared with the truth.
func judgedOutput(task table.Task) outputKind {
	if task == table.Regression {
		return rawScores
	}
	return chances
}

func newEvaluation(t *metric.Tally) *Evaluation {
	e := &Evaluation{Rows: t.Rows}
	switch t.Task {
	case table.Regression:
		e.Figures, e.Baseline = errorFigures(metric.Summarise(t.Residuals...)), errorFigures(metric.Baseline(t.Residuals...))
		if !t.Loss.IsZero() {
			e.Loss, e.Baseline.Loss = t.OwnLoss()
		}
	case table.MultiLabel:
		e.Figures, e.Baseline = labelFigures(t.Labels.Figures()), labelFigures(t.Labels.Baseline())
	case table.Classification:
		c, p := t.Confusion, t.Probabilities
		e.Figures, e.Baseline = classFigures(c.Accuracy(), p.Figures()), classFigures(c.Commonest(), p.Baseline())
		for ranking := range p.Rankings() {
			e.Curves = append(e.Curves, newCurves(t.Classes[ranking.Class], ranking))
		}
	}
	return e
}

func errorFigures(e metric.Errors) Figures { return Figures{RMSE: e.RMSE, MAE: e.MAE, R2: e.R2} }

func classFigures(accuracy float64, f metric.Figures) Figures {
	return Figures{Accuracy: accuracy, AUC: f.AUC, AveragePrecision: f.AveragePrecision, LogLoss: f.LogLoss, Brier: f.Brier}
}

func labelFigures(l metric.LabelFigures) Figures {
	f := classFigures(l.Exact, l.Figures)
	f.MicroF1, f.MacroF1, f.HammingLoss = l.MicroF1, l.MacroF1, l.HammingLoss
	return f
}

func newCurves(class string, ranking metric.Ranking) Curves {
	curves := Curves{Class: class}
	for _, point := range ranking.Curve() {
		curves.Points = append(curves.Points, OperatingPoint(point))
	}
	for _, bin := range ranking.Calibration() {
		curves.Calibration = append(curves.Calibration, Bin(bin))
	}
	return curves
}
