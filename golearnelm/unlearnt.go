package golearnelm

import (
	"fmt"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
)

// findUnlearnt marks the rows whose fold is fitted without their class, or with no other.
// A probability of 0 or 1 for want of examples tells of the split and not of the method:
// one such row would count in the mean AUC as much as a whole class.
//
// It returns an error if that leaves no two classes to tell apart.
func (v *validator) findUnlearnt(folds int) error {
	marks, lacking, judged := make([]bool, len(v.Folds)), make(map[string]bool), make(map[string]bool)
	counted, rows := v.truth.Counted(), 0
	for fold := range folds {
		learnt := make(map[string]bool)
		for _, i := range counted {
			if v.trains(fold, i) {
				learnt[v.truth.Labels[i]] = true
			}
		}
		for _, i := range counted {
			label := v.truth.Labels[i]
			switch {
			case v.Folds[i] != fold:
			case learnt[label] && len(learnt) > 1:
				judged[label] = true
			default:
				marks[i], rows = true, rows+1
				lacking[label] = lacking[label] || !learnt[label]
			}
		}
	}
	maps.DeleteFunc(lacking, func(_ string, lacks bool) bool { return !lacks })
	if len(lacking) == 0 {
		return nil
	}
	cause := v.whyUnlearnt(slices.Sorted(maps.Keys(lacking)))
	if len(judged) < 2 {
		return fmt.Errorf("%s, which leaves no two classes that a fold can both learn and test", cause)
	}
	v.predicted.Unlearnt = marks
	v.Notes = append(v.Notes, fmt.Sprintf("%s, so a fold could not learn it; the accuracy counts all rows, but the figures of the probabilities leave out %d", cause, rows))
	return nil
}

func (v *validator) whyUnlearnt(classes []string) string {
	subject := "the class " + cell.QuoteList(classes)
	if len(classes) > 1 {
		subject = "each of the classes " + cell.QuoteList(classes)
	}
	switch s := v.in.Split; {
	case s.Time != "":
		return fmt.Sprintf("%s has no rows in the first period of %q", subject, s.Time)
	case s.Group != "":
		return fmt.Sprintf("%s is in only one group of %q, or in the groups of one fold", subject, s.Group)
	}
	return subject + " has only one row, or only copies of one"
}
