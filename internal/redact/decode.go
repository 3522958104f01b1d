package redact

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// escape is one decoded escape sequence.
type escape struct {
	source span
	// decoded is its range in the decoded text: one byte, or none for a colour code.
	decoded span
}

// decodedText is a text with one level of escape sequences decoded.
type decodedText struct {
	text    string
	escapes []escape
}

// scanDecodedText runs every detector on the decoded text, so that none needs to know about escaping.
func (s *scanner) scanDecodedText() {
	decoded := decodeEscapes(s.text)
	if len(decoded.escapes) == 0 {
		return
	}
	result := s.redactor.scan(decoded.text, s.depth+1)
	for _, found := range result.spans {
		s.spans = append(s.spans, decoded.mapToSource(found))
	}
	for _, found := range result.pending {
		if found.start < found.end {
			s.pending = append(s.pending, decoded.mapToSource(found))
		}
	}
}

// escapeIntroducers are the bytes that can start an escape sequence.
const escapeIntroducers = "\\%&\x1b"

// introducerFinder reads each byte of text once for each of escapeIntroducers.
type introducerFinder struct {
	text string
	// ends holds the offset after the last occurrence of each, where the end of text counts as one.
	ends [len(escapeIntroducers)]int
}

// findNext returns the offset of the first introducer from offset from on, or the length of text.
func (f *introducerFinder) findNext(from int) int {
	for i := range f.ends {
		if f.ends[i] <= from {
			before, _, _ := strings.Cut(f.text[from:], escapeIntroducers[i:i+1])
			f.ends[i] = from + len(before) + 1
		}
	}
	return slices.Min(f.ends[:]) - 1
}

// decodeEscapes decodes backslash escapes, percent-encoding and XML entities, and removes colour codes.
func decodeEscapes(text string) decodedText {
	introducers := introducerFinder{text: text}
	var out strings.Builder
	var escapes []escape
	copied := 0
	for i := introducers.findNext(0); i < len(text); i = introducers.findNext(i + 1) {
		value, size := decodeEscape(text[i:])
		if size == 0 {
			continue
		}
		if copied == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[copied:i])
		start := out.Len()
		if value != 0 {
			out.WriteByte(value)
		}
		escapes = append(escapes, escape{span{i, i + size}, span{start, out.Len()}})
		copied = i + size
		i = copied - 1
	}
	if copied > 0 {
		out.WriteString(text[copied:])
	}
	return decodedText{out.String(), escapes}
}

// decodeEscape returns the value and size of the escape sequence at the start of
// text. The size is 0 if there is none, and the value is 0 for a colour code.
func decodeEscape(text string) (value byte, size int) {
	switch next := byteAt(text, 1); {
	case text[0] == '%':
		return decodeHex(text, len("%"), len("%FF"))
	case text[0] == '&':
		for _, entity := range [...]struct {
			text  string
			value byte
		}{{"&quot;", '"'}, {"&#34;", '"'}, {"&apos;", '\''}, {"&#39;", '\''}, {"&#x27;", '\''}, {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&#10;", '\n'}, {"&#xA;", '\n'}} {
			if strings.HasPrefix(text, entity.text) {
				return entity.value, len(entity.text)
			}
		}
	case text[0] == '\x1b':
		end := skipForward(text, len("\x1b["), maxLookaround, func(c byte) bool { return isDigit(c) || c == ';' })
		if next == '[' && isLetter(byteAt(text, end)) {
			return 0, end + 1
		}
	case next == 'u':
		return decodeHex(text, len(`\u`), len(`\u00FF`))
	case next == 'x':
		return decodeHex(text, len(`\x`), len(`\xFF`))
	case isOneOf(next, `nrt"'\/`):
		return "\n\r\t\"'\\/"[strings.IndexByte(`nrt"'\/`, next)], 2
	}
	return 0, 0
}

func isEntity(text string) bool {
	_, size := decodeEscape(text)
	return size > 0
}

// decodeHex decodes text[start:end] as the hexadecimal code of one byte.
func decodeHex(text string, start, end int) (value byte, size int) {
	if end > len(text) || !allBytes(text[start:end], isHexDigit) {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[start:end], 16, 8)
	if err != nil || code == 0 {
		return 0, 0
	}
	return byte(code), end
}

func isHexDigit(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }

// mapToSource returns the range of the source text that a non-empty range was decoded from.
func (d decodedText) mapToSource(s span) span {
	return span{d.locateByte(s.start).start, d.locateByte(s.end - 1).end}
}

// locateByte returns the source range of the decoded byte at offset.
func (d decodedText) locateByte(offset int) span {
	count := sort.Search(len(d.escapes), func(i int) bool { return d.escapes[i].decoded.start > offset })
	if count > 0 {
		last := d.escapes[count-1]
		if offset < last.decoded.end {
			return last.source
		}
		offset += last.source.end - last.decoded.end
	}
	return span{offset, offset + 1}
}
