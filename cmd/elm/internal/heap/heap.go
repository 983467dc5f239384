// Package heap sets up the command's heap and its collector. It starts the process with room for a
// small fit, which would otherwise spend a tenth of its time in the collector and in page faults.
//
// It is a package of its own, with few imports, so that it is initialised before the large
// libraries fill the heap. The collection that it needs then costs next to nothing.
package heap

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/golearnelm/elm/internal/memory"
)

// room is what a fit of some tens of thousands of rows allocates.
const room = 32 << 20

// ballast is never written, so it takes no memory. The collector counts it as live, and so waits
// longer between its runs. It is nil where memory is scarce, or the user has set the collector.
var ballast []byte

func init() {
	// The collector works harder as the heap nears what the system allows, or a lower GOMEMLIMIT.
	const share = 0.7 // the rest is for free space that is in pieces, and for a sudden large array
	limit := min(int64(min(share*memory.Ceiling(), math.MaxInt64/2)), debug.SetMemoryLimit(-1))
	debug.SetMemoryLimit(limit)
	if limit < 16*room || os.Getenv("GOGC") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(percent)
	ballast = make([]byte, room)
	memory.AskForHugePages(make([]byte, room))
	debug.FreeOSMemory() // The huge pages are now free, and are the first to be used.
}

// Pace has the collector run whenever the heap has grown by a percentage, unless GOGC is set. By
// default it would wait until the heap has doubled.
func Pace(percent int) {
	const leastUnaided = 20 // without the ballast, less would have a small heap collected all the time
	if ballast == nil {
		percent = max(percent, leastUnaided)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
