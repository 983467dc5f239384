package trainer

import (
	"context"
	"runtime"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// Rounds is the number of parts into which training is cut. After each, scouts are
// scored and progress is reported.
const Rounds = 20

// Advance trains members that are level with each other, until they have taken so many steps.
// It does so in turns of at most so many steps, and after each turn of a member calls done with
// its index and those steps. Calls for different members may overlap.
func (p *Problem) Advance(trainers []*Trainer, steps, turn int, done func(i, steps int)) error {
	if p.Group.Size() == 1 {
		advanceApart(p.Context(), trainers, steps, turn, done)
		return p.Context().Err()
	}
	for trainers[0].taken < steps {
		n := min(turn, steps-trainers[0].taken)
		if err := p.advanceTogether(trainers, trainers[0].taken+n); err != nil {
			return err
		}
		parallel.For(len(trainers), func(i int) { done(i, n) })
	}
	return nil
}

// advanceApart is Advance on one rank. Members queue for their turns on the cores, and cores that are
// left over share their steps. A member's steps depend on no other, so the number of cores changes no bit.
func advanceApart(ctx context.Context, trainers []*Trainer, steps, turn int, done func(i, steps int)) {
	queue := make(chan int, len(trainers))
	for i, t := range trainers {
		t.divide(runtime.GOMAXPROCS(0) / len(trainers))
		queue <- i
	}
	parallel.For(len(trainers), func(int) {
		for ctx.Err() == nil {
			select {
			case i := <-queue:
				t := trainers[i]
				if t.taken >= steps {
					continue
				}
				n := min(turn, steps-t.taken)
				for k := 0; k < n && ctx.Err() == nil; k++ {
					t.step()
				}
				done(i, n)
				queue <- i
			default:
				return
			}
		}
	})
}

// advanceTogether takes steps across ranks. Each rank draws its share of every batch, and
// the gradients are summed before each step. So it does not matter which rank has which
// rows.
func (p *Problem) advanceTogether(trainers []*Trainer, steps int) error {
	size := len(trainers[0].weights) * lookup.Width
	sums := make([]float64, len(trainers)*size)
	sumOf := func(i, row int) *[lookup.Width]float64 {
		return (*[lookup.Width]float64)(sums[i*size+row*lookup.Width:])
	}
	for trainers[0].taken < steps {
		parallel.For(len(trainers), func(i int) {
			t := trainers[i]
			t.forward(p.Share)
			t.backward(&t.parts[0])
			for row := range t.parts[0].gradient.Table {
				sum := sumOf(i, row)
				for j, v := range &t.parts[0].gradient.Table[row] {
					sum[j] = float64(v)
				}
			}
		})
		if err := p.Sum(sums); err != nil {
			return err
		}
		parallel.For(len(trainers), func(i int) {
			t := trainers[i]
			for row := range t.parts[0].gradient.Table {
				for j, v := range sumOf(i, row) {
					t.parts[0].gradient.Table[row][j] = float32(v)
				}
			}
			t.move(t.nextSteps())
		})
	}
	return p.Context().Err()
}
