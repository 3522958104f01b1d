package logs

import (
	"bytes"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// Past these bounds, which hold any one stack trace that a person would read,
// each further line is a record of its own.
const (
	maxEntryLines = 200
	MaxEntryBytes = 64 << 10
)

// FindEntry returns the bounds of the log record that holds offset at, without its
// final line break. Every offset of a record gives the same bounds.
func FindEntry(lines []byte, at int) (start, end int) {
	line := cilog.LineStart(lines, min(at, len(lines)))
	// The anchor is the nearest line that cannot continue another.
	anchor := line
	for n := 1; anchor > 0 && classifyLine(lines, anchor) != lineStandalone; n++ {
		if anchor = cilog.LineStart(lines, anchor-1); n >= maxEntryLines || line-anchor > MaxEntryBytes {
			return line, trimCarriageReturn(lines, line, lex.LineEnd(lines, line))
		}
	}
	start, end = anchor, lex.LineEnd(lines, anchor)
	var state entryState
	for n := 1; end+1 < len(lines) && n < maxEntryLines && end+1-anchor <= MaxEntryBytes; n++ {
		next := end + 1
		lineKind := classifyLine(lines, next)
		if lineKind == lineStandalone {
			break
		}
		if state == stateUnknown {
			state = getInitialState(getContentAt(lines, start))
		}
		if !state.accept(lineKind, getContentAt(lines, next)) {
			if next > line {
				break
			}
			start, state = next, stateUnknown
		}
		end = lex.LineEnd(lines, next)
	}
	return start, trimCarriageReturn(lines, start, end)
}

// LastEntryStart returns where the last record of lines starts, which is the
// last place to cut them without splitting a record that is still to continue.
func LastEntryStart(lines []byte) int {
	start, _ := FindEntry(lines, max(len(lines)-1, 0))
	// A function's name, or the gap before a goroutine, joins the record above
	// only once the line below it is there.
	if last := getContentAt(lines, start); start > 0 && lex.LineEnd(lines, start) >= len(lines)-1 && (len(last) == 0 || isFunction(last)) {
		start, _ = FindEntry(lines, start-1)
	}
	return start
}

// lineKind says whether a line can continue the preceding record.
type lineKind uint8

const (
	lineStandalone lineKind = iota
	lineTrace               // part of a stack trace or of a split line: it always belongs
	lineIndented            // belongs to a klog block, a traceback or a panic
	lineBlockEnd            // the " >" of a klog block
	lineException           // ends a traceback, or follows the Java log line that reports it
)

// entryState determines which lines can continue a record.
type entryState uint8

const (
	stateUnknown entryState = iota
	statePlain
	stateBlock
	stateTraceback
	statePanic
	stateDone
)

func getInitialState(content []byte) entryState {
	switch {
	case bytes.HasSuffix(content, []byte("=<")):
		return stateBlock
	case bytes.HasSuffix(content, []byte("Traceback (most recent call last):")):
		return stateTraceback
	case bytes.HasPrefix(content, []byte("panic: ")) || bytes.HasPrefix(content, []byte("fatal error: ")):
		return statePanic
	}
	return statePlain
}

// accept reports whether the line continues the record, and updates the state.
func (o *entryState) accept(r lineKind, content []byte) bool {
	switch {
	case *o == stateDone:
		return false
	case r == lineBlockEnd && *o == stateBlock:
		*o = getInitialState(content)
		return true
	case r == lineException && *o == stateTraceback:
		*o = stateDone
		return true
	case r == lineException:
		return *o == statePlain && bytes.Count(parseExceptionName(content), []byte{'.'}) > 1
	case r == lineIndented && *o == statePanic:
		return bytes.HasPrefix(bytes.TrimLeft(content, " \t"), []byte("panic: "))
	}
	return r == lineTrace || r == lineIndented && *o != statePlain
}

// classifyLine looks only at the line that starts at start, which is not the first,
// and at its neighbours, so it is the same from wherever it is asked.
func classifyLine(lines []byte, start int) lineKind {
	if startsStructuredEntry(lines[start:]) {
		return lineStandalone
	}
	end := lex.LineEnd(lines, start)
	above := func() []byte { return getContentAt(lines, cilog.LineStart(lines, start-1)) }
	below := func() []byte { return getContentAt(lines, min(end+1, len(lines))) }
	if getCRITag(lines[start:end]) != 0 && getCRITag(lines[cilog.LineStart(lines, start-1):start]) == 'P' {
		return lineTrace
	}
	unwrapped, stamp := cilog.Unwrap(lines[start:end])
	switch _, content := cutJournal(unwrapped, !stamp.IsZero()); {
	case len(content) == 0:
		// Of a dump of many goroutines, each is a record.
		if isGoroutine(below()) && !isGoLocation(above()) {
			return lineTrace
		}
	case bytes.HasPrefix(content, []byte(" >")):
		return lineBlockEnd
	case content[0] == ' ' || content[0] == '\t':
		if isJavaFrame(content) || isGoLocation(content) && isFunction(above()) {
			return lineTrace
		}
		// klog and the runtime indent with a tab, which the journal turns into spaces.
		if content[0] == '\t' || len(content) < len(unwrapped) || isInTraceback(lines, start) {
			return lineIndented
		}
	case isGoroutine(content):
		previous := cilog.LineStart(lines, start-1)
		if len(above()) == 0 && previous > 0 {
			previous = cilog.LineStart(lines, previous-1)
		}
		if !isGoLocation(getContentAt(lines, previous)) {
			return lineTrace
		}
	case bytes.HasPrefix(content, []byte("[signal ")), bytes.HasPrefix(content, []byte("Caused by: ")) && isJavaFrame(above()),
		isFunction(content) && isGoLocation(below()):
		return lineTrace
	case parseExceptionName(content) != nil:
		if previous := above(); len(previous) > 0 && (previous[0] == ' ' || lex.IsDigit(previous[0])) {
			return lineException
		}
	}
	return lineStandalone
}

// getCRITag returns 'P' for a line that the runtime split, 'F' for a whole or
// final one, and 0 if the line is not in the CRI's format.
func getCRITag(line []byte) byte {
	const maxTimestampLength = len("2006-01-02T15:04:05.999999999+07:00 ")
	if len(line) == 0 || !lex.IsDigit(line[0]) {
		return 0
	}
	rest := line[bytes.IndexByte(line[:min(len(line), maxTimestampLength)], ' ')+1:]
	if len(rest) < len("stdout F") || !bytes.HasPrefix(rest, []byte("stdout ")) && !bytes.HasPrefix(rest, []byte("stderr ")) {
		return 0
	}
	return rest[len("stdout ")]
}

// stripPrefixes returns what a program printed, without the CI system's or the journal's prefix.
func stripPrefixes(line []byte) []byte {
	content, stamp := cilog.Cut(line)
	_, content = cutJournal(content, stamp != nil)
	return content
}

func getContentAt(lines []byte, start int) []byte {
	return stripPrefixes(lines[start:lex.LineEnd(lines, start)])
}

func trimCarriageReturn(lines []byte, start, end int) int {
	if end > start && lines[end-1] == '\r' {
		return end - 1
	}
	return end
}

// startsStructuredEntry is a fast check that matches most lines of a cluster's logs: klog or
// JSON, bare or behind kubectl's timestamp or the journal's prefix.
func startsStructuredEntry(rest []byte) bool {
	const maxPrefixLength, syslogColon = 100, len("Jan 02 15")
	rest = rest[:min(len(rest), maxPrefixLength)]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		rest = rest[:end]
	}
	switch {
	case len(rest) <= syslogColon:
		return false
	case lex.IsDigit(rest[0]):
		rest = rest[bytes.IndexByte(rest, ' ')+1:]
	case rest[0] >= 'A' && rest[0] <= 'Z' && rest[3] == ' ' && rest[6] == ' ' && rest[syslogColon] == ':':
		rest = rest[min(bytes.IndexByte(rest, ']')+len("]: "), len(rest)):]
	}
	return bytes.HasPrefix(rest, []byte(`{"`)) || len(rest) > len("I0102") && rest[0] >= 'E' && rest[0] <= 'W' && lex.ParseDigits(rest, 1, 5) >= 0 && rest[5] == ' '
}
