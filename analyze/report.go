// Package analyze turns failures, findings and history into verdicts. It does
// no I/O and reads no clock.
package analyze

import (
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/rules"
)

// Schema is the version of the JSON form of a Report.
const Schema = 1

// Report is the one document that every reporter formats. Its failure text and
// evidence are redacted, but they are still other people's text. Its lists are
// never nil.
type Report struct {
	Schema  int        `json:"schema"`
	Verdict ci.Verdict `json:"verdict"`
	// Summary is the answer in a sentence or two: whether to rerun or to fix.
	Summary string `json:"summary"`
	// Causes group the failures of all jobs, the most severe first.
	Causes []Cause `json:"causes"`
	Jobs   []Job   `json:"jobs"`
	// ExpiredRules are the rules that no longer excuse anything.
	ExpiredRules []ExpiredRule `json:"expired_rules"`
}

// Cause is the failures that share a fingerprint or an incident.
type Cause struct {
	ci.Decision
	Fingerprint string `json:"fingerprint"`
	// Headline is the line of the failure's text that says most.
	Headline string `json:"headline"`
	// Advice says what to do next.
	Advice string `json:"advice"`
	// Needs is that of the first failure. The pipeline fills NextSteps from it.
	Needs     []MissingInput `json:"needs,omitempty"`
	NextSteps []NextStep     `json:"next_steps,omitempty"`
	Rules     []string       `json:"rules"`
	Category  string         `json:"category,omitempty"`
	Owner     string         `json:"owner,omitempty"`
	Failures  []Position     `json:"failures"`
}

// Position is a failure's index in a report: Jobs[Job].Failures[Failure].
type Position struct {
	Job     int `json:"job"`
	Failure int `json:"failure"`
}

// At returns a failure and its job.
func (r *Report) At(p Position) (*Job, *Failure) {
	job := &r.Jobs[p.Job]
	return job, &job.Failures[p.Failure]
}

// Job is the verdict on one job.
type Job struct {
	ci.Job
	Verdict ci.Verdict `json:"verdict"`
	// Reason is set when the failures alone do not give the verdict, as when results are lost.
	Reason   string    `json:"reason,omitempty"`
	Tests    Counts    `json:"tests"`
	Failures []Failure `json:"failures"`
	// Retried are the tests that failed and then passed within the job.
	Retried  []Retried `json:"retried"`
	Findings []Finding `json:"findings"`
	// Problems includes those of the fetcher.
	Problems []ci.Problem `json:"problems"`
	// Results is every test. Their FailureDetails are not redacted, so a reporter takes
	// text from Failures instead, and passes names through redact.Text.
	Results []ci.Test `json:"-"`
}

// Counts counts distinct tests, parents and suite nodes included.
type Counts struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Flaky   int `json:"flaky"`
	Skipped int `json:"skipped"`
	// NotRun is how many tests the runner collected and never started. Total leaves them out.
	NotRun int `json:"not_run"`
}

// Failure is a verdict on one failed test, or on a failure of the job itself.
type Failure struct {
	// Test is empty for a job's own failure, which Step may then name.
	Test  string `json:"test"`
	Class string `json:"class,omitempty"`
	Step  string `json:"step,omitempty"`
	// Result is the test's index in Job.Results, or -1 for a job's own failure.
	Result      int    `json:"-"`
	Headline    string `json:"headline"`
	Message     string `json:"message"`
	Fingerprint string `json:"fingerprint"`
	ci.Decision
	// Probabilities is set if the model was consulted, and nil if a fact or a signature decided.
	Probabilities *history.Probabilities `json:"probabilities,omitempty"`
	// History is nil if history holds no other run of the job and no matching failure.
	History *history.Summary `json:"history,omitempty"`
	// NewTest is set on a PR for a test that the base branch's runs of this job lack.
	NewTest bool `json:"new_test,omitzero"`
	// Needs lists, for an unknown verdict, the inputs that could decide it, the most useful first.
	Needs []MissingInput `json:"needs,omitempty"`
	// Rules are the rules that gave the verdict.
	Rules []string `json:"rules"`
	// Evidence starts with the proof of the verdict. The failure's own location in
	// the artifacts is always among it.
	Evidence []Evidence `json:"evidence"`
	// Diagnosis is nil unless one of the test's objects is stuck or waited for an outage.
	Diagnosis *ci.Diagnosis `json:"diagnosis,omitempty"`
	// Unusual are error lines from the failure's window that the baseline lacks.
	Unusual []Evidence  `json:"unusual,omitempty"`
	Source  ci.Location `json:"source,omitzero"`
	Window  ci.Window   `json:"window,omitzero"`

	// rule is the first of Rules.
	rule        *rules.Rule
	fingerprint fingerprint.Fingerprint
}

// Retried is a test that passed on a retry within its job.
type Retried struct {
	Test     string    `json:"test"`
	Class    string    `json:"class,omitempty"`
	Result   int       `json:"-"`
	Headline string    `json:"headline"`
	Window   ci.Window `json:"window,omitzero"`
	// NewTest is as in Failure.
	NewTest bool `json:"new_test,omitzero"`
}

// MissingInput is an input whose absence left a verdict unknown.
type MissingInput string

// The missing inputs.
const (
	// NeedsFailureText means that no file says how the test or job failed.
	NeedsFailureText MissingInput = "failure-text"
	// NeedsRerun is listed only if this code has run once.
	NeedsRerun MissingInput = "rerun"
	// NeedsHistory means that history holds too few executions of the test.
	NeedsHistory MissingInput = "history"
	// NeedsBaseBranchRun means that history holds no execution on the base branch since the failure began.
	NeedsBaseBranchRun MissingInput = "base-branch-run"
	// NeedsTestTimes means that the job has an incident that explains such a failure, but the test's time is unknown.
	NeedsTestTimes MissingInput = "test-times"
	// NeedsClusterEvidence means that the failure is a timeout or a connection error, and the job has no findings.
	NeedsClusterEvidence MissingInput = "cluster-evidence"
	// NeedsMark is always listed, last: a person's mark or a new rule decides any failure.
	NeedsMark MissingInput = "mark"
)

// Finding is what one rule matched in a job's evidence.
type Finding struct {
	Rule    string        `json:"rule"`
	Summary string        `json:"summary"`
	Verdict rules.Verdict `json:"verdict"`
	// Routine is set when green runs show it too, so that it decides nothing.
	Routine bool `json:"routine,omitempty"`
	// Count is the matching records, of which Evidence holds a few.
	Count    int        `json:"count"`
	Evidence []Evidence `json:"evidence"`
	// Episodes are the spans of time in which it was seen, earliest first.
	Episodes []ci.Window `json:"episodes,omitempty"`
}

// Evidence is one cited location in a job's files.
type Evidence struct {
	ci.Location
	Text string    `json:"text"`
	Time time.Time `json:"time,omitzero"`
	// Rule is the rule that matched here, if one did.
	Rule string `json:"rule,omitempty"`
	// Before and After are the lines around it, where the source has lines.
	Before []string `json:"-"`
	After  []string `json:"-"`
}

// ExpiredRule names a rule that is past its date.
type ExpiredRule struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Expired string `json:"expired"`
	Owner   string `json:"owner,omitempty"`
}
