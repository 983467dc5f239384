// Package onnx writes a trained model as an ONNX file, so that programs in other
// languages can run it. The file has the encoding of the cells too, and uses
// standard operators, in float64. Only texts and scored codes need two of ONNX Runtime's own.
//
// There is an input for each feature, by its name, with the shape rows × 1: a double,
// or a string for a category. NaN, an empty string and an unseen category are
// missing. A classifier's outputs are "label" and "probabilities", and a regressor's
// is "prediction". docs/serving.md has the details.
package onnx

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// Marshal returns the ONNX file of a model. Equal models give equal bytes.
func Marshal(m *sparsemodel.Model) ([]byte, error) {
	spec := m.Spec()
	err := check(spec)
	if err != nil {
		return nil, fmt.Errorf("onnx: %w", err)
	}
	names := make([]string, len(spec.Features))
	for j, f := range spec.Features {
		names[j] = f.Name
	}
	g := newGraph(names)
	scores := g.inBlocks(g.addInputs(m), m.Outputs(), func(body *graph, cells []value) value { return body.scores(spec, body.withScores(spec, cells)) })
	g.addOutputs(table.TaskOf(m), spec, scores)
	file := modelProto(g, len(spec.Lexicon.Scores) > 0)
	if len(file) > math.MaxInt32 {
		return nil, fmt.Errorf("onnx: the file would take %d MiB, but the format holds at most 2048", len(file)>>20)
	}
	return file, nil
}

// check returns an error unless ONNX can hold all of the model.
func check(spec sparsemodel.Spec) error {
	if len(spec.Features) == 0 {
		return errors.New("the model is empty, or has no features")
	}
	for j, f := range spec.Features {
		if f.Name == "" || !utf8.ValidString(f.Name) {
			return fmt.Errorf("feature %d is named %q, but an input needs a name in UTF-8; rename the column, and train again", j+1, f.Name)
		}
	}
	return checkKnown(spec)
}
