package history_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze/history"
)

// The views of one index share each test's cached results, at different offsets.
func TestViewsCountTheirOwnLookback(t *testing.T) {
	const runsInLookback = 180
	script := strings.Repeat("..t.-k...s.t.e", 30)
	var s scenario
	s.addRuns(script)
	index := history.NewIndex(&s.Past)
	for i, run := range index.Runs() {
		if i == 0 || len(run.Failures) == 0 {
			continue
		}
		earlier := script[max(0, i-runsInLookback):i]
		failureCount := strings.Count(earlier, "t") + strings.Count(earlier, "k") + strings.Count(earlier, "e")
		executionCount := failureCount + strings.Count(earlier, ".")
		got := index.NewReplayView(run).AssessAt(0, nil).Summarize()
		if got.ExecutionCount != executionCount || got.FailureCount != failureCount {
			t.Fatalf("run %d counts %d failures in %d executions, expected %d in %d", i, got.FailureCount, got.ExecutionCount, failureCount, executionCount)
		}
	}
}
