package parquet

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// An appender appends the i'th of some values to a row.
type appender func(r *layout.Row, i int)

// A decoder knows what the values of one column mean.
type decoder func(encoding.Values) appender

const secondsPerDay = 24 * 60 * 60

// decoderOf returns the decoder of a field, or else says what the field is. Its instants
// are given in the zone.
func decoderOf(field *parquet.Column, isHalf bool, zone *time.Location) (decode decoder, opaque string) {
	if !field.Leaf() || field.Repeated() {
		return nil, layout.Nested
	}
	var logical format.LogicalTypeValue
	if t := field.Type().LogicalType(); t != nil {
		logical = t.Value
	}
	switch t := logical.(type) {
	case *format.NullType:
		return func(encoding.Values) appender { return func(r *layout.Row, _ int) { r.AppendMissing() } }, ""
	case *format.JsonType, *format.BsonType, *format.GeometryType, *format.GeographyType:
		return nil, layout.Nested
	case *format.DecimalType:
		return decimals(field.Type().Kind(), int(t.Scale)), ""
	case *format.DateType:
		return integers(func(r *layout.Row, days int64) { r.AppendTime(time.Unix(days*secondsPerDay, 0).UTC()) }), ""
	case *format.TimestampType:
		instant := instantsOf(t.Unit)
		return integers(func(r *layout.Row, n int64) { r.AppendTime(instant(n).In(zone)) }), ""
	case *format.TimeType:
		instant := instantsOf(t.Unit)
		return integers(func(r *layout.Row, n int64) { r.AppendString(instant(n).UTC().Format("15:04:05.999999999")) }), ""
	case *format.UUIDType:
		return byteArrays(func(r *layout.Row, b []byte) {
			r.AppendString(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}), ""
	case *format.IntType:
		if !t.IsSigned {
			mask := ^uint64(0) >> (64 - max(32, uint8(t.BitWidth)))
			return integers(func(r *layout.Row, n int64) { r.AppendUint(uint64(n) & mask) }), ""
		}
	}
	return plainDecoderOf(field.Type().Kind(), isHalf, zone)
}

// plainDecoderOf is decoderOf for a field that the library knows only by how it is stored.
func plainDecoderOf(kind parquet.Kind, isHalf bool, zone *time.Location) (decode decoder, opaque string) {
	switch {
	case kind == parquet.Boolean:
		return func(values encoding.Values) appender {
			bits := values.Boolean()
			return func(r *layout.Row, i int) { r.AppendBool(bits[i/8]>>(i%8)&1 != 0) }
		}, ""
	case kind == parquet.Int32, kind == parquet.Int64:
		return integers((*layout.Row).AppendInt), ""
	case kind == parquet.Int96:
		return func(values encoding.Values) appender {
			times := values.Int96()
			return func(r *layout.Row, i int) { r.AppendTime(julianTime(times[i]).In(zone)) }
		}, ""
	case kind == parquet.Float:
		return func(values encoding.Values) appender {
			floats := values.Float()
			return func(r *layout.Row, i int) { r.AppendFloat(cell.Widen(floats[i])) }
		}, ""
	case kind == parquet.Double:
		return func(values encoding.Values) appender {
			floats := values.Double()
			return func(r *layout.Row, i int) { r.AppendFloat(floats[i]) }
		}, ""
	case kind == parquet.ByteArray: // Older writers do not mark their strings.
		return byteArrays((*layout.Row).AppendText), ""
	case isHalf:
		return byteArrays(func(r *layout.Row, b []byte) { r.AppendFloat(half(uint16(b[1])<<8 | uint16(b[0]))) }), ""
	}
	return nil, "binary"
}

// integers decodes values of 32 or 64 bits.
func integers(appendTo func(*layout.Row, int64)) decoder {
	return func(values encoding.Values) appender {
		if values.Kind() == encoding.Int32 {
			short := values.Int32()
			return func(r *layout.Row, i int) { appendTo(r, int64(short[i])) }
		}
		long := values.Int64()
		return func(r *layout.Row, i int) { appendTo(r, long[i]) }
	}
}

// byteArrays decodes values of a fixed or of any length.
func byteArrays(appendTo func(*layout.Row, []byte)) decoder {
	return func(values encoding.Values) appender {
		data, offsets := values.Data()
		size := 0
		if values.Kind() == encoding.FixedLenByteArray {
			data, size = values.FixedLenByteArray()
		}
		data = slices.Clip(data)
		if size > 0 {
			return func(r *layout.Row, i int) { appendTo(r, data[i*size:(i+1)*size]) }
		}
		return func(r *layout.Row, i int) { appendTo(r, data[offsets[i]:offsets[i+1]]) }
	}
}

// decimals decodes whole numbers that count tenths, hundredths and so on.
func decimals(kind parquet.Kind, scale int) decoder {
	const exactPowers = 22 // of ten, in a float64
	appendDigits := func(r *layout.Row, digits []byte) {
		if scale != 0 {
			digits = strconv.AppendInt(append(digits, 'e'), int64(-scale), 10)
		}
		r.AppendDecimal(digits)
	}
	appendShort := func(r *layout.Row, n int64) {
		if -cell.MaxExact <= n && n <= cell.MaxExact && 0 <= scale && scale <= exactPowers {
			r.AppendFloat(float64(n) / math.Pow10(scale))
		} else {
			appendDigits(r, strconv.AppendInt(nil, n, 10))
		}
	}
	if kind == parquet.Int32 || kind == parquet.Int64 {
		return integers(appendShort)
	}
	return byteArrays(func(r *layout.Row, b []byte) { // in two's complement, the highest byte first
		n := int64(int8(b[0]))
		for _, next := range b[1:] {
			if n<<8>>8 != n {
				appendDigits(r, longInteger(b).Append(nil, 10))
				return
			}
			n = n<<8 | int64(next)
		}
		appendShort(r, n)
	})
}

func longInteger(twosComplement []byte) *big.Int {
	n := new(big.Int).SetBytes(twosComplement)
	if int8(twosComplement[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	return n
}

// instantsOf returns the function that counts units from the start of 1970.
func instantsOf(unit format.TimeUnit) func(int64) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli
	case *format.MicroSeconds:
		return time.UnixMicro
	}
	return func(n int64) time.Time { return time.Unix(0, n) }
}

// julianTime reads a timestamp of Spark or Impala: nanoseconds, and then a Julian day.
func julianTime(v deprecated.Int96) time.Time {
	const daysTo1970 = 2_440_588
	return time.Unix((int64(v[2])-daysTo1970)*secondsPerDay, int64(v[1])<<32|int64(v[0]))
}

// isHalf reports whether a field has floats of 16 bits, of which only the metadata tell.
func isHalf(file *parquet.File, field *parquet.Column) bool {
	return field.Leaf() && field.Type().Kind() == parquet.FixedLenByteArray &&
		slices.ContainsFunc(file.Metadata().Schema, func(e format.SchemaElement) bool {
			_, ok := e.LogicalType.Value.(*format.Float16Type)
			return ok && e.Name == field.Name()
		})
}

// half returns the value of IEEE 754's binary16.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
