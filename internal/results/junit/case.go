package junit

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/ginkgo"
	"github.com/flakesift/flakesift/internal/results/gotest"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

// caseElement is a testcase element. One value is reused for all of a file's cases.
type caseElement struct {
	id       ci.TestID
	line     int
	duration time.Duration
	start    time.Time
	file     []byte
	fileLine int
	// isLocalTime is set if start had no zone.
	isLocalTime bool

	failed, skipped bool
	// detail is the failure if failed is set, and otherwise an earlier attempt's.
	detail *ci.FailureDetail
	output results.TextBuffer
	names  results.NameBuffer
}

func (c *caseElement) read(xml *xmlscan.Scanner) {
	previousClass := c.id.Class
	c.id, c.line, c.duration, c.start, c.isLocalTime = ci.TestID{}, xml.Line(), 0, time.Time{}, false
	c.file, c.fileLine, c.failed, c.skipped, c.detail = c.file[:0], 0, false, false, nil
	c.output.Reset()
	for name, value := range xml.Attrs() {
		switch string(name) {
		case "name":
			c.id.Name = c.names.Clean(value)
		case "classname":
			// Neighbours mostly share a class, and so can share its string.
			if c.id.Class = previousClass; string(value) != previousClass {
				c.id.Class = results.CleanName(value)
			}
		case "time":
			c.duration = parseDuration(value)
		case "timestamp":
			c.start, c.isLocalTime = parseTime(value)
		case "file":
			c.file = append(c.file[:0], value...)
		case "line":
			c.fileLine = results.ParseInt(string(value))
		case "status":
			c.readStatus(value)
		}
	}
}

func (c *caseElement) readStatus(status []byte) {
	switch string(status) {
	case "disabled", "skipped", "pending", "notrun":
		c.skipped = true
	case "failed", "fail", "error", "errored", "aborted", "interrupted", "timedout", "panicked":
		c.failed = true
	}
}

// addAttempt records a child element that describes a failed attempt.
func (c *caseElement) addAttempt(element string, detail *ci.FailureDetail) {
	final := element == "failure" || element == "error"
	switch {
	case c.detail == nil, final && !c.failed:
		c.detail = detail
	case final, c.failed && strings.HasPrefix(element, "rerun"):
		results.AppendFailure(c.detail, detail)
	}
	c.failed = c.failed || !strings.HasPrefix(element, "flaky")
}

func (c *caseElement) toTest(report *results.Report) ci.Test {
	test := ci.Test{TestID: c.id, Duration: c.duration, Outcome: ci.Passed}
	switch {
	case c.failed:
		test.Outcome = ci.Failed
	case c.skipped:
		test.Outcome = ci.Skipped
		return test
	case c.detail != nil:
		test.Outcome = ci.Flaky
	case strings.HasPrefix(c.id.Name, ginkgo.SpecPrefix) && bytes.Contains(c.output.Bytes(), []byte(ginkgo.AttemptPrefix)):
		timeline := c.output.Passage(report.File)
		test.Outcome, c.detail = ci.Flaky, &ci.FailureDetail{Message: ginkgo.FindFirstAttempt(timeline.Text), Passages: []ci.Passage{timeline}}
	default:
		return test
	}
	if test.FailureDetail = c.detail; c.detail == nil {
		test.FailureDetail = &ci.FailureDetail{}
	}
	test.FailureDetail.At = report.Location(c.line)
	results.AttachOutput(test.FailureDetail, c.output.Passage(report.File))
	if len(c.file) > 0 && test.FailureDetail.Source.File == "" {
		test.FailureDetail.Source = ci.Location{File: results.CleanName(c.file), Line: c.fileLine}
	}
	if !c.start.IsZero() {
		test.FailureDetail.Window = results.WindowEndingAt(c.start.Add(c.duration), c.duration)
	}
	return test
}

// failureElement is a failure or error element, or one of Surefire's for an attempt.
type failureElement struct {
	element, exceptionType string
	message                ci.Passage
	line                   int
	text                   results.TextBuffer
}

func (e *failureElement) read(xml *xmlscan.Scanner) {
	e.element, e.line = string(xml.Name()), xml.Line()
	e.exceptionType = results.CleanText(string(xml.Attr("type")))
	e.text.Reset()
	for text, line := range xml.AttrLines("message") {
		e.text.Write(text, line)
	}
	e.message = e.text.Passage("")
	e.text.Reset()
}

var exceptionName = pattern.Lazy(`^[\w.$]+(?:Error|Exception)$`)

// toDetail combines the element's attributes and text, without repeating what both say.
func (e *failureElement) toDetail(report *results.Report) *ci.FailureDetail {
	detail := report.NewFailure(e.line, &e.text)
	message := detail.Message
	firstLine, _, _ := strings.Cut(strings.TrimSpace(e.message.Text), "\n")
	switch {
	case e.message.Text == "Failed":
		// gotestsum and go-junit-report write this for every test, with its output as the text.
		message = gotest.CleanOutput(e.text.String())
	case message == "", !results.IsGenericMessage(e.message.Text) && !strings.Contains(message, firstLine):
		message = results.CleanText(e.message.Text + "\n" + message)
		if e.message.Text != "" {
			e.message.File = report.File
			detail.Passages = append(detail.Passages, e.message)
		}
	}
	if e.exceptionType != "" && !strings.Contains(message, e.exceptionType) && exceptionName().MatchString(e.exceptionType) {
		message = strings.TrimSuffix(e.exceptionType+": "+message, ": ")
	}
	detail.Message, detail.Source = message, results.FindSource(message)
	return detail
}

// parseDuration reads seconds. Surefire groups thousands with commas, and some locales use a decimal comma.
func parseDuration(text []byte) time.Duration {
	if bytes.IndexByte(text, ',') >= 0 {
		point := "."
		if bytes.Contains(text, []byte(".")) {
			point = ""
		}
		text = bytes.ReplaceAll(text, []byte(","), []byte(point))
	}
	if len(text) == 0 {
		return 0
	}
	s, _ := strconv.ParseFloat(string(text), 64) // an invalid number gives 0
	return results.ConvertSeconds(s)
}

// parseTime reads a time without a zone as UTC. Runners write the zero time or
// the epoch when they have none.
func parseTime(text []byte) (parsed time.Time, isLocal bool) {
	if len(text) == 0 {
		return time.Time{}, false
	}
	const localLayout = "2006-01-02T15:04:05"
	stamp := strings.Replace(string(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, localLayout, "2006-01-02T15:04:05Z0700"} {
		if parsed, err := time.Parse(layout, stamp); err == nil && parsed.Year() > 1970 {
			return parsed.UTC(), layout == localLayout
		}
	}
	return time.Time{}, false
}
