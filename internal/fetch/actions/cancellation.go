package actions

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

const (
	// minJobTimeout is the minimum value of timeout-minutes.
	minJobTimeout = time.Minute
	// cancelSpread covers the time that one cancellation takes to reach every runner.
	cancelSpread = 30 * time.Second
)

// findTimeouts marks timed-out jobs. GitHub concludes them as "cancelled", and only an annotation
// distinguishes them.
//
// Annotations cost a request per job, so jobs that stopped at the same moment share the result of
// the one that ran longest, which would have timed out first.
func (r *repo) findTimeouts(ctx context.Context, jobs []*execution) error {
	getDuration := func(e *execution) time.Duration { return e.getCancelTime().Sub(e.getWindow().Start) }
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(e *execution) bool {
		return e.conclusion != ci.Cancelled || len(e.Steps) == 0 || getDuration(e) < minJobTimeout
	})
	slices.SortStableFunc(jobs, func(a, b *execution) int { return cmp.Compare(getDuration(b), getDuration(a)) })
	var cancelled []*execution
	for _, e := range jobs {
		if slices.ContainsFunc(cancelled, e.isCancelledWith) {
			continue
		}
		err := r.readAnnotations(ctx, e)
		switch {
		case isFatal(ctx, err):
			return err
		case err != nil:
			e.problems = append(e.problems, ci.Problem{File: annotationsName, Message: "the job may have timed out: " + err.Error(), Lost: true})
		case slices.ContainsFunc(e.annotations, func(a string) bool { return strings.Contains(a, "exceeded the maximum execution time") }):
			e.conclusion = ci.TimedOut
			continue
		}
		cancelled = append(cancelled, e)
	}
	return nil
}

// findUnacquiredJobs marks as failed the jobs that no runner acquired. GitHub
// concludes them as "cancelled", with no steps, in a run whose conclusion is "failure".
//
// Fail-fast cancels queued jobs in the same way, so jobs that ended at the same moment
// share the result of one request.
func (r *repo) findUnacquiredJobs(ctx context.Context, run *run, jobs []*execution) error {
	var cancelled []*execution
	for _, e := range jobs {
		if run.GetConclusion() != "failure" || e.conclusion != ci.Cancelled || len(e.Steps) > 0 || slices.ContainsFunc(cancelled, e.isCancelledWith) {
			continue
		}
		if err := r.readAnnotations(ctx, e); isFatal(ctx, err) {
			return err
		}
		if slices.ContainsFunc(e.annotations, func(a string) bool { return strings.Contains(a, "acquired") }) {
			e.conclusion = ci.Failure
		} else {
			cancelled = append(cancelled, e)
		}
	}
	return nil
}

func (e *execution) isCancelledWith(other *execution) bool {
	return e.getCancelTime().Sub(other.getCancelTime()).Abs() <= cancelSpread
}

// getCancelTime returns when the cancellation reached the job. Steps with "if: always()" run after
// it.
func (e *execution) getCancelTime() time.Time {
	if index := e.findInterruptedStep(); index >= 0 && e.Steps[index].CompletedAt != nil {
		return e.Steps[index].CompletedAt.Time
	}
	return e.getWindow().End
}

func (r *repo) readAnnotations(ctx context.Context, e *execution) error {
	if e.annotations != nil {
		return nil
	}
	check := cmp.Or(parseInteger(path.Base(e.GetCheckRunURL())), e.GetID())
	// The runner keeps 50 annotations for a job, so there is one page.
	found, _, err := r.client.Checks.ListCheckRunAnnotations(ctx, r.owner, r.name, check, &github.ListOptions{PerPage: ghclient.PageSize})
	if err != nil {
		return r.client.Explain(err, ghclient.ReadChecks)
	}
	e.annotations = []string{}
	for _, annotation := range found {
		if annotation.GetAnnotationLevel() == "failure" {
			e.annotations = append(e.annotations, annotation.GetMessage())
		}
	}
	return nil
}
