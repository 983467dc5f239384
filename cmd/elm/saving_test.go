package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

func TestUpdatesAtOnceAreNotLost(t *testing.T) {
	data := file(t, lines("x,y", 20, func(i int) string { return fmt.Sprint(i, ",", 0.5+float64(i%7)) }))
	statistics := filepath.Join(t.TempDir(), "statistics")
	model := train(t, data, "--model elm --neurons 10 --c 1 --weight-scale 1 --statistics", statistics)
	outcomes := make([]outcome, 8)
	var updates sync.WaitGroup
	for k := range outcomes {
		updates.Go(func() { outcomes[k] = elm(t, "update", statistics, data, "--out", model) })
	}
	updates.Wait()
	want := 20
	for _, o := range outcomes {
		if o.code == 0 {
			want += 20
		} else if !strings.Contains(o.err, "another update") { // where the system has no locks
			t.Errorf("an update gives %+v", o)
		}
	}
	if got := int(must(golearnelm.LoadStatistics(statistics)).Rows()); got != want || want == 20 {
		t.Errorf("the statistics have %d rows, want %d", got, want)
	}
}

func TestALockFileKeepsOthersOut(t *testing.T) {
	path := file(t, "")
	unlock := must(lockBeside(path))
	if _, err := lockBeside(path); err == nil || !strings.Contains(err.Error(), ".lock") {
		t.Errorf("a second lock gives %v", err)
	}
	unlock()
	must(lockBeside(path))()
}

func TestAModelThatCannotBeSavedIsRescued(t *testing.T) {
	m := must(sparsemodel.Load("../../testdata/models/v1-quakes.elm"))
	gone := filepath.Join(t.TempDir(), "gone", "model.elm")
	err := newApp(os.Stdout, os.Stderr).saveOrRescue(t.Context(), gone, m)
	found := regexp.MustCompile(`it is in (.+)$`).FindStringSubmatch(fmt.Sprint(err))
	if found == nil {
		t.Fatalf("the error is %v", err)
	}
	defer os.Remove(found[1])
	if rescued := must(sparsemodel.Load(found[1])); rescued.Neurons() != m.Neurons() {
		t.Errorf("the rescued model has %d neurons", rescued.Neurons())
	}
}

func TestARefusalAdvisesWhatHelps(t *testing.T) {
	f := must(dataset.Open(t.Context(), quakes))
	defer f.Close()
	plain, timed, wide := golearnelm.NewRefinedRegressor(), golearnelm.NewRefinedRegressor(), golearnelm.NewELMRegressor()
	plain.MaxMemory, timed.MaxMemory = 1<<30, 1<<30
	timed.TimeColumn, wide.Neurons = "depth", 50000
	for want, e := range map[string]golearnelm.Estimator{
		"use elm train --stream": plain, "use fewer rows": timed, "use fewer --neurons": wide,
	} {
		tall := f.Summary()
		tall.Rows = 50_000_000
		if _, err := readRows(t.Context(), e, f, tall); err == nil || !strings.Contains(explain(err), want+", or raise --max-memory") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
