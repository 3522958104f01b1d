package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// jobBranch is a job on one base branch, together with the PRs that target it.
type jobBranch struct {
	job    *job
	branch string
}

// findOpenStreaks sets openStreak wherever a test's latest failure in the period is a break that no pass has ended.
func (a *aggregator) findOpenStreaks(test *failedTest) {
	type key struct {
		jobBranch
		isBaseBranch bool
	}
	visited := map[key]bool{}
	var previous *history.Series
	for _, f := range slices.Backward(a.getPeriodFailures(test.failures)) {
		series := f.run.Series
		if series == previous || f.Retried {
			continue
		}
		k := key{jobBranch{f.run.job, series.Branch}, series.IsBaseBranch}
		if previous = series; visited[k] {
			continue
		}
		// A PR's regression is its own, and says nothing of the next PR.
		if visited[k] = true; f.verdict != ci.Broken && (f.verdict != ci.Regression || !series.IsBaseBranch) {
			continue
		}
		runs := series.Runs
		if !series.IsBaseBranch {
			runs = k.listRuns()
		}
		streaks, _ := history.FindStreaks(test.TestID, runs)
		if n := len(streaks); n > 0 && streaks[n-1].FirstFixed == nil && streaks[n-1].Contains(f.run.Run) && a.index.IsCurrent(f.run.Run) {
			f.openStreak = new(streaks[n-1])
		}
	}
}

func (b jobBranch) listRuns() []*history.Run {
	var runs []*history.Run
	for _, r := range b.job.runs {
		if r.Series.Branch == b.branch {
			runs = append(runs, r.Run)
		}
	}
	return runs
}

// setBreaks lists the longest open streak of each job and branch, those on a base branch first.
func (a *aggregator) setBreaks(c *Cause, failures []*failure) {
	open := slices.DeleteFunc(slices.Clone(failures), func(f *failure) bool { return f.openStreak == nil })
	slices.SortStableFunc(open, func(x, y *failure) int {
		return cmp.Or(compareTrueFirst(x.run.Series.IsBaseBranch, y.run.Series.IsBaseBranch), cmp.Compare(len(y.openStreak.Runs), len(x.openStreak.Runs)))
	})
	c.Breaks = []Break{}
	isListed := map[jobBranch]bool{}
	for _, f := range open {
		if key := (jobBranch{f.run.job, f.run.Series.Branch}); !isListed[key] {
			isListed[key], c.Breaks = true, append(c.Breaks, a.describeBreak(f))
		}
	}
	c.FailsEverywhere = len(open) > 0 && a.failsEverywhere(open[0])
}

func (a *aggregator) describeBreak(f *failure) Break {
	first, lastGood := a.runs[f.openStreak.Runs[0].Order], f.openStreak.LastGood
	b := Break{Job: first.job.name, RunCount: len(f.openStreak.Runs), First: first.describe(), HasEarlierPass: lastGood != nil}
	switch {
	case f.run.Series.IsBaseBranch:
		b.Branch = first.Job.Branch
		if lastGood != nil && lastGood.Job.Commit != "" && first.Job.Commit != "" && lastGood.Job.Commit != first.Job.Commit {
			b.LastGood, b.FirstBad = lastGood.Job.Commit, first.Job.Commit
		}
	case f.decision != nil:
		b.LastGood, b.FirstBad = f.decision.LastGood, f.decision.FirstBad
	}
	return b
}

// failsEverywhere reports whether f's test failed its latest execution in every
// job that has run it on that branch since its open streak began.
func (a *aggregator) failsEverywhere(f *failure) bool {
	hasFailed := map[*job]bool{}
	for _, r := range slices.Backward(a.runs[f.openStreak.Runs[0].Order:]) {
		if hasFailed[r.job] || r.Series.Branch != f.run.Series.Branch || r.Series.IsBaseBranch != f.run.Series.IsBaseBranch {
			continue
		}
		if f.test.passed.Contains(r.Order) {
			return false
		}
		hasFailed[r.job] = f.test.executed.Contains(r.Order)
	}
	return true
}
