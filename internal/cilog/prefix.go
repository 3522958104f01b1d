// Package cilog removes the framing that CI systems and terminals put around a
// program's output: colours, line prefixes, step markers and trailers. It splits
// a log into steps and finds those that failed.
package cilog

import (
	"bytes"
	"time"
)

const byteOrderMark = "\ufeff"

// Unwrap returns a line without its line break and its timestamp prefixes, and
// the time that they give. The time is zero if there is none, or if it has no date.
func Unwrap(line []byte) (rest []byte, at time.Time) {
	rest, timestamp := Cut(line)
	return rest, Time(timestamp)
}

// Cut is Unwrap for a caller that seldom needs the time: it returns the
// timestamp unparsed, or nil. It knows the timestamps of GitHub Actions, Azure,
// GitLab, Jenkins, TeamCity, kubectl and the CRI, and the step prefixes of Tekton
// and gh. These are never a part of a program's own log format.
func Cut(line []byte) (rest, timestamp []byte) {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	// The Actions runner writes a byte order mark at the start of each part of a log.
	line = trimPrefix(line, byteOrderMark)
	// Actions and Azure start every line with this form, so it is worth recognising by position.
	if end := len("2006-01-02T15:04:05.9999999Z"); len(line) > end && line[end] == ' ' && line[end-1] == 'Z' && hasTimestampSeparators(line) && isDigit(line[0]) {
		line, timestamp = cutStreamTag(line[end+1:]), line[:end]
	} else if inner, outer, found := cutTimePrefix(line); found {
		line, timestamp = inner, outer
	} else if line, timestamp = cutJobAndStep(line); timestamp == nil {
		return line, nil
	}
	for mayHaveTimePrefix(line) {
		inner, next, found := cutTimePrefix(line)
		if !found {
			break
		}
		if line = inner; timestamp == nil {
			timestamp = next
		}
	}
	return line, timestamp
}

// Time parses a timestamp that Cut returned. It is zero for nil.
func Time(timestamp []byte) (at time.Time) {
	if timestamp == nil || at.UnmarshalText(timestamp) != nil {
		return time.Time{}
	}
	return at.UTC()
}

// cutJobAndStep removes the two columns that `gh run view --log` puts before a timestamp.
// It returns any other line whole.
func cutJobAndStep(line []byte) (rest, timestamp []byte) {
	const maxNameLength = 150
	rest = line
	for range 2 {
		tab := bytes.IndexByte(rest[:min(len(rest), maxNameLength)], '\t')
		if tab <= 0 {
			return line, nil
		}
		rest = rest[tab+1:]
	}
	if rest, timestamp, _ = cutTimePrefix(trimPrefix(rest, byteOrderMark)); timestamp == nil {
		return line, nil
	}
	return rest, timestamp
}

// mayHaveTimePrefix reports whether a line starts with a digit, or with a bracket and then a digit, "step-" or "pod/".
func mayHaveTimePrefix(line []byte) bool {
	return len(line) >= len("00:00:00") && (isDigit(line[0]) || line[0] == '[' && (isDigit(line[1]) || line[1] == 's' || line[1] == 'p'))
}

func cutTimePrefix(line []byte) (rest, timestamp []byte, found bool) {
	if !mayHaveTimePrefix(line) {
		return nil, nil, false
	}
	if rest, found = cutTeamCityPrefix(line); found {
		return rest, nil, true
	}
	word, rest, _ := bytes.Cut(line, []byte(" "))
	isBracketed := word[0] == '[' && word[len(word)-1] == ']'
	if isBracketed {
		word = word[1 : len(word)-1]
	}
	switch {
	case isTimestamp(word):
		return cutStreamTag(rest), word, true
	case len(word) == len("15:04:05") && matchesShape(word, "00:00:00"):
		if isBracketed {
			return rest, nil, true
		}
		// Jenkins follows a bare time with two spaces.
		return trimPrefix(rest, " "), nil, true
	case isBracketed && (hasPrefix(word, "step-") || hasPrefix(word, "pod/")):
		return rest, nil, true
	}
	return nil, nil, false
}

// cutTeamCityPrefix removes "[01:02:03]W:\t [Step 1/2] ": a time, a status and the enclosing block.
func cutTeamCityPrefix(line []byte) (rest []byte, found bool) {
	const length = len("[00:00:00]W:")
	if len(line) < length || line[length-1] != ':' || !matchesShape(line, "[00:00:00]") {
		return nil, false
	}
	rest = line[length:]
	if !hasPrefix(rest, "\t") {
		return trimPrefix(rest, " "), true
	}
	rest = trimPrefix(bytes.TrimLeft(rest, "\t"), " ")
	if end := bytes.IndexByte(rest, ']'); end > 0 && rest[0] == '[' {
		rest = trimPrefix(rest[end+1:], " ")
	}
	return rest, true
}

// isTimestamp checks the outline of an RFC 3339 time, which is much cheaper than parsing it.
func isTimestamp(word []byte) bool {
	length := len(word)
	if length < len("2006-01-02T15:04:05Z") || length > len("2006-01-02T15:04:05.999999999+07:00") || !hasTimestampSeparators(word) {
		return false
	}
	zone := length - 1
	if word[zone] != 'Z' {
		if zone = length - len("+07:00"); word[length-3] != ':' || word[zone] != '+' && word[zone] != '-' {
			return false
		}
	}
	// Some loggers follow their own timestamp with a tab, which is then part of the word.
	return isDigit(word[zone-1]) && bytes.IndexByte(word, '\t') < 0
}

func hasTimestampSeparators(word []byte) bool {
	return word[16] == ':' && word[13] == ':' && word[10] == 'T' && word[7] == '-' && word[4] == '-'
}

// cutStreamTag removes the tag that the CRI ("stdout F ") and GitLab ("01O ") put after a timestamp.
func cutStreamTag(line []byte) []byte {
	if len(line) == 0 || line[0] != 's' && line[0] != '0' {
		return line
	}
	return line[measureStreamTag(line):]
}

func measureStreamTag(line []byte) int {
	const criLength, gitlabLength = len("stdout F"), len("01O ")
	switch {
	case len(line) >= criLength && (line[criLength-1] == 'F' || line[criLength-1] == 'P') && (hasPrefix(line, "stdout ") || hasPrefix(line, "stderr ")):
		return len(line) - len(trimPrefix(line[criLength:], " "))
	case len(line) >= gitlabLength && line[0] == '0' && isDigit(line[1]) && (line[2] == 'O' || line[2] == 'E') && (line[3] == ' ' || line[3] == '+'):
		return gitlabLength
	}
	return 0
}

// matchesShape reports whether text starts with shape, in which '0' stands for any digit.
func matchesShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for index := range len(shape) {
		if text[index] != shape[index] && (shape[index] != '0' || !isDigit(text[index])) {
			return false
		}
	}
	return true
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func trimPrefix(text []byte, prefix string) []byte {
	if hasPrefix(text, prefix) {
		return text[len(prefix):]
	}
	return text
}
