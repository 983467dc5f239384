package words

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
)

// newJob returns a job of texts with three words, whose target counts the first five of 60.
func newJob(t *testing.T, rows int) Job {
	random := rand.New(rand.NewPCG(1, 2))
	texts, setText := NewTexts(rows)
	b, text := survey.Block{X: dense.New(rows, 0), T: dense.New(rows, 1)}, Column{Name: "text", Texts: texts}
	var folds []int
	for i := range rows {
		words := random.Perm(60)[:3]
		setText(i, fmt.Sprint(words))
		b.T.Data[i] = float64(len(slices.DeleteFunc(words, func(w int) bool { return w >= 5 }))) + random.NormFloat64()/10
		b.W, folds = append(b.W, 1+float64(i%3)), append(folds, i%Folds)
	}
	text.Values = text.Texts.Keys(false)
	return Job{Pool: surveytest.Must(surveytest.Of(b).Pool(t.Context())), Columns: []Column{text}, Folds: folds}
}

// Each lane must solve (XᵀWX + λI)β = XᵀWy on its own rows, with the tokens of one row among the inputs.
func TestEveryLaneIsARidgeRegression(t *testing.T) {
	const rows = 50
	f := surveytest.Must(newJob(t, rows).prepare())
	terms := surveytest.Must(f.terms())
	r := surveytest.Must(f.newDesign(terms).solve(f.targets[0]))
	surveytest.Must(r.iterate(500))

	x, first := mat.NewDense(rows, len(terms[0].Keys)+len(terms[1].Keys), nil), 0
	held, final := make([]float64, rows), make([]float64, rows)
	for n, term := range terms {
		s := surveytest.Must(r.sumOf(n))
		for i := range rows {
			inputs, factor := term.row(i)
			for _, k := range inputs {
				x.Set(i, first+int(k), float64(factor*term.sizes[k]))
				final[i] += float64(factor * s.weights[k])
			}
			held[i] += float64(s.held[i])
		}
		first += len(term.Keys)
	}
	for lane := range Folds + 1 {
		var weighted, gram mat.Dense
		weighted.Apply(func(i, _ int, v float64) float64 { return v * float64(f.shares[i]*f.trains[f.Folds[i]][lane]) }, x)
		gram.Mul(weighted.T(), x)
		y := mat.NewVecDense(rows, nil)
		for i, v := range f.targets[0] {
			y.SetVec(i, float64(v))
		}
		for k := range first {
			gram.Set(k, k, gram.At(k, k)+float64(r.penalty))
		}
		var right, beta, want mat.VecDense
		right.MulVec(weighted.T(), y)
		surveytest.Must(0, beta.SolveVec(&gram, &right))
		want.MulVec(x, &beta)
		for i, fold := range f.Folds {
			got := held[i]
			if lane == allRows {
				got = final[i]
			}
			if (lane == allRows || lane == fold) && math.Abs(got-want.AtVec(i)) > 1e-3 {
				t.Errorf("lane %d gives row %d the score %v, want %v", lane, i, got, want.AtVec(i))
			}
		}
	}
}

func TestAForecastsLastFoldScoresNoEarlierRow(t *testing.T) {
	earlier := func(forecast bool, flipped bool) (scores []float32) {
		job := newJob(t, 140)
		job.Forecast = forecast
		f := surveytest.Must(job.prepare())
		d := f.newDesign(surveytest.Must(f.terms()))
		for i, fold := range f.Folds {
			if flipped && fold == Folds-1 {
				f.targets[0][i] *= -1
			}
		}
		r := &ridge{design: d, targets: dense.Pick(f.targets[0], f.order), penalty: 1, weights: make([]quad, quads*d.size), duals: make([]quad, quads*len(f.Folds))}
		surveytest.Must(r.iterate(2))
		return surveytest.Must(r.sumOf(1)).held
	}
	if !slices.Equal(earlier(true, false), earlier(true, true)) || slices.Equal(earlier(false, false), earlier(false, true)) {
		t.Error("the last fold's targets must bear on held-out scores only without Forecast")
	}
}

func TestCommonestBoundsAVocabulary(t *testing.T) {
	v := Vocabulary{Keys: []uint32{1, 2, 3, 4}, Rows: []float64{5, 1, 9, 7}}
	if most, least := v.Commonest(2, 1).Keys, v.Commonest(9, 5).Keys; !slices.Equal(most, []uint32{3, 4}) || !slices.Equal(least, []uint32{1, 3, 4}) {
		t.Errorf("the keys are %v and %v", most, least)
	}
}
