// Crossvalidate reads a CSV file, and scores a GR-ELM on it with golearn's own
// cross-validation.
//
// From the repository's root:
//
//	go run ./examples/crossvalidate [-data FILE]
//
// The class is the file's last column. The default file has the votes of members
// of the US Congress, as categories with some missing, and their party.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"

	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

func main() {
	path := flag.String("data", "testdata/house-votes.csv", "CSV `file` with the class last")
	flag.Parse()
	if err := run(os.Stdout, *path); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, path string) error {
	data, err := dataset.Load(path)
	if err != nil {
		return err
	}

	// Each fit tunes itself on its own training rows, and keeps at most 20 neurons.
	cls := golearnelm.NewGRELM()
	cls.Neurons, cls.MaxNeurons = 200, 20

	// golearn deals the folds at random, so the scores vary from run to run.
	// golearnelm.CrossValidate has seeded, stratified folds.
	folds, err := evaluation.GenerateCrossFoldValidationConfusionMatrices(data, cls, 5)
	if err != nil {
		return err
	}
	for i, confusion := range folds {
		fmt.Fprintf(w, "Fold %d: %.1f%%\n", i+1, 100*evaluation.GetAccuracy(confusion))
	}
	mean, variance := evaluation.GetCrossValidatedMetric(folds, evaluation.GetAccuracy)
	fmt.Fprintf(w, "Accuracy: %.1f%% ± %.1f\n", 100*mean, 100*math.Sqrt(variance))
	return nil
}
