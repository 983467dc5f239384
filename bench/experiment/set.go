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

// Partition returns the indexes, of so many rows, that are kept and that are held out:
// every nth, from first.
func Partition(rows, n, first int) (kept, held []int) {
	for i := range rows {
		if i%n == first {
			held = append(held, i)
		} else {
			kept = append(kept, i)
		}
	}
	return kept, held
}

// Split returns views of the rows of g that [Partition] keeps and holds out.
func Split(g base.FixedDataGrid, n, first int) (kept, held base.FixedDataGrid) {
	in, out := Partition(Rows(g), n, first)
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
