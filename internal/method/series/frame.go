package series

import (
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/blur"
	"github.com/golearnelm/elm/internal/data/calendar"
)

// A frame cuts the rows' time into bins of equal width. It counts back from the last date, so
// that the latest bin, and the latest cycle of bins, are whole.
type frame struct {
	end, width float64
	bins       int
	// cycle is the number of bins after which the calendar repeats, or 1.
	cycle int
	// window is the number of bins whose mean makes a point of a level: whole cycles.
	window int
	// horizon is the number of bins that a forecast is tested on.
	horizon int
	// regular tells that most times are one step apart.
	regular bool
}

const (
	// Fewer bins leave no past to forecast from. More are a long history of days or hours, which
	// wider bins serve as well.
	leastBins, mostBins = 6, 2048
	hour, week          = 1.0 / 24, 7
)

// newFrame returns the frame for some times in ascending order, which are days if isDate is set.
// It is false if they are too few.
func newFrame(times []float64, isDate bool) (frame, bool) {
	times = slices.Compact(slices.Clone(withoutStrays(times)))
	if len(times) < leastBins {
		return frame{}, false
	}
	gaps := make([]float64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	slices.Sort(gaps)
	step, last := gaps[len(gaps)/2], times[len(times)-1]
	span := last + step - times[0]

	const plainBins = 48 // for times that have no calendar
	f := frame{width: step * math.Ceil(span/step/plainBins), cycle: 1}
	f.regular = gaps[len(gaps)/5] > 0.85*step && gaps[len(gaps)*7/10] < 1.15*step
	if isDate {
		f.width, f.cycle = calendarBins(step, span, f.width)
	}
	// The end is moved a little, so that a model does not tell the last row's time.
	f.end = blur.Grid{Unit: f.width}.Near(last+step/2, step/16)
	bins := math.Ceil((f.end - times[0]) / f.width)
	if !(bins >= leastBins && bins <= mostBins) {
		return frame{}, false
	}
	f.bins = int(bins)
	f.window, f.horizon = f.cycle, min(f.cycle, f.bins/4)
	switch {
	case isDate && f.width > calendar.Year/3: // years are forecast a few at a time
		f.window, f.horizon = 3*f.cycle, min(3*f.cycle, max(f.bins/4, 2))
	case f.cycle == 1:
		f.window, f.horizon = max(f.bins/8, 3), max(f.bins/6, 2)
	}
	return f, true
}

// calendarBins returns the width of a bin and the bins in a cycle, for dates that are usually a
// step apart. A bin holds whole cycles of all that is shorter. plain is the width without a calendar.
func calendarBins(step, span, plain float64) (width float64, cycle int) {
	const (
		fourWeeks = 4 * week
		// Dates must repeat a part of the year to tell its seasons from growth.
		leastYears = 1.2
	)
	hasYears := span >= leastYears*calendar.Year
	switch perYear := math.Round(calendar.Year / step); {
	case perYear < 1:
		return step, 1
	case step > fourWeeks && hasYears:
		return calendar.Year / perYear, int(perYear)
	case hasYears:
		return fourWeeks, 13
	case step <= week && span >= 12*week:
		return week, 1
	case step <= 1 && span >= 2*week:
		return 1, week
	case step <= 3*hour && span >= 2:
		return 3 * hour, 8
	}
	return plain, 1
}

// withoutStrays cuts off times that lie far from nearly all others, such as 9999-12-31 for "never".
func withoutStrays(sorted []float64) []float64 {
	if len(sorted) == 0 {
		return nil
	}
	outer := len(sorted)/50 + 1
	low, high := sorted[min(outer, len(sorted)/2)], sorted[max(len(sorted)-1-outer, len(sorted)/2)]
	lo, _ := slices.BinarySearch(sorted, low-(high-low))
	hi, _ := slices.BinarySearch(sorted, math.Nextafter(high+(high-low)/2, math.Inf(1)))
	return sorted[lo:hi]
}

// bin returns that of a time, or −1 if the frame does not hold it.
func (f frame) bin(time float64) int {
	back := math.Floor((f.end - time) / f.width)
	if !(back >= 0 && back < float64(f.bins)) {
		return -1
	}
	return f.bins - 1 - int(back)
}

// time returns that of a position, which is b in the middle of bin b.
func (f frame) time(position float64) float64 {
	return f.end - (float64(f.bins)-0.5-position)*f.width
}

// showsGrowth reports whether the first so many bins repeat enough of a cycle to tell growth from seasons.
func (f frame) showsGrowth(bins int) bool { return bins > f.window+f.cycle/6 }

// past returns the frame of the first so many bins.
func (f frame) past(bins int) frame {
	f.end, f.bins = f.time(float64(bins)-0.5), bins
	return f
}

// futureKnots lie so many horizons after the last bin.
var futureKnots = []float64{1, 2, 4, 8}

// knots returns the positions at which levels are kept: the start, the middle of each window, the
// last bin, and some in the future, past which a level stays as it is.
func (f frame) knots() []float64 {
	last, window := float64(f.bins-1), float64(f.window)
	knots := []float64{last}
	for middle := last - (window-1)/2; middle > 0; middle -= window {
		knots = append(knots, middle)
	}
	knots = append(knots, -0.5)
	slices.Reverse(knots)
	for _, horizons := range futureKnots {
		knots = append(knots, last+horizons*float64(f.horizon))
	}
	return knots
}
