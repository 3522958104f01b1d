package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
)

// execution is one actual execution of a job, as opposed to its copy in a later attempt.
type execution struct {
	*github.WorkflowJob
	// ids are the job's own and those of its copies in later attempts.
	ids         []int64
	conclusion  ci.Conclusion
	isInspected bool
	// annotations are the runner's failure messages. It is nil until they are requested.
	annotations []string
	// log is nil unless the log was read completely.
	log *logSummary

	// candidates are the artifacts that this or another passed job uploaded.
	candidates []*artifact

	files             []ci.File
	logName           string
	problems, ignored []ci.Problem
	folded            []string
}

func (e *execution) getAttempt() int      { return max(int(e.GetRunAttempt()), 1) }
func (e *execution) isFailed() bool       { return e.conclusion.IsFailure() }
func (e *execution) isUnsuccessful() bool { return e.isFailed() || e.conclusion == ci.Cancelled }
func (e *execution) getWindow() ci.Window {
	return ci.Window{Start: e.GetStartedAt().Time, End: e.GetCompletedAt().Time}
}

// parseConclusion returns "" for a job that has not ended, or ended with no result.
func parseConclusion(conclusion string) ci.Conclusion {
	var known ci.Conclusion
	if known.UnmarshalText([]byte(conclusion)) != nil {
		return ""
	}
	return known
}

func newExecution(job *github.WorkflowJob) *execution {
	e := &execution{WorkflowJob: job, ids: []int64{job.GetID()}, conclusion: parseConclusion(job.GetConclusion())}
	// A step's failure makes the job failed, even if it was then cancelled or still runs its last steps.
	if (e.conclusion == ci.Cancelled || e.conclusion == "") && e.hasFailedBeforeInterruption() {
		e.conclusion = ci.Failure
	}
	return e
}

// listExecutions returns the executions of all attempts, and those that make up the run's state in
// this attempt. GitHub copies the jobs that were not rerun into each later attempt; a copy
// resolves to its original.
func (r *repo) listExecutions(ctx context.Context, run *run) (all, current []*execution, err error) {
	jobs, err := r.client.ListJobs(ctx, r.owner, r.name, run.GetID(), 0)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(jobs, func(a, b *github.WorkflowJob) int {
		return cmp.Or(cmp.Compare(a.GetRunAttempt(), b.GetRunAttempt()), cmp.Compare(a.GetID(), b.GetID()))
	})

	type jobKey struct {
		name string
		// discriminator is an attempt or a start time.
		discriminator int64
	}
	nameCounts, originals := map[jobKey]int{}, map[jobKey]*execution{}
	// latest holds each name's execution in the last attempt that lists it.
	latest, listedIn := map[string]*execution{}, map[string]int{}
	var names []string
	for _, job := range jobs {
		e := newExecution(job)
		attempt, nameKey := e.getAttempt(), jobKey{job.GetName(), job.GetRunAttempt()}
		// Display names need not be unique, and history needs them to be.
		if nameCounts[nameKey]++; nameCounts[nameKey] > 1 {
			job.Name = new(fmt.Sprintf("%s #%d", job.GetName(), nameCounts[nameKey]))
		}
		name := job.GetName()
		if id := (jobKey{name, job.GetStartedAt().Unix()}); originals[id] != nil {
			e = originals[id]
			e.ids = append(e.ids, job.GetID())
		} else {
			originals[id], all = e, append(all, e)
		}
		if attempt <= getAttempt(run) {
			if latest[name] == nil {
				names = append(names, name)
			}
			latest[name], listedIn[name] = e, attempt
		}
	}
	for _, name := range names {
		// The copies are sometimes missing. A job that was not rerun still counts, unless it failed and
		// this attempt succeeded.
		if listedIn[name] == getAttempt(run) || run.GetConclusion() != "success" || latest[name].conclusion == ci.Success {
			current = append(current, latest[name])
		}
	}
	return all, current, nil
}

// toJob returns the run's facts combined with the job's own.
func (e *execution) toJob(job ci.Job) ci.Job {
	job.Name, job.ID, job.Attempt = e.GetName(), strconv.FormatInt(e.GetID(), 10), e.getAttempt()
	job.Conclusion, job.URL = e.conclusion, cmp.Or(e.GetHTMLURL(), job.URL)
	job.Started, job.Finished = e.getWindow().Start, e.getWindow().End
	job.Log, job.Ignored, job.Folded = e.logName, e.ignored, e.folded
	if e.conclusion == ci.Success {
		job.Changed, job.Problems = nil, nil
	}
	job.Problems = slices.Concat(job.Problems, e.problems)
	job.FailedSteps = e.listFailedSteps()
	return job
}
