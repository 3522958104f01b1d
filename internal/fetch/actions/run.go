package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// run is one attempt of a workflow run.
type run = github.WorkflowRun

type attemptID struct {
	run     int64
	attempt int
}

func getAttempt(r *run) int  { return max(r.GetRunAttempt(), 1) }
func isFinished(r *run) bool { return r.GetStatus() == "completed" }

// resolveRun returns the attempt that a run's or a job's URL names.
func (r *repo) resolveRun(ctx context.Context, t target) (*run, error) {
	if t.job != 0 {
		job, _, err := r.client.Actions.GetWorkflowJobByID(ctx, r.owner, r.name, t.job)
		if err != nil {
			return nil, r.client.Explain(err, ghclient.ReadActions)
		}
		t.run, t.attempt = job.GetRunID(), int(job.GetRunAttempt())
	}
	return r.getRun(ctx, attemptID{t.run, t.attempt})
}

// getRun returns an attempt, or the latest for attempt 0.
func (r *repo) getRun(ctx context.Context, id attemptID) (*run, error) {
	found, known := r.finishedRuns.load(id)
	if known {
		return found, nil
	}
	var err error
	if id.attempt == 0 {
		found, _, err = r.client.Actions.GetWorkflowRunByID(ctx, r.owner, r.name, id.run)
	} else {
		found, _, err = r.client.Actions.GetWorkflowRunAttempt(ctx, r.owner, r.name, id.run, id.attempt, nil)
	}
	if err != nil {
		return nil, r.client.Explain(err, ghclient.ReadActions)
	}
	r.cacheRun(found)
	return found, nil
}

func (r *repo) cacheRun(run *run) {
	if isFinished(run) {
		r.finishedRuns.put(attemptID{run.GetID(), getAttempt(run)}, run)
	}
}

// fetchRun returns the jobs of an attempt, or only the one with jobID. pull is the
// PR through which the run was found, if there is one.
func (r *repo) fetchRun(ctx context.Context, run *run, jobID int64, pull *github.PullRequest) ([]ci.Source, error) {
	all, selected, err := r.listExecutions(ctx, run)
	if err != nil {
		return nil, err
	}
	selected, err = r.selectExecutions(ctx, run, selected, jobID)
	if err != nil {
		return nil, err
	}
	hasFailure := slices.ContainsFunc(selected, (*execution).isFailed)
	facts, err := r.getRunFacts(ctx, run, pull, hasFailure)
	if err != nil {
		return nil, err
	}
	var unattributed []ci.Source
	if hasFailure || r.Green && len(selected) > 0 {
		if unattributed, err = r.attachArtifacts(ctx, run, facts, all, selected); err != nil {
			return nil, err
		}
	}
	if facts.Event.IsPullRequest() {
		if err := r.summarizePassedReruns(ctx, all, selected); err != nil {
			return nil, err
		}
	}
	var sources []ci.Source
	for _, e := range selected {
		job := e.toJob(facts)
		// Only continue-on-error lets a run succeed with a failed job.
		job.AllowFailure = e.isFailed() && run.GetConclusion() == "success"
		if err := r.addBaseMerge(ctx, &job, e); err != nil {
			return nil, err
		}
		sources = append(sources, ci.Source{Job: job, Files: r.listFiles(ctx, e)})
	}
	// A run can fail without a failed job, as when its workflow file is invalid,
	// and can be cancelled or go on after every job that is listed has passed.
	conclusion := parseConclusion(run.GetConclusion())
	accounted := conclusion == ci.Success || conclusion == ci.NotRun || jobID != 0 || strconv.FormatInt(run.GetID(), 10) == r.Getenv("GITHUB_RUN_ID") ||
		slices.ContainsFunc(selected, func(e *execution) bool { return e.conclusion != ci.Success && e.conclusion != ci.NotRun })
	if len(selected) == 0 || !accounted {
		facts.Name, facts.Conclusion = facts.Workflow, conclusion
		facts.Problems = append(slices.Clip(facts.Problems), ci.Problem{File: run.GetPath(), Lost: conclusion != ci.NotRun && conclusion != ci.Success,
			Message: fmt.Sprintf("the run's state is %s, and no job accounts for it", cmp.Or(run.GetConclusion(), run.GetStatus()))})
		sources = append(sources, newSource(facts))
	}
	return append(sources, unattributed...), nil
}

// selectExecutions downloads the failed jobs' logs, and returns the jobs that get a verdict.
func (r *repo) selectExecutions(ctx context.Context, run *run, current []*execution, jobID int64) ([]*execution, error) {
	if jobID != 0 {
		one := filter(current, func(e *execution) bool { return slices.Contains(e.ids, jobID) })
		if len(one) == 0 {
			return nil, fmt.Errorf("job %d is missing from its run's list of jobs: give the run's URL instead", jobID)
		}
		if err := r.inspectExecutions(ctx, run, one); err != nil || !one[0].isAggregator(current) {
			return one, err
		}
	}
	current = filter(current, func(e *execution) bool { return e.isFailed() || !r.isSelf(e.WorkflowJob) })
	if err := r.inspectExecutions(ctx, run, current); err != nil {
		return nil, err
	}
	if ran := filter(current, func(e *execution) bool { return e.conclusion != ci.NotRun }); len(ran) > 0 {
		current = ran
	}
	causes := filter(current, func(e *execution) bool { return e.isFailed() && !e.isAggregator(current) })
	var selected []*execution
	var folded []string
	for _, e := range current {
		// A job that was cancelled in a run with a failure is a consequence of that failure. Without a
		// failure, it keeps the run from passing.
		if e.isAggregator(current) || len(causes) > 0 && e.conclusion == ci.Cancelled && len(e.problems) == 0 {
			folded = append(folded, e.GetName())
		} else {
			selected = append(selected, e)
		}
	}
	if len(folded) > 0 {
		slices.Concat(causes, filter(selected, (*execution).isUnsuccessful))[0].folded = folded
	}
	return selected, nil
}

// isSelf reports whether this process runs in the job.
func (r *repo) isSelf(job *github.WorkflowJob) bool {
	return job.GetStatus() == "in_progress" && strconv.FormatInt(job.GetRunID(), 10) == r.Getenv("GITHUB_RUN_ID") &&
		job.GetRunnerName() == r.Getenv("RUNNER_NAME")
}
