package drift

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

const (
	// falseAlarms is the chance that any of a report's tests fires on rows like training's.
	falseAlarms = 0.001
	// leastIndex is the population stability index from which a shift is usually looked into.
	// With enough rows, any smaller one would be significant too.
	leastIndex = 0.1
	// leastPredictedIndex is that of a large shift. A model is surer of its own training rows,
	// so the predictions of other rows always differ somewhat.
	leastPredictedIndex = 0.25
	// testsPerColumn are those of the blanks, the unseen values, and the distribution with and
	// without its fullest bin.
	testsPerColumn = 4
)

// A Kind is what a column holds.
type Kind int

// The kinds.
const (
	Feature Kind = iota
	Date         // Later ones are expected, so only earlier ones are drift.
	Code         // It has many rare values, which training knows far more often than later rows can.
	Prediction
)

// A test has the chance of a false alarm, and the least index that counts.
type test struct{ level, least float64 }

// A Shift is how one column's later rows differ from those of training.
type Shift struct {
	// Distance is the total variation distance of the binned rows, and Moved that of all rows.
	Distance, Moved float64
	// The shares of blank and of unseen cells, in training and later.
	Blank, Unseen [2]float64
	// Causes names those of the three that are too far from training's.
	Causes []string
}

// Compare compares the counts of one column among so many.
func Compare(trained, later Bins, columns int, kind Kind) Shift {
	t := test{falseAlarms / float64(testsPerColumn*columns), leastIndex}
	if kind == Prediction {
		t.least = leastPredictedIndex
	}
	var s Shift
	var blank, unseen, all [2][]float64
	for i, b := range []Bins{trained, later} {
		binned := floats.Sum(b.Counts)
		blank[i], unseen[i] = []float64{b.Blank, b.Unseen + binned}, []float64{b.Unseen, binned}
		all[i] = append([]float64{b.Blank, b.Unseen}, b.Counts...)
		rows := max(floats.Sum(all[i]), 1)
		s.Blank[i], s.Unseen[i] = b.Blank/rows, b.Unseen/rows
	}
	s.Distance, s.Moved = distance(trained.Counts, later.Counts), distance(all[0], all[1])
	if t.distributionsDiffer(trained.compared(kind), later.compared(kind), kind) {
		s.Causes = append(s.Causes, "distribution")
	}
	if t.differ(blank[0], blank[1]) {
		s.Causes = append(s.Causes, "blanks")
	}
	if t.differ(unseen[0], unseen[1]) && firstGrows(unseen[0], unseen[1]) && (kind != Code || knownCollapse(unseen[0], unseen[1])) {
		s.Causes = append(s.Causes, "unseen")
	}
	return s
}

// compared returns the counts of the distribution. An unseen code is one of the rare ones.
func (b Bins) compared(kind Kind) []float64 {
	counts := slices.Clone(b.Counts)
	if kind == Code {
		counts[len(counts)-1] += b.Unseen
	}
	return counts
}

// knownCollapse takes counts of unseen and known codes, and reports whether too few are known
// for chance. If half of training's rows have a code that comes twice, and codes come as in a
// Poisson process, later rows have such a code nearly a third as often.
func knownCollapse(p, q []float64) bool {
	trained, later := p[1]/(p[0]+p[1]), q[1]/(q[0]+q[1])
	return trained >= 0.5 && later < trained/5
}

func (t test) distributionsDiffer(p, q []float64, kind Kind) bool {
	fullest := floats.MaxIdx(p)
	switch {
	case kind == Date:
		p, q = []float64{p[0], floats.Sum(p[1:])}, []float64{q[0], floats.Sum(q[1:])}
		return t.differ(p, q) && firstGrows(p, q)
	case kind == Feature && 2*p[fullest] > floats.Sum(p): // Zeros must not hide a change in the rest.
		return t.differ(p, q) || t.differ(slices.Concat(p[:fullest], p[fullest+1:]), slices.Concat(q[:fullest], q[fullest+1:]))
	}
	return t.differ(p, q)
}

// firstGrows reports whether the first of two counts has a larger share in q than in p.
func firstGrows(p, q []float64) bool { return q[0]*p[1] > p[0]*q[1] }

// distance returns the share of one set of rows that would have to change bins to be like the
// other, or 0 if either is empty.
func distance(p, q []float64) (sum float64) {
	n, m := floats.Sum(p), floats.Sum(q)
	if n == 0 || m == 0 {
		return 0
	}
	for i := range p {
		sum += math.Abs(p[i]/n - q[i]/m)
	}
	return sum / 2
}

// differ reports whether rounded counts p and exact counts q differ by much, and by more than
// chance. Both are judged by
//
//	index = 4·Σ (√(pᵢ/n) − √(qᵢ/m))²
//
// which is close to the population stability index, and stays finite where a bin is empty. Times
// nm/(n+m) it is the χ² statistic of Freeman and Tukey, "Transformations Related to the Angular
// and the Square Root".
func (t test) differ(p, q []float64) bool {
	n, m := floats.Sum(p), floats.Sum(q)
	if n == 0 || m == 0 {
		return false
	}
	index, freedom := 0.0, -1.0
	for i := range p {
		if p[i]+q[i] > 0 {
			// Of the counts that round to p's, take that which is nearest to q's.
			count := min(max(q[i]/m*n, p[i]-Step/2), p[i]+Step/2)
			difference := math.Sqrt(count/n) - math.Sqrt(q[i]/m)
			index, freedom = index+4*difference*difference, freedom+1
		}
	}
	return index >= t.least && freedom > 0 && mathext.GammaIncRegComp(freedom/2, index*n*m/(n+m)/2) < t.level
}
