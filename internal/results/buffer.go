package results

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// A buffer is truncated once it has twice the size that it keeps.
const maxBufferBytes = 4 * messageEndBytes

// TextBuffer collects text of any length, with the line number that each line
// has in its file. It keeps the first and last 32 KiB. The zero value is empty.
type TextBuffer struct {
	text []byte
	// lines has an entry for each line break in text.
	lines []int32
	// lastLine is the number of the text after the last line break.
	lastLine int32
	// headEnd is the offset of the ellipsis, or 0 if nothing has been removed.
	headEnd int
}

// Write appends text, all of which is on the given line of the file, even if it holds decoded line breaks.
func (b *TextBuffer) Write(text []byte, line int) {
	b.reserveSpace(len(text))
	b.text, b.lastLine = append(b.text, text...), int32(line)
	for range bytes.Count(text, []byte("\n")) {
		b.lines = append(b.lines, b.lastLine)
	}
	b.truncateAbove(maxBufferBytes)
}

// WriteLine appends one line, given without its line break. It returns the change in Len, for Report.Charge.
func (b *TextBuffer) WriteLine(text string, line int) (growth int) {
	before := len(b.text)
	b.reserveSpace(len(text) + 1)
	b.text, b.lastLine = append(append(b.text, text...), '\n'), int32(line)
	for range 1 + strings.Count(text, "\n") {
		b.lines = append(b.lines, b.lastLine)
	}
	b.truncateAbove(maxBufferBytes)
	return len(b.text) - before
}

// reserveSpace doubles a full buffer. append would grow it by a quarter, and copy its text five times over.
func (b *TextBuffer) reserveSpace(size int) {
	if length := len(b.text); cap(b.text)-length < size {
		b.text = append(make([]byte, 0, min(2*length, maxBufferBytes)+size), b.text...)
	}
}

// truncateAbove replaces the middle of the text with an ellipsis if the text is longer than size.
func (b *TextBuffer) truncateAbove(size int) {
	if len(b.text) <= size {
		return
	}
	headEnd, tailStart := findCuts(b.text, messageEndBytes)
	headEnd = cmp.Or(b.headEnd, headEnd)
	b.headEnd = headEnd
	headBreaks, tailBreaks := bytes.Count(b.text[:headEnd], []byte("\n")), bytes.Count(b.text[tailStart:], []byte("\n"))
	cutLine := b.lastLine
	if headBreaks < len(b.lines) {
		cutLine = b.lines[headBreaks]
	}
	b.lines = slices.Replace(b.lines, headBreaks, len(b.lines)-tailBreaks, cutLine, 0)
	b.text = slices.Replace(b.text, headEnd, tailStart, []byte(ellipsis)...)
}

// Reset empties the buffer and keeps its memory.
func (b *TextBuffer) Reset() { b.text, b.lines, b.headEnd = b.text[:0], b.lines[:0], 0 }

// Len returns the number of bytes held.
func (b *TextBuffer) Len() int { return len(b.text) }

// Bytes returns the text as written. It is valid until the next change.
func (b *TextBuffer) Bytes() []byte { return b.text }

// String returns the text as CleanText does.
func (b *TextBuffer) String() string { return b.Passage("").Text }

// Passage returns the text as CleanText does, with the origin of its lines in the given file.
func (b *TextBuffer) Passage(file string) ci.Passage {
	if len(b.text) == 0 {
		return ci.Passage{}
	}
	b.truncateAbove(2*messageEndBytes + 2*len(ellipsis))
	text, skippedLines := trimBlankLines(sanitize(string(b.text)))
	return ci.Passage{File: file, Text: text, Lines: slices.Concat(b.lines[min(skippedLines, len(b.lines)):], []int32{b.lastLine})}
}
