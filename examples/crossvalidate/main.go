// Crossvalidate is the README's first program: it scores a GR-ELM with golearn's own
// cross-validation, on the votes and the parties of members of the US Congress.
// Run it from the repository's root.
package main

import (
	"fmt"
	"log"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/golearnelm/elm/golearnelm"
)

func main() {
	data, err := base.ParseCSVToInstances("testdata/house-votes.csv", true)
	if err != nil {
		log.Fatal(err)
	}
	cls := golearnelm.NewGRELM() // each fit tunes itself on its own training rows
	cls.Neurons = 200
	folds, err := evaluation.GenerateCrossFoldValidationConfusionMatrices(data, cls, 5)
	if err != nil {
		log.Fatal(err)
	}
	mean, _ := evaluation.GetCrossValidatedMetric(folds, evaluation.GetAccuracy)
	fmt.Printf("Accuracy: %.0f%%\n", 100*mean) // about 95%; golearn's folds are random
}
