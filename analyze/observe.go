package analyze

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// Observe returns what history keeps of a job. It does not use in.Jobs, in.Past or in.Baseline.
func Observe(job *scan.Job, in Input) *ci.Observation {
	o := in.observeFailures(job, in.collectFailures(job))
	in.observeTests(o, job.Tests)
	return o
}

// observeFailures returns an observation that has no outcomes yet.
func (in *Input) observeFailures(job *scan.Job, failures []*failureContext) *ci.Observation {
	o := &ci.Observation{Job: job.Facts, Lost: findLostResults(job.Problems) != nil}
	var window ci.Window
	for _, f := range failures {
		o.Failures = append(o.Failures, f.observed)
		window = window.Including(f.detail.Window.Start)
	}
	o.Job.Started = cmp.Or(o.Job.Started, window.Start, o.Job.Finished, in.Now)
	for _, f := range job.Findings {
		if f.Rule.EffectiveVerdict() != rules.Noise {
			o.Findings = append(o.Findings, ci.ObservedFinding{Rule: f.Rule.ID, Count: f.Count})
		}
	}
	return o
}

// outcomeSeverity orders outcomes. Tests that share a name, as in two browsers, share the worst.
var outcomeSeverity = []ci.Outcome{ci.Skipped, ci.Passed, ci.Flaky, ci.Failed}

func (in *Input) observeTests(o *ci.Observation, tests []ci.Test) {
	type result struct {
		id      ci.TestID
		outcome ci.Outcome
	}
	var all []result
	for _, test := range tests {
		if test.Name != "" {
			all = append(all, result{in.getHistoryID(test.TestID), test.Outcome})
		}
	}
	slices.SortFunc(all, func(a, b result) int {
		if order := a.id.Compare(b.id); order != 0 {
			return order
		}
		return slices.Index(outcomeSeverity, b.outcome) - slices.Index(outcomeSeverity, a.outcome)
	})
	all = slices.CompactFunc(all, func(a, b result) bool { return a.id == b.id })
	o.Tests, o.Outcomes = make([]ci.TestID, len(all)), make([]ci.Outcome, len(all))
	for i, r := range all {
		o.Tests[i], o.Outcomes[i] = r.id, r.outcome
	}
}

func (in *Input) getHistoryID(id ci.TestID) ci.TestID {
	if id.Name == "" {
		return id
	}
	return ci.TestID{Class: redact.Text(id.Class), Name: redact.Text(in.Tests.Cleaned(id.Name))}
}

// findLostResults returns the first problem that may have cost test results.
func findLostResults(problems []ci.Problem) *ci.Problem {
	if i := slices.IndexFunc(problems, func(p ci.Problem) bool { return p.Lost }); i >= 0 {
		return &problems[i]
	}
	return nil
}
