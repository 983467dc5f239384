package structs

import (
	"slices"
	"time"
	"unsafe"

	"github.com/golearnelm/elm/internal/data/cell"
)

// Values are read by their offsets. Package reflect would move the caller's struct to the
// heap, and take longer than a prediction.

// A path leads from the start of a struct to a value: through its steps, and on by its offset.
type path struct {
	steps  []step
	offset uintptr
}

// A step is a place where a value may turn out to be missing: a pointer to follow, or
// else a Valid flag to check.
type step struct {
	offset    uintptr
	isPointer bool
}

func (p path) plus(offset uintptr) path { return path{p.steps, p.offset + offset} }

func (p path) through(s step, offset uintptr) path {
	return path{append(slices.Clip(p.steps), s), offset}
}

// A Value is a field of one struct. Only the method for the field's kind may be called.
type Value struct {
	at   unsafe.Pointer
	size uintptr
}

// Get returns the value of one of [Fields] of T, and false if it is missing.
func Get[T any](f *Field, of *T) (Value, bool) {
	at := unsafe.Pointer(of)
	for _, s := range f.path.steps {
		if s.isPointer {
			at = *(*unsafe.Pointer)(unsafe.Add(at, s.offset))
		}
		if at == nil || !s.isPointer && !*(*bool)(unsafe.Add(at, s.offset)) {
			return Value{}, false
		}
	}
	return Value{unsafe.Add(at, f.path.offset), f.size}, true
}

// Int returns a value of the kind [Int].
func (v Value) Int() int64 {
	switch v.size {
	case 1:
		return int64(*(*int8)(v.at))
	case 2:
		return int64(*(*int16)(v.at))
	case 4:
		return int64(*(*int32)(v.at))
	}
	return *(*int64)(v.at)
}

// Uint returns a value of the kind [Uint].
func (v Value) Uint() uint64 { return uint64(v.Int()) & (^uint64(0) >> (64 - 8*v.size)) }

// Float returns a value of the kind [Float].
func (v Value) Float() float64 {
	if v.size == 4 {
		return cell.Widen(*(*float32)(v.at))
	}
	return *(*float64)(v.at)
}

// Bool returns a value of the kind [Bool].
func (v Value) Bool() bool { return *(*bool)(v.at) }

// Text returns a value of the kind [String].
func (v Value) Text() string { return *(*string)(v.at) }

// Time returns a value of the kind [Time].
func (v Value) Time() time.Time { return *(*time.Time)(v.at) }

// Number returns a value of the kind [Int], [Uint] or [Float].
func (v Value) Number(kind Kind) float64 {
	switch kind {
	case Int:
		return float64(v.Int())
	case Uint:
		return float64(v.Uint())
	}
	return v.Float()
}
