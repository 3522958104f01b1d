package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// Test is a test that failed in the period.
type Test struct {
	ci.TestID
	// Rate is the executions in which it failed, including the RetriedCount that passed on a retry.
	Rate         history.Rate `json:"rate"`
	RetriedCount int          `json:"retried"`
	// FailureSeries and ExecutionSeries give Rate for each slot.
	FailureSeries   []int `json:"failure_series"`
	ExecutionSeries []int `json:"execution_series"`
	// Causes are ordered by FailureCount, the highest first.
	Causes []TestCause `json:"causes"`
	Owners []string    `json:"owners"`
}

// FailedCount returns the executions that failed and did not pass on a retry.
func (t *Test) FailedCount() int { return t.Rate.Count - t.RetriedCount }

// TestCause is how often one cause failed a test.
type TestCause struct {
	Cause        *Cause `json:"-"`
	Fingerprint  string `json:"fingerprint"`
	FailureCount int    `json:"failures"`
}

// listTests returns the tests that the report's causes affected.
func (a *aggregator) listTests() []*Test {
	tests := []*Test{}
	for _, source := range a.tests {
		failures := a.getPeriodFailures(source.failures)
		if source.job == nil && slices.ContainsFunc(failures, func(f *failure) bool { return f.cluster.cause.Rank > 0 }) {
			tests = append(tests, a.describeTest(source, failures))
		}
	}
	slices.SortFunc(tests, func(x, y *Test) int {
		return cmp.Or(cmp.Compare(y.FailedCount(), x.FailedCount()), cmp.Compare(y.RetriedCount, x.RetriedCount), x.Compare(y.TestID))
	})
	return tests
}

func (a *aggregator) describeTest(source *failedTest, failures []*failure) *Test {
	test := &Test{TestID: source.TestID, Owners: a.getTestOwners(source), FailureSeries: make([]int, len(a.slots)), ExecutionSeries: make([]int, len(a.slots))}
	var causes counter[*Cause]
	failedCount := 0
	for i, f := range failures {
		if causes.add(f.cluster.cause); i > 0 && failures[i-1].run == f.run {
			continue
		}
		failedCount++
		if test.FailureSeries[a.getSlot(f.run)]++; source.passed.Contains(f.run.Order) {
			test.RetriedCount++
		}
	}
	for slot := range a.slots {
		test.ExecutionSeries[slot] = source.executed.Count(a.getSlotStart(slot), a.getSlotStart(slot+1))
	}
	test.Rate = history.NewRate(failedCount, source.executed.Count(a.periodStart, len(a.runs)))
	for _, cause := range causes.sortByCount() {
		test.Causes = append(test.Causes, TestCause{cause, cause.Fingerprint, causes.counts[cause]})
	}
	return test
}
