package main

import (
	_ "embed"

	"github.com/golearnelm/elm/bench/experiment"
)

// publishedTSV has the figures of the paper's Tables 3 to 10. The paper gives no
// neuron counts for DGR-ELM, so those are NaN. Table 7 has a single entry for
// mushroom, which is taken to hold for all its columns.
//
//go:embed published.tsv
var publishedTSV []byte

// figures are the paper's results for one method on one set. Accuracies are in
// percent, and times in seconds.
type figures struct {
	train, trainDeviation, test, testDeviation float64
	fit, predict                               float64
	neurons                                    float64
}

func readPublished() (map[subject]figures, error) {
	all := map[subject]figures{}
	err := experiment.ParseRecords(publishedTSV, func(r experiment.Record) error {
		var f figures
		err := r.Numbers(
			[]string{"train", "train_sd", "test", "test_sd", "fit_s", "predict_s", "neurons"},
			&f.train, &f.trainDeviation, &f.test, &f.testDeviation, &f.fit, &f.predict, &f.neurons)
		all[subject{r["dataset"], r["model"]}] = f
		return err
	})
	return all, err
}
