package golearnelm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/tune"
)

// calibrationRows is the number of rows on which a fit at fixed settings
// calibrates its probabilities. One number needs few, and they cost a share of
// the fit.
const calibrationRows = 384

// inMemory names what makes a fit hold all rows, or is empty.
func (j *job) inMemory() string {
	switch {
	case j.kernel != nil:
		return "a kernel fit"
	case j.robust():
		return "the " + j.loss.Loss.String() + " loss"
	case j.descent != nil && j.descent.AllWeights:
		return "training all weights"
	case j.folds != nil && !j.space.Fixed():
		return "WithFolds"
	}
	return ""
}

// sampleRows returns how many rows of so many columns to keep in memory.
func (j *job) sampleRows(columns int) int {
	switch {
	case j.kernel != nil:
		return MaxKernelRows
	case j.inMemory() != "":
		return math.MaxInt
	}
	// With fewer rows than neurons, a shard is solved from its rows.
	rows := max(j.layer.Neurons, calibrationRows)
	if j.shards != nil && j.group.Size() == 1 {
		rows *= j.shards.Shards
	}
	// Gaussian centres come from the sample, and must not depend on what is searched.
	if !j.space.Fixed() || j.layer.Activation == Gaussian {
		rows = max(rows, min(tune.SampleRows, 1<<22/columns))
	}
	return rows
}

// checkOptions refuses the combinations that the pipeline cannot serve.
func (j *job) checkOptions(data Data) error {
	distributed := j.group.Size() > 1
	switch {
	case distributed && j.shards == nil:
		return errors.New("only a DGRELM or DGRRegressor can be fitted across ranks")
	case distributed && j.layer.Activation == Gaussian:
		return errors.New("Gaussian neurons are training rows, which ranks do not exchange; use another activation") //nolint:staticcheck // a proper name
	case distributed && (j.folds != nil || data.statistics != nil):
		return errors.New("a fit across ranks takes neither WithFolds nor statistics")
	case data.statistics != nil && j.weights != nil:
		return errWeightedStatistics
	case data.stream != nil && j.kernel == nil && j.inMemory() != "":
		return fmt.Errorf("%s needs all rows in memory, so it cannot fit a stream", j.inMemory())
	case j.folds != nil && (len(j.folds) == 0 || slices.Min(j.folds) < 0 || slices.Max(j.folds) >= 1000 || slices.Min(j.folds) == slices.Max(j.folds)):
		return errors.New("WithFolds needs at least two folds, numbered from 0 to at most 999")
	}
	return nil
}

// checkSize refuses a fit on so many rows of so many inputs and outputs if it
// would be too large. The estimate counts the large arrays, generously.
func (j *job) checkSize(rows, inputs, outputs int) error {
	if j.kernel != nil && rows > MaxKernelRows {
		return fmt.Errorf("an exact kernel fit takes at most %d rows, not %d; for more, use an ELM or GRELM with Gaussian neurons", MaxKernelRows, rows)
	}
	n, d, m := float64(rows), float64(inputs), float64(outputs)
	sample, l := min(n, float64(j.sampleRows(inputs))), n
	if j.layer != nil && (j.layer.Activation != Gaussian || j.layer.Neurons < rows) {
		l = float64(j.layer.Neurons)
	}
	// A problem is its sums or, with fewer rows than neurons, its rows; a solver
	// needs about three more such arrays.
	problem := func(n float64) float64 {
		if n < l && j.group.Size() == 1 {
			return n * l
		}
		return (l + m) * (l + m)
	}
	numbers := 6*l*d + 2*sample*(d+m) + 20*l*m + 4*problem(n)

	folds := float64(cmp.Or(j.space.Folds, tune.DefaultFolds))
	if !j.space.Fixed() && (j.pruning != nil || j.space.Folds > 0) {
		points := float64(max(len(j.space.Lambda1s), 16))
		numbers += 3*folds*problem(n) + points*m*(sample+4*l)
	}
	switch {
	case j.shards != nil && j.group.Size() == 1:
		shards := min(float64(j.shards.Shards), n)
		numbers += shards * (5*problem(math.Ceil(n/shards)) + 90*l*m)
	case j.minNorm():
		numbers += 2 * min(n, minNormRows*l) * l
	case j.absolute():
		numbers += (3 + folds) * n * l
	case j.descent != nil && j.descent.AllWeights:
		numbers += 2 * n * l
		if weights := l * (d + 1 + m); j.mu != nil {
			numbers += 2*n*m*weights + 2*math.Pow(min(n*m, weights), 2)
		}
	}
	return checkMemory(8*numbers, j.MaxMemory, fmt.Sprintf("a fit of %.0f neurons on %d rows of %d inputs", l, rows, inputs))
}

func checkMemory(bytes float64, limit int64, what string) error {
	if bytes > float64(limit) {
		return fmt.Errorf("%s needs about %.0f MiB of memory, over the limit of %d MiB; use fewer Neurons, or raise MaxMemory", what, bytes/(1<<20), limit>>20)
	}
	return nil
}
