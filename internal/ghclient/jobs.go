package ghclient

import (
	"context"
	"net/http"

	"github.com/google/go-github/v93/github"
)

// smallPageSize is a page size at which GitHub lists the jobs of runs for which
// it answers 502 at PageSize.
const smallPageSize = 30

// ListJobs returns the jobs of one attempt of a run, or of all attempts if attempt is 0.
func (c *Client) ListJobs(ctx context.Context, owner, repo string, runID int64, attempt int) ([]*github.WorkflowJob, error) {
	list := func(pageSize int) ([]*github.WorkflowJob, error) {
		if attempt == 0 {
			return c.Collect(c.Actions.ListWorkflowJobsIter(ctx, owner, repo, runID, &github.ListWorkflowJobsOptions{Filter: "all", PerPage: pageSize}), ReadActions)
		}
		return c.Collect(c.Actions.ListWorkflowJobsAttemptIter(ctx, owner, repo, runID, int64(attempt), &github.ListOptions{PerPage: pageSize}), ReadActions)
	}
	if !c.useSmallJobPages.Load() {
		if jobs, err := list(PageSize); Status(err) < http.StatusInternalServerError {
			return jobs, err
		}
		c.useSmallJobPages.Store(true)
	}
	return list(smallPageSize)
}
