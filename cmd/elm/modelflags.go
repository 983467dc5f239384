package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/table"
)

// modelFlags are the flags that choose and set up an estimator.
type modelFlags struct {
	method *method        // nil while --model auto is not settled
	reason string         // why auto took the method
	given  map[string]any // by flag
}

func (m *modelFlags) add(flags *pflag.FlagSet) {
	flags.Func("model", "the `METHOD`: auto (default: refined, or grelm for small or wide data), "+methodsThat(anyMethod), func(text string) (err error) {
		m.method, err = parseMethod(strings.ToLower(text))
		return err
	})
	for _, s := range settings {
		s.heading.add(flags, func(flags *pflag.FlagSet) { m.addSetting(flags, s) })
	}
}

// addSetting defines a setting's flag. The values of a repeatable one add up.
func (m *modelFlags) addSetting(flags *pflag.FlagSet, s setting) {
	if m.given == nil {
		m.given = make(map[string]any)
	}
	define := flags.Func
	if s.isSwitch {
		define = flags.BoolFunc
	}
	define(s.flag, s.usage, func(text string) error {
		v, err := s.parse(text)
		switch earlier := m.given[s.flag].(type) {
		case map[string]float64:
			maps.Copy(earlier, v.(map[string]float64))
		case []string:
			m.given[s.flag] = append(earlier, v.([]string)...)
		default:
			m.given[s.flag] = v
		}
		return err
	})
}

func (m *modelFlags) has(flag string) bool { return m.given[flag] != nil }

// fixed reports whether a flag has been given a number in place of auto.
func (m *modelFlags) fixed(flag string) bool {
	return m.has(flag) && m.given[flag] != float64(golearnelm.Auto)
}

// check refuses the flags that would have no effect, as far as that can be told
// without the data.
func (m *modelFlags) check() error {
	m.narrow(grelm)
	for _, s := range settings {
		if !m.has(s.flag) {
			continue
		}
		if m.method != nil && !m.method.has(s) {
			return usagef("--model %v does not use --%s, which is for %s", m.method, s.flag, methodsThat(func(m *method) bool { return m.has(s) }))
		}
		if reason := m.whyUnused(s.flag); reason != "" {
			return usagef("--%s is not used %s", s.flag, reason)
		}
	}
	return nil
}

// whyUnused names the other flag that leaves one of the model's own without effect.
func (m *modelFlags) whyUnused(flag string) string {
	searched, isGrid := strings.CutSuffix(flag, "-grid")
	switch {
	case isGrid && m.fixed(searched):
		return "when --" + searched + " is a number"
	case m.has("layer") && slices.Contains([]string{"neurons", "activation", "weight-scale", "scaling"}, searched):
		return "with --layer"
	case flag == "parsimony" && m.fixed("lambda1"):
		return "when --lambda1 is a number"
	case m.method != nil && m.method.ignores != nil:
		return m.method.ignores(m, flag)
	}
	return ""
}

// task returns the task for a file and, unless --task has named it, says so. It also
// settles --model auto.
func (a *app) task(m *modelFlags, d *dataFlags, s dataset.Summary) (table.Task, error) {
	task, targets := taskOf(s), targetsOf(s)
	if i := slices.IndexFunc(targets, func(c dataset.Column) bool { return c.Kind == dataset.Categorical }); i >= 0 && len(targets) > 1 && task != table.MultiLabel {
		return 0, fmt.Errorf("several targets must all be numbers, but %q has classes; train a model for it alone or, if all are yes or no, give --task multilabel", targets[i].Name)
	}
	m.chooseFor(s)
	if m.method.estimator(task) == nil {
		if d.taskGiven || task == table.MultiLabel || targets[0].Kind == dataset.Categorical {
			return 0, usagef("--model %v predicts numbers, but the target %q has classes", m.method, targets[0].Name)
		}
		task = table.Regression
	}
	names := strings.Trim(fmt.Sprintf("%q", namesOf(targets)), "[]")
	switch {
	case d.taskGiven || a.rank > 0:
	case task == table.MultiLabel:
		a.note("the task is multilabel, with %s", count(len(targets), "label"))
	case task == table.Regression:
		a.note("the task is to regress %s", names)
	case targets[0].Kind == dataset.Categorical:
		a.note("the task is to classify %s, which has %s", names, count(classesIn(s), "class"))
	default:
		a.note("the task is to classify %s, which has %s; for a quantity, give --task regress", names, count(classesIn(s), "class"))
	}
	return task, nil
}

// estimator returns the estimator that the flags describe.
func (m *modelFlags) estimator(task table.Task) (golearnelm.Estimator, error) {
	e := m.method.estimator(task)
	if flag := m.set(e); flag != "" {
		return nil, usagef("--%s is not used when the task is to %v", flag, task)
	}
	return e, nil
}

// set gives an estimator the settings of the flags, up to the first that it lacks.
func (m *modelFlags) set(e golearnelm.Estimator) (lacked string) {
	for _, s := range settings {
		if !m.has(s.flag) {
			continue
		}
		field := s.in(e)
		if !field.IsValid() {
			return s.flag
		}
		field.Set(reflect.ValueOf(m.given[s.flag]))
	}
	return ""
}
