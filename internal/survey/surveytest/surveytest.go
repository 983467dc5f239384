// Package surveytest makes small inputs for the tests of the pipeline's stages.
package surveytest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// Rules standardise the inputs and the targets.
var Rules = survey.Rules{Scaling: encode.Standardised, Intercept: true, ScaleTargets: true}

// Input returns rows of four normal features. The target is sin a + b/2 with noise of
// deviation 0.1, or for a classifier whether that is above 0.5.
func Input(rows int, classify bool) survey.Input {
	random := rand.New(rand.NewPCG(1, 2))
	t := table.Memory{Header: []table.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "y", Target: true}}, Cells: dense.New(rows, 5)}
	for i := range rows {
		row := dense.Row(t.Cells, i)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		row[4] = math.Sin(row[0]) + row[1]/2 + row[4]/10
		if classify {
			row[4] = min(max(math.Round(row[4]), 0), 1)
		}
	}
	return survey.Input{Source: table.One(t), Table: t, Classify: classify, Seed: 1, Group: parallel.Alone(), Progress: func(string, int, int) {}}
}

// Set surveys and encodes an input, and keeps at most so many rows in memory.
func Set(t testing.TB, in survey.Input, sample int) *survey.Set {
	t.Helper()
	found := Must(survey.New(t.Context(), in, nil, func(int) int { return sample }))
	return Must(found.Set(t.Context(), Must(found.Schema(t.Context(), Rules))))
}

// Of returns the set of some encoded rows, on one rank.
func Of(b survey.Block) *survey.Set {
	return (&survey.Set{Progress: func(string, int, int) {}}).Of(b)
}

// Must returns v, and panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
