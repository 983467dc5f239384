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

// Widen returns the number that a float32 prints as: 0.1, and not 0.10000000149.
func Widen(f float32) float64 {
	v := float64(f)
	size := math.Abs(v)
	if size < 1<<24 && v == math.Trunc(v) || math.IsNaN(v) {
		return v
	}
	// Where the powers of ten are exact, try ever more decimals, from five or six digits on.
	// No two numbers of six digits are the same float32, and nine digits always suffice.
	if size > 1e-12 && size < 1e5 {
		const log10of2 = 0.30103
		exponent := int(math.Float64bits(size)>>52) - 1023
		for scale := math.Pow10(4 - int(math.Floor(float64(exponent)*log10of2))); ; scale *= 10 {
			if rounded := math.RoundToEven(v*scale) / scale; float32(rounded) == f {
				return rounded
			}
		}
	}
	var buffer [32]byte
	v, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], v, 'e', -1, 32)), 64)
	return v
}
