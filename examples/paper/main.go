// Paper repeats the experiments of Inaba, Salles, Perron and Caporossi, "DGR-ELM –
// Distributed generalized regularized ELM for classification", and prints the
// results beside the published ones, as Markdown. Further sections hold this
// library to its own goals on the same data.
//
//	go run ./examples/paper -data DIR [-regression DIR] [-sections LIST] [-sets LIST] [-seeds N]
//
// # The data
//
// The data sets, from the UCI and LIBSVM collections, are not in this repository.
// For each set, the -data directory holds NAME.train.csv and NAME.test.csv, with
// a header, unscaled features, and a text label in the last column. NAME is one
// of the 22 in published.tsv. The directory also holds reference.tsv, which is
// tab-separated, with a header, a line for each set, and at least these columns:
//
//	dataset        NAME
//	elm_c          ridge ELM's C, from the paper's Tables 5 and 6
//	gr_c, lambda1  GR-ELM's C and λ₁, from the same tables
//	ref_gr_acc     the mean test accuracy, in percent, of an independent GR-ELM
//	               with those settings on these files
//	ref_gr_sd      its standard deviation over seeds
//	ref_neurons    its mean number of surviving neurons
//	svm_acc        the test accuracy of a tuned RBF SVM on these files
//
// The -regression directory holds UCI's concrete.csv, airfoil.csv and abalone.csv,
// each whole, with a header and the target in the last column.
//
// # The sections
//
//	gr           Tables 3 and 4: accuracy and times of ELM and GR-ELM
//	neurons      Tables 5 and 6: settings and surviving neurons
//	dgr          Tables 7 to 10: accuracy and times of DGR-ELM
//	reference    GR-ELM against the independent implementation
//	shards       DGR-ELM against GR-ELM, also on rows sorted by class
//	consensus    how near 150 rounds come to the optimum
//	defaults     self-tuned ELM and GR-ELM against the SVM
//	budget       the best 50 neurons
//	calibration  the error of the class probabilities
//	regression   self-tuned regression; needs -regression
//	outliers     the robust losses; needs -regression
//
// A section that has goals for only some sets runs on those, unless -sets names
// others. Sections share their fits, so one run of several is the quickest.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/shim/lapack"
)

func main() { experiment.Main(run) }

func run(args []string, w io.Writer) error {
	s := &study{w: w, outcomes: map[subject]*outcome{}}
	var chosen, sets experiment.List
	flags := flag.NewFlagSet("paper", flag.ContinueOnError)
	data := flags.String("data", "", "`directory` of the classification sets and reference.tsv")
	flags.StringVar(&s.regressionDir, "regression", "", "`directory` of the regression sets")
	flags.Var(&chosen, "sections", "`list` of sections to run (default: all whose data is given)")
	flags.Var(&sets, "sets", "`list` of classification sets (default: all in reference.tsv)")
	flags.Int64Var(&s.seeds, "seeds", 10, "fits to average, with the seeds 1 to `N`")
	flags.IntVar(&s.neurons, "neurons", 1000, "size of the hidden layer; the published figures and the goals are for 1000")
	if err := experiment.Parse(flags, args); err != nil {
		return err
	}
	if s.seeds < 1 || s.neurons < 1 {
		return errors.New("-seeds and -neurons must be positive")
	}

	sections, err := s.sections(chosen, *data != "")
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		chosen = sections.Names()
	}
	if *data != "" {
		if err := s.load(*data, sets); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "# Results\n\nMeans over the seeds 1 to %d, with %d neurons. Back end: %s, on %d cores.\n",
		s.seeds, s.neurons, lapack.Backend(), runtime.GOMAXPROCS(0))
	return sections.Run(chosen)
}

// sections returns the sections that have their data. It is an error if a chosen
// one has not.
func (s *study) sections(chosen []string, haveSets bool) (experiment.Sections, error) {
	groups := []struct {
		flag     string
		given    bool
		sections experiment.Sections
	}{
		{"-data", haveSets, experiment.Sections{
			{Name: "gr", Run: s.gr},
			{Name: "neurons", Run: s.survivors},
			{Name: "dgr", Run: s.dgr},
			{Name: "reference", Run: s.reference},
			{Name: "shards", Run: s.shards},
			{Name: "consensus", Run: s.consensus},
			{Name: "defaults", Run: s.defaults},
			{Name: "budget", Run: s.budget},
			{Name: "calibration", Run: s.calibration},
		}},
		{"-regression", s.regressionDir != "", experiment.Sections{
			{Name: "regression", Run: s.regression},
			{Name: "outliers", Run: s.outliers},
		}},
	}
	var available experiment.Sections
	for _, group := range groups {
		for _, section := range group.sections {
			if group.given {
				available = append(available, section)
			} else if slices.Contains(chosen, section.Name) {
				return nil, fmt.Errorf("the section %s needs %s DIR", section.Name, group.flag)
			}
		}
	}
	if len(available) == 0 {
		return nil, errors.New("give -data DIR or -regression DIR; `go doc ./examples/paper` says what they hold")
	}
	return available, nil
}
