// Bagging reads an ARFF file, and compares one small ELM with a vote of several in
// golearn's bagging ensemble.
//
// From the repository's root:
//
//	go run ./examples/bagging [-data FILE]
//
// The class is the file's last attribute. Every third row is held out for the test.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"
	"github.com/sjwhitworth/golearn/meta"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

const members, neurons = 15, 12

func main() {
	path := flag.String("data", "examples/bagging/house-votes.arff", "ARFF `file` with the class last")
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
	train, test := split(data)

	// The ensemble drops its members' errors. This fit shows any that the data causes.
	single := newMember(0)
	if err := single.Fit(train); err != nil {
		return err
	}
	if err := score(w, "One ELM", single.Predict, test); err != nil {
		return err
	}

	// golearn draws each member's rows at random, so this score varies from run to run.
	bag := new(meta.BaggedModel)
	for seed := range int64(members) {
		bag.AddModel(newMember(seed))
	}
	bag.Fit(train)
	return score(w, fmt.Sprintf("A bag of %d", members), bag.Predict, test)
}

// newMember returns a small ELM. Each seed gives another hidden layer.
func newMember(seed int64) *golearnelm.ELM {
	e := golearnelm.NewELM()
	e.Neurons, e.Seed = neurons, seed
	return e
}

// split holds every third row out.
func split(data base.FixedDataGrid) (train, test base.FixedDataGrid) {
	var kept, held []int
	_, rows := data.Size()
	for i := range rows {
		if i%3 == 2 {
			held = append(held, i)
		} else {
			kept = append(kept, i)
		}
	}
	columns := data.AllAttributes()
	return base.NewInstancesViewFromVisible(data, kept, columns), base.NewInstancesViewFromVisible(data, held, columns)
}

// score prints the accuracy of a model's predictions.
func score(w io.Writer, name string, predict func(base.FixedDataGrid) (base.FixedDataGrid, error), test base.FixedDataGrid) error {
	predicted, err := predict(test)
	if err != nil {
		return err
	}
	confusion, err := evaluation.GetConfusionMatrix(test, predicted)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s: %.1f%%\n", name, 100*evaluation.GetAccuracy(confusion))
	return nil
}
