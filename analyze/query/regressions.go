package query

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
)

// RegressionKind says how a test got worse.
type RegressionKind string

// The kinds of regression.
const (
	// Break is a streak of failures that flakiness does not account for.
	Break RegressionKind = "break"
	// RateIncrease is a step in the rate of intermittent failures.
	RateIncrease RegressionKind = "rate_increase"
)

// Regression is a point at which a test got worse in one job on a base branch.
type Regression struct {
	Kind   RegressionKind `json:"kind"`
	Repo   string         `json:"repo,omitempty"`
	Job    string         `json:"job"`
	Branch string         `json:"branch"`
	// The cause is a commit after LastGood, up to and including FirstBad. For a
	// rate increase this is a confidence interval. A commit is empty if it is unknown.
	LastGood string `json:"last_good"`
	FirstBad string `json:"first_bad"`
	// FirstFixed is the commit of the pass that ended a break.
	FirstFixed string `json:"first_fixed"`
	// Started, URL and Headline describe the first failure.
	Started  time.Time `json:"started"`
	URL      string    `json:"url,omitempty"`
	Headline string    `json:"headline"`
	// FailureCount is the number of failures from then on, until a break ended.
	FailureCount int `json:"failure_count"`
	// IsOpen is set for a break that has not ended.
	IsOpen bool `json:"open"`
	// RateBefore and RateAfter are set for a rate increase.
	RateBefore *history.Rate `json:"rate_before,omitzero"`
	RateAfter  *history.Rate `json:"rate_after,omitzero"`

	// failedRuns are the runs that FailureCount counts.
	failedRuns []*history.Run
}

// findRegressions returns the breaks and the rate increases among executions, each oldest first.
func (r *testRecord) findRegressions(executions []history.Execution) (breaks, increases []Regression) {
	if len(r.failures) == 0 {
		return nil, nil
	}
	bySeries := map[*history.Series][]history.Execution{}
	for _, e := range executions {
		if e.Series.IsBaseBranch && (!e.HasFailed() || r.index.FindBreak(e.Run, r.TestID) == nil) {
			bySeries[e.Series] = append(bySeries[e.Series], e)
		}
	}
	for _, b := range r.index.Breaks(r.TestID) {
		if len(r.listFailures(b.Runs[0])) > 0 {
			regression := r.newRegression(Break, b.Runs, b.LastGood, b.Runs[0])
			regression.FirstFixed, regression.IsOpen = getCommit(b.FirstFixed), b.Open
			breaks = append(breaks, regression)
		}
	}
	for _, series := range bySeries {
		if step, found := findRateStep(series); found {
			increases = append(increases, r.describeRateStep(series, step))
		}
	}
	slices.SortFunc(increases, func(a, b Regression) int { return cmp.Compare(a.failedRuns[0].Order, b.failedRuns[0].Order) })
	return breaks, increases
}

func (r *testRecord) newRegression(kind RegressionKind, failedRuns []*history.Run, lastGood, firstBad *history.Run) Regression {
	first := failedRuns[0]
	regression := Regression{
		Kind: kind, Repo: first.Series.Job.Repo, Job: first.Job.Name, Branch: first.Series.Branch, LastGood: getCommit(lastGood), FirstBad: getCommit(firstBad),
		Started: first.Job.Started, URL: first.Job.URL, FailureCount: len(failedRuns), failedRuns: failedRuns,
	}
	if failures := r.listFailures(first); len(failures) > 0 {
		regression.Headline = failures[0].toOccurrence().Headline
	}
	return regression
}

func getCommit(run *history.Run) string {
	if run == nil {
		return ""
	}
	return run.Job.Commit
}

func (r *testRecord) describeRateStep(executions []history.Execution, step rateStep) Regression {
	var failedRuns []*history.Run
	for _, e := range executions[step.best:] {
		if isFailure(e) {
			failedRuns = append(failedRuns, e.Run)
		}
	}
	regression := r.newRegression(RateIncrease, failedRuns, executions[step.earliest-1].Run, executions[step.latest].Run)
	regression.RateBefore, regression.RateAfter = new(computeFailureRate(executions[:step.best])), new(computeFailureRate(executions[step.best:]))
	return regression
}

const (
	// minStepLogLikelihood is the log-likelihood ratio that a step must reach. The best
	// of all positions is tested, so it is far above the 3.3 of one test at 1%.
	minStepLogLikelihood = 7
	// minStepFailureCount keeps one or two recent failures from being a step.
	minStepFailureCount = 3
	// stepIntervalLogLikelihood is how much less likely a position may be, and still be in the 95% interval.
	stepIntervalLogLikelihood = 3
)

// rateStep has indexes of the first execution at the higher rate: the most likely one, and the ends of its interval.
type rateStep struct{ earliest, best, latest int }

// findRateStep finds the most likely single increase of the failure rate, by maximum likelihood.
func findRateStep(executions []history.Execution) (step rateStep, found bool) {
	total := computeFailureRate(executions)
	if total.Count < minStepFailureCount {
		return step, false
	}
	gains, constant := make([]float64, len(executions)), computeLogLikelihood(total.Count, total.Total)
	for i, countBefore := 1, 0; i < len(executions); i++ {
		if isFailure(executions[i-1]) {
			countBefore++
		}
		if countAfter, totalAfter := total.Count-countBefore, total.Total-i; countAfter*i > countBefore*totalAfter {
			gains[i] = computeLogLikelihood(countBefore, i) + computeLogLikelihood(countAfter, totalAfter) - constant
		}
		if gains[i] > gains[step.best] {
			step.best = i
		}
	}
	if gains[step.best] < minStepLogLikelihood || computeFailureRate(executions[step.best:]).Count < minStepFailureCount {
		return step, false
	}
	for i, gain := range gains {
		if gain >= gains[step.best]-stepIntervalLogLikelihood {
			step.earliest, step.latest = cmp.Or(step.earliest, i), i
		}
	}
	return step, true
}

// computeLogLikelihood is that of count failures in total executions, at their own rate.
func computeLogLikelihood(count, total int) float64 {
	if count == 0 || count == total {
		return 0
	}
	rate := float64(count) / float64(total)
	return float64(count)*math.Log(rate) + float64(total-count)*math.Log1p(-rate)
}
