// Package lex has the ASCII scanning primitives that the evidence parsers share.
package lex

import (
	"bytes"
	"slices"
	"strings"
)

// IsLower reports whether c is in a-z.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsDigit reports whether c is in 0-9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// ParseDigits returns the decimal number in text[start:end], or -1 if that
// range is out of bounds or holds another character. Unlike strconv.Atoi, it
// does not allocate an error.
func ParseDigits[T string | []byte](text T, start, end int) int {
	if end > len(text) {
		return -1
	}
	n := 0
	for i := start; i < end; i++ {
		if !IsDigit(text[i]) {
			return -1
		}
		n = n*10 + int(text[i]-'0')
	}
	return n
}

// LineEnd returns the offset of the first line break at or after offset, or len(text).
func LineEnd(text []byte, offset int) int {
	if n := bytes.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(text)
}

// CutWord splits text around its first run of spaces and tabs.
func CutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

// ContainsOneOf reports whether text contains at least one of substrings.
func ContainsOneOf(text []byte, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(s string) bool { return bytes.Contains(text, []byte(s)) })
}

// JoinUnindented joins the lines of text with separator, without their indentation.
func JoinUnindented(text, separator string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], " \t")
	}
	return strings.Join(lines, separator)
}
