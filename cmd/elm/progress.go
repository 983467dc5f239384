package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/golearnelm/elm/golearnelm"
)

// A progress shows a bar for the current stage of long work. Its methods are
// safe for concurrent use.
type progress struct {
	mu     sync.Mutex
	w      io.Writer // nil if nothing is to be shown
	quiet  bool      // short work gets no bar
	prefix string
	latest step // zero after clear
	drawn  step
	bar    *progressbar.ProgressBar
}

// A step is how far a stage has come. Its total is 0 if that is not known.
type step struct {
	title       string
	done, total int64
}

func newProgress(w io.Writer) *progress {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return new(progress)
	}
	p := &progress{w: w, quiet: true}
	time.AfterFunc(300*time.Millisecond, func() { p.update(func() { p.quiet = false }) })
	return p
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (p *progress) show(stage string, done, total int64) {
	p.update(func() { p.latest = step{p.prefix + stage, done, total} })
}

// fit shows the progress of a fit, or of the fits of a cross-validation.
func (p *progress) fit(f golearnelm.Progress) {
	if f.Stage == "fold" {
		p.update(func() { p.prefix = fmt.Sprintf("fold %d of %d: ", f.Done+1, f.Total) })
	} else {
		p.show(f.Stage, int64(f.Done), int64(f.Total))
	}
}

// clear makes room for other output.
func (p *progress) clear() { p.update(func() { p.latest = step{} }) }

// stop shows nothing from now on.
func (p *progress) stop() { p.update(func() { p.latest, p.w = step{}, nil }) }

// update makes a change, and draws the outcome.
func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	now := p.latest
	if p.bar != nil && (now.title != p.drawn.title || now.total != p.drawn.total) {
		_ = p.bar.Clear()
		p.bar = nil
	}
	if p.w == nil || p.quiet || now.title == "" {
		return
	}
	if p.bar == nil {
		p.bar, p.drawn = newBar(p.w, now), now
	}
	if now.total > 0 { // a bar that has been full cannot go on
		now.done = min(now.done, now.total-1)
	}
	_ = p.bar.Set64(now.done)
}

// newBar returns a bar or, without a total, a spinner with a count.
func newBar(w io.Writer, s step) *progressbar.ProgressBar {
	options := []progressbar.Option{
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(s.title),
		progressbar.OptionSetWidth(30), progressbar.OptionThrottle(80 * time.Millisecond),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true),
	}
	if s.total == 0 {
		return progressbar.NewOptions64(-1, append(options, progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(false))...)
	}
	return progressbar.NewOptions64(s.total, options...)
}
