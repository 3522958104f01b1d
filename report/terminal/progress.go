package terminal

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/flakesift/flakesift/report/format"
)

// progressInterval is also the delay before the first update.
const progressInterval = 500 * time.Millisecond

const eraseLine = "\r\x1b[K"

// Progress keeps a count of what has been read on one line of a terminal. It is
// safe for concurrent use.
type Progress struct {
	files, bytes atomic.Int64
	stop         func()
}

// NewProgress starts a count, which Done must end. It shows nothing unless w is
// a terminal and the work lasts.
func NewProgress(w io.Writer) *Progress {
	if file, ok := w.(interface{ Fd() uintptr }); !ok || !term.IsTerminal(int(file.Fd())) {
		return &Progress{stop: func() {}}
	}
	return startProgress(w, time.Tick(progressInterval))
}

func startProgress(w io.Writer, ticks <-chan time.Time) *Progress {
	quit, ended := make(chan struct{}), make(chan struct{})
	p := &Progress{stop: sync.OnceFunc(func() { close(quit); <-ended })}
	go func() {
		defer close(ended)
		for erase := ""; ; erase = eraseLine {
			select {
			case <-ticks:
				// The cursor goes back to the margin, where a log line overwrites the count.
				fmt.Fprintf(w, "%sRead %s, %s\r", eraseLine, format.Count(int(p.files.Load()), "file"), humanize.Bytes(uint64(p.bytes.Load())))
			case <-quit:
				fmt.Fprint(w, erase)
				return
			}
		}
	}()
	return p
}

// Add counts more work as done.
func (p *Progress) Add(files int, bytes int64) {
	p.files.Add(int64(files))
	p.bytes.Add(bytes)
}

// Done erases the line. It may be called more than once.
func (p *Progress) Done() { p.stop() }
