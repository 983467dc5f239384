package cell

import "math"

// unseenBits are those of a quiet NaN that no arithmetic on other cells gives.
const unseenBits = 0x7ff8_0000_0000_5eed

// Unseen returns the cell of a category that training did not see. It is a NaN, and so counts
// as missing; only drift tells it from a blank.
func Unseen() float64 { return math.Float64frombits(unseenBits) }

// IsUnseen reports whether a cell is [Unseen].
func IsUnseen(v float64) bool { return math.Float64bits(v) == unseenBits }
