package archive

import (
	"io"
	"sync"
)

const (
	prefetchBlockSize  = 256 << 10
	prefetchBlockCount = 4
)

type block struct {
	data *[prefetchBlockSize]byte
	n    int
	err  error
}

var blocks = sync.Pool{New: func() any { return new([prefetchBlockSize]byte) }}

// prefetchReader reads a stream on a goroutine of its own, so that decompressing and
// scanning each have a core.
type prefetchReader struct {
	filled  chan block
	done    chan struct{}
	current block
	read    int
}

func newPrefetchReader(r io.Reader) *prefetchReader {
	a := &prefetchReader{filled: make(chan block, prefetchBlockCount), done: make(chan struct{})}
	go func() {
		defer close(a.filled)
		for {
			b := block{data: blocks.Get().(*[prefetchBlockSize]byte)}
			for b.n < prefetchBlockSize && b.err == nil {
				var n int
				n, b.err = r.Read(b.data[b.n:])
				b.n += n
			}
			select {
			case a.filled <- b:
			case <-a.done:
				return
			}
			if b.err != nil {
				return
			}
		}
	}()
	return a
}

func (a *prefetchReader) Read(p []byte) (int, error) {
	for a.read == a.current.n {
		if a.current.err != nil {
			return 0, a.current.err
		}
		a.release()
		a.current, a.read = <-a.filled, 0
	}
	n := copy(p, a.current.data[a.read:a.current.n])
	a.read += n
	return n, nil
}

func (a *prefetchReader) release() {
	if a.current.data != nil {
		blocks.Put(a.current.data)
	}
}

// stop returns once the goroutine has stopped reading the stream.
func (a *prefetchReader) stop() {
	close(a.done)
	a.release()
	for a.current = range a.filled {
		a.release()
	}
}
