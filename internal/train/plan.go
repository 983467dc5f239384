package train

import (
	"cmp"
	"context"
	"fmt"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/memory"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// A size counts one rank's data.
type size struct {
	in                            survey.Input
	rows, sample, inputs, outputs float64
	// features counts the columns that become the inputs.
	features float64
	// cells is the mean number of filled cells in a row, if the rows stay sparse.
	cells float64
}

// width returns the room that an encoded row takes, in floats.
func (s size) width() float64 {
	if s.in.Sparse {
		return 2 * s.cells
	}
	return s.inputs
}

// A footprint counts the elements of a fit's large arrays, generously.
type footprint struct{ neurons, floats float64 }

// How often a layer's weights are in memory at once: as drawn, at the best scale and at that of
// a trial, and in the model and its file. For dense rows the kernels pack their own.
const denseCopies, sparseCopies = 7, 4.5

// layer returns the floats that the weights of so many neurons take.
func (s size) layer(neurons float64) float64 {
	if s.in.Sparse {
		return sparseCopies * neurons * s.inputs
	}
	return denseCopies * neurons * s.inputs
}

// sampleRows returns the most rows to keep in memory. A threshold for a rare class,
// and those of several labels, need many whatever the method does.
func (j Job) sampleRows(columns int) int {
	if j.Input.Sparse {
		columns = 1 + int(2*j.rowCells)
	}
	rows := j.Method.needs(j.Input, max(columns, 1)).sample
	if j.Decision.BestF1 || j.labels {
		return max(rows, tune.LeaveOneOutRows)
	}
	return rows
}

// A Plan is the memory that a fit may use, beyond its data.
type Plan struct {
	Bytes float64
	// What describes the fit, for a message.
	What string
}

// plan adds to the method's arrays what any fit takes to read and encode its rows, and to
// describe its features.
func (j Job) plan(rows, features, inputs, outputs int) (Plan, error) {
	const (
		// A feature has a summary, an encoding and a place in the model, and so has a category.
		featureBytes, inputBytes = 2000, 400
		// The survey has a histogram of each feature, and one for each of up to eight parts of the rows.
		histogramBytes = 4 << 10
	)
	sample := min(rows, j.sampleRows(features+outputs))
	s := size{j.Input, float64(rows), float64(sample), float64(inputs), float64(outputs), float64(features), j.rowCells}
	f, err := j.Method.plan(s)
	bytes := 8*f.floats + featureBytes*s.features + inputBytes*s.inputs
	if j.Input.Robust && features <= encode.MaxRobustColumns {
		bytes += s.features * histogramBytes * min(2+s.rows/256, 9)
	}
	if j.Input.Table == nil {
		bytes += 8*min(s.rows*s.features, streamFloats) + featureBytes*s.features // for the reader's columns
	}
	return Plan{bytes, fmt.Sprintf("a fit of %.0f neurons on %d rows of %d inputs", f.neurons, rows, inputs)}, err
}

// streamFloats is the room for a stream's batches that are in use, or not yet collected.
const streamFloats = 6 << 20

// foresee returns the plan for so many rows with a table's columns, before they are surveyed.
// It counts the categories that the columns declare, and one output for a numeric class.
func (j Job) foresee(t table.Table, rows int) (Plan, error) {
	var features, inputs, outputs int
	for _, c := range t.Columns() {
		width := max(min(len(c.Categories), rows), 1)
		switch {
		case c.Reading.Content >= cell.ManyValues:
			features, inputs = features+1, inputs+1
		case !c.Target:
			features, inputs = features+1, inputs+width
		case j.Input.Classify:
			outputs += encode.Outputs(min(width, survey.MaxClasses))
		default:
			outputs++
		}
	}
	return j.plan(max(rows, 1), max(features, 1), max(inputs, 1), max(outputs, 1))
}

// Foresee returns the job's plan if its input had so many rows, like those of its first table.
func (j Job) Foresee(rows int) (Plan, error) {
	var first table.Table
	for t, err := range j.Input.Source {
		if err != nil {
			return Plan{}, err
		}
		first = t
		break
	}
	if first == nil {
		return Plan{}, survey.ErrNoRows
	}
	if _, column := j.Input.Split.Named(); column != "" {
		j.Input.Folds = []int{cmp.Or(j.Input.Split.Parts, tune.DefaultFolds) - 1}
	}
	j.Input.Group = parallel.Alone()
	if err := j.suit(context.Background(), first); err != nil {
		return Plan{}, err
	}
	return j.foresee(first, rows)
}

// checkAhead refuses so many rows like a table's, if they would be too many.
func (j Job) checkAhead(t table.Table, rows int) error {
	p, err := j.foresee(t, rows)
	return cmp.Or(err, checkMemory(p.Bytes, j.MaxMemory, p.What))
}

// guarded returns the input with a stream that ends as soon as its sample would be too large.
func (j Job) guarded() survey.Input {
	in := j.Input
	if in.Table != nil {
		return in
	}
	rows, most, surveyed := 0, j.sampleRows(1), false
	in.Source = func(yield func(table.Table, error) bool) {
		defer func() { surveyed = true }()
		for t, err := range j.Input.Source {
			if err == nil && !surveyed && rows <= most {
				rows += t.Rows()
				err = j.checkAhead(t, min(rows, max(most, 1)))
			}
			if !yield(t, err) {
				return
			}
		}
	}
	return in
}

func checkMemory(bytes float64, limit int64, what string) error {
	return memory.Check(what, bytes, limit,
		advice.Errorf("use fewer %v, or raise %v", advice.Setting("Neurons"), advice.Setting("MaxMemory")),
		advice.Errorf("use fewer %v", advice.Setting("Neurons")))
}
