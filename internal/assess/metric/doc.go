// Package metric compares predictions with the truth, a row at a time, in bounded
// memory. The figures are defined as scikit-learn defines them, and one that is
// undefined is NaN. A row of weight k counts as k copies of it.
package metric
