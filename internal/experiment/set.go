package experiment

import (
	"path/filepath"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/golearnelm/elm/dataset"
)

// A Set is a classification problem, split into training and test rows.
type Set struct {
	Reference
	Train, Test base.FixedDataGrid
}

// Load reads NAME.train.csv and NAME.test.csv from a directory.
func (r Reference) Load(dir string) (Set, error) {
	train, err := dataset.Load(filepath.Join(dir, r.Name+".train.csv"))
	if err != nil {
		return Set{}, err
	}
	test, err := dataset.Load(filepath.Join(dir, r.Name+".test.csv"))
	if err != nil {
		return Set{}, err
	}
	return Set{Reference: r, Train: train, Test: test}, nil
}

// Rows returns the number of rows in a grid.
func Rows(g base.FixedDataGrid) int {
	_, rows := g.Size()
	return rows
}

// Split returns views of the rows of g that are kept, and of those that are held
// out: every nth, from the row at index first.
func Split(g base.FixedDataGrid, n, first int) (kept, held base.FixedDataGrid) {
	var in, out []int
	for i := range Rows(g) {
		if i%n == first {
			out = append(out, i)
		} else {
			in = append(in, i)
		}
	}
	return View(g, in), View(g, out)
}

// View returns the listed rows of g, in that order.
func View(g base.FixedDataGrid, rows []int) base.FixedDataGrid {
	return base.NewInstancesViewFromVisible(g, rows, g.AllAttributes())
}

// Accuracy returns the percentage of rows whose class is predicted rightly.
func Accuracy(truth, predicted base.FixedDataGrid) (float64, error) {
	confusion, err := evaluation.GetConfusionMatrix(truth, predicted)
	if err != nil {
		return 0, err
	}
	return 100 * evaluation.GetAccuracy(confusion), nil
}
