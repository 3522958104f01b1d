package report_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

func newEvidence(file string, line int, text, rule string) analyze.Evidence {
	return analyze.Evidence{File: file, Line: line, Text: text, Rule: rule}
}

func newJob(name string, verdict ci.Verdict, passed int) analyze.Job {
	job := analyze.Job{
		Repo: "acme/shop", Name: name, Run: "8841", Attempt: 2, Commit: "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678", PR: 12,
		System: ci.Actions, Workflow: "E2E", Log: "job.log", URL: "https://github.example/acme/shop/actions/runs/8841/job/7",
		Started: time.Date(2026, 3, 1, 18, 0, 0, 0, time.UTC),
		Verdict: verdict, Tests: analyze.Counts{Total: passed, Passed: passed},
		Failures: []analyze.Failure{}, Retried: []analyze.Retried{}, Findings: []analyze.Finding{}, Problems: []ci.Problem{},
	}
	for i := range passed {
		job.Results = append(job.Results, ci.Test{Class: "e2e", Name: fmt.Sprint("test_ok_", i), Outcome: ci.Passed, Duration: time.Second})
	}
	return job
}

func addResult(job *analyze.Job, name string, outcome ci.Outcome) int {
	job.Results = append(job.Results, ci.Test{Class: "e2e", Name: name, Outcome: outcome, Duration: 1500 * time.Millisecond})
	job.Tests.Total++
	*map[ci.Outcome]*int{ci.Failed: &job.Tests.Failed, ci.Flaky: &job.Tests.Flaky, ci.Skipped: &job.Tests.Skipped}[outcome]++
	return len(job.Results) - 1
}

// addCause fails the named tests of one job alike. An empty name is the job itself.
func addCause(r *analyze.Report, job int, f analyze.Failure, advice string, tests ...string) {
	f.Fingerprint, f.Rules = fmt.Sprintf("f%04d", len(r.Causes)), append([]string{}, f.Rules...)
	c := analyze.Cause{Decision: f.Decision, Fingerprint: f.Fingerprint, Headline: f.Headline, Advice: advice, Rules: f.Rules}
	for _, name := range tests {
		j := &r.Jobs[job]
		f.Test, f.Result = name, -1
		if name != "" {
			f.Result = addResult(j, name, ci.Failed)
		}
		c.Failures = append(c.Failures, analyze.Position{Job: job, Failure: len(j.Failures)})
		j.Failures = append(j.Failures, f)
	}
	r.Causes = append(r.Causes, c)
}

func newReport(verdict ci.Verdict, summary string, jobs ...analyze.Job) *analyze.Report {
	return &analyze.Report{Schema: analyze.Schema, Verdict: verdict, Summary: summary, Jobs: jobs, Causes: []analyze.Cause{}, ExpiredRules: []analyze.ExpiredRule{}}
}

// newMixedReport has one of everything that a report can say.
func newMixedReport() *analyze.Report {
	r := newReport(ci.Regression, "1 failure looks like this PR. A rerun will not fix it.",
		newJob("e2e (raw)", ci.Regression, 2), newJob("lint", ci.Pass, 0), newJob("scan", ci.Unknown, 0))
	addCause(r, 0, analyze.Failure{
		Headline: "AssertionError: expected 404, got 200",
		Message:  "def test_revoke_key(client):\n>       assert client.get(key).status == 404\nE       AssertionError: expected 404, got 200",
		Verdict:  ci.Regression, Confidence: ci.Confirmed, Basis: ci.ByAttempts, Reason: "Failed 2 of 2 here, 0 of 84 elsewhere in 14 days.",
		Evidence:      []analyze.Evidence{newEvidence("results/junit.xml", 12, "AssertionError: expected 404, got 200", "")},
		Unusual:       []analyze.Evidence{newEvidence("pod-logs/api.log", 88, "cache invalidation skipped: no subscriber", "")},
		Source:        ci.Location{File: "test/e2e/test_keys.py", Line: 41},
		Probabilities: &history.Probabilities{Flake: 0.004, Regression: 0.966, Broken: 0.03},
		History: &history.Summary{ExecutionCount: 85, FailureCount: 1, MatchingFailureCount: 1, Occurrences: []history.Occurrence{{
			Test: "test_revoke_key", Job: "e2e (raw)", Run: "8841", Commit: "a1b2c3d", PR: 12, Started: time.Date(2026, 3, 1, 17, 0, 0, 0, time.UTC),
			URL: "https://github.example/acme/shop/actions/runs/8841/job/3",
		}}},
	}, "Fix the change.", "test_revoke_key")
	addCause(r, 2, analyze.Failure{
		Step: "Scan TLS", Headline: "ERROR: port 8443 accepts TLS 1.0", Message: "ERROR: port 8443 accepts TLS 1.0",
		Verdict: ci.Unknown, Confidence: ci.Likely, Basis: ci.ByNothing, Reason: "No signature matches, and history has not seen it.",
		Evidence: []analyze.Evidence{newEvidence("job.log", 310, "ERROR: port 8443 accepts TLS 1.0", "")},
		Needs:    []analyze.MissingInput{analyze.NeedsHistory, analyze.NeedsMark},
		Diagnosis: &ci.Diagnosis{
			Chain:  []ci.ChainLink{{Kind: "Deployment", Name: "gateway"}, {Kind: "Pod", Name: "gateway-5f6d-x2v9q", Status: "Pending: Unschedulable", File: "pods.yaml", Line: 40}},
			Outage: &ci.Outage{Component: "kube-scheduler", Start: time.Date(2026, 3, 1, 18, 4, 5, 0, time.UTC), File: "events.yaml", Line: 7},
		},
	}, "Look at it, or rerun once to find out.", "")
	lease := newEvidence("pod-logs/manager.log", 500, `E0301 18:23:42.100 1 main.go:90] "problem running manager" err="leader election lost"`, "lost-lease")
	addCause(r, 0, analyze.Failure{
		Headline: "TimeoutError: model was not ready after 600s", Message: "TimeoutError: model was not ready after 600s",
		Verdict: ci.Flake, Confidence: ci.Likely, Basis: ci.ByIncident, Issue: "https://github.example/acme/shop/issues/7",
		Reason:   "A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500).",
		Rules:    []string{"lost-lease"},
		Evidence: []analyze.Evidence{lease, newEvidence("results/junit.xml", 30, "TimeoutError: model was not ready after 600s", "")},
	}, "Rerun the job.", "test_ready[free]", "test_ready[premium]", "test_scale_up", "test_scale_down")
	r.Causes[2].Owner = "@acme/platform"
	job := &r.Jobs[0]
	addResult(job, "test_gpu", ci.Skipped)
	job.Retried = []analyze.Retried{{Test: "test_list_models", Result: addResult(job, "test_list_models", ci.Flaky), Headline: "503 Service Unavailable"},
		{Test: "test_new_quota", Result: addResult(job, "test_new_quota", ci.Flaky), Headline: "409 Conflict", NewTest: true}}
	job.Tests.NotRun = 61
	job.Findings = []analyze.Finding{
		{Rule: "lost-lease", Summary: "A controller lost its leader lease", Verdict: rules.Flake, Count: 1, Evidence: []analyze.Evidence{lease}},
		{Rule: "probe-at-start", Summary: "A probe failed at start-up", Verdict: rules.Noise, Count: 163, Evidence: []analyze.Evidence{}},
		{Rule: "oom-killed", Summary: "A container ran out of memory", Verdict: rules.Note, Count: 2,
			Evidence: []analyze.Evidence{newEvidence("gather.tar.gz/pods.yaml", 912, "shop/worker-0 terminated: OOMKilled", "oom-killed")}},
	}
	job.Ignored = []ci.Problem{{File: "images", Message: "8.4 GB, and named like a container image"}}
	r.Jobs[2].Problems = []ci.Problem{{File: "scan.xml", Message: "ends in the middle of an element", Lost: true}}
	r.ExpiredRules = []analyze.ExpiredRule{{Rule: "slow-mirror", File: ".flakesift/rules/infra.yaml", Expired: "2026-02-01"}}
	return r
}

func newGreenReport() *analyze.Report {
	r := newReport(ci.Pass, "Everything passed.")
	for i := range 120 {
		r.Jobs = append(r.Jobs, newJob(fmt.Sprint("shard ", i), ci.Pass, 3))
	}
	return r
}

func newEmptyReport() *analyze.Report {
	return newReport(ci.Unknown, "Nothing says how the job ended.", analyze.Job{Verdict: ci.Unknown, Reason: "No test results were found."})
}

func newLargeReport() *analyze.Report {
	r := newReport(ci.Unknown, "1,000 failures are unexplained.", newJob("e2e", ci.Unknown, 0))
	for i := range 1000 {
		text := fmt.Sprintf("KeyError: 'field_%d'", i)
		addCause(r, 0, analyze.Failure{Headline: text, Message: strings.Repeat("  in a frame\n", 80) + text,
			Verdict: ci.Unknown, Confidence: ci.Likely, Reason: "No signature matches.",
			Evidence: []analyze.Evidence{newEvidence("junit.xml", i+1, text, "")},
		}, "Look at it.", fmt.Sprintf("test_that_the_catalogue_lists_the_item_with_the_number_%d", i))
	}
	return r
}
