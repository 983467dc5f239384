package main

import (
	"bufio"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/golearnelm/elm/internal/data/dense"
)

//go:embed peers/*.py
var scripts embed.FS

// A baseline is the Python process that runs peers/serve.py. It starts with its
// first job, and does one job at a time.
type baseline struct {
	path string    // of the interpreter
	log  io.Writer // gets the libraries' versions

	dir     string // has a copy of the scripts
	cmd     *exec.Cmd
	in      io.WriteCloser
	replies *json.Decoder
}

// A job is a function of the scripts in peers, with its arguments.
type job struct {
	name    string
	numbers map[string]float64
	arrays  map[string]dense.Matrix
}

// A request is a line of JSON. The elements of its arrays follow it. Without
// arrays, it asks for the time of a job that was prepared before.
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

// prepare readies a job for [baseline.time], in place of any of the same name.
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

// time returns the contender that runs a prepared job. Python holds the clock, so
// the pipe does not count.
func (b *baseline) time(j job) contender {
	return func() (seconds float64, err error) {
		err = b.call(request{Do: j.name}, nil, &seconds)
		return seconds, err
	}
}

// start starts the process, unless it is running.
func (b *baseline) start() (err error) {
	if b.cmd != nil {
		return nil
	}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	if err := os.CopyFS(b.dir, scripts); err != nil {
		return err
	}
	cmd := exec.Command(b.path, filepath.Join(b.dir, "peers", "serve.py"))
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
	_ = os.RemoveAll(b.dir)
}
