package scan

import (
	"context"
	"path"
	"slices"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
	"github.com/flakesift/flakesift/internal/results"
)

// Records calls emit for every record that rules would see in a source: each
// file's log entries in order, then each distinct event and container state. The
// record is reused after the call, but a copy of it may be kept.
func Records(ctx context.Context, source ci.Source, emit func(*ci.Record)) []ci.Problem {
	l := &recordLister{job: source.Job, manifests: map[string]ci.Job{}}
	if source.Loose {
		// A first walk reads only the manifests inside archives, which give the logs their
		// year. A file without a size is a pipe, which can be read only once.
		rereadable := source
		rereadable.Files = slices.Values(slices.DeleteFunc(slices.Collect(source.Files), func(file ci.File) bool { return file.Size == 0 }))
		walkSource(ctx, rereadable, nil, l)
	}
	l.emit, l.problems = emit, nil
	walkSource(ctx, source, nil, l)
	for _, rec := range kube.Deduplicate(l.deferred, func(rec *ci.Record) *ci.Record { return rec }) {
		l.emitRecord(rec)
	}
	return deduplicateProblems(slices.Concat(source.Job.Problems, l.problems))
}

// recordLister reads one source's files in order.
type recordLister struct {
	job ci.Job
	// emit is nil during the walk that reads only manifests.
	emit      func(*ci.Record)
	manifests map[string]ci.Job // by directory
	// deferred are the records that another file may repeat.
	deferred []*ci.Record
	problems []ci.Problem
}

func (l *recordLister) visitManifest(entry archive.Entry) {
	if facts, err := ci.ReadManifest(entry); err == nil {
		l.manifests[path.Dir(entry.Name)] = facts
	}
}

func (l *recordLister) visitResults(archive.Entry, results.FileReader) {}

func (l *recordLister) visitUnreadable(name string, err error) {
	if err != nil {
		l.problems = append(l.problems, ci.Problem{File: name, Message: err.Error()})
	}
}

func (l *recordLister) visitResources(entry archive.Entry, read kube.Reader) {
	if l.emit != nil {
		l.visitUnreadable(entry.Name, read(entry, kube.Output{File: entry.Name, Emit: l.addRecord}))
	}
}

func (l *recordLister) visitLog(entry archive.Entry, _ int) {
	if l.emit == nil {
		return
	}
	parser, tables := logs.NewParser(entry.Name), kube.NewTableReader(kube.Output{File: entry.Name, Emit: l.addRecord})
	defer tables.Close()
	last, err := forEachChunk(entry, nil, func(c *chunk) {
		var rec ci.Record
		for cursor := newCursor(c); cursor.next(); {
			if raw := cursor.getEntry(); len(raw) > 0 {
				rec.Line = cursor.getLine()
				parser.Parse(string(raw), &rec)
				l.emitRecord(&rec)
			}
		}
	}, func(c *chunk) { c.feed(tables) })
	last.release()
	l.visitUnreadable(entry.Name, err)
}

func (l *recordLister) addRecord(rec *ci.Record) {
	if rec.Kind == ci.Log {
		l.emitRecord(rec)
	} else {
		l.deferred = append(l.deferred, new(*rec))
	}
}

func (l *recordLister) emitRecord(rec *ci.Record) {
	window := l.job.Window()
	if packed, found := findByAncestor(l.manifests, rec.File); found {
		window = packed.Window()
	}
	timestamp.CompleteRecord(rec, window)
	l.emit(rec)
}
