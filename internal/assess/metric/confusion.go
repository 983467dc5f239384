package metric

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Confusion sums the weights of rows by their true and their predicted class.
type Confusion struct {
	// Labels has the classes: the expected ones, and then others as they came.
	Labels []string

	total                    float64
	index                    map[string]int
	counts                   map[[2]int]float64
	actual, predicted, right []float64 // by class
}

// NewConfusion returns an empty count for some expected classes.
func NewConfusion(labels []string) *Confusion {
	c := &Confusion{index: make(map[string]int), counts: make(map[[2]int]float64)}
	for _, label := range labels {
		c.class(label)
	}
	return c
}

func (c *Confusion) class(label string) int {
	k, ok := c.index[label]
	if !ok {
		k, c.index[label] = len(c.Labels), len(c.Labels)
		c.Labels = append(c.Labels, label)
		c.actual, c.predicted, c.right = append(c.actual, 0), append(c.predicted, 0), append(c.right, 0)
	}
	return k
}

// Add counts a row.
func (c *Confusion) Add(actual, predicted string, weight float64) {
	a, p := c.class(actual), c.class(predicted)
	c.total += weight
	c.counts[[2]int{a, p}] += weight
	c.actual[a] += weight
	c.predicted[p] += weight
	if a == p {
		c.right[a] += weight
	}
}

// Matrix returns the counts, with a row for each true class and a column for
// each predicted one.
func (c *Confusion) Matrix() [][]float64 {
	n := len(c.Labels)
	cells := make([]float64, n*n)
	for pair, rows := range c.counts {
		cells[pair[0]*n+pair[1]] = rows
	}
	return slices.Collect(slices.Chunk(cells, n))
}

// Accuracy returns the share of the rows that were predicted rightly.
func (c *Confusion) Accuracy() float64 { return floats.Sum(c.right) / c.total }

// Class returns the figures for Labels[k].
func (c *Confusion) Class(k int) Retrieval { return retrieval(c.actual[k], c.predicted[k], c.right[k]) }

// Commonest returns the accuracy of always predicting the commonest true class.
func (c *Confusion) Commonest() float64 { return slices.Max(c.actual) / c.total }

// A Retrieval tells how well the rows of one class or label were found.
type Retrieval struct {
	// Weight is that of the rows that have it.
	Weight                float64
	Precision, Recall, F1 float64
}

func retrieval(actual, predicted, right float64) Retrieval {
	return Retrieval{actual, right / predicted, right / actual, 2 * right / (actual + predicted)}
}
