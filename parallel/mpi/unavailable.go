//go:build !mpi || !cgo

package mpi

import (
	"context"

	"github.com/golearnelm/elm/parallel"
)

func run(context.Context, func(context.Context, parallel.Reducer) error) error { return ErrUnavailable }
