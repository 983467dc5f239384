//go:build !mpi

package mpi_test

import (
	"errors"
	"testing"

	"github.com/golearnelm/elm/parallel/mpi"
)

func TestUnavailable(t *testing.T) {
	if err := mpi.Run(t.Context(), nil); !errors.Is(err, mpi.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
