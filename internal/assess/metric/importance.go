package metric

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/internal/data/dense"
)

// enoughRows measure an error to about 1%.
const enoughRows = 20000

// ShuffledRows returns the most rows of so many columns that are worth shuffling, and
// that fit in 128 MiB.
func ShuffledRows(columns int) int { return min(enoughRows, 1<<24/max(columns, 1)) }

// shuffles returns how often to shuffle so many rows. Two shuffles give a deviation, and ten
// spare a small, wide table a long wait.
func shuffles(rows int) int { return min(max(enoughRows/rows, 2), 10) }

// Growth returns how much the error of x grows from its given value when one column is
// shuffled: the mean and the standard deviation over several shuffles. That is the
// permutation importance of Breiman, "Random forests". It leaves x as it was.
func Growth(ctx context.Context, x dense.Matrix, column int, random *rand.Rand, given float64,
	errorOf func(x dense.Matrix) (float64, error),
) (mean, deviation float64, err error) {
	cells := dense.Columns(x, column, column+1)
	defer dense.Copy(cells, dense.Clone(cells))

	growths := make([]float64, shuffles(x.Rows))
	for k := range growths {
		if err := ctx.Err(); err != nil {
			return 0, 0, err
		}
		random.Shuffle(x.Rows, func(i, j int) {
			a, b := dense.Row(cells, i), dense.Row(cells, j)
			a[0], b[0] = b[0], a[0]
		})
		shuffled, err := errorOf(x)
		if err != nil {
			return 0, 0, err
		}
		growths[k] = shuffled - given
	}
	mean, variance := stat.MeanVariance(growths, nil)
	return mean, math.Sqrt(max(variance, 0)), nil
}
