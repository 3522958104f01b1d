package xmlscan

import (
	"bytes"
	"strconv"
	"unicode/utf8"
)

// Real tags have a dozen attributes. Those past the limit are not kept.
const maxAttrs = 256

func isNameStart(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b == '_' || b >= utf8.RuneSelf
}

// endsName holds the bytes that cannot be part of a name.
var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '<': true, '>': true, '/': true, '=': true}

func nameEnd(tag []byte, i int) int {
	for i < len(tag) && !endsName[tag[i]] {
		i++
	}
	return i
}

func skipSpace(tag []byte, i int) int {
	for i < len(tag) && tag[i] <= ' ' {
		i++
	}
	return i
}

// scanTag measures the tag that begins rest, and notes its name and attributes.
func (s *Scanner) scanTag(rest []byte) (kind Kind, size int) {
	kind, from := Start, len("<")
	if rest[1] == '/' {
		kind, from = End, len("</")
	}
	i := nameEnd(rest, from)
	s.tagStart, s.name, s.attrs = s.start, newSpan(from+bytes.IndexByte(rest[from:i], ':')+1, i), s.attrs[:0]
	var key span
	for i = skipSpace(rest, i); i < len(rest); i = skipSpace(rest, i) {
		switch rest[i] {
		case '>':
			s.selfClosing = kind == Start && rest[i-1] == '/'
			return kind, i + 1
		case '<':
			return s.strayBracket()
		case '/':
			i++
		case '=':
			i = skipSpace(rest, i+1)
			if i == len(rest) || rest[i] != '"' && rest[i] != '\'' {
				continue
			}
			length := bytes.IndexByte(rest[i+1:], rest[i])
			if length < 0 {
				return 0, 0
			}
			if len(s.attrs) < maxAttrs {
				s.attrs = append(s.attrs, attr{key, newSpan(i+1, i+1+length)})
			}
			i += length + len(`""`)
		default:
			end := nameEnd(rest, i)
			key, i = newSpan(i, end), end
		}
	}
	return 0, 0
}

// decode replaces references. An ampersand that begins none stays as it is.
func (s *Scanner) decode(text []byte) []byte {
	amp := bytes.IndexByte(text, '&')
	if amp < 0 {
		return text
	}
	out := s.decoded[:0]
	for ; amp >= 0; amp = bytes.IndexByte(text, '&') {
		char, size := reference(text[amp:min(len(text), amp+maxReference)])
		out = utf8.AppendRune(append(out, text[:amp]...), char)
		text = text[amp+size:]
	}
	out = append(out, text...)
	s.decoded = out
	return out
}

func reference(text []byte) (char rune, size int) {
	name, _, closed := bytes.Cut(text[1:], []byte(";"))
	if !closed {
		return '&', 1
	}
	size = len(name) + len("&;")
	switch string(name) {
	case "lt":
		return '<', size
	case "gt":
		return '>', size
	case "amp":
		return '&', size
	case "quot":
		return '"', size
	case "apos":
		return '\'', size
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	if !numeric || err != nil {
		return '&', 1
	}
	return rune(code), size
}
