// Package results defines what a reader of test results produces, and holds the
// code that all readers share. Each subpackage reads one family of formats,
// package formats lists them, and package merge combines a job's reports.
package results

import (
	"io"
	"path"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/cilog"
)

// Format is one family of result files, of console output, or of both.
type Format struct {
	// Detect returns the reader for the file that begins with head, or nil if the
	// file has another format. The text is decompressed UTF-8 without a BOM.
	// Detect is nil if the family has no result files.
	Detect func(file string, head []byte) FileReader
	// Markers are case-sensitive literals of at least pattern.MinLiteral bytes.
	// Console output of this family contains one at or near its start. They should
	// be rare in other logs, because each occurrence activates the reader.
	Markers []string
	// NewConsoleReader returns a reader that adds to report. It is nil if the
	// family has no console output.
	NewConsoleReader func(report *Report) ConsoleReader
}

// FileReader reads one result file. What it cannot read becomes a problem of the report.
type FileReader func(file string, r io.Reader) *Report

// ConsoleReader reads one runner's output in a log. It receives the lines from
// at least 64 KiB before one of its markers until the next call of Flush, except
// those that another reader consumed, so it must ignore unrelated lines. If it consumes
// none within 64 KiB after the marker, it may be flushed there.
type ConsoleReader interface {
	// ReadLine reports whether it consumed the line, which no other reader then
	// receives. The reader that consumed a line is the first to receive the next.
	ReadLine(line Line) (consumed bool)
	// Flush ends any run in progress, because a CI step or the log has ended. The
	// time is zero if unknown. Lines of a later step may follow.
	Flush(end time.Time)
}

// Line is a log line as its program printed it: without colours, CI prefixes or
// trailing spaces.
type Line struct {
	// Text may be a substring of a large block, so a reader clones what it keeps.
	// CleanName, CleanText and TextBuffer do that.
	Text   string
	Number int
	// Timestamp is the log's latest timestamp, unparsed. It is valid until the next line.
	Timestamp []byte
}

// Time is zero unless the log has timestamps.
func (l Line) Time() time.Time { return cilog.Time(l.Timestamp) }

// Reject returns a reader that records a file's results as lost, for the given reason.
func Reject(reason string) FileReader {
	return func(file string, _ io.Reader) *Report {
		report := &Report{File: file}
		report.RecordLoss("%s", reason)
		return report
	}
}

// Extension returns a file name's extension in lower case, ignoring any for compression.
func Extension(file string) string {
	for {
		switch extension := strings.ToLower(path.Ext(file)); extension {
		case ".gz", ".zst", ".xz", ".bz2", ".br", ".lz4", ".lz", ".lzma", ".lzo", ".sz", ".z":
			file = file[:len(file)-len(extension)]
		default:
			return extension
		}
	}
}
