//go:build !mpi

package main

import (
	"path/filepath"
	"testing"
)

func TestMPISaysHowToBuild(t *testing.T) {
	refuse(t, exitFailure, "go install -tags mpi ./cmd/elm", "train", "--model dgrelm --mpi part-{rank}.csv --out", filepath.Join(t.TempDir(), "m"))
}
