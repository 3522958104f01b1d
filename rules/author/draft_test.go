package author_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

// draftRules drafts for some causes, checks that the file passes test and lint, and loads it.
func draftRules(t *testing.T, causes ...[]rules.Failure) (drafted []*rules.Rule, file string) {
	t.Helper()
	data, err := author.Draft(author.DraftOptions{Now: now}, causes...)
	if err != nil {
		t.Fatal(err)
	}
	set := loadUserRules(t, string(data))
	drafted = author.ListUserRules(set)
	_, problems := author.Test(set, drafted)
	if problems = append(problems, author.Lint(set, drafted)...); len(problems) > 0 {
		t.Errorf("%v in\n%s", problems, data)
	}
	return drafted, string(data)
}

func newFailures(test string, texts ...string) (failures []rules.Failure) {
	for _, text := range texts {
		failures = append(failures, rules.Failure{Test: test, Text: text})
	}
	return failures
}

func TestDraftMatchesOnlyItsCause(t *testing.T) {
	const conditions = "E   AssertionError: Missing true conditions: {%s} since %s, reason %s"
	for name, c := range map[string]struct {
		test                             string
		occurrences, matching, different []string
	}{
		"generated names and numbers": {
			"test_pay[visa]",
			[]string{"    def test_pay():\n>       pay()\nE       LedgerError: shard 12 of ledger-7d9f8b6c4-x2k9p moved to 10.0.3.7:9000 after 1.5s"},
			[]string{"LedgerError: shard 4 of ledger-5b8c77d9f-qq7zt moved to 10.1.9.20:9000 after 12.25s"},
			[]string{"E   LedgerError: the balance is negative"},
		},
		"timestamp and set order": {
			"test_ready",
			[]string{fmt.Sprintf(conditions, "'Ready', 'RouterReady'", "2026-01-08T05:23:05Z", "MinimumReplicasUnavailable")},
			[]string{fmt.Sprintf(conditions, "'RouterReady', 'Ready'", "2026-02-11T17:00:41Z", "MinimumReplicasUnavailable")},
			[]string{
				fmt.Sprintf(conditions, "'Ready', 'RouterReady'", "2026-01-08T05:23:05Z", "InvalidSpec"),
				fmt.Sprintf(conditions, "'Ready', 'StorageReady'", "2026-01-08T05:23:05Z", "MinimumReplicasUnavailable"),
			},
		},
		"status code": {"test_key", []string{"E   assert 409 == 200"}, []string{"E       assert 409 == 200"}, []string{"E   assert 403 == 200", "E   assert 409 == 2000"}},
		"multi-line assertion": {
			"Cart counts",
			[]string{"Expected\n    <int>: 2\nto equal\n    <int>: 3"},
			[]string{"Expected\n  <int>: 2\nto equal\n  <int>: 3"},
			[]string{"Expected\n    <int>: 0\nto equal\n    <int>: 3", "Expected\n    <bool>: false\nto be true"},
		},
		"job failure": {
			"", []string{"\x1b[31m##[error]fatal: the vault is sealed: try later\x1b[0m\r\nexit status 1"},
			[]string{"fatal: the vault is sealed: try later"}, []string{"exit status 1"},
		},
		"name that varies": {
			"TestLease",
			[]string{"LeaseError: tenant oak lost its lease", "LeaseError: tenant elm lost its lease", "LeaseError: tenant fir lost its lease", "LeaseError: tenant yew lost its lease"},
			[]string{"LeaseError: tenant ash lost its lease"},
			[]string{"LeaseError: tenant oak never had its lease"},
		},
		"reason that varies": {
			"TestRollout",
			[]string{"RolloutError: the importer stalled with reason NodeLost", "RolloutError: the importer stalled with reason Preempted"},
			nil,
			[]string{"RolloutError: the importer stalled with reason InvalidSpec"},
		},
		"second message that recurs": {
			"TestSync",
			[]string{"SyncError: the mirror is behind", "fatal: the vault is sealed for 3 seconds", "fatal: the vault is sealed for 9 seconds"},
			nil,
			[]string{"SyncError: the mirror is unknown"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			drafted, file := draftRules(t, newFailures(c.test, c.occurrences...))
			if drafted[0].Verdict != rules.Flake || drafted[0].Expires != "2026-05-31" {
				t.Errorf("expected a flake rule that expires in 90 days, got\n%s", file)
			}
			for _, text := range slices.Concat(c.occurrences, c.matching, c.different) {
				matches, _ := rules.NewSet(drafted, nil).MatchFailure(rules.Failure{Test: c.test, Text: text})
				if len(matches) == 0 != slices.Contains(c.different, text) {
					t.Errorf("%d matches of %q by\n%s", len(matches), text, file)
				}
			}
		})
	}
}

func TestDraftIncludesNextLine(t *testing.T) {
	const headline = "SandboxError: 3 pods have no sandbox\n\n"
	data, err := author.Draft(author.DraftOptions{Verdict: rules.Note, IncludeNextLine: true}, newFailures("TestPods", headline+"the network plugin is not installed yet"))
	if err != nil {
		t.Fatal(err)
	}
	set := rules.NewSet(author.ListUserRules(loadUserRules(t, string(data))), nil)
	if matches, _ := set.MatchFailure(rules.Failure{Test: "TestPods", Text: headline + "the runtime class is unknown"}); len(matches) > 0 {
		t.Errorf("another reason under the same headline matches\n%s", data)
	}
}

func TestDraftListsEveryAffectedTest(t *testing.T) {
	const text = "fatal: the vault is sealed"
	drafted, file := draftRules(t, slices.Concat(newFailures("TestA", text), newFailures("TestB", text)))
	if rule := drafted[0]; len(drafted) != 1 || !rule.AppliesToTest("TestA") || !rule.AppliesToTest("TestB") || rule.AppliesToTest("TestC") {
		t.Errorf("expected one rule for TestA and TestB, got\n%s", file)
	}
}

func TestDraftIsNoteWhenNoFlakeRuleMayExcuse(t *testing.T) {
	const refused = "requests.exceptions.ConnectionError: ledger.example closed the connection"
	for name, c := range map[string]struct{ text, expectedSummary string }{
		"expected error text":         {`dial_test.go:9: want error "i/o timeout", got nil`, "No flake rule"},
		"programming error alone":     {"E   AttributeError: 'NoneType' object has no attribute 'total'", "programming error"},
		"programming error and cause": {"NameError: name 'retries' is not defined\n\nDuring handling of the above exception, another exception occurred:\n\n" + refused, "programming error"},
		"programming error past the excerpt": {
			"java.lang.NullPointerException: cart is null\n" + strings.Repeat("polling the ledger for the order\n", 200) + refused, "programming error",
		},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := author.Draft(author.DraftOptions{}, newFailures("TestDial", c.text))
			if err != nil {
				t.Fatal(err)
			}
			if rule := author.ListUserRules(loadUserRules(t, string(data)))[0]; rule.Verdict != rules.Note || !strings.Contains(rule.Summary, c.expectedSummary) {
				t.Errorf("expected a note about %q, got\n%s", c.expectedSummary, data)
			}
		})
	}
}

func TestDraftRedactsSecretsAndWorkflowCommands(t *testing.T) {
	const secret = "s3cr3tvalue9"
	_, file := draftRules(t, newFailures("test_login", "::error::login failed for https://bot:"+secret+"@git.example/repo: vault is sealed\n##[group]more"))
	if strings.Contains(file, secret) || strings.Contains(file, "::error") || strings.Contains(file, "##[") {
		t.Errorf("got\n%s", file)
	}
}

func TestDraftRedactsBeforeEscaping(t *testing.T) {
	redact := strings.NewReplacer("open.sesame", "[REDACTED]").Replace
	data, err := author.Draft(author.DraftOptions{Redact: redact}, newFailures("TestLogin/open.sesame", "VaultError: the vault refused open.sesame as sealed"))
	if err != nil || strings.Contains(string(data), "sesame") {
		t.Errorf("error %v with\n%s", err, data)
	}
}

func TestDraftIDsDifferAcrossFiles(t *testing.T) {
	const text = "fatal: the vault is sealed"
	first, _ := draftRules(t, newFailures("TestA", text))
	second, _ := draftRules(t, newFailures("TestB", text), newFailures("TestB", text))
	if len(second) != 1 || first[0].ID == second[0].ID {
		t.Errorf("got %d rules for equal causes, and the ids %s and %s", len(second), first[0].ID, second[0].ID)
	}
}

func TestDraftRefusesFailureWithoutCause(t *testing.T) {
	for _, text := range []string{"", "exit status 1", "Error: Process completed with exit code 2."} {
		t.Run(text, func(t *testing.T) {
			if data, err := author.Draft(author.DraftOptions{}, newFailures("TestA", text)); !errors.Is(err, author.ErrNothingToMatch) {
				t.Errorf("error %v with\n%s", err, data)
			}
		})
	}
}
