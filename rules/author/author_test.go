package author_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

var now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// loadUserRules loads a user's rule file over the built-in pack.
func loadUserRules(t *testing.T, text string) *rules.Set {
	t.Helper()
	file := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return loadRules(t, rules.Options{Dirs: []string{file}, Now: now})
}

// checkProblems runs a tool on each rule, which must give one problem with the expected words, or none.
func checkProblems(t *testing.T, tool func(*rules.Set, []*rules.Rule) []author.Problem, cases map[string]string) {
	t.Helper()
	for rule, expected := range cases {
		t.Run(rule, func(t *testing.T) {
			set := loadUserRules(t, "rules: [{id: mine, summary: s, "+rule+"}]")
			problems := tool(set, author.ListUserRules(set))
			if len(problems) != min(len(expected), 1) || expected != "" && !strings.Contains(problems[0].Message, expected) {
				t.Errorf("got %v, expected %q", problems, expected)
			}
		})
	}
}

func TestRuleExamples(t *testing.T) {
	const shard = "verdict: flake, match: {text: shard moved}, "
	checkProblems(t, func(set *rules.Set, selected []*rules.Rule) []author.Problem {
		_, problems := author.Test(set, selected)
		return problems
	}, map[string]string{
		shard + "examples: {match: a shard moved, no_match: a shard split}":                                 "",
		shard + "tests: ^TestA$, jobs: e2e, expires: 2020-01-01, examples: {match: shard moved}":            "",
		shard + "tests: ^TestA$, examples: {no_match: {test: TestB, text: shard moved}}":                    "",
		shard + "examples: {match: a shard split}":                                                          "does not match `shard moved`",
		shard + "examples: {no_match: a shard moved}":                                                       "example 1 under no_match matches",
		shard + "examples: {match: 'want \"shard moved\", got nil'}":                                        "expects",
		shard + "examples: {match: 'shard moved: unknown flag: --x'}":                                       "unknown-flag matches too",
		shard + "examples: {match: 'Throttling request took 1s, shard moved'}":                              "client-throttling hides it",
		shard + "examples: {match: {in: log, text: shard moved}}":                                           "does not look at a log",
		shard + "in: event, examples: {match: {reason: InstallWaiting, text: shard moved}}":                 "operator-installing hides it",
		`verdict: note, in: log, match: {level: error}, examples: {match: '{"level":"error","msg":"a"}'}`:   "",
		`verdict: note, in: log, match: {level: warning}, examples: {match: '{"level":"error","msg":"a"}'}`: "its level",
	})
}

func TestLint(t *testing.T) {
	checkProblems(t, author.Lint, map[string]string{
		"verdict: flake, match: {text: shard moved}, examples: {match: shard moved}":                      "",
		"verdict: flake, match: {text: timed out}, tests: ^TestA$, examples: {match: timed out}":          "",
		"verdict: flake, match: {text: timed out}, examples: {match: timed out}":                          "too broad",
		"verdict: flake, match: {text: exit status}, tests: ^TestA$, examples: {match: exit status 2}":    "too broad",
		"verdict: flake, in: event, match: {type: Warning}, examples: {match: {type: Warning}}":           "too broad",
		"verdict: note, in: log, match: {text: 'x\\d+'}, examples: {match: x1}":                           "no usable literal",
		"verdict: note, match: {text: '[Tt]ext file busy|ETXTBSY'}, examples: {match: ETXTBSY}":           "repeats the conditions of executable-busy",
		"verdict: flake, match: {text: toomanyrequests}, examples: {match: toomanyrequests}":              "repeats registry-rate-limit",
		"verdict: flake, match: {text: shard moved}":                                                      "no example",
		"verdict: flake, match: {text: shard moved}, expires: 2026-03-01, examples: {match: shard moved}": "expired on 2026-03-01",
	})
}
