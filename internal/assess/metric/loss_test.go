package metric

import (
	"math"
	"strings"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

func exposedRows(cells ...float64) table.Table {
	return table.Memory{Header: []table.Column{{Name: "years"}, {Name: "y", Target: true}, {Name: "(weight)"}}, Cells: dense.Over(cells, len(cells)/3, 3)}
}

func goalWith(loss string) Goal {
	settings := map[string]string{"method": "refined", "loss": loss, "exposure_column": "years", "tweedie_power": "1.3", "quantile": "0.8"}
	return Goal{Task: table.Regression, Targets: []string{"y"}, Loss: LossOf(settings)}
}

// The figures are from scikit-learn's mean_tweedie_deviance, mean_pinball_loss and mean_absolute_error.
func TestOwnLossesAgreeWithScikitLearn(t *testing.T) {
	rows, predicted := exposedRows(1, 0, 1, 2, 3, 2, 0.5, 4, 1, 4, 1, 3), dense.Over([]float64{0.5, 2, 3, 1.5}, 4, 1)
	for loss, want := range map[string][2]float64{
		"poisson":  {0.390606746895, 2.98741243917},
		"tweedie":  {0.452338119731, 2.95633629397},
		"quantile": {0.4, 0.842857142857},
		"absolute": {0.714285714286, 1.30357142857},
	} {
		tally := NewTally(goalWith(loss))
		truth, _, err := tally.Read(rows, 0, nil)
		if err != nil {
			t.Fatal(err)
		}
		tally.Add(truth, Predictions{Numbers: predicted})
		if model, baseline := tally.OwnLoss(); math.Abs(model-want[0]) > 1e-9 || math.Abs(baseline-want[1]) > 1e-9 {
			t.Errorf("%s: the model has %v and the baseline %v, want %v", loss, model, baseline, want)
		}
	}
}

func TestADevianceRefusesANegativeTarget(t *testing.T) {
	_, _, err := goalWith("poisson").Read(exposedRows(1, 0, 1, 1, -2, 1), 10, nil)
	if err == nil || !strings.Contains(err.Error(), "row 12") {
		t.Errorf("got the error %v, want one that names row 12", err)
	}
}
