// Package logs splits text logs into entries and parses them as records. It
// reads JSON, klog, logfmt, zap's console format, the journal and plain text.
// Input is UTF-8 without a byte order mark.
package logs

import (
	"bytes"
	"cmp"
	"strings"
	"time"
	"unsafe"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

// Parser parses the entries of one file. It is safe for concurrent use.
type Parser struct {
	file   string
	source objectRef
}

// NewParser returns the parser for a file, whose path may identify the pod or node that wrote it.
func NewParser(file string) *Parser { return &Parser{file: file, source: parseSourcePath(file)} }

// WithSource returns a parser for a part of the file that a container wrote.
func (l *Parser) WithSource(namespace, pod, container string) *Parser {
	return &Parser{file: l.file, source: objectRef{namespace: namespace, name: pod, container: container, node: l.source.node}}
}

// Parse fills everything in rec but its line from an entry that FindEntry delimited.
// Each entry may have a format of its own. Apart from unescaping, and from what
// joins its lines and its error, the fields are made of substrings of text.
func (l *Parser) Parse(text string, rec *ci.Record) {
	entry := unsafe.Slice(unsafe.StringData(text), len(text))
	first := bytes.TrimRight(entry[:lex.LineEnd(entry, 0)], "\r")
	content, prefixTime := cilog.Unwrap(first)
	prefixTime = findInnermostTime(first[:len(first)-len(content)], prefixTime)
	journal, content := cutJournal(content, !prefixTime.IsZero())
	body := text[len(first)-len(content) : len(first)]
	if bytes.IndexByte(entry[len(first):], '\n') >= 0 {
		body = joinContents(entry)
	}

	var e logEntry
	e.parse(body)
	if !journal.at.IsZero() && (e.at.IsZero() || e.clock != ci.Exact) {
		e.at, e.clock = journal.at, journal.clock
	}
	e.resolveTime(prefixTime)
	message := joinError(e.message, e.err)
	object := e.getObject(message)
	if object.namespace == "" && object.name == "" && l.source.name != "" {
		object.namespace, object.name, object.kind = l.source.namespace, l.source.name, "Pod"
		object.container = cmp.Or(object.container, l.source.container)
	}
	*rec = ci.Record{
		Kind: ci.Log, File: l.file, Line: rec.Line,
		Time: e.at, Clock: e.clock, Level: e.level,
		Namespace: object.namespace, Object: object.name, ObjectKind: object.kind, Container: object.container,
		Node:      cmp.Or(object.node, string(journal.host), e.host, l.source.node),
		Component: cmp.Or(string(journal.unit), e.unit, e.logger, l.source.container, l.source.name),
		ExitCode:  e.exitCode, Message: message, Text: text,
	}
}

// findInnermostTime returns the last timestamp of a line's prefix: a job that
// prints a pod's log stamps it with the time of printing.
func findInnermostTime(prefix []byte, outermost time.Time) time.Time {
	for {
		_, prefix, _ = bytes.Cut(prefix, []byte{' '})
		if len(prefix) < len("2006-01-02T15:04:05Z") {
			return outermost
		}
		if at, _, ok := timestamp.Cut(prefix); ok {
			outermost = at
		}
	}
}

// joinContents returns the lines of an entry as its program printed them.
func joinContents(entry []byte) string {
	var joined strings.Builder
	joined.Grow(len(entry))
	for line := range bytes.Lines(entry) {
		joined.Write(stripPrefixes(line))
		if getCRITag(line) != 'P' {
			joined.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(joined.String(), "\n")
}

// resolveTime chooses between the entry's own timestamp and its prefix's. It
// keeps the entry's, unless the two differ by exactly a time zone offset.
func (e *logEntry) resolveTime(prefixTime time.Time) {
	const zoneStep, maxZoneOffset, writeDelay = 30 * time.Minute, 14 * time.Hour, 2 * time.Second
	if prefixTime.IsZero() {
		return
	}
	e.at, e.clock = timestamp.Complete(e.at, e.clock, ci.Window{Start: prefixTime, End: prefixTime}), ci.Exact
	gap := prefixTime.Sub(e.at)
	zone := gap.Round(zoneStep)
	if e.at.IsZero() || !e.hasZone && zone != 0 && zone.Abs() <= maxZoneOffset && (gap-zone).Abs() <= writeDelay {
		e.at = prefixTime
	}
}

func joinError(message, err string) string {
	if err = strings.TrimSpace(err); message == "" || err == "" {
		return message + err
	}
	return message + ": " + err
}
