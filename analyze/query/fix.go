package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// Fix identifies a fix by its commit, or else by its time.
type Fix struct {
	// Commit may be abbreviated.
	Commit string
	Time   time.Time
	// CauseID restricts the question to one Cause of the test. It may be empty.
	CauseID string
}

// FixStatus answers whether a fix worked.
type FixStatus string

// The answers.
const (
	// Fixed means that so many passes would be unlikely at the earlier rate.
	Fixed FixStatus = "fixed"
	// Unsettled means that the failure has not recurred, but there are too few passes to tell.
	Unsettled FixStatus = "unsettled"
	// Improved means that the failure has recurred, at a significantly lower rate.
	Improved FixStatus = "improved"
	// NotFixed means that the failure has recurred.
	NotFixed FixStatus = "not_fixed"
)

// FixReport compares a test's executions before and after a fix.
type FixReport struct {
	Name   string    `json:"name"`
	Class  string    `json:"class,omitempty"`
	Status FixStatus `json:"status"`
	Commit string    `json:"commit,omitempty"`
	// Since is the given time, or the start of the commit's first run.
	Since time.Time `json:"since"`
	// IncludesPRs is set if runs other than a base branch's are counted.
	IncludesPRs bool `json:"includes_prs"`
	// RateBefore is over the executions from BeforeSince on. Both rates count only the failures that the fix is for.
	BeforeSince time.Time    `json:"before_since"`
	RateBefore  history.Rate `json:"rate_before"`
	RateAfter   history.Rate `json:"rate_after"`
	PassCount   int          `json:"pass_count"`
	// Probability is that of PassCount passes in a row if the rate had not changed. It is nil after a recurrence.
	Probability *float64 `json:"probability,omitzero"`
	// RemainingPassCount is how many more passes would make the status Fixed.
	RemainingPassCount int `json:"remaining_pass_count"`
	// Recurrences are the latest failures after the fix that are like an earlier one, newest first.
	Recurrences []history.Occurrence `json:"recurrences"`
	// OtherCauses are the other failures after the fix. They count neither as passes nor as recurrences.
	OtherCauses []Cause `json:"other_causes"`
}

// VerifyFix reports whether the selected test stopped failing after fix.
func VerifyFix(index *history.Index, selector TestSelector, fix Fix) (*FixReport, error) {
	record, err := findOneTest(index, selector)
	if err != nil {
		return nil, err
	}
	point, err := locateFix(index, fix)
	if err != nil {
		return nil, err
	}
	targets, err := record.selectCause(fix.CauseID)
	if err != nil {
		return nil, err
	}
	executions := record.listExecutions()
	before, includesPRs := record.selectBaseline(executions, point, targets)
	if len(before) == 0 {
		return nil, fmt.Errorf("test %q has no stored failure in the %d days before %s; expected one to compare with",
			record.Name, history.Lookback/(24*time.Hour), point.time.Format(time.RFC3339))
	}
	report := &FixReport{Name: record.Name, Class: record.Class, Commit: point.commit, Since: point.time, BeforeSince: before[0].Job.Started, IncludesPRs: includesPRs || point.change != nil}
	var earlier []storedFailure
	jobs := map[history.JobKey]bool{}
	for _, e := range before {
		if jobs[e.Series.Job] = true; targets[e.Run] {
			earlier = append(earlier, record.listFailures(e.Run)[0])
		}
	}
	report.RateBefore = history.NewRate(len(earlier), len(before))
	report.countLaterExecutions(record, earlier, slices.DeleteFunc(executions, func(e history.Execution) bool {
		return !jobs[e.Series.Job] || !point.isIncludedIn(e.Run, includesPRs)
	}))
	return report, nil
}

// fixPoint is the position of a fix in history.
type fixPoint struct {
	commit string
	time   time.Time
	// branch is the base branch that has the commit. change is the PR or feature branch that has it, if no base branch does.
	branch string
	change *history.Source
	// earlierCommits ran before the fix, so a later rerun of one does not include it.
	earlierCommits map[string]bool
}

func locateFix(index *history.Index, fix Fix) (fixPoint, error) {
	point := fixPoint{time: fix.Time, earlierCommits: map[string]bool{}}
	var first *history.Run
	for _, run := range index.Runs() {
		if fix.Commit == "" || !strings.HasPrefix(run.Job.Commit, strings.ToLower(fix.Commit)) {
			continue
		}
		if first != nil && first.Job.Commit != run.Job.Commit {
			return point, fmt.Errorf("--fix %s is ambiguous: it abbreviates %s and %s", fix.Commit, first.Job.Commit, run.Job.Commit)
		}
		if first == nil || run.Series.IsBaseBranch && !first.Series.IsBaseBranch {
			first = run
		}
	}
	switch {
	case first != nil && first.Series.IsBaseBranch:
		point.commit, point.time, point.branch = first.Job.Commit, first.Job.Started, first.Series.Branch
	case first != nil:
		point.commit, point.time, point.change = first.Job.Commit, first.Job.Started, new(first.Source())
	case fix.Commit != "":
		return point, fmt.Errorf("no stored run tested --fix %s; ingest its run, or give the time of the merge instead, as in --fix 2026-10-30T18:00:00Z", fix.Commit)
	}
	for _, run := range index.Runs() {
		if commit := run.Job.Commit; run.Job.Started.Before(point.time) && commit != "" && commit != point.commit {
			point.earlierCommits[commit] = true
		}
	}
	return point, nil
}

// isOnBranch reports whether run is on, or is a change to, the fix's base branch.
func (p fixPoint) isOnBranch(run *history.Run) bool {
	return p.branch == "" || run.Series.Branch == p.branch
}

// isIncludedIn reports whether run tested the fix.
func (p fixPoint) isIncludedIn(run *history.Run, includesPRs bool) bool {
	switch {
	case run.Job.Started.Before(p.time):
		return false
	case p.change != nil:
		return run.Source() == *p.change && !p.earlierCommits[run.Job.Commit]
	case !p.isOnBranch(run):
		return false
	case run.Series.IsBaseBranch:
		// A fix that is given by its time may be outside the repository, as a larger runner is.
		return p.commit == "" || !p.earlierCommits[run.Job.Commit]
	}
	return includesPRs && (p.commit == "" || !p.earlierCommits[run.Job.Base])
}

// selectCause returns the runs in which the test failed with this cause, or with any cause if id is empty.
func (r *testRecord) selectCause(id string) (map[*history.Run]bool, error) {
	failures := r.failures
	if id != "" {
		causes := groupCauses(r.index, failures)
		index := slices.IndexFunc(causes, func(c Cause) bool { return c.ID == id })
		if index < 0 {
			return nil, fmt.Errorf("test %q has no cause with the ID --cause %q; flakesift history test lists its causes", r.Name, id)
		}
		failures = causes[index].failures
	}
	runs := map[*history.Run]bool{}
	for _, f := range failures {
		runs[f.run] = true
	}
	return runs, nil
}

// selectBaseline returns the executions that give the rate just before the fix, or
// none if the test did not fail. They are those of the jobs in which it failed, on
// the base branch if it failed there, and since its last regression.
func (r *testRecord) selectBaseline(executions []history.Execution, point fixPoint, targets map[*history.Run]bool) (baseline []history.Execution, includesPRs bool) {
	keep := func(accept func(history.Execution) bool) {
		baseline = slices.DeleteFunc(baseline, func(e history.Execution) bool { return !accept(e) })
	}
	baseline = slices.Clone(executions)
	keep(func(e history.Execution) bool {
		return e.Job.Started.Before(point.time) && point.time.Sub(e.Job.Started) <= history.Lookback && point.isOnBranch(e.Run)
	})
	if includesPRs = !slices.ContainsFunc(baseline, func(e history.Execution) bool { return targets[e.Run] && e.Series.IsBaseBranch }); !includesPRs {
		keep(func(e history.Execution) bool { return e.Series.IsBaseBranch })
	}
	// A break that lasts until the fix is what the fix is for, and it fails every time.
	latest := map[*history.Series]*history.Run{}
	for _, e := range baseline {
		latest[e.Series] = e.Run
	}
	isInBreak := func(e history.Execution) bool { return e.HasFailed() && r.index.FindBreak(e.Run, r.TestID) != nil }
	isInLastBreak := func(e history.Execution) bool {
		return targets[e.Run] && isInBreak(e) && r.index.FindBreak(e.Run, r.TestID).Contains(latest[e.Series])
	}
	if slices.ContainsFunc(baseline, isInLastBreak) {
		keep(isInLastBreak)
		return baseline, includesPRs
	}
	// An earlier break would inflate a flake's rate.
	if slices.ContainsFunc(baseline, func(e history.Execution) bool { return targets[e.Run] && !isInBreak(e) }) {
		keep(func(e history.Execution) bool { return !isInBreak(e) })
	}
	failingJobs := map[history.JobKey]bool{}
	for _, e := range baseline {
		failingJobs[e.Series.Job] = failingJobs[e.Series.Job] || targets[e.Run]
	}
	keep(func(e history.Execution) bool { return failingJobs[e.Series.Job] })
	if step, found := findRateStep(baseline); found && slices.ContainsFunc(baseline[step.best:], func(e history.Execution) bool { return targets[e.Run] }) {
		baseline = baseline[step.earliest:]
	}
	return baseline, includesPRs
}

// countLaterExecutions sets the status from the executions that include the fix.
func (r *FixReport) countLaterExecutions(record *testRecord, earlier []storedFailure, executions []history.Execution) {
	const maxRecurrences = 5
	var known []*fingerprint.Fingerprint
	isKnown := map[string]bool{}
	for _, f := range earlier {
		if fp := record.index.Fingerprint(f.Excerpt); !isKnown[fp.ID()] {
			isKnown[fp.ID()], known = true, append(known, fp)
		}
	}
	// A failure that states no cause may be the same, so it cannot confirm a fix.
	isRecurrence := func(f storedFailure) bool {
		fp := record.index.Fingerprint(f.Excerpt)
		return fp.IsEmpty() || slices.ContainsFunc(known, func(k *fingerprint.Fingerprint) bool { return k.IsEmpty() || fp.IsNear(k) || fp.Resembles(*k) })
	}
	var recurrences, others []storedFailure
	for _, e := range executions {
		failures := record.listFailures(e.Run)
		if index := slices.IndexFunc(failures, isRecurrence); index >= 0 {
			recurrences = append(recurrences, failures[index])
		} else if others = append(others, failures...); !isFailure(e) {
			r.PassCount++
		}
	}
	r.RateAfter = history.NewRate(len(recurrences), len(recurrences)+r.PassCount)
	r.Recurrences, r.OtherCauses = listLatestOccurrences(recurrences, maxRecurrences), groupCauses(record.index, others)
	switch {
	case len(recurrences) == 0:
		r.Probability, r.RemainingPassCount = new(history.Round(r.RateBefore.ProbabilityOfPasses(r.PassCount))), max(0, r.RateBefore.RequiredPassCount()-r.PassCount)
		if r.Status = Fixed; r.RemainingPassCount > 0 {
			r.Status = Unsettled
		}
	case history.CompareRates(r.RateBefore, r.RateAfter) == history.Falling:
		r.Status = Improved
	default:
		r.Status = NotFixed
	}
}
