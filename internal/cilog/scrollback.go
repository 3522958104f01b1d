package cilog

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	// Scripts dump this much cluster state between an error and their exit.
	scrollbackBytes = 512 << 10
	// Lines are counted too, or blank ones would fill memory.
	scrollbackLines = 8 << 10
	// A longer line is data, and its start is enough.
	maxLineBytes = 8 << 10
)

// Line is a line of a log, without framing.
type Line struct {
	Text string
	// Number starts at 1. It is 0 for a line that is not in the log.
	Number int
}

// JoinLines returns a copy of the lines' texts, with a line break between each two.
func JoinLines(lines []Line) string {
	size := len(lines)
	for _, line := range lines {
		size += len(line.Text)
	}
	var text strings.Builder
	text.Grow(size)
	for index, line := range lines {
		if index > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(line.Text)
	}
	return text.String()
}

// Scrollback keeps the last lines that it was given, in bounded memory.
type Scrollback struct {
	text    []byte
	entries []scrollbackEntry
	// lines is the buffer of ViewLines.
	lines []Line
}

type scrollbackEntry struct{ length, number int }

// Add appends a line that has no line break.
func (s *Scrollback) Add(line []byte, number int) {
	if len(s.text) > 2*scrollbackBytes || len(s.entries) > 2*scrollbackLines {
		s.trim()
	}
	line = line[:min(len(line), maxLineBytes)]
	start, end := len(s.text), len(s.text)+len(line)+1
	if end > cap(s.text) {
		// append grows a large slice by a quarter, which would copy it many times.
		s.text = slices.Grow(s.text, end)
	}
	s.text = s.text[:end]
	s.text[start+copy(s.text[start:], line)] = '\n'
	s.entries = append(s.entries, scrollbackEntry{end - start, number})
}

// trim drops the oldest lines until the rest is within the limits.
func (s *Scrollback) trim() {
	lineCount, byteCount := 0, 0
	for len(s.text)-byteCount > scrollbackBytes || len(s.entries)-lineCount > scrollbackLines {
		byteCount += s.entries[lineCount].length
		lineCount++
	}
	s.text, s.entries = slices.Delete(s.text, 0, byteCount), slices.Delete(s.entries, 0, lineCount)
}

// Bytes returns the lines that are held. It is valid until the next change.
func (s *Scrollback) Bytes() []byte { return s.text }

// Reset removes all lines and keeps the memory.
func (s *Scrollback) Reset() { s.text, s.entries = s.text[:0], s.entries[:0] }

// ViewLines returns the lines that are held. They share its memory, and are valid until the next change.
func (s *Scrollback) ViewLines() []Line {
	s.trim()
	text, isValid := viewText(s.text), utf8.Valid(s.text)
	s.lines = slices.Grow(s.lines[:0], len(s.entries))[:len(s.entries)]
	for index, entry := range s.entries {
		if s.lines[index], text = (Line{text[:entry.length-1], entry.number}), text[entry.length:]; !isValid {
			s.lines[index].Text = strings.ToValidUTF8(s.lines[index].Text, "\uFFFD")
		}
	}
	return s.lines
}

func cloneLines(lines []Line) []Line {
	lines, text := slices.Clone(lines), JoinLines(lines)
	for index := range lines {
		length := len(lines[index].Text)
		lines[index].Text, text = text[:length], text[min(length+1, len(text)):]
	}
	return lines
}

// viewText returns a string that is valid until text changes.
func viewText(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
