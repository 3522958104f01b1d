package prow

import (
	"path"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/bucket"
)

// shouldDownload reports whether to download an object, and otherwise records the reason in job.
func (f *Fetcher) shouldDownload(job *ci.Job, object bucket.Object, resultsOnly bool) bool {
	name, settings := object.Name, f.options.Config
	switch {
	case name == startedFile, name == finishedFile, name == prowJobFile:
		return false
	case resultsOnly && !fetch.MayHoldResults(name):
		return settings.Includes(name)
	case name == job.Log:
		return true
	}
	return fetch.ShouldDownload(job, settings, name, object.Size, getBulkKind(name, object.Size))
}

// getBulkKind returns the kind of evidence-free file that name and size suggest, or "".
func getBulkKind(name string, size int64) string {
	if fetch.MayHoldResults(name) {
		return ""
	}
	// Prow drops ".gz" from the names that it uploads, and other uploaders do not.
	dir, base := path.Split(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	switch extension := path.Ext(base); extension {
	case ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webm", ".mp4", ".pdf":
		return "an image or a video"
	case ".pprof", ".prof", ".pcap":
		return "a profile or capture"
	case ".rpm", ".deb", ".iso", ".qcow2", ".whl":
		return "a build output"
	case ".tar", ".tgz", ".json", ".prom", "":
		// A metrics directory may also be a test suite's, so a small file in it is read.
		isLargeMetricsFile := path.Base(dir) == "metrics" && size > fetch.SmallArtifactBytes
		if isLargeMetricsFile || extension != ".json" && extension != "" && strings.HasPrefix(base, "prometheus") {
			return "a metrics dump"
		}
	}
	return ""
}
