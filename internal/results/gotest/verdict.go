package gotest

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

var timedOutTest = pattern.Lazy(`(?m)^\s+((?:Test|Example|Fuzz)\S*) \([\d.hms]+\)$`)

// close ends the run with the package's verdict, which is Absent if none was recorded.
func (r *packageRun) close(pkg string, verdict ci.Outcome, line int, end time.Time) *results.Suite {
	if verdict == ci.Passed {
		r.crash.Reset()
	}
	crash := newFailure(r.report, r.crashLine, &r.crash)
	if strings.HasPrefix(crash.Message, "panic: test timed out") {
		running, _, _ := strings.Cut(crash.Message, "\n\n")
		for _, match := range timedOutTest().FindAllStringSubmatch(running, -1) {
			if r.open[match[1]] == nil {
				r.openTest(match[1], r.crashLine, time.Time{})
			}
		}
	}
	// The testing package reports a test that panics, and then panics again.
	var panicked *testRun
	if strings.Contains(crash.Message, " [recovered") {
		panicked = r.lastFailed
	}
	crashAttributed := panicked != nil
	for _, t := range r.listOpenTests() {
		if !t.failed {
			t.window.End, t.folded = end, panicked != nil
			crashAttributed = r.recordUnfinished(t, verdict, crash) || crashAttributed
			continue
		}
		detail := r.newTestFailure(t)
		if t == panicked && !strings.Contains(detail.Message, " [recovered") {
			appendMessage(detail, crash)
			t.folded = false
		}
		// The stream may attribute a crash to a test that then fails by it.
		crashAttributed = crashAttributed || crash.Message != "" && strings.Contains(detail.Message, crash.Message)
		r.recordFailure(t, detail)
	}
	if crash.Message != "" && !crashAttributed && (verdict == ci.Failed || r.suite.Kind == results.NativeSource) {
		r.report.AddJobFailure(results.JobFailure{Step: pkg, FailureDetail: *crash})
	} else if verdict == ci.Failed {
		r.recordPackageFailure(pkg, line)
	}
	suite := r.suite
	suite.Name, suite.Passed, suite.Truncated = pkg, verdict == ci.Passed, verdict == ci.Absent
	for _, tests := range [][]ci.Test{suite.Tests, suite.Unfinished} {
		for i := range tests {
			tests[i].Class = pkg
		}
	}
	return suite
}

// recordUnfinished records a test that has no result, and reports whether it accounts for the package's failure.
func (r *packageRun) recordUnfinished(t *testRun, verdict ci.Outcome, crash *ci.FailureDetail) bool {
	switch {
	case verdict == ci.Passed:
		r.suite.Record(ci.Test{Name: results.CleanName(t.name), Outcome: ci.Passed}, false)
		return false
	case strings.HasPrefix(t.name, "Benchmark") && crash.Message == "":
		return false // a benchmark that passes has no result
	case t.paused:
		r.suite.NotRun++
		return false
	}
	if r.report.Charge(results.Usage{Failures: 1}); r.report.IsFull() {
		return false // its result may be in the part that was not read
	}
	output := newFailure(r.report, t.line, &t.output)
	detail := &ci.FailureDetail{
		Message:  cmp.Or(crash.Message, results.UnfinishedMessage),
		Output:   results.OutputTail(strings.TrimSuffix(output.Message, crash.Message)),
		At:       output.At,
		Passages: crash.Passages,
	}
	switch {
	case crash.Message == "" && verdict == ci.Absent:
		r.suite.Unfinished = append(r.suite.Unfinished, toFailedTest(t, detail))
		return false
	case crash.Message == "" && output.Message != "":
		// The test ended the process, as log.Fatal does.
		detail.Message, _ = joblog.Excerpt(output.Message)
		detail.Passages = output.Passages
	}
	r.stoppedBy = t.name
	r.recordFailure(t, detail)
	return true
}

// recordPackageFailure gives a failed package a job failure, unless its tests account for it.
func (r *packageRun) recordPackageFailure(pkg string, verdictLine int) {
	if results.CountFailed(r.suite.Tests) > 0 && !bytes.Contains(r.output.Bytes(), []byte("goleak: Errors")) {
		return
	}
	passage := r.output.Passage(r.report.File)
	detail := ci.FailureDetail{At: r.report.Location(verdictLine), Passages: []ci.Passage{passage}}
	detail.Message, _ = joblog.Excerpt(passage.Text)
	firstLine, _, _ := strings.Cut(detail.Message, "\n")
	detail.At, _, _ = detail.Cite(firstLine)
	r.report.AddJobFailure(results.JobFailure{Step: pkg, FailureDetail: detail})
}
