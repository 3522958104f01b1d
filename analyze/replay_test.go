package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/rules"
)

func TestReplayerMatchesRepeatedTextsInEachScope(t *testing.T) {
	set := synthetic.Rules(t, `
rules:
  - {id: one-test, summary: The mirror throttled, verdict: flake, tests: test_cart, match: {text: mirror is throttling}}
  - {id: one-job, summary: A flag is gone, verdict: regression, jobs: unit, match: {text: no such flag}}
  - {id: compiler, summary: It does not compile, verdict: regression, match: {type: diagnostic}}
`)
	var past ci.Past
	for _, text := range []string{"Error: the mirror is throttling", "Error: no such flag", "cart.go:3:5: undefined: total", "Error: no rule has this"} {
		for _, job := range []string{"e2e", "unit", "e2e"} {
			for _, test := range []string{"test_pay", "test_cart", ""} {
				number := len(past.Observations)
				past.Observations = append(past.Observations, &ci.Observation{
					Job:      ci.Job{Name: job, Run: fmt.Sprint(number), Started: testStart.Add(time.Duration(number) * time.Hour)},
					Failures: []ci.ObservedFailure{{Test: ci.TestID{Name: test}, Excerpt: text}},
				})
			}
		}
	}
	replayer, matchedRules := analyze.Replayer{Index: history.NewIndex(&past), Rules: set}, map[*rules.Rule]bool{}
	for _, run := range replayer.Index.Runs() {
		failure := rules.Failure{Job: run.Job.Name, Test: run.Failures[0].Test.Name, Text: run.Failures[0].Excerpt}
		matches, _ := set.MatchFailure(failure)
		var expected []*rules.Rule
		for _, match := range matches {
			expected, matchedRules[match.Rule] = append(expected, match.Rule), true
		}
		if got := replayer.Replay(run)[0].Signatures; !slices.Equal(got, expected) {
			t.Errorf("%+v matches %d rules, expected %d", failure, len(got), len(expected))
		}
	}
	if len(matchedRules) != len(set.Rules) {
		t.Errorf("%d rules matched, expected %d", len(matchedRules), len(set.Rules))
	}
}

func TestReplayerSkipsOnlyHindsightAndUnusedReasons(t *testing.T) {
	index, set := history.NewIndex(&ci.Past{Observations: synthetic.History(testStart, 400, 50)}), synthetic.Rules(t, testRules)
	replayer := analyze.Replayer{Index: index, Rules: set, SkipHindsight: true, SkipReasons: true}
	for run, replayed := range replayer.ReplayAll(index.Runs()) {
		for i, expected := range analyze.Replay(run, index, set) {
			got := replayed[i]
			isMistake := expected.Verdict == ci.Flake && expected.Outcome == history.Persisted
			if !isMistake && strings.Contains(got.Reason, "omitted") {
				got.Reason = expected.Reason
			}
			if got.Decision != expected.Decision || got.Outcome != expected.Outcome || got.FailedAgain != expected.FailedAgain {
				t.Fatalf("failure %d of run %s is %+v, expected %+v", i, run.Job.Run, got, expected)
			}
		}
	}
}
