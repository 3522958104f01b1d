package ci

import (
	"cmp"
	"strings"
	"time"
)

// Outcome is how a test ended in one job. Stored history holds these letters.
type Outcome byte

// The outcomes. The zero value means that the job does not mention the test.
const (
	Absent  Outcome = 0
	Passed  Outcome = 'p'
	Failed  Outcome = 'f'
	Flaky   Outcome = 'k' // failed, then passed within the job
	Skipped Outcome = 's'
)

// TestID names a test across jobs. The zero value stands for the job itself.
type TestID struct {
	Class string `json:"class,omitempty"` // JUnit's classname, or the Go package
	Name  string `json:"name"`            // the runner's own name for the test
}

// Compare orders tests by class, then by name.
func (id TestID) Compare(other TestID) int {
	return cmp.Or(strings.Compare(id.Class, other.Class), strings.Compare(id.Name, other.Name))
}

// Test is one distinct test of one job.
type Test struct {
	TestID
	// RunnerName is the selector that makes the runner execute this test, such as a
	// pytest node id. It is empty if the results do not give one that differs from Name.
	RunnerName string
	Outcome    Outcome
	Duration   time.Duration
	// FailureDetail is set when the outcome is Failed or Flaky.
	FailureDetail *FailureDetail
}

// FailureSeparator stands in a FailureDetail's message between separate failures of one test:
// those of two attempts, or of the test and its teardown.
const FailureSeparator = "\n\n--- it also failed with ---\n"

// FailureDetail is how a test, a step or a package failed. Its text has no colours and
// is not yet redacted.
type FailureDetail struct {
	// Message is what the runner gives as the reason, with its trace.
	Message string
	// Output is the end of what the test printed, where the runner keeps that
	// apart from the message. It is shown, and excuses nothing.
	Output string
	// At is where the artifacts record the failure.
	At Location
	// Passages hold the text from which Message was built. Cite reads them.
	Passages []Passage
	// Source is the line in the repository that failed, if the runner names one.
	Source Location
	// Window is when the test ran. It is unknown unless the results say.
	Window Window
	// IsWindowEstimated is set if Window assumes that the earlier tests of the suite ran one by one.
	IsWindowEstimated bool
	// Folded marks a parent or step that only repeats another test's failure.
	Folded bool
}

// Passage is text that a reader took from a file, with the origin of each line.
type Passage struct {
	File string
	Text string
	// Lines holds the line number in File of each line of Text, or 0 for a line
	// that the reader inserted. The last entry also applies to all later lines,
	// so one entry describes a JSON string or an XML attribute.
	Lines []int32
}

// Cite returns the location of one line of Message, and the text that the file
// has there, without the file's escapes, colours and prefixes. If the reader
// generated the line, ok is false and location is At.
func (d *FailureDetail) Cite(messageLine string) (location Location, text string, ok bool) {
	messageLine = strings.TrimSpace(messageLine)
	// A reader may have shortened a line or added a prefix to it, so an exact match is only preferred.
	longestOverlap := 0
	location = d.At
	for _, passage := range d.Passages {
		index := 0
		for line := range strings.Lines(passage.Text) {
			number := int(passage.Lines[min(index, len(passage.Lines)-1)])
			index++
			line = strings.TrimSpace(line)
			overlap := min(len(line), len(messageLine))
			switch {
			case number == 0 || overlap == 0:
			case line == messageLine:
				return Location{File: passage.File, Line: number}, line, true
			case overlap > longestOverlap && (strings.Contains(line, messageLine) || strings.HasSuffix(messageLine, line)):
				location, text, longestOverlap = Location{File: passage.File, Line: number}, line, overlap
			}
		}
	}
	return location, text, longestOverlap > 0
}
