package pipeline

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func formatQueryCommit(n int) string { return fmt.Sprintf("%07x%033d", n, 0) }

// storeQueryRuns stores runCount runs of main, ten minutes apart, in which every test passes until change says otherwise.
func storeQueryRuns(t testing.TB, dsn string, runCount int, tests []ci.TestID, change func(n int, o *ci.Observation)) {
	t.Helper()
	runs, start := make([]*ci.Observation, runCount), time.Now().Add(-time.Duration(runCount)*10*time.Minute)
	for n := range runs {
		runs[n] = &ci.Observation{Tests: tests, Outcomes: slices.Repeat([]ci.Outcome{ci.Passed}, len(tests)), Job: ci.Job{
			Repo: ghfake.Repo, Name: "e2e", Run: fmt.Sprint(n), Branch: "main", Commit: formatQueryCommit(10 * n),
			Started: start.Add(time.Duration(n) * 10 * time.Minute), URL: fmt.Sprint("https://ci.example/runs/", n),
		}}
		change(n, runs[n])
	}
	db, err := store.Open(t.Context(), dsn)
	if err == nil {
		defer db.Close()
		_, err = db.Add(t.Context(), runs...)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func failTest(o *ci.Observation, index int, excerpt string) {
	o.Outcomes[index], o.Failures = ci.Failed, append(o.Failures, ci.ObservedFailure{Test: o.Tests[index], Excerpt: excerpt})
}

func TestFindSuspects(t *testing.T) {
	dsn := filepath.Join(t.TempDir(), "history.db")
	storeQueryRuns(t, dsn, 20, []ci.TestID{{Class: "tests.test_cart", Name: "test_cart"}}, func(n int, o *ci.Observation) {
		if n >= 15 {
			failTest(o, 0, "tests/test_cart.py:52: in test_cart\nshop/ledger.py:7: in read\nE   KeyError: 'currency'")
		}
	})
	for name, c := range map[string]struct {
		denied                        []string
		isReversed                    bool
		expectedOutput, expectedError string
	}{
		"commits and PRs":        {expectedOutput: "0000091, PR 7, contributor: Rename the ledger's keys"},
		"no permission for PRs":  {denied: []string{"pull-requests: read"}, expectedOutput: "0000091, contributor: Rename"},
		"no permission for code": {denied: []string{"contents: read"}, expectedOutput: "git log", expectedError: "contents: read"},
		"not an ancestor":        {isReversed: true, expectedOutput: "git log", expectedError: `as "behind"`},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			hub.Denied = c.denied
			// The relevant file is on the second page.
			files := append(slices.Repeat([]string{"shop/other.py"}, 40), "shop/ledger.py")
			commits := []ghfake.Commit{
				{SHA: formatQueryCommit(140)},
				{SHA: formatQueryCommit(141), Author: "writer", Message: "Reword the guide", Files: []string{"README.md"}},
				{
					SHA: formatQueryCommit(145), Author: "contributor", Message: "Rename the ledger's keys\n\nDetails.", Files: files,
					Pull: hub.AddPull(ghfake.Pull{Number: 7, Closed: true, Merged: time.Now()}),
				},
				{SHA: formatQueryCommit(150), Author: "contributor", Message: "Speed up search", Files: []string{"shop/search.py"}},
			}
			if c.isReversed {
				slices.Reverse(commits)
			}
			hub.SetCommits(commits...)
			var stdout strings.Builder
			p := &Pipeline{Stdout: &stdout, Getenv: hub.Getenv, Now: time.Now, Log: logrus.New()}
			result, err := p.FindSuspects(t.Context(), SuspectsOptions{Project: ProjectOptions{History: dsn}, Name: "cart"})
			if (err == nil) != (c.expectedError == "") || err != nil && !strings.Contains(err.Error(), c.expectedError) {
				t.Fatalf("FindSuspects returned the error %v, expected %q", err, c.expectedError)
			}
			if !strings.Contains(stdout.String(), c.expectedOutput) {
				t.Errorf("the output lacks %q:\n%s", c.expectedOutput, &stdout)
			}
			if err == nil && (len(result.Suspects) != 3 || result.Suspects[0].File != "shop/ledger.py") {
				t.Errorf("the suspects are %+v, expected three, with the change to shop/ledger.py first", result.Suspects)
			}
		})
	}
}

// formatBenchmarkFailure returns about 700 bytes that are distinct in every run.
func formatBenchmarkFailure(random *rand.Rand, cause int) string {
	messages := []string{
		"TimeoutError: pod cart-%x is not ready after %ds", "ConnectionError: ledger-%x closed the connection after %dms",
		"HTTPError: 503 Server Error for url: /orders/%x after %d attempts", "RuntimeError: shard %x moved to generation %d",
	}
	return strings.Repeat("tests/e2e/test_checkout.py:40: in test_order_is_placed\n    response = client.post(order, timeout=TIMEOUT)\n", 6) +
		"E   " + fmt.Sprintf(messages[cause%len(messages)], random.Uint32(), random.IntN(600))
}

// benchmarkHistoryQueries times each query, from opening the database to the terminal report, on 5,000 runs of
// 2,000 tests. Every third run has three failures, among 200 flaky tests.
func benchmarkHistoryQueries(b *testing.B, dsn string) {
	tests, random := make([]ci.TestID, 2000), rand.New(rand.NewPCG(1, 2))
	for i := range tests {
		tests[i] = ci.TestID{Class: "tests.e2e.test_checkout", Name: fmt.Sprintf("test_order_is_placed[case-%04d]", i)}
	}
	storeQueryRuns(b, dsn, 5000, tests, func(n int, o *ci.Observation) {
		for i := 0; i < 3 && n%3 == 0; i++ {
			index := (n/3 + 67*i) % 200 * 10
			failTest(o, index, formatBenchmarkFailure(random, index/10))
		}
	})
	p := &Pipeline{Stdout: io.Discard, Getenv: func(string) string { return "" }, Now: time.Now, Log: logrus.New()}
	o := HistoryQueryOptions{Project: ProjectOptions{History: dsn}}
	run := func(name string, query func() (any, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := query(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("search", func() (any, error) {
		return p.SearchHistory(b.Context(), SearchOptions{HistoryQueryOptions: o, Text: "closed the connection"})
	})
	run("regex", func() (any, error) {
		return p.SearchHistory(b.Context(), SearchOptions{HistoryQueryOptions: o, Text: `50\d \w+ Error`, Regex: true})
	})
	run("similar", func() (any, error) {
		return p.SearchHistory(b.Context(), SearchOptions{HistoryQueryOptions: o, Text: formatBenchmarkFailure(random, 1), Similar: true})
	})
	run("test", func() (any, error) {
		return p.GetTestHistory(b.Context(), TestHistoryOptions{HistoryQueryOptions: o, Name: "case-0010"})
	})
	run("verify", func() (any, error) {
		return p.VerifyFix(b.Context(), VerifyFixOptions{HistoryQueryOptions: o, Name: "case-0010", Fix: "2d"})
	})
	run("suspects", func() (any, error) {
		return p.FindSuspects(b.Context(), SuspectsOptions{HistoryQueryOptions: o, Name: "case-0010"})
	})
}

func BenchmarkHistoryQueries(b *testing.B) {
	benchmarkHistoryQueries(b, filepath.Join(b.TempDir(), "history.db"))
}
