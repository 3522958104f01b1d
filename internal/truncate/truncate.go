// Package truncate shortens text for display and storage.
package truncate

import (
	"encoding/binary"
	"unicode/utf8"
)

// Offsets for Text.
const (
	// KeepStart removes the end of the text.
	KeepStart = 0
	// KeepEnd removes the middle of the text. An error's reason, and a test
	// name's parameters, are usually at the end.
	KeepEnd = -1
)

const (
	endMarker    = "…"
	middleMarker = " … "
)

// Text returns text shortened to at most maxLength characters, with an ellipsis
// at each cut. It keeps the first quarter, which in a log line holds the time
// and the source, and the part around the byte offset keep. A maxLength of 0
// is no limit. The cost depends on maxLength, not on the length of text.
func Text(text string, maxLength, keep int) string {
	if maxLength <= 0 || len(text) <= maxLength || advance(text, 0, maxLength) == len(text) {
		return text
	}
	if keep < 0 || keep > len(text) {
		keep = len(text)
	}
	for range utf8.UTFMax - 1 {
		if keep > 0 && keep < len(text) && !utf8.RuneStart(text[keep]) {
			keep--
		}
	}
	headLength := maxLength / 4
	bodyLength := maxLength - headLength - utf8.RuneCountInString(middleMarker)
	headEnd, lastStart := advance(text, 0, headLength), retreat(text, len(text), bodyLength)
	start := min(retreat(text, keep, maxLength/6), lastStart)
	switch {
	case start <= headEnd || bodyLength < 2:
		return text[:advance(text, 0, maxLength-1)] + endMarker
	case start == lastStart:
		return text[:headEnd] + middleMarker + text[start:]
	}
	return text[:headEnd] + middleMarker + text[start:advance(text, start, bodyLength-1)] + endMarker
}

const wordSize = 8

// isASCIIWord reports whether the first wordSize bytes of text are ASCII.
func isASCIIWord(text string) bool {
	return binary.LittleEndian.Uint64([]byte(text[:wordSize]))&0x8080808080808080 == 0
}

// advance returns the byte offset that is count characters after offset.
func advance(text string, offset, count int) int {
	for count >= wordSize && offset+wordSize <= len(text) && isASCIIWord(text[offset:]) {
		offset, count = offset+wordSize, count-wordSize
	}
	for ; count > 0 && offset < len(text); count-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// retreat returns the byte offset that is count characters before offset.
func retreat(text string, offset, count int) int {
	for count >= wordSize && offset >= wordSize && isASCIIWord(text[offset-wordSize:]) {
		offset, count = offset-wordSize, count-wordSize
	}
	for ; count > 0 && offset > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		offset -= size
	}
	return offset
}
