package scan

import (
	"io"
	"sync"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// sourceScan collects what the files of one source hold. All of it is bounded or
// proportional to the results, and none depends on the order of reading.
type sourceScan struct {
	source   ci.Source
	matcher  *matcher
	pool     *archive.Pool
	progress func(fileCount int, byteCount int64)

	mu    sync.Mutex // guards files
	files []*fileScan
	// samples has an entry for each rule.
	samples []sample
	unusual sample
	strata  strata
	tails   tails
}

// openFile returns the state of a new file.
func (s *sourceScan) openFile(name string) *fileScan {
	file := newFileScan(name, s)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, file)
	return file
}

// openEntry is openFile for an entry, with a reader that reports progress.
func (s *sourceScan) openEntry(entry archive.Entry) (*fileScan, io.Reader) {
	s.progress(1, 0)
	return s.openFile(entry.Name), &progressReader{entry.Reader, s.progress}
}

func (s *sourceScan) visitUnreadable(name string, err error) { s.openFile(name).addProblem(err, true) }

func (s *sourceScan) visitManifest(entry archive.Entry) {
	file, r := s.openEntry(entry)
	facts, err := ci.ReadManifest(r)
	file.manifest = &facts
	file.addProblem(err, true)
}

func (s *sourceScan) visitResults(entry archive.Entry, read results.FileReader) {
	file, r := s.openEntry(entry)
	file.report = read(file.name, r)
}

func (s *sourceScan) visitResources(entry archive.Entry, read kube.Reader) {
	file, r := s.openEntry(entry)
	file.addProblem(read(r, s.newKubeOutput(file)), false)
}

func (s *sourceScan) newKubeOutput(file *fileScan) kube.Output {
	return kube.Output{File: file.name, Inventory: &file.inventory, Emit: func(rec *ci.Record) { s.matcher.matchRecord(file, rec) }}
}

// visitLog scans a log's chunks on any idle cores, and then passes them in order
// to the readers whose markers have appeared, from one chunk before the first marker.
func (s *sourceScan) visitLog(entry archive.Entry, rank int) {
	var (
		file, r = s.openEntry(entry)
		parser  = logs.NewParser(file.name)
		console *joblog.Reader
		tables  *kube.TableReader
		// fedTables is set if tables received the previous chunk.
		fedTables bool
	)
	last, err := forEachChunk(r, s.pool, func(c *chunk) { s.matcher.matchChunk(file, parser, c) }, func(c *chunk) {
		if (c.hasSteps || c.formats != 0) && console == nil {
			console = joblog.NewReader(file.name, formats.List())
		}
		// The console is one chunk behind, because its formats are activated separately.
		if console != nil {
			console.Activate(c.formats, c.hasSteps)
			c.previous.feed(console)
		}
		// Tables repeat their markers, so the reader needs only the chunks around one.
		if c.hasTables && tables == nil {
			tables = kube.NewTableReader(s.newKubeOutput(file))
		}
		if c.hasTables && !fedTables {
			c.previous.feed(tables)
		}
		if fedTables = c.hasTables || c.previous != nil && c.previous.hasTables; fedTables {
			c.feed(tables)
		}
	})
	defer last.release()
	if console != nil {
		last.feed(console)
		file.report = console.Close()
	}
	if tables != nil {
		tables.Close()
	}
	// A tail stands for the failed step only if no file delimits one.
	if rank > 0 && last != nil && (file.report == nil || len(file.report.Steps) == 0) {
		s.tails.offer(file.name, rank, last)
	}
	file.addProblem(err, rank > 0 || console != nil)
}

// progressReader reports the bytes that it reads.
type progressReader struct {
	r      io.Reader
	report func(fileCount int, byteCount int64)
}

func (p *progressReader) Read(buf []byte) (int, error) {
	n, err := p.r.Read(buf)
	p.report(0, int64(n))
	return n, err
}
