package main

import (
	"bufio"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/golearnelm/elm/internal/dense"
)

//go:embed baseline.py
var script string

// A baseline is the Python process that runs baseline.py. It starts with its
// first job, and does one job at a time.
type baseline struct {
	path string    // of the interpreter
	log  io.Writer // gets the libraries' versions

	cmd     *exec.Cmd
	in      io.WriteCloser
	replies *json.Decoder
}

// A job is a function of baseline.py, with its arguments.
type job struct {
	name    string
	numbers map[string]float64
	arrays  map[string]dense.Matrix
}

// A request is a line of JSON. The elements of its arrays follow it.
type request struct {
	Do      string             `json:"do"`
	Numbers map[string]float64 `json:"numbers,omitempty"`
	Arrays  []shape            `json:"arrays,omitempty"`
}

type shape struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	Cols int    `json:"cols"`
}

// An entry is a job that is ready to race.
type entry struct {
	// Choice describes the fastest of the variants that the baseline tried.
	Choice string `json:"choice"`
	// Check sums up the job's result, for comparison with ours.
	Check float64 `json:"check"`
}

// prepare makes a job the one that [baseline.time] runs.
func (b *baseline) prepare(j job) (e entry, err error) {
	r := request{Do: j.name, Numbers: j.numbers}
	var arrays []dense.Matrix
	for name, a := range j.arrays {
		r.Arrays = append(r.Arrays, shape{name, a.Rows, a.Cols})
		arrays = append(arrays, a)
	}
	err = b.call(r, arrays, &e)
	return e, err
}

// time is the contender that runs the prepared job. Python holds the clock, so
// the pipe does not count.
func (b *baseline) time() (seconds float64, err error) {
	err = b.call(request{Do: "time"}, nil, &seconds)
	return seconds, err
}

// start starts the process, unless it is running.
func (b *baseline) start() error {
	if b.cmd != nil {
		return nil
	}
	cmd := exec.Command(b.path, "-c", script)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	var versions string
	if err = cmd.Start(); err == nil {
		b.cmd, b.in, b.replies = cmd, in, json.NewDecoder(out)
		err = b.replies.Decode(&versions)
	}
	if err != nil {
		return fmt.Errorf("-python must name a Python with NumPy, SciPy and threadpoolctl: %s: %w", b.path, err)
	}
	fmt.Fprintf(b.log, "\nBaseline: %s.\n", versions)
	return nil
}

func (b *baseline) call(r request, arrays []dense.Matrix, reply any) error {
	w := bufio.NewWriter(b.in)
	err := json.NewEncoder(w).Encode(r)
	for _, a := range arrays {
		for i := 0; i < a.Rows && err == nil; i++ {
			err = binary.Write(w, binary.NativeEndian, dense.Row(a, i))
		}
	}
	if err = errors.Join(err, w.Flush()); err == nil {
		err = b.replies.Decode(reply)
	}
	if err != nil {
		return fmt.Errorf("the baseline failed at %q: %w", r.Do, err)
	}
	return nil
}

// close ends the process, if there is one.
func (b *baseline) close() {
	if b.cmd != nil {
		b.in.Close()
		_ = b.cmd.Wait() // a failure has already shown as a missing reply
	}
}
