package trainer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/parallel"
)

// patience is the number of rounds without a better score after which a trial stops.
const patience = 5

// A Trial is two scouts that leave out the same rows. The first is lightly regularised.
type Trial struct {
	// Kept lists the rows to train on, and Held those to judge by.
	Kept, Held []int32
	// Shares has the part of all ranks' weight that each held row stands for.
	Shares []float64
	// Scouts are each at their best, once the trial has run.
	Scouts [2]Member

	// losses has each scout's least loss, and shares the part of its steps after which it last gained.
	losses, shares [2]float64
	// lastGain is the last round in which either did better.
	lastGain int
}

// Best returns the scout with the lower loss.
func (t *Trial) Best() Member { return t.Scouts[floats.MinIdx(t.losses[:])] }

// A scout is one side of a trial, in training.
type scout struct {
	*Trainer
	trial   *Trial
	side    int
	scoring pass
	// mark is the loss that would count as a gain.
	mark float64
}

// Scout runs the trials, with scouts of the given widths. Their members have the numbers below
// twice the trials.
func (p *Problem) Scout(trials []*Trial, widths [2]int) error {
	held := []float64{0}
	for _, t := range trials {
		held[0] += float64(len(t.Held))
	}
	if err := p.Sum(held); err != nil || len(trials) == 0 {
		return err
	}
	rows := max(p.Sampled-int(held[0])/len(trials), 1)
	running := make([]*scout, 2*len(trials))
	parallel.For(len(running), func(number int) {
		trial, side := trials[number/2], number%2
		t := p.New(number, widths[side], p.Recipe(rows, float64(2*side-1), 1), slices.Clone(trial.Kept))
		trial.Scouts[side], trial.losses[side] = newMember(t.Mean.inputs, t.Mean.outputs), math.Inf(1)
		running[number] = &scout{Trainer: t, trial: trial, side: side, mark: math.Inf(1)}
	})
	for round := 1; round <= Rounds && len(running) > 0; round++ {
		if err := p.scoutRound(running, round); err != nil {
			return err
		}
		running = slices.DeleteFunc(running, func(s *scout) bool { return round-s.trial.lastGain >= patience })
		p.Progress("scouting", round, Rounds)
	}
	p.Progress("scouting", Rounds, Rounds)
	return nil
}

// scoutRound trains the scouts to the end of a round, and keeps their best tables.
func (p *Problem) scoutRound(running []*scout, round int) error {
	trainers := make([]*Trainer, len(running))
	for i, s := range running {
		trainers[i] = s.Trainer
	}
	losses, steps := make([]float64, len(running)), running[0].recipe.Steps*round/Rounds
	err := p.Advance(trainers, steps, steps, func(i, _ int) {
		s := running[i]
		for lo := 0; lo < len(s.trial.Held); lo += passRows {
			list := s.trial.Held[lo:min(lo+passRows, len(s.trial.Held))]
			losses[i] += p.Loss(s.scoring.score(s.Mean, p.Data, list), list, s.trial.Shares[lo:])
		}
	})
	if err != nil {
		return err
	}
	if err := p.Sum(losses); err != nil {
		return err
	}
	for i, s := range running {
		t := s.trial
		if losses[i] <= s.mark {
			t.shares[s.side], t.lastGain = float64(round)/Rounds, round
			s.mark = losses[i] * (1 - p.Constants.LeastGain/max(p.Objective.Dilution, 1))
		}
		if losses[i] <= t.losses[s.side] {
			t.losses[s.side] = losses[i]
			copy(t.Scouts[s.side].Table, s.Mean.Table)
		}
	}
	return nil
}

// Loss returns the weighted sum of the objective's values for the listed rows of the sample. It
// overwrites their scores.
func (p *Problem) Loss(scores []float64, list []int32, weights []float64) (sum float64) {
	outputs := len(p.Objective.Outputs)
	p.Objective.Link(scores)
	for place, i := range list {
		sum += weights[place] * p.Objective.Value(scores[place*outputs:][:outputs], p.Data.Targets[int(i)*outputs:][:outputs])
	}
	return sum
}
