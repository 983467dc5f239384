package tune

import (
	"math"
	"testing"

	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

func TestWalkFindsTheVertexOfAParabola(t *testing.T) {
	for _, least := range []float64{0.3, 1, 21} {
		got, err := walk(1, 2, -5, 8, func(v float64) (float64, error) { return 1 + math.Pow(math.Log(v/least), 2), nil })
		if err != nil || math.Abs(got/least-1) > 1e-9 {
			t.Errorf("got %v (%v), want %v", got, err, least)
		}
	}
	if got, _ := walk(1, 2, -5, 3, func(v float64) (float64, error) { return 1 / v, nil }); got != 8 {
		t.Errorf("a falling loss ends at %v, want the bound 8", got)
	}
}

func TestParsimonyTradesLossForNeurons(t *testing.T) {
	var points []Point
	for i, loss := range []float64{2, 1.1, 1.015, 1, 1.01} {
		points = append(points, Point{Score: survey.Score{Loss: loss}, neurons: i})
	}
	for parsimony, want := range map[float64]int{0: 3, 1: 2, 6: 1, 100: 0} {
		if got := (&search{Space: Space{Parsimony: parsimony}}).pick(points); got != want {
			t.Errorf("Parsimony %v picks point %d, want %d", parsimony, got, want)
		}
	}
}

func TestSearchBeatsPoorSettings(t *testing.T) {
	set := surveytest.Set(t, surveytest.Input(400, false), 400)
	space := Space{Layers: layer.Random{Count: 150, Standardised: true}.Family(set, 2), Lambda2: 0.1}
	free := surveytest.Must(Search(t.Context(), set, space))
	if point := free.Path[free.Chosen]; free.Score.Figure > 0.15 || point.Penalty != free.Penalty || point.Score != free.Score {
		t.Errorf("for noise of 0.1 the choice scores %+v, at the point %+v", free.Score, point)
	}
	space.Scales, space.Cs, space.Lambda1s = []float64{free.Scale, 300}, []float64{1e-4, free.Penalty.C}, []float64{0}
	if c := surveytest.Must(Search(t.Context(), set, space)); c.Scale != free.Scale || c.Penalty.C != free.Penalty.C || c.Path != nil {
		t.Errorf("from the lists it chose the scale %v and %+v", c.Scale, c.Penalty)
	}
}
