//go:build mpi

package mpi_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

// build returns the path of the command, with MPI. Like a test, it has no version, which a model
// would record.
func build(t testing.TB) string {
	requireIsolation(t)
	elm := filepath.Join(t.TempDir(), "elm")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-tags", "mpi", "-o", elm, "../../cmd/elm").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return elm
}

func TestCommand(t *testing.T) {
	elm := build(t)
	for _, ranks := range []int{2, 4} {
		for _, transport := range []string{sharedMemory, tcp} {
			for _, mode := range []string{"exact", "consensus", "auto"} {
				t.Run(fmt.Sprintf("%s/%d/%s", mode, ranks, transport), func(t *testing.T) {
					newJob(t, elm, ranks).checkObjective(t, transport, mode)
				})
			}
		}
	}
	for name, spoil := range map[string]func(*testing.T, job){
		"killed rank": killRank,
		"unreadable file": func(t *testing.T, j job) {
			j.write(t, "part-2.csv", "\x00\x01\x02\x03\x00\x00")
			checkFails(t, j.mpirun(t, tcp, j.train(4)), "rank 2: part-2.csv: not a text file")
		},
		"different settings": func(t *testing.T, j job) {
			checkFails(t, j.mpirun(t, sharedMemory, j.train(3), []string{":"}, j.train(1, "--neurons", "50")), "rank 3 has hidden_neurons = 50")
		},
		"different columns": func(t *testing.T, j job) {
			checkFails(t, j.mpirun(t, sharedMemory, j.train(3), []string{":"}, j.train(1, "--ignore", "x7")), `no column "x7"`)
		},
		"different tasks": func(t *testing.T, j job) {
			j.write(t, "part-1.csv", "x,y\n1,0.5\n2,0.25\n")
			checkFails(t, j.mpirun(t, sharedMemory, j.train(2)), "give all the same --task")
		},
		"one rank": func(t *testing.T, j job) { checkFails(t, j.mpirun(t, sharedMemory, j.train(1)), "only one rank") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, elm, 4)
			j.write(t, "model.elm", "the older model")
			spoil(t, j)
			if got := string(must(os.ReadFile(j.path("model.elm")))); got != "the older model" {
				t.Errorf("the model's file has %d other bytes", len(got))
			}
		})
	}
}

// A job is a folder with a part of the data for each rank.
type job struct {
	elm, dir string
	ranks    int
}

// newJob shares out the data, in such a way that rank 0 lacks a class.
func newJob(t *testing.T, elm string, ranks int) job {
	header, rows, _ := strings.Cut(string(must(os.ReadFile("../../testdata/satimage.test.csv"))), "\n")
	parts, i := make([][]string, ranks), 0
	for row := range strings.Lines(rows) {
		rank := i % ranks
		if i++; rank == 0 && strings.Contains(row, "cotton_crop") {
			rank = 1
		}
		parts[rank] = append(parts[rank], row)
	}
	j := job{elm, t.TempDir(), ranks}
	for rank, part := range parts {
		j.write(t, fmt.Sprintf("part-%d.csv", rank), header+"\n"+strings.Join(part, ""))
	}
	return j
}

func (j job) path(name string) string { return filepath.Join(j.dir, name) }

func (j job) write(t testing.TB, name, content string) {
	if err := os.WriteFile(j.path(name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// train returns mpirun's arguments for some ranks of elm train.
func (j job) train(ranks int, flags ...string) []string {
	usual := strings.Fields("train --model dgrelm --mpi part-{rank}.csv --out model.elm --neurons 60 --json")
	return slices.Concat([]string{"-np", strconv.Itoa(ranks), j.elm}, usual, flags)
}

func (j job) mpirun(t testing.TB, transport string, args ...[]string) *exec.Cmd {
	cmd := mpirun(t, transport, slices.Concat(args...)...)
	cmd.Dir = j.dir
	return cmd
}

// checkObjective compares a job with goroutines that have the same shards.
func (j job) checkObjective(t *testing.T, transport, mode string) {
	settings, tolerance := *golearnelm.NewDGRELM(), 1e-4
	settings.Neurons = 60
	flags := []string{"--stream"}
	if mode != "auto" {
		settings.WeightScale, settings.C, settings.Lambda1 = 1, 1, 2
		flags = strings.Fields("--weight-scale 1 --c 1 --lambda1 2")
	}
	if mode == "exact" {
		settings.Exact, flags, tolerance = true, append(flags, "--exact"), 1e-8
	}
	var want golearnelm.Report
	err := parallel.Run(t.Context(), j.ranks, func(ctx context.Context, group parallel.Reducer) error {
		e, shard := settings, must(dataset.Load(j.path(fmt.Sprintf("part-%d.csv", group.Rank()))))
		err := e.FitContext(ctx, golearnelm.FromGrid(shard), golearnelm.Across(group))
		if group.Rank() == 0 {
			want = e.Report()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	cmd := j.mpirun(t, transport, j.train(j.ranks, flags...))
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.Output()
	var got struct {
		Objective float64
		Rows      int
		Converged bool
	}
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v:\n%s%s", err, out, &messages)
	}
	difference := math.Abs(got.Objective-want.Objective) / want.Objective
	t.Logf("the objectives differ by %.1e", difference)
	if !(difference <= tolerance) || got.Rows != 2000 || !got.Converged {
		t.Errorf("got %+v, want the objective %v on 2000 rows", got, want.Objective)
	}
	if classes := must(sparsemodel.Load(j.path("model.elm"))).Classes(); len(classes) != 6 {
		t.Errorf("the model has the classes %q", classes)
	}
}

// killRank kills the last rank while the others wait for it. Its file is a named
// pipe, whose opening tells that it has joined the job.
func killRank(t *testing.T, j job) {
	pipe := j.path("part-3.csv")
	if err := errors.Join(os.Remove(pipe), syscall.Mkfifo(pipe, 0o600)); err != nil {
		t.Fatal(err)
	}
	last := slices.Insert(j.train(1), 2, "sh", "-c", `echo $$ > pid && exec "$@"`, "sh")
	cmd := j.mpirun(t, sharedMemory, j.train(3), []string{":"}, last)
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for range 6000 {
		if w, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			pid := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(j.path("pid")))))))
			if err := errors.Join(syscall.Kill(pid, syscall.SIGKILL), w.Close()); err != nil {
				t.Error(err)
			}
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	checkFailed(t, cmd, &out, "exited on signal 9")
}
