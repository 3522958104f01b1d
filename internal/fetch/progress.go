package fetch

import (
	"context"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/ci"
)

// progressInterval is long enough that a short fetch logs nothing.
const progressInterval = 2 * time.Second

// progress counts what all jobs have downloaded.
type progress struct {
	mu           sync.Mutex
	files, bytes int64
	nextLogTime  time.Time
}

// wrapFiles returns files with the remote ones wrapped to report progress.
func (p *progress) wrapFiles(files iter.Seq[ci.File], log logrus.FieldLogger) iter.Seq[ci.File] {
	if log == nil {
		return files
	}
	return func(yield func(ci.File) bool) {
		for file := range files {
			if file.Remote {
				file.Open = p.wrapOpen(file, log)
			}
			if !yield(file) {
				return
			}
		}
	}
}

func (p *progress) wrapOpen(file ci.File, log logrus.FieldLogger) func(context.Context) (io.ReadCloser, error) {
	return func(ctx context.Context) (io.ReadCloser, error) {
		r, err := file.Open(ctx)
		if err != nil {
			return nil, err
		}
		// An io.ReaderAt is already on disk, and wrapping it would hide that interface.
		if _, isOnDisk := r.(io.ReaderAt); isOnDisk {
			p.add(1, file.Size, log)
			return r, nil
		}
		p.add(1, 0, log)
		return &countingReader{ReadCloser: r, progress: p, log: log}, nil
	}
}

func (p *progress) add(files, bytes int64, log logrus.FieldLogger) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files += files
	p.bytes += bytes
	if now := time.Now(); now.After(p.nextLogTime) {
		if !p.nextLogTime.IsZero() {
			log.Infof("downloading: %s so far, file %s", humanize.Bytes(uint64(p.bytes)), humanize.Comma(p.files))
		}
		p.nextLogTime = now.Add(progressInterval)
	}
}

type countingReader struct {
	io.ReadCloser
	progress *progress
	log      logrus.FieldLogger
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.progress.add(0, int64(n), c.log)
	return n, err
}
