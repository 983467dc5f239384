package refine

import (
	"slices"
	"sync"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// stretches is the number of parts into which training is cut. After each, scouts are
// scored and progress is reported.
const stretches = 20

// widths returns the number of neurons of each member.
func (f *fit) widths() []int {
	widths := make([]int, (f.Neurons+lookup.Width-1)/lookup.Width)
	for j := range f.Neurons {
		widths[j%len(widths)]++
	}
	return widths
}

// trainMembers trains on all rows, and returns the members of the layer. The first
// team's scouts are among them, if that leaves at least as many others.
func (f *fit) trainMembers(teams []*team) ([]*member, error) {
	var members []*member
	widths := f.widths()
	if len(teams) > 0 && len(widths) >= 2*len(teams[0].scouts) {
		members = slices.Clone(teams[0].scouts)
	}
	r := f.laterRecipe(judge(teams))
	trainees := make([]*trainee, len(widths)-len(members))
	parallel.For(len(trainees), func(i int) {
		trainees[i] = f.newTrainee(2*len(teams)+i, widths[len(members)+i], r, f.sample.list(func(int) bool { return true }))
	})
	var mu sync.Mutex
	taken := 0 // by all members
	until := func(step int) error {
		return f.advance(trainees, step, max(r.stop/stretches, 1), func(_, steps int) {
			mu.Lock()
			defer mu.Unlock()
			taken += steps
			f.Progress("training", taken/len(trainees), r.stop)
		})
	}
	if err := f.stream(trainees, until); err != nil {
		return nil, err
	}
	if err := until(r.stop); err != nil {
		return nil, err
	}
	for _, t := range trainees {
		t.best, t.say = t.mean, laterSay
		members = append(members, t.member)
	}
	f.result.Steps = r.stop
	return members, nil
}

// advance trains members that are level with each other, until they have taken so many steps.
// It does so in turns of at most so many steps, and after each turn of a member calls done with
// its index and those steps. Calls for different members may overlap.
func (f *fit) advance(trainees []*trainee, steps, turn int, done func(i, steps int)) error {
	if f.Group.Size() == 1 {
		f.advanceApart(trainees, steps, turn, done)
		return f.ctx.Err()
	}
	for trainees[0].taken < steps {
		n := min(turn, steps-trainees[0].taken)
		if err := f.advanceTogether(trainees, trainees[0].taken+n); err != nil {
			return err
		}
		parallel.For(len(trainees), func(i int) { done(i, n) })
	}
	return nil
}

// advanceApart is advance on one rank. Members queue for their turns, so no core waits for a
// slower one. A member's steps depend on no other, so the number of cores changes no bit.
func (f *fit) advanceApart(trainees []*trainee, steps, turn int, done func(i, steps int)) {
	queue := make(chan int, len(trainees))
	for i := range trainees {
		queue <- i
	}
	parallel.For(len(trainees), func(int) {
		for f.ctx.Err() == nil {
			select {
			case i := <-queue:
				t := trainees[i]
				if t.taken >= steps {
					continue
				}
				n := min(turn, steps-t.taken)
				for k := 0; k < n && f.ctx.Err() == nil; k++ {
					t.gradient(1)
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
func (f *fit) advanceTogether(trainees []*trainee, steps int) error {
	size := len(trainees[0].dTable) * lookup.Width
	sums := make([]float64, len(trainees)*size)
	for trainees[0].taken < steps {
		parallel.For(len(trainees), func(i int) {
			t := trainees[i]
			t.gradient(f.share)
			for row := range t.dTable {
				sum := (*[lookup.Width]float64)(sums[i*size+row*lookup.Width:])
				for j, v := range &t.dTable[row] {
					sum[j] = float64(v)
				}
			}
		})
		if err := f.Group.AllReduce(f.ctx, sums); err != nil {
			return err
		}
		parallel.For(len(trainees), func(i int) {
			t := trainees[i]
			for row := range t.dTable {
				for j, v := range (*[lookup.Width]float64)(sums[i*size+row*lookup.Width:]) {
					t.dTable[row][j] = float32(v)
				}
			}
			t.step()
		})
	}
	return f.ctx.Err()
}
