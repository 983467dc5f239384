package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/sparsemodel"
)

// checkOutput returns an error unless save could write the file that a flag
// names without destroying any of the others. It changes nothing.
func checkOutput(flag, path string, others ...string) error {
	if path == "-" {
		return usagef("--%s needs the name of a file, not standard output", flag)
	}
	info, statErr := os.Stat(path)
	for _, other := range others {
		if sameFile(path, other) {
			return usagef("--%s %s would overwrite %s", flag, path, other)
		}
	}
	err := statErr
	switch {
	case statErr == nil && !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case statErr == nil || errors.Is(statErr, fs.ErrNotExist):
		err = canCreateBeside(path)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write --%s %s: %w", flag, path, err)
	}
	return nil
}

func canCreateBeside(path string) error {
	path, err := wire.Target(path)
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".elm-*.tmp")
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// sameFile reports whether two paths lead to one file, which need not exist. The
// second may be "-" for standard input.
func sameFile(path, other string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	if other == "-" {
		b, errB = os.Stdin.Stat()
	}
	if errA == nil && errB == nil {
		return os.SameFile(a, b)
	}
	path, errA = absoluteTarget(path)
	other, errB = absoluteTarget(other)
	return errA == nil && errB == nil && path == other
}

func absoluteTarget(path string) (string, error) {
	target, err := wire.Target(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(target)
}

// save replaces a file by rename, unless the command has been interrupted.
func (a *app) save(ctx context.Context, path string, content io.WriterTo) error {
	a.saving.Lock()
	defer a.saving.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return wire.SaveFile(path, content)
}

// saveOrRescue is save for what has taken time to train. If that fails, it tries the folder
// for temporary files, and tells where the model is.
func (a *app) saveOrRescue(ctx context.Context, path string, m *sparsemodel.Model) error {
	return rescue(ctx, path, func(path string) error { return a.save(ctx, path, m) })
}

// rescue calls save with a path and, if that fails, with another, which its error names.
func rescue(ctx context.Context, path string, save func(path string) error) error {
	failure := save(path)
	if _, kept := errors.AsType[*wire.KeptError](failure); failure == nil || kept || ctx.Err() != nil {
		return failure
	}
	f, err := os.CreateTemp("", "elm-rescued-*") // only its owner can read it
	if err == nil {
		err = errors.Join(f.Close(), save(f.Name()))
		if err == nil {
			return &wire.KeptError{Err: failure, Path: f.Name()}
		}
		_ = os.Remove(f.Name())
	}
	return fmt.Errorf("%w; nor could it be saved elsewhere: %w", failure, err)
}
