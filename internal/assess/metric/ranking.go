package metric

import (
	"cmp"
	"iter"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
)

// A Ranking orders the rows by their probability of one class.
type Ranking struct {
	// Class is the class that counts as positive.
	Class int

	rows                 []ranked // the highest probability first
	positives, negatives float64  // their weights
}

// A ranked row has its weight as that of a positive or of a negative, and 0 for the other.
type ranked struct{ probability, positive, negative float64 }

// Rankings yields those of the classes that some rows have and others have not.
func (p *Probabilities) Rankings() iter.Seq[Ranking] {
	return func(yield func(Ranking) bool) {
		for class := range p.classes {
			r, ok := p.ranking(class)
			if ok && !yield(r) {
				return
			}
		}
	}
}

// Commonest returns at most so many of the rankings, the commonest class first.
func (p *Probabilities) Commonest(most int) (rankings []Ranking) {
	classes := dense.Order(p.classes, func(a, b int) int { return cmp.Compare(p.counts[b], p.counts[a]) })
	for _, class := range classes[:min(most, len(classes))] {
		if r, ok := p.ranking(class); ok {
			rankings = append(rankings, r)
		}
	}
	return rankings
}

func (p *Probabilities) ranking(class int) (r Ranking, ok bool) {
	if !p.ranks(class) {
		return r, false
	}
	r.Class = class
	for row := range slices.Chunk(p.kept.cells, len(p.scratch)) {
		weight := row[p.classes+1]
		positive := weight * flag(int(row[p.classes]) == class)
		r.rows = append(r.rows, ranked{row[class], positive, weight - positive})
	}
	slices.SortFunc(r.rows, func(a, b ranked) int { return cmp.Compare(b.probability, a.probability) })
	for _, row := range r.rows {
		r.positives, r.negatives = r.positives+row.positive, r.negatives+row.negative
	}
	return r, r.positives > 0 && r.negatives > 0
}

// A cut predicts the class for the rows whose probability reaches its threshold.
type cut struct {
	threshold                     float64
	truePositives, falsePositives float64
}

func (c cut) precision() float64 { return c.truePositives / (c.truePositives + c.falsePositives) }

// cuts yields a cut at each distinct probability, from the highest down. So rows
// that tie enter together.
func (r Ranking) cuts() iter.Seq[cut] {
	return func(yield func(cut) bool) {
		var c cut
		for i, row := range r.rows {
			c = cut{row.probability, c.truePositives + row.positive, c.falsePositives + row.negative}
			tied := i+1 < len(r.rows) && r.rows[i+1].probability == row.probability
			if !tied && !yield(c) {
				return
			}
		}
	}
}

// AUC returns the area under the ROC curve: the chance that a positive row ranks
// above a negative one, with a tie as a half.
func (r Ranking) AUC() float64 {
	var area float64
	var previous cut
	for c := range r.cuts() {
		area += (c.falsePositives - previous.falsePositives) * (c.truePositives + previous.truePositives) / 2
		previous = c
	}
	return area / (previous.truePositives * previous.falsePositives)
}

// AveragePrecision returns the mean, over the positive rows, of the precision of
// the cut at each. It does not interpolate.
func (r Ranking) AveragePrecision() float64 {
	var sum float64
	var previous cut
	for c := range r.cuts() {
		sum += (c.truePositives - previous.truePositives) * c.precision()
		previous = c
	}
	return sum / previous.truePositives
}

// Prevalence returns the share of the rows that are positive.
func (r Ranking) Prevalence() float64 { return r.positives / (r.positives + r.negatives) }

// An OperatingPoint is what comes of predicting a class for the rows whose
// probability of it is at least Threshold.
type OperatingPoint struct {
	Threshold, Precision, Recall, FalsePositiveRate float64
}

// resolution is the least move along a curve that earns a point. It is below a
// pixel in a plot, and keeps a curve to about 2000 points.
const resolution = 1e-3

// Curve returns the points of the ROC and precision-recall curves, from the highest
// threshold down.
func (r Ranking) Curve() []OperatingPoint {
	var points []OperatingPoint
	reached := -1.0
	for c := range r.cuts() {
		point := OperatingPoint{c.threshold, c.precision(), c.truePositives / r.positives, c.falsePositives / r.negatives}
		if travelled := point.Recall + point.FalsePositiveRate; travelled >= reached+resolution || travelled == 2 {
			points, reached = append(points, point), travelled
		}
	}
	return points
}

// A Bin is the rows whose probabilities lie in one tenth of the range from 0 to 1.
type Bin struct {
	Rows int
	// Predicted is their mean probability, and Observed the share that is positive.
	Predicted, Observed float64
}

// Calibration returns the bins that have rows, in order.
func (r Ranking) Calibration() []Bin {
	var bins [10]Bin
	var weights [len(bins)]float64
	for _, row := range r.rows {
		k, weight := min(int(row.probability*float64(len(bins))), len(bins)-1), row.positive+row.negative
		bins[k] = Bin{bins[k].Rows + 1, bins[k].Predicted + weight*row.probability, bins[k].Observed + row.positive}
		weights[k] += weight
	}
	var filled []Bin
	for k, b := range bins {
		if b.Rows > 0 {
			filled = append(filled, Bin{b.Rows, b.Predicted / weights[k], b.Observed / weights[k]})
		}
	}
	return filled
}

// BestF1 returns the threshold with the highest F1, and that F1. The threshold lies
// half way to the next probability below, so that it is not on a row's edge.
func (r Ranking) BestF1() (threshold, f1 float64) {
	justFound := false
	for c := range r.cuts() {
		if justFound {
			threshold = (threshold + c.threshold) / 2
		}
		score := 2 * c.truePositives / (c.truePositives + c.falsePositives + r.positives)
		justFound = score > f1
		if justFound {
			threshold, f1 = c.threshold, score
		}
	}
	return threshold, f1
}
