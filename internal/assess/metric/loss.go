package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/objective"
)

// A Loss is what a regressor was trained on, if that is not the squared error. It is then judged
// by it. The zero Loss stands for all other models.
type Loss struct {
	// Name is for people.
	Name string
	// Exposure names the column by which the baseline's rate is multiplied, if there is one.
	Exposure string

	// The figure is factor times the value of the objective.
	objective objective.Objective
	factor    float64
}

// LossOf returns the loss that a refined model's settings record.
func LossOf(settings map[string]string) Loss {
	if settings["method"] != "refined" {
		return Loss{}
	}
	// A setting that is absent or unreadable gives 0, which no loss takes.
	power, _ := strconv.ParseFloat(settings["tweedie_power"], 64)
	level, _ := strconv.ParseFloat(settings["quantile"], 64)
	switch loss, exposure := settings["loss"], settings["exposure_column"]; {
	case loss == "poisson":
		return Loss{"Poisson deviance", exposure, objective.Tweedie{Power: 1}, 1}
	case loss == "tweedie" && 1 <= power && power < 2:
		return Loss{fmt.Sprintf("Tweedie deviance at %v", power), exposure, objective.Tweedie{Power: power}, 1}
	case loss == "quantile" && 0 < level && level < 1:
		return Loss{fmt.Sprintf("pinball loss at %v", level), exposure, objective.Quantile{Level: level}, 0.5}
	case loss == "absolute":
		return Loss{"absolute error", exposure, objective.Quantile{Level: 0.5}, 1}
	}
	return Loss{}
}

// IsZero reports whether the model has no loss of its own.
func (l Loss) IsZero() bool { return l.objective == nil }

// Of returns a row's loss, as the mean over its targets.
func (l Loss) Of(actual, predicted []float64) float64 {
	return l.factor * l.objective.Value(predicted, actual) / float64(len(actual))
}

// read completes the truth of a table that follows so many rows with its exposures, and refuses
// a target that the loss is not defined for.
func (l Loss) read(truth *Truth, t table.Table, targets []string, before int) error {
	if _, ok := l.objective.(objective.Tweedie); ok {
		for _, i := range truth.Counted() {
			row := dense.Row(truth.Numbers, i)
			if k := slices.IndexFunc(row, func(y float64) bool { return y < 0 }); k >= 0 {
				return fmt.Errorf("row %d, column %q: the target is %v, but the %s takes no negative count or amount", before+i+1, targets[k], row[k], l.Name)
			}
		}
	}
	if l.Exposure == "" {
		return nil
	}
	read, err := table.Select(t, []table.Column{{Name: l.Exposure}})
	truth.Exposures = make([]float64, t.Rows())
	for i := 0; i < t.Rows() && err == nil; i++ {
		err = read(truth.Exposures[i:i+1], i)
	}
	return err
}

// losses sums up a model's own loss. The zero value is empty.
type losses struct {
	sum, weight float64
	rows        sample // of the weight, the exposure and the targets
}

func (s *losses) add(l Loss, truth Truth, i int, predicted []float64) {
	actual, weight, exposure := dense.Row(truth.Numbers, i), truth.Weights[i], 1.0
	if truth.Exposures != nil {
		exposure = truth.Exposures[i]
	}
	s.sum, s.weight = s.sum+weight*l.Of(actual, predicted), s.weight+weight
	s.rows.add(residualRoom, append([]float64{weight, exposure}, actual...)...)
}

// OwnLoss returns the mean of the goal's loss, and that of a constant rate: the mean or the
// quantile of these rows. Past about a million rows, the latter is that of a sample.
func (t *Tally) OwnLoss() (model, baseline float64) {
	rows := slices.Collect(slices.Chunk(t.losses.rows.cells, 2+len(t.Targets)))
	if len(rows) == 0 {
		return math.NaN(), math.NaN()
	}
	rates, predicted := make([]float64, len(t.Targets)), make([]float64, len(t.Targets))
	for k := range rates {
		var values, weights []float64
		for _, row := range rows {
			values, weights = append(values, row[2+k]/row[1]), append(weights, row[0]*row[1])
		}
		rates[k] = stat.Mean(values, weights)
		if q, ok := t.Loss.objective.(objective.Quantile); ok {
			stat.SortWeighted(values, weights)
			rates[k] = stat.Quantile(q.Level, stat.Empirical, values, weights)
		}
	}
	var weight float64
	for _, row := range rows {
		baseline, weight = baseline+row[0]*t.Loss.Of(row[2:], floats.ScaleTo(predicted, row[1], rates)), weight+row[0]
	}
	return t.Score(), baseline / weight
}
