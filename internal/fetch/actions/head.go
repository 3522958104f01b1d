package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// head is a commit and the workflow runs on it.
type head struct {
	commit string
	// pull is nil unless the commit is the head of a PR.
	pull *github.PullRequest
	// runs holds the latest run of each workflow.
	runs []*run
}

func (r *repo) getHead(ctx context.Context, t target) (h head, err error) {
	if t.kind == pullPage {
		h.pull, err = r.getPull(ctx, t.pull)
		h.commit = h.pull.GetHead().GetSHA()
	} else {
		h.commit = t.commit
		h.pull, err = r.findPullByCommit(ctx, t.commit, "open")
	}
	if err != nil {
		return h, err
	}
	type workflow struct {
		id    int64
		event string
	}
	seen := map[workflow]bool{}
	for run, err := range r.listRuns(ctx, "", github.ListWorkflowRunsOptions{HeadSHA: h.commit}) {
		if err != nil {
			return h, r.client.Explain(err, ghclient.ReadActions)
		}
		key := workflow{run.GetWorkflowID(), run.GetEvent()}
		// A run that waits for approval keeps the commit from having passed.
		isRelevant := mayRunTests(run) || run.GetConclusion() == "action_required"
		if !seen[key] && isRelevant && !getTrigger(run).IsIndirect() && strconv.FormatInt(run.GetID(), 10) != r.Getenv("GITHUB_RUN_ID") {
			seen[key], h.runs = true, append(h.runs, run)
		}
	}
	return h, nil
}

// mayHaveFailedJob reports whether the run failed or was cancelled, as a job's timeout leaves it.
func mayHaveFailedJob(r *run) bool {
	conclusion := parseConclusion(r.GetConclusion())
	return conclusion.IsFailure() || conclusion == ci.Cancelled
}

// fetchHead returns the failed jobs of a commit, on any system. If none failed it returns all
// jobs, so that the report shows whether the commit passed or is pending.
func (r *repo) fetchHead(ctx context.Context, h head) (fetch.Fetched, error) {
	checks, err := r.listExternalChecks(ctx, h)
	if err != nil {
		return fetch.Fetched{}, err
	}
	var failed, others []ci.Source
	for _, run := range filter(h.runs, mayHaveFailedJob) {
		sources, err := r.fetchRun(ctx, run, 0, h.pull)
		if err != nil {
			return fetch.Fetched{}, err
		}
		if slices.ContainsFunc(sources, func(s ci.Source) bool { return s.Job.Conclusion.IsFailure() || len(s.Job.Problems) > 0 }) {
			failed = append(failed, sources...)
		} else {
			others = append(others, sources...)
		}
	}
	failedChecks := filter(checks, func(c *check) bool { return c.conclusion.IsFailure() && c.system != "" })
	if len(failed)+len(failedChecks) == 0 {
		for _, run := range filter(h.runs, func(r *run) bool { return !mayHaveFailedJob(r) }) {
			sources, err := r.fetchRun(ctx, run, 0, h.pull)
			if err != nil {
				return fetch.Fetched{}, err
			}
			others = append(others, sources...)
		}
		failed = others
	}

	facts, err := r.getHeadFacts(ctx, h, len(failedChecks) > 0)
	if err != nil {
		return fetch.Fetched{}, err
	}
	fetched := fetch.Fetched{Sources: failed}
	nothingFailed := len(failedChecks) == 0 && !slices.ContainsFunc(failed, func(s ci.Source) bool { return s.Job.Conclusion.IsFailure() })
	for _, c := range checks {
		switch {
		case c.artifactRef != "" && (c.conclusion.IsFailure() || r.Green && c.conclusion == ci.Success):
			fetched.Links = append(fetched.Links, fetch.Link{Ref: c.artifactRef, Facts: c.toJob(facts)})
		// A passed check is kept even beside a failure, so that its earlier PR comment is updated.
		case c.system != "" && (nothingFailed || c.conclusion.IsFailure() || c.conclusion == ci.Success), nothingFailed && c.conclusion.IsFailure():
			fetched.Sources = append(fetched.Sources, c.toSource(facts))
		}
	}
	if len(fetched.Sources)+len(fetched.Links) == 0 {
		return fetched, fmt.Errorf("no workflow, Prow job or Konflux pipeline has run on commit %.12s of %s", h.commit, facts.Repo)
	}
	return fetched, nil
}

func (r *repo) getHeadFacts(ctx context.Context, h head, withFiles bool) (ci.Job, error) {
	facts := ci.Job{Repo: r.owner + "/" + r.name, Commit: h.commit}
	if h.pull == nil {
		return facts, nil
	}
	facts = withPull(facts, h.pull)
	facts.Event = ci.TriggerPullRequest
	facts.Repo, facts.Fork = cmp.Or(h.pull.GetBase().GetRepo().GetFullName(), facts.Repo), isFromFork(h.pull)
	var err error
	if withFiles {
		facts.Changed, err = r.listChangedFiles(ctx, h.pull)
	}
	return facts, err
}
