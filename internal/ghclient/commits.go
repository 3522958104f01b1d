package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
)

// ListCommits returns the commits after base, up to and including head, with
// their files and PRs. Each commit costs two requests, so it lists only the
// first PageSize. Without the permission to read PRs, it omits them.
func (c *Client) ListCommits(ctx context.Context, owner, repo, base, head string) (*ci.CommitRange, error) {
	const maxConcurrentRequests = 8
	comparison, _, err := c.Repositories.CompareCommits(ctx, owner, repo, base, head, FullPages())
	if err != nil {
		return nil, c.Explain(err, ReadContents)
	}
	if status := comparison.GetStatus(); status != "ahead" {
		return nil, fmt.Errorf("GitHub compares %s...%s as %q; expected \"ahead\": the branch was force-pushed, or an older commit was rerun", base, head, status)
	}
	result := &ci.CommitRange{Commits: make([]ci.Commit, len(comparison.Commits)), TotalCount: comparison.GetTotalCommits(), URL: comparison.GetHTMLURL()}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentRequests)
	for i, listed := range comparison.Commits {
		commit := &result.Commits[i]
		commit.SHA, commit.URL = listed.GetSHA(), listed.GetHTMLURL()
		commit.Author = cmp.Or(listed.GetAuthor().GetLogin(), listed.GetCommit().GetAuthor().GetName())
		commit.Title, _, _ = strings.Cut(listed.GetCommit().GetMessage(), "\n")
		group.Go(func() error { return c.addCommitFiles(ctx, owner, repo, commit) })
		group.Go(func() error { return c.addMergedPR(ctx, owner, repo, commit) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return result, nil
}

func (c *Client) addCommitFiles(ctx context.Context, owner, repo string, commit *ci.Commit) error {
	// Without per_page, GitHub returns 300 files a page, and 3,000 in all.
	for options := (&github.ListOptions{}); ; {
		page, response, err := c.Repositories.GetCommit(ctx, owner, repo, commit.SHA, options)
		if err != nil {
			return c.Explain(err, ReadContents)
		}
		for _, file := range page.Files {
			if commit.Files = append(commit.Files, file.GetFilename()); file.GetPreviousFilename() != "" {
				commit.Files = append(commit.Files, file.GetPreviousFilename())
			}
		}
		if response.NextPage <= options.Page {
			return nil
		}
		options.Page = response.NextPage
	}
}

func (c *Client) addMergedPR(ctx context.Context, owner, repo string, commit *ci.Commit) error {
	pulls, _, err := c.PullRequests.ListPullRequestsWithCommit(ctx, owner, repo, commit.SHA, nil)
	if status := Status(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return nil
	}
	for _, pull := range pulls {
		if pull.MergedAt != nil && commit.PR == 0 {
			commit.PR, commit.PRURL = pull.GetNumber(), pull.GetHTMLURL()
		}
	}
	return c.Explain(err, ReadPulls)
}
