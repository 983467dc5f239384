package sparsemodel

import (
	"fmt"
	"io"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
)

// The format is described in docs/model-file.md. Every release must read every
// earlier version.
var format = wire.Format{Name: "model", Magic: "ELMMODEL", Version: 1}

// stored is a spec in the shapes that the file has.
type stored struct {
	Spec
	activation      int
	starts, columns []int
	values          []float64
}

func (s *stored) layout(c *wire.Codec) {
	wire.List(c, &s.Features, encode.LeastBytes, func(f *Feature) { (*encode.Feature)(f).Layout(c) })
	c.Strings(&s.Targets)
	c.Strings(&s.Classes)
	c.Bool(&s.NumericClasses)
	c.Int(&s.activation)
	c.Int(&s.Degree)
	c.Floats(&s.InputWeights)
	c.Floats(&s.Biases)
	c.Ints(&s.starts)
	c.Ints(&s.columns)
	c.Floats(&s.values)
	c.Floats(&s.Intercept)
	c.Float(&s.Sharpness)
	c.Map(&s.Settings)
}

// WriteTo writes the model's file to w. Equal models give equal bytes.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	if m.empty() {
		return 0, errEmpty
	}
	b := m.spec.OutputWeights.RawMatrix()
	s := stored{Spec: m.spec, activation: int(m.spec.Activation), starts: b.Indptr, columns: b.Ind, values: b.Data}
	file, err := format.Frame(wire.Encode(s.layout))
	if err != nil {
		return 0, err
	}
	n, err := w.Write(file)
	return int64(n), err
}

// Save writes the model to a file. If it fails, an earlier file at that path
// stays whole.
func (m *Model) Save(path string) error { return wire.SaveFile(path, m) }

// Load reads a model from a file. See [Read].
func Load(path string) (*Model, error) { return wire.LoadFile(path, Read) }

// Read reads a model from all of r. It refuses a file that is truncated,
// altered, larger than 2 GiB or of a newer format.
func Read(r io.Reader) (*Model, error) {
	body, err := format.Unframe(r)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	spec, err := decode(body)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: the file is corrupt: %w", err)
	}
	return New(spec)
}

func decode(body []byte) (Spec, error) {
	var s stored
	if err := wire.Decode(body, s.layout); err != nil {
		return Spec{}, err
	}
	neurons, outputs := len(s.Biases), len(s.Intercept)
	if err := checkCSR(neurons, outputs, s.starts, s.columns, s.values); err != nil {
		return Spec{}, err
	}
	s.Activation = Activation(s.activation)
	s.OutputWeights = sparse.NewCSR(neurons, outputs, s.starts, s.columns, s.values)
	return s.Spec, nil
}
