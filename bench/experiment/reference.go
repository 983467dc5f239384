package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/golearnelm/elm/golearnelm"
)

// A Reference is what is known of a data set beforehand. Accuracies are test
// accuracies, in percent.
type Reference struct {
	Name string
	// RidgeC is the C of ridge ELM, and C and Lambda1 are those of GR-ELM, in
	// Inaba et al., "DGR-ELM – Distributed generalized regularized ELM for
	// classification", Tables 5 and 6.
	RidgeC, C, Lambda1 float64
	// Accuracy, Deviation and Neurons are the results of another implementation
	// of GR-ELM, with those settings and on the same split.
	Accuracy, Deviation, Neurons float64
	// SVM is the accuracy of a tuned RBF support vector machine.
	SVM float64
}

// Satimage has the published settings for the set of that name in testdata.
var Satimage = Reference{Name: "satimage", RidgeC: 100, C: 10, Lambda1: 0.163}

// References reads the named sets' lines of reference.tsv in a directory, or all
// of its lines if there are no names.
func References(dir string, names []string) ([]Reference, error) {
	path := filepath.Join(dir, "reference.tsv")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []Reference
	err = ParseRecords(text, func(record Record) error {
		r := Reference{Name: record["dataset"]}
		err := record.Numbers(
			[]string{"elm_c", "gr_c", "lambda1", "ref_gr_acc", "ref_gr_sd", "ref_neurons", "svm_acc"},
			&r.RidgeC, &r.C, &r.Lambda1, &r.Accuracy, &r.Deviation, &r.Neurons, &r.SVM)
		all = append(all, r)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(names) == 0 {
		return all, nil
	}
	chosen := make([]Reference, len(names))
	for i, name := range names {
		at := slices.IndexFunc(all, func(r Reference) bool { return r.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("%s has no set named %q", path, name)
		}
		chosen[i] = all[at]
	}
	return chosen, nil
}

// ELM returns a ridge ELM with the paper's layer and settings.
func (r Reference) ELM() *golearnelm.ELM {
	e := golearnelm.NewELM()
	e.WeightScale, e.C = 1, r.RidgeC
	return e
}

// GRELM returns a GR-ELM with the paper's layer and settings.
func (r Reference) GRELM() *golearnelm.GRELM {
	e := golearnelm.NewGRELM()
	e.WeightScale, e.C, e.Lambda1 = 1, r.C, r.Lambda1
	return e
}

// DGRELM returns a DGR-ELM with the paper's layer and settings.
func (r Reference) DGRELM(shards int) *golearnelm.DGRELM {
	e := golearnelm.NewDGRELM()
	e.WeightScale, e.C, e.Lambda1, e.Shards = 1, r.C, r.Lambda1, shards
	return e
}
