package wire

import (
	"bytes"
	"strings"
	"testing"
)

// counts is a format with a core and two sections, each of which is one integer.
func counts(sections ...Section[[3]int]) Format[[3]int] {
	return Format[[3]int]{"test", "TESTFILE", func(c *Codec, v *[3]int) { c.Int(&v[0]) }, sections}
}

func count(name string, skippable bool, i int) Section[[3]int] {
	return Section[[3]int]{name, skippable, func(v *[3]int) bool { return v[i] > 0 }, func(c *Codec, v *[3]int) { c.Int(&v[i]) }}
}

func TestOnlySkippableSectionsMayBeUnknown(t *testing.T) {
	required, skippable := count("required", false, 1), count("skippable", true, 2)
	var file bytes.Buffer
	if _, err := counts(required, skippable).Write(&file, &[3]int{5, 6, 7}); err != nil {
		t.Fatal(err)
	}
	for want, reader := range map[[3]int]Format[[3]int]{{5, 6, 7}: counts(required, skippable), {5, 6, 0}: counts(required)} {
		var got [3]int
		if err := reader.Read(bytes.NewReader(file.Bytes()), &got); err != nil || got != want {
			t.Errorf("got %v with the error %v, want %v", got, err, want)
		}
	}
	short := required
	short.Layout = func(*Codec, *[3]int) {}
	for cause, reader := range map[string]Format[[3]int]{`unknown section "required"`: counts(skippable), `"required" is malformed`: counts(short)} {
		if err := reader.Read(bytes.NewReader(file.Bytes()), new([3]int)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got the error %v, want one with %s", err, cause)
		}
	}
}
