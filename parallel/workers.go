package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls task(i) once for each i in [0, n), on up to GOMAXPROCS goroutines,
// and returns when all calls have. Calls may nest. A caller whose tasks write
// disjoint results gets the same bits at any GOMAXPROCS.
func For(n int, task func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			task(i)
		}
	}
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}
