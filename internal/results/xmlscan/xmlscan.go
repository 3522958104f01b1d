// Package xmlscan splits XML into tags and text, in flat memory. It accepts what
// test runners write and XML forbids: control characters, invalid UTF-8, bare
// ampersands and stray angle brackets. It checks no structure and expands no
// entity that a document defines.
package xmlscan

import (
	"bytes"
	"errors"
	"io"
	"iter"
)

const (
	bufferSize = 64 << 10
	// A tag is held whole, and pytest puts entire assertion messages in an attribute.
	maxTag = 32 << 20
	// No character reference is longer.
	maxReference = len("&#x0010FFFF;")

	cdataOpen = "<![CDATA["
)

var errLongTag = errors.New("tag size exceeds the limit of 32 MiB")

// Kind says what a token is.
type Kind int

// The kinds of token. An empty element gives a Start and then an End. One
// stretch of text may come as several tokens.
const (
	Start Kind = iota + 1
	End
	Text
)

// Scanner reads tokens. What its methods return is valid until the next call of Next.
type Scanner struct {
	r   io.Reader
	err error // of the last read
	buf []byte
	// The token is buf[start:pos].
	start, pos int
	// line is the number of the line that holds buf[counted].
	line, counted int

	// name and attrs are relative to tagStart, the offset of the last tag in buf.
	tagStart int
	name     span
	attrs    []attr
	// closer ends the CDATA section, comment or instruction that is open.
	closer      string
	literal     bool // the text token holds no references
	selfClosing bool
	decoded     []byte
}

// span is a part of the token. A slice would cost a write barrier for each name and value.
type span struct{ start, end int32 }

func newSpan(start, end int) span { return span{int32(start), int32(end)} }

func (s *Scanner) slice(part span) []byte {
	return s.buf[s.tagStart+int(part.start) : s.tagStart+int(part.end)]
}

type attr struct{ name, value span }

// New returns a scanner of r, which must yield UTF-8.
func New(r io.Reader) *Scanner {
	return &Scanner{r: r, buf: make([]byte, 0, bufferSize), line: 1}
}

// Next moves to the next token. It returns io.EOF at the end, and
// io.ErrUnexpectedEOF if that falls inside markup.
func (s *Scanner) Next() (Kind, error) {
	if s.selfClosing {
		s.selfClosing, s.start = false, s.pos
		return End, nil
	}
	for {
		s.start = s.pos
		kind, size := s.scan(s.buf[s.pos:])
		s.pos += size
		switch {
		case kind != 0:
			return kind, nil
		case size > 0:
		case s.err == nil:
			s.fill()
		case errors.Is(s.err, io.EOF) && (s.closer != "" || s.pos < len(s.buf)):
			return 0, io.ErrUnexpectedEOF
		default:
			return 0, s.err
		}
	}
}

// scan measures the token that begins rest. A size of 0 asks for more input,
// and a kind of 0 marks bytes to pass over.
func (s *Scanner) scan(rest []byte) (kind Kind, size int) {
	switch {
	case len(rest) == 0:
		return 0, 0
	case s.closer != "":
		return s.scanSection(rest)
	case rest[0] != '<':
		return s.scanText(rest)
	case len(rest) < len(cdataOpen) && s.err == nil, len(rest) == 1:
		return 0, 0
	case rest[1] == '/' || isNameStart(rest[1]):
		return s.scanTag(rest)
	case bytes.HasPrefix(rest, []byte(cdataOpen)):
		s.closer, s.literal = "]]>", true
		return 0, len(cdataOpen)
	case bytes.HasPrefix(rest, []byte("<!--")):
		s.closer, s.literal = "-->", false
		return 0, len("<!--")
	case rest[1] == '?' || rest[1] == '!':
		s.closer, s.literal = ">", false
		return 0, len("<?")
	}
	return s.strayBracket()
}

func (s *Scanner) strayBracket() (Kind, int) {
	s.literal = true
	return Text, 1
}

func (s *Scanner) scanSection(rest []byte) (kind Kind, size int) {
	size = bytes.Index(rest, []byte(s.closer))
	switch {
	case size == 0:
		size, s.closer = len(s.closer), ""
		return 0, size
	case size < 0 && s.err == nil:
		size = max(0, len(rest)-len(s.closer))
	case size < 0:
		size = len(rest)
	}
	if s.literal && size > 0 {
		return Text, size
	}
	return 0, size
}

func (s *Scanner) scanText(rest []byte) (kind Kind, size int) {
	s.literal = false
	if size = bytes.IndexByte(rest, '<'); size >= 0 {
		return Text, size
	}
	size = len(rest)
	// A reference must not be split between two tokens.
	from := max(0, size-maxReference)
	if amp := bytes.LastIndexByte(rest[from:], '&'); amp >= 0 && s.err == nil {
		size = from + amp
	}
	if size == 0 {
		return 0, 0
	}
	return Text, size
}

// fill drops what was consumed, and reads until the buffer is full, so that a
// long tag is not rescanned for every small read.
func (s *Scanner) fill() {
	s.Line()
	kept := s.buf[s.pos:]
	if len(kept) == cap(s.buf) {
		if len(kept) >= maxTag {
			s.err = errLongTag
			return
		}
		s.buf = make([]byte, 0, 2*len(kept))
	}
	s.buf = append(s.buf[:0], kept...)
	s.start, s.pos, s.counted = 0, 0, 0
	for len(s.buf) < cap(s.buf) && s.err == nil {
		var n int
		n, s.err = s.r.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
	}
}

// Line is the line on which the token begins.
func (s *Scanner) Line() int {
	s.line += bytes.Count(s.buf[s.counted:s.start], []byte("\n"))
	s.counted = s.start
	return s.line
}

// Name is the name of a Start or End tag, without its namespace prefix.
func (s *Scanner) Name() []byte { return s.slice(s.name) }

// Raw is the token as written.
func (s *Scanner) Raw() []byte { return s.buf[s.start:s.pos] }

// Text is the content of a Text token. It is valid until the next call of Text or Attr.
func (s *Scanner) Text() []byte {
	if s.literal {
		return s.Raw()
	}
	return s.decode(s.Raw())
}

// TextLines yields the content of a Text token, split at the file's line breaks, with each part's line.
func (s *Scanner) TextLines() iter.Seq2[[]byte, int] {
	return s.splitLines(s.Raw(), s.Line(), s.literal)
}

// AttrLines is TextLines for the value of a Start tag's attribute.
func (s *Scanner) AttrLines(name string) iter.Seq2[[]byte, int] {
	for _, a := range s.attrs {
		if string(s.slice(a.name)) == name {
			return s.splitLines(s.slice(a.value), s.Line()+bytes.Count(s.Raw()[:a.value.start], []byte("\n")), false)
		}
	}
	return s.splitLines(nil, 0, true)
}

func (s *Scanner) splitLines(raw []byte, line int, literal bool) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		for text := range bytes.Lines(raw) {
			if !literal {
				text = s.decode(text)
			}
			if !yield(text, line) {
				return
			}
			line++
		}
	}
}

// RootElement returns the name of the first element in head, or "" if head has no whole start tag.
func RootElement(head []byte) string {
	scanner := &Scanner{buf: head, err: io.EOF}
	for {
		kind, err := scanner.Next()
		if err != nil {
			return ""
		}
		if kind == Start {
			return string(scanner.Name())
		}
	}
}

// Attr is the value of a Start tag's attribute, or nil. It is valid until the next call of Text or Attr.
func (s *Scanner) Attr(name string) []byte {
	for _, a := range s.attrs {
		if int(a.name.end-a.name.start) == len(name) && string(s.slice(a.name)) == name {
			return s.decode(s.slice(a.value))
		}
	}
	return nil
}

// Attrs yields the name and value of each attribute of a Start tag. A value is valid until the next one.
func (s *Scanner) Attrs() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for _, a := range s.attrs {
			if !yield(s.slice(a.name), s.decode(s.slice(a.value))) {
				return
			}
		}
	}
}
