package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/golearnelm/elm/dataset"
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
		return fmt.Errorf("%w; each rank judges the columns by its own file, so give all the same --numeric, --categorical or --ignore", err)
	}
	return err
}

// openShared opens one rank's files. A LIBSVM file names only the indexes and the labels
// that it uses, so if the ranks differ in those, each opens its own again with those of all.
func (t *training) openShared(ctx context.Context, paths []string, group parallel.Reducer) (*dataset.File, error) {
	options := []dataset.Option{dataset.UsedIndexes()}
	if group.Size() > 1 {
		options = append(options, dataset.Part())
	}
	if !t.stream {
		options = append(options, dataset.Whole())
	}
	f, err := t.openTraining(ctx, paths, &t.data, &t.model, options...)
	if err != nil || group.Size() == 1 {
		return f, err
	}
	schema, err := sharedSchema(ctx, group, f.Summary())
	if err == nil && schema == nil {
		return f, nil
	}
	f.Close()
	if err != nil {
		return nil, err
	}
	return t.openTraining(ctx, paths, &t.data, &t.model, dataset.UsedIndexes(), dataset.ForModel(*schema))
}

// sharedSchema returns the columns of all ranks' LIBSVM files, or nil if a rank can keep its own.
func sharedSchema(ctx context.Context, group parallel.Reducer, s dataset.Summary) (*dataset.Schema, error) {
	var features, labels []string
	categorical := make(map[string]bool)
	for _, c := range s.Columns {
		categorical[c.Name] = c.Kind == dataset.Categorical
		switch {
		case s.Format != "libsvm":
		case c.Role == dataset.RoleFeature:
			features = append(features, c.Name)
		case c.Role == dataset.RoleTarget && s.MultiLabel:
			labels = append(labels, c.Name)
		}
	}
	features, sameFeatures, err := survey.Union(ctx, group, features)
	if err != nil {
		return nil, err
	}
	labels, sameLabels, err := survey.Union(ctx, group, labels)
	if err != nil || sameFeatures && sameLabels || s.Format != "libsvm" {
		return nil, err
	}
	if len(labels) == 0 {
		labels = namesOf(targetsOf(s))
	}
	fields := func(names []string) (all []dataset.Field) {
		// The names differ only in their numbers, so this is the order of those.
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
		for _, name := range names {
			all = append(all, dataset.Field{Name: name, Categorical: categorical[name]})
		}
		return all
	}
	return &dataset.Schema{Features: fields(features), Targets: fields(labels), Training: true}, nil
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
