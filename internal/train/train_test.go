package train

import (
	"math"
	"strings"
	"testing"

	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey/surveytest"
	"github.com/golearnelm/elm/parallel"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ridge(c float64) Drawn {
	space := tune.Space{Scales: []float64{0.8}, Cs: []float64{c}, Lambda1s: []float64{0}, Lambda2: 1}
	return Drawn{Layer: layer.Random{Count: 120, Standardised: true}, Space: space}
}

func job(m Method, rows int, classify bool) Job {
	return Job{Method: m, Input: surveytest.Input(rows, classify), Rules: surveytest.Rules, MaxMemory: 1 << 30, Record: Record{}}
}

func methods() []Method {
	kernel, few := ridge(100), ridge(1e50)
	few.Layer = layer.Random{Count: 40, Standardised: true}
	kernel.Layer, kernel.Scales = layer.Kernel{}, []float64{0.1}
	return []Method{
		LeastSquares{ridge(100)}, MinNorm{few}, Reweighted{ridge(100)}, Absolute{ridge(10)}, Kernel{kernel},
		Sharded{Drawn: ridge(100), Shards: 3, Launch: parallel.Run}, Descent{Drawn: ridge(1), Marquardt: true},
	}
}

func TestEveryMethodLearnsTheTarget(t *testing.T) {
	for _, m := range methods() {
		f, err := job(m, 300, false).Fit(t.Context())
		check(t, err)
		got := []float64{0}
		check(t, f.Model.Scores(got, []float64{1, -0.5, 0, 0}))
		if want := math.Sin(1) - 0.25; math.Abs(got[0]-want) > 0.1 || f.Report.Rows != 300 {
			t.Errorf("%T predicts %v, want %v, from %d rows", m, got[0], want, f.Report.Rows)
		}
	}
}

func TestEveryMethodPlansItsMemory(t *testing.T) {
	for _, m := range methods() {
		j := job(m, 300, true)
		j.MaxMemory = 40 * 40 * 8
		if _, err := j.Fit(t.Context()); err == nil || !strings.Contains(err.Error(), "raise MaxMemory") {
			t.Errorf("%T gives the error %v", m, err)
		}
	}
}
