package cell

import (
	"math"
	"strconv"
	"time"
)

// What follows spells the values of sources that have types, such as structs, so that they
// mean what they would in a file.

// MaxExact is the size up to which a float64 holds every whole number.
const MaxExact = 1 << 53

// AppendNumber spells a number in its shortest form without an exponent.
func AppendNumber(dst []byte, v float64) []byte {
	if v == math.Trunc(v) && math.Abs(v) <= MaxExact {
		return strconv.AppendInt(dst, int64(v), 10)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 64)
}

// AppendTime spells a time as RFC 3339 does, in its own zone, or as a date alone at midnight
// in UTC. The zero time is a missing cell.
func AppendTime(dst []byte, t time.Time) []byte {
	if t.IsZero() {
		return dst
	}
	start := len(dst)
	dst = t.AppendFormat(dst, time.RFC3339Nano)
	if dst[len(dst)-1] == 'Z' && t.Unix()%secondsPerDay == 0 && t.Nanosecond() == 0 {
		return dst[:max(start, len(dst)-len("T00:00:00Z"))]
	}
	return dst
}

// firstScales has, for each exponent of a float32, the power of ten that gives it five or six
// digits before the point. It is 0 where that power, or a higher one that is needed, is not exact.
var firstScales = func() (scales [256]float64) {
	const bias, lowest, highest = 127, -39, 16
	for exponent := lowest; exponent <= highest; exponent++ {
		scales[bias+exponent] = math.Pow10(4 - int(math.Floor(float64(exponent)*math.Log10(2))))
	}
	return scales
}()

// Widen returns the number that a float32 prints as: 0.1, and not 0.10000000149.
func Widen(f float32) float64 {
	v := float64(f)
	// Try ever more decimals. No two numbers of six digits are the same float32, and nine
	// digits always suffice.
	for scale := firstScales[uint8(math.Float32bits(f)>>23)]; scale > 0; scale *= 10 {
		if rounded := math.RoundToEven(v*scale) / scale; float32(rounded) == f {
			return rounded
		}
	}
	if math.Abs(v) < 1<<24 && v == math.Trunc(v) || math.IsNaN(v) {
		return v
	}
	var buffer [32]byte
	v, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], v, 'e', -1, 32)), 64)
	return v
}
