package metric

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/csr"
)

// A Shuffler is [Growth] for sparse rows. A shuffle changes only the rows that have a
// column's filled cells and those that get them, so it scores no others.
type Shuffler struct {
	// Error is that of all rows as they are.
	Error float64

	x       *csr.Matrix
	columns []csr.Row // the filled cells of each, by their rows
	errorOf SparseError
	power   float64
	order   []int // a permutation of the rows
}

// A SparseError returns the error of the listed rows if they had the features x.
type SparseError func(rows []int, x mat.Matrix) (float64, error)

// NewShuffler returns the shuffler of some rows. The error is a mean over the rows, or with
// rooted its square root.
func NewShuffler(x *csr.Matrix, errorOf SparseError, rooted bool) (s *Shuffler, err error) {
	s = &Shuffler{x: x, columns: make([]csr.Row, x.Cols), errorOf: errorOf, power: 1, order: make([]int, x.Rows())}
	if rooted {
		s.power = 2
	}
	for i := range s.order {
		s.order[i] = i
		row := x.Row(i)
		for k, j := range row.Columns {
			s.columns[j] = csr.Row{Columns: append(s.columns[j].Columns, i), Values: append(s.columns[j].Values, row.Values[k])}
		}
	}
	s.Error, err = errorOf(s.order, x.Wrap())
	return s, err
}

// Growth returns the mean and the standard deviation of the error's growth when a column is
// shuffled.
func (s *Shuffler) Growth(column int, random *rand.Rand) (mean, deviation float64, err error) {
	if len(s.columns[column].Columns) == 0 {
		return 0, 0, nil
	}
	growths := make([]float64, shuffles(s.x.Rows()))
	for k := range growths {
		rows, shuffled := s.shuffle(column, random)
		before, err := s.errorOf(rows, s.x.Pick(rows).Wrap())
		if err != nil {
			return 0, 0, err
		}
		after, err := s.errorOf(rows, shuffled.Wrap())
		if err != nil {
			return 0, 0, err
		}
		change := (math.Pow(after, s.power) - math.Pow(before, s.power)) * float64(len(rows)) / float64(s.x.Rows())
		growths[k] = math.Pow(max(math.Pow(s.Error, s.power)+change, 0), 1/s.power) - s.Error
	}
	mean, variance := stat.MeanVariance(growths, nil)
	return mean, math.Sqrt(max(variance, 0)), nil
}

// shuffle sends a column's filled cells to random rows, and returns the rows that change.
func (s *Shuffler) shuffle(column int, random *rand.Rand) (rows []int, shuffled *csr.Matrix) {
	cells, sent := s.columns[column], make(map[int]float64)
	for k, v := range cells.Values { // the first steps of a Fisher-Yates shuffle
		other := k + random.IntN(len(s.order)-k)
		s.order[k], s.order[other] = s.order[other], s.order[k]
		rows, sent[s.order[k]] = append(rows, s.order[k]), v
	}
	for _, i := range cells.Columns {
		if _, listed := sent[i]; !listed {
			rows = append(rows, i)
		}
	}
	shuffled = &csr.Matrix{Cols: s.x.Cols}
	for _, i := range rows {
		row := s.x.Row(i)
		for k, j := range row.Columns {
			if j != column {
				shuffled.Add(j, row.Values[k])
			}
		}
		shuffled.Add(column, sent[i])
		shuffled.EndRow()
	}
	return rows, shuffled
}
