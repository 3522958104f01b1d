package kube

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flakesift/flakesift/internal/cilog"
)

const (
	sourceBuffer = 32 << 10
	escape       = 0x1b
	// maxColorBytes holds a sequence that sets both colours by red, green and blue.
	maxColorBytes = 48
	// maxLineBytes is ten times the largest object that etcd stores.
	maxLineBytes = 16 << 20
)

var errLongLine = fmt.Errorf("a line or value exceeds the limit of %d MiB", maxLineBytes>>20)

// source is a buffered reader that removes colours, knows its line number, and
// can seek backwards within the bytes that it last returned.
type source struct {
	r              io.Reader
	buf            []byte
	pos            int // the next unread byte of buf
	counted        int // buf[:counted] is included in breaks
	lineBreakCount int
	err            error
}

func newSource(r io.Reader) *source { return &source{r: r, buf: make([]byte, 0, sourceBuffer)} }

// lineAt returns the line of buf[pos]. Calls must not go backwards.
func (s *source) lineAt(pos int) int {
	if pos > s.counted {
		s.lineBreakCount += bytes.Count(s.buf[s.counted:pos], newline)
		s.counted = pos
	}
	return s.lineBreakCount + 1
}

func (s *source) line() int { return s.lineAt(s.pos) }

// fill drops what was read and reports whether it could add more.
func (s *source) fill() bool {
	if s.err != nil {
		return false
	}
	s.line()
	s.buf = s.buf[:copy(s.buf, s.buf[s.pos:])]
	s.pos, s.counted = 0, 0
	kept := len(s.buf)
	if kept >= maxLineBytes {
		s.err = errLongLine
		return false
	}
	s.buf = slices.Grow(s.buf, kept)
	for len(s.buf) < cap(s.buf) && s.err == nil {
		var n int
		n, s.err = s.r.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
	}
	for limit := len(s.buf) + maxColorBytes; s.err == nil && len(s.buf) < limit && endsInsideColor(s.buf); {
		var next [1]byte
		var n int
		n, s.err = s.r.Read(next[:])
		s.buf = append(s.buf, next[:n]...)
	}
	added := s.buf[kept:]
	s.buf = append(s.buf[:kept], cilog.StripColors(added)...)
	return len(added) > 0
}

func endsInsideColor(text []byte) bool {
	tail := text[max(len(text)-maxColorBytes, 0):]
	return bytes.LastIndexByte(tail, escape) > bytes.LastIndexByte(tail, 'm')
}

func (s *source) Read(p []byte) (int, error) {
	if len(s.peek(1)) == 0 {
		return 0, s.err
	}
	n := copy(p, s.buf[s.pos:])
	s.pos += n
	return n, nil
}

// peek returns the unread bytes: at least n, unless the input ends first.
func (s *source) peek(n int) []byte {
	for len(s.buf)-s.pos < n {
		if !s.fill() {
			break
		}
	}
	return s.buf[s.pos:]
}

// peekLine returns the next line with its break, or nothing at the end. It is
// valid until the source next reads.
func (s *source) peekLine() []byte {
	for {
		if n := bytes.IndexByte(s.buf[s.pos:], '\n'); n >= 0 {
			return s.buf[s.pos : s.pos+n+1]
		}
		if !s.fill() {
			return s.buf[s.pos:]
		}
	}
}

// getError returns the read error, if any, or else parseError.
func (s *source) getError(parseError error) error {
	if s.err != nil && !errors.Is(s.err, io.EOF) {
		return fmt.Errorf("line %d: %w", s.line(), s.err)
	}
	return parseError
}

func newTruncationError(line int, what string) error {
	return fmt.Errorf("line %d: unexpected end of file inside %s; the file is truncated", line, what)
}
