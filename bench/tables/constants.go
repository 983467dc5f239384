package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"time"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/grid"
	cells "github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/method/tuning"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/parallel"
)

// constants searches for the constants of training by simultaneous perturbation (Spall,
// "Multivariate stochastic approximation using a simultaneous perturbation gradient
// approximation"), on their logarithms. Each round has a new seed, so that none is fitted.
func (b *bench) constants() error {
	const (
		reach = 0.15 // of a perturbation: its effect must stand out from the noise of a seed
		gain  = 5    // a difference of 1% in the cost moves each constant by 5%
	)
	experiment.Heading(b.w, "The constants of training", fmt.Sprintf("After %d rounds on %d tables.", b.rounds, len(b.tables)))
	found, random := tuning.Default(), rand.New(rand.NewPCG(1, 1))
	fields := reflect.VisibleFields(reflect.TypeOf(found))
	for round := range b.rounds {
		signs := make([]float64, len(fields))
		for i := range signs {
			signs[i] = float64(2*random.IntN(2) - 1)
		}
		ahead, errAhead := b.cost(moved(found, signs, reach), round)
		behind, errBehind := b.cost(moved(found, signs, -reach), round)
		if err := cmp.Or(errAhead, errBehind); err != nil {
			return err
		}
		cooling := 1 - float64(round)/float64(b.rounds)
		found = moved(found, signs, min(max(gain*cooling*(behind-ahead), -reach), reach))
	}
	out := experiment.NewTable(b.w, "Constant | Default | Found")
	for i, field := range fields {
		out.Row("%s | %.3g | %.3g", field.Name, reflect.ValueOf(tuning.Default()).Field(i).Float(), reflect.ValueOf(found).Field(i).Float())
	}
	return nil
}

// moved returns the constants with their logarithms moved by a step, each in its direction.
func moved(c tuning.Constants, signs []float64, step float64) tuning.Constants {
	v := reflect.ValueOf(&c).Elem()
	for i, sign := range signs {
		value := v.Field(i).Float() * math.Exp(sign*step)
		if most, err := strconv.ParseFloat(v.Type().Field(i).Tag.Get("most"), 64); err == nil {
			value = min(value, most)
		}
		v.Field(i).SetFloat(value)
	}
	return c
}

// cost returns the mean logarithm of the tables' test errors, plus a price on that of their times.
func (b *bench) cost(constants tuning.Constants, seed int) (cost float64, err error) {
	const price = 0.007 // twice the time must gain half a percent
	for _, t := range b.tables {
		f, err := fitWith(constants, t, int64(seed), b.elm.model)
		if err == nil {
			err = b.elm.score(&f, t)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", t.name, err)
		}
		cost += (math.Log(f.Error) + price*math.Log(f.wall)) / float64(len(b.tables))
	}
	return cost, nil
}

// fitWith saves a table's refined model. No estimator takes constants, so it runs the job itself.
func fitWith(constants tuning.Constants, t table, seed int64, path string) (f fit, err error) {
	data, err := dataset.Load(t.train, dataset.Task(t.task))
	if err != nil {
		return f, err
	}
	rows, err := grid.New(data)
	if err != nil {
		return f, err
	}
	job := train.Job{
		Method: train.Refined{Neurons: refine.DefaultNeurons, Parsimony: 1, Calendar: true, Constants: constants},
		Input: survey.Input{
			Source: cells.One(rows), Table: rows, Classify: t.task == "classify",
			Seed: seed, Group: parallel.Alone(), Progress: func(string, int, int) {},
		},
		Rules: survey.Rules{Scaling: encode.Unscaled}, MaxMemory: math.MaxInt64, Record: train.Record{},
	}
	start := time.Now()
	fitted, err := job.Fit(context.Background())
	if err != nil {
		return f, err
	}
	return fit{wall: time.Since(start).Seconds(), classes: len(fitted.Model.Classes())}, fitted.Model.Save(path)
}
