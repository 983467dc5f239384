package mpi_test

import (
	"context"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
)

// A counter is a reducer that counts what passes through it.
type counter struct {
	parallel.Reducer
	calls, bytes int
}

func (c *counter) AllReduce(ctx context.Context, v []float64) error {
	c.calls, c.bytes = c.calls+1, c.bytes+8*len(v)
	return c.Reducer.AllReduce(ctx, v)
}

// BenchmarkTraffic counts one rank's reductions, and their bytes, in fits of 1000
// neurons on four shards of satimage. They do not depend on the kind of reducer,
// so it needs no MPI.
func BenchmarkTraffic(b *testing.B) {
	const ranks = 4
	data, err := dataset.Load("../../testdata/satimage.train.csv")
	if err != nil {
		b.Fatal(err)
	}
	_, rows := data.Size()
	shards := make([][]int, ranks)
	for i := range rows {
		shards[i%ranks] = append(shards[i%ranks], i)
	}
	for _, mode := range []struct {
		name         string
		fixed, exact bool
	}{{"exact", true, true}, {"consensus", true, false}, {"auto", false, true}} {
		b.Run(mode.name, func(b *testing.B) {
			for b.Loop() {
				err := parallel.Run(b.Context(), ranks, func(ctx context.Context, r parallel.Reducer) error {
					e, c := golearnelm.NewDGRELM(), &counter{Reducer: r}
					if e.Exact = mode.exact; mode.fixed {
						e.WeightScale, e.C, e.Lambda1 = 1, 1, 1
					}
					shard := base.NewInstancesViewFromVisible(data, shards[r.Rank()], data.AllAttributes())
					err := e.FitContext(ctx, golearnelm.FromGrid(shard), golearnelm.Across(c))
					if r.Rank() == 0 {
						b.ReportMetric(float64(c.calls), "reductions")
						b.ReportMetric(float64(c.bytes)/1e6, "MB")
						b.ReportMetric(float64(e.Report().Iterations), "iterations")
					}
					return err
				})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
