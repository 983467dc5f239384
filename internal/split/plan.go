package split

import "slices"

// NoFold is the fold of a row that is never held out.
const NoFold = -1

// A Plan says which rows a validation holds out in turn.
type Plan struct {
	// Folds has the fold of each row. Those from 0 to Count−1 are held out, and there may be none.
	Folds []int
	Count int
	// Forecast tells that the rows held out are later than all others.
	Forecast bool
}

// Given returns the plan of the rows' own folds, numbered from 0 without gaps and merged into at
// most so many. Rows with a negative fold are the past, which is never held out. If all rows
// are in one fold, none is held out.
func Given(folds []int, most int) Plan {
	p := Plan{Folds: slices.Repeat([]int{NoFold}, len(folds))}
	distinct := slices.Compact(slices.Sorted(slices.Values(folds)))
	if len(distinct) < 2 {
		return p
	}
	p.Forecast = distinct[0] < 0
	distinct = slices.DeleteFunc(distinct, func(fold int) bool { return fold < 0 })
	for i, fold := range folds {
		if k, found := slices.BinarySearch(distinct, fold); found {
			p.Folds[i] = k % most
		}
	}
	p.Count = min(len(distinct), most)
	return p
}

// Where lists the rows whose fold passes a test.
func (p Plan) Where(wanted func(fold int) bool) (rows []int) {
	for i, fold := range p.Folds {
		if wanted(fold) {
			rows = append(rows, i)
		}
	}
	return rows
}

// Held lists the rows of a fold.
func (p Plan) Held(fold int) []int { return p.Where(func(k int) bool { return k == fold }) }

// Kept lists the rows of all other folds.
func (p Plan) Kept(fold int) []int { return p.Where(func(k int) bool { return k != fold }) }
