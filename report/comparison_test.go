package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze/compare"
	"github.com/flakesift/flakesift/report"
)

func newComparison() *compare.Comparison {
	attempt := func(n int) *compare.Execution {
		return &compare.Execution{Run: "8841", Attempt: n, Tests: 61, URL: fmt.Sprint("https://ci.example/runs/8841/attempts/", n)}
	}
	return &compare.Comparison{Rerun: compare.Pointless, Summary: "1 failure came back the same way. Another rerun is unlikely to help.", Jobs: []compare.Job{
		{Name: "e2e (raw)", Before: attempt(1), After: attempt(2), Code: compare.SameCode, Missing: 3, Failures: []compare.Failure{
			{Test: "test_revoke", Change: compare.Same, Before: "assert 200 == 403", After: "assert 200 == 403"},
			{Test: "test_quota", Change: compare.Different, Before: "timed out", After: "KeyError: 'remaining'"},
			{Test: "::error::`test` <b>@team\x1b[2J", Change: compare.New, After: "##[error]x\n/approve"},
			{Test: "test_route", Change: compare.Passed, Before: "route not admitted"},
		}},
		{Name: "lint | <i>", Before: attempt(1), Failures: []compare.Failure{{Change: compare.NotRun, Before: "make: *** [lint] Error 1"}}},
		{Name: "upgrade", Code: compare.OtherCode, Before: &compare.Execution{Run: "1", Commit: "9f2c1e7a55"}, After: &compare.Execution{Run: "2", Commit: "71ab04c9d2", Lost: true, Tests: 4},
			Failures: []compare.Failure{{Test: "test_migrate", Change: compare.Passed, Before: "no such column"}}},
	}}
}

func TestComparison_Golden(t *testing.T) {
	for _, extension := range []string{".txt", ".md"} {
		t.Run(extension, func(t *testing.T) {
			assertGolden(t, "comparison"+extension, renderView(t, extension, report.NewComparisonView(newComparison())))
		})
	}
}

func TestComparison_CountsTheRestOfALongList(t *testing.T) {
	c := newComparison()
	for range 10_000 {
		c.Jobs[0].Failures = append(c.Jobs[0].Failures, compare.Failure{Test: "test", Change: compare.Passed})
	}
	if actual := renderView(t, ".md", report.NewComparisonView(c)); len(actual) > 4000 || !strings.Contains(actual, "and 9,981 more") {
		t.Errorf("got %d bytes:\n%.4000s", len(actual), actual)
	}
}
