//go:build mpi

package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/parallel/mpi"
)

var programs = map[string]func(context.Context, parallel.Reducer) error{
	"sums": sums,
	"lengths": func(ctx context.Context, r parallel.Reducer) error { //nolint:unparam // the map fixes the signature
		_ = r.AllReduce(ctx, make([]float64, 10+1000*r.Rank())) // ignoring the error must not hide it
		return nil
	},
	"leaves": func(ctx context.Context, r parallel.Reducer) error {
		if r.Rank() == 1 {
			return nil
		}
		return r.AllReduce(ctx, nil)
	},
	"fails": func(ctx context.Context, r parallel.Reducer) error {
		if r.Rank() == 1 {
			return errors.New("the disk is on fire")
		}
		return r.AllReduce(ctx, []float64{1})
	},
	"cancelled": func(ctx context.Context, r parallel.Reducer) error {
		if r.Rank() == 1 {
			time.Sleep(time.Hour)
		}
		ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		return r.AllReduce(ctx, []float64{1})
	},
	"twice": func(ctx context.Context, _ parallel.Reducer) error { return mpi.Run(ctx, sums) },
}

// sums checks reductions of the lengths at which MPI changes its algorithm, each
// from another goroutine. The reducer itself compares the ranks' bits.
func sums(ctx context.Context, r parallel.Reducer) error {
	term := func(rank, i int) float64 { return math.Sin(float64(i + 7*rank)) }
	for _, n := range []int{0, 1, 3, 1000, 20_001, 300_007} {
		v, result := make([]float64, n), make(chan error)
		for i := range v {
			v[i] = term(r.Rank(), i)
		}
		go func() { result <- r.AllReduce(ctx, v) }()
		if err := <-result; err != nil {
			return err
		}
		for i, rest := range v {
			for rank := range r.Size() {
				rest -= term(rank, i)
			}
			if math.Abs(rest) > 1e-14 {
				return fmt.Errorf("element %d of %d is off by %g", i, n, rest)
			}
		}
	}
	return nil
}

func TestSums(t *testing.T) {
	for _, transport := range []string{sharedMemory, tcp} {
		out, err := mpirun(t, transport, "-np", "3", must(os.Executable()), "rank", "sums").CombinedOutput()
		if err != nil || strings.Count(string(out), "done") != 3 {
			t.Errorf("over %s: %v\n%s", transport, err, out)
		}
	}
}

func TestMisuseEndsTheJob(t *testing.T) {
	for program, cause := range map[string]string{
		"lengths":   "one rank reduces 10 values but another reduces 1010",
		"leaves":    "some ranks have finished",
		"fails":     "rank 1: the disk is on fire",
		"cancelled": "rank 0: context deadline exceeded",
		"twice":     "only once",
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			checkFails(t, mpirun(t, sharedMemory, "-np", "2", must(os.Executable()), "rank", program), cause)
		})
	}
}

func TestLauncherOfAnotherMPI(t *testing.T) {
	requireIsolation(t)
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "rank", "sums")
	cmd.Env = append(os.Environ(), "PMI_SIZE=4", "OMPI_MCA_ess_singleton_isolated=1")
	checkFails(t, cmd, "the launcher started 4 processes")
}
