package wire

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// SaveFile replaces the file at path by what content writes, through a
// temporary file and a rename, so that a failure leaves the old file whole. It
// follows a symbolic link, and keeps the old file's owner and permissions. If only the
// rename fails, as it does on Windows over an open file, the error is a [KeptError].
func SaveFile(path string, content io.WriterTo) error {
	if err := saveFile(path, content); err != nil {
		var inner *fs.PathError
		if errors.As(err, &inner) { // it would name the temporary file
			err = inner.Err
		}
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// A KeptError tells that a new file is complete, but not in its place.
type KeptError struct {
	Err error
	// Path is where it is.
	Path string
}

func (e *KeptError) Error() string {
	return fmt.Sprintf("%v; the new file is not lost: it is in %s", e.Err, e.Path)
}
func (e *KeptError) Unwrap() error { return e.Err }

func saveFile(path string, content io.WriterTo) error {
	path, err := Target(path)
	if err != nil {
		return err
	}
	old, statErr := os.Stat(path)
	if statErr == nil && !old.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	name := filepath.Join(filepath.Dir(path), ".elm-"+rand.Text()+".tmp")
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	complete := false
	defer func() {
		if !complete {
			_ = f.Close()
			_ = os.Remove(name)
		}
	}()
	if statErr == nil {
		keepOwner(f, old)
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err := content.WriteTo(f); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	complete = true
	if err := os.Rename(name, path); err != nil {
		return &KeptError{errors.Unwrap(err), name}
	}
	// The new name must survive a power cut too. The file is saved by now, and some
	// systems cannot sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = errors.Join(folder.Sync(), folder.Close())
	}
	return nil
}

// Target returns the file that a path leads to through symbolic links. That file need
// not exist, but its folder must.
func Target(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // An absent file is a target too.
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) { // Join would resolve ".." before the links.
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// LoadFile returns what read makes of the file at path.
func LoadFile[T any](path string, read func(io.Reader) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	v, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	return v, nil
}
