// Package parallel runs work on several goroutines or machines.
//
// [For] spreads independent tasks over the processor's cores. A [Reducer] is
// the only way in which the shards of a distributed fit meet: [Run] gives one
// to each of a group of goroutines, and package parallel/mpi to each process
// of an MPI job.
package parallel

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Reducer is one rank's connection to a group of ranks that all run the same
// program. A rank must not call it from two goroutines at once.
type Reducer interface {
	// Rank returns this rank's number, from 0 to Size()-1.
	Rank() int
	// Size returns the number of ranks.
	Size() int
	// AllReduce replaces v by its element-wise sum over all ranks, with the
	// same bits on each. It waits until every rank has called it, and fails if
	// their lengths differ or ctx is cancelled. After an error the group is
	// unusable.
	AllReduce(ctx context.Context, v []float64) error
}

// Alone returns the Reducer of a group of one.
func Alone() Reducer { return alone{} }

type alone struct{}

func (alone) Rank() int                                        { return 0 }
func (alone) Size() int                                        { return 1 }
func (alone) AllReduce(ctx context.Context, _ []float64) error { return ctx.Err() }

// Run calls program on size goroutines, each with its own rank of one group,
// and waits for them. Sums are taken in rank order. The first error cancels
// the context of the other ranks, and is returned.
func Run(ctx context.Context, size int, program func(ctx context.Context, r Reducer) error) error {
	if size < 1 {
		return fmt.Errorf("parallel: a group needs at least 1 rank, not %d", size)
	}
	g := &group{size: size, open: newRound(size), left: make(chan struct{})}
	leave := sync.OnceFunc(func() { close(g.left) })
	ranks, ctx := errgroup.WithContext(ctx)
	for rank := range size {
		ranks.Go(func() error {
			err := program(ctx, member{g, rank})
			if err == nil {
				leave()
			}
			return err
		})
	}
	return ranks.Wait()
}

// A group is the meeting place of the ranks that Run starts.
type group struct {
	size int
	left chan struct{} // closed once a rank has finished its program

	mu   sync.Mutex
	open *round
}

// A round is one all-reduce. The last rank to arrive does the sum.
type round struct {
	parts   [][]float64
	arrived int
	done    chan struct{}
	err     error
}

func newRound(size int) *round {
	return &round{parts: make([][]float64, size), done: make(chan struct{})}
}

func (r *round) sum() error {
	total := r.parts[0]
	for rank, part := range r.parts {
		if len(part) != len(total) {
			return fmt.Errorf("parallel: rank 0 reduces %d values but rank %d reduces %d", len(total), rank, len(part))
		}
	}
	for _, part := range r.parts[1:] {
		for i, v := range part {
			total[i] += v
		}
	}
	for _, part := range r.parts[1:] {
		copy(part, total)
	}
	return nil
}

type member struct {
	*group
	rank int
}

func (m member) Rank() int { return m.rank }
func (m member) Size() int { return m.size }

func (m member) AllReduce(ctx context.Context, v []float64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	r := m.open
	r.parts[m.rank] = v
	if r.arrived++; r.arrived == m.size {
		r.err = r.sum()
		m.open = newRound(m.size)
		close(r.done)
	}
	m.mu.Unlock()

	var err error
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		err = ctx.Err()
	case <-m.left:
		err = fmt.Errorf("parallel: rank %d waits for a rank that has finished", m.rank)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if r != m.open { // the round completed in the meantime
		return r.err
	}
	r.parts[m.rank] = nil // withdraw, so that nobody writes to v after the return
	r.arrived--
	return err
}
