// Package synthetic generates jobs and their files, for tests and benchmarks.
package synthetic

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Case is one test of a synthetic report. It passed unless it has a Failure.
type Case struct {
	Name, Failure string
	Duration      time.Duration
}

// JUnit returns a report of cases that ran one after another from start, which may be zero.
func JUnit(start time.Time, cases ...Case) string {
	var out strings.Builder
	out.WriteString(`<testsuite name="e2e"`)
	if !start.IsZero() {
		fmt.Fprintf(&out, ` timestamp="%s"`, start.Format(time.RFC3339))
	}
	out.WriteString(">\n")
	for _, c := range cases {
		fmt.Fprintf(&out, `<testcase classname="e2e" name="%s" time="%g">`, html.EscapeString(c.Name), cmp.Or(c.Duration, time.Second).Seconds())
		if c.Failure != "" {
			fmt.Fprintf(&out, "<failure>%s</failure>", html.EscapeString(c.Failure))
		}
		out.WriteString("</testcase>\n")
	}
	return out.String() + "</testsuite>\n"
}

// Source returns a job with files in memory, in the order of their names.
func Source(job ci.Job, files map[string]string) ci.Source {
	var list []ci.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		list = append(list, ci.File{Name: name, Size: int64(len(files[name])), Open: func(context.Context) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(files[name])), nil
		}})
	}
	return ci.Source{Job: job, Files: slices.Values(list)}
}

// TarGz returns an archive of the files.
func TarGz(files map[string]string) string {
	var out strings.Builder
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	// Writing to memory cannot fail.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = io.WriteString(archive, files[name])
	}
	_ = archive.Close()
	_ = compressed.Close()
	return out.String()
}

// Rules returns the rules of one file, with no built-in ones.
func Rules(t testing.TB, text string) *rules.Set {
	t.Helper()
	file, err := rules.Parse("rules.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return rules.NewSet(file.Rules, file.Milestones)
}
