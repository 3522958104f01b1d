package scan

import (
	"bytes"

	"github.com/flakesift/flakesift/internal/evidence/logs"
)

// cursor moves forward through the entries of a chunk.
type cursor struct {
	lines []byte
	// The current entry is lines[start:end], and the next begins at nextStart.
	start, end, nextStart int
	// line is the number of the line at the offset countedTo.
	line, countedTo int
}

func newCursor(c *chunk) cursor { return cursor{lines: c.lines, line: c.firstLine} }

// next moves to the next entry, if there is one.
func (c *cursor) next() bool { return c.moveTo(c.nextStart) }

// moveTo moves to the entry that holds offset, or to the next entry if offset is before it.
func (c *cursor) moveTo(offset int) bool {
	if offset = max(offset, c.nextStart); offset >= len(c.lines) {
		return false
	}
	start, end := logs.FindEntry(c.lines, offset)
	c.start = max(start, c.nextStart)
	c.end = max(end, c.start)
	if c.end < len(c.lines) && c.lines[c.end] == '\n' {
		c.nextStart = c.end + 1
	} else {
		line, _, _ := bytes.Cut(c.lines[c.end:], newline)
		c.nextStart = min(c.end+len(line)+1, len(c.lines))
	}
	return true
}

// getLine returns the number of the current entry's first line.
func (c *cursor) getLine() int {
	c.line += bytes.Count(c.lines[c.countedTo:c.start], newline)
	c.countedTo = c.start
	return c.line
}

// getEntry returns the current entry, with LF line breaks.
func (c *cursor) getEntry() []byte {
	entry := c.lines[c.start:c.end]
	if bytes.IndexByte(entry, '\r') >= 0 {
		return bytes.ReplaceAll(entry, []byte("\r\n"), newline)
	}
	return entry
}
