package dotnet

import (
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// trx reads Visual Studio's format, in which the definitions that give the classes may follow the results.
type trx struct {
	// tests have their test ID in place of their class, until finish.
	tests []ci.Test
	// classByID holds the class of each test definition, and definitionID the one being read.
	classByID    map[string]string
	definitionID string
	// summaryOutcome is the outcome of the whole run, on summaryLine.
	summaryOutcome string
	summaryLine    int
	// declaredCount is the summary's count of failed tests.
	declaredCount int
}

func parseTRXOutcome(outcome string) ci.Outcome {
	switch outcome {
	case "Passed", "PassedButRunAborted", "Completed", "Warning":
		return ci.Passed
	case "NotExecuted", "Inconclusive", "Pending":
		return ci.Skipped
	}
	return ci.Failed
}

// parseTimeSpan reads "hh:mm:ss.fffffff".
func parseTimeSpan(text string) time.Duration {
	var total time.Duration
	for part := range strings.SplitSeq(text, ":") {
		total = results.ConvertSeconds(total.Seconds()*60) + parseSeconds(part)
	}
	return total
}

func (t *trx) startElement(d *document, name string) {
	switch name {
	case "UnitTestResult":
		e := d.push(ci.TestID{Class: d.getAttribute("testId"), Name: d.getAttribute("testName")}, parseTRXOutcome(d.getAttribute("outcome")))
		e.Duration, e.start = parseTimeSpan(d.getAttribute("duration")), parseTime(d.getAttribute("startTime"))
	case "RunInfo":
		// Adapters also log their standard error here, which matters only in a failed run.
		outcome := ci.Passed
		if d.getAttribute("outcome") == "Error" && t.hasFailed() {
			outcome = ci.Failed
		}
		d.push(ci.TestID{Name: runnerName}, outcome)
	case "Message", "StackTrace", "Text":
		d.captureMessage()
	case "StdOut", "StdErr":
		d.captureOutput()
	case "UnitTest":
		t.definitionID = d.getAttribute("id")
	case "TestMethod":
		if t.classByID == nil {
			t.classByID = map[string]string{}
		}
		class, _, _ := strings.Cut(d.getAttribute("className"), ", ") // the assembly may follow
		t.classByID[t.definitionID] = class
		d.report.Charge(results.Usage{TextBytes: len(t.definitionID) + len(class)})
	case "ResultSummary":
		t.summaryOutcome, t.summaryLine = d.getAttribute("outcome"), d.xml.Line()
	case "Counters":
		t.declaredCount = results.ParseInt(d.getAttribute("failed"))
	}
}

func (t *trx) hasFailed() bool {
	return t.summaryOutcome != "" && parseTRXOutcome(t.summaryOutcome) == ci.Failed
}

func (t *trx) endElement(d *document, name string) {
	if name != "UnitTestResult" && name != "RunInfo" {
		return
	}
	switch e := d.pop(); {
	case e == nil:
	case name == "RunInfo":
		// xUnit.net logs the name of each failed test as an error.
		if e.Outcome == ci.Failed && !strings.HasSuffix(e.FailureDetail.Message, " [FAIL]") {
			d.addError(e)
		}
	case !e.hasChildren || e.Outcome == ci.Failed && !e.hasFailedChild:
		t.tests = append(t.tests, e.Test) // a data-driven test counts by its rows
	}
}

func (t *trx) finish(d *document) {
	for _, test := range t.tests {
		test.TestID = newTestID(t.classByID[test.Class], test.Name)
		d.suite.Record(test, false)
	}
	failedCount := results.CountFailed(t.tests)
	if t.declaredCount > failedCount {
		d.suite.DeclaredFailures = t.declaredCount
	}
	isAborted := t.summaryOutcome == "Aborted" || t.summaryOutcome == "Timeout"
	if len(d.report.JobFailures) == 0 && (isAborted || t.hasFailed() && failedCount == 0) {
		d.report.RecordLoss("line %d: the run's outcome is %q, and no test or error accounts for it", t.summaryLine, t.summaryOutcome)
	}
}
