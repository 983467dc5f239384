package train

import (
	"cmp"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/split"
)

// divide turns the input's split, if it has one, into its folds. By time, there is
// one fold: the last period, which all the earlier ones train for.
func (r *run) divide() error {
	in := &r.Input
	setting, column := in.Split.Named()
	switch {
	case column == "":
		return nil
	case in.Folds != nil:
		return advice.Errorf("%v and WithFolds both give the folds; use one", setting)
	case in.Group.Size() > 1:
		return advice.Errorf("%v needs all rows in one process, so it cannot fit across ranks", setting)
	case in.Table == nil:
		return advice.Errorf("%v needs all rows in memory, so it cannot fit a stream", setting)
	}
	folds, parts, err := in.Divide(cmp.Or(in.Split.Parts, tune.DefaultFolds))
	if err != nil {
		return err
	}
	if parts < 2 {
		r.note("%q has one value in all training rows, so validation held rows out at random", column)
		return nil
	}
	if in.Split.Group != "" {
		lone, err := in.SpreadLoneClasses(folds, parts)
		if err != nil {
			return err
		}
		if len(lone) > 0 {
			r.note("the class %s has all of its rows in one group of %q, so validation held them out at random; no figure can tell how it is found in a new group",
				cell.QuoteList(lone), column)
		}
	}
	if in.Split.Time != "" {
		for i, period := range folds {
			folds[i] = split.NoFold
			if period == parts-1 {
				folds[i] = 0
			}
		}
	}
	in.Folds = folds
	return nil
}

// noteDates warns of a random split of rows that have dates.
func (r *run) noteDates() {
	readings := r.schema.Readings
	dates := slices.DeleteFunc(slices.Sorted(maps.Keys(readings.Dates)), func(name string) bool { return readings.Of(name).Dates.IsClock() })
	if _, column := r.Input.Split.Named(); len(dates) > 0 && column == "" && r.Input.Folds == nil && !r.continues {
		r.note("%q has dates, but rows were held out at random, which flatters a model that must predict later dates; for that, name it in %v",
			dates[0], advice.Setting("TimeColumn"))
	}
}
