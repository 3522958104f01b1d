package cilog

import (
	"bytes"
	"strings"
)

const (
	escape = 0x1b
	bell   = 0x07
	// caretEscape is the escape character as `gh run view --log` prints it.
	caretEscape = "^["
)

// Plain returns text without escape sequences or carriage returns at line ends.
func Plain(text string) string {
	if strings.IndexByte(text, escape) >= 0 || strings.Contains(text, caretEscape) {
		text = string(StripColors([]byte(text)))
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// StripColors removes escape sequences from lines in place, and keeps every
// line break. A sequence that is never terminated ends with its line.
func StripColors(lines []byte) []byte {
	return removeSequences(removeSequences(lines, []byte{escape}, measureSequence), []byte(caretEscape), measureCaretSequence)
}

// removeSequences removes each introducer and the bytes that measure counts
// after it. A negative count keeps the introducer.
func removeSequences(text, introducer []byte, measure func(rest []byte) int) []byte {
	start := bytes.Index(text, introducer)
	if start < 0 {
		return text
	}
	output, rest := text[:start], text[start:]
	for start = 0; start >= 0; start = bytes.Index(rest, introducer) {
		end := start + len(introducer)
		if length := measure(rest[end:]); length < 0 {
			output, rest = append(output, rest[:end]...), rest[end:]
		} else {
			output, rest = append(output, rest[:start]...), rest[end+length:]
		}
	}
	return append(output, rest...)
}

// measureSequence returns the length of the ECMA-48 sequence that follows an escape character.
func measureSequence(rest []byte) int {
	if len(rest) == 0 {
		return 0
	}
	start, lastParameter := 0, byte('/')
	switch rest[0] {
	case ']', '_', 'P', '^', 'X':
		// Buildkite ends its timestamps with a bell, which the standard allows only after ']'.
		return measureControlString(rest)
	case '[':
		// Jenkins stores its annotations as concealed text.
		if concealed := "[8mha:"; hasPrefix(rest, concealed) {
			return measureControlString(rest)
		}
		start, lastParameter = 1, '?'
	}
	end := start
	for end < len(rest) && rest[end] >= ' ' && rest[end] <= lastParameter {
		end++
	}
	if end < len(rest) && rest[end] > lastParameter && rest[end] <= '~' {
		end++
	}
	return end
}

// measureControlString returns the length up to and including a bell, or up to the next escape character or line break.
func measureControlString(rest []byte) int {
	for index, character := range rest {
		switch character {
		case bell:
			return index + 1
		case escape, '\n':
			return index
		}
	}
	return len(rest)
}

// measureCaretSequence accepts only colours and cursor movement, because "^[" also starts regular expressions.
func measureCaretSequence(rest []byte) int {
	if hasPrefix(rest, "(B") {
		return len("(B")
	}
	if !hasPrefix(rest, "[") {
		return -1
	}
	end := 1
	for end < len(rest) && (isDigit(rest[end]) || rest[end] == ';' || rest[end] == '?') {
		end++
	}
	finalBytes := "mK"
	if end > 1 {
		finalBytes = "mKABCDGHJhl"
	}
	if end == len(rest) || strings.IndexByte(finalBytes, rest[end]) < 0 {
		return -1
	}
	return end + 1
}
