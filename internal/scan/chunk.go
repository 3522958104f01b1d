package scan

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/results"
)

const (
	// chunkSize lets a chunk stay in a core's own cache from its reading to its scan.
	chunkSize = 128 << 10
	// maxEntryBytes is the size past which a log entry is read in pieces.
	maxEntryBytes = 4 << 20
	// maxPendingChunks bounds how far reading runs ahead of the oldest unfinished scan.
	maxPendingChunks = 8
)

var newline = []byte("\n")

// chunk is a run of whole log entries, without colours.
type chunk struct {
	buf       []byte
	lines     []byte
	firstLine int
	// previous stays readable until this chunk has been finished.
	previous *chunk

	// getKinds is shared with the scan of the next chunk.
	getKinds    func() []string
	recentKinds []string
	// lacksKinds is set once the chunk's scan has found none of logs.KindMarkers.
	lacksKinds atomic.Bool

	scanning            sync.WaitGroup
	hasSteps, hasTables bool
	// formats holds the result formats whose markers are in the chunk.
	formats results.FormatSet
}

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// release recycles the buffers of a chunk, which may be nil, and of the one before it.
func (c *chunk) release() {
	if c == nil {
		return
	}
	if cap(c.buf) == chunkSize {
		buffers.Put((*[chunkSize]byte)(c.buf[:chunkSize]))
	}
	c.previous.release()
	c.buf, c.lines, c.previous = nil, nil, nil
}

// getRecentKinds returns the kinds of object that the log reconciles in this chunk and the one before it.
func (c *chunk) getRecentKinds() []string {
	if c.recentKinds == nil {
		c.recentKinds = append([]string{}, c.getKinds()...)
		if c.previous != nil {
			c.recentKinds = append(c.recentKinds, c.previous.getKinds()...)
		}
	}
	return c.recentKinds
}

// lineReader reads whole lines, of which the first has the given number.
type lineReader interface {
	Feed(lines []byte, firstLine int)
}

// feed passes the lines of a chunk, which may be nil, to a reader.
func (c *chunk) feed(to lineReader) {
	if c != nil {
		to.Feed(c.lines, c.firstLine)
	}
}

// chunkReader cuts a log into chunks.
type chunkReader struct {
	r        io.Reader
	err      error
	rest     []byte // read, and not yet in a chunk
	nextLine int
}

// next returns nil after the last chunk.
func (reader *chunkReader) next() *chunk {
	if reader.err != nil {
		return nil
	}
	buf := buffers.Get().(*[chunkSize]byte)[:0]
	buf = append(buf, reader.rest...)
	end := 0
	for end == 0 {
		if len(buf) == cap(buf) {
			buf = slices.Grow(buf, len(buf))
		}
		for len(buf) < cap(buf) && reader.err == nil {
			var n int
			n, reader.err = reader.r.Read(buf[len(buf):cap(buf)])
			buf = buf[:len(buf)+n]
		}
		if reader.err != nil {
			end = len(buf)
			break
		}
		lastLineStart := cilog.LineStart(buf, len(buf))
		if end = logs.LastEntryStart(buf[:lastLineStart]); end == 0 && len(buf) >= maxEntryBytes {
			end = cmp.Or(lastLineStart, len(buf))
		}
	}
	reader.rest = append(reader.rest[:0], buf[end:]...)
	c := &chunk{buf: buf, lines: cilog.StripColors(buf[:end]), firstLine: reader.nextLine}
	c.getKinds = sync.OnceValue(func() []string {
		if c.lacksKinds.Load() {
			return nil
		}
		return logs.FindReconciledKinds(c.lines)
	})
	reader.nextLine += bytes.Count(c.lines, newline)
	return c
}

// forEachChunk calls scan for each chunk on any idle core, and finish for each in
// order. It returns the last chunk, or nil, for the caller to release.
func forEachChunk(r io.Reader, pool *archive.Pool, scan, finish func(*chunk)) (last *chunk, err error) {
	reader := chunkReader{r: r, nextLine: 1}
	var pending []*chunk
	finishOldest := func() {
		c := pending[0]
		pending = pending[1:]
		c.scanning.Wait()
		finish(c)
		if c.previous != nil {
			c.previous.previous.release()
			c.previous.previous = nil
		}
	}
	for c := reader.next(); c != nil; c = reader.next() {
		c.previous, last = last, c
		pending = append(pending, c)
		isParallel := pool.RunOrInline(&c.scanning, func() { scan(c) })
		for len(pending) > maxPendingChunks || len(pending) == 1 && !isParallel {
			finishOldest()
		}
	}
	for len(pending) > 0 {
		finishOldest()
	}
	if errors.Is(reader.err, io.EOF) {
		return last, nil
	}
	return last, reader.err
}
