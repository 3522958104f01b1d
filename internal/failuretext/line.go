package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

// kind is the part that a line plays. From kindExit on, each kind reports a
// failure more specifically than those before it.
type kind uint8

const (
	kindBlank      kind = iota
	kindPlain           // nothing is known about it
	kindProgress        // announces work or its success
	kindStatistics      // a count, a timing, a progress meter or a ruler
	kindAdvice          // a tool's hint about what to do next
	kindFrame           // of a stack trace
	kindSource          // quoted code
	kindCommand         // echoed by a shell or a task runner
	kindWarning
	kindOmission // a note in a summary that stands for omitted lines

	kindExit      // says only that a process failed
	kindSummary   // counts failures, or names the command or task that failed
	kindErrorWord // has a word such as "failed" or "denied" somewhere
	kindError     // is labelled as an error, or starts like one
	kindDiff
	kindFailedTest
	kindAbort // the CI system stopped the step
	kindException
	kindAssertion
	kindDiagnostic // a compiler's or linter's error at a source position
)

// line is one line of a failure.
type line struct {
	// text is the line without framing. body is text without indentation and
	// without a logger's header or a runner's marker, and lower is body in lower case.
	text, body, lower string
	// offset is that of text in its document.
	offset, indent int
	kind           kind
	level          level
	words          wordSet
	flags          Flag
	// candidates holds the patterns of the screen that may match in text.
	candidates pattern.Candidates
	// label is the logger's level or tag that precedes body, such as "[ERROR]" or "npm ERR!".
	label string
	// isRaised is set for pytest's "E" lines.
	isRaised bool
	// isAnnotated is set if the CI system highlighted the line as an error.
	isAnnotated bool
	// isGoEntry is set for the first line of a Go test's t.Log or t.Error.
	isGoEntry bool
	// laterWork measures the output between the line and the end of the step.
	laterWork work
}

// screen holds the patterns that would otherwise be searched for in most lines.
var screen pattern.Screen

// parseLines classifies each line of an unframed text by itself.
func parseLines(text string) []line {
	lines, lower := make([]line, strings.Count(text, "\n")+1), pattern.LowerASCII(text)
	for index, start := 0, 0; index < len(lines); index++ {
		end := len(text)
		if length := strings.IndexByte(text[start:], '\n'); length >= 0 {
			end = start + length
		}
		l := &lines[index]
		l.offset, l.text, l.lower, start = start, text[start:end], lower[start:end], end+1
	}
	index := 0
	screen.Scan(text, func(offset int, candidates pattern.Candidates) {
		if offset < lines[index].offset {
			index = 0
		}
		for index+1 < len(lines) && lines[index+1].offset <= offset {
			index++
		}
		lines[index].candidates |= candidates
	})
	for index := range lines {
		lines[index].parse()
	}
	return lines
}

func classifyLine(text string) kind { return parseLines(text)[0].kind }

// parse completes a line that has its text, all of that text in lower case, and its candidates.
func (l *line) parse() {
	end := len(l.text)
	for end > 0 && isBlankByte(l.text[end-1]) {
		end--
	}
	l.body, l.isAnnotated = cilog.CutAnnotation(l.text[:end])
	l.indent = countLeading(l.body, isBlankByte)
	switch l.body = l.body[l.indent:]; {
	case l.body == "":
		l.indent, l.lower = len(l.text)-end, ""
		return
	case l.body == "E" || strings.HasPrefix(l.body, "E  "):
		l.isRaised, l.body = true, strings.TrimLeft(l.body[1:], " ")
	}
	h := parseHeader(l.body)
	l.level, l.label, l.body = h.level, h.label, l.body[h.length:]
	l.lower = l.lower[end-len(l.body) : end]
	l.words = scanWords(l.lower)
	l.kind = l.classify(h)
}

// matches reports whether the lower-case body matches a pattern of the screen.
func (l *line) matches(p pattern.Screened) bool { return p.MatchIf(l.candidates, l.lower) }

// matchesCase is matches for the body as it is written.
func (l *line) matchesCase(p pattern.Screened) bool { return p.MatchIf(l.candidates, l.body) }

// startsWith reports whether the lower-case body starts with one of the prefixes.
func (l *line) startsWith(prefixes ...string) bool { return hasAnyPrefix(l.lower, prefixes...) }

// trimmed returns the text without indentation, annotation or pytest's marker.
func (l *line) trimmed() string {
	text, _ := cilog.CutAnnotation(l.text)
	if text = strings.TrimSpace(text); l.isRaised {
		return strings.TrimSpace(text[1:])
	}
	return text
}

// isDetail reports whether the line only supports the lines around it.
func (l *line) isDetail() bool {
	switch l.kind {
	case kindBlank, kindStatistics, kindAdvice, kindFrame, kindSource:
		return true
	}
	return false
}
