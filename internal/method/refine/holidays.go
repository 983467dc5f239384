package refine

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
)

// A holiday is a day that stands out from the same weekday in the weeks around it, year after year.
// It is a range of an aspect: one day of the year, or one weekday within seven of them, as the
// fourth Thursday of November is. A flag for every day would learn the noise of the others.
type holiday struct {
	of     calendar.Aspect
	lo, hi float64
}

const (
	// holidayYears is how far back holidays are looked for.
	holidayYears = 12
	// A holiday lies so many standard errors from its neighbours. About one of all the days and
	// weekdays that are tried does so by chance.
	leastStandardErrors = 4.5
	// A fixed day shows in two years. A weekday needs more, to tell its range.
	leastFixedYears, leastMovingYears = 2, 4
	mostHolidays                      = 40
)

// findHolidays returns those of column j in the pooled rows, by their first target. The dates are
// that column's, in ascending order, and later rows are not read.
func findHolidays(pool *survey.Pool, j int, dates []float64) ([]holiday, error) {
	if len(dates) == 0 {
		return nil, nil
	}
	last := math.Floor(dates[len(dates)-1])
	first := max(math.Floor(dates[0]), last-math.Floor(holidayYears*calendar.Year))
	if !(last-first > calendar.Year) || !slices.Contains(calendar.Cycles(dates), calendar.Weekday) {
		return nil, nil
	}
	sums := dense.New(2, int(last-first)+1)
	totals, weights := dense.Row(sums, 0), dense.Row(sums, 1)
	for i := range pool.Sample.Len() {
		if day := math.Floor(dense.Row(pool.Sample.X, i)[j]); day >= first && day <= last {
			totals[int(day-first)] += pool.RowShare(i) * dense.Row(pool.Sample.T, i)[0]
			weights[int(day-first)] += pool.RowShare(i)
		}
	}
	if err := pool.Sum(sums.Data); err != nil {
		return nil, err
	}
	for day, w := range weights {
		totals[day] /= w // NaN without rows
	}
	return strongest(first, surprises(totals)), nil
}

// surprises returns how far each day's mean lies from those of its weekday in the weeks around, in
// deviations. It is NaN where that is not known.
func surprises(means []float64) []float64 {
	const leastNeighbours, medianDeviations = 3, 0.6745
	list := slices.Repeat([]float64{math.NaN()}, len(means))
	var near, sizes []float64
	for day, mean := range means {
		near = near[:0]
		for other := day - 21; other <= day+21; other += 7 {
			if other >= 0 && other < len(means) && other != day && !math.IsNaN(means[other]) {
				near = append(near, means[other])
			}
		}
		if len(near) >= leastNeighbours && !math.IsNaN(mean) {
			slices.Sort(near)
			list[day] = mean - (near[len(near)/2]+near[(len(near)-1)/2])/2
			sizes = append(sizes, math.Abs(list[day]))
		}
	}
	if len(sizes) == 0 {
		return list
	}
	// Where most days are exactly as usual, the largest surprise gives the scale.
	slices.Sort(sizes)
	deviation := max(sizes[len(sizes)/2]/medianDeviations, sizes[len(sizes)-1]/1000)
	for day := range list {
		list[day] /= deviation
	}
	return list
}

// strongest returns the holidays that explain the surprises of the days from the first on.
func strongest(first float64, surprises []float64) (found []holiday) {
	type candidate struct {
		holiday
		days []int
	}
	var candidates []candidate
	add := func(of calendar.Aspect, width, leastYears int) {
		days := make([][]int, 7*calendar.LeapYear+width)
		for day, surprise := range surprises {
			if v := int(of.Of(first + float64(day))); !math.IsNaN(surprise) {
				days[v] = append(days[v], day)
			}
		}
		for lo := range len(days) - width {
			if own := slices.Concat(days[lo : lo+width]...); len(own) >= leastYears {
				candidates = append(candidates, candidate{holiday{of, float64(lo), float64(lo + width - 1)}, own})
			}
		}
	}
	add(calendar.DayOfYear, 1, leastFixedYears)
	add(calendar.WeekdayInYear, 7, leastMovingYears)

	for len(found) < mostHolidays {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
			return evidence(dense.Pick(surprises, c.days)) < leastStandardErrors || slices.ContainsFunc(found, c.overlaps)
		})
		if len(candidates) == 0 {
			break
		}
		best := slices.MaxFunc(candidates, func(a, b candidate) int {
			return cmp.Compare(math.Abs(floats.Sum(dense.Pick(surprises, a.days))), math.Abs(floats.Sum(dense.Pick(surprises, b.days))))
		})
		for _, day := range best.days {
			surprises[day] = 0
		}
		found = append(found, best.holiday)
	}
	return found
}

// evidence returns the standard errors by which over half of some surprises lie to one side. Few
// count for less, since two heatwaves may well share a date. It sorts them.
func evidence(surprises []float64) float64 {
	slices.Sort(surprises)
	n := len(surprises)
	return max(surprises[(n-1)/2], -surprises[n/2]) * float64(n-1) / math.Sqrt(float64(n))
}

func (h holiday) overlaps(o holiday) bool { return h.of == o.of && h.lo <= o.hi && o.lo <= h.hi }

// addHolidays adds a table for each aspect that has some. A holiday's ends are knots with its flag,
// and the days beside them are knots with none.
func (b *builder) addHolidays(holidays []holiday) (tables []tabled.Table) {
	for _, of := range []calendar.Aspect{calendar.DayOfYear, calendar.WeekdayInYear} {
		rows := map[float64]uint32{}
		for _, h := range holidays {
			if h.of == of {
				flag := b.addFlag(1 / calendar.Year)
				rows[h.lo], rows[h.hi] = flag, flag
				for _, neighbour := range []float64{h.lo - 1, h.hi + 1} {
					if _, known := rows[neighbour]; !known {
						rows[neighbour] = 0
					}
				}
			}
		}
		if len(rows) == 0 {
			continue
		}
		knots := slices.Sorted(maps.Keys(rows))
		for _, knot := range knots {
			b.rowOf = append(b.rowOf, rows[knot])
		}
		b.rowOf, tables = append(b.rowOf, 0), append(tables, tabled.Table{Of: of, Knots: knots})
	}
	return tables
}
