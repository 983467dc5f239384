package refine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/parallel"
)

// noisyClasses returns a job of two classes, with the rows sorted by class if asked.
func noisyClasses(n int, sorted bool) Job {
	job, random := mixedJob(n, 1, nil), rand.New(rand.NewPCG(9, uint64(n)))
	y := job.Sample.Targets.Data
	for i := range y {
		y[i] = math.Copysign(1, y[i]-0.5+0.4*random.NormFloat64())
	}
	order := random.Perm(n)
	if sorted {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(y[a], y[b]) })
	}
	job.Loss, job.Sample, job.Neurons = Logistic{}, pick(job.Sample, order), 128
	return job
}

func pick(b Block, list []int) Block {
	return Block{dense.PickRows(b.Cells, list), dense.PickRows(b.Targets, list), dense.Pick(b.Weights, list)}
}

func span(lo, hi int) (list []int) {
	for i := lo; i < hi; i++ {
		list = append(list, i)
	}
	return list
}

// fitted runs a job with one team of scouts.
func fitted(ctx context.Context, job Job) (*Result, error) {
	job.Teams, job.Folds = 1, make([]int, len(job.Sample.Weights))
	for i := range job.Folds {
		job.Folds[i] = i % 6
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
	test, net := noisyClasses(4001, false).Sample, networkOf(r)
	score, sum := make([]float64, 1), 0.0
	for i, y := range test.Targets.Data {
		check(t, net.Score(score, dense.Row(test.Cells, i)))
		sum += math.Pow(1+math.Exp(y*score[0]), -2)
	}
	return math.Sqrt(sum / float64(len(test.Weights)))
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
		all := job.Sample

		streamed := job
		streamed.Sample = pick(all, rand.New(rand.NewPCG(1, 1)).Perm(n)[:n/6])
		streamed.Stream = func(yield func(Block, error) bool) {
			for lo := 0; lo < n && yield(pick(all, span(lo, lo+100)), nil); lo += 100 {
				continue
			}
		}
		r, err := fitted(t.Context(), streamed)
		check(t, err)
		wantNear(t, "the error from a stream "+name, testError(t, r), want, 0.03*want)

		bounds, results := []int{0, 300, 1400, 2200, n}, make([]*Result, 4)
		check(t, parallel.Run(t.Context(), len(results), func(ctx context.Context, group parallel.Reducer) (err error) {
			own, rank := job, group.Rank()
			own.Group, own.Sample = group, pick(all, span(bounds[rank], bounds[rank+1]))
			own.Rows = len(own.Sample.Weights)
			results[rank], err = fitted(ctx, own)
			return err
		}))
		wantNear(t, "the error on ranks "+name, testError(t, results[0]), want, 0.03*want)
		wantNear(t, "the error of another rank's model", testError(t, results[3]), testError(t, results[0]), 0)
	}
}

func TestEveryStreamedRowIsInOneWindow(t *testing.T) {
	const n = 2000
	f := &fit{Job: mixedJob(n, 1, nil), ctx: t.Context()}
	all := f.Sample
	for i := range all.Weights {
		all.Weights[i] = float64(1 + i) // which tells the rows apart
	}
	f.Sample = pick(all, span(0, 30))
	f.Stream = func(yield func(Block, error) bool) {
		for lo := 0; lo < n && yield(pick(all, span(lo, lo+50)), nil); lo += 50 {
			continue
		}
	}
	check(t, f.prepare())
	var held []float64
	one := f.newTrainee(0, 1, recipe{stop: 1000}, nil)
	check(t, f.stream([]*trainee{one}, func(int) error {
		held = append(held, one.window.rows.weights...)
		return nil
	}))
	slices.Sort(held)
	if !slices.Equal(held, all.Weights) {
		t.Errorf("the windows held %d rows, and not each of the %d once", len(held), n)
	}
}

// TestAThousandClasses has one row for each, and no scouts, which would treble its time.
func TestAThousandClasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second with vector kernels, and a minute without")
	}
	const n = 1000
	job := mixedJob(n, 1, Softmax{n})
	job.Columns = []Column{{Name: "high", Categories: make([]string, 40)}, {Name: "low", Categories: make([]string, 25)}}
	job.Sample.Cells, job.Sample.Targets = dense.New(n, 2), dense.Over(slices.Repeat([]float64{-1}, n*n), n, n)
	for i := range n {
		copy(dense.Row(job.Sample.Cells, i), []float64{float64(i / 25), float64(i % 25)})
		dense.Row(job.Sample.Targets, i)[i] = 1
	}
	r, err := job.Fit(t.Context())
	check(t, err)
	net, scores, right := networkOf(r), make([]float64, n), 0.0
	for i := range n {
		check(t, net.Score(scores, dense.Row(job.Sample.Cells, i)))
		if dense.Finite(scores) && floats.MaxIdx(scores) == i {
			right++
		}
	}
	wantNear(t, "the accuracy", right/n, 1, 0.05)
}
