package golearnelm

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// An Updater is an estimator that can add rows to its model: an ELM, GRELM or DGRELM,
// or one of their regressors.
//
// Update changes the estimator, so nothing else may use that meanwhile. It never
// changes a model, so one that Model returned earlier can go on predicting.
type Updater interface {
	Estimator
	Update(ctx context.Context, data Data, options ...Option) error
	Statistics() (*Statistics, error)
}

// WithForgetting multiplies the weight of all earlier rows by a factor, above 0 and at
// most 1, before Update or [Statistics.Add] adds its own. The model then follows about
// the last 1/(1 − factor) batches. A first fit has no earlier rows.
func WithForgetting(factor float64) Option { return func(o *options) { o.forget = factor } }

// Estimator returns a new estimator of the kind that the statistics began with, and
// with its settings. Fit it with [FromStatistics] to go on where they left off.
func (s *Statistics) Estimator() (Updater, error) {
	if s.get() == nil {
		return nil, prefixed(errNoStatistics)
	}
	record := s.sums.Record()
	kinds := map[string]Updater{"elm": NewELMRegressor(), "grelm": NewGRRegressor(), "dgrelm": NewDGRRegressor()}
	if s.sums.Classifies() {
		kinds = map[string]Updater{"elm": NewELM(), "grelm": NewGRELM(), "dgrelm": NewDGRELM()}
	}
	e := kinds[record["method"]]
	if e == nil {
		return nil, fmt.Errorf("golearnelm: the statistics name the unknown method %q", record["method"])
	}
	fields := reflect.ValueOf(e).Elem()
	for _, field := range reflect.VisibleFields(fields.Type()) {
		key := recordKey(field.Name)
		text, recorded := record[key]
		if !field.IsExported() || !recorded && field.Type.Kind() != reflect.Bool { // a switch that is off has no entry
			continue
		}
		if !restore(fields.FieldByIndex(field.Index), text) {
			return nil, fmt.Errorf("golearnelm: the statistics have %q for the setting %s", text, field.Name)
		}
	}
	return e, nil
}

var (
	innerCapital = regexp.MustCompile(`\B[A-Z]`)
	mapEntry     = regexp.MustCompile(`(?s)("(?:[^"\\]|\\.)*"|.*?):([0-9][0-9.e+-]*)( |$)`)
)

// recordKey returns the name under which a setting is recorded.
func recordKey(field string) string {
	if field == "Neurons" {
		return "hidden_neurons"
	}
	return strings.ToLower(innerCapital.ReplaceAllString(field, "_$0"))
}

// restore is the inverse of recipe.record. It reports whether the text suits the field.
func restore(field reflect.Value, text string) bool {
	switch v := field.Addr().Interface().(type) {
	case *string:
		*v = text
	case *bool:
		*v = text != ""
	case *map[string]float64:
		*v = make(map[string]float64)
		for _, entry := range mapEntry.FindAllStringSubmatch(strings.TrimSuffix(strings.TrimPrefix(text, "map["), "]"), -1) {
			label, err := strconv.Unquote(entry[1])
			if err != nil || entry[1][0] != '"' {
				label = entry[1]
			}
			(*v)[label], _ = strconv.ParseFloat(entry[2], 64) // a zero is refused by the fit
		}
	case *[]float64:
		for word := range strings.FieldsSeq(strings.Trim(text, "[]")) {
			value, err := strconv.ParseFloat(word, 64)
			if err != nil {
				return false
			}
			*v = append(*v, value)
		}
	case fmt.Stringer: // one of a few constants
		for i := range int64(16) {
			field.SetInt(i)
			if v.String() == text {
				return true
			}
		}
		return false
	default:
		_, err := fmt.Sscan(strings.Replace(text, "auto", strconv.Itoa(Auto), 1), v)
		return err == nil
	}
	return true
}
