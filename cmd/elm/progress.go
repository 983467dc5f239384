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
	mu         sync.Mutex
	w          io.Writer // nil if nothing is to be shown
	quietUntil time.Time // short work gets no bar
	prefix     string
	bar        *progressbar.ProgressBar
	title      string
	total      int64
}

func newProgress(w io.Writer) *progress {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		w = nil
	}
	return &progress{w: w, quietUntil: time.Now().Add(300 * time.Millisecond)}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// show draws a bar or, if the total is 0, a spinner with the count.
func (p *progress) show(stage string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.w == nil || time.Now().Before(p.quietUntil) {
		return
	}
	if title := p.prefix + stage; p.bar == nil || title != p.title || total != p.total {
		p.erase()
		options := []progressbar.Option{
			progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(title),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(80 * time.Millisecond),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish(),
		}
		length := total
		if total == 0 {
			length, options = -1, append(options, progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(false))
		}
		p.bar, p.title, p.total = progressbar.NewOptions64(length, options...), title, total
	}
	if total > 0 { // a bar that has been full cannot go on
		done = min(done, total-1)
	}
	_ = p.bar.Set64(done)
}

// fit shows the progress of a fit, or of the fits of a cross-validation.
func (p *progress) fit(f golearnelm.Progress) {
	if f.Stage != "fold" {
		p.show(f.Stage, int64(f.Done), int64(f.Total))
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.prefix = fmt.Sprintf("fold %d of %d: ", f.Done+1, f.Total)
}

// clear makes room for other output.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

// stop shows nothing from now on.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.w = nil
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
