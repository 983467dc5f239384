package metric

import (
	"iter"
	"slices"
)

// A Ranking orders the rows by their probability of one class.
type Ranking struct {
	// Class is the class that counts as positive.
	Class int

	positives, negatives []float64 // their probabilities, ascending
}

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
	classes := make([]int, p.classes)
	for k := range classes {
		classes[k] = k
	}
	slices.SortStableFunc(classes, func(a, b int) int { return p.counts[b] - p.counts[a] })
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
	for row := range slices.Chunk(p.kept.cells, p.classes+1) {
		if int(row[p.classes]) == class {
			r.positives = append(r.positives, row[class])
		} else {
			r.negatives = append(r.negatives, row[class])
		}
	}
	slices.Sort(r.positives)
	slices.Sort(r.negatives)
	return r, len(r.positives) > 0 && len(r.negatives) > 0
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
		for pos, neg := r.positives, r.negatives; len(pos)+len(neg) > 0; {
			c.threshold = max(highest(pos), highest(neg))
			for ; highest(pos) == c.threshold; pos = pos[:len(pos)-1] {
				c.truePositives++
			}
			for ; highest(neg) == c.threshold; neg = neg[:len(neg)-1] {
				c.falsePositives++
			}
			if !yield(c) {
				return
			}
		}
	}
}

// highest returns the last of some ascending probabilities, or −1 for none.
func highest(probabilities []float64) float64 {
	if len(probabilities) == 0 {
		return -1
	}
	return probabilities[len(probabilities)-1]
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
func (r Ranking) Prevalence() float64 {
	return float64(len(r.positives)) / float64(len(r.positives)+len(r.negatives))
}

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
	positives, negatives, reached := float64(len(r.positives)), float64(len(r.negatives)), -1.0
	for c := range r.cuts() {
		point := OperatingPoint{c.threshold, c.precision(), c.truePositives / positives, c.falsePositives / negatives}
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
	add := func(probabilities []float64, outcome float64) {
		for _, p := range probabilities {
			b := &bins[min(int(p*float64(len(bins))), len(bins)-1)]
			b.Rows, b.Predicted, b.Observed = b.Rows+1, b.Predicted+p, b.Observed+outcome
		}
	}
	add(r.positives, 1)
	add(r.negatives, 0)
	var filled []Bin
	for _, b := range bins {
		if b.Rows > 0 {
			filled = append(filled, Bin{b.Rows, b.Predicted / float64(b.Rows), b.Observed / float64(b.Rows)})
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
		score := 2 * c.truePositives / (c.truePositives + c.falsePositives + float64(len(r.positives)))
		justFound = score > f1
		if justFound {
			threshold, f1 = c.threshold, score
		}
	}
	return threshold, f1
}
