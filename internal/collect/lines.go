package collect

import (
	"bytes"
	"strings"
	"time"
)

// maxLineBytes is the length at which a line without a break is written in parts.
const maxLineBytes = 1 << 20

// lineWriter splits a stream into lines, and appends them, formatted, to a file.
// Its Write never fails. It is not safe for concurrent use.
type lineWriter struct {
	file *appendFile
	now  func() time.Time
	// appendLine appends the output for a line, which has no line break, to buffer.
	appendLine func(buffer []byte, line string, started time.Time) []byte

	pending []byte
	started time.Time // when the first byte of pending arrived
	buffer  []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	now := w.now()
	w.buffer = w.buffer[:0]
	for line := range bytes.Lines(data) {
		if len(w.pending) == 0 {
			w.started = now
		}
		if w.pending = append(w.pending, line...); line[len(line)-1] == '\n' || len(w.pending) >= maxLineBytes {
			w.finishLine()
		}
	}
	w.file.writeLines(w.buffer)
	return len(data), nil
}

func (w *lineWriter) finishLine() {
	w.buffer = w.appendLine(w.buffer, strings.TrimRight(string(w.pending), "\r\n"), w.started)
	w.pending = w.pending[:0]
}

// flush writes a final line that has no line break.
func (w *lineWriter) flush() {
	if w.buffer = w.buffer[:0]; len(w.pending) > 0 {
		w.finishLine()
		w.file.writeLines(w.buffer)
	}
}

// timestampLayout is RFC 3339 with a fixed width.
const timestampLayout = "2006-01-02T15:04:05.000000Z"

func appendLogLine(buffer []byte, at time.Time, text string) []byte {
	buffer = append(at.UTC().AppendFormat(buffer, timestampLayout), ' ')
	return append(append(buffer, text...), '\n')
}

// newJobLogWriter returns a writer for one of the command's streams. A line gets
// the time of its first byte, because test runners print a test's name when it
// starts and complete the line when it ends.
func newJobLogWriter(file *appendFile, now func() time.Time) *lineWriter {
	stream := file.output.redactor.NewStream()
	return &lineWriter{file: file, now: now, appendLine: func(buffer []byte, line string, started time.Time) []byte {
		return appendLogLine(buffer, started, stream.Text(line))
	}}
}
