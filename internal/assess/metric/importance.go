package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
)

// A prediction takes time for each column, so scoring every row for every column takes
// time with their square. Of wide rows, a shuffle therefore scores only a share: as many in
// all as leadingColumns would. The leading columns are then measured again, on all rows.
const (
	leadingColumns = 12
	fewestScored   = 32 // rows for a shuffle, so that a column that matters comes to lead
)

// An Importance is how much the error grows when a column is shuffled: the mean and the
// standard deviation over several shuffles. That is the permutation importance of Breiman,
// "Random forests".
type Importance struct {
	Column            int
	Growth, Deviation float64
}

// A Shuffler measures importances. The error is a regression's own loss or RMSE, or else the
// Brier score.
type Shuffler struct {
	Goal
	// Features, if not nil, are the columns of a row that also has cells of words. Those are
	// shuffled with their column.
	Features []table.Column
	// Predict returns a regression's predictions, or else the probabilities.
	Predict func(x *csr.Matrix) (dense.Matrix, error)
	// Next is called before each column. Its error ends the work.
	Next func(done, total int) error

	features int
	random   *rand.Rand
	x        []csr.Row
	truth    Truth
	classes  []int     // of each row, or Unknown
	losses   []float64 // of each row as it is
	weight   float64   // of all rows
	loss     float64   // their mean

	filled  [][]int     // by column, the rows that have a cell in it
	donated [][]float64 // by column, the cells that a shuffle spreads over the rows
	donors  [][]int     // by column of words, the row that each of those cells is from
	donor   []int       // by row, that of its cell in the current shuffle
	order   []int       // a permutation of the rows
	given   []float64   // by row, its cell in the current shuffle
}

// Importances returns the error on a set, which must have rows and is used up, and the
// importance of each column, the largest first.
func (s *Shuffler) Importances(set *TestSet) (unshuffled float64, all []Importance, err error) {
	share, leading := 1.0, 0
	if width := float64(set.cells) / float64(set.Rows()); width > 2*leadingColumns {
		share, leading = leadingColumns/width, leadingColumns
	}
	if err := s.prepare(set); err != nil {
		return 0, nil, err
	}
	all = make([]Importance, cmp.Or(len(s.Features), s.features))
	leading = min(leading, len(all))
	for j := range all {
		all[j].Column = j
	}
	if err := s.measure(all, share, 0, len(all)+leading); err != nil {
		return 0, nil, err
	}
	if err := s.measure(all[:leading], 1, len(all), len(all)+leading); err != nil {
		return 0, nil, err
	}
	slices.SortStableFunc(all, largestFirst)
	return s.errorAt(s.loss), all, nil
}

func largestFirst(a, b Importance) int { return cmp.Compare(b.Growth, a.Growth) }

func (s *Shuffler) prepare(set *TestSet) (err error) {
	s.features, s.random = set.features, set.random
	s.x, s.truth = set.take()
	s.weight = floats.Sum(s.truth.Weights)
	for _, label := range s.truth.Labels {
		s.classes = append(s.classes, slices.Index(s.Classes, label))
	}
	s.filled, s.donated = make([][]int, s.features), make([][]float64, s.features)
	s.order, s.given = make([]int, len(s.x)), make([]float64, len(s.x))
	s.donors, s.donor = make([][]int, len(s.Features)), make([]int, len(s.x))
	// A row gives its cells to a share of the rows that is its share of the weight.
	var reached float64
	donors := 0
	for i, row := range s.x {
		s.order[i] = i
		reached += s.truth.Weights[i]
		copies := min(int(math.Round(reached/s.weight*float64(len(s.x)))), len(s.x)) - donors
		donors += copies
		for k, j := range row.Columns {
			s.filled[j] = append(s.filled[j], i)
			for range copies {
				s.donated[j] = append(s.donated[j], row.Values[k])
			}
			if s.words(j) != nil {
				s.donors[j] = append(s.donors[j], slices.Repeat([]int{i}, copies)...)
			}
		}
	}
	s.losses, err = s.lossesWith(s.order, -1)
	s.loss = stat.Mean(s.losses, s.truth.Weights)
	return err
}

// measure fills in some columns' importances from a share of the rows, and sorts them.
func (s *Shuffler) measure(columns []Importance, share float64, done, total int) error {
	// Two shuffles give a deviation, and ten spare a small table a long wait.
	// A share of the work is first taken as fewer shuffles.
	work := share * float64(min(max(enoughRows/len(s.x), 2), 10))
	growths := make([]float64, max(int(math.Ceil(work)), 2))
	for k := range columns {
		c := &columns[k]
		err := s.Next(done+k, total)
		for n := 0; n < len(growths) && err == nil; n++ {
			growths[n], err = s.growth(c.Column, work/float64(len(growths)))
		}
		if err != nil {
			return err
		}
		mean, variance := stat.MeanVariance(growths, nil)
		c.Growth, c.Deviation = mean, math.Sqrt(max(variance, 0))
	}
	slices.SortStableFunc(columns, largestFirst)
	return nil
}

// growth shuffles a column once, and scores a share of the rows that this changes.
func (s *Shuffler) growth(column int, share float64) (float64, error) {
	donated := s.donated[column]
	s.draw(s.order, len(donated))
	receivers := s.order[:len(donated)]
	var changed []int
	for k, i := range receivers {
		s.given[i] = donated[k]
		if s.words(column) != nil {
			s.donor[i] = s.donors[column][k]
		}
		if own := s.x[i].At(column); math.Float64bits(own) != math.Float64bits(donated[k]) {
			changed = append(changed, i)
		}
	}
	for _, i := range s.filled[column] {
		if s.given[i] == 0 {
			changed = append(changed, i)
		}
	}
	scored := changed[:min(max(int(share*float64(len(changed))), fewestScored), len(changed))]
	s.draw(changed, len(scored))
	losses, err := s.lossesWith(scored, column)
	for _, i := range receivers {
		s.given[i] = 0
	}
	if err != nil || len(scored) == 0 {
		return 0, err
	}
	var change float64
	for k, i := range scored {
		change += s.truth.Weights[i] * (losses[k] - s.losses[i])
	}
	change *= float64(len(changed)) / float64(len(scored)) / s.weight
	return s.errorAt(max(s.loss+change, 0)) - s.errorAt(s.loss), nil
}

// draw brings so many random rows to the front: the first steps of a Fisher-Yates shuffle.
func (s *Shuffler) draw(rows []int, n int) {
	for k := range n {
		other := k + s.random.IntN(len(rows)-k)
		rows[k], rows[other] = rows[other], rows[k]
	}
}

// lossesWith returns the losses of some rows that have their given cells in a column, or
// for the column −1 are as they came.
func (s *Shuffler) lossesWith(rows []int, column int) (losses []float64, err error) {
	const blockRows = 1024
	x := &csr.Matrix{Cols: s.features}
	for block := range slices.Chunk(rows, blockRows) {
		x.Reset()
		for _, i := range block {
			x.AddAll(between(s.x[i], 0, max(column, 0)))
			x.Add(column, s.given[i])
			next := column + 1
			if words := s.words(column); words != nil {
				x.AddAll(between(s.x[i], next, words.Lo))
				x.AddAll(between(s.x[s.donor[i]], words.Lo, words.Hi))
				next = words.Hi
			}
			x.AddAll(between(s.x[i], next, s.features))
			x.EndRow()
		}
		predicted, err := s.Predict(x)
		if err != nil {
			return nil, err
		}
		for k, i := range block {
			losses = append(losses, s.lossOf(i, dense.Row(predicted, k)))
		}
	}
	return losses, nil
}

// words returns where a column's words are, or nil if it has no store.
func (s *Shuffler) words(column int) *table.TextStore {
	if column < 0 || column >= len(s.Features) || s.Features[column].Store == nil || s.Features[column].Store.Hi == 0 {
		return nil
	}
	return s.Features[column].Store
}

// between returns a row's cells in the columns from lo to hi−1.
func between(row csr.Row, lo, hi int) csr.Row {
	from, _ := slices.BinarySearch(row.Columns, lo)
	to, _ := slices.BinarySearch(row.Columns, hi)
	return csr.Row{Columns: row.Columns[from:to], Values: row.Values[from:to]}
}

// lossOf returns a row's loss or squared error: of its targets, or of its probabilities.
func (s *Shuffler) lossOf(i int, predicted []float64) (sum float64) {
	if s.Task == table.Classification {
		return brier(s.classes[i], predicted)
	}
	if !s.Loss.IsZero() {
		return s.Loss.Of(dense.Row(s.truth.Numbers, i), predicted)
	}
	for k, actual := range dense.Row(s.truth.Numbers, i) {
		if s.Task == table.MultiLabel {
			actual = (actual + 1) / 2
		}
		sum += (actual - predicted[k]) * (actual - predicted[k])
	}
	return sum / float64(len(predicted))
}

// errorAt returns the error for a mean of the rows' losses.
func (s *Shuffler) errorAt(loss float64) float64 {
	if s.Task == table.Regression && s.Loss.IsZero() {
		return math.Sqrt(loss)
	}
	return loss
}
