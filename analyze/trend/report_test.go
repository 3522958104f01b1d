package trend

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/rules"
)

func TestRunCounts(t *testing.T) {
	r := buildReport(t, jobFixture{results: results{"T": "a.A....a.."}, modify: func(i int, o *ci.Observation) {
		switch i {
		case 1:
			o.Job.Run, o.Job.Attempt, o.Job.Commit = "0", 2, "c0"
		case 3:
			o.Job.Conclusion = ci.Cancelled
		case 4:
			o.Job.Conclusion = ci.Failure
		case 7:
			o.Lost = true
		}
	}})
	if diff := cmp.Diff(RunCounts{Runs: 9, FirstAttempts: history.NewRate(5, 8), Flake: 1, Unknown: 2, HoursLost: 0.5}, r.Total.RunCounts); diff != "" {
		t.Error(diff)
	}
	if len(r.Unread) != 1 || r.Unread[0].Run.Run != "7" {
		t.Errorf("unread: %+v", r.Unread)
	}
}

func TestJobsOfDifferentWorkflowsStayApart(t *testing.T) {
	setWorkflow := func(name string) func(int, *ci.Observation) {
		return func(_ int, o *ci.Observation) { o.Job.Workflow, o.Job.Run = name, name+o.Job.Run }
	}
	r := buildReport(t, jobFixture{results: results{"T": "....aaaa"}, modify: setWorkflow("gpu")}, jobFixture{results: results{"T": "........"}, modify: setWorkflow("cpu")})
	if len(r.Jobs) != 2 || r.Jobs[0].Name != "gpu / e2e" || r.Causes[0].State != Failing {
		t.Errorf("got %d jobs, the first %q, and the state %s", len(r.Jobs), r.Jobs[0].Name, r.Causes[0].State)
	}
}

func TestListTests(t *testing.T) {
	r := buildReport(t, jobFixture{results: results{"T": ".a...a...B...  ", "U": repeatPass(15)}})
	if len(r.Tests) != 1 {
		t.Fatalf("got %d tests, expected only the one that failed", len(r.Tests))
	}
	test, lastSlot := r.Tests[0], len(r.Slots)-1
	actual := fmt.Sprint(test.Rate.Count, test.Rate.Total, test.RetriedCount, test.FailureSeries[lastSlot], test.ExecutionSeries[lastSlot], len(test.Causes), test.Causes[0].FailureCount)
	if expected := "3 13 1 3 13 2 2"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
	if c := r.Causes[0]; c.Runs.Total != 13 || c.JobRunCount != 15 {
		t.Errorf("the test ran in %d of %d runs, expected 13 of 15", c.Runs.Total, c.JobRunCount)
	}
}

func TestFindRuleProblems(t *testing.T) {
	in := newInput(t, `
- {id: broad, summary: s, verdict: flake, match: {text: toomanyrequests}, owner: infra}
- {id: routine, summary: s, verdict: flake, in: log, match: {text: lease renewed late}}
- {id: old, summary: s, verdict: flake, match: {text: no such words}, expires: "2020-01-01"}
- {id: idle, summary: s, verdict: note, match: {text: nor any of these}}
- {id: quiet, summary: s, verdict: noise, in: log, match: {text: probe failed}}`,
		jobFixture{results: results{"T": flakyResults, "U": ".....ccccc........ccccc...."}, modify: func(_ int, o *ci.Observation) {
			o.Findings = []ci.ObservedFinding{{Rule: "routine", Count: 1}}
		}})
	in.Rules.Rule("old").Expired = true
	r := Build(in)
	var actual []string
	for _, p := range r.RuleProblems {
		actual = append(actual, p.Rule+" "+string(p.Kind))
	}
	if diff := cmp.Diff([]string{"broad failed-again", "routine in-green-runs", "old expired", "idle unused"}, actual); diff != "" {
		t.Error(diff)
	}
	if c := r.Causes[0]; c.Rule != "broad" || c.Verdict == ci.Flake || c.Draft != "" {
		t.Errorf("a flake rule on a break: %+v", c)
	}
}

func TestDraftIsTestedAgainstHistory(t *testing.T) {
	// One of the flake's failures starts a break in another job, with more text.
	const longer = " because the ledger schema lacks a currency column since the last migration ran"
	in := newInput(t, "[]", jobFixture{results: results{"T": flakyResults}}, jobFixture{nameSuffix: "-other", results: results{"T": "...aaaaaa..."}, modify: func(_ int, o *ci.Observation) {
		for i := range o.Failures {
			o.Failures[i].Excerpt += longer
		}
	}})
	r := Build(in)
	flake := r.FilterCauses(func(c *Cause) bool { return c.Verdict == ci.Flake })[0]
	expected := &DraftMatches{Verdict: rules.Flake, MatchCount: 5, OccurrenceCount: 5, OtherCount: 6, PersistentCount: 6,
		Others: []OtherMatch{{r.Causes[0].Fingerprint, failureTexts['a'] + longer, ci.Broken, 6}}}
	if diff := cmp.Diff(expected, flake.DraftMatches); diff != "" {
		t.Error(diff)
	}
	in.DraftFingerprint = r.Causes[0].Fingerprint
	if requested := Build(in).Causes[0]; requested.DraftMatches == nil || requested.DraftMatches.Verdict != rules.Note {
		t.Errorf("the requested draft for a break is not a note:\n%s", requested.Draft)
	}
}

func TestBuildInvariants(t *testing.T) {
	const runCount = 70
	seeded.Check(t, func(rt *rapid.T) {
		letters := rapid.StringOfN(rapid.RuneFrom([]rune("........aabtxA ")), runCount, runCount, -1)
		job := jobFixture{results: results{"TestT": letters.Draw(rt, "T"), "TestU": letters.Draw(rt, "U")}}
		r := buildReport(t, job)
		failureCount, impact, fingerprints := 0, 0.0, map[string]bool{}
		for _, c := range r.Causes {
			failureCount, impact, fingerprints[c.Fingerprint] = failureCount+c.FailureCount, impact+c.Impact, true
			if c.Rate.Count > c.Rate.Total || c.Runs.Count > c.Runs.Total || c.Runs.Total > c.JobRunCount {
				rt.Errorf("a count exceeds its total: %+v", c)
			}
		}
		all := job.results["TestT"] + job.results["TestU"]
		if expected := len(all) - strings.Count(all, ".") - strings.Count(all, " "); failureCount != expected || len(fingerprints) != len(r.Causes) || impact > runCount {
			rt.Errorf("%d failures of %d, %d fingerprints for %d causes, impact %v", failureCount, expected, len(fingerprints), len(r.Causes), impact)
		}
		for name, letters := range job.results {
			executed := strings.ReplaceAll(letters, " ", "")
			isFailing := len(executed)-len(strings.TrimRight(executed, "abtx")) >= 3
			if isFailing && slices.ContainsFunc(r.Quarantine.Tests, func(q QuarantinedTest) bool { return q.Name == name }) {
				rt.Errorf("%s is failing, and quarantined", name)
			}
		}
		first, err := json.Marshal(r)
		second, _ := json.Marshal(buildReport(t, job))
		if err != nil || !bytes.Equal(first, second) || bytes.Contains(first, []byte("null")) {
			rt.Errorf("the JSON varies or holds null: %s, error %v", first, err)
		}
	})
}

func BenchmarkBuild(b *testing.B) {
	period := synthetic.Period()
	period.Start = period.End.AddDate(0, 0, -synthetic.HistoryDays)
	in := Input{Period: period, Past: &ci.Past{Observations: synthetic.History(period.End, 5000, 2000)}, Rules: synthetic.Builtin(b)}
	for b.Loop() {
		Build(in)
	}
}
