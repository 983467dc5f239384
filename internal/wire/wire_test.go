package wire

import (
	"bytes"
	"math"
	"reflect"
	"testing"
)

// A record has a value of every kind.
type record struct {
	n       int
	yes     bool
	ints    []int
	floats  []float64
	strings []string
	pairs   map[string]string
}

func (r *record) layout(c *Codec) {
	c.Int(&r.n)
	c.Bool(&r.yes)
	c.Ints(&r.ints)
	c.Floats(&r.floats)
	c.Strings(&r.strings)
	c.Map(&r.pairs)
}

var (
	full      = record{300, true, []int{0, math.MaxInt32}, []float64{-2}, []string{"", "\xff"}, map[string]string{"b": "", "a": "x"}}
	fullBytes = "\xac\x02" + "\x01" + "\x02\x00\xff\xff\xff\xff\x07" + "\x01\x00\x00\x00\x00\x00\x00\x00\xc0" + "\x02\x00\x01\xff" + "\x02\x01a\x01b\x02\x01x\x00"
)

func TestEncodings(t *testing.T) {
	for data, want := range map[string]record{fullBytes: full, "\x00\x00\x00\x00\x00\x00\x00": {pairs: map[string]string{}}} {
		if got := Encode(want.layout); string(got) != data {
			t.Errorf("%+v is written as %q", want, got)
		}
		got := record{1, true, []int{1}, []float64{1}, []string{"old"}, map[string]string{"old": "old"}}
		if err := Decode([]byte(data), got.layout); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %+v, with the error %v", data, got, err)
		}
	}
}

func TestMalformedDataIsRefused(t *testing.T) {
	const zeros = "\x00\x00\x00\x00\x00\x00\x00"
	cases := []string{
		fullBytes + "\x00",
		"\x80\x80\x80\x80\x08" + zeros[1:],       // 2³¹
		"\x80\x00" + zeros[1:],                   // a padded integer
		"\x00\x02" + zeros[2:],                   // a truth value of 2
		"\x00\x00\xff\xff\xff\xff\x07" + zeros,   // a list longer than the data
		zeros[2:] + "\x01\x00\x00",               // a key without a value
		zeros[2:] + "\x02\x01b\x01a\x02\x00\x00", // keys out of order
		zeros[2:] + "\x02\x01a\x01a\x02\x00\x00", // a key twice
	}
	for n := range len(fullBytes) {
		cases = append(cases, fullBytes[:n])
	}
	for _, data := range cases {
		if Decode([]byte(data), new(record).layout) == nil {
			t.Errorf("%q was accepted", data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(fullBytes))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r record
		if Decode(data, r.layout) == nil && !bytes.Equal(Encode(r.layout), data) {
			t.Errorf("%+v has two encodings", r)
		}
	})
}
