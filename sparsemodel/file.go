package sparsemodel

import (
	"fmt"
	"io"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
)

// The format is described in docs/model-file.md. Every release must read every
// earlier version.
var format = wire.Format[Spec]{
	Name: "model", Magic: "ELMMODEL", Core: layoutCore,
	Sections: append(slices.Concat(encode.Sections((*Spec).encoded), cell.Sections((*Spec).readings)),
		precisionSection,
		kneeSection,
		thresholdSection,
		labelsSection,
		shortWeightsSection,
		nonNegativeSection,
		linksSection,
		monotoneSection,
		rateSection,
		levelsSection,
		spreadsSection,
		reachesSection,
		wideningsSection,
		lexiconSection,
		settingsSection,
		originSection,
		baselineSection,
	),
}

func (s *Spec) readings() *cell.Readings { return (*cell.Readings)(&s.Reading) }

// encoded returns the spec's own features, as package encode sees them.
func (s *Spec) encoded() []*encode.Feature {
	features := make([]*encode.Feature, len(s.Features))
	for j := range features {
		features[j] = (*encode.Feature)(&s.Features[j])
	}
	return features
}

func layoutCore(c *wire.Codec, s *Spec) {
	wire.List(c, &s.Features, encode.LeastFeatureBytes, func(f *Feature) { (*encode.Feature)(f).Layout(c) })
	c.Strings(&s.Targets)
	c.Strings(&s.Classes)
	c.Bool(&s.NumericClasses)
	c.Int((*int)(&s.Activation))
	c.Int(&s.Degree)
	if hasShortWeights(s) {
		c.Floats(new([]float64))
	} else {
		c.Floats(&s.InputWeights)
	}
	c.Floats(&s.Biases)
	b := s.OutputWeights.RawMatrix()
	c.Ints(&b.Indptr)
	c.Ints(&b.Ind)
	c.Floats(&b.Data)
	c.Floats(&s.Intercept)
	c.Float(&s.Sharpness)
}

var settingsSection = wire.Section[Spec]{
	Name: "settings", Skippable: true,
	Needed: func(s *Spec) bool { return len(s.Settings) > 0 },
	Layout: func(c *wire.Codec, s *Spec) { c.Map(&s.Settings) },
}

// WriteTo writes the model's file to w. Equal models give equal bytes.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	if m.empty() {
		return 0, errEmpty
	}
	return format.Write(w, &m.spec)
}

// Save writes the model to a file. If it fails, an earlier file at that path
// stays whole.
func (m *Model) Save(path string) error { return wire.SaveFile(path, m) }

// Load reads a model from a file. See [Read].
func Load(path string) (*Model, error) { return wire.LoadFile(path, Read) }

// Read reads a model from all of r. It refuses a file that is truncated,
// altered, larger than 2 GiB or of a newer format.
func Read(r io.Reader) (*Model, error) {
	spec := Spec{OutputWeights: new(sparse.CSR), Settings: map[string]string{}}
	if err := format.Read(r, &spec); err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	b := spec.OutputWeights.RawMatrix()
	b.I, b.J = len(spec.Biases), len(spec.Intercept)
	if err := checkCSR(b.I, b.J, b.Indptr, b.Ind, b.Data); err != nil {
		return nil, fmt.Errorf("sparsemodel: the file is corrupt: %w", err)
	}
	return New(spec)
}
