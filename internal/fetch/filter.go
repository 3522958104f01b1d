package fetch

import (
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
)

// SmallArtifactBytes is the size up to which an archive is downloaded whatever its name suggests.
const SmallArtifactBytes = 10e6

// MayHoldResults reports whether a file's name suggests test results.
func MayHoldResults(name string) bool {
	base := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".gz")
	switch path.Ext(base) {
	case ".xml":
		return true
	case ".json", ".jsonl", ".ndjson", ".out", ".zip", ".tar", ".tgz":
		return slices.ContainsFunc([]string{"junit", "result", "report", "test", "ginkgo"}, func(word string) bool {
			return strings.Contains(base, word)
		})
	}
	return false
}

// ShouldDownload reports whether to download a file, and otherwise records the reason in job. builtin is
// the fetcher's own reason to skip it, or "". Results that are skipped only for their size are
// Lost.
func ShouldDownload(job *ci.Job, settings config.Fetch, name string, size int64, builtin string) bool {
	reason := settings.Skip(name, size, builtin)
	switch {
	case reason == "":
		return true
	case MayHoldResults(name) && settings.Skip(name, 0, builtin) == "":
		job.Problems = append(job.Problems, ci.Problem{File: name, Message: reason + ": raise fetch.max_artifact_mb to read it", Lost: true})
	default:
		job.Ignored = append(job.Ignored, ci.Problem{File: name, Message: reason})
	}
	return false
}
