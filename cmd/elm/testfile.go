package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/sparsemodel"
)

// testFlags tell how to read a file that a model is judged on.
type testFlags struct {
	dataFlags
	weights string
}

func (t *testFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&t.weights, "weight-column", "", "the `COLUMN` of row weights (default: that of training, if the file has it)")
	t.dataFlags.add(flags)
}

func goalOf(m *sparsemodel.Model) metric.Goal { return metric.GoalOf(m, m.Reading().Missing) }

// openTest is openFor for a file that must have the targets, and may have weights.
func (a *app) openTest(ctx context.Context, modelPath, dataPath string, t *testFlags) (*sparsemodel.Model, *dataset.File, error) {
	m, err := sparsemodel.Load(modelPath)
	if err != nil {
		return nil, nil, err
	}
	weights := cmp.Or(t.weights, goalOf(m).WeightColumn)
	f, err := a.open(ctx, []string{dataPath}, &t.dataFlags, optionsFor(m, weights)...)
	if err != nil {
		return nil, nil, err
	}
	if err := t.check(m, f); err != nil {
		f.Close()
		return nil, nil, err
	}
	switch weighted := hasWeights(f); {
	case weights != "" && !weighted:
		a.note("the model was trained with the weights %q; without them, each row counts once", weights)
	case weights != "" && t.weights == "":
		a.note("the rows are weighed by %q, as in training; with --ignore for it, each counts once", weights)
	}
	return m, f, nil
}

func (t *testFlags) check(m *sparsemodel.Model, f *dataset.File) error {
	present := namesOf(targetsOf(f.Summary()))
	for _, name := range m.Targets() {
		if !slices.Contains(present, name) {
			return fmt.Errorf("the data lacks the target %q; name its column with --target, or use elm predict", name)
		}
	}
	if t.weights == "" || hasWeights(f) {
		return nil
	}
	_, err := f.Find("weight-column", t.weights)
	return cmp.Or(err, usagef("--weight-column must name one column that is no feature, no target and not ignored, which %q is not", t.weights))
}

func hasWeights(f *dataset.File) bool {
	return slices.ContainsFunc(f.Summary().Columns, func(c dataset.Column) bool { return c.Role == dataset.RoleWeight })
}
