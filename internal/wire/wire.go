// Package wire is the binary encoding of model and statistics files.
//
// Integers are unsigned varints, floats are little-endian IEEE 754 doubles,
// and a string or a list is its length followed by its elements. Each value has
// exactly one encoding, and any other is refused.
package wire

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// A Codec writes values or reads them, so that one function describes a layout
// for both directions. A reading Codec allocates no more than a small multiple
// of its input, and what it reads after an error is meaningless.
type Codec struct {
	data    []byte
	reading bool
	err     error
}

// Encode returns the values that layout visits.
func Encode(layout func(*Codec)) []byte {
	var c Codec
	layout(&c)
	return c.data
}

// Decode fills in the values that layout visits, which must use up data.
func Decode(data []byte, layout func(*Codec)) error {
	c := Codec{data: data, reading: true}
	if layout(&c); c.err == nil && len(c.data) > 0 {
		return errMalformed
	}
	return c.err
}

// Reading reports whether the codec reads values, and does not write them.
func (c *Codec) Reading() bool { return c.reading }

var errMalformed = errors.New("its contents are malformed")

// Int visits an integer from 0 to math.MaxInt32.
func (c *Codec) Int(v *int) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*v))
		return
	}
	u, n := binary.Uvarint(c.data)
	if padded := n > 1 && c.data[n-1] == 0; c.err != nil || n <= 0 || padded || u > math.MaxInt32 {
		c.err = errMalformed
		return
	}
	*v, c.data = int(u), c.data[n:]
}

// Bool visits a truth value, as the integer 0 or 1.
func (c *Codec) Bool(v *bool) {
	var i int
	if *v {
		i = 1
	}
	if c.Int(&i); i > 1 {
		c.err = errMalformed
	}
	if c.reading {
		*v = i == 1
	}
}

// Float visits a float.
func (c *Codec) Float(v *float64) {
	switch {
	case !c.reading:
		c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*v))
	case c.err != nil || len(c.data) < 8:
		c.err = errMalformed
	default:
		*v, c.data = math.Float64frombits(binary.LittleEndian.Uint64(c.data)), c.data[8:]
	}
}

// String visits a string, which may hold any bytes.
func (c *Codec) String(v *string) {
	n := c.length(len(*v), 1)
	if c.reading {
		*v, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *v...)
	}
}

// length visits the length of a list whose elements take at least size bytes.
func (c *Codec) length(n, size int) int {
	if c.Int(&n); c.reading && (c.err != nil || n > len(c.data)/size) {
		c.err = errMalformed
		return 0
	}
	return n
}

// List visits a list whose elements each take at least size bytes. An empty
// list is read as nil.
func List[T any](c *Codec, v *[]T, size int, visit func(*T)) {
	n := c.length(len(*v), size)
	if c.reading {
		*v = nil
		if n > 0 {
			*v = make([]T, n)
		}
	}
	for i := range n {
		visit(&(*v)[i])
	}
}

// Ints visits a list of integers.
func (c *Codec) Ints(v *[]int) { List(c, v, 1, c.Int) }

// Floats visits a list of floats.
func (c *Codec) Floats(v *[]float64) {
	if !c.reading {
		c.data = slices.Grow(c.data, binary.MaxVarintLen64+8*len(*v))
	}
	List(c, v, 8, c.Float)
}

// Strings visits a list of strings.
func (c *Codec) Strings(v *[]string) { List(c, v, 1, c.String) }

// Map visits a map, as the list of its sorted keys and the list of their values.
func (c *Codec) Map(v *map[string]string) {
	keys := slices.Sorted(maps.Keys(*v))
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = (*v)[key]
	}
	c.Strings(&keys)
	if c.Strings(&values); len(keys) != len(values) {
		c.err = errMalformed
	} else if c.reading {
		*v = make(map[string]string, len(keys))
		for i, key := range keys {
			if i > 0 && key <= keys[i-1] {
				c.err = errMalformed
			}
			(*v)[key] = values[i]
		}
	}
}
