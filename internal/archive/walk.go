// Package archive streams the files inside nested archives, in parallel and
// under one budget. It recognises formats by content, and never writes a file
// under an entry's name.
package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
)

// HeadSize is how much of a file's start is there to recognise it by.
const HeadSize = 64 << 10

// Entry is a file that is not an archive.
type Entry struct {
	// Name leads through the archives around the file. A compressed file keeps its name.
	Name string
	// Archives is how many archives lie around it, and Top names the outermost.
	Archives int
	Top      string
	// Head is the file's first HeadSize bytes, and is valid until the first Read.
	Head []byte
	// Reader gives the whole file, Head included.
	io.Reader
}

// Walker visits every file of one job. Its functions are called from many goroutines.
type Walker struct {
	Limits Limits
	Pool   *Pool
	// Visit reads an entry, or as much as it needs, and reports its own errors.
	Visit func(Entry)
	// Fail is called for each file or archive that could not be opened or read whole.
	Fail func(name string, err error)
}

type walk struct {
	Walker
	ctx    context.Context
	budget budget
}

// layer is a stream at some depth inside a top-level file.
type layer struct {
	name            string
	depth, archives int
	decompressed    bool
	usage           *usage
	// file and size are set where the stream can also be read at any offset.
	file io.ReaderAt
	size int64
}

// Walk returns when every file has been visited, or soon after ctx ends.
func (w Walker) Walk(ctx context.Context, files iter.Seq[ci.File]) {
	state := &walk{Walker: w, ctx: ctx, budget: budget{Limits: w.Limits}}
	var running sync.WaitGroup
	defer running.Wait()
	for file := range files {
		if err := state.budget.addEntry(); err != nil {
			w.Fail(file.Name, err)
			return
		}
		if ctx.Err() != nil {
			return
		}
		w.Pool.run(&running, file.Remote, func() { state.open(file) })
	}
}

func (w *walk) open(file ci.File) {
	r, err := file.Open(w.ctx)
	if err != nil {
		w.Fail(file.Name, err)
		return
	}
	defer r.Close()
	top := layer{name: file.Name, usage: &usage{name: file.Name, budget: &w.budget}, size: file.Size}
	if file.Size > 0 {
		top.file, _ = r.(io.ReaderAt)
	}
	w.walkStream(top, &meteredReader{w.ctx, r, top.usage.addPacked})
	// A visitor may treat a read error as harmless, but an exceeded limit is always a loss.
	if err := top.usage.err(); err != nil {
		w.Fail(file.Name, err)
	}
}

var streamBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, HeadSize) }}

// walkStream visits the stream, or what it contains.
func (w *walk) walkStream(current layer, r io.Reader) {
	stream := streamBuffers.Get().(*bufio.Reader)
	stream.Reset(&stickyErrorReader{r: r})
	defer func() {
		stream.Reset(nil)
		streamBuffers.Put(stream)
	}()
	// The next read repeats any error.
	head, headErr := stream.Peek(HeadSize)
	unpack := w.findUnpacker(head)
	switch {
	case unpack == nil:
		if len(head) > 0 || errors.Is(headErr, io.EOF) {
			w.Visit(Entry{Name: current.name, Archives: current.archives, Top: current.usage.name, Head: head, Reader: stream})
		}
		// The format of a stream that fails within its head is unknown.
		if headErr != nil && !errors.Is(headErr, io.EOF) {
			w.Fail(current.name, headErr)
		} else if len(head) < getMinArchiveSize(current.name) && !current.decompressed {
			w.Fail(current.name, errors.New("the file is too short for the archive format that its name implies"))
		}
	case current.depth >= w.Limits.Depth:
		w.Fail(current.name, fmt.Errorf("archive nesting depth exceeds the limit of %d", w.Limits.Depth))
	default:
		if err := unpack(current, stream); err != nil {
			w.Fail(current.name, normalizeError(err))
		}
	}
}

// newMember returns the layer of an archive's member, or an error once the budget is spent.
func (w *walk) newMember(archive layer, name string) (layer, error) {
	// The name is only ever shown, but it must not look like a file outside its archive.
	name = path.Join(archive.name, path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:])
	member := layer{name: name, depth: archive.depth + 1, archives: archive.archives + 1, usage: archive.usage}
	return member, errors.Join(w.ctx.Err(), archive.usage.err(), w.budget.addEntry())
}

// errTruncated replaces io.ErrUnexpectedEOF.
var errTruncated = errors.New("unexpected end of file; the content before it was read")

func normalizeError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}

// stickyErrorReader repeats a reader's first error, which bufio would return only once.
type stickyErrorReader struct {
	r   io.Reader
	err error
}

func (s *stickyErrorReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, err = s.r.Read(p)
		s.err = normalizeError(err)
	}
	return n, s.err
}
