package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/failuretext"
)

const (
	// maxExamples and maxAliases are enough to investigate a cause, and to recognise it in another report.
	maxExamples, maxAliases = 5, 8
	// minRateRuns is the fewest affected runs from which a rate is estimated.
	minRateRuns = 3
	// minEarlierRuns is how many runs before the period must lack a cause for it
	// to be new, and not merely as old as the history.
	minEarlierRuns = 10
)

// describeCause summarises a cluster. One that was last seen before the period
// is described as it was then, and its counts are 0.
func (a *aggregator) describeCause(c *cluster) *Cause {
	inPeriod := a.getPeriodFailures(c.failures)
	shown := inPeriod
	if len(shown) == 0 {
		shown = c.failures
	}
	cause := &Cause{
		FirstSeen: c.runs[0].Job.Started.UTC(), LastSeen: c.runs[len(c.runs)-1].Job.Started.UTC(),
		FailureCount: len(inPeriod), Series: make([]int, len(a.slots)),
	}
	tests, jobRuns := a.setLocations(cause, shown)
	a.setIdentity(cause, c.failures, shown)
	a.setOwners(cause, tests)
	a.setCounts(cause, inPeriod, tests, jobRuns)
	a.setTrend(cause, c, tests[0], jobRuns)
	a.setBreaks(cause, inPeriod)
	setStatus(cause, shown)
	return cause
}

// setLocations sets where a cause occurred and its rule. It returns the cause's
// tests, the most affected first, and the runs of its jobs.
func (a *aggregator) setLocations(c *Cause, failures []*failure) (affected []*failedTest, jobRuns history.RunSet) {
	var (
		tests     counter[*failedTest]
		testNames counter[string]
		jobs      counter[*job]
	)
	for _, f := range failures {
		tests.add(f.test)
		jobs.add(f.run.job)
		if f.Test.Name != "" {
			testNames.add(f.Test.Name)
		}
	}
	c.Tests, jobRuns = testNames.sortByCount(), a.newRunSet()
	for _, j := range jobs.sortByCount() {
		c.Jobs = append(c.Jobs, j.name)
		jobRuns.AddAll(j.runSet)
	}
	var lastExample *run
	for _, f := range slices.Backward(failures) {
		if f.run != lastExample && len(c.Examples) < maxExamples {
			c.Examples, lastExample = append(c.Examples, f.run.describe()), f.run
		}
		if f.decision != nil {
			c.Issue = cmp.Or(c.Issue, f.decision.Issue)
		}
	}
	if rule := findMajorityRule(failures); rule != nil {
		c.Rule, c.RuleSummary, c.RuleOwner = rule.ID, rule.Summary, rule.Owner
		c.Advice, c.Issue = rule.Advice, cmp.Or(c.Issue, rule.Issue)
	}
	return tests.sortByCount(), jobRuns
}

// setIdentity names a cause by its most frequent variant of all time, and quotes
// the latest failure of the most frequent variant in shown, a suffix of all.
func (a *aggregator) setIdentity(c *Cause, all, shown []*failure) {
	var allVariants, shownVariants counter[string]
	latest := map[string]*failure{}
	for i, f := range all {
		id := a.getVariantID(f)
		if allVariants.add(id); i >= len(all)-len(shown) {
			shownVariants.add(id)
			latest[id] = f
		}
	}
	c.Aliases = takeFirst(allVariants.sortByCount(), maxAliases)
	sample := latest[shownVariants.getMostFrequent()]
	sample.cluster.sample = sample
	c.Fingerprint, c.Excerpt = c.Aliases[0], sample.Excerpt
	if sample.isIncident && sample.rule.Summary != "" {
		c.Headline = sample.rule.Summary
		return
	}
	c.Headline, c.IsGeneric = cmp.Or(failuretext.Parse(sample.Excerpt).Headline(), "(no message)"), sample.fingerprint.IsGeneric()
}

// setCounts sums a cause's failures in the period.
func (a *aggregator) setCounts(c *Cause, failures []*failure, tests []*failedTest, jobRuns history.RunSet) {
	prs, lastFailedRun, failedCount := map[int]bool{}, map[*failedTest]*run{}, 0
	for i, f := range failures {
		c.Impact, c.Hours = c.Impact+f.impact, c.Hours+f.hours
		if lastFailedRun[f.test] != f.run {
			lastFailedRun[f.test], failedCount = f.run, failedCount+1
		}
		if f.Retried {
			c.RetriedCount++
		}
		if f.run.Job.PR != 0 {
			prs[f.run.Job.PR] = true
		}
		if i == 0 || failures[i-1].run != f.run {
			c.Series[a.getSlot(f.run)]++
		}
	}
	executionCount := 0
	for _, test := range tests {
		executionCount += test.executed.CountShared(jobRuns, a.periodStart, len(a.runs))
	}
	c.Rate, c.PRCount, c.JobRunCount = history.NewRate(failedCount, executionCount), len(prs), jobRuns.Count(a.periodStart, len(a.runs))
	c.Impact, c.Hours = history.Round(c.Impact), history.Round(c.Hours)
}

// setTrend sets how a cause has changed over time. Only the runs that executed
// its most affected test count, so that removing that test fixes nothing.
func (a *aggregator) setTrend(c *Cause, source *cluster, test *failedTest, jobRuns history.RunSet) {
	affected, exposed := a.newRunSet(), slices.Clone(test.executed)
	for _, r := range source.runs {
		affected.Add(r.Order)
	}
	exposed.AddAll(affected)
	getRate := func(start, end int) history.Rate {
		return history.NewRate(affected.CountShared(jobRuns, start, end), exposed.CountShared(jobRuns, start, end))
	}
	end, first, last := len(a.runs), source.runs[0].Order, source.runs[len(source.runs)-1].Order

	c.Runs, c.PreviousRuns = getRate(a.periodStart, end), getRate(a.previousStart, a.periodStart)
	half := len(a.slots) / 2
	earlier, later := getRate(a.periodStart, a.getSlotStart(half)), getRate(a.getSlotStart(len(a.slots)-half), end)
	// Series shows counts, so a rate that moved only with the number of runs is no trend.
	if c.Trend = history.CompareRates(earlier, later); c.Trend == history.Rising && later.Count <= earlier.Count || c.Trend == history.Falling && later.Count >= earlier.Count {
		c.Trend = history.Steady
	}

	// One occurrence only marks where the span starts, and is no evidence of a rate.
	span := getRate(first, last+1)
	c.PassCount = test.passed.CountShared(jobRuns, last+1, end)
	probability := history.Rate{Count: span.Count - 1, Total: span.Total - 1}.ProbabilityOfPasses(c.PassCount)
	c.PassProbability = history.Round(probability)
	if c.State = Active; span.Count >= minRateRuns && probability < history.SignificanceLevel {
		c.State = Fixed
	}
	sinceFirst := history.Rate{Count: span.Count - 1, Total: getRate(first, end).Total - 1}
	c.IsNew = first >= a.periodStart &&
		(jobRuns.Count(0, a.periodStart) >= minEarlierRuns || sinceFirst.ProbabilityOfPasses(jobRuns.Count(0, first)) < history.SignificanceLevel)
}
