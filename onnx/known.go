package onnx

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/golearnelm/elm/sparsemodel"
)

// knownParts has the fields of a Spec that the export follows, or that have no
// bearing on its outputs. A model that uses any other is refused, so that a new kind
// of model is never exported as something that it is not.
var knownParts = []string{
	"Features.Name", "Features.Categories", "Features.Fill", "Features.Offset", "Features.Scale",
	"Features.TailCentre", "Features.TailScale", "Features.TailLow", "Features.TailHigh", "Features.MarksMissing",
	"Features.Tables.Of", "Features.Tables.Knots", "NonNegative", "Monotone", "Levels", "LogLink", "Exposure", "Positive", "Threshold",
	"Lexicon.Terms.Features", "Lexicon.Terms.Words", "Lexicon.Terms.Keys", "Lexicon.Terms.Width", "Lexicon.Terms.Weights", "Lexicon.Scores", "Lexicon.Cased",
	"Links.Features", "Links.Centres", "Links.Needed", "Links.Weights", "Links.Low", "Links.High",
	"Reading.Missing", "Reading.DecimalComma", "Reading.Dates",
	"Activation", "Degree", "InputWeights", "Biases", "OutputWeights", "Intercept",
	"Targets", "Classes", "Sharpness", "Knee", "Steepening", "YesNo.Yes", "YesNo.No",

	// The graph is in float64 whatever the precision, and takes numbers that are
	// already read.
	"Precision", "Reading.Grouped", "Reading.Quoted", "Reading.Units", "Reading.ExtraColumns", "Reading.NoteRows",
	// These change no prediction.
	"NumericClasses", "Settings", "Origin", "Baseline", "Spreads", "Widenings", "Reaches", "Features.Typical",
}

func checkKnown(spec sparsemodel.Spec) error {
	if activations[spec.Activation] == nil {
		return fmt.Errorf("the activation %v cannot be exported", spec.Activation)
	}
	for _, f := range spec.Features {
		if slices.ContainsFunc(f.Tables, func(t sparsemodel.Table) bool { return aspects[t.Of] == nil }) {
			return fmt.Errorf("a table of feature %q reads an aspect that cannot be exported", f.Name)
		}
	}
	part := unknownPart("", reflect.ValueOf(spec), knownParts)
	if part != "" {
		return fmt.Errorf("the model uses %s, which cannot be exported", part)
	}
	return nil
}

// unknownPart returns the path of a part of v that is in use but not known, or "".
func unknownPart(path string, v reflect.Value, known []string) string {
	switch {
	case slices.Contains(known, path) || v.IsZero():
	case v.Kind() == reflect.Struct:
		for field, part := range v.Fields() {
			found := unknownPart(join(path, field.Name), part, known)
			if found != "" {
				return found
			}
		}
	case v.Kind() == reflect.Slice:
		for _, element := range v.Seq2() {
			found := unknownPart(path, element, known)
			if found != "" {
				return found
			}
		}
	default:
		return path
	}
	return ""
}

func join(path, field string) string {
	if path == "" {
		return field
	}
	return path + "." + field
}
