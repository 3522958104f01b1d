package history_test

import (
	"testing"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

func TestSameCode(t *testing.T) {
	for _, test := range []struct {
		name     string
		a, b     ci.Job
		expected bool
	}{
		{"attempts of one run", ci.Job{Run: "1"}, ci.Job{Run: "1", Attempt: 2}, true},
		{"no facts", ci.Job{}, ci.Job{}, false},
		{"one run ID in two repositories", ci.Job{Repo: "a/a", Run: "1"}, ci.Job{Repo: "a/b", Run: "1"}, false},
		{"one run ID with two commits", ci.Job{Run: "1", Commit: "a"}, ci.Job{Run: "1", Commit: "b"}, false},
		{"one commit of a branch", ci.Job{Run: "1", Commit: "a"}, ci.Job{Run: "2", Commit: "a"}, true},
		{"comment runs filed under one commit", ci.Job{Run: "1", Commit: "a", Event: "issue_comment"}, ci.Job{Run: "2", Commit: "a"}, false},
		{"a PR on one base", ci.Job{Run: "1", Commit: "a", PR: 1, Base: "b"}, ci.Job{Run: "2", Commit: "a", PR: 1, Base: "b"}, true},
		{"a PR on two bases", ci.Job{Run: "1", Commit: "a", PR: 1, Base: "b"}, ci.Job{Run: "2", Commit: "a", PR: 1, Base: "c"}, false},
		{"a PR on an unknown base", ci.Job{Run: "1", Commit: "a", PR: 1}, ci.Job{Run: "2", Commit: "a", PR: 1}, false},
		{"attempts that merge an unknown base", ci.Job{Run: "1", MergesBase: true}, ci.Job{Run: "1"}, false},
		{"attempts that merge one base", ci.Job{Run: "1", MergesBase: true, Base: "b"}, ci.Job{Run: "1", Base: "b"}, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			if forward, backward := history.SameCode(&test.a, &test.b), history.SameCode(&test.b, &test.a); forward != test.expected || backward != test.expected {
				t.Errorf("got %t and, reversed, %t; expected %t", forward, backward, test.expected)
			}
		})
	}
}

func TestIsBaseBranch(t *testing.T) {
	for _, test := range []struct {
		name       string
		job, other ci.Job
		expected   bool
	}{
		{"default branch", ci.Job{Branch: "next", DefaultBranch: "next"}, ci.Job{Branch: "main"}, true},
		{"feature branch", ci.Job{Branch: "topic", DefaultBranch: "main"}, ci.Job{}, false},
		{"feature branch beside main", ci.Job{Branch: "topic"}, ci.Job{Branch: "main"}, false},
		{"the only branch", ci.Job{Branch: "next"}, ci.Job{}, true},
		{"target of a PR", ci.Job{Branch: "v1", DefaultBranch: "main"}, ci.Job{Branch: "v1", PR: 1}, true},
		{"scheduled branch", ci.Job{Branch: "v1", DefaultBranch: "main", Event: ci.TriggerSchedule}, ci.Job{}, true},
		{"no branch", ci.Job{}, ci.Job{Branch: "main"}, true},
		{"PR", ci.Job{Branch: "main", PR: 1}, ci.Job{}, false},
		{"fork", ci.Job{Branch: "main", Fork: true}, ci.Job{}, false},
		{"comment run", ci.Job{Branch: "main", Event: "issue_comment"}, ci.Job{}, false},
		{"merge queue", ci.Job{Branch: "main", Event: ci.TriggerMergeGroup}, ci.Job{}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := history.NewIndex(nil, &test.other, &test.job).IsBaseBranch(&test.job); got != test.expected {
				t.Errorf("got %t, expected %t", got, test.expected)
			}
		})
	}
}
