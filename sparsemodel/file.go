package sparsemodel

import (
	"fmt"
	"io"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/internal/wire"
	v1 "github.com/golearnelm/elm/internal/wire/v1"
)

// The format is described in docs/model-file.md. Every release must read every
// earlier version.
var format = wire.Format{Name: "model", Magic: "ELMMODEL"}

// sections are the parts of a spec that version 2 adds.
var sections = []wire.Section[Spec]{
	precisionSection,
	tailsSection,
	kneeSection,
	thresholdSection,
	labelsSection,
	tablesSection,
	shortWeightsSection,
	nonNegativeSection,
}

// WriteTo writes the model's file to w, in the oldest version of the format that
// holds it. Equal models give equal bytes.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	if m.empty() {
		return 0, errEmpty
	}
	file, err := format.Marshal(toV1(&m.spec).Layout, wire.EncodeSections(sections, &m.spec))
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
	var body v1.Model
	found, err := format.Unmarshal(r, body.Layout)
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	spec, err := fromV1(&body)
	if err == nil {
		err = wire.DecodeSections(sections, found, &spec)
	}
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: the file is corrupt: %w", err)
	}
	return New(spec)
}

func toV1(s *Spec) *v1.Model {
	b := s.OutputWeights.RawMatrix()
	m := &v1.Model{
		Targets: s.Targets, Classes: s.Classes, NumericClasses: s.NumericClasses,
		Activation: int(s.Activation), Degree: s.Degree, InputWeights: s.InputWeights, Biases: s.Biases,
		Starts: b.Indptr, Columns: b.Ind, Values: b.Data, Intercept: s.Intercept, Sharpness: s.Sharpness, Settings: s.settingsWithSpreads(),
	}
	if hasShortWeights(s) {
		m.InputWeights = nil
	}
	m.Features = make([]v1.Feature, 0, len(s.Features))
	for _, f := range s.Features {
		m.Features = append(m.Features, v1.Feature{Name: f.Name, Categories: f.Categories, Fill: f.Fill, Offset: f.Offset, Scale: f.Scale})
	}
	return m
}

func fromV1(m *v1.Model) (Spec, error) {
	neurons, outputs := len(m.Biases), len(m.Intercept)
	if err := checkCSR(neurons, outputs, m.Starts, m.Columns, m.Values); err != nil {
		return Spec{}, err
	}
	s := Spec{
		Targets: m.Targets, Classes: m.Classes, NumericClasses: m.NumericClasses,
		Activation: Activation(m.Activation), Degree: m.Degree, InputWeights: m.InputWeights, Biases: m.Biases,
		OutputWeights: sparse.NewCSR(neurons, outputs, m.Starts, m.Columns, m.Values),
		Intercept:     m.Intercept, Sharpness: m.Sharpness, Settings: m.Settings,
	}
	s.Features = make([]Feature, 0, len(m.Features))
	for _, f := range m.Features {
		s.Features = append(s.Features, Feature{Name: f.Name, Categories: f.Categories, Fill: f.Fill, Offset: f.Offset, Scale: f.Scale})
	}
	err := s.takeSpreads()
	return s, err
}
