package results

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// Unnamed replaces a test name that the runner omitted.
	Unnamed = "(unnamed)"
	// UnfinishedMessage is the failure message of a test whose runner was killed.
	UnfinishedMessage = "The test did not finish."

	// MinLargeSuite is the number of tests from which append no longer doubles a slice.
	MinLargeSuite = 512
)

// SourceKind ranks the sources of results. Where they differ in a test's name
// or message, the lowest kind has precedence.
type SourceKind int

// The kinds of source.
const (
	JUnitSource SourceKind = iota
	// NativeSource is a result file in the runner's own format, such as JSON or TRX.
	NativeSource
	ConsoleSource
	SourceKindCount
)

// Suite is one run of some tests, as one file records it. Its TestIDs are distinct.
type Suite struct {
	Name  string
	Kind  SourceKind
	Tests []ci.Test
	// Start is zero when unknown.
	Start time.Time
	// Unfinished holds the tests that were running when the record ended.
	Unfinished []ci.Test
	// Truncated is set when the record ends before the runner's verdict.
	Truncated bool
	// Passed is set when the runner's verdict was a pass.
	Passed bool
	// VerdictLine is the line of a Go package's verdict in a log.
	VerdictLine int
	// DeclaredFailures is the runner's own count of failed tests, if it gave one.
	// Results count as lost if the job's files name fewer.
	DeclaredFailures int
	// NotRun counts the tests that were collected and never started.
	NotRun int
	// Ginkgo is set for a suite that runs inside a Go test, which fails with it.
	Ginkgo bool
	// UnrelatedClasses is set when the classes differ arbitrarily from those in the
	// same runner's JUnit, so that only the names can be matched.
	UnrelatedClasses bool

	// PossibleRetries holds the indexes of failed tests that a later record with the
	// same TestID shows as passed, where that may be another test with the same name.
	// They are flaky only if the job succeeded.
	PossibleRetries []int
	// LocalTimeSpan is the suite's window if its times have no zone and were read as UTC.
	LocalTimeSpan ci.Window
	// TimeHints holds a hint for each failed test that a log names on only one timestamped line.
	TimeHints map[ci.TestID]TimeHint

	// indexByID holds the tests that Record and FindOrAdd added.
	indexByID HashIndex
	// buffer is set between UsePooledMemory and Compact.
	buffer *suiteBuffer
}

// TimeHint holds the timestamps of the one line that has a test's name and result,
// and of its neighbours. A CI system stamps a line either at its first byte or at its
// last, so the test ran after the line's time or before it. Its duration decides which.
type TimeHint struct{ Previous, Line, Next time.Time }

// Add appends a test that the suite does not yet hold.
func (s *Suite) Add(test ci.Test) {
	if count := len(s.Tests); count == cap(s.Tests) && count >= MinLargeSuite {
		// append grows a large slice by a quarter, which would copy 200,000 tests five times over.
		s.Tests = append(make([]ci.Test, 0, 2*count), s.Tests...)
	}
	s.Tests = append(s.Tests, test)
}

// suiteBuffer is the memory in which a suite grows.
type suiteBuffer struct {
	tests []ci.Test
	index HashIndex
}

var suiteBuffers = sync.Pool{New: func() any { return new(suiteBuffer) }}

// UsePooledMemory makes an empty suite grow in the memory that earlier suites gave up in Compact.
func (s *Suite) UsePooledMemory() {
	s.buffer = suiteBuffers.Get().(*suiteBuffer)
	s.Tests, s.indexByID = s.buffer.tests, s.buffer.index
}

// Compact releases the index and the spare capacity of a complete suite. Find then returns nil.
func (s *Suite) Compact() {
	tests, index, buffer := s.Tests, s.indexByID, s.buffer
	s.Tests, s.indexByID, s.buffer = append([]ci.Test(nil), tests...), HashIndex{}, nil
	if buffer != nil {
		clear(tests)
		index.Reset()
		buffer.tests, buffer.index = tests[:0], index
		suiteBuffers.Put(buffer)
	}
}

// Record adds a test, or merges it with MergeAttempt into an earlier record with the same TestID.
func (s *Suite) Record(test ci.Test, isRetry bool) {
	if index, found := s.FindOrAdd(&test); found {
		MergeAttempt(&s.Tests[index], test, isRetry)
	}
}

// FindOrAdd returns the index of the test that has the ID of test. If there is none, it adds test.
func (s *Suite) FindOrAdd(test *ci.Test) (index int, found bool) {
	hash := HashID(test.TestID)
	if index, found = s.indexByID.FindTest(hash, test.TestID, s.Tests); !found {
		index = len(s.Tests)
		s.indexByID.Add(hash, index)
		s.Add(*test)
	}
	return index, found
}

func (s *Suite) findIndex(id ci.TestID) (index int, found bool) {
	return s.indexByID.FindTest(HashID(id), id, s.Tests)
}

// Find returns the test that Record or FindOrAdd added under id, or nil. The pointer is valid until the next addition.
func (s *Suite) Find(id ci.TestID) *ci.Test {
	if index, found := s.findIndex(id); found {
		return &s.Tests[index]
	}
	return nil
}

// Rename gives a test that Find returns another ID, unless a test has that already.
func (s *Suite) Rename(from, to ci.TestID) {
	if index, found := s.findIndex(from); found && s.Find(to) == nil {
		s.Tests[index].TestID = to
		s.indexByID.Add(HashID(to), index)
	}
}

// RecordPossibleRetry is Record for a runner that allows two tests to have one name.
func (s *Suite) RecordPossibleRetry(test ci.Test) {
	if index, seen := s.findIndex(test.TestID); seen && test.Outcome == ci.Passed && s.Tests[index].Outcome == ci.Failed {
		s.PossibleRetries = append(s.PossibleRetries, index)
	}
	s.Record(test, false)
}

// Severity orders outcomes from Absent to Failed.
func Severity(outcome ci.Outcome) int {
	return slices.Index([]ci.Outcome{ci.Absent, ci.Skipped, ci.Passed, ci.Flaky, ci.Failed}, outcome)
}

// MergeAttempt adds a later record of the same test. A pass after a failure
// makes the test flaky only if isRetry is set.
func MergeAttempt(test *ci.Test, later ci.Test, isRetry bool) {
	recovered := later.Outcome == ci.Passed || later.Outcome == ci.Flaky
	switch {
	case isRetry && recovered && test.Outcome == ci.Failed:
		test.Outcome = ci.Flaky
	case later.Outcome == ci.Failed && test.Outcome == ci.Failed:
		// Attempts that failed in different ways are all part of the failure.
		detail, laterDetail := test.FailureDetail, later.FailureDetail
		AppendFailure(detail, laterDetail)
		detail.Window = detail.Window.Including(laterDetail.Window.Start).Including(laterDetail.Window.End)
		detail.Folded = detail.Folded && laterDetail.Folded
	case Severity(later.Outcome) > Severity(test.Outcome):
		test.Outcome, test.FailureDetail, test.Duration = later.Outcome, later.FailureDetail, later.Duration
	}
}

// CountFailed returns the number of tests whose outcome is Failed.
func CountFailed(tests []ci.Test) int {
	count := 0
	for i := range tests {
		if tests[i].Outcome == ci.Failed {
			count++
		}
	}
	return count
}

// IDCounter counts the tests that have each TestID.
type IDCounter map[ci.TestID]int

// MakeUnique returns id, with " #N" after its class from the second call on.
func (c IDCounter) MakeUnique(id ci.TestID) ci.TestID {
	if c[id]++; c[id] > 1 {
		id.Class = fmt.Sprintf("%s #%d", id.Class, c[id])
	}
	return id
}

// ConvertSeconds returns a runner's duration, or 0 if that is negative, NaN or over a year.
func ConvertSeconds(seconds float64) time.Duration {
	const secondsPerYear = 365 * 24 * 60 * 60
	if seconds > 0 && seconds < secondsPerYear {
		return time.Duration(seconds * float64(time.Second))
	}
	return 0
}

// WindowEndingAt returns the window of the given duration before end. It is unknown if end is zero.
func WindowEndingAt(end time.Time, duration time.Duration) ci.Window {
	if end.IsZero() {
		return ci.Window{}
	}
	return ci.Window{Start: end.Add(-duration), End: end}
}
