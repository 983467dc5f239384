package tune

import (
	"math"
	"testing"

	"github.com/golearnelm/elm/internal/method/drawn/layer"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
	"github.com/golearnelm/elm/optim"
)

// withTest returns a set of so many rows, and a function that gives a solution's loss
// on 5000 others.
func withTest(t *testing.T, rows int, classify bool) (*survey.Set, func(*Choice, *optim.Result) float64) {
	all := surveytest.Set(t, surveytest.Input(6000, classify), 6000)
	test := all.Sample.Slice(1000, 6000)
	return all.Of(all.Sample.Slice(0, rows)), func(c *Choice, r *optim.Result) float64 {
		held := &survey.HeldOut{Block: test, Scores: c.Hidden.Scores(r, test)}
		return surveytest.Must(all.Evaluate(t.Context(), held)).Loss
	}
}

// The training loss is up to a quarter below the loss on new rows.
func TestPathWithoutFoldsScoresAsNewRowsDo(t *testing.T) {
	set, lossOf := withTest(t, fewRows, true)
	space := Space{Layers: layer.Random{Count: 100, Standardised: true}.Family(set, 2), Scales: []float64{2}, Cs: []float64{1}, Lambda2: 0.1}
	c := surveytest.Must(Search(t.Context(), set, space))
	chosen := lossOf(c, c.Path[c.Chosen].Result)
	for i, point := range c.Path {
		if got, want := point.Score.Loss, lossOf(c, point.Result); math.Abs(got/want-1) > 0.12 || chosen > 1.02*want {
			t.Errorf("point %d has the loss %v, and on new rows %v; the chosen one has %v", i, got, want, chosen)
		}
	}
}

func TestProbeChoosesAboutAsWellAsTheWholeLayer(t *testing.T) {
	set, lossOf := withTest(t, 800, false)
	space := Space{Layers: layer.Random{Count: 350, Standardised: true}.Family(set, 2), Lambda1s: []float64{0}, Lambda2: 1}
	if p := surveytest.Must((&search{Space: space, ctx: t.Context()}).probe(set)); p.neurons != leastNeurons {
		t.Fatalf("the probe has %d neurons", p.neurons)
	}
	run := func() (*Choice, float64) {
		c := surveytest.Must(Search(t.Context(), set, space))
		return c, lossOf(c, surveytest.Must(optim.Ridge(c.Design.Problem(), c.Penalty.C)))
	}
	quick, got := run()
	if h := quick.Hidden; h.Neurons() != 350 || h.Layer.Precision != hidden.Double || quick.Held.Len() != 800 {
		t.Errorf("the choice has %d neurons in precision %d, and %d held rows", h.Neurons(), h.Layer.Precision, quick.Held.Len())
	}
	// The scales 1/4 and 2 are 13% and more behind the best.
	space.Scales = []float64{0.25, 1.01, 2}
	if slow, want := run(); got > 1.05*want {
		t.Errorf("the scale %v has the loss %v, but %v has %v", quick.Scale, got, slow.Scale, want)
	}
}
