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
// source but the attributes' addresses. So those are the keys.
var readings sync.Map

// SetReading records the reading of a new attribute, for [New] to find in any grid
// that has it.
func SetReading[A base.FloatAttribute | base.CategoricalAttribute](attribute *A, r cell.Reading) {
	if r.IsZero() {
		return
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
	case *base.CategoricalAttribute:
		found, _ = readings.Load(weak.Make(a))
	}
	r, _ := found.(cell.Reading)
	return r
}
