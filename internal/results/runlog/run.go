package runlog

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// Run collects one execution of a runner, and becomes a suite when it is closed.
type Run struct {
	Report *results.Report
	// Line is the line being read.
	Line results.Line

	runner                        string
	hasNamesakes, hasJUnitClasses bool
	finalize                      func()
	block                         Block
	// lastLine is the last line that belongs to the run.
	lastLine int
	isShared bool
	names    results.NameBuffer
	// lastClass is the class of the last record, which consecutive tests share.
	lastClass string
	progress
}

// progress is what Close resets.
type progress struct {
	// NotRun counts the tests that were collected and never started.
	NotRun int

	suite     results.Suite
	idCounter results.IDCounter
	errors    []results.JobFailure
	// missingError is set by DeclareFailedFiles.
	missingError *ci.FailureDetail

	isStarted, hasVerdict bool
	// declaredCount is the runner's count of failures, and recordedCount the reader's.
	declaredCount, recordedCount int
}

// ShareLine lets other readers see the line that a rule accepts, because their runners print such lines too.
func (r *Run) ShareLine() { r.isShared = true }

// Start notes a line that only this runner prints. A started run that gets no
// verdict is truncated. One that has neither is some other program's text, and is dropped.
func (r *Run) Start() { r.isStarted = true }

// IsStarted reports whether Start was called in this run.
func (r *Run) IsStarted() bool { return r.isStarted }

// Restart closes any earlier run and starts another.
func (r *Run) Restart() {
	r.Close()
	r.Start()
}

// SetVerdict notes the runner's summary, with its count of failed tests.
func (r *Run) SetVerdict(failureCount int) {
	r.EndBlock()
	r.hasVerdict, r.declaredCount, r.lastLine = true, failureCount, r.Line.Number
}

// DeclareFailedFiles notes the runner's count of failed files, on the current line. If the log shows
// fewer, and lacks no failed test, then it lacks an error outside the tests, which this line stands for.
func (r *Run) DeclareFailedFiles(declaredCount, shownCount int) {
	if declaredCount > shownCount {
		r.missingError = r.Report.NewLineFailure(r.Line.Number, strings.TrimSpace(r.Line.Text))
	}
}

// AssumeVerdict notes that the run is complete, although no line counts its failures.
func (r *Run) AssumeVerdict() { r.hasVerdict = true }

// HasVerdict reports whether the runner's summary has been read.
func (r *Run) HasVerdict() bool { return r.hasVerdict }

// MissingCount is the number of failures that the summary counts and no block has named.
func (r *Run) MissingCount() int { return max(0, r.declaredCount-r.recordedCount) }

// Finish sets the verdict and closes the run.
func (r *Run) Finish(failureCount int) {
	r.SetVerdict(failureCount)
	r.Close()
}

// Find returns the test with the given ID, or nil. The pointer is valid until the next record.
func (r *Run) Find(id ci.TestID) *ci.Test { return r.suite.Find(id) }

// Tests yields the tests recorded so far.
func (r *Run) Tests() iter.Seq[ci.Test] { return slices.Values(r.suite.Tests) }

// Rename gives a test another ID, if the first exists and the second does not.
func (r *Run) Rename(from, to ci.TestID) { r.suite.Rename(from, to) }

// Record adds a test, or merges it into an earlier record. A pass never cancels a failure: see MarkFlaky.
// It copies the test's class and name.
func (r *Run) Record(test ci.Test) {
	if r.Report.IsFull() {
		return
	}
	r.Report.ChargeTest(test)
	if len(r.suite.Tests) == 0 {
		r.suite.UsePooledMemory()
	}
	if test.Class != r.lastClass {
		r.lastClass = r.names.Clone(test.Class)
	}
	test.Class, test.Name = r.lastClass, r.names.Clone(cmp.Or(test.Name, results.Unnamed))
	if r.hasNamesakes {
		if r.idCounter == nil {
			r.idCounter = results.IDCounter{}
		}
		test.TestID = r.idCounter.MakeUnique(test.TestID)
	}
	if index, found := r.suite.FindOrAdd(&test); found {
		earlier := &r.suite.Tests[index]
		if detail := earlier.FailureDetail; detail != nil && detail.Message == "" && test.Outcome == ci.Failed {
			earlier.Outcome = ci.Absent // the earlier record only named the test
		}
		results.MergeAttempt(earlier, test, false)
	}
}

// RecordFailure records a failed test. A nil detail is a failure on the current line, with no message.
func (r *Run) RecordFailure(test ci.Test, detail *ci.FailureDetail) {
	if detail == nil {
		detail = r.Report.NewLineFailure(r.Line.Number, "")
	}
	r.recordedCount++
	test.Outcome, test.FailureDetail = ci.Failed, detail
	r.Record(test)
}

// MarkFlaky notes the runner's statement that a test passed on a retry.
func (r *Run) MarkFlaky(id ci.TestID) {
	r.EndBlock()
	if r.Find(id) == nil {
		r.Record(ci.Test{TestID: id})
	}
	if test := r.Find(id); test != nil {
		if test.FailureDetail == nil {
			test.FailureDetail = r.Report.NewLineFailure(r.Line.Number, "")
		}
		test.Outcome = ci.Flaky
	}
}

// RecordError records a failure outside any test. scope is the file or suite that failed, or "" for the whole run.
func (r *Run) RecordError(scope string, detail *ci.FailureDetail) {
	if !r.Report.IsFull() {
		r.Report.Charge(results.Usage{Failures: 1, TextBytes: len(detail.Message)})
		r.errors = append(r.errors, results.JobFailure{Step: cmp.Or(scope, r.runner), FailureDetail: *detail})
	}
}

// RecordLineError records the current line as a failure of the whole run.
func (r *Run) RecordLineError() {
	r.EndBlock()
	r.RecordError("", r.Report.NewLineFailure(r.Line.Number, results.Dedent(r.Line.Text)))
}

// HasFailedTests reports whether the run has recorded a failed test.
func (r *Run) HasFailedTests() bool { return r.recordedCount > 0 }

// HasErrors reports whether the run has a failure outside any test.
func (r *Run) HasErrors() bool { return len(r.errors) > 0 }

// Close adds the run to the report, and resets it for the next.
func (r *Run) Close() {
	r.EndBlock()
	if r.finalize != nil {
		r.finalize()
	}
	if r.suite.Compact(); r.isStarted || r.hasVerdict {
		r.addSuite()
	}
	r.progress = progress{}
}

func (r *Run) addSuite() {
	if r.missingError != nil && r.MissingCount() == 0 {
		r.RecordError("", r.missingError)
	}
	suite := r.Report.AddSuite(r.runner, results.ConsoleSource)
	suite.Tests = r.suite.Tests
	failedCount := results.CountFailed(suite.Tests)
	suite.UnrelatedClasses, suite.NotRun, suite.Truncated = !r.hasJUnitClasses, r.NotRun, !r.hasVerdict
	suite.Passed = r.hasVerdict && r.declaredCount+failedCount+len(r.errors) == 0
	if r.MissingCount() > 0 {
		suite.DeclaredFailures = failedCount + r.MissingCount()
	}
	r.Report.JobFailures = append(r.Report.JobFailures, r.errors...)
	r.Report.LastVerdictLine = max(r.Report.LastVerdictLine, r.lastLine)
}
