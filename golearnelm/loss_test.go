package golearnelm_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
)

// claims returns rows whose target "y" counts events over "years", and the mean of each count.
func claims(rows int, seed uint64) (f frame, means []float64) {
	random := rand.New(rand.NewPCG(seed, 3))
	f = frame{{name: "area"}, {name: "years"}, {name: "age"}, {name: "y", target: true}}
	for range rows {
		area, years, age := random.IntN(2), 0.1+3*random.Float64(), random.Float64()
		means = append(means, years*math.Exp(float64(area)-2*age))
		f[0].texts = append(f[0].texts, []string{"country", "town"}[area])
		f[1].numbers, f[2].numbers = append(f[1].numbers, years), append(f[2].numbers, age)
		f[3].numbers = append(f[3].numbers, distuv.Poisson{Lambda: means[len(means)-1], Src: random}.Rand())
	}
	return f, means
}

func withLoss(loss golearnelm.Loss, more ...fields) *golearnelm.RefinedRegressor {
	return set(golearnelm.NewRefinedRegressor(), append(more, fields{"Loss": loss, "Neurons": 128})...)
}

var byYears = fields{"ExposureColumn": "years"}

// relativeError returns the sum of the distances from the true means, over the sum of those.
func relativeError(predictions *mat.Dense, means []float64) float64 {
	return floats.Distance(predictions.RawMatrix().Data, means, 1) / floats.Sum(means)
}

func TestRatesAreLearntAndKeepTheTotal(t *testing.T) {
	train, _ := claims(2400, 1)
	test, means := claims(500, 2)
	models := map[string]estimator{
		"poisson": fit(t, withLoss(golearnelm.PoissonLoss, byYears), train.grid()),
		"tweedie": fit(t, withLoss(golearnelm.TweedieLoss, byYears, fields{"TweediePower": 1.3}), train.grid()),
		"squared": fit(t, withLoss(golearnelm.SquaredLoss, byYears), train.grid()),
		"stream":  withLoss(golearnelm.PoissonLoss, byYears),
	}
	check(t, models["stream"].FitContext(t.Context(), golearnelm.FromStream(train.batches(500))))
	ranks, err := across(t, []frame{train.slice(0, 700), train.slice(700, 2400)}, func(int) estimator { return withLoss(golearnelm.TweedieLoss, byYears) })
	check(t, err)
	wantSameModel(t, ranks[1], ranks[0])
	models["ranks"] = ranks[0]
	for name, e := range models {
		wantAtLeast(t, name+": the accuracy of the means", 1-relativeError(scores(t, e, test.grid()), means), 0.88)
		wantClose(t, name+": the total", mat.Sum(scores(t, e, train.grid())), floats.Sum(train.column("y").numbers), 1e-3)
	}
}

// A row's own target is in the scores of its rare words, so it is predicted otherwise than in training.
func TestTotalsAreKeptBesideTexts(t *testing.T) {
	train, _ := claims(900, 1)
	random, years, counts := rand.New(rand.NewPCG(1, 1)), train.column("years").numbers, train.column("y").numbers
	notes, weights := column{name: "note"}, column{name: "w"}
	for i := range counts {
		kind := []string{"plain", "plain", "plain", "turbo"}[i%4]
		if kind == "turbo" {
			counts[i] += distuv.Poisson{Lambda: 6 * years[i] * random.ExpFloat64(), Src: random}.Rand()
		}
		notes.texts = append(notes.texts, fmt.Sprint("a ", kind, " car from dealer ", random.IntN(300), " in street ", 1000+random.IntN(300)))
		weights.numbers = append(weights.numbers, float64(i%3))
	}
	train = append(frame{notes, weights}, train...)
	for _, loss := range []golearnelm.Loss{golearnelm.SquaredLoss, golearnelm.PoissonLoss} {
		e := fit(t, withLoss(loss, byYears, fields{"WeightColumn": "w"}), train.grid())
		if !e.Model().Scored(0) {
			t.Fatalf("%v: the notes have no scores", loss)
		}
		predicted := scores(t, e, train.grid()).RawMatrix().Data
		wantClose(t, fmt.Sprint(loss, ": the total"), floats.Dot(predicted, weights.numbers), floats.Dot(counts, weights.numbers), 1e-4)
	}
}

func TestAPredictionIsInProportionToItsExposure(t *testing.T) {
	train, _ := claims(400, 1)
	for _, loss := range []golearnelm.Loss{golearnelm.SquaredLoss, golearnelm.PoissonLoss, golearnelm.QuantileLoss} {
		m := fit(t, withLoss(loss, byYears), train.grid()).Model()
		predict := func(row ...float64) float64 {
			score := []float64{0}
			check(t, m.Scores(score, row))
			return score[0]
		}
		wantClose(t, "the prediction for a hundred times the years", predict(1, 200, 0.1), 100*predict(1, 2, 0.1), 1e-12)
		wantError(t, m.Scores([]float64{0}, []float64{1, 0, 0.1}), `"years"`, "positive")

		row, effects := m.TypicalRow(), make([]float64, 3)
		typical := predict(row...)
		row[1], row[2] = 2*row[1], 0.95 // more years, at a lower rate
		check(t, m.Explain(effects, row, 0))
		wantClose(t, "the sum of the effects", floats.Sum(effects), predict(row...)-typical, 1e-9)
		wantClose(t, "the effect of the years", effects[1], (typical+predict(row...)/2)/2, 1e-4)
	}
}

func TestQuantilesFollowTheSpread(t *testing.T) {
	uneven := func(rows int, seed uint64) (x, y *mat.Dense) {
		random := rand.New(rand.NewPCG(seed, 4))
		x, y = mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil)
		for i := range rows {
			x.Set(i, 0, random.Float64())
			y.Set(i, 0, 100+(0.2+x.At(i, 0))*random.ExpFloat64())
		}
		return x, y
	}
	x, y := uneven(6000, 1)
	for level, e := range map[float64]estimator{
		0.2: withLoss(golearnelm.QuantileLoss, fields{"Quantile": 0.2}), 0.5: withLoss(golearnelm.AbsoluteLoss), 0.9: withLoss(golearnelm.QuantileLoss),
	} {
		check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))
		for _, at := range []float64{0.15, 0.85} {
			got := batchScores(t, e, mat.NewDense(1, 1, []float64{at})).At(0, 0)
			if below := 1 - math.Exp((100-got)/(0.2+at)); math.Abs(below-level) > 0.06 {
				t.Errorf("at %v, the prediction of the quantile %v is the true quantile %v", at, level, below)
			}
		}
	}
}

func TestLossesOnSparseRows(t *testing.T) {
	const rows, columns = 1500, 120
	random := rand.New(rand.NewPCG(1, 5))
	var means []float64
	x, y := words(rows, columns, 1, func([]float64) float64 { return 0 })
	cells := x.ToDOK()
	for i := range rows {
		cells.Set(i, columns-1, 1+4*random.Float64())
		means = append(means, cells.At(i, columns-1)*math.Exp(1.5*cells.At(i, 1)-1))
		y.Set(i, 0, distuv.Poisson{Lambda: means[i], Src: random}.Rand())
	}
	x = cells.ToCSR()
	exposed := fields{"ExposureColumn": "x120"}
	for _, loss := range []golearnelm.Loss{golearnelm.PoissonLoss, golearnelm.TweedieLoss} {
		e := withLoss(loss, exposed)
		check(t, e.FitContext(t.Context(), golearnelm.FromMatrix(x, y)))
		wantAtLeast(t, "the accuracy of the means", 1-relativeError(batchScores(t, e, x), means), 0.9)
		wantClose(t, "the total", mat.Sum(batchScores(t, e, x)), mat.Sum(y), 1e-6)
		check(t, e.Model().Explain(make([]float64, columns), mat.Row(nil, 0, x), 0))
	}
	ranks := []estimator{withLoss(golearnelm.QuantileLoss, exposed), withLoss(golearnelm.QuantileLoss, exposed)}
	check(t, parallel.Run(t.Context(), len(ranks), func(ctx context.Context, group parallel.Reducer) error {
		weights := make([]float64, rows)
		for i := group.Rank(); i < rows; i += len(ranks) {
			weights[i] = 1
		}
		return ranks[group.Rank()].FitContext(ctx, golearnelm.FromMatrix(x, y), golearnelm.Across(group), golearnelm.WithWeights(weights))
	}))
	wantSameModel(t, ranks[1], ranks[0])
	below := 0.0
	for i, p := range batchScores(t, ranks[0], x).RawMatrix().Data {
		below += distuv.Poisson{Lambda: means[i]}.CDF(p) / rows
	}
	wantClose(t, "the share below the quantile", below, 0.9, 0.03)
}

func TestAQuantileThatIsZeroIsPredictedAsZero(t *testing.T) {
	f, means := claims(1000, 1)
	zeros, right := 0.0, 0.0
	for i, p := range scores(t, fit(t, withLoss(golearnelm.AbsoluteLoss), f.grid()), f.grid()).RawMatrix().Data {
		if means[i] < 0.3 {
			zeros++
			right += 1 - math.Ceil(p)
		}
	}
	wantAtLeast(t, "the share of the zeros that are exact", right/zeros, 0.9)
}

func TestLossesRefuse(t *testing.T) {
	rows, _ := claims(30, 1)
	spoilt := func(column string, v float64) frame {
		f := rows.clone()
		f.column(column).numbers[6] = v
		return f
	}
	for _, c := range []struct {
		e    estimator
		rows frame
		want []string
	}{
		{withLoss(golearnelm.PoissonLoss), spoilt("y", -1), []string{"row 7", `"y"`, "negative"}},
		{withLoss(golearnelm.TweedieLoss), spoilt("y", -0.5), []string{"row 7", `"y"`, "negative"}},
		{withLoss(golearnelm.PoissonLoss, byYears), spoilt("years", 0), []string{"row 7", `"years"`, "positive"}},
		{withLoss(golearnelm.SquaredLoss, byYears), spoilt("years", math.NaN()), []string{"row 7", `"years"`, "positive"}},
		{withLoss(golearnelm.PoissonLoss, fields{"ExposureColumn": "area"}), rows, []string{"ExposureColumn", "numbers"}},
		{withLoss(golearnelm.PoissonLoss, fields{"ExposureColumn": "y"}), rows, []string{"ExposureColumn", "features"}},
		{withLoss(golearnelm.QuantileLoss, fields{"Quantile": 1.0}), rows, []string{"Quantile is 1"}},
		{withLoss(golearnelm.QuantileLoss, fields{"Quantile": math.NaN()}), rows, []string{"Quantile is NaN"}},
		{withLoss(golearnelm.TweedieLoss, fields{"TweediePower": 2.0}), rows, []string{"TweediePower is 2"}},
		{withLoss(golearnelm.ReweightedLoss), rows, []string{"Loss is reweighted"}},
		{set(golearnelm.NewGRRegressor(), fields{"Loss": golearnelm.PoissonLoss}), rows, []string{"Loss is poisson"}},
	} {
		wantError(t, c.e.Fit(c.rows.grid()), c.want...)
	}
}

func TestLossesTakeAConstantTarget(t *testing.T) {
	for _, constant := range []float64{0, 7} {
		f, _ := claims(40, 1)
		floats.Scale(0, f.column("y").numbers)
		floats.AddConst(constant, f.column("y").numbers)
		for _, loss := range []golearnelm.Loss{golearnelm.PoissonLoss, golearnelm.TweedieLoss, golearnelm.QuantileLoss} {
			if got := scores(t, fit(t, withLoss(loss), f.grid()), f.grid()).At(0, 0); math.Abs(got-constant) > 0.01 {
				t.Errorf("%v predicts %v for the constant %v", loss, got, constant)
			}
		}
	}
}
