package backtest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

var start = time.Date(2031, 3, 1, 0, 0, 0, 0, time.UTC)

// longGap is enough passes for one earlier occurrence to establish a flake.
const longGap = "........................................"

func newObservation(i int, tests []ci.TestID, failing map[int]string) *ci.Observation {
	at := start.Add(time.Duration(i) * 5 * time.Minute)
	o := &ci.Observation{Tests: tests, Outcomes: make([]ci.Outcome, len(tests)), Job: ci.Job{
		Name: "e2e", Run: fmt.Sprint(i), Commit: fmt.Sprint("c", i), Branch: "main", Started: at, Finished: at.Add(time.Minute), Conclusion: ci.Success,
	}}
	for n, test := range tests {
		o.Outcomes[n] = ci.Passed
		if text := failing[n]; text != "" {
			o.Outcomes[n], o.Job.Conclusion = ci.Failed, ci.Failure
			o.Failures = append(o.Failures, ci.ObservedFailure{Test: test, Excerpt: text})
		}
	}
	return o
}

// newBaseBranchHistory has a run for each letter: '.' passes, 'x' and 'y' fail in two ways.
func newBaseBranchHistory(script string) *ci.Past {
	var p ci.Past
	texts := map[rune]string{'x': "ledger replica lagged behind", 'y': "refund was paid twice"}
	for i, letter := range script {
		p.Observations = append(p.Observations, newObservation(i, []ci.TestID{{Name: "test_pay"}}, map[int]string{0: texts[letter]}))
	}
	return &p
}

func parseRules(t *testing.T, yaml string) *rules.Set {
	t.Helper()
	file, err := rules.Parse("draft.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return rules.NewSet(file.Rules, nil)
}

func TestRunScoresByBasis(t *testing.T) {
	// The first x is new and the second known. Of the five y, the first two
	// persist, and are not yet a break of this flaky test; the last is a flake by its outcome.
	got := Run(Input{Past: newBaseBranchHistory(longGap + "x" + longGap + "x" + longGap + "yyyyy..."), Rules: rules.NewSet(nil, nil)})
	expected := []Step{
		{ci.ByBaseBranch, Score{Failures: 4, Flakes: 1, Blamed: 1, Lasting: 1}},
		{ci.ByKnownFlake, Score{Failures: 1, Flakes: 1, Caught: 1, CalledFlake: 1}},
		{ci.ByNothing, Score{Failures: 2, Flakes: 1, Lasting: 1}},
	}
	if diff := cmp.Diff(expected, got.Steps); diff != "" {
		t.Error(diff)
	}
	if total := (Score{Failures: 7, Flakes: 3, Caught: 1, Blamed: 1, Lasting: 2, CalledFlake: 1}); got.Score != total || got.Runs != 3*len(longGap)+10 {
		t.Errorf("%d runs, %+v", got.Runs, got.Score)
	}
}

func TestRunHidesLaterReruns(t *testing.T) {
	p := newBaseBranchHistory("x.")
	p.Observations[1].Job.Commit = p.Observations[0].Job.Commit
	if got := Run(Input{Past: p, Rules: rules.NewSet(nil, nil)}).Score; got != (Score{Failures: 1, Flakes: 1}) {
		t.Errorf("%+v", got)
	}
}

func TestRunSince(t *testing.T) {
	p := newBaseBranchHistory(longGap + "x" + longGap + "x...")
	got := Run(Input{Past: p, Since: p.Observations[2*len(longGap)-1].Job.Started, Rules: rules.NewSet(nil, nil)})
	if got.Runs != 6 || got.Failures != 1 || got.Caught != 1 {
		t.Errorf("%d runs, %+v", got.Runs, got.Score)
	}
}

func TestRunDraft(t *testing.T) {
	got := Run(Input{Past: newBaseBranchHistory("..yyyy..."), Before: rules.NewSet(nil, nil), Rules: parseRules(t, `
rules:
  - {id: rash, summary: Refunds flake, verdict: flake, match: {text: paid twice}}
  - {id: in-logs, summary: Lost lease, verdict: flake, in: [log], match: {message: lease lost}}`)})
	if diff := cmp.Diff([]Rule{{"rash", Score{Failures: 1, Lasting: 1, Excused: 1, CalledFlake: 1, FailedAgain: 1}}}, got.Rules); diff != "" {
		t.Error(diff)
	}
	if d := got.Draft; d.Before.Excused != 0 || len(d.Changes) != 1 || d.Changes[0].Was != ci.Unknown || !cmp.Equal(d.Untried, []string{"in-logs"}) {
		t.Errorf("%+v", d)
	}
	if len(got.Mistakes) != 1 || got.Mistakes[0].Run != "2" || got.Mistakes[0].Headline != "refund was paid twice" {
		t.Errorf("%+v", got.Mistakes)
	}
}

func TestCollectorCalibration(t *testing.T) {
	var collector Collector
	run := history.NewIndex(newBaseBranchHistory("x")).Runs()[0]
	for _, c := range []struct {
		probability float64
		outcome     history.Outcome
	}{{0.88, history.Recovered}, {0.92, history.Persisted}, {0.9, history.Unclear}, {1, history.Recovered}, {0, history.Persisted}} {
		collector.Add(run, []analyze.ReplayedFailure{{Failure: &run.Failures[0], Outcome: c.outcome, Probabilities: &history.Probabilities{Flake: c.probability}}})
	}
	expected := []CalibrationBin{{0, 0.1, 0, 1, 0}, {0.85, 0.95, 0.9, 2, 1}, {0.95, 1, 1, 1, 1}}
	if diff := cmp.Diff(expected, collector.Result().Calibration); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkRun replays 5,000 runs of 2,000 tests, with two failures a run on average.
func BenchmarkRun(b *testing.B) {
	set, err := rules.Load(rules.Options{})
	if err != nil {
		b.Fatal(err)
	}
	tests := make([]ci.TestID, 2000)
	for i := range tests {
		tests[i] = ci.TestID{Class: "e2e", Name: fmt.Sprintf("test_%04d", i)}
	}
	random := rand.New(rand.NewPCG(1, 2))
	var p ci.Past
	for i := range 5000 {
		failing := map[int]string{}
		for range random.IntN(5) {
			n := random.IntN(1 + random.IntN(len(tests)))
			failing[n] = fmt.Sprintf("TimeoutError: %c%c service in e2e-%08x was not ready after %ds", 'a'+n%26, 'a'+n/26%26, random.Uint32(), i)
		}
		o := newObservation(i, tests, failing)
		if i%2 == 1 {
			o.Job.PR = 1 + i/6
		}
		p.Observations = append(p.Observations, o)
	}
	for b.Loop() {
		Run(Input{Past: &p, Rules: set})
	}
}
