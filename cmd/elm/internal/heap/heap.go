// Package heap starts the process with room for a small fit, which would otherwise spend a tenth
// of its time in the collector and in page faults.
//
// It is a package of its own, with few imports, so that it is initialised before the large
// libraries fill the heap. The collection that it needs then costs next to nothing.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/golearnelm/elm/internal/memory"
)

// room is what a fit of some tens of thousands of rows allocates.
const room = 32 << 20

// ballast is never written, so it takes no memory. The collector counts it as live, and so lets
// the heap grow by as much again between its runs.
var ballast atomic.Pointer[[room]byte]

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(percent)
	memory.AskForHugePages(make([]byte, room))
	ballast.Store(new([room]byte))
	runtime.GC() // The huge pages are now free, and are the first to be used.
}

// Tighten gives up the room, for a run in which memory counts for more than a few milliseconds.
func Tighten() {
	if ballast.Swap(nil) != nil {
		debug.FreeOSMemory()
	}
}
