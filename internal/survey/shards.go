package survey

import (
	"context"
	"iter"

	"github.com/golearnelm/elm/parallel"
)

// Shards divides a set that is on one rank into n stratified shards. It returns the
// function that gives each rank of a group of n, in this process, its own. Only rank
// 0 reports progress.
func (s *Set) Shards(n int) func(parallel.Reducer) *Set {
	assign := Stratified(n, s.Seed)
	lists, rows := s.Sample.Partition(n, assign), make([]int, n)
	for place := range s.Rows {
		rows[parallel.Shard(place, n, s.Seed)]++
	}
	shared := &sharedStream{source: s.Stream, assign: assign}
	return func(group parallel.Reducer) *Set {
		shard, rank := *s, group.Rank()
		shard.Group, shard.Sample, shard.Rows = group, s.Sample.Pick(lists[rank]), rows[rank]
		if rank > 0 {
			shard.Progress = func(string, int, int) {}
		}
		if s.Stream != nil {
			shard.Stream = func(ctx context.Context, rows int) iter.Seq2[Block, error] { return shared.blocks(ctx, group, rows) }
		}
		return &shard
	}
}

// A sharedStream is rows that are not in memory, and that all shards pass over
// together, so that they are read once. Rank 0 reads, and divides each block.
type sharedStream struct {
	source func(ctx context.Context, rows int) iter.Seq2[Block, error]
	assign Assigner

	block Block
	lists [][]int // each rank's rows of the block, or nil at the end of a pass
}

func (s *sharedStream) blocks(ctx context.Context, group parallel.Reducer, rows int) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		const most = 4 // shards whose blocks are of full size; more get smaller ones
		next := func() (Block, error, bool) { return Block{}, nil, false }
		if group.Rank() == 0 {
			var stop func()
			next, stop = iter.Pull2(s.source(ctx, min(group.Size(), most)*rows))
			defer stop()
		}
		for {
			block, err, ok := next()
			if group.Rank() == 0 {
				s.block, s.lists = block, nil
			}
			if ok && err == nil {
				s.lists = block.Partition(group.Size(), s.assign)
			}
			if err == nil {
				block, ok, err = s.take(ctx, group)
			}
			if err != nil {
				yield(Block{}, err)
			}
			if err != nil || !ok || block.Len() > 0 && !yield(block, nil) {
				return
			}
		}
	}
}

// take waits for rank 0's block, and returns once all have their rows of it. A
// reduction of nothing is the barrier.
func (s *sharedStream) take(ctx context.Context, group parallel.Reducer) (own Block, ok bool, err error) {
	if err := group.AllReduce(ctx, nil); err != nil {
		return own, false, err
	}
	ok = s.lists != nil
	if ok {
		own = s.block.Pick(s.lists[group.Rank()])
	}
	return own, ok, group.AllReduce(ctx, nil)
}
