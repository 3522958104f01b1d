package gotest

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// testRun is a test that is running, or has failed and may still print.
type testRun struct {
	name     string
	line     int
	window   ci.Window
	duration time.Duration
	output   results.TextBuffer
	// errors holds the part of output that go test -json marks as t.Error's or t.Fatal's.
	errors results.TextBuffer
	// unattributed is what the package printed before the result of a test that was never announced.
	unattributed           ci.Passage
	paused, failed, folded bool
	hasFailedSubtest       bool
}

// packageRun is one run of one package's tests, read from go test's text or its JSON.
type packageRun struct {
	report *results.Report
	suite  *results.Suite
	open   map[string]*testRun
	// order holds the open tests as they began, among others that have since passed.
	order      []*testRun
	lastFailed *testRun
	// output is what was printed outside any test.
	output results.TextBuffer
	// crash is what was printed since a panic after which no test has started or passed.
	crash     results.TextBuffer
	crashLine int
	// hasOutputTypes is set if the events have the OutputType field, which Go 1.27 added.
	hasOutputTypes bool
	// stoppedBy names a test whose failure may have kept later tests from starting.
	stoppedBy string
}

func newPackageRun(report *results.Report, kind results.SourceKind) *packageRun {
	return &packageRun{report: report, suite: &results.Suite{Kind: kind}, open: map[string]*testRun{}}
}

func (r *packageRun) isEmpty() bool { return len(r.open)+len(r.suite.Tests) == 0 }

func (r *packageRun) startTest(name string, line int, start time.Time) *testRun {
	r.crash.Reset()
	if earlier := r.open[name]; earlier != nil && earlier.failed {
		r.recordFailure(earlier, r.newTestFailure(earlier))
	}
	if r.suite.Start.IsZero() {
		r.suite.Start = start
	}
	return r.openTest(name, line, start)
}

func (r *packageRun) openTest(name string, line int, start time.Time) *testRun {
	if len(r.order) > 2*len(r.open)+16 {
		r.order = r.listOpenTests()
	}
	r.report.Charge(results.Usage{Tests: 1, TextBytes: len(name)})
	t := &testRun{name: strings.Clone(name), line: line, window: ci.Window{Start: start}}
	r.open[t.name], r.order = t, append(r.order, t)
	return t
}

func (r *packageRun) listOpenTests() []*testRun {
	return slices.DeleteFunc(slices.Clone(r.order), func(t *testRun) bool { return r.open[t.name] != t })
}

func (t *testRun) resume(now time.Time) {
	if t.paused {
		t.paused, t.window.Start = false, now
	}
}

// endTest records a test's result. It returns the test if it failed.
func (r *packageRun) endTest(name string, outcome ci.Outcome, duration time.Duration, line int, getTime func() time.Time) *testRun {
	t := r.open[name]
	if outcome != ci.Failed {
		r.crash.Reset()
		if t == nil {
			r.report.Charge(results.Usage{Tests: 1, TextBytes: len(name)})
		} else if !t.failed {
			r.report.Charge(results.Usage{TextBytes: -t.output.Len() - t.errors.Len()})
			delete(r.open, name)
		}
		r.suite.Record(ci.Test{Name: results.CleanName(name), Outcome: outcome, Duration: duration}, false)
		return nil
	}
	end := getTime()
	if t == nil {
		t = r.openTest(name, line, results.WindowEndingAt(end, duration).Start)
	}
	r.report.Charge(results.Usage{Failures: 1})
	t.failed, t.duration, t.line, t.window.End = true, duration, line, end
	// A subtest's result is printed only when its parent ends.
	if strings.Contains(name, "/") && t.window.IsKnown() {
		t.window.End = t.window.Start.Add(duration)
	}
	for parent, _, ok := strings.CutLast(name, "/"); ok; parent, _, ok = strings.CutLast(parent, "/") {
		if ancestor := r.open[parent]; ancestor != nil {
			ancestor.hasFailedSubtest = true
			break
		}
	}
	r.lastFailed = t
	return t
}

// addOutput records a line, or part of one, of a test or, if t is nil, of the package.
func (r *packageRun) addOutput(t *testRun, text []byte, line int, isError bool) {
	hasPrefix := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	if r.crash.Len() == 0 && (hasPrefix("panic: ") || hasPrefix("fatal error: ") || hasPrefix("SIGQUIT: quit")) {
		r.crashLine = line
		r.crash.Write(text, line)
	} else if r.crash.Len() > 0 && !hasPrefix("FAIL") && !hasPrefix("exit status ") {
		r.crash.Write(text, line)
	}
	if t == nil {
		r.output.Write(text, line)
		return
	}
	before := t.output.Len() + t.errors.Len()
	if t.output.Write(text, line); isError {
		t.errors.Write(text, line)
	}
	r.report.Charge(results.Usage{TextBytes: t.output.Len() + t.errors.Len() - before})
}

// newFailure returns a failure at line whose message is a buffer's text without go test's frames.
func newFailure(report *results.Report, line int, buffer *results.TextBuffer) *ci.FailureDetail {
	passage := buffer.Passage(report.File)
	return &ci.FailureDetail{Message: CleanOutput(passage.Text), At: report.Location(line), Passages: []ci.Passage{passage}}
}

// appendMessage adds the message of other to detail, as part of the same failure.
func appendMessage(detail, other *ci.FailureDetail) {
	detail.Message = results.JoinMessages(detail.Message, other.Message)
	detail.Passages = slices.Concat(detail.Passages, other.Passages)
}

// newTestFailure returns the failure that a test's own output describes.
func (r *packageRun) newTestFailure(t *testRun) *ci.FailureDetail {
	detail := newFailure(r.report, t.line, &t.output)
	// The runtime's reports are plain output.
	if !r.hasOutputTypes || strings.Contains(detail.Message, dataRaceHeader) || strings.Contains("\n"+detail.Message, "\npanic: ") {
		return detail
	}
	errorDetail := newFailure(r.report, t.line, &t.errors)
	switch {
	case errorDetail.Message == "" && t.hasFailedSubtest:
		t.folded = true
	case t.hasFailedSubtest:
		// This may have been t.Fatal, which skips the remaining subtests.
		r.stoppedBy = t.name
	case errorDetail.Message == "":
		return detail // t.Fail has no message, so the log is all that explains it
	}
	if errorDetail.Message != detail.Message {
		errorDetail.Output = results.OutputTail(detail.Message)
	}
	return errorDetail
}

const dataRaceHeader = "WARNING: DATA RACE"

// toFailedTest completes detail with what is known about t.
func toFailedTest(t *testRun, detail *ci.FailureDetail) ci.Test {
	detail.At.Line, detail.Window, detail.Folded = t.line, t.window, t.folded
	if text := t.unattributed.Text; text != "" {
		// Without -v, a race's report comes before the test is named. With -v, in a
		// log whose start was cut, so does the test's own log.
		start := strings.Index(text, dataRaceHeader)
		if start < 0 && detail.Message == "" {
			start = findTestLog(text)
		}
		if detail.Output = results.OutputTail(text); start >= 0 {
			detail.Message, detail.Output = results.JoinMessages(results.Dedent(text[start:]), detail.Message), ""
			detail.Passages = append(detail.Passages, t.unattributed)
		}
	}
	return ci.Test{Name: results.CleanName(t.name), Outcome: ci.Failed, Duration: t.duration, FailureDetail: detail}
}

var testLogLine = pattern.Lazy(`(?m)^ {4,}\S+\.go:\d+: `)

// findTestLog returns the offset of the first line in text that t.Log or t.Error printed, or -1.
func findTestLog(text string) int {
	if match := testLogLine().FindStringIndex(text); match != nil {
		return match[0]
	}
	return -1
}

func (r *packageRun) recordFailure(t *testRun, detail *ci.FailureDetail) {
	if SkipsLaterTests(detail.Message) {
		r.stoppedBy = t.name
	}
	r.suite.Record(toFailedTest(t, detail), false)
}
