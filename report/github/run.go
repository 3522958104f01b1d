// Package github turns a classification into GitHub API calls and Actions step output: the PR
// comment, check run, labels, reruns and stored marks. It reads GitHub's state, computes a plan
// without I/O, and applies it. Verdicts and the rerun policy come from analyze.
package github

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
)

// runKey identifies the run that a job belongs to.
type runKey struct {
	system                     ci.System
	repo, commit, workflow, id string
	pr                         int
}

func getRunKey(job *ci.Job) runKey {
	id := runKey{job.System, job.Repo, job.Commit, job.Workflow, job.Run, job.PR}
	if job.System == ci.Prow {
		id.workflow = cmp.Or(job.Workflow, job.Name) // each job runs, and is rerun, by itself
	}
	return id
}

// run is the part of a report that one run of one workflow gave.
type run struct {
	runKey
	*analyze.Report
	attempt int
	started time.Time
	event   ci.Trigger
	url     string
}

// splitByRun returns a report's runs. A PR's report has one for each workflow.
func splitByRun(r *analyze.Report) []*run {
	var runs []*run
	byKey, jobsByKey := map[runKey]*run{}, map[runKey][]analyze.Job{}
	for i := range r.Jobs {
		job := &r.Jobs[i].Job
		id := getRunKey(job)
		current := byKey[id]
		if current == nil {
			current = &run{runKey: id, Report: r, event: job.Event, url: job.URL}
			if before, _, found := strings.Cut(job.URL, "/actions/runs/"); found && current.getActionsID() != 0 {
				current.url = before + "/actions/runs/" + job.Run
			}
			runs, byKey[id] = append(runs, current), current
		}
		jobsByKey[id] = append(jobsByKey[id], r.Jobs[i])
		current.attempt = max(current.attempt, job.Attempt, 1)
		if at := cmp.Or(job.Started, job.Finished); at.After(current.started) {
			current.started = at
		}
	}
	if len(runs) > 1 {
		for _, current := range runs {
			current.Report = r.WithJobs(jobsByKey[current.runKey])
		}
	}
	return runs
}

func (r *run) getName() string { return cmp.Or(r.workflow, report.FormatTitle(r.Report), "the run") }

func (r *run) splitRepo() (owner, repo string) {
	owner, repo, _ = strings.Cut(r.repo, "/")
	return owner, repo
}

// getActionsID is the run's id in GitHub Actions, or 0 if it ran elsewhere.
func (r *run) getActionsID() int64 {
	if id, err := strconv.ParseInt(r.id, 10, 64); err == nil && r.system == ci.Actions {
		return id
	}
	return 0
}

func (r *run) listJobNames() []string {
	var names []string
	for i := range r.Jobs {
		names = append(names, r.Jobs[i].Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *run) hasConclusion(matches func(ci.Conclusion) bool) bool {
	return slices.ContainsFunc(r.Jobs, func(job analyze.Job) bool { return matches(job.Conclusion) })
}

// isAbandoned reports whether the run was cancelled or skipped before anything failed.
func (r *run) isAbandoned() bool {
	cancelled := r.hasConclusion(func(c ci.Conclusion) bool { return c == ci.Cancelled })
	ran := r.hasConclusion(func(c ci.Conclusion) bool { return c != ci.NotRun })
	return len(r.Causes) == 0 && !r.hasConclusion(ci.Conclusion.IsFailure) && (cancelled || !ran)
}
