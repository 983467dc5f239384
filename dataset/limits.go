package dataset

import "math"

// Limits of size. The manual, docs/data-files.md, states them too.
const (
	maxLineBytes = 32 << 20
	maxColumns   = 250_000

	// maxCategories bounds the distinct values of a column whose type is
	// inferred, and maxForcedCategories those of one known to be categorical.
	maxCategories       = 1000
	maxForcedCategories = 100_000
	// bytesPerCategory is the mean length allowed to a column's categories
	// when it has the most that it may.
	bytesPerCategory = 256

	// maxGridBytes is 8 GiB, or 1 GiB where an int has 32 bits.
	maxGridBytes = min(8<<30, math.MaxInt/2+1)

	maxBatchBytes = 4 << 20
	maxBatchRows  = 8192
)
