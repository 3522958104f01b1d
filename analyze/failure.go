package analyze

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flakesift/flakesift/analyze/correlate"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// failureContext is one failure of a scanned job, with the evidence that belongs to it.
type failureContext struct {
	test ci.TestID
	step string
	// resultIndex is the test's index among the job's tests, or -1 for a failure of the job itself.
	resultIndex int
	duration    time.Duration
	detail      *ci.FailureDetail
	// message is the redacted detail.Message, and text the part of it that is classified.
	message, text string
	document      *failuretext.Document
	matcher       *rules.FailureMatcher
	observed      ci.ObservedFailure
	query         correlate.Failure
	correlate.Result
}

// collectFailures returns the job's failures that need a verdict, and its tests that passed on a retry.
func (in *Input) collectFailures(job *scan.Job) []*failureContext {
	var failures []*failureContext
	for i := range job.Tests {
		if test := &job.Tests[i]; test.FailureDetail != nil && !test.FailureDetail.Folded {
			failures = append(failures, &failureContext{test: test.TestID, resultIndex: i, duration: test.Duration, detail: test.FailureDetail,
				observed: ci.ObservedFailure{Retried: test.Outcome == ci.Flaky, RunnerName: in.getRunnerName(test)}})
		}
	}
	for i := range job.JobFailures {
		failures = append(failures, &failureContext{step: job.JobFailures[i].Step, resultIndex: -1, detail: &job.JobFailures[i].FailureDetail})
	}
	queries := make([]correlate.Failure, len(failures))
	for i, f := range failures {
		in.parseFailure(f, job.Facts.Name)
		queries[i] = f.query
	}
	for i, result := range correlate.Correlate(correlate.Evidence{JobName: job.Facts.Name, Findings: job.Findings, Objects: job.Objects}, in.Rules, queries) {
		f := failures[i]
		f.Result = result
		for _, c := range result.Correlations {
			f.observed.Findings = append(f.observed.Findings, ci.CorrelatedFinding{Rule: c.Rule.ID, Kind: string(c.Kind), TestSpecific: c.TestSpecific, Explains: c.Explains})
			if c.IndicatesFlake() {
				f.observed.Incidents = append(f.observed.Incidents, c.Rule.ID)
			}
		}
	}
	return failures
}

// getRunnerName returns the test's selector or, if it has none and history will store a cleaned name, its own name.
func (in *Input) getRunnerName(test *ci.Test) string {
	if test.RunnerName == "" && in.Tests.Cleaned(test.Name) != test.Name {
		return redact.Text(test.Name)
	}
	return redact.Text(test.RunnerName)
}

func (in *Input) parseFailure(f *failureContext, jobName string) {
	f.message = redact.Text(f.detail.Message)
	f.text = in.dropExcusedParts(rules.Failure{Job: jobName, Test: f.test.Name, Text: f.message})
	f.document = failuretext.ParseWithOptions(f.text, failuretext.Options{Test: f.test.Name, IsStep: f.resultIndex < 0})
	f.matcher = in.Rules.NewFailureMatcher(rules.Failure{Job: jobName, Test: f.test.Name, Text: f.text, Document: f.document})
	f.observed.Test, f.observed.Step = in.getHistoryID(f.test), redact.Text(f.step)
	f.observed.Excerpt, f.observed.Source = f.document.Excerpt(), f.detail.Source.File
	f.query = correlate.Failure{Test: f.test.Name, Text: f.text, Window: f.detail.Window, Duration: f.duration, IsWindowEstimated: f.detail.IsWindowEstimated,
		Symptoms: sync.OnceValue(f.matcher.Symptoms)}
	if f.test.Name != "" {
		f.query.Namespaces, f.query.ObjectPrefixes = in.Tests.UsedBy(f.test.Name)
	}
}

// dropExcusedParts returns the text by which a test is classified. If it failed
// in several ways, those that a flake signature matches are left out unless all
// are, so that one transient error does not excuse the others.
func (in *Input) dropExcusedParts(failure rules.Failure) string {
	parts := strings.Split(failure.Text, ci.FailureSeparator)
	if len(parts) == 1 {
		return failure.Text
	}
	unexcused := slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		matches, _ := in.Rules.MatchFailure(rules.Failure{Job: failure.Job, Test: failure.Test, Text: part})
		hasVerdict := func(verdict rules.Verdict) bool {
			return slices.ContainsFunc(matches, func(m rules.Match) bool { return m.Rule.EffectiveVerdict() == verdict })
		}
		return hasVerdict(rules.Flake) && !hasVerdict(rules.Regression)
	})
	if len(unexcused) == 0 {
		unexcused = parts
	}
	return strings.Join(unexcused, "\n")
}
