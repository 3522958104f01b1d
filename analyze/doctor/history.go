package doctor

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// minRunCount is about the fewest runs in which a flake can be seen to fail and recover more than once.
	minRunCount = 20
	// maxBaseBranchAge allows for a weekend without merges.
	maxBaseBranchAge = 4 * 24 * time.Hour

	ingestCommand = "flakesift ingest WORKFLOW_URL --since 14d"
)

// storedRuns are the runs in history that are comparable with the input's jobs, or all runs if it has none.
type storedRuns struct {
	Input
	index *history.Index
	runs  []*history.Run
	// reference is the time at which the jobs ran, or else now.
	reference time.Time
}

func newStoredRuns(in Input) storedRuns {
	var jobs []*ci.Job
	var started ci.Window
	for _, job := range in.Jobs {
		jobs, started = append(jobs, &job.Facts), started.Including(job.Facts.Started)
	}
	s := storedRuns{Input: in, index: history.NewIndex(in.History, jobs...), reference: in.Now}
	if !started.End.IsZero() {
		s.reference = started.End
	}
	isComparable := map[history.JobKey]bool{}
	for _, job := range jobs {
		isComparable[s.index.JobKey(job)] = true
	}
	for _, run := range s.index.Runs() {
		if (len(jobs) == 0 || isComparable[s.index.JobKey(&run.Job)]) && s.reference.Sub(run.Job.Started) <= history.Lookback {
			s.runs = append(s.runs, run)
		}
	}
	return s
}

func (s storedRuns) checkHistory() Check {
	const fix = "Store earlier runs, green ones too, and add new ones every night:"
	subject := "History holds " + english.Plural(len(s.runs), "run", "")
	if len(s.Jobs) > 0 {
		subject += " of " + english.PluralWord(len(s.Jobs), "this job", "these jobs")
	}
	subject += fmt.Sprintf(" from the last %d days", history.Lookback/(24*time.Hour))
	switch {
	case s.HistoryErr != nil:
		return fail("The history cannot be read: "+s.HistoryErr.Error(), "Correct --history, or store a new history:", ingestCommand)
	case s.History == nil:
		return fail("There is no history, so only signatures can give a verdict.", fix, ingestCommand)
	case len(s.runs) == 0 && len(s.Jobs) > 0 && len(s.index.Runs()) > 0:
		stored := &s.index.Runs()[len(s.index.Runs())-1].Job
		return fail(fmt.Sprintf("%s. This job is named %q, and the latest stored one %q.", subject, s.Jobs[0].Facts.Name, stored.Name),
			"If they are the same job, pass the stored name with --job. Otherwise store this job's runs:", ingestCommand)
	case len(s.runs) < minRunCount:
		return fail(fmt.Sprintf("%s; verdicts need about %d.", subject, minRunCount), fix, ingestCommand)
	case !slices.ContainsFunc(s.runs, isGreen):
		return fail(subject+", and none is green, so every failure rate is too high.", fix, ingestCommand)
	}
	return pass(subject + ".")
}

func isGreen(run *history.Run) bool {
	return !slices.ContainsFunc(run.Failures, func(f ci.ObservedFailure) bool { return !f.Retried })
}

func (s storedRuns) checkBaseBranchRuns() Check {
	const fix = "Run the job on the base branch, after each merge or on a schedule, and store those runs:"
	const consequence = " Without a recent one, a break on the base branch looks like each PR's own."
	if s.History == nil {
		return skip("There is no history.")
	}
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(run *history.Run) bool { return !s.index.IsBaseBranch(&run.Job) })
	if len(runs) == 0 {
		return fail("History holds no run of the base branch."+consequence, fix, ingestCommand)
	}
	latest := runs[len(runs)-1].Job.Started
	summary := "History holds " + english.Plural(len(runs), "run", "") + " of the base branch, the latest from " + latest.UTC().Format(time.DateOnly) + "."
	if s.reference.Sub(latest) > maxBaseBranchAge {
		return fail(summary+consequence, fix, ingestCommand)
	}
	return pass(summary)
}
