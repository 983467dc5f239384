package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/golearnelm/elm/internal/wire"
)

var errLocked = errors.New("the file is locked")

// lock waits until no other run of the command has locked a file, and locks it. The lock
// holds until the file has been replaced, or unlock is called.
func (a *app) lock(ctx context.Context, path string) (unlock func(), err error) {
	const pause = 50 * time.Millisecond
	for tries := 0; ; tries++ {
		unlock, err = tryLock(path)
		if !errors.Is(err, errLocked) {
			return unlock, err
		}
		if tries == 0 {
			a.note("waiting for another update of %s", path)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// lockBeside stands in for the system's locks with a file that only one process can create.
// That outlasts a process which is killed, so nobody waits for it.
func lockBeside(path string) (unlock func(), err error) {
	target, err := wire.Target(path)
	if err != nil {
		return nil, err
	}
	name := target + ".lock"
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("another update of %s is running; try again when it has ended or, if there is none, delete %s", path, name)
	}
	if err != nil {
		return nil, err
	}
	_ = f.Close() // it is empty
	return func() { _ = os.Remove(name) }, nil
}
