package trend

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// minQuarantinePercent is the share of its runs that a test must fail to be
	// worth skipping. Rarer flakes cost less than the lost coverage would.
	minQuarantinePercent = 2
	// maxQuarantinedTests keeps the arguments within a command line, and a suite from being emptied.
	maxQuarantinedTests = 50
)

// Quarantine is the tests that a team could skip until they are fixed.
type Quarantine struct {
	// Tests are ordered by their flakes, the most first.
	Tests []QuarantinedTest `json:"tests"`
	// These are the arguments for each runner, not quoted for a shell. None holds a line break.
	GoTest     []string `json:"go_test"`
	Ginkgo     []string `json:"ginkgo"`
	Pytest     []string `json:"pytest"`
	Playwright []string `json:"playwright"`
}

// QuarantinedTest is a test that flakes, and has no persistent failure.
type QuarantinedTest struct {
	ci.TestID
	// Flakes is the runs that it failed, out of its executions.
	Flakes history.Rate `json:"flakes"`
	// OmissionReason says why no runner's arguments hold it.
	OmissionReason string `json:"left_out,omitempty"`

	// variants has a failure for each of the runner's names, several of which may be cleaned to one name.
	variants []*ci.ObservedFailure
}

func (a *aggregator) buildQuarantine() Quarantine {
	q := Quarantine{Tests: []QuarantinedTest{}}
	for _, source := range a.tests {
		if test, ok := a.checkQuarantine(source); ok {
			q.Tests = append(q.Tests, test)
		}
	}
	slices.SortFunc(q.Tests, func(x, y QuarantinedTest) int {
		return cmp.Or(cmp.Compare(y.Flakes.Count, x.Flakes.Count), x.Compare(y.TestID))
	})
	q.Tests = takeFirst(q.Tests, maxQuarantinedTests)

	others, patterns := a.listOtherTests(q.Tests), map[runner][]string{}
	for i := range q.Tests {
		test := &q.Tests[i]
		var selectors []selector
		selectors, test.OmissionReason = buildSelectors(test.variants, others)
		for _, s := range selectors {
			if !slices.Contains(patterns[s.runner], s.pattern) {
				patterns[s.runner] = append(patterns[s.runner], s.pattern)
			}
		}
	}
	q.GoTest, q.Ginkgo = goTest.formatArguments(patterns[goTest]), ginkgo.formatArguments(patterns[ginkgo])
	q.Pytest, q.Playwright = pytest.formatArguments(patterns[pytest]), playwright.formatArguments(patterns[playwright])
	return q
}

// buildSelectors returns a selector for each variant of a test, or why it cannot be skipped alone.
func buildSelectors(variants []*ci.ObservedFailure, others []ci.TestID) (selectors []selector, omissionReason string) {
	for _, f := range variants {
		s, ok := newSelector(f)
		switch {
		case !ok:
			return nil, "Its name is not one that go test, Ginkgo, pytest or Playwright gives."
		case !s.isSafeArgument():
			return nil, "Its name holds a line break, another control character or a redacted value."
		}
		if i := slices.IndexFunc(others, s.matches); i >= 0 {
			return nil, fmt.Sprintf("%s would skip %s with it.", s.runner, others[i].Name)
		}
		selectors = append(selectors, s)
	}
	return selectors, ""
}

// listOtherTests returns the period's tests that are not quarantined, sorted.
func (a *aggregator) listOtherTests(quarantined []QuarantinedTest) []ci.TestID {
	if len(quarantined) == 0 {
		return nil
	}
	isListed := map[ci.TestID]bool{}
	for _, test := range quarantined {
		isListed[test.TestID] = true
	}
	var others []ci.TestID
	// Most runs share their list of tests.
	isVisited := map[*ci.TestID]bool{}
	for _, r := range a.getPeriodRuns() {
		if len(r.Tests) == 0 || isVisited[&r.Tests[0]] {
			continue
		}
		isVisited[&r.Tests[0]] = true
		for _, id := range r.Tests {
			if !isListed[id] {
				isListed[id], others = true, append(others, id)
			}
		}
	}
	slices.SortFunc(others, ci.TestID.Compare)
	return others
}

// checkQuarantine reports whether a test flakes often, in independent sources,
// and shows no sign of a persistent failure.
func (a *aggregator) checkQuarantine(source *failedTest) (QuarantinedTest, bool) {
	test := QuarantinedTest{TestID: source.TestID}
	sources, flakeCount := map[history.Source]bool{}, 0
	for _, f := range slices.Backward(a.getPeriodFailures(source.failures)) {
		cause := f.cluster.cause
		// A failure that no pass has followed may be the first run of a break.
		if f.isPersistent || cause.State == Failing || f.verdict != ci.Flake && !source.passed.Intersects(f.run.job.runSet, f.run.Order, len(a.runs)) {
			return test, false
		}
		// A cause without a rank belongs to another owner.
		if f.Retried || f.verdict != ci.Flake || f.isIncident || cause.Verdict != ci.Flake || cause.State != Active || cause.Rank == 0 {
			continue
		}
		flakeCount++
		// A failure that was stored without the runner's name matters only if no later one has it.
		if len(test.variants) == 0 || f.RunnerName != "" && !slices.ContainsFunc(test.variants, func(v *ci.ObservedFailure) bool { return v.RunnerName == f.RunnerName }) {
			test.variants = append(test.variants, f.ObservedFailure)
		}
		if f.run.IsTrusted {
			sources[f.run.Source()] = true
		} else {
			// Anyone can forge these results, so together they are one source.
			sources[history.Source{}] = true
		}
	}
	executionCount := source.executed.Count(a.periodStart, len(a.runs))
	test.Flakes = history.NewRate(min(flakeCount, executionCount), executionCount)
	return test, source.job == nil && len(sources) >= minRateRuns && 100*flakeCount >= minQuarantinePercent*executionCount
}
