package metric

import (
	"math"
)

// probabilityRoom is the cells that Probabilities keeps: 64 MiB. A row takes one
// for each class, and two more.
const probabilityRoom = 1 << 23

// epsilon keeps the log loss of a wrong certainty finite, as in scikit-learn.
const epsilon = 0x1p-52

// Unknown stands for a true class that has no probability, since the model has
// never seen it.
const Unknown = -1

// Probabilities sums up how well the probabilities of some classes foretold the
// true ones.
type Probabilities struct {
	classes, positive int
	room              int // of kept

	rows        int
	total       float64   // their weight
	counts      []float64 // the weights by true class, and then the unknown ones
	logs, brier float64
	kept        sample // of the probabilities, and then the true class and the weight
	scratch     []float64
}

// NewProbabilities returns an empty tally. Of two classes, the positive one is
// ranked against the other; of more, each against the rest.
func NewProbabilities(classes, positive int) *Probabilities {
	return &Probabilities{classes: classes, positive: positive, room: probabilityRoom, counts: make([]float64, classes+1), scratch: make([]float64, classes+2)}
}

// Add counts a row, which has a probability for each class.
func (p *Probabilities) Add(actual int, probabilities []float64, weight float64) {
	if weight == 0 {
		return
	}
	p.rows, p.total = p.rows+1, p.total+weight
	own := 0.0
	if actual == Unknown {
		p.counts[p.classes] += weight
	} else {
		p.counts[actual] += weight
		own = probabilities[actual]
	}
	p.logs -= weight * math.Log(min(max(own, epsilon), 1-epsilon))
	p.brier += weight * brier(actual, probabilities)
	copy(p.scratch, probabilities)
	p.scratch[p.classes], p.scratch[p.classes+1] = float64(actual), weight
	p.kept.add(p.room, p.scratch...)
}

// Ranked returns the number of rows behind the AUC, the average precision and the
// curves, and whether they are a uniform sample of more than there is room for.
func (p *Probabilities) Ranked() (rows int, sampled bool) {
	rows = len(p.kept.cells) / len(p.scratch)
	return rows, rows < p.rows
}

// Figures are those of a classifier's probabilities.
type Figures struct {
	// AUC and AveragePrecision are the plain means over the rankings.
	AUC, AveragePrecision float64
	// LogLoss is in nats.
	LogLoss float64
	// Brier is the mean squared distance from the true class's corner, halved for
	// two classes.
	Brier float64
}

// Figures returns the figures of the rows so far.
func (p *Probabilities) Figures() Figures {
	var auc, precision, rankings float64
	for r := range p.Rankings() {
		auc, precision, rankings = auc+r.AUC(), precision+r.AveragePrecision(), rankings+1
	}
	return Figures{auc / rankings, precision / rankings, p.logs / p.total, p.brier / p.total}
}

func brier(actual int, probabilities []float64) (sum float64) {
	if actual == Unknown {
		sum = 1
	}
	for k, p := range probabilities {
		if k == actual {
			p--
		}
		sum += p * p
	}
	return brierScale(len(probabilities)) * sum
}

func brierScale(classes int) float64 {
	if classes == 2 {
		return 0.5
	}
	return 1
}

// Baseline returns the figures of giving every row the classes' shares as its
// probabilities.
func (p *Probabilities) Baseline() Figures {
	var entropy, impurity, prevalence, rankings float64
	for k, count := range p.counts {
		if count == 0 {
			continue
		}
		share := count / p.total
		entropy -= share * math.Log(share)
		impurity += share * (1 - share)
		if p.ranks(k) && count < p.total {
			prevalence, rankings = prevalence+share, rankings+1
		}
	}
	return Figures{0.5 * rankings / rankings, prevalence / rankings, entropy, brierScale(p.classes) * impurity}
}

// ranks reports whether a class is ranked against the rest.
func (p *Probabilities) ranks(class int) bool {
	if p.classes == 2 {
		return class == p.positive
	}
	return class < p.classes
}
