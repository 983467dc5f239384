package metric

import (
	"cmp"
	"math"
)

// Labels compares the probabilities of several labels, of which a row may have any, with
// the truth. A label is predicted if it is likelier than not.
type Labels struct {
	each []label
	// These are the weights of all rows, of those with every label right, and of those
	// without a label.
	total, exact, empty float64
}

type label struct {
	actual, predicted, right float64 // the weights of the rows that have it
	probabilities            *Probabilities
}

// NewLabels returns an empty tally of so many labels.
func NewLabels(labels int) *Labels {
	l := &Labels{each: make([]label, labels)}
	for k := range l.each {
		l.each[k].probabilities = NewProbabilities(2, 1)
		l.each[k].probabilities.room /= labels
	}
	return l
}

// Add counts a row, which has the labels whose signs are positive.
func (l *Labels) Add(signs, probabilities []float64, weight float64) {
	exact, empty := 1.0, 1.0
	for k, p := range probabilities {
		actual, predicted, e := flag(signs[k] > 0), flag(p > 0.5), &l.each[k]
		e.actual, e.predicted, e.right = e.actual+weight*actual, e.predicted+weight*predicted, e.right+weight*actual*predicted
		e.probabilities.Add(int(actual), []float64{1 - p, p}, weight)
		exact, empty = exact*flag(actual == predicted), empty*(1-actual)
	}
	l.total, l.exact, l.empty = l.total+weight, l.exact+weight*exact, l.empty+weight*empty
}

func flag(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Label returns the figures for one label. Those that are undefined are NaN.
func (l *Labels) Label(k int) Retrieval {
	return retrieval(l.each[k].actual, l.each[k].predicted, l.each[k].right)
}

// LabelFigures are those of all labels together. As in scikit-learn, an F1 of labels that
// no row has or gets is 0.
type LabelFigures struct {
	// MicroF1 pools the labels' counts, and MacroF1 is the mean of their F1.
	MicroF1, MacroF1 float64
	// HammingLoss is the share of the answers that are wrong, and Exact that of the rows
	// with none wrong.
	HammingLoss, Exact float64
	// Figures are the means over the labels for which they are defined.
	Figures
}

// Figures returns the figures of the rows so far.
func (l *Labels) Figures() LabelFigures {
	f := l.figures(func(e label) (predicted, right float64) { return e.predicted, e.right }, (*Probabilities).Figures)
	f.Exact = l.exact / l.total
	return f
}

// Baseline returns the figures of predicting no label at all, with each label's share of
// the rows as its probability.
func (l *Labels) Baseline() LabelFigures {
	f := l.figures(func(label) (predicted, right float64) { return 0, 0 }, (*Probabilities).Baseline)
	f.Exact = l.empty / l.total
	return f
}

func (l *Labels) figures(counts func(label) (predicted, right float64), of func(*Probabilities) Figures) (f LabelFigures) {
	var allRight, allEither, ranked float64
	n := float64(len(l.each))
	for _, e := range l.each {
		predicted, right := counts(e)
		either := e.actual + predicted
		allRight, allEither = allRight+right, allEither+either
		f.MacroF1 += 2 * right / cmp.Or(either, 1) / n
		own := of(e.probabilities)
		f.LogLoss, f.Brier = f.LogLoss+own.LogLoss/n, f.Brier+own.Brier/n
		if !math.IsNaN(own.AUC) {
			f.AUC, f.AveragePrecision, ranked = f.AUC+own.AUC, f.AveragePrecision+own.AveragePrecision, ranked+1
		}
	}
	f.MicroF1, f.HammingLoss = 2*allRight/cmp.Or(allEither, 1), (allEither-2*allRight)/(n*l.total)
	f.AUC, f.AveragePrecision = f.AUC/ranked, f.AveragePrecision/ranked
	return f
}
