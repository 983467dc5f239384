// Package mpi makes each process of an MPI job a rank of a [parallel.Reducer].
//
// It needs cgo, Open MPI and the build tag mpi; on Debian, install openmpi-bin,
// libopenmpi-dev and pkg-config. Without the tag the package still builds, and
// [Run] returns [ErrUnavailable].
//
// Start a program with the launcher of the MPI that it was built with, and let
// each rank use all its cores:
//
//	mpirun -np 4 --bind-to none program
package mpi

import (
	"context"
	"errors"

	"github.com/golearnelm/elm/parallel"
)

// ErrUnavailable is the error of [Run] in a build without MPI.
var ErrUnavailable = errors.New("mpi: this program was built without MPI; install Open MPI, and build it with cgo and -tags mpi")

// Run joins the MPI job, calls program with this process's rank, and leaves the
// job. It returns nil once program has done so on every rank. A process can call
// it only once.
//
// In a job of several ranks Run does not return an error, since the others
// would wait for this one forever. If program fails, or a reduction does, Run
// writes the rank and the cause to standard error and aborts the job with exit
// code 1. Write results after Run, so that a failed job leaves none.
//
// The reducer may be used from any goroutine, until program returns.
func Run(ctx context.Context, program func(ctx context.Context, r parallel.Reducer) error) error {
	return run(ctx, program)
}
