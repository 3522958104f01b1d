// Package tracking keeps the flake report's issues on GitHub: one that tracks
// the whole report, and one for each of the worst causes. It reads the issues,
// makes a plan from them without I/O, and applies the plan.
package tracking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/github"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/nightly"
)

const (
	// label finds the issues again without reading all of a repository's.
	label       = "flakesift"
	issuesWrite = "issues: write"
)

// Options say which issues are kept, beside the tracking issue.
type Options struct {
	// Causes is how many of the worst causes have an issue each.
	Causes int
	// DryRun reads the issues and prints the plan.
	DryRun bool
	// MentionOwners makes a cause's issue notify its owners.
	MentionOwners bool
}

// Tracker publishes flake reports.
type Tracker struct {
	Options
	// GroupByOwner lists the tracking issue's causes under their owners.
	GroupByOwner bool
	Getenv       func(string) string
	Stderr       io.Writer
	Log          logrus.FieldLogger
	// Sleep waits between retries.
	Sleep func(context.Context, time.Duration) error
}

// repository is where the issues are.
type repository struct {
	*ghclient.Client
	owner, name string
}

// Publish brings the issues up to date, in the workflow's repository or else in
// the one reported on. Doing so again with the same report writes nothing.
func (t *Tracker) Publish(ctx context.Context, r *trend.Report) error {
	owner, name, found := strings.Cut(cmp.Or(t.Getenv("GITHUB_REPOSITORY"), r.Repo), "/")
	if !found {
		return errors.New("--issue needs a repository: give --repo OWNER/NAME, or set GITHUB_REPOSITORY")
	}
	client, err := ghclient.New(ghclient.Options{Getenv: t.Getenv, Log: t.Log, Sleep: t.Sleep})
	if err != nil {
		return err
	}
	repo := repository{client, owner, name}
	// An empty history names no repository, and must still find its issue.
	named := *r
	named.Repo = cmp.Or(r.Repo, owner+"/"+name)
	issues, err := repo.listOwnIssues(ctx, named.Repo)
	if err != nil {
		return fmt.Errorf("reading the issues: %w", err)
	}
	changes, urls := t.planCauses(&named, issues)
	// A cause's issue that cannot be written does not block the report.
	causesErr := t.apply(ctx, repo, changes, urls)
	trackingChanges := planTrackingIssue(&named, issues, nightly.ViewOptions{IssueURLs: urls, GroupByOwner: t.GroupByOwner}, t.formatFooter(repo))
	if len(changes)+len(trackingChanges) == 0 {
		fmt.Fprintln(t.Stderr, "issue: nothing to change")
	}
	return errors.Join(causesErr, t.apply(ctx, repo, trackingChanges, urls))
}

func (t *Tracker) formatFooter(repo repository) string {
	footer := "_flakesift rewrites this text with each report._"
	if run := t.Getenv("GITHUB_RUN_ID"); run != "" {
		url := fmt.Sprintf("%s/%s/%s/actions/runs/%s", repo.Host.Server, repo.owner, repo.name, run)
		footer += " " + markdown.RenderText(report.Text{report.Link("The run that wrote it", url)}) + "."
	}
	return footer
}

// apply stops at the first failure, and adds the URLs of new issues to urls.
func (t *Tracker) apply(ctx context.Context, repo repository, changes []change, urls map[string]string) error {
	for _, c := range changes {
		if t.DryRun {
			fmt.Fprintln(t.Stderr, escape.Terminal(strings.TrimSpace(fmt.Sprintf("issue: would %s\n%s", c, c.body))))
			continue
		}
		written, err := repo.write(ctx, c)
		if err != nil {
			return fmt.Errorf("cannot %s: %w", c, repo.Explain(err, issuesWrite))
		}
		if c.fingerprint != "" {
			urls[c.fingerprint] = written.GetHTMLURL()
		}
		fmt.Fprintln(t.Stderr, escape.Line(fmt.Sprintf("issue: %s: %s", c.action, written.GetHTMLURL()), 0))
		if c.action == actionCreate && len(written.Labels) == 0 {
			return fmt.Errorf("%s did not get the label %q, by which it is found again: add it, and use a token that may label issues", written.GetHTMLURL(), label)
		}
	}
	return nil
}

func (r repository) write(ctx context.Context, c change) (written *gh.Issue, err error) {
	request := gh.UpdateIssueRequest{Body: &c.body}
	switch c.action {
	case actionCreate:
		written, _, err = r.Issues.Create(ctx, r.owner, r.name, gh.CreateIssueRequest{Title: c.title, Body: &c.body, Labels: []string{label}})
		return written, err
	case actionReopen:
		request.State, request.StateReason = new("open"), new("reopened")
	case actionClose:
		request.State, request.StateReason = new("closed"), new("completed")
	case actionCloseDuplicate:
		request = gh.UpdateIssueRequest{State: new("closed"), StateReason: new("not_planned")}
	}
	written, _, err = r.Issues.Update(ctx, r.owner, r.name, c.number, request)
	return written, err
}

// listOwnIssues returns the issues that the token's account wrote about a repository, oldest first.
func (r repository) listOwnIssues(ctx context.Context, reportedRepo string) ([]issue, error) {
	author := github.Author{Client: r.Client}
	var own []issue
	query := &gh.IssueListByRepoOptions{State: "all", Labels: []string{label}, Direction: "asc", ListOptions: *ghclient.FullPages()}
	for found, err := range r.Issues.ListByRepoIter(ctx, r.owner, r.name, query) {
		if err != nil {
			return nil, r.Explain(err, issuesWrite)
		}
		// A body that was edited in a browser comes back with CRLF.
		body := strings.TrimSpace(strings.ReplaceAll(found.GetBody(), "\r\n", "\n"))
		m, hasMarker := parseMarker(body)
		if !hasMarker || found.IsPullRequest() || !strings.EqualFold(m.repo, reportedRepo) {
			continue
		}
		isOwn, err := author.Is(ctx, found.GetUser())
		if err != nil {
			return nil, err
		}
		if reason := found.GetStateReason(); isOwn {
			own = append(own, issue{marker: m, number: found.GetNumber(), url: found.GetHTMLURL(), body: body,
				isClosed: found.GetState() == "closed", isDeclined: reason == "not_planned" || reason == "duplicate", closedAt: found.GetClosedAt().Time})
		}
	}
	return own, nil
}
