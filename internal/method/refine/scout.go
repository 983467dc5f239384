package refine

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// patience is the number of stretches without a better score after which a team stops.
const patience = 5

// A team is two scouts that left out the same rows. The first is lightly regularised.
type team struct {
	scouts []*member
	// held lists the rows that they left out.
	held []int32
	// losses has each scout's least loss, and shares the part of its steps that it took then.
	losses, shares [2]float64
	// lastGain is the last stretch in which either did better.
	lastGain int
}

// A scouting is a scout in training.
type scouting struct {
	*trainee
	team *team
	side int
}

// scout trains the teams.
func (f *fit) scout() ([]*team, error) {
	teams, widths := make([]*team, f.Teams), f.widths()
	heldRows := []float64{0}
	for k := range teams {
		teams[k] = &team{scouts: make([]*member, 2), held: f.holdOut(k), losses: [2]float64{math.Inf(1), math.Inf(1)}}
		heldRows[0] += float64(len(teams[k].held))
	}
	if err := f.Group.AllReduce(f.ctx, heldRows); err != nil || len(teams) == 0 {
		return nil, err
	}
	rows := max(f.sampled-int(heldRows[0])/len(teams), 1)
	running := make([]*scouting, 2*len(teams))
	parallel.For(len(running), func(number int) {
		k, side := number/2, number%2
		list := f.sample.list(func(i int) bool { return f.Folds[i] != k })
		t := f.newTrainee(number, widths[side%len(widths)], f.newRecipe(rows, float64(2*side-1), 1), list)
		t.best = lookup.Aligned[lookup.Vector](len(t.table))
		teams[k].scouts[side] = t.member
		running[number] = &scouting{trainee: t, team: teams[k], side: side}
	})
	for stretch := 1; stretch <= stretches && len(running) > 0; stretch++ {
		if err := f.scoutStretch(running, stretch); err != nil {
			return nil, err
		}
		running = slices.DeleteFunc(running, func(s *scouting) bool { return stretch-s.team.lastGain >= patience })
		f.Progress("scouting", stretch, stretches)
	}
	f.Progress("scouting", stretches, stretches)
	return teams, nil
}

// holdOut adds the rows of a fold to the result's held-out rows, and returns their places
// among the encoded ones.
func (f *fit) holdOut(fold int) []int32 {
	var held []int32
	copies := f.layout.copies()
	for i, k := range f.Folds {
		if k != fold {
			continue
		}
		place := i * copies
		if f.Forecast {
			place += copies - 1
		}
		held, f.result.Held = append(held, int32(place)), append(f.result.Held, i)
	}
	return held
}

// scoutStretch trains the scouts to the end of a stretch, and keeps their best tables.
func (f *fit) scoutStretch(running []*scouting, stretch int) error {
	trainees := make([]*trainee, len(running))
	for i, s := range running {
		trainees[i] = s.trainee
	}
	losses, steps := make([]float64, len(running)), running[0].steps*stretch/stretches
	err := f.advance(trainees, steps, steps, func(i, _ int) {
		s := running[i]
		for list := range slices.Chunk(s.team.held, passRows) {
			losses[i] += f.squaredError(s.pass.score(s.shape, s.mean, f.sample, list), list)
		}
	})
	if err != nil {
		return err
	}
	if err := f.Group.AllReduce(f.ctx, losses); err != nil {
		return err
	}
	for i, s := range running {
		if losses[i] <= s.team.losses[s.side] {
			s.team.losses[s.side], s.team.shares[s.side], s.team.lastGain = losses[i], float64(stretch)/stretches, stretch
			copy(s.best, s.mean)
		}
	}
	return nil
}

// squaredError returns the weighted sum of the squared errors of the predictions for the
// listed rows of the sample. It overwrites their scores.
func (f *fit) squaredError(scores []float64, list []int32) (sum float64) {
	f.targets.loss.predict(scores)
	for _, i := range list {
		w := f.heldWeight(i)
		for k, y := range f.sample.target(i) {
			sum += w * (scores[k] - y) * (scores[k] - y)
		}
		scores = scores[len(f.targets.list):]
	}
	return sum
}

// heldWeight returns the share of all ranks' weight that an encoded row's data row stands for.
func (f *fit) heldWeight(i int32) float64 {
	return f.Sample.Weights[int(i)/f.layout.copies()] / f.sampleWeight * f.share
}

// judge returns what the teams found. Without any, that favours nothing.
func judge(teams []*team) verdict {
	var light, heavy, logShare float64
	for _, t := range teams {
		light, heavy = light+t.losses[0], heavy+t.losses[1]
		logShare += math.Log(t.shares[0]*t.shares[1]) / float64(2*len(teams))
	}
	v := verdict{share: math.Exp(logShare)}
	if light > 0 && heavy > 0 {
		v.advantage = math.Log(light / heavy)
	}
	return v
}
