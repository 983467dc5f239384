package golearnelm_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/onnx"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

// A review's Y is x, plus 2 for "superb" and −2 for "awful" in its text, plus its shop's effect,
// and noise of deviation 0.1. Its Noise is words of no meaning.
type review struct {
	Text, Noise, Shop string
	X, Y              float64
}

func effectOf(code int) float64 { return math.Sin(float64(code * code)) }

func phrase(random *rand.Rand, words int) string {
	list := make([]string, words)
	for i := range list {
		list[i] = fmt.Sprint("w", int(math.Exp(9*random.Float64())))
	}
	return strings.Join(list, " ")
}

func reviews(n, words int, seed uint64) []review {
	random, list := rand.New(rand.NewPCG(seed, 1)), make([]review, n)
	for i := range list {
		mood, shop, x := random.IntN(3), random.IntN(150), random.NormFloat64()
		text := phrase(random, words/2) + []string{" Awful, ", " fair ", " superb! "}[mood] + phrase(random, words-words/2-1)
		list[i] = review{text, phrase(random, 4), fmt.Sprint("shop", shop), x, x + 2*float64(mood-1) + effectOf(shop) + random.NormFloat64()/10}
	}
	return list
}

func gridOf[T any](t testing.TB, rows []T, options ...dataset.Option) *base.DenseInstances {
	t.Helper()
	g, err := dataset.FromStructs(rows, options...)
	check(t, err)
	return g
}

func smallRefined() *golearnelm.RefinedRegressor {
	e := golearnelm.NewRefinedRegressor()
	e.Neurons = 64
	return e
}

func textError(t testing.TB, e estimator, g base.FixedDataGrid) float64 {
	t.Helper()
	figures, err := golearnelm.Evaluate(e.Model(), g)
	check(t, err)
	return figures.RMSE
}

func wantRMSE(t testing.TB, e estimator, g base.FixedDataGrid, most float64) {
	t.Helper()
	if got := textError(t, e, g); !(got <= most) {
		t.Errorf("the RMSE is %.3g, want at most %g", got, most)
	}
}

func featureNames(m *sparsemodel.Model) (names []string) {
	for _, f := range m.Features() {
		names = append(names, f.Name)
	}
	return names
}

func TestTextAndCodesByEveryWayOut(t *testing.T) {
	rows, later := reviews(700, 6, 1), reviews(200, 6, 2)
	rows[0].Text, rows[0].Shop = "superb zanzibar", "secretshop"
	e, test := fit(t, smallRefined(), gridOf(t, rows)), gridOf(t, later)
	m := e.Model()
	wantRMSE(t, e, test, 0.65) // 0.71 without the shops, and 1.8 without the text too
	wantNote(t, e, `left out "Noise"`)
	if names := featureNames(m); !slices.Equal(names, []string{"Text", "Shop", "X"}) {
		t.Fatalf("the features are %q", names)
	}

	t.Run("rows", func(t *testing.T) {
		loaded, err := sparsemodel.Read(bytes.NewReader(file(t, e)))
		check(t, err)
		bound, err := sparsemodel.Bind[review](loaded)
		check(t, err)
		want, got := scores(t, e, test), make([]float64, 2)
		for i, r := range later {
			row, err := loaded.Row(map[string]string{"Text": strings.ToUpper(r.Text), "Shop": r.Shop, "X": fmt.Sprint(r.X)})
			check(t, err)
			check(t, loaded.Scores(got[:1], row))
			check(t, bound.Scores(got[1:], &r))
			if got[0] != want.At(i, 0) || got[1] != got[0] {
				t.Fatalf("row %d: a record and a struct give %v, and the grid %v", i, got, want.At(i, 0))
			}
		}
		record, err := m.ParseJSON([]byte(`{"Text": "new words", "Shop": "new", "X": 0}`))
		if err != nil || !slices.Equal(record.Unseen, []string{"Shop"}) {
			t.Errorf("the unseen fields are %q (%v)", record.Unseen, err)
		}
	})

	t.Run("reasons", func(t *testing.T) {
		const text = "w1 awful w2 w3"
		row, effects, score := m.TypicalRow(), make([]float64, 3), make([]float64, 2)
		check(t, m.Scores(score[:1], row))
		check(t, m.SetText(row, 0, text))
		check(t, m.Scores(score[1:], row))
		check(t, m.Explain(effects, row, 0))
		if !floats.EqualApprox(effects, []float64{score[1] - score[0], 0, 0}, 1e-6) {
			t.Errorf("the effects are %v, for the scores %v", effects, score)
		}
		words, err := m.ExplainWords(row, 0, text, 0)
		if err != nil || len(words) != 4 || words[0].Word != "awful" || words[0].Effect > -1 {
			t.Errorf("the words are %v (%v)", words, err)
		}
	})

	t.Run("importance", func(t *testing.T) {
		all, err := golearnelm.PermutationImportance(t.Context(), m, test, 1)
		check(t, err)
		if len(all.Columns) != 3 || all.Columns[0].Name != "Text" || all.Columns[0].Growth < 1.5 || all.Columns[2].Growth < 0.1 {
			t.Errorf("the importances are %v", all.Columns)
		}
	})

	t.Run("files", func(t *testing.T) {
		graph, err := onnx.Marshal(m)
		check(t, err)
		for _, secret := range []string{"zanzibar", "secretshop", "superb"} {
			if bytes.Contains(slices.Concat(file(t, e), graph), []byte(secret)) {
				t.Errorf("%q can be read", secret)
			}
		}
		_, err = golearnelm.LayerOf(m)
		wantError(t, err, "scores of texts")
	})
}

func TestTextByEveryWayIn(t *testing.T) {
	rows, test := reviews(900, 6, 1), gridOf(t, reviews(300, 6, 2))
	most := 1.15 * textError(t, fit(t, smallRefined(), gridOf(t, rows)), test)

	t.Run("stream", func(t *testing.T) {
		e := smallRefined()
		check(t, e.FitContext(t.Context(), golearnelm.FromStream(func(yield func(base.FixedDataGrid, error) bool) {
			for batch := range slices.Chunk(rows, 200) {
				if !yield(gridOf(t, batch), nil) {
					return
				}
			}
		})))
		wantRMSE(t, e, test, most)
	})

	t.Run("ranks that see few rows of each shop", func(t *testing.T) {
		parts, ranks := [][]review{rows[:12], rows[12:150], rows[150:]}, make([]*golearnelm.RefinedRegressor, 3)
		var grids []base.FixedDataGrid
		for _, part := range parts {
			grids = append(grids, gridOf(t, part, dataset.Part()))
		}
		check(t, parallel.Run(t.Context(), len(parts), func(ctx context.Context, group parallel.Reducer) error {
			ranks[group.Rank()] = smallRefined()
			return ranks[group.Rank()].FitContext(ctx, golearnelm.FromGrid(grids[group.Rank()]), golearnelm.Across(group))
		}))
		wantSameModel(t, ranks[0], ranks[2])
		wantRMSE(t, ranks[0], test, most)
	})

	t.Run("a paper's estimator", func(t *testing.T) {
		e := golearnelm.NewELMRegressor()
		e.Neurons = 30
		wantNote(t, fit(t, e, gridOf(t, rows, dataset.Ignore("Shop"))), `left out "Noise", "Text"`)
		wantRMSE(t, fit(t, e, gridOf(t, rows, dataset.Ignore("Shop"), dataset.AsText("Text"))), test, 0.95)
		_, err := e.Statistics()
		wantError(t, err, "text")
	})
}

func TestWholeNumbersAreCodesOnlyWhereTheyActSo(t *testing.T) {
	type sale struct{ Zip, Size, Y float64 }
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]sale, 1500)
	for i := range rows {
		zip, size := 10000+random.IntN(100), float64(random.IntN(100))
		rows[i] = sale{float64(zip), size, effectOf(zip) + size/50 + random.NormFloat64()/10}
	}
	e := fit(t, smallRefined(), gridOf(t, rows[:1200]))
	wantRMSE(t, e, gridOf(t, rows[1200:]), 0.2)
	wantNote(t, e, `the whole numbers of "Zip" act as codes`)
	if e.Model().Scored(1) || fit(t, e, gridOf(t, rows[:1200], dataset.AsNumeric("Zip"))).Model().Scored(0) {
		t.Error("a quantity is scored")
	}
}

func TestPairsOfCodesAreLearnt(t *testing.T) {
	type grant struct {
		User, Room string
		Y          float64
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]grant, 1500)
	for i := range rows { // neither code tells anything alone
		user, side := random.IntN(50), random.IntN(2)
		rows[i] = grant{fmt.Sprint("u", user), fmt.Sprint("r", (user+side)%50), float64(2*side-1) + random.NormFloat64()/10}
	}
	wantRMSE(t, fit(t, smallRefined(), gridOf(t, rows[:1200])), gridOf(t, rows[1200:]), 0.2)
}

func TestLetterCaseCountsOnlyWhereItTellsCodesApart(t *testing.T) {
	type visit struct {
		Account, Town string
		Y             float64
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]visit, 1200)
	for i := range rows {
		account, town := random.IntN(60), random.IntN(50)
		rows[i] = visit{
			fmt.Sprintf("x%dQ%c", account/2, "aA"[account%2]), fmt.Sprint([]string{"town", "Town", "TOWN"}[i%3], town),
			effectOf(account) + effectOf(100+town) + random.NormFloat64()/10,
		}
	}
	e := fit(t, smallRefined(), gridOf(t, rows[:1000]))
	wantRMSE(t, e, gridOf(t, rows[1000:]), 0.2)
	loaded, err := sparsemodel.Read(bytes.NewReader(file(t, e)))
	check(t, err)
	if cased := loaded.Spec().Lexicon.Cased; !slices.Equal(cased, []string{"Account"}) {
		t.Errorf("letter case counts in %q", cased)
	}
}

// A word that only names a row's subject, or its period, says nothing of another.
func TestScoresFollowGroupsAndTime(t *testing.T) {
	type visit struct {
		Note         string
		Period, X, Y float64
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]visit, 560)
	for i := range rows {
		period, x := i/8, random.NormFloat64()
		rows[i] = visit{fmt.Sprint("seen in p", period, " ", phrase(random, 2)), float64(period), x, x + 2*effectOf(period)}
	}
	g := gridOf(t, rows)
	for _, split := range []fields{{}, {"GroupColumn": "Period"}, {"TimeColumn": "Period"}} {
		used := slices.Contains(featureNames(fit(t, set(smallRefined(), split), g).Model()), "Note")
		if used != (len(split) == 0) {
			t.Errorf("with %v, the text is used: %v", split, used)
		}
	}
}

func TestTextsThatCannotHelpChangeNothing(t *testing.T) {
	rows := reviews(400, 6, 1)
	for i := range rows {
		rows[i].Shop = fmt.Sprint("id", i%190)
		rows[i].Y = math.Sin(rows[i].X) + effectOf(i)/5
	}
	with, without := fit(t, smallRefined(), gridOf(t, rows)), fit(t, smallRefined(), gridOf(t, rows, dataset.Ignore("Text", "Noise", "Shop")))
	test := gridOf(t, rows, dataset.Ignore("Text", "Noise", "Shop"))
	wantScores(t, scores(t, with, test), scores(t, without, test), 0)
}

func BenchmarkFitText(b *testing.B) {
	for _, rows := range []int{5000, 50000} {
		list := reviews(rows, 20, 1)
		for _, ignored := range []string{"Noise", "Noise,Text"} {
			g := gridOf(b, list, dataset.Ignore(ignored))
			b.Run(fmt.Sprintf("rows=%d/text=%v", rows, ignored == "Noise"), func(b *testing.B) {
				for b.Loop() {
					fit(b, golearnelm.NewRefinedRegressor(), g)
				}
			})
		}
	}
}

// BenchmarkRowText predicts from structs with 20 words, from those with a blank text, and by a
// model that was fitted without the text.
func BenchmarkRowText(b *testing.B) {
	rows, later, blank := reviews(5000, 20, 1), reviews(1024, 20, 2), reviews(1024, 20, 2)
	for i := range blank {
		blank[i].Text = ""
	}
	run := func(name string, m *sparsemodel.Model, list []review) {
		bound, err := sparsemodel.Bind[review](m)
		check(b, err)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			score := make([]float64, 1)
			for i := 0; b.Loop(); i++ {
				_ = bound.Scores(score, &list[i%len(list)])
			}
		})
	}
	m := fit(b, golearnelm.NewRefinedRegressor(), gridOf(b, rows, dataset.Ignore("Noise"))).Model()
	run("words", m, later)
	run("blank", m, blank)
	run("ignored", fit(b, golearnelm.NewRefinedRegressor(), gridOf(b, rows, dataset.Ignore("Noise,Text"))).Model(), later)
}
