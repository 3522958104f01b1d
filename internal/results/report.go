package results

import (
	"fmt"

	"github.com/flakesift/flakesift/internal/ci"
)

// Report is the results in one file.
type Report struct {
	File   string
	Suites []*Suite
	// JobFailures holds the packages and suites that failed outside any test.
	JobFailures []JobFailure
	// UnreadFailures are lost results, unless another record names the same failed test.
	UnreadFailures []UnreadFailure
	Problems       []ci.Problem
	// LastVerdictLine is the line on which a test runner last finished.
	LastVerdictLine int
	StepLog

	usage Usage
	full  bool
}

// JobFailure is a failure outside any test. Its message is empty if no file gives a cause.
type JobFailure struct {
	// Step names the step, package or suite that failed, if that is known.
	Step string
	ci.FailureDetail
}

// UnreadFailure is a sign of a failed test, in a format or a position that no reader supports.
type UnreadFailure struct {
	// Names are the candidates for the test's name.
	Names []string
	Line  int
}

// AddUnreadFailure records a sign of a failed test.
func (r *Report) AddUnreadFailure(failure UnreadFailure) {
	usage := Usage{Failures: 1}
	for _, name := range failure.Names {
		usage.TextBytes += len(name)
	}
	r.Charge(usage)
	r.UnreadFailures = append(r.UnreadFailures, failure)
}

// Location returns the location of a line of the report's file.
func (r *Report) Location(line int) ci.Location { return ci.Location{File: r.File, Line: line} }

// RecordLoss records that the file holds results that cannot be read.
func (r *Report) RecordLoss(format string, args ...any) {
	r.Problems = append(r.Problems, ci.Problem{File: r.File, Message: fmt.Sprintf(format, args...), Lost: true})
}

// AddSuite adds an empty suite to the report and returns it.
func (r *Report) AddSuite(name string, kind SourceKind) *Suite {
	r.Charge(Usage{Tests: 1, TextBytes: len(name)})
	suite := &Suite{Name: name, Kind: kind}
	r.Suites = append(r.Suites, suite)
	return suite
}

// AddJobFailure records a package or suite that failed outside any test.
func (r *Report) AddJobFailure(failure JobFailure) {
	r.Charge(Usage{Failures: 1, TextBytes: len(failure.Step) + len(failure.Message)})
	r.JobFailures = append(r.JobFailures, failure)
}

// NewFailure returns a failure that the file records on the given line. Its
// message is the buffer's text, dedented, with each line citable.
func (r *Report) NewFailure(line int, message *TextBuffer) *ci.FailureDetail {
	detail := &ci.FailureDetail{At: r.Location(line)}
	if passage := message.Passage(r.File); passage.Text != "" {
		detail.Message, detail.Passages = Dedent(passage.Text), []ci.Passage{passage}
	}
	return detail
}

// NewLineFailure returns a failure whose whole message is on the given line.
func (r *Report) NewLineFailure(line int, message string) *ci.FailureDetail {
	detail := &ci.FailureDetail{Message: CleanText(message), At: r.Location(line)}
	if detail.Message != "" {
		detail.Passages = []ci.Passage{{File: r.File, Text: detail.Message, Lines: []int32{int32(line)}}}
	}
	return detail
}
