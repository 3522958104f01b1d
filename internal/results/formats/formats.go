// Package formats lists the supported result formats, and selects the reader of a file.
package formats

import (
	"bytes"
	"io"
	"strings"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/unsupported"
)

// Detect returns the reader for the file that begins with head, or nil if it
// holds no results. The text must be decompressed UTF-8 without a BOM.
func Detect(file string, head []byte) results.FileReader {
	if read := detectSupported(file, head); read != nil {
		return read
	}
	// A report that was redirected from standard output may follow a banner, as npm's.
	if preamble := findPreamble(file, head); len(preamble) > 0 {
		if read := Detect(file, head[len(preamble):]); read != nil {
			return skipPreamble(read, len(preamble), bytes.Count(preamble, []byte("\n")))
		}
	}
	return unsupported.Detect(file, head)
}

func detectSupported(file string, head []byte) results.FileReader {
	formats := List()
	for _, format := range formats {
		if format.Detect == nil {
			continue
		}
		if read := format.Detect(file, head); read != nil {
			return func(file string, r io.Reader) *results.Report {
				report := read(file, r)
				joblog.ExtractOperatorSteps(report, formats)
				return report
			}
		}
	}
	return nil
}

// findPreamble returns the lines of a JSON file before the first that can start a report.
func findPreamble(file string, head []byte) []byte {
	if results.Extension(file) != ".json" {
		return nil
	}
	size := 0
	for line := range bytes.Lines(head) {
		if line[0] == '{' || line[0] == '[' && bytes.HasPrefix(line[1:], []byte("{")) || string(bytes.TrimSpace(line)) == "[" {
			return head[:size]
		}
		size += len(line)
	}
	return nil
}

// skipPreamble returns a reader that replaces the first size bytes with line breaks, so that lines keep their numbers.
func skipPreamble(read results.FileReader, size, lineCount int) results.FileReader {
	return func(file string, r io.Reader) *results.Report {
		_, _ = io.CopyN(io.Discard, r, int64(size)) // these bytes are in the head, which has been read
		return read(file, io.MultiReader(strings.NewReader(strings.Repeat("\n", lineCount)), r))
	}
}
