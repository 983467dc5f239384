package metric

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
)

// Labels compares the probabilities of several labels, of which a row may have any, with
// the truth. A label is predicted if it is likelier than not.
type Labels struct {
	// Rows counts the rows.
	Rows int

	each  []label
	exact int // rows with every label right
	empty int // rows without a label
}

type label struct {
	actual, predicted, right int // rows that have it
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
func (l *Labels) Add(signs, probabilities []float64) {
	exact, empty := 1, 1
	for k, p := range probabilities {
		actual, predicted, e := flag(signs[k] > 0), flag(p > 0.5), &l.each[k]
		e.actual, e.predicted, e.right = e.actual+actual, e.predicted+predicted, e.right+actual*predicted
		e.probabilities.Add(actual, []float64{1 - p, p})
		exact, empty = exact*flag(actual == predicted), empty*(1-actual)
	}
	l.Rows, l.exact, l.empty = l.Rows+1, l.exact+exact, l.empty+empty
}

func flag(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Label returns the figures for one label. Those that are undefined are NaN.
func (l *Labels) Label(k int) (rows int, precision, recall, f1 float64) {
	right, actual, predicted := float64(l.each[k].right), float64(l.each[k].actual), float64(l.each[k].predicted)
	return l.each[k].actual, right / predicted, right / actual, 2 * right / (actual + predicted)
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
	f := l.figures(func(e label) (predicted, right int) { return e.predicted, e.right }, (*Probabilities).Figures)
	f.Exact = float64(l.exact) / float64(l.Rows)
	return f
}

// Baseline returns the figures of predicting no label at all, with each label's share of
// the rows as its probability.
func (l *Labels) Baseline() LabelFigures {
	f := l.figures(func(label) (predicted, right int) { return 0, 0 }, (*Probabilities).Baseline)
	f.Exact = float64(l.empty) / float64(l.Rows)
	return f
}

func (l *Labels) figures(counts func(label) (predicted, right int), of func(*Probabilities) Figures) (f LabelFigures) {
	var allRight, allEither, ranked float64
	n := float64(len(l.each))
	for _, e := range l.each {
		predicted, right := counts(e)
		either := float64(e.actual + predicted)
		allRight, allEither = allRight+float64(right), allEither+either
		f.MacroF1 += 2 * float64(right) / max(either, 1) / n
		own := of(e.probabilities)
		f.LogLoss, f.Brier = f.LogLoss+own.LogLoss/n, f.Brier+own.Brier/n
		if !math.IsNaN(own.AUC) {
			f.AUC, f.AveragePrecision, ranked = f.AUC+own.AUC, f.AveragePrecision+own.AveragePrecision, ranked+1
		}
	}
	f.MicroF1, f.HammingLoss = 2*allRight/max(allEither, 1), (allEither-2*allRight)/(n*float64(l.Rows))
	f.AUC, f.AveragePrecision = f.AUC/ranked, f.AveragePrecision/ranked
	return f
}

// LabelBrier returns the Brier score alone, for some rows' signs and probabilities.
func LabelBrier(signs, probabilities dense.Matrix) float64 {
	var sum float64
	for i := range signs.Rows {
		for k, p := range dense.Row(probabilities, i) {
			miss := p - (dense.Row(signs, i)[k]+1)/2
			sum += miss * miss
		}
	}
	return sum / float64(signs.Rows*signs.Cols)
}
