package main

import (
	"slices"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/table"
)

// A method is a value of --model. Its estimators' fields are the settings that it has,
// and their methods tell whether it can update a model or show a path.
type method struct {
	name                  string
	classifier, regressor func() golearnelm.Estimator // nil for a task that it cannot do
	// distributed tells that it can train across MPI ranks.
	distributed bool
	// ignores, if not nil, tells why a setting that it has would be without effect.
	ignores func(m *modelFlags, flag string) (reason string)
}

var (
	refined = &method{
		name: "refined", classifier: maker(golearnelm.NewRefinedELM), regressor: maker(golearnelm.NewRefinedRegressor),
		distributed: true, ignores: refinedIgnores,
	}
	grelm  = &method{name: "grelm", classifier: maker(golearnelm.NewGRELM), regressor: maker(golearnelm.NewGRRegressor)}
	dgrelm = &method{name: "dgrelm", classifier: maker(golearnelm.NewDGRELM), regressor: maker(golearnelm.NewDGRRegressor), distributed: true}

	methods = []*method{
		refined,
		{name: "elm", classifier: maker(golearnelm.NewELM), regressor: maker(golearnelm.NewELMRegressor), ignores: ridgeIgnores},
		grelm,
		dgrelm,
		{name: "kernel", classifier: maker(golearnelm.NewKernelELM), regressor: maker(golearnelm.NewKernelRegressor), ignores: kernelIgnores},
		{name: "gd", regressor: maker(golearnelm.NewGDRegressor)},
		{name: "lm", regressor: maker(golearnelm.NewLMRegressor)},
	}
)

func maker[E golearnelm.Estimator](constructor func() E) func() golearnelm.Estimator {
	return func() golearnelm.Estimator { return constructor() }
}

func refinedIgnores(m *modelFlags, flag string) string {
	switch loss := m.given["loss"]; {
	case flag == "scaling":
		return "by --model refined, which learns each feature's scale"
	case flag == "loss" && loss == golearnelm.ReweightedLoss:
		return "as reweighted by --model refined; absolute resists outliers too"
	case flag == "quantile" && loss != golearnelm.QuantileLoss:
		return "without --loss quantile"
	case flag == "tweedie-power" && loss != golearnelm.TweedieLoss:
		return "without --loss tweedie"
	}
	return ""
}

func ridgeIgnores(m *modelFlags, flag string) string {
	if (flag == "tolerance" || flag == "max-iterations") && m.given["loss"] != golearnelm.AbsoluteLoss {
		return "by --model elm without --loss absolute"
	}
	return ""
}

func kernelIgnores(m *modelFlags, flag string) string {
	switch {
	case flag == "degree" && m.given["kernel"] != golearnelm.Polynomial:
		return "without --kernel polynomial"
	case (flag == "gamma" || flag == "gamma-grid") && m.given["kernel"] == golearnelm.Linear:
		return "by --kernel linear"
	}
	return ""
}

func (m *method) String() string { return m.name }

// estimator returns a new estimator for a task, or nil if the method cannot do it.
func (m *method) estimator(task table.Task) golearnelm.Estimator {
	switch {
	case task == table.Regression:
		return m.regressor()
	case m.classifier != nil:
		return m.classifier()
	}
	return nil
}

// has reports whether the method has a setting for some task.
func (m *method) has(s setting) bool {
	return s.in(m.regressor()).IsValid() || m.classifier != nil && s.in(m.classifier()).IsValid()
}

// updates reports whether the method has statistics that elm update can add rows to.
func (m *method) updates() bool {
	_, ok := m.regressor().(golearnelm.Updater)
	return ok
}

// A pruner is an estimator that compares models of several sizes.
type pruner interface{ Path() *golearnelm.Path }

// plots reports whether a fit leaves a path or a descent to draw.
func (m *method) plots() bool {
	_, prunes := m.regressor().(pruner)
	return prunes || m.has(setting{field: "Holdout"})
}

// methodsThat names the methods that have a property, as in "elm, grelm or dgrelm".
func methodsThat(property func(*method) bool) string {
	var names []string
	for _, m := range methods {
		if property(m) {
			names = append(names, m.name)
		}
	}
	return either(names)
}

func anyMethod(*method) bool { return true }

// parseMethod returns nil for auto.
func parseMethod(name string) (*method, error) {
	if i := slices.IndexFunc(methods, func(m *method) bool { return m.name == name }); i >= 0 {
		return methods[i], nil
	}
	if name != "auto" {
		return nil, mustBe("auto, " + methodsThat(anyMethod))
	}
	return nil, nil
}
