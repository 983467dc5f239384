package golearnelm

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/golearnelm/elm/internal/data/advice"
)

type setting = advice.Setting

// require keeps the first complaint about the settings. Each of what and must is a
// setting, a text or a message.
func (r *recipe) require(ok bool, what, value, must any) {
	if !ok && r.err == nil {
		r.err = advice.Errorf("%v is %v, but must be %v", what, value, must)
	}
}

// count returns a checked integer, or auto in place of Auto.
func (r *recipe) count(name setting, v, auto, lo, hi int) int {
	if v == Auto {
		return auto
	}
	must := fmt.Sprintf("from %d to %d", lo, hi)
	if hi == math.MaxInt {
		must = fmt.Sprintf("at least %d", lo)
	}
	r.require(lo <= v && v <= hi, name, v, must)
	return v
}

// Numeric settings stay within these bounds, or are zero, so that their products
// and quotients are finite.
const smallest, largest = 1e-50, 1e50

// A sign says whether a setting may be zero.
type sign bool

const positive, notNegative sign = false, true

// amount returns a checked float, or auto in place of Auto.
func (r *recipe) amount(name setting, v, auto float64, s sign) float64 {
	if v == Auto {
		return auto
	}
	r.requireSign(name, v, s)
	return v
}

func (r *recipe) requireSign(what any, v float64, s sign) {
	must := fmt.Sprintf("positive, from %g to %g", smallest, largest)
	if s == notNegative {
		must = "zero or " + must
	}
	r.require(smallest <= v && v <= largest || s == notNegative && v == 0, what, v, must)
}

// searched checks and records a setting that has a grid, and returns the values that
// it may take: none if it is free.
func (r *recipe) searched(name setting, key string, v float64, grid []float64, s sign) []float64 {
	r.amount(name, v, Auto, s)
	r.require(len(grid) <= 1000, advice.Notef("the length of %v", name+"Grid"), len(grid), "at most 1000")
	for _, value := range grid {
		what := advice.Notef("a value of %v", name+"Grid")
		r.require(value != Auto, what, "Auto", "a number")
		r.requireSign(what, value, s)
	}
	r.record(key, v)
	r.record(key+"_grid", grid)
	if v != Auto {
		return []float64{v}
	}
	return slices.Compact(slices.Sorted(slices.Values(grid)))
}

// record writes a setting down as text, unless it is off or empty.
func (r *recipe) record(key string, value any) {
	if name, ok := value.(string); ok && name != "" { // such as a column that is called "false"
		r.Record[key] = name
		return
	}
	switch text := fmt.Sprint(value); text {
	case "", "false", "[]", "map[]":
	case fmt.Sprint(float64(Auto)):
		r.Record[key] = "auto"
	default:
		r.Record[key] = text
	}
}

// recordCount is record for a number that is off at zero.
func (r *recipe) recordCount(key string, n int) {
	if n != 0 {
		r.record(key, strconv.Itoa(n))
	}
}
