package kube

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

// pageHeader names the columns of must-gather's event-filter.html.
var pageHeader = [...]string{"Time", "Namespace", "Component", "RelatedObject", "Reason", "Message"}

type pageRow [len(pageHeader)]string

// record leaves the type empty: the page has none, and colours a row by its reason.
func (row pageRow) record(at ci.Location) *ci.Record {
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
	}
	rec := &ci.Record{Location: at, Namespace: row[1], Component: row[2], Object: row[3], Reason: row[4], Message: row[5]}
	_, count, _ := strings.Cut(row[0], "(x")
	rec.Count, _ = strconv.Atoi(strings.TrimSuffix(count, ")"))
	return rec
}

func isEventPage(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	return bytes.HasPrefix(head, []byte("<")) && !bytes.HasPrefix(head, []byte("<?xml")) && !bytes.HasPrefix(head, []byte("<testsuite")) &&
		lex.ContainsOneOf(head, "RelatedObject") && lex.ContainsOneOf(head, `id="events"`)
}

func readEventPage(r io.Reader, out Output) error {
	tokens := html.NewTokenizer(r)
	tokens.SetMaxBuf(maxLineBytes)
	var (
		row            pageRow
		cell           []byte
		column, opened int
		last, first    string
		inTable        bool
	)
	for line := 1; ; {
		kind := tokens.Next()
		line += bytes.Count(tokens.Raw(), newline)
		name, _ := tokens.TagName()
		switch tag := string(name); {
		case kind == html.ErrorToken && !errors.Is(tokens.Err(), io.EOF):
			return fmt.Errorf("line %d: %w", line, tokens.Err())
		case kind == html.ErrorToken:
			return newTruncationError(line, "the table of events")
		case !inTable:
			if tag == "table" {
				id, _ := getAttributes(tokens, "id", "")
				inTable = id == "events"
			}
		case kind == html.TextToken && len(cell) < maxLineBytes:
			cell = append(cell, tokens.Text()...)
		case kind == html.StartTagToken && tag == "tr":
			column, opened, last, first = 0, line, "", ""
		case kind == html.StartTagToken && tag == "td":
			cell = cell[:0]
		case kind == html.StartTagToken && tag == "time":
			last, first = getAttributes(tokens, "datetime", "title")
		case kind == html.StartTagToken && tag == "unknown":
			// The page does not escape reasons, and operators write "<unknown>Created".
			cell = append(cell, "<unknown>"...)
		case kind == html.EndTagToken && tag == "td" && opened > 0 && column < len(row):
			row[column] = string(cell)
			if column++; column == len(row) {
				rec := row.record(ci.Location{File: out.File, Line: opened})
				rec.Time, rec.First = parsePageTimes(last, first)
				out.Emit(finishEvent(rec))
			}
		case kind == html.EndTagToken && tag == "table":
			return nil
		}
	}
}

// getAttributes returns the values of two attributes of the current tag.
func getAttributes(tokens *html.Tokenizer, a, b string) (valueA, valueB string) {
	for more := true; more; {
		var key, value []byte
		switch key, value, more = tokens.TagAttr(); string(key) {
		case a:
			valueA = string(value)
		case b:
			valueB = string(value)
		}
	}
	return valueA, valueB
}

// parsePageTimes reads a row's datetime and its title. The title is a time of day
// in the same zone, and midnight if the event has no first time.
func parsePageTimes(datetime, title string) (last, first time.Time) {
	last, _, _ = timestamp.Cut(datetime)
	_, shown, _ := strings.Cut(datetime, " ")
	lastOfDay, _, lastOK := timestamp.CutTimeOfDay(shown)
	firstOfDay, _, firstOK := timestamp.CutTimeOfDay(strings.TrimPrefix(title, "First Seen: "))
	if last.IsZero() || !lastOK || !firstOK || firstOfDay == 0 {
		return last, first
	}
	return last, last.Add(-((lastOfDay - firstOfDay + timestamp.Day) % timestamp.Day))
}

func isCopiedPage(head []byte) bool { return findAfterTitle(head, isPageHeader) >= 0 }

func isPageHeader(text []byte) bool {
	if text = bytes.TrimLeft(text, " "); !bytes.HasPrefix(text, []byte(pageHeader[0])) {
		return false
	}
	names := strings.Fields(string(text[:lex.LineEnd(text, 0)]))
	return len(names) == len(pageHeader) && pageRow(names) == pageHeader
}

// readCopiedPage reads the page's table as a browser copies it: cells between
// tabs, and times without a date.
func readCopiedPage(r io.Reader, out Output) error {
	in := newSource(r)
	var (
		rec        *ci.Record
		message    []byte
		firstError error
	)
	flush := func() {
		if rec != nil {
			rec.Message = string(message)
			out.Emit(finishEvent(rec))
		}
		rec = nil
	}
	for raw := in.peekLine(); len(raw) > 0; raw = in.peekLine() {
		line := strings.Trim(string(raw), " \r\n")
		cells := strings.SplitN(line, "\t", len(pageHeader))
		timeOfDay, _, timed := timestamp.CutTimeOfDay(line)
		switch {
		case timed && len(cells) == len(pageHeader):
			flush()
			rec = pageRow(cells).record(ci.Location{File: out.File, Line: in.line()})
			rec.Time, rec.Clock = timestamp.WithoutYear(time.January, 1, timeOfDay), ci.NoDate
			message = append(message[:0], rec.Message...)
		case timed && (rec == nil || len(cells) > 1):
			flush()
			if firstError == nil {
				firstError = fmt.Errorf("line %d: row has %d tab-separated cells, expected %d; it is truncated or its tabs were replaced", in.line(), len(cells), len(pageHeader))
			}
		case line == "" || isPageHeader(raw) || strings.HasPrefix(line, "Showing ") && strings.Contains(line, " rows"):
			flush()
		case rec != nil && len(message) < logs.MaxEntryBytes:
			message = append(append(message, '\n'), line...)
		}
		in.pos += len(raw)
	}
	flush()
	return in.getError(firstError)
}
