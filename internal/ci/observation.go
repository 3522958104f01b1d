package ci

import (
	"slices"
	"time"
)

// Observation is the stored record of one job. It holds results and never a
// verdict, so that new rules can reclassify old jobs. Its text is redacted.
type Observation struct {
	Job Job
	// Tests is sorted, distinct and has cleaned names. Observations may share
	// it, so it is read-only. Outcomes runs parallel to it.
	Tests    []TestID
	Outcomes []Outcome
	// Failures holds failed tests, tests that passed on retry, and the job's own failures.
	Failures []ObservedFailure
	Findings []ObservedFinding
	// Lost is set when results were truncated, expired or unreadable.
	Lost bool
}

// Outcome returns how the test ended in this job.
func (o *Observation) Outcome(id TestID) Outcome {
	if i, found := slices.BinarySearchFunc(o.Tests, id, TestID.Compare); found {
		return o.Outcomes[i]
	}
	return Absent
}

// ObservedFailure is one failure, with enough of its text to classify it again.
// The JSON names of this type and of the types in it are part of the stored format.
type ObservedFailure struct {
	// Test has an empty name for a job's own failure.
	Test TestID `json:"test"`
	// RunnerName is the test runner's own selector, such as a pytest node ID.
	// It is empty if the results give none, and in format 1.
	RunnerName string `json:"runner_name,omitempty"`
	// Step is the name of the failed step, for a job's own failure.
	Step    string `json:"step,omitempty"`
	Excerpt string `json:"excerpt"`
	// Retried is set when the test passed on a retry within the job.
	Retried bool `json:"retried,omitzero"`
	// Source is the repository file that failed, if the runner named one.
	Source string `json:"source,omitempty"`
	// Incidents lists the IDs of the flake rules whose findings explained the failure.
	Incidents []string `json:"incidents,omitempty"`
	// Findings lists every finding that was correlated with the failure,
	// whatever its rule's verdict. It is empty in format 1.
	Findings []CorrelatedFinding `json:"findings,omitempty"`
}

// CorrelatedFinding records that a rule matched evidence that is correlated with a failure.
type CorrelatedFinding struct {
	Rule string `json:"rule"`
	// Kind names what the evidence and the failure have in common, such as a namespace.
	Kind string `json:"kind,omitempty"`
	// TestSpecific is set when the evidence is about an object of this test alone.
	TestSpecific bool `json:"test_specific,omitzero"`
	// Explains is set when the rule's "explains" condition accepts the failure.
	Explains bool `json:"explains,omitzero"`
}

// ObservedFinding records that a rule matched a job's evidence.
type ObservedFinding struct {
	Rule  string `json:"rule"`
	Count int    `json:"count"`
}

// Mark is a person's verdict on a failure and its near matches.
type Mark struct {
	ID      string    `json:"id"`
	Repo    string    `json:"repo,omitempty"`
	Test    TestID    `json:"test"`
	Excerpt string    `json:"excerpt"`
	As      Verdict   `json:"as"`
	Issue   string    `json:"issue,omitempty"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
	Expires time.Time `json:"expires"`
}

// Past is the history against which a job is classified.
type Past struct {
	// Observations are ordered by start, oldest first.
	Observations []*Observation
	Marks        []Mark
}
