package metric

import "slices"

// A Classification tallies both the labels and the probabilities of a classifier.
type Classification struct {
	Confusion     *Confusion
	Probabilities *Probabilities
}

// NewClassification returns an empty tally for a model's classes. Of two, the
// second is the positive one unless the first is named.
func NewClassification(classes []string, positive string) *Classification {
	k := slices.Index(classes, positive)
	if k < 0 {
		k = 1
	}
	return &Classification{NewConfusion(classes), NewProbabilities(len(classes), k)}
}

// Add counts a row, which has a probability for each of the model's classes.
func (c *Classification) Add(actual, predicted string, probabilities []float64) {
	c.Confusion.Add(actual, predicted)
	k := c.Confusion.index[actual]
	if k >= len(probabilities) {
		k = Unknown
	}
	c.Probabilities.Add(k, probabilities)
}

// Positive returns the positive class, or nothing unless there are two.
func (c *Classification) Positive() string {
	if c.Probabilities.classes != 2 {
		return ""
	}
	return c.Confusion.Labels[c.Probabilities.positive]
}
