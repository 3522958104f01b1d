package doctor

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
)

var now = time.Date(2026, 10, 30, 12, 0, 0, 0, time.UTC)

// newHealthyInput returns an input that passes every check.
func newHealthyInput() Input {
	job := &scan.Job{Facts: ci.Job{Name: "e2e", Run: "99", Commit: "9f2c1e7", Branch: "main", PR: 12, Started: now, Log: "job.log"}}
	job.Tests = []ci.Test{
		{Name: "test_cart", Outcome: ci.Failed, FailureDetail: &ci.FailureDetail{At: ci.Location{File: "job.log"}, Window: ci.Window{Start: now, End: now.Add(time.Minute)}}},
		{Name: "test_login", Outcome: ci.Passed},
	}
	stored := &ci.Past{}
	for age := minRunCount; age > 0; age-- {
		stored.Observations = append(stored.Observations, &ci.Observation{
			Job: ci.Job{Name: "e2e", Run: strconv.Itoa(age), Branch: "main", Started: now.Add(-time.Duration(age) * time.Hour)}})
	}
	return Input{Jobs: []*scan.Job{job}, HasClusterEvidence: true, History: stored, Permissions: []Permission{{Name: "actions: read"}}, Now: now}
}

func TestRun(t *testing.T) {
	updateStoredRuns := func(update func(*ci.Observation)) func(*Input) {
		return func(in *Input) {
			for _, o := range in.History.Observations {
				update(o)
			}
		}
	}
	addProblem := func(message string) func(*Input) {
		return func(in *Input) {
			in.Jobs[0].Problems = []ci.Problem{{File: "results.zip", Message: message, Lost: true}}
		}
	}
	for _, test := range []struct {
		name   string
		update func(*Input)
		// expectedFailed lists check ids, and expectedText is part of the first one's summary or fix.
		expectedFailed, expectedText string
	}{
		{"healthy", func(*Input) {}, "", ""},
		{"no source", func(in *Input) { in.Jobs, in.HasClusterEvidence = nil, false }, "", ""},
		{"no results", func(in *Input) { in.Jobs[0].Tests = nil }, "test-results", "--junitxml"},
		{"log names only failures", func(in *Input) { in.Jobs[0].Tests = in.Jobs[0].Tests[:1] }, "test-results", "cannot count passes"},
		{"truncated artifact", addProblem("unexpected EOF"), "complete-results", "results.zip: unexpected EOF"},
		{"host not allowed", addProblem("not followed: add oci://registry.example/acme to fetch.hosts"), "allowed-hosts", "oci://registry.example/acme"},
		{"no commit", func(in *Input) { in.Jobs[0].Facts.Commit = "" }, "job-facts", "Pass --commit,"},
		{"no test time", func(in *Input) { in.Jobs[0].Tests[0].FailureDetail.Window = ci.Window{} }, "test-times", "0 of 1 failed test"},
		{"no cluster evidence", func(in *Input) { in.HasClusterEvidence = false }, "cluster-evidence", "flakesift collect"},
		{"no history", func(in *Input) { in.History = nil }, "history", "flakesift ingest"},
		{"unreadable history", func(in *Input) { in.History, in.HistoryErr = nil, errors.New("disk I/O error") }, "history", "disk I/O error"},
		{"short history", func(in *Input) { in.History.Observations = in.History.Observations[1:] }, "history", "19 runs of this job"},
		{"other job name", updateStoredRuns(func(o *ci.Observation) { o.Job.Name = "e2e (raw)" }), "history base-branch-runs", `"e2e (raw)"`},
		{"only red runs", updateStoredRuns(func(o *ci.Observation) { o.Failures = []ci.ObservedFailure{{}} }), "history", "none is green"},
		{"only PR runs", updateStoredRuns(func(o *ci.Observation) { o.Job.PR = 7 }), "base-branch-runs", "no run of the base branch"},
		{"old base branch runs", updateStoredRuns(func(o *ci.Observation) { o.Job.Started = o.Job.Started.AddDate(0, 0, -10) }), "base-branch-runs", "2026-10-20"},
		{"missing permission", func(in *Input) { in.Permissions[0].Err = errors.New("403") }, "token-permissions", `"actions: read"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := newHealthyInput()
			test.update(&in)
			report := Run(in)
			failed := slices.DeleteFunc(report.Checks, func(c Check) bool { return c.OK })
			var ids []string
			for _, check := range failed {
				if ids = append(ids, check.ID); check.Fix == "" {
					t.Errorf("%s has no fix", check.ID)
				}
			}
			if strings.Join(ids, " ") != test.expectedFailed || report.OK != (len(ids) == 0) {
				t.Fatalf("got OK=%t with failed checks %+v, expected %q", report.OK, failed, test.expectedFailed)
			}
			if len(failed) > 0 && !strings.Contains(failed[0].Summary+failed[0].Fix, test.expectedText) {
				t.Errorf("got %+v, expected it to contain %q", failed[0], test.expectedText)
			}
		})
	}
}
