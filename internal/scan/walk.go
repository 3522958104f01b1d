package scan

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/ownreport"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// fileVisitor receives a source's files by their format. Each reader is valid during the call.
type fileVisitor interface {
	visitManifest(entry archive.Entry)
	visitResults(entry archive.Entry, read results.FileReader)
	visitResources(entry archive.Entry, read kube.Reader)
	visitLog(entry archive.Entry, rank int)
	// visitUnreadable receives a file that could not be opened, unpacked or decoded.
	visitUnreadable(name string, err error)
}

// walkSource passes each file of a source to visitor: in parallel, or in order if pool is nil.
func walkSource(ctx context.Context, source ci.Source, pool *archive.Pool, visitor fileVisitor) {
	archive.Walker{
		Limits: archive.DefaultLimits(),
		Pool:   pool,
		Visit:  func(entry archive.Entry) { dispatchEntry(entry.Decode(), source, visitor) },
		Fail:   visitor.visitUnreadable,
	}.Walk(ctx, source.Files)
}

// dispatchEntry recognises a decoded entry by its content.
func dispatchEntry(entry archive.Entry, source ci.Source, visitor fileVisitor) {
	if ownreport.Matches(entry.Head) {
		return
	}
	if isManifest(entry, source) {
		visitor.visitManifest(entry)
		return
	}
	if format := entry.GetUnsupportedFormat(); format != "" {
		visitor.visitUnreadable(entry.Name, fmt.Errorf("the %s format is not supported; use zip, tar, gzip, bzip2, xz or zstd", format))
		return
	}
	if read := formats.Detect(entry.Name, entry.Head); read != nil {
		visitor.visitResults(entry, read)
		return
	}
	if entry.IsBinary() {
		if slices.Contains(textExtensions, results.Extension(entry.Name)) || entry.Name == source.Job.Log {
			visitor.visitUnreadable(entry.Name, errors.New("the content is binary, expected UTF-8, or UTF-16 with a byte order mark"))
		}
		return
	}
	rank := joblog.LogRank(getNameInJob(entry, source), source.Job)
	// A job's log may begin with the manifests that it applied, or with a resource that it printed.
	isJobLog := entry.Name == source.Job.Log || rank >= joblog.RankJobLog && source.Job.Conclusion != ""
	if read := kube.Detect(entry.Head); read != nil && !isJobLog {
		visitor.visitResources(entry, read)
	} else if rank > 0 || !kube.IsManifest(entry.Head) {
		visitor.visitLog(entry, rank)
	}
}

// textExtensions are those of files that may hold test results or a job's output.
var textExtensions = []string{".log", ".txt", ".json", ".jsonl", ".ndjson", ".xml", ".trx", ".tap"}

// isManifest reports whether the entry gives a packed job's facts. Deeper inside,
// or in a job that has facts already, such a file is only an artifact.
func isManifest(entry archive.Entry, source ci.Source) bool {
	return source.Loose && entry.Archives <= 1 && path.Base(entry.Name) == ci.ManifestName
}

// getNameInJob returns an entry's name without the archive or the directory that is its job.
func getNameInJob(entry archive.Entry, source ci.Source) string {
	if _, name, nested := strings.Cut(entry.Name, "/"); nested && source.Tasks != nil {
		return name
	}
	if source.Loose && entry.Archives > 0 {
		return strings.TrimPrefix(entry.Name, entry.Top+"/")
	}
	return entry.Name
}
