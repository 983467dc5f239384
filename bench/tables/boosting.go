package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
)

//go:embed boosting.py
var script string

// boosting is the Python process that trains the peers. It starts with its first job.
type boosting struct {
	path    string
	cmd     *exec.Cmd
	in      io.WriteCloser
	replies *json.Decoder
}

// A peerFit also has the peer's version, and its first test rows as it encodes them, with
// null for a missing cell, and the first raw score of each.
type peerFit struct {
	fit
	Version string       `json:"version"`
	Rows    [][]*float64 `json:"rows"`
	Scores  []float64    `json:"scores"`
}

// train fits a peer's defaults on one thread, and saves its model.
func (b *boosting) train(peer string, t table, model string) (f peerFit, err error) {
	return b.ask(peer, map[string]string{"peer": peer, "task": t.task, "train": t.train, "test": t.test, "model": model})
}

// trainOn fits LightGBM on a loss, which has a "level", or a "power" and an "exposure", or else is the
// RMSE under the "directions" of some columns. The error is that loss.
func (b *boosting) trainOn(t table, loss map[string]string) (peerFit, error) {
	request := map[string]string{"train": t.train, "test": t.test}
	maps.Copy(request, loss)
	return b.ask("lightgbm", request)
}

func (b *boosting) ask(peer string, request map[string]string) (f peerFit, err error) {
	err = b.start()
	if err == nil {
		err = json.NewEncoder(b.in).Encode(request)
	}
	if err == nil {
		err = b.replies.Decode(&f)
	}
	if err != nil {
		return f, fmt.Errorf("-python must name a Python with pandas, scikit-learn and %s: %w", peer, err)
	}
	return f, nil
}

func (b *boosting) start() (err error) {
	if b.cmd != nil {
		return nil
	}
	cmd := exec.Command(b.path, "-c", script)
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), os.Stderr
	b.in, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.replies = cmd, json.NewDecoder(out)
	return nil
}

func (b *boosting) close() {
	if b.cmd != nil {
		b.in.Close()
		_ = b.cmd.Wait() // a failure has already shown as a missing reply
	}
}
