package v1

import (
	"bytes"
	"os"
	"testing"

	"github.com/golearnelm/elm/internal/wire"
)

func TestReleasedFilesKeepTheirLayout(t *testing.T) {
	var m Model
	var s Statistics
	for _, c := range []struct {
		path, magic string
		layout      func(*wire.Codec)
	}{{"models/v1-iris.elm", "ELMMODEL", m.Layout}, {"iris.v1.elmstats", "ELMSTATS", s.Layout}} {
		file, err := os.ReadFile("../../../testdata/" + c.path)
		if err != nil {
			t.Fatal(err)
		}
		format := wire.Format{Magic: c.magic}
		if _, err := format.Unmarshal(bytes.NewReader(file), c.layout); err != nil {
			t.Fatal(err)
		}
		if again, err := format.Marshal(c.layout, nil); err != nil || !bytes.Equal(again, file) {
			t.Errorf("%s is written in another way (%v)", c.path, err)
		}
	}
	if len(m.Features) != 4 || len(m.Classes) != 3 || len(m.InputWeights) != 4*len(m.Biases) || len(s.Classes) != 3 || len(s.InputWeights) != 4*len(s.Biases) {
		t.Errorf("got %+v and %+v", m, s)
	}
}

func TestLeastFeatureBytes(t *testing.T) {
	list := []Feature{{Fill: []float64{0}, Offset: []float64{0}, Scale: []float64{0}}}
	if got := len(wire.Encode(func(c *wire.Codec) { features(c, &list) })) - 1; got != leastFeatureBytes {
		t.Errorf("the smallest feature takes %d bytes", got)
	}
}
