package onnx

import (
	"encoding/json"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// addOutputs declares the graph's outputs, and names their columns in its metadata.
func (g *graph) addOutputs(task table.Task, spec sparsemodel.Spec, scores value) {
	g.describe("targets", spec.Targets)
	switch task {
	case table.MultiLabel:
		g.addLabels(spec.YesNo, scores)
	case table.Classification:
		g.addClass(spec, scores)
	case table.Regression:
		g.output("prediction", byTarget, scores, doubleType, len(spec.Targets))
	}
}

const byTarget = "a column for each of the metadata's targets"

// addLabels declares the outputs of a multi-label model, whose scores are log odds.
func (g *graph) addLabels(labels []sparsemodel.YesNo, scores value) {
	var words []string
	var noIndexes []int
	for _, label := range labels {
		noIndexes, words = append(noIndexes, len(words)), append(words, label.No, label.Yes)
	}
	yes := g.cast(g.op("Greater", scores, g.scalar(0)), int64Type)
	word := g.op("Gather", g.strings(words), g.op("Add", g.integers(noIndexes...), yes))
	g.output("label", byTarget, word, stringType, len(labels))
	g.output("probabilities", byTarget, g.op("Sigmoid", scores), doubleType, len(labels))
}

func (g *graph) addClass(spec sparsemodel.Spec, scores value) {
	g.describe("classes", spec.Classes)
	if len(spec.Classes) == 2 {
		scores = g.across("Concat", g.op("Neg", scores), scores)
	}
	logits := g.op("Mul", scores, g.scalar(spec.Sharpness))
	if spec.Steepening != 0 {
		logits = g.op("Add", logits, g.op("Mul", g.op("Min", scores, g.scalar(spec.Knee)), g.scalar(spec.Steepening)))
	}
	probabilities := g.across("Softmax", logits)
	g.output("label", "the class", g.op("Gather", g.strings(spec.Classes), g.decide(spec, scores, probabilities)), stringType)
	g.output("probabilities", "a column for each of the metadata's classes", probabilities, doubleType, len(spec.Classes))
}

// decide returns the index of each row's class, from a score for each class.
func (g *graph) decide(spec sparsemodel.Spec, scores, probabilities value) value {
	if spec.Threshold == 0 {
		return g.node("", "ArgMax", []value{scores}, intAttribute("axis", 1), intAttribute("keepdims", 0))
	}
	positive := slices.Index(spec.Classes, spec.Positive)
	p := g.op("Squeeze", g.across("Gather", probabilities, g.integers(positive)), g.integers(1))
	return g.op("Where", g.op("GreaterOrEqual", p, g.scalar(spec.Threshold)), g.integers(positive), g.integers(1-positive))
}

// describe adds a list to the metadata, in JSON.
func (g *graph) describe(key string, list []string) {
	text, _ := json.Marshal(allToUTF8(list)) // strings always encode
	g.metadata = append(g.metadata, entryProto(key, string(text)))
}
