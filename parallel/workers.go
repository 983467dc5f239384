package parallel

import (
	"context"
	"runtime"
	"runtime/trace"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// For calls task(i) once for each i in [0, n), on up to GOMAXPROCS goroutines,
// and returns when all calls have. Calls may nest. A caller whose tasks write
// disjoint results gets the same bits at any GOMAXPROCS.
//
// The calling goroutine takes tasks too, and may take all of them, so a task
// must not wait for another. For itself allocates nothing in the steady state.
func For(n int, task func(i int)) {
	threads := 1
	if n > 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	if threads == 1 {
		for i := range n {
			task(i)
		}
		return
	}
	l := loops.Get().(*loop)
	l.n, l.task = int64(n), task
	l.next.Store(0)
	l.workers.Store(1)
	pool.offer(l, threads)
	defer l.finish()
	l.work()
}

// spinTime is how long a goroutine with nothing to do polls before it gives up
// its thread. Waking a thread takes tens of microseconds, which is as long as
// a whole loop of an iterative solver.
const spinTime = 200 * time.Microsecond

// poll reports whether ready became true within spinTime. Other goroutines may
// run meanwhile. An execution trace tells the time from work by its region.
func poll(ready func() bool) bool {
	defer trace.StartRegion(context.Background(), "parallel: idle").End()
	const triesPerYield = 4096 // a few microseconds, so that reading the clock costs little
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range triesPerYield {
			if ready() {
				return true
			}
		}
	}
	return false
}

// loop is one call of For.
type loop struct {
	n       int64
	task    func(int)
	next    atomic.Int64  // the first task that nobody has taken
	workers atomic.Int32  // the caller, and the helpers that have joined
	done    chan struct{} // signalled by a helper that is the last to leave
}

var loops = sync.Pool{New: func() any { return &loop{done: make(chan struct{}, 1)} }}

// work runs tasks until all are taken.
func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		l.task(int(i))
	}
}

// finish waits for the helpers that joined l, and for no others.
func (l *loop) finish() {
	l.next.Store(l.n) // if a task panicked, no more may start
	pool.withdraw(l)
	if l.workers.Add(-1) > 0 {
		if !poll(func() bool { return len(l.done) > 0 }) {
			pool.blocked.Add(1)
			defer pool.blocked.Add(-1)
		}
		<-l.done
	}
	l.task = nil
	loops.Put(l)
}

// assist is a helper's part in l.
func (l *loop) assist() {
	returned := false
	defer func() {
		pool.busy.Add(-1)
		if !returned { // a task ended the goroutine
			pool.alive.Add(-1)
		}
		if l.workers.Add(-1) == 0 {
			l.done <- struct{}{}
		}
	}()
	l.work()
	returned = true
}

// helpers are the goroutines that all loops share. They start on demand, and
// exit when they have found no work for as long as spinTime.
type helpers struct {
	mu      sync.Mutex
	open    []*loop      // loops that may have tasks left
	threads atomic.Int32 // GOMAXPROCS, as last seen
	alive   atomic.Int32
	busy    atomic.Int32 // helpers that are in a loop
	offered atomic.Bool  // len(open) > 0, readable without mu
	// blocked counts the callers that sleep until their helpers are done. Each
	// frees a core, on which one more helper can serve those helpers' own loops.
	blocked atomic.Int32
}

var pool helpers

// offer opens l to helpers, and starts those that it can use on so many threads.
func (h *helpers) offer(l *loop, threads int) {
	h.mu.Lock()
	h.threads.Store(int32(threads))
	h.open = append(h.open, l)
	alive := int(h.alive.Load())
	idle := alive - int(h.busy.Load())
	start := max(min(int(l.n)-1-idle, threads-1+int(h.blocked.Load())-alive), 0)
	h.alive.Add(int32(start))
	h.mu.Unlock()
	h.offered.Store(true)
	for range start {
		go help()
	}
	if start > 0 {
		// The scheduler reserves the newest goroutine for this thread, and makes
		// other threads sleep before they take it. Let that not be a helper.
		go func() {}()
	}
}

// withdraw closes l to further helpers.
func (h *helpers) withdraw(l *loop) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open = slices.DeleteFunc(h.open, func(other *loop) bool { return other == l })
	h.offered.Store(len(h.open) > 0)
}

// join enters the oldest loop that has tasks left, if there is one. It gives up
// if it would have to wait, so that helpers never queue for the lock.
func (h *helpers) join() *loop {
	if !h.offered.Load() || !h.mu.TryLock() {
		return nil
	}
	defer h.mu.Unlock()
	h.open = slices.DeleteFunc(h.open, func(l *loop) bool { return l.next.Load() >= l.n })
	if len(h.open) == 0 {
		h.offered.Store(false)
		return nil
	}
	h.busy.Add(1)
	h.open[0].workers.Add(1)
	return h.open[0]
}

// retire counts the calling helper as gone, unless a loop may be relying on it.
func (h *helpers) retire() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.open) > 0 {
		return false
	}
	h.alive.Add(-1)
	return true
}

// surplus counts the calling helper as gone if there are more than cores for them.
func (h *helpers) surplus() bool {
	alive := h.alive.Load()
	return alive >= h.threads.Load()+h.blocked.Load() && h.alive.CompareAndSwap(alive, alive-1)
}

// help is the life of a helper.
func help() {
	for !pool.surplus() {
		var l *loop
		if poll(func() bool { l = pool.join(); return l != nil }) {
			l.assist()
		} else if pool.retire() {
			return
		}
	}
}
