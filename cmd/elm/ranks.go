package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/parallel/mpi"
)

// rankField stands for the rank's number in the pattern of --mpi.
const rankField = "{rank}"

// runRanks is one rank's part in elm train --mpi. Rank 0 saves the model once all
// have succeeded.
func (t *training) runRanks(ctx context.Context) error {
	t.model.narrow(dgrelm)
	if t.statistics != "" {
		t.model.choose(dgrelm, "because of --statistics")
	}
	t.model.choose(refined, "because of --mpi")
	switch {
	case !t.model.method.distributed:
		return usagef("--mpi needs --model %s", methodsThat(func(m *method) bool { return m.distributed }))
	case t.model.has("shards"):
		return usagef("--shards is not used with --mpi, where each rank is a shard")
	case !strings.Contains(t.mpi, rankField):
		return usagef("--mpi needs %s in its pattern, as in 'part-%[1]s.csv', or every rank would read the same rows", rankField)
	}
	if err := t.checkFlags(); err != nil {
		return err
	}
	first := false
	err := mpi.Run(ctx, func(ctx context.Context, group parallel.Reducer) error {
		first = group.Rank() == 0
		if err := t.fitRank(ctx, group); err != nil {
			return explained{err}
		}
		return nil
	})
	if errors.Is(err, mpi.ErrUnavailable) {
		return errors.New("this elm was built without MPI; install Open MPI (on Debian: openmpi-bin, libopenmpi-dev and pkg-config), and then run: go install -tags mpi ./cmd/elm")
	}
	if err != nil || !first {
		return err
	}
	return t.finish(ctx)
}

// explained is an error in the words of the command, for package mpi to print.
type explained struct{ error }

func (e explained) Error() string { return explain(e.error) }

func (t *training) fitRank(ctx context.Context, group parallel.Reducer) error {
	if group.Size() == 1 {
		return errors.New("--mpi finds a job of only one rank; start elm with mpirun -np N, from the Open MPI that it was built with")
	}
	paths := make([]string, group.Size())
	for rank := range paths {
		paths[rank] = strings.ReplaceAll(t.mpi, rankField, strconv.Itoa(rank))
	}
	t.progress.stop()
	// When one rank fails, the launcher signals the others. They have nothing to
	// clean up, and their messages would bury the cause.
	signal.Reset(syscall.SIGTERM)
	if t.rank = group.Rank(); t.rank == 0 {
		if err := t.checkOutputs(paths...); err != nil {
			return err
		}
		if hasFewerCoresThan(os.Getppid()) {
			t.note("mpirun has bound each rank, this one to %s; to use all, give it --bind-to none", count(runtime.NumCPU(), "core"))
		}
	}
	err := t.fit(ctx, paths[t.rank:t.rank+1], group)
	if errors.Is(err, survey.ErrUnlikeRanks) {
		return fmt.Errorf("%w; each rank judges the columns by its own file, so give all the same --numeric, --categorical, --ignore or --indexes", err)
	}
	return err
}

// agreeOnTask returns an error unless all ranks have judged their targets alike.
func agreeOnTask(ctx context.Context, group parallel.Reducer, task table.Task) error {
	classifiers := []float64{0}
	if task != table.Regression {
		classifiers[0] = 1
	}
	if err := group.AllReduce(ctx, classifiers); err != nil {
		return err
	}
	if n := int(classifiers[0]); n != 0 && n != group.Size() {
		return fmt.Errorf("the target has classes on %d of the %d ranks, and is a quantity on the others; give all the same --task", n, group.Size())
	}
	return nil
}
