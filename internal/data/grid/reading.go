package grid

import (
	"runtime"
	"sync"
	"weak"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/cell"
)

// readings holds, for as long as an attribute lives, how its cells were written.
//
// It cannot go in the grid. golearn's learners need its own attribute types, which
// have no field to spare, and its views, splits and copies share nothing with their
// source but the attributes' addresses. So those are the keys. An extra column would be a
// feature to every other learner, and a suffix would change the column's name.
var readings sync.Map

// datePrecision marks an attribute as one of dates, also after golearn has serialized it, which
// keeps only its name and precision. It prints each date from 1989 on exactly, and is
// more than golearn's loaders find in a file of float64s.
const datePrecision = 37

// SetReading records the reading of a new attribute, for [New] to find in any grid
// that has it.
func SetReading[A base.FloatAttribute | base.CategoricalAttribute](attribute *A, r cell.Reading) {
	if r.IsZero() {
		return
	}
	if number, ok := any(attribute).(*base.FloatAttribute); ok && !r.Dates.IsZero() {
		number.Precision = datePrecision
	}
	key := weak.Make(attribute)
	readings.Store(key, r)
	runtime.AddCleanup(attribute, func(key weak.Pointer[A]) { readings.Delete(key) }, key)
}

func readingOf(attribute base.Attribute) cell.Reading {
	var found any
	switch a := attribute.(type) {
	case *base.FloatAttribute:
		found, _ = readings.Load(weak.Make(a))
		if found == nil && a.Precision == datePrecision {
			return cell.Reading{Dates: cell.CommonPatterns[0]}
		}
	case *base.CategoricalAttribute:
		found, _ = readings.Load(weak.Make(a))
	}
	r, _ := found.(cell.Reading)
	return r
}
