package query

import (
	"cmp"
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// TestHistories is the history of each test whose name contains Name.
type TestHistories struct {
	Name string `json:"name"`
	// TestCount is the number of matching tests, of which Tests has those with the most failures.
	TestCount int           `json:"test_count"`
	Tests     []TestHistory `json:"tests"`
}

// TestHistory says how one test is doing. A pass on a retry counts as a failure.
type TestHistory struct {
	Name           string `json:"name"`
	Class          string `json:"class,omitempty"`
	ExecutionCount int    `json:"execution_count"`
	FailureCount   int    `json:"failure_count"`
	// RetriedCount is the number of failures that passed on a retry.
	RetriedCount           int `json:"retried_count"`
	PassesSinceLastFailure int `json:"passes_since_last_failure"`
	// Rate is over all executions, and BaseBranchRate over those on a base branch.
	Rate           history.Rate `json:"rate"`
	BaseBranchRate history.Rate `json:"base_branch_rate"`
	// Periods is the rate over time, oldest first.
	Periods []Period  `json:"periods"`
	Jobs    []JobRate `json:"jobs"`
	Causes  []Cause   `json:"causes"`
	// Breaks and RateIncreases are on base branches, oldest first.
	Breaks        []Regression `json:"breaks"`
	RateIncreases []Regression `json:"rate_increases"`
}

// Period is a test's failure rate in the DayCount days from Start, a midnight in UTC.
type Period struct {
	Start    time.Time    `json:"start"`
	DayCount int          `json:"day_count"`
	Rate     history.Rate `json:"rate"`
}

// JobRate is a test's failure rate in one job.
type JobRate struct {
	Job      string       `json:"job"`
	Workflow string       `json:"workflow,omitempty"`
	Rate     history.Rate `json:"rate"`
}

// GetTestHistories returns the histories of at most limit of the selected tests.
func GetTestHistories(index *history.Index, selector TestSelector, limit int) *TestHistories {
	records := findTests(index, selector)
	result := &TestHistories{Name: selector.Name, TestCount: len(records), Tests: make([]TestHistory, min(len(records), limit))}
	readResults(records[:len(result.Tests)])
	forEachInParallel(len(result.Tests), func(i int) { result.Tests[i] = records[i].summarize() })
	return result
}

func (r *testRecord) summarize() TestHistory {
	executions := r.listExecutions()
	h := TestHistory{
		Name: r.Name, Class: r.Class, ExecutionCount: len(executions), Rate: computeFailureRate(executions),
		Periods: splitIntoPeriods(executions), Jobs: computeJobRates(executions), Causes: groupCauses(r.index, r.failures),
	}
	h.FailureCount = h.Rate.Count
	var base failureCounter
	for _, e := range executions {
		if h.PassesSinceLastFailure++; isFailure(e) {
			h.PassesSinceLastFailure = 0
		}
		if e.Result == ci.Flaky {
			h.RetriedCount++
		}
		if e.Series.IsBaseBranch {
			base.add(e)
		}
	}
	h.BaseBranchRate = base.toRate()
	h.Breaks, h.RateIncreases = r.findRegressions(executions)
	return h
}

type failureCounter struct{ failureCount, executionCount int }

func (c *failureCounter) add(e history.Execution) {
	if c.executionCount++; isFailure(e) {
		c.failureCount++
	}
}

func (c *failureCounter) toRate() history.Rate {
	return history.NewRate(c.failureCount, c.executionCount)
}

// splitIntoPeriods returns at most 14 periods of equal length, of which the last ends with the last execution's day.
func splitIntoPeriods(executions []history.Execution) []Period {
	const day, maxPeriodCount, daysPerWeek = 24 * time.Hour, 14, 7
	if len(executions) == 0 {
		return nil
	}
	lastDay := executions[len(executions)-1].Job.Started.UTC().Truncate(day)
	getAge := func(e history.Execution) int { return int(lastDay.Sub(e.Job.Started.Truncate(day)) / day) }
	dayCount := getAge(executions[0])/maxPeriodCount + 1
	if dayCount > daysPerWeek/2 {
		dayCount = (dayCount + daysPerWeek - 1) / daysPerWeek * daysPerWeek
	}
	counters := make([]failureCounter, getAge(executions[0])/dayCount+1)
	// Executions are ordered, so one comparison finds an execution's period.
	age, periodEnd := len(counters), lastDay.AddDate(0, 0, 1-len(counters)*dayCount)
	for _, e := range executions {
		for !e.Job.Started.Before(periodEnd) {
			age, periodEnd = age-1, periodEnd.AddDate(0, 0, dayCount)
		}
		counters[age].add(e)
	}
	var periods []Period
	for age, counter := range slices.Backward(counters) {
		periods = append(periods, Period{lastDay.AddDate(0, 0, 1-(age+1)*dayCount), dayCount, counter.toRate()})
	}
	return periods
}

// computeJobRates returns the job with the most failures first.
func computeJobRates(executions []history.Execution) []JobRate {
	var firstRuns []*history.Run
	counters := map[int]*failureCounter{}
	for _, e := range executions {
		counter := counters[e.GetJobNumber()]
		if counter == nil {
			counter, firstRuns = &failureCounter{}, append(firstRuns, e.Run)
			counters[e.GetJobNumber()] = counter
		}
		counter.add(e)
	}
	var rates []JobRate
	for _, run := range firstRuns {
		rates = append(rates, JobRate{run.Series.Job.Name, run.Series.Job.Workflow, counters[run.GetJobNumber()].toRate()})
	}
	slices.SortStableFunc(rates, func(a, b JobRate) int { return cmp.Compare(b.Rate.Count, a.Rate.Count) })
	return rates
}
