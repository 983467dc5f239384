// Quickstart trains ELM, GR-ELM and DGR-ELM to tell six kinds of ground apart in
// Landsat images, and compares their accuracy, size and speed.
//
// From the repository's root:
//
//	go run ./examples/quickstart
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/shim/lapack"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer) error {
	train, err := dataset.Load("testdata/satimage.train.csv")
	if err != nil {
		return fmt.Errorf("%w (run from the repository's root)", err)
	}
	test, err := dataset.Load("testdata/satimage.test.csv")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "Back end: %s, on %d cores\n\n", lapack.Backend(), runtime.GOMAXPROCS(0))
	fmt.Fprintf(w, "%-18s %8s %13s %8s %9s\n", "Model", "Accuracy", "Neurons", "Fit", "Predict")

	// An ELM has 1000 random neurons, and chooses its settings by validation.
	elm := golearnelm.NewELM()
	if err := try(w, "ELM, self-tuned", elm, train, test); err != nil {
		return err
	}
	chosen := elm.Report()

	// GR-ELM prunes neurons: the larger Lambda1 is against C, the more. It can tune
	// itself too, but a setting that is given is not searched, which saves time.
	gr := golearnelm.NewGRELM()
	gr.WeightScale, gr.C, gr.Lambda1 = chosen.WeightScale, chosen.C, 5*chosen.C
	if err := try(w, "GR-ELM", gr, train, test); err != nil {
		return err
	}

	// DGR-ELM solves the same problem on shards that never exchange their rows.
	dgr := golearnelm.NewDGRELM()
	dgr.WeightScale, dgr.C, dgr.Lambda1, dgr.Shards = gr.WeightScale, gr.C, gr.Lambda1, 4
	if err := try(w, "DGR-ELM, 4 shards", dgr, train, test); err != nil {
		return err
	}

	// A budget sets the model's size outright.
	gr.Lambda1, gr.MaxNeurons = 0, 150
	return try(w, "GR-ELM, budget", gr, train, test)
}

// try trains a classifier, tests it, and prints a line of results.
func try(w io.Writer, name string, cls golearnelm.Estimator, train, test base.FixedDataGrid) error {
	start := time.Now()
	if err := cls.Fit(train); err != nil {
		return err
	}
	fitted := time.Now()
	predicted, err := cls.Predict(test)
	if err != nil {
		return err
	}
	fit, predict := fitted.Sub(start), time.Since(fitted)

	confusion, err := evaluation.GetConfusionMatrix(test, predicted)
	if err != nil {
		return err
	}
	report := cls.Report()
	fmt.Fprintf(w, "%-18s %7.2f%% %5d of %4d %6.2f s %6.1f ms\n", name, 100*evaluation.GetAccuracy(confusion),
		report.Neurons, report.HiddenNeurons, fit.Seconds(), 1000*predict.Seconds())
	return nil
}
