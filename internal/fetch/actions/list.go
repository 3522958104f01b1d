package actions

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	// maxRerunAge is how long a run can be rerun. A rerun keeps its run's creation time and listing
	// position, so a listing must start that much earlier.
	maxRerunAge = 30 * 24 * time.Hour
	// maxListedRuns is the number of runs at which GitHub truncates a filtered listing.
	maxListedRuns = 1000
)

// List yields the finished attempts of a workflow, of the workflow of a run or job,
// or of a whole repository, by descending creation time of their runs. It requests
// each page only when it is needed, so that a caller with a small budget makes progress.
func (f *Fetcher) List(ctx context.Context, ref string, since time.Time) iter.Seq2[fetch.Run, error] {
	return func(yield func(fetch.Run, error) bool) {
		r, workflow, err := f.resolveWorkflow(ctx, ref)
		if err != nil {
			yield(fetch.Run{}, err)
			return
		}
		for run, err := range r.listRunsSince(ctx, workflow, since.Add(-maxRerunAge)) {
			if err != nil {
				yield(fetch.Run{}, err)
				return
			}
			for _, attempt := range r.listAttempts(run) {
				if mayRunTests(run) && !attempt.Started.Before(since) && !yield(attempt, nil) {
					return
				}
			}
		}
	}
}

// resolveWorkflow returns the id or file name of ref's workflow, or "" for a repository.
func (f *Fetcher) resolveWorkflow(ctx context.Context, ref string) (*repo, string, error) {
	r, t, err := f.openRepo(ref)
	switch {
	case err != nil:
		return nil, "", err
	case t.kind == pullPage, t.kind == commitPage:
		return nil, "", fmt.Errorf("%s has no runs to list: expected the URL of a workflow, of one of its runs, or of the repository", httpclient.SanitizeURL(ref))
	case t.kind == runPage, t.kind == jobPage:
		run, err := r.resolveRun(ctx, t)
		return r, strconv.FormatInt(run.GetWorkflowID(), 10), err
	}
	return r, t.workflow, nil
}

// mayRunTests is false for runs that were skipped or never approved, and for GitHub's and
// flakesift's own workflows.
func mayRunTests(run *run) bool {
	return run.GetConclusion() != "skipped" && run.GetConclusion() != "action_required" &&
		run.GetEvent() != "dynamic" && !strings.HasPrefix(path.Base(run.GetPath()), "flakesift")
}

// listRuns yields the runs of one workflow, or of all if workflow is "", newest first. Its errors
// have not been passed through Explain.
func (r *repo) listRuns(ctx context.Context, workflow string, query github.ListWorkflowRunsOptions) iter.Seq2[*run, error] {
	query.PerPage = ghclient.PageSize
	if workflow == "" {
		return r.client.Actions.ListRepositoryWorkflowRunsIter(ctx, r.owner, r.name, &query)
	}
	// The endpoint accepts an id or a file name, which go-github does not escape.
	return r.client.Actions.ListWorkflowRunsByFileNameIter(ctx, r.owner, r.name, url.PathEscape(workflow), &query)
}

// listRunsSince continues past maxListedRuns by narrowing the "created" filter.
func (r *repo) listRunsSince(ctx context.Context, workflow string, from time.Time) iter.Seq2[*run, error] {
	return func(yield func(*run, error) bool) {
		seen := map[int64]bool{}
		for created := ">=" + formatTimestamp(from); ; {
			listed, before := 0, len(seen)
			for run, err := range r.listRuns(ctx, workflow, github.ListWorkflowRunsOptions{Created: created}) {
				if err != nil {
					yield(nil, r.client.Explain(err, ghclient.ReadActions))
					return
				}
				listed, created = listed+1, formatTimestamp(from)+".."+formatTimestamp(run.GetCreatedAt().Time)
				if !seen[run.GetID()] && !yield(run, nil) {
					return
				}
				seen[run.GetID()] = true
			}
			if listed < maxListedRuns || len(seen) == before {
				return
			}
		}
	}
}

func formatTimestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// listAttempts returns a run's finished attempts, newest first, given its latest.
// The start of an attempt between the first and the latest would cost a request,
// so the latest's start is used as an upper bound.
func (r *repo) listAttempts(latest *run) []fetch.Run {
	r.cacheRun(latest)
	var attempts []fetch.Run
	for number := getAttempt(latest); number > 0; number-- {
		started := latest.GetRunStartedAt()
		if number == 1 && getAttempt(latest) > 1 {
			started = latest.GetCreatedAt()
		}
		if number < getAttempt(latest) || isFinished(latest) {
			attempts = append(attempts, fetch.Run{
				Ref:  buildAttemptURL(r.client.Host.Server+"/"+r.owner+"/"+r.name, latest.GetID(), number),
				Repo: latest.GetRepository().GetFullName(), ID: strconv.FormatInt(latest.GetID(), 10), Attempt: number, Started: started.Time,
			})
		}
	}
	return attempts
}
