package fetch

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
)

// parallelDownloads hides the latency of a build's thousands of small files.
const parallelDownloads = 32

// saver downloads into numbered files, so that no untrusted name is used before it is sanitized.
type saver struct {
	root  *os.Root
	stage string
	pool  *archive.Pool
	// downloads limits the concurrent downloads of all sources together.
	downloads *errgroup.Group
	fileCount atomic.Int64
}

// stagedFile is a downloaded file. It has no path if it could not be opened, and both a path and
// an error if it was truncated.
type stagedFile struct {
	name, path string
	err        error
	isLost     bool
}

// download writes a source's files to the staging directory. Only an archive that is the job
// itself, or holds several jobs, is extracted.
func (s *saver) download(ctx context.Context, source ci.Source) ([]stagedFile, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	var (
		mu    sync.Mutex
		files []stagedFile
	)
	add := func(file stagedFile) {
		mu.Lock()
		defer mu.Unlock()
		files = append(files, file)
	}
	fail := func(name string, err error) { add(stagedFile{name: name, err: err, isLost: true}) }
	keep := func(name string, r io.Reader, recompress bool) {
		in := &errorRecordingReader{r: r}
		to, err := s.write(in, recompress)
		if err != nil {
			abort(err)
		}
		// A recompressed file stays visibly truncated, so its reader decides whether results are lost.
		add(stagedFile{name: name, path: to, err: in.err, isLost: !recompress})
	}

	var archives []ci.File
	var running sync.WaitGroup
	for file := range source.Files {
		if ctx.Err() != nil {
			break
		}
		if file.Name == "" || source.Tasks != nil {
			archives = append(archives, file)
			continue
		}
		running.Add(1)
		s.downloads.Go(func() error {
			defer running.Done()
			body, err := file.Open(ctx)
			if err != nil {
				fail(file.Name, err)
				return nil
			}
			defer body.Close()
			keep(file.Name, body, false)
			return nil
		})
	}
	archive.Walker{Limits: archive.DefaultLimits(), Pool: s.pool, Fail: fail, Visit: func(entry archive.Entry) {
		keep(entry.Name, entry, path.Ext(entry.Name) == ".gz")
	}}.Walk(ctx, slices.Values(archives))
	running.Wait()
	return files, context.Cause(ctx)
}

// write copies r to a new file in the staging directory, with gzip if recompress is set.
func (s *saver) write(r *errorRecordingReader, recompress bool) (string, error) {
	name := path.Join(s.stage, strconv.FormatInt(s.fileCount.Add(1), 10))
	file, err := s.root.Create(name)
	if err != nil {
		return "", err
	}
	if recompress {
		compressor := gzip.NewWriter(file)
		_, err = io.Copy(compressor, r)
		finish := compressor.Close
		if r.err != nil {
			finish = compressor.Flush // without a trailer, the copy is truncated like the original
		}
		err = errors.Join(err, finish())
	} else {
		_, err = io.Copy(file, r)
	}
	return name, errors.Join(err, file.Close())
}

// errorRecordingReader converts a read error to io.EOF and records it, which distinguishes a
// broken download from a write error.
type errorRecordingReader struct {
	r   io.Reader
	err error
}

func (n *errorRecordingReader) Read(p []byte) (int, error) {
	count, err := n.r.Read(p)
	if err != nil && err != io.EOF {
		n.err, err = err, io.EOF
	}
	return count, err
}
