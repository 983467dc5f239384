package metric

import "slices"

// A Confusion counts rows by their true and their predicted class.
type Confusion struct {
	// Labels has the classes: the expected ones, and then others as they came.
	Labels []string
	// Rows counts all rows.
	Rows int

	index                    map[string]int
	counts                   map[[2]int]int
	actual, predicted, right []int // rows by class
}

// NewConfusion returns an empty count for some expected classes.
func NewConfusion(labels []string) *Confusion {
	c := &Confusion{index: make(map[string]int), counts: make(map[[2]int]int)}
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
func (c *Confusion) Add(actual, predicted string) {
	a, p := c.class(actual), c.class(predicted)
	c.Rows++
	c.counts[[2]int{a, p}]++
	c.actual[a]++
	c.predicted[p]++
	if a == p {
		c.right[a]++
	}
}

// Matrix returns the counts, with a row for each true class and a column for
// each predicted one.
func (c *Confusion) Matrix() [][]int {
	n := len(c.Labels)
	cells := make([]int, n*n)
	for pair, rows := range c.counts {
		cells[pair[0]*n+pair[1]] = rows
	}
	return slices.Collect(slices.Chunk(cells, n))
}

// Accuracy returns the share of the rows that were predicted rightly.
func (c *Confusion) Accuracy() float64 {
	right := 0
	for _, rows := range c.right {
		right += rows
	}
	return float64(right) / float64(c.Rows)
}

// Class returns the figures for Labels[k].
func (c *Confusion) Class(k int) (rows int, precision, recall, f1 float64) {
	right, actual, predicted := float64(c.right[k]), float64(c.actual[k]), float64(c.predicted[k])
	return c.actual[k], right / predicted, right / actual, 2 * right / (actual + predicted)
}

// Commonest returns the accuracy of always predicting the commonest true class.
func (c *Confusion) Commonest() float64 { return float64(slices.Max(c.actual)) / float64(c.Rows) }
