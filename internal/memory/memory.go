// Package memory keeps large jobs within the memory that they may use. The Go runtime
// ends a process whose allocation fails, so a job must be refused beforehand.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// small is the size below which a job is not worth a look at the system.
const small = 32 << 20

// slack is how far the memory of the process may exceed a plan, for garbage and for free
// space that is in pieces.
const slack = 1.3

// Check returns an error if a job, which what describes, needs more bytes than the limit, or
// than the system has left for the process. The remedy for the first names the limit.
func Check(what string, bytes float64, limit int64, pastLimit, pastSystem error) error {
	if bytes > float64(limit) {
		return fmt.Errorf("%s needs about %s of memory, over the limit of %s; %w", what, Size(bytes), size(float64(limit), math.Floor), pastLimit)
	}
	if !Fits(bytes, limit) {
		return fmt.Errorf("%s needs about %s of memory, but the system leaves this process room for %s; %w", what, Size(bytes), size(room(), math.Floor), pastSystem)
	}
	return nil
}

// Fits reports whether [Check] would pass a job.
func Fits(bytes float64, limit int64) bool {
	if bytes > float64(limit) {
		return false
	}
	if bytes < small || bytes <= room() {
		return true
	}
	runtime.GC()
	return bytes <= room()
}

// Size returns a number of bytes as text, rounded up.
func Size(bytes float64) string { return size(bytes, math.Ceil) }

func size(bytes float64, round func(float64) float64) string {
	return fmt.Sprintf("%.0f MiB", round(bytes/(1<<20)))
}

// room returns the size of the largest job that the process can still take on.
func room() float64 { return max(Ceiling()-used(), 0) / slack }

// used returns the bytes of the heap's objects, garbage included.
func used() float64 { return read("/memory/classes/heap/objects:bytes") }

func read(metric string) float64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

// Resident returns the bytes that the runtime has from the system, and has not given back.
func Resident() float64 {
	return read("/memory/classes/total:bytes") - read("/memory/classes/heap/released:bytes")
}

// Hold collects the garbage, and gives free memory back to the system, whenever the process
// has grown by more than a plan from what was resident before. It does so until stop is
// called. Left to itself, the collector waits until the heap has doubled, data and all.
func Hold(before, plan float64) (stop func()) {
	const (
		interval = 5 * time.Millisecond
		growth   = 1.1 // since the last collection, without which another would find little
	)
	if plan < small/4 {
		return func() {}
	}
	done, ticker := make(chan struct{}), time.NewTicker(interval)
	go func() {
		defer ticker.Stop()
		for limit := before + plan; ; {
			select {
			case <-done:
				return
			case <-ticker.C:
				if Resident() > limit {
					debug.FreeOSMemory()
					limit = max(before+plan, growth*Resident())
				}
			}
		}
	}()
	return func() { close(done) }
}
