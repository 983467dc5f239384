package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/golearnelm/elm/parallel"
)

func TestAllReduceSumsInRankOrder(t *testing.T) {
	terms := []float64{1, 1e100, 3, -1e100, 0.5} // their sum depends on the order
	for size := 1; size <= len(terms); size++ {
		var sum float64
		for _, term := range terms[:size] {
			sum += term
		}
		err := parallel.Run(t.Context(), size, func(ctx context.Context, r parallel.Reducer) error {
			for round := range 200 {
				v := []float64{terms[r.Rank()], float64(round)}[:round%3]
				want := []float64{sum, float64(round * r.Size())}[:round%3]
				if err := r.AllReduce(ctx, v); err != nil {
					return err
				}
				if !slices.Equal(v, want) {
					return fmt.Errorf("round %d gave rank %d %v, want %v", round, r.Rank(), v, want)
				}
			}
			return nil
		})
		if err != nil {
			t.Errorf("%d ranks: %v", size, err)
		}
	}
}

func TestOneRankCannotHangTheOthers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		cause string
		stray func(context.Context, parallel.Reducer) error
	}{
		{"EOF", func(context.Context, parallel.Reducer) error { return io.EOF }},
		{"a rank that has finished", func(context.Context, parallel.Reducer) error { return nil }},
		{"rank 1 reduces 0", func(ctx context.Context, r parallel.Reducer) error { return r.AllReduce(ctx, nil) }},
		{"canceled", func(context.Context, parallel.Reducer) error { cancel(); return ctx.Err() }},
	} {
		err := parallel.Run(ctx, 3, func(ctx context.Context, r parallel.Reducer) error {
			if r.Rank() == 1 {
				return c.stray(ctx, r)
			}
			v := []float64{1}
			err := r.AllReduce(ctx, v)
			if err == nil || v[0] != 1 {
				t.Errorf("%s: rank %d got %v and the error %v", c.cause, r.Rank(), v, err)
			}
			return err
		})
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("the error is %v, want one with %q", err, c.cause)
		}
	}
}

func TestAGroupNeedsARank(t *testing.T) {
	if parallel.Run(t.Context(), 0, nil) == nil {
		t.Error("no error")
	}
}

func TestAlone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, v := parallel.Alone(), []float64{3}
	if err := r.AllReduce(ctx, v); err != nil || v[0] != 3 || r.Rank() != 0 || r.Size() != 1 {
		t.Errorf("rank %d of %d got %v and the error %v", r.Rank(), r.Size(), v, err)
	}
	if cancel(); !errors.Is(r.AllReduce(ctx, v), context.Canceled) {
		t.Error("it ignores cancellation")
	}
}

func ExampleRun() {
	err := parallel.Run(context.Background(), 4, func(ctx context.Context, r parallel.Reducer) error {
		v := []float64{1, float64(r.Rank())}
		err := r.AllReduce(ctx, v)
		if r.Rank() == 0 {
			fmt.Println(v)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// [4 6]
	// <nil>
}
