package actions

import (
	"context"
	"strconv"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// ListRelated returns a run's other attempts, and then the runs of its workflow on
// its base branch that came last before it. For a PR, that is of each failed run.
func (f *Fetcher) ListRelated(ctx context.Context, ref string, recent int) ([]fetch.Run, error) {
	r, t, err := f.openRepo(ref)
	if err != nil {
		return nil, err
	}
	var subjects []*run
	var pull *github.PullRequest
	switch t.kind {
	case runPage, jobPage:
		subject, err := r.resolveRun(ctx, t)
		if err != nil {
			return nil, err
		}
		subjects = []*run{subject}
	case pullPage, commitPage:
		h, err := r.getHead(ctx, t)
		if err != nil {
			return nil, err
		}
		subjects, pull = filter(h.runs, mayHaveFailedJob), h.pull
	}
	var attempts, base []fetch.Run
	for _, subject := range subjects {
		latest := subject
		if t.attempt != 0 || t.job != 0 {
			if latest, err = r.getRun(ctx, attemptID{run: subject.GetID()}); err != nil {
				return nil, err
			}
		}
		attempts = append(attempts, filter(r.listAttempts(latest), func(a fetch.Run) bool { return a.Attempt != getAttempt(subject) })...)
		before, err := r.listBaseRuns(ctx, subject, pull, recent)
		if err != nil {
			return nil, err
		}
		base = append(base, before...)
	}
	return append(attempts, base...), nil
}

func (r *repo) listBaseRuns(ctx context.Context, subject *run, pull *github.PullRequest, recent int) ([]fetch.Run, error) {
	facts, err := r.getRunFacts(ctx, subject, pull, false)
	if err != nil || facts.Branch == "" || recent <= 0 {
		return nil, err
	}
	query := github.ListWorkflowRunsOptions{Branch: facts.Branch, Status: "completed", Created: "<=" + formatTimestamp(subject.GetRunStartedAt().Time)}
	var found []fetch.Run
	listed := 0
	for run, err := range r.listRuns(ctx, strconv.FormatInt(subject.GetWorkflowID(), 10), query) {
		if err != nil {
			return nil, r.client.Explain(err, ghclient.ReadActions)
		}
		// The filter also matches a PR from any fork's branch of that name.
		if run.GetID() != subject.GetID() && mayRunTests(run) && !getTrigger(run).IsPullRequest() && !getTrigger(run).IsIndirect() && run.GetConclusion() != "cancelled" {
			found = append(found, r.listAttempts(run)...)
		}
		if listed++; len(found) >= recent || listed == ghclient.PageSize {
			break
		}
	}
	return found[:min(len(found), recent)], nil
}
