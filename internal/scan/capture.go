package scan

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/rules"
)

const (
	// maxKeptLength is the most that is kept of an entry. It is well above what is
	// quoted, so that a credential which the cut leaves unrecognisable is never shown.
	maxKeptLength = 2048
	// The context of an entry has this many lines before and after it. It stops at a longer line than maxContextLength.
	beforeLineCount, afterLineCount = 3, 2
	maxContextLength                = 1024
	// The lines that only redaction reads name a credential at their end.
	maxHiddenLength = 200
	// maxCaptureBytes is about the size of the largest record. A longer capture is parsed at once.
	maxCaptureBytes = 8 << 10
)

// capture is a sampled log entry with its context, as raw text. A sample evicts most
// of the entries that it accepts, so only those that remain at the end are parsed.
type capture struct {
	parser *logs.Parser
	rule   *rules.Rule
	// cursor is at the entry, and its lines are the entry with its context.
	cursor
}

var captures = sync.Pool{New: func() any { return new(capture) }}

// captureRecord returns the current entry for a rule's sample. Of its fields only the location is set before parseCapture.
func (e *entryMatcher) captureRecord(rule *rules.Rule, hash uint64, hiddenBy []*rules.Rule) *MatchedRecord {
	record := &MatchedRecord{sampleHash: hash, hiddenBy: hiddenBy}
	record.File, record.Line = e.file.name, e.getLine()
	if rule.EffectiveVerdict() == rules.Flake {
		record.Kinds = e.chunk.getRecentKinds()
	}
	from, to := e.start, e.nextStart
	if rule.EffectiveVerdict() != rules.Noise {
		from, to = findContextStart(e.lines[:from]), to+findContextEnd(e.lines[to:])
	}
	c := captures.Get().(*capture)
	buffer := c.lines[:0]
	*c = capture{e.parser, rule, cursor{lines: e.lines[from:to], start: e.start - from, end: e.end - from, nextStart: e.nextStart - from}}
	if record.capture = c; to-from > maxCaptureBytes {
		c.parse(record)
		c.lines = buffer
		record.releaseCapture()
	} else {
		c.lines = append(buffer, c.lines...)
	}
	return record
}

// parseCapture fills in a record that captureRecord returned.
func (r *MatchedRecord) parseCapture() {
	if r.capture != nil {
		r.capture.parse(r)
		r.releaseCapture()
	}
}

func (r *MatchedRecord) releaseCapture() {
	if r.capture != nil {
		captures.Put(r.capture)
		r.capture = nil
	}
}

func (c *capture) parse(record *MatchedRecord) {
	line := record.Line
	c.parser.Parse(string(c.getEntry()), &record.Record)
	record.Line = line
	record.truncateText(c.rule)
	record.Before, record.After = copyLines(c.lines[:c.start]), copyLines(c.lines[c.nextStart:])
	for i := range len(record.Before) - beforeLineCount {
		record.Before[i] = strings.Clone(record.Before[i][max(0, len(record.Before[i])-maxHiddenLength):])
	}
}

// truncateText shortens a long entry around the match of rule, which may be nil.
func (r *MatchedRecord) truncateText(rule *rules.Rule) {
	if len(r.Text) <= maxKeptLength {
		return
	}
	offset := truncate.KeepEnd
	if rule != nil {
		offset = rule.Locate(r.Text)
	}
	r.Text, r.Message = truncate.Text(r.Text, maxKeptLength, offset), truncate.Text(r.Message, maxKeptLength, truncate.KeepEnd)
	// The fields may be substrings of the whole entry, which they would keep alive.
	for _, field := range []*string{&r.Message, &r.Level, &r.Namespace, &r.Object, &r.ObjectKind, &r.Container, &r.Node, &r.Component, &r.Reason} {
		*field = strings.Clone(*field)
	}
}

// findContextStart returns the offset of the last lines of text: those to display, and before them those that redaction needs.
func findContextStart(text []byte) int {
	for count := 0; len(text) > 0 && count < beforeLineCount+redact.HiddenLineCount; count++ {
		start := cilog.LineStart(text, len(text)-1)
		if count < beforeLineCount && len(trimLineBreak(text[start:])) > maxContextLength {
			break
		}
		text = text[:start]
	}
	return len(text)
}

// findContextEnd returns the end of the first lines of text that are displayed.
func findContextEnd(text []byte) (end int) {
	count := 0
	for line := range bytes.Lines(text) {
		if count++; count > afterLineCount || len(line) > maxContextLength {
			break
		}
		end += len(line)
	}
	return end
}

func copyLines(text []byte) []string {
	lines := slices.Grow([]string(nil), bytes.Count(text, newline))
	for line := range bytes.Lines(text) {
		lines = append(lines, string(trimLineBreak(line)))
	}
	return lines
}

func trimLineBreak(line []byte) []byte { return bytes.TrimRight(line, "\r\n") }
