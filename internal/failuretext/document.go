// Package failuretext is the one parser of failure text: a test's message or the
// output of a failed step. It classifies each line, groups the lines into blocks,
// flags what was only quoted, expected or survived, and ranks the causes.
// Headlines, excerpts, fingerprints, symptoms and signatures read its output.
package failuretext

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

// Document is the parsed text of one failure.
type Document struct {
	// Assertions are the failed checks and programming errors, in order.
	Assertions []Assertion

	// text is unframed, and lines are its parts.
	text   string
	lines  []line
	blocks []block
	// primary is the index in blocks of the primary cause, or -1.
	primary int
	// lastRaised is the index of the last of pytest's "E" lines, or -1.
	lastRaised int
	// isStep is set for the output of a step, in which an error may have been
	// survived. A test's message holds only what the runner gave as the reason.
	isStep bool
	// isTest is set if the text is known to belong to one test.
	isTest bool
	// equalsParse is set if Parse gives the same for text.
	equalsParse bool
}

// Options describes where a text comes from.
type Options struct {
	// Test is the name of the failed test, if any.
	Test string
	// IsStep marks the output of a step. A text with an exit line is one anyway.
	IsStep bool
	// IsNoise selects lines to disregard. It may be nil.
	IsNoise func(line string) bool
}

// Parse parses the message of a test or of a failed step.
func Parse(text string) *Document { return ParseWithOptions(text, Options{}) }

// ParseWithOptions is Parse with knowledge of the text's origin. Line indexes
// in the result count the lines of text from 0.
func ParseWithOptions(text string, options Options) *Document {
	d := parseUnframed(Unframe(text), options)
	d.equalsParse = d.equalsParse && d.text == text
	return d
}

// EqualsParse reports whether the document can stand for Parse(text), because its options changed nothing.
func (d *Document) EqualsParse(text string) bool { return d.equalsParse && d.text == text }

// Unframe removes colours and CI systems' prefixes from text, and keeps every line.
func Unframe(text string) string {
	if text = cilog.Plain(text); !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	// Most texts have no prefix, so nothing is copied before the first one.
	var output []byte
	readCount := 0
	for raw := range bytes.Lines(unsafe.Slice(unsafe.StringData(text), len(text))) {
		line, hasLineBreak := bytes.CutSuffix(raw, []byte("\n"))
		rest, _ := cilog.Unframe(line)
		if output == nil && len(rest) < len(line) {
			output = append(make([]byte, 0, len(text)), text[:readCount]...)
		}
		if readCount += len(raw); output != nil {
			if output = append(output, rest...); hasLineBreak {
				output = append(output, '\n')
			}
		}
	}
	if output != nil {
		text = string(output)
	}
	return strings.ReplaceAll(text, "\r", " ")
}

func parseUnframed(text string, options Options) *Document {
	lines := parseLines(text)
	d := &Document{text: text, lines: lines, lastRaised: -1, isTest: options.Test != ""}
	for index := range lines {
		l := &lines[index]
		if options.IsNoise != nil && options.IsNoise(l.text) {
			l.flags |= Noise
		}
		// A bare E may be unittest's progress mark.
		if l.isRaised && l.body != "" {
			d.lastRaised = index
		}
		d.isStep = d.isStep || l.kind == kindExit && l.indent == 0 || l.kind == kindOmission || l.kind == kindAbort
	}
	// A test's name matters only in a step, and for the flag OwnSubject.
	d.equalsParse = d.isStep && !d.isTest || !d.isStep && !options.IsStep
	d.isStep = d.isStep || options.IsStep
	d.flagQuotedLines()
	d.classifyByContext()
	d.flagRetriedLines()
	d.flagTargets(options.Test)
	d.findAssertions()
	d.flagMentions()
	d.findBlocks()
	d.flagSurvivedLines()
	d.primary, d.equalsParse = d.rankBlocks(), d.equalsParse && !d.hasFlag(0, len(lines), Noise|OwnSubject)
	return d
}

// Text returns the unframed text. The lines that have any of the excluded flags
// are left empty, and with Mention, so are the clauses that only mention an error.
func (d *Document) Text(excluded Flag) string { return d.joinLines(0, len(d.lines), excluded) }

func (d *Document) joinLines(start, end int, excluded Flag) string {
	whole := d.text[d.lines[start].offset : d.lines[end-1].offset+len(d.lines[end-1].text)]
	if !d.hasFlag(start, end, excluded) {
		return whole
	}
	var text strings.Builder
	text.Grow(len(whole))
	for index := start; index < end; index++ {
		if index > start {
			text.WriteByte('\n')
		}
		switch l := &d.lines[index]; l.flags & excluded {
		case 0:
			text.WriteString(l.text)
		case Mention:
			text.WriteString(removeMentions(l.text))
		}
	}
	return text.String()
}

// FindFlaggedLine returns the index of the first line that has one of the flags
// and that accept selects, with its share of the flags. They are 0 if there is none.
func (d *Document) FindFlaggedLine(flags Flag, accept func(line string) bool) (int, Flag) {
	for index := range d.lines {
		if l := &d.lines[index]; l.flags&flags != 0 && accept(l.text) {
			return index, l.flags & flags
		}
	}
	return 0, 0
}

// HasProgrammingError reports whether the text holds an exception or a race that no outage causes.
func (d *Document) HasProgrammingError() bool {
	return slices.ContainsFunc(d.Assertions, func(a Assertion) bool { return a.isProgrammingError })
}

// getCandidates returns the screened patterns that may match one of the lines from start to end.
func (d *Document) getCandidates(start, end int) (candidates pattern.Candidates) {
	for index := start; index < end; index++ {
		candidates |= d.lines[index].candidates
	}
	return candidates
}

func (d *Document) hasFlag(start, end int, flags Flag) bool {
	for index := start; index < end && flags != 0; index++ {
		if d.lines[index].flags&flags != 0 {
			return true
		}
	}
	return false
}

func (d *Document) setFlag(start, end int, flag Flag) {
	for index := max(start, 0); index < end; index++ {
		d.lines[index].flags |= flag
	}
}

// findEnd returns the end of the lines after start that belong, with the blank lines among them.
func (d *Document) findEnd(start int, belongs func(*line) bool) int {
	end := start + 1
	for index := end; index < len(d.lines); index++ {
		switch next := &d.lines[index]; {
		case next.kind == kindBlank:
		case belongs(next):
			end = index + 1
		default:
			return end
		}
	}
	return end
}
