// Package resultstest reads and merges in-memory files as the scanner does, for tests of result readers.
package resultstest

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/merge"
)

// Jobs with each conclusion.
var (
	FailedJob = ci.Job{Conclusion: ci.Failure}
	PassedJob = ci.Job{Conclusion: ci.Success}
)

// Files maps the names of a job's files to their content.
type Files map[string]string

// Lines joins lines, each with its line break.
func Lines(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

// Log returns a job whose only file is job.log.
func Log(lines ...string) Files { return Files{"job.log": Lines(lines...)} }

// Load returns the files that match the glob patterns, by base name.
func Load(t testing.TB, patterns ...string) Files {
	t.Helper()
	files := Files{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("no file matches %q (error: %v)", pattern, err)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files[filepath.Base(path)] = string(content)
		}
	}
	return files
}

// Read returns the files' reports and log tails. A console reader is active only in a log that holds one of its markers.
func (f Files) Read(job ci.Job) (reports []*results.Report, tails []joblog.Tail) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		content := []byte(f[name])
		if read := formats.Detect(name, content[:min(len(content), 64<<10)]); read != nil {
			reports = append(reports, read(name, bytes.NewReader(content)))
			continue
		}
		content = cilog.StripColors(content)
		reader := joblog.NewReader(name, formats.List())
		var active results.FormatSet
		for i, format := range formats.List() {
			if slices.ContainsFunc(format.Markers, func(marker string) bool { return bytes.Contains(content, []byte(marker)) }) {
				active |= 1 << i
			}
		}
		reader.Activate(active, true)
		reader.Feed(content, 1)
		reports = append(reports, reader.Close())
		if joblog.LogRank(name, job) > 0 {
			tails = append(tails, joblog.Tail{File: name, FirstLine: 1, Lines: content})
		}
	}
	return reports, tails
}

// Merge returns the summary of a job with these files.
func (f Files) Merge(job ci.Job) merge.Summary {
	reports, tails := f.Read(job)
	return merge.Merge(job, reports, tails)
}

// Outline returns a line for each test ("f class|name: message"), job failure
// ("job step@line: message") and problem ("lost file"), and the count of tests that did not run.
func Outline(summary merge.Summary) []string {
	var lines []string
	for _, test := range summary.Tests {
		line := fmt.Sprintf("%c %s|%s", test.Outcome, test.Class, test.Name)
		if test.FailureDetail != nil && test.FailureDetail.Folded {
			line += " (folded)"
		} else if test.FailureDetail != nil {
			line += ": " + test.FailureDetail.Message
		}
		lines = append(lines, line)
	}
	for _, failure := range summary.JobFailures {
		lines = append(lines, fmt.Sprintf("job %s@%d: %s", failure.Step, failure.At.Line, failure.Message))
	}
	for _, problem := range summary.Problems {
		lines = append(lines, map[bool]string{true: "lost ", false: "problem "}[problem.Lost]+problem.File)
	}
	if summary.NotRun > 0 {
		lines = append(lines, fmt.Sprint("not run ", summary.NotRun))
	}
	return lines
}

// Case is a job and the outline of its summary.
type Case struct {
	Job      ci.Job
	Files    Files
	Expected []string
}

// RunCases compares each case's outline with the expected one, in a subtest.
func RunCases(t *testing.T, cases map[string]Case) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.Expected, Outline(c.Files.Merge(c.Job))); diff != "" {
				t.Errorf("outline (-expected +actual):\n%s", diff)
			}
		})
	}
}

// CheckInvariants checks what must be true of a failed job whatever its files hold, for fuzz targets.
func CheckInvariants(t *testing.T, files Files) {
	t.Helper()
	summary := files.Merge(FailedJob)
	if diff := cmp.Diff(summary, files.Merge(FailedJob)); diff != "" {
		t.Fatalf("a second merge differs:\n%s", diff)
	}
	seen, hasFailure := map[ci.TestID]bool{}, len(summary.JobFailures) > 0
	for _, test := range summary.Tests {
		detail := test.FailureDetail
		if needsDetail := test.Outcome == ci.Failed || test.Outcome == ci.Flaky; needsDetail != (detail != nil) || test.Outcome == ci.Absent {
			t.Fatalf("test %q has outcome %q and failure detail %v", test.Name, test.Outcome, detail)
		}
		if test.Name == "" || seen[test.TestID] {
			t.Fatalf("test %+v is unnamed or listed twice", test.TestID)
		}
		seen[test.TestID] = true
		if detail != nil && !utf8.ValidString(detail.Message) {
			t.Fatalf("message %q is not UTF-8", detail.Message)
		}
		hasFailure = hasFailure || test.Outcome == ci.Failed && !detail.Folded
	}
	if !hasFailure {
		t.Fatal("a failed job has no failure")
	}
}

// JUnit returns a testsuite element with the given attributes, of cases written as "name" or "name=failure".
func JUnit(attributes string, cases ...string) string {
	var xml strings.Builder
	fmt.Fprintf(&xml, "<testsuite %s>\n", attributes)
	for _, c := range cases {
		name, failure, failed := strings.Cut(c, "=")
		fmt.Fprintf(&xml, `<testcase classname="e2e" name=%q time="10">`, name)
		if failed {
			fmt.Fprintf(&xml, "<failure>%s</failure>", failure)
		}
		xml.WriteString("</testcase>\n")
	}
	return xml.String() + "</testsuite>\n"
}
