package redact

import "strings"

// maxLookaround bounds every search from a trigger that may end without a match.
const maxLookaround = 256

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLower(c byte) bool  { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isNameByte reports whether c can be part of a variable, flag, header or property name.
func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// byteAt returns text[index], or 0 if index is out of range.
func byteAt(text string, index int) byte {
	if uint(index) < uint(len(text)) {
		return text[index]
	}
	return 0
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skipForward returns the first offset from start at which accept fails, at most limit bytes on.
func skipForward(text string, start, limit int, accept func(byte) bool) int {
	end := start
	for end < len(text) && end-start < limit && accept(text[end]) {
		end++
	}
	return end
}

// skipBackward returns the start of the accepted bytes that end at end, at most maxLookaround of them.
func skipBackward(text string, end int, accept func(byte) bool) int {
	start := end
	for start > 0 && end-start < maxLookaround && accept(text[start-1]) {
		start--
	}
	return start
}

func skipBlanks(text string, start int) int { return skipForward(text, start, maxLookaround, isBlank) }

func allBytes(text string, accept func(byte) bool) bool {
	return skipForward(text, 0, len(text), accept) == len(text)
}

func anyByte(text string, accept func(byte) bool) bool {
	return !allBytes(text, func(c byte) bool { return !accept(c) })
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// isListed reports whether word is in a space-separated list, in any letter case.
func isListed(word, list string) bool {
	for list != "" {
		var entry string
		if entry, list, _ = strings.Cut(list, " "); len(entry) == len(word) && strings.EqualFold(entry, word) {
			return true
		}
	}
	return false
}

// findLineStart returns the start of the line that holds offset, at most maxLookaround bytes back.
func findLineStart(text string, offset int) int {
	start := max(0, offset-maxLookaround)
	return start + strings.LastIndexByte(text[start:offset], '\n') + 1
}

// findLineEnd returns the offset of the next line terminator, or the length of text.
func findLineEnd(text string, offset int) int {
	n := strings.IndexByte(text[offset:], '\n')
	if n < 0 {
		n = len(text) - offset
	}
	if n > 0 && text[offset+n-1] == '\r' {
		n--
	}
	return offset + n
}

// findNextLine returns the start of the line after the one that holds offset, or the length of text.
func findNextLine(text string, offset int) int {
	if n := strings.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(text)
}

// isAtLineEnd reports whether only blanks, or blanks and a comment, follow offset on its line.
func isAtLineEnd(text string, offset int) bool {
	next := skipBlanks(text, offset)
	return next == len(text) || text[next] == '\n' || text[next] == '\r' || next > offset && text[next] == '#'
}

// isAtLineStart reports whether only indentation, a list marker or a log prefix precedes offset.
func isAtLineStart(text string, offset int) bool {
	start := skipBackward(text, offset, isBlank)
	previous := byteAt(text, start-1)
	return start == 0 || previous == '\n' || offset-start > 1 ||
		offset > start && (isOneOf(previous, "-+>|]") || previous == 'Z' && isDigit(byteAt(text, start-2)))
}

// findWordEnd returns where white space, a byte of stops, an escape sequence or limit ends the word at start.
func findWordEnd(text string, start, limit int, stops string) int {
	end := start
	for end < len(text) && end-start < limit && text[end] > ' ' && !isOneOf(text[end], stops) {
		if text[end] == '\\' && (end+1 == len(text) || isOneOf(text[end+1], "nrtu\"'\\\r\n")) || text[end] == '&' && isEntity(text[end:]) {
			break
		}
		end++
	}
	return end
}

// findClosingQuote returns the end of the string whose opening quote is at
// offset: its closing quote, the end of its line, or limit bytes on.
func findClosingQuote(text string, offset, limit int) int {
	end := offset + 1
	for end < len(text) && end-offset <= limit && text[end] != text[offset] && text[end] != '\n' && text[end] != '\r' {
		if text[end] == '\\' && byteAt(text, end+1) >= ' ' {
			end++
		}
		end++
	}
	return end
}
