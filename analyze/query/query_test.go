package query

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

var (
	epoch = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)
	cart  = ci.TestID{Class: "tests.test_cart", Name: "test_cart"}
	login = ci.TestID{Class: "tests.test_login", Name: "test_login"}
)

func formatTimeout(n int) string {
	return fmt.Sprintf("tests/test_cart.py:40: in test_cart\nshop/ledger.py:7: in read\nE   TimeoutError: ledger replica ledger-%x lagged behind its leader by %dms", 0x7d9f8c+n*977, 900+n)
}

const keyError = "tests/test_cart.py:52: in test_cart\nE   KeyError: 'currency'"

func getCommitAt(n int) string { return fmt.Sprintf("%07x%033d", n, 0) }

// buildRuns returns one run of main for each letter, an hour apart. In each, test_login passes,
// and test_cart passes (p), times out (f), times out and passes on a retry (k), or has a KeyError (x).
func buildRuns(letters string) []*ci.Observation {
	var runs []*ci.Observation
	for n, letter := range letters {
		o := &ci.Observation{Tests: []ci.TestID{cart, login}, Outcomes: []ci.Outcome{ci.Outcome(letter), ci.Passed}, Job: ci.Job{
			Repo: "acme/shop", Name: "e2e", Run: strconv.Itoa(n), Branch: "main", Commit: getCommitAt(n),
			Started: epoch.Add(time.Duration(n) * time.Hour), URL: fmt.Sprint("https://ci.example/", n),
		}}
		switch letter {
		case 'f', 'k':
			o.Failures = []ci.ObservedFailure{{Test: cart, Excerpt: formatTimeout(n), Retried: letter == 'k'}}
		case 'x':
			o.Outcomes[0], o.Failures = ci.Failed, []ci.ObservedFailure{{Test: cart, Excerpt: keyError}}
		}
		runs = append(runs, o)
	}
	return runs
}

func buildIndex(runs []*ci.Observation) *history.Index {
	return history.NewIndex(&ci.Past{Observations: runs})
}

func passes(count int) string { return strings.Repeat("p", count) }

func assertEqual[T any](t *testing.T, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Fatalf("(-expected +actual):\n%s", diff)
	}
}

func assertErrorContains(t *testing.T, err error, substring string) {
	t.Helper()
	if (err == nil) != (substring == "") || err != nil && !strings.Contains(err.Error(), substring) {
		t.Fatalf("got error %v, expected %q", err, substring)
	}
}

func TestSearch(t *testing.T) {
	runs := buildRuns("pfpxpkpf")
	runs[7].Job.PR, runs[5].Job.Name = 12, "upgrade"
	for _, c := range []struct {
		name, text     string
		mode           SearchMode
		test, job      string
		expectedRunIDs string
	}{
		{name: "literal in any case", text: "LAGGED behind", mode: Literal, expectedRunIDs: "7 5 1"},
		{name: "literal is not a pattern", text: "lag.*", mode: Literal},
		{name: "regex", text: `^E +Key\w+:`, mode: Regex, expectedRunIDs: "3"},
		{name: "pasted error with other IDs", text: formatTimeout(77), mode: Similar, expectedRunIDs: "7 5 1"},
		{name: "pasted headline", text: "KeyError: 'currency'", mode: Similar, expectedRunIDs: "3"},
		{name: "pasted error of another type", text: "ValueError: ledger replica lagged behind its leader", mode: Similar},
		{name: "job", text: "lagged", mode: Literal, job: "upgrade", expectedRunIDs: "5"},
		{name: "other test", text: "lagged", mode: Literal, test: "login"},
	} {
		t.Run(c.name, func(t *testing.T) {
			search, err := NewSearch(c.text, c.mode, c.test, c.job)
			assertErrorContains(t, err, "")
			var runIDs []string
			for _, occurrence := range search.Run(buildIndex(runs), 10).Occurrences {
				runIDs = append(runIDs, occurrence.Run)
			}
			assertEqual(t, c.expectedRunIDs, strings.Join(runIDs, " "))
		})
	}
	t.Run("counts beyond the limit", func(t *testing.T) {
		search, _ := NewSearch("lagged", Literal, "", "")
		r := search.Run(buildIndex(runs), 1)
		assertEqual(t, []int{3, 1, 2, 1}, []int{r.OccurrenceCount, len(r.Occurrences), r.BaseBranchCount, r.PRCount})
		assertEqual(t, []time.Time{runs[1].Job.Started, runs[7].Job.Started}, []time.Time{*r.FirstSeen, *r.LastSeen})
		assertEqual(t, []string{"e2e", "upgrade"}, r.Jobs)
	})
}

func TestNewSearch_InvalidText(t *testing.T) {
	for mode, c := range map[SearchMode]struct{ text, message string }{
		Literal: {" ", "TEXT is empty"}, Regex: {"(", "missing closing )"}, Similar: {"exit status 1", "found no cause"},
	} {
		t.Run(string(mode), func(t *testing.T) {
			_, err := NewSearch(c.text, mode, "", "")
			assertErrorContains(t, err, c.message)
		})
	}
}

func TestGetTestHistories(t *testing.T) {
	index := buildIndex(buildRuns(passes(10) + "f" + passes(19) + "xxxxx" + passes(10) + "kppp"))
	result := GetTestHistories(index, TestSelector{Name: "TEST_"}, 1)
	assertEqual(t, []int{2, 1}, []int{result.TestCount, len(result.Tests)})
	test := result.Tests[0]
	assertEqual(t, []int{49, 7, 1, 3}, []int{test.ExecutionCount, test.FailureCount, test.RetriedCount, test.PassesSinceLastFailure})
	assertEqual(t, []int{2, 5, 2}, []int{len(test.Causes), test.Causes[0].OccurrenceCount, test.Causes[1].OccurrenceCount})
	assertEqual(t, []Period{
		{epoch, 1, history.NewRate(1, 24)}, {epoch.AddDate(0, 0, 1), 1, history.NewRate(6, 24)}, {epoch.AddDate(0, 0, 2), 1, history.NewRate(0, 1)},
	}, test.Periods)
	assertEqual(t, []int{1, 0}, []int{len(test.Breaks), len(test.RateIncreases)})
	assertEqual(t, []string{getCommitAt(29), getCommitAt(30), getCommitAt(35)}, []string{test.Breaks[0].LastGood, test.Breaks[0].FirstBad, test.Breaks[0].FirstFixed})

	assertEqual(t, 1, GetTestHistories(index, TestSelector{Name: "test_login::test"}, 10).TestCount)
}

func TestFindRateStep_Accuracy(t *testing.T) {
	const trialCount, stepIndex = 200, 200
	simulate := func(rateBefore, rateAfter float64) (foundCount, coveredCount int) {
		random := rand.New(rand.NewPCG(1, 2))
		for range trialCount {
			executions := make([]history.Execution, stepIndex+100)
			for i := range executions {
				if executions[i].Result = ci.Passed; random.Float64() < map[bool]float64{true: rateBefore, false: rateAfter}[i < stepIndex] {
					executions[i].Result = ci.Failed
				}
			}
			if step, found := findRateStep(executions); found {
				if foundCount++; step.earliest <= stepIndex && stepIndex <= step.latest {
					coveredCount++
				}
			}
		}
		return foundCount, coveredCount
	}
	if foundCount, _ := simulate(0.05, 0.05); foundCount > trialCount/50 {
		t.Errorf("found a step in %d of %d histories with a constant rate, expected at most 2%%", foundCount, trialCount)
	}
	if foundCount, coveredCount := simulate(0.01, 0.2); foundCount < trialCount*9/10 || coveredCount < foundCount*9/10 {
		t.Errorf("found %d of %d steps from 1%% to 20%%, with %d inside the interval; expected 90%% each", foundCount, trialCount, coveredCount)
	}
}

func TestVerifyFix(t *testing.T) {
	flaky := strings.Repeat("ppppf", 8)
	for _, c := range []struct {
		name, before, after string
		change              func(runs []*ci.Observation)
		status              FixStatus
		// counts are the failures and executions before, the passes and recurrences after, and the other causes.
		counts [5]int
	}{
		{name: "too few passes", before: flaky, after: passes(5), status: Unsettled, counts: [5]int{8, 40, 5, 0, 0}},
		{name: "enough passes", before: flaky, after: passes(40), status: Fixed, counts: [5]int{8, 40, 40, 0, 0}},
		{name: "recurrence", before: flaky, after: "pppkpp", status: NotFixed, counts: [5]int{8, 40, 5, 1, 0}},
		{name: "rare recurrence", before: flaky, after: passes(150) + "f", status: Improved, counts: [5]int{8, 40, 150, 1, 0}},
		{name: "another cause", before: flaky, after: "ppxpp", status: Unsettled, counts: [5]int{8, 40, 4, 0, 1}},
		{name: "a break fails every time", before: passes(40) + "xxxxx", after: passes(5), status: Fixed, counts: [5]int{5, 5, 5, 0, 0}},
		{name: "an earlier break is not counted", before: "pxxxxxx" + flaky, after: "p", status: Unsettled, counts: [5]int{8, 41, 1, 0, 0}},
		{
			name: "a rerun of an older commit is not counted", before: flaky, after: "ppf", status: Unsettled, counts: [5]int{8, 40, 2, 0, 0},
			change: func(runs []*ci.Observation) { runs[42].Job.Commit = runs[39].Job.Commit },
		},
		{
			name: "a job that never failed is not counted", before: flaky, after: "ppp", status: Unsettled, counts: [5]int{8, 40, 2, 0, 0},
			change: func(runs []*ci.Observation) { runs[42].Job.Name = "upgrade" },
		},
		{
			name: "a fix on a PR counts that PR's runs", before: flaky, after: "pfp", status: Unsettled, counts: [5]int{8, 40, 2, 0, 0},
			change: func(runs []*ci.Observation) { runs[40].Job.PR, runs[42].Job.PR = 7, 7 },
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			runs := buildRuns(c.before + c.after)
			if c.change != nil {
				c.change(runs)
			}
			r, err := VerifyFix(buildIndex(runs), TestSelector{Name: "test_"}, Fix{Commit: getCommitAt(len(c.before))[:7]})
			assertErrorContains(t, err, "")
			assertEqual(t, c.status, r.Status)
			assertEqual(t, c.counts, [5]int{r.RateBefore.Count, r.RateBefore.Total, r.PassCount, r.RateAfter.Count, len(r.OtherCauses)})
		})
	}
}

func TestVerifyFix_ByTimeAndCauseWithOnlyPRs(t *testing.T) {
	runs := buildRuns(strings.Repeat("pxpf", 5) + "ppxp")
	for n, run := range runs {
		run.Job.PR = n + 1
	}
	index := buildIndex(runs)
	timeoutID := GetTestHistories(index, TestSelector{Name: "cart"}, 1).Tests[0].Causes[1].ID
	r, err := VerifyFix(index, TestSelector{Name: "cart"}, Fix{Time: runs[20].Job.Started, CauseID: timeoutID})
	assertErrorContains(t, err, "")
	assertEqual(t, []any{Unsettled, true, history.NewRate(5, 20), 3}, []any{r.Status, r.IncludesPRs, r.RateBefore, r.PassCount})
	assertEqual(t, r.RateBefore.RequiredPassCount()-3, r.RemainingPassCount)
}

func TestVerifyFix_Errors(t *testing.T) {
	index := buildIndex(buildRuns("pppfpp"))
	for message, c := range map[string]struct {
		name string
		fix  Fix
	}{
		"no stored test's name contains": {"search", Fix{Time: epoch}},
		"no stored run tested":           {"cart", Fix{Commit: "abcdef1"}},
		"is ambiguous":                   {"cart", Fix{Commit: "000"}},
		"has no stored failure":          {"cart", Fix{Commit: getCommitAt(2)}},
		"has no cause with the ID":       {"cart", Fix{Commit: getCommitAt(4), CauseID: "0"}},
	} {
		t.Run(message, func(t *testing.T) {
			_, err := VerifyFix(index, TestSelector{Name: c.name}, c.fix)
			assertErrorContains(t, err, message)
		})
	}
}

func TestFindRegression(t *testing.T) {
	index := buildIndex(buildRuns(passes(20) + "xxxxxx" + passes(150) + strings.Repeat("fpp", 12)))
	latest, err := FindRegression(index, TestSelector{Name: "cart"}, "")
	assertErrorContains(t, err, "")
	assertEqual(t, []RegressionKind{RateIncrease, Break}, []RegressionKind{latest.Regression.Kind, latest.OtherRegressions[0].Kind})
	if r := latest.Regression; r.LastGood >= getCommitAt(176) || r.FirstBad < getCommitAt(176) {
		t.Errorf("the range is %s..%s, expected one that contains run 176", r.LastGood, r.FirstBad)
	}
	latest.AddSuspects(&ci.CommitRange{TotalCount: 4, Commits: []ci.Commit{
		{SHA: "docs", Files: []string{"README.md"}}, {SHA: "other", Files: []string{"shop/search.py"}},
		{SHA: "stack", Files: []string{"README.md", "shop/ledger.py"}}, {SHA: "test", Files: []string{"tests/test_cart.py"}},
	}})
	var order []string
	for _, suspect := range latest.Suspects {
		order = append(order, suspect.SHA+" "+suspect.File)
	}
	assertEqual(t, []string{"test tests/test_cart.py", "stack shop/ledger.py", "other ", "docs "}, order)

	selected, err := FindRegression(index, TestSelector{Name: "cart"}, getCommitAt(20)[:7])
	assertErrorContains(t, err, "")
	assertEqual(t, getCommitAt(19), selected.Regression.LastGood)
	_, err = FindRegression(index, TestSelector{Name: "cart"}, "abcdef1")
	assertErrorContains(t, err, "no break or rate increase")
}
