package refine

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/objective"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/survey/surveytest"
	"github.com/golearnelm/elm/parallel"
)

// noisyClasses returns a job of two classes, with the rows sorted by class if asked.
func noisyClasses(n int, sorted bool) Job {
	job, random := mixedJob(n, 1, nil), rand.New(rand.NewPCG(9, uint64(n)))
	y := job.Set.Sample.T.Data
	for i := range y {
		y[i] = math.Copysign(1, y[i]-0.5+0.4*random.NormFloat64())
	}
	order := random.Perm(n)
	if sorted {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(y[a], y[b]) })
	}
	job.Objective, job.Set.Sample, job.Neurons = objective.Logistic{}, job.Set.Sample.Pick(order), 128
	return job
}

func upTo(n int) (list []int) {
	for i := range n {
		list = append(list, i)
	}
	return list
}

// fitted runs a job with one pair of scouts.
func fitted(ctx context.Context, job Job) (*Result, error) {
	job.Plan = split.Plan{Folds: make([]int, job.Set.Sample.Len()), Count: 1}
	for i := range job.Plan.Folds {
		job.Plan.Folds[i] = i % 6
	}
	return job.Fit(ctx)
}

func networkOf(r *Result) *tabled.Network {
	p := r.Path[len(r.Path)-1]
	weights, biases := r.Layer.Weights(p.Neurons)
	return tabled.NewNetwork(r.Layer.layout.encoder, weights, biases, p.B, p.Intercept)
}

// testError returns the root of the Brier score on new rows.
func testError(t *testing.T, r *Result) float64 {
	test, net := noisyClasses(4001, false).Set.Sample, networkOf(r)
	score, sum := make([]float64, 1), 0.0
	for i, y := range test.T.Data {
		check(t, net.Score(score, dense.Row(test.X, i), new(tabled.Scratch)))
		sum += math.Pow(1+math.Exp(y*score[0]), -2)
	}
	return math.Sqrt(sum / float64(len(test.W)))
}

// streamOf returns the set of some rows with only the listed ones in memory, and blocks of the given size.
func streamOf(all survey.Block, sampled []int, size int) *survey.Set {
	set := surveytest.Of(all.Pick(sampled))
	set.Rows, set.Total = all.Len(), all.Len()
	set.Stream = func(context.Context, int) iter.Seq2[survey.Block, error] {
		return func(yield func(survey.Block, error) bool) {
			for lo := 0; lo < all.Len() && yield(all.Slice(lo, lo+size), nil); lo += size {
				continue
			}
		}
	}
	return set
}

// The layout's inputs must be centred and its trends standard, and a layer must be served as it was trained.
func TestTheLayoutAndItsExport(t *testing.T) {
	f, err := mixedJob(300, 2, nil).prepare(t.Context())
	check(t, err)
	inputs := dense.New(len(f.Layout.Inputs), f.Rows) // a ramp is on from its row to the end of its chain
	for i := range f.Rows {
		for _, e := range f.Data.Lookups.Row(i) {
			for input := int(e.Row); ; input-- {
				dense.Row(inputs, input)[i] += float64(e.Weight)
				if f.Layout.Inputs[input].Chained == 0 {
					break
				}
			}
		}
	}
	for i := 1; i < inputs.Rows; i++ {
		wantNear(t, "an input's mean", float64(f.Layout.Inputs[i].Mean), stat.Mean(dense.Row(inputs, i), nil), 1e-6)
	}
	for _, r := range f.Layout.Runs {
		trend := make([]float64, f.Rows)
		for i := r.Lo; i < r.Hi; i++ {
			floats.AddScaled(trend, float64(f.Layout.Inputs[i].Slope), dense.Row(inputs, i))
		}
		if r.Ramps {
			wantNear(t, "a trend's variance", stat.PopVariance(trend, nil), 0.95, 0.15)
		}
	}

	layer, err := f.train(nil, []int{5})
	check(t, err)
	weights, biases := layer.Weights(upTo(5))
	exported, served := tabled.NewNetwork(f.layout.encoder, weights, biases, dense.Rows(layer.b, 0, 5), layer.intercept), make([]float64, 2)
	trained := layer.members[0].Scores(f.Data, f.Data.Where(nil))
	for i := range f.Rows {
		check(t, exported.Score(served, dense.Row(f.Sample.X, i), new(tabled.Scratch)))
		wantNear(t, "the distance of the served scores", floats.Distance(served, dense.Row(trained, i), 2), 0, 1e-5)
	}
}

func TestStreamsAndRanksDoAsWellAsMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow without vector kernels")
	}
	const n = 3000
	whole, err := fitted(t.Context(), noisyClasses(n, false))
	check(t, err)
	want := testError(t, whole)
	wantNear(t, "the error in memory", want, 0.34, 0.03)

	for name, sorted := range map[string]bool{"in random order": false, "sorted by class": true} {
		job := noisyClasses(n, sorted)
		all := job.Set.Sample

		streamed := job
		streamed.Set = streamOf(all, rand.New(rand.NewPCG(1, 1)).Perm(n)[:n/6], 100)
		r, err := fitted(t.Context(), streamed)
		check(t, err)
		wantNear(t, "the error from a stream "+name, testError(t, r), want, 0.03*want)

		bounds, results := []int{0, 300, 1400, 2200, n}, make([]*Result, 4)
		check(t, parallel.Run(t.Context(), len(results), func(ctx context.Context, group parallel.Reducer) (err error) {
			own, rank := job, group.Rank()
			own.Set = surveytest.Of(all.Slice(bounds[rank], bounds[rank+1]))
			own.Set.Group, own.Set.Total, own.Set.Sampled = group, n, n
			results[rank], err = fitted(ctx, own)
			return err
		}))
		wantNear(t, "the error on ranks "+name, testError(t, results[0]), want, 0.03*want)
		wantNear(t, "the error of another rank's model", testError(t, results[3]), testError(t, results[0]), 0)
	}
}

func TestEveryStreamedRowIsInOneWindow(t *testing.T) {
	const n = 2000
	job := mixedJob(n, 1, nil)
	all := job.Set.Sample
	for i := range all.W {
		all.W[i] = float64(1 + i) // which tells the rows apart
	}
	job.Set = streamOf(all, upTo(30), 50)
	f, err := job.prepare(t.Context())
	check(t, err)
	var held []float64
	check(t, f.windows(func(window *trainer.Rows) error {
		held = append(held, window.Weights...)
		return nil
	}))
	slices.Sort(held)
	if !slices.Equal(held, all.W) {
		t.Errorf("the windows held %d rows, and not each of the %d once", len(held), n)
	}
}

// TestAThousandClasses has one row for each, and no scouts, which would treble its time.
func TestAThousandClasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second with vector kernels, and a minute without")
	}
	const n = 1000
	job := mixedJob(n, 1, objective.Softmax{})
	job.Columns = []Column{{Name: "high", Categories: make([]string, 40)}, {Name: "low", Categories: make([]string, 25)}}
	job.Set.Sample.X, job.Set.Sample.T = dense.New(n, 2), dense.Over(slices.Repeat([]float64{-1}, n*n), n, n)
	for i := range n {
		copy(dense.Row(job.Set.Sample.X, i), []float64{float64(i / 25), float64(i % 25)})
		dense.Row(job.Set.Sample.T, i)[i] = 1
	}
	r, err := job.Fit(t.Context())
	check(t, err)
	net, scores, right := networkOf(r), make([]float64, n), 0.0
	for i := range n {
		check(t, net.Score(scores, dense.Row(job.Set.Sample.X, i), new(tabled.Scratch)))
		if dense.Finite(scores) && floats.MaxIdx(scores) == i {
			right++
		}
	}
	wantNear(t, "the accuracy", right/n, 1, 0.05)
}
