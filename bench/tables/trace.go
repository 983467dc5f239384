package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/trace"
	"strconv"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// tracedSerialShare returns the share of the work of reading and fitting a table that one of two
// cores does while the other has none, from an execution trace.
func (b *bench) tracedSerialShare(t table) (float64, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	file, err := os.Create(filepath.Join(b.dir, "trace"))
	if err != nil {
		return 0, err
	}
	if err = trace.Start(file); err == nil {
		err = readAndFit(t)
		trace.Stop()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	events, err := exec.Command("go", "tool", "trace", "-d=parsed", file.Name()).Output()
	if err != nil {
		return 0, fmt.Errorf("go tool trace: %w", err)
	}
	return serialShare(events), nil
}

func readAndFit(t table) error {
	data, err := dataset.Load(t.train, dataset.Task(t.task))
	if err != nil {
		return err
	}
	if t.task == "classify" {
		return golearnelm.NewRefinedELM().Fit(data)
	}
	return golearnelm.NewRefinedRegressor().Fit(data)
}

// The events in which a goroutine changes its state, and in which it begins or ends polling for work.
var (
	stateEvent = regexp.MustCompile(`StateTransition Time=(\d{1,19}) GoID=(\d+) \w+->(\w+)`)
	pollEvent  = regexp.MustCompile(`G=(\d+) Region(Begin|End) Time=(\d{1,19}) .*"parallel: idle"`)
)

// serialShare takes the lines that go tool trace prints for a trace's events.
func serialShare(events []byte) float64 {
	running, polling := make(map[string]bool), make(map[string]bool)
	var last, serial, all float64
	advance := func(time []byte) {
		now, _ := strconv.ParseFloat(string(time), 64) // it is a few digits
		busy := 0.0
		for goroutine := range running {
			if !polling[goroutine] {
				busy++
			}
		}
		span := max(now-last, 0)
		last, all = max(now, last), all+busy*span
		if busy == 1 {
			serial += span
		}
	}
	for line := range bytes.Lines(events) {
		if m := stateEvent.FindSubmatch(line); m != nil {
			advance(m[1])
			delete(running, string(m[2]))
			if state := string(m[3]); state == "Running" || state == "Syscall" {
				running[string(m[2])] = true
			}
		} else if m := pollEvent.FindSubmatch(line); m != nil {
			advance(m[3])
			polling[string(m[1])] = string(m[2]) == "Begin"
		}
	}
	return serial / cmp.Or(all, 1)
}
