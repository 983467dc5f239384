package survey

import (
	"context"
	"errors"
	"iter"
	"slices"
	"testing"
)

func TestMapChangesTheSampleAndTheStreamAlike(t *testing.T) {
	broken := errors.New("broken")
	set := &Set{Sample: Block{W: []float64{1}}, Stream: func(context.Context, int) iter.Seq2[Block, error] {
		return func(yield func(Block, error) bool) {
			_ = yield(Block{W: []float64{1}}, nil) && yield(Block{W: []float64{2}}, nil) && yield(Block{}, broken)
		}
	}}
	mapped := set.Map(func(b Block) Block {
		b.W = []float64{10 * b.W[0]}
		return b
	})
	got := slices.Concat(set.Sample.W, mapped.Sample.W)
	var last error
	for b, err := range mapped.Stream(context.Background(), 1) {
		got, last = append(got, b.W...), err
	}
	if want := []float64{1, 10, 10, 20}; !slices.Equal(got, want) || !errors.Is(last, broken) {
		t.Errorf("the weights are %v, ending in %v; want %v and the stream's error", got, last, want)
	}
}
