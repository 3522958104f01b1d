package actions

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/oci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

// addChecksFromComments adds the links and results that CI bots posted as PR comments. Konflux
// names its artifact nowhere else. Checks take precedence, because anyone can comment and a
// comment outlives its commit: a comment counts alone only for a system with no check on the
// commit.
func (r *repo) addChecksFromComments(ctx context.Context, h head, checks []*check) ([]*check, error) {
	comments, err := r.client.Collect(r.client.Issues.ListCommentsIter(ctx, r.owner, r.name, h.pull.GetNumber(), &github.IssueListCommentsOptions{PerPage: ghclient.PageSize}), ghclient.ReadPulls)
	if err != nil {
		return nil, err
	}
	prow, konflux := filterBySystem(checks, ci.Prow), filterBySystem(checks, ci.Konflux)
	for _, comment := range slices.Backward(comments) {
		var standalone []*check
		if len(prow) == 0 {
			standalone = parseProwComment(comment, h.commit)
		}
		if commentCheck := parseKonfluxComment(comment); commentCheck != nil {
			if len(konflux) == 0 && !h.isCommentOutdated(comment) {
				standalone = append(standalone, commentCheck)
			}
			// The bot is often an ordinary account, so a matching check is accepted in place of a trusted
			// author.
			if isTrustedComment(comment) || comment.GetUser().GetLogin() != h.pull.GetUser().GetLogin() {
				commentCheck.assignArtifactRef(konflux, h.commit, isTrustedComment(comment))
			}
		}
		for _, c := range standalone {
			if isTrustedComment(comment) && !slices.ContainsFunc(checks, func(later *check) bool { return later.name == c.name }) {
				checks = append(checks, c)
			}
		}
	}
	return checks, nil
}

// isTrustedComment reports whether an installed app or a maintainer wrote the comment. Workflows
// are excluded, because they quote the output of a PR's tests.
func isTrustedComment(comment *github.IssueComment) bool {
	return comment.GetUser().GetType() == "Bot" && comment.GetUser().GetLogin() != "github-actions[bot]" ||
		isMaintainerAssociation(comment.GetAuthorAssociation())
}

// isCommentOutdated reports whether the comment is older than every run on the head.
func (h head) isCommentOutdated(comment *github.IssueComment) bool {
	return len(h.runs) > 0 && !slices.ContainsFunc(h.runs, func(r *run) bool { return r.GetCreatedAt().Before(comment.GetCreatedAt().Time) })
}

// parseProwComment reads the rows of Prow's table of failed jobs that are about the commit.
func parseProwComment(comment *github.IssueComment, commit string) []*check {
	var failures []*check
	for row := range strings.Lines(comment.GetBody()) {
		if build := prowBuild().FindString(row); build != "" && strings.Contains(row, commit) {
			failures = append(failures, (&check{name: path.Base(path.Dir(build)), url: build, conclusion: ci.Failure}).detectSystem(""))
		}
	}
	return failures
}

var konfluxOutcome = pattern.Lazy(`The following test has \W*(\w+)`)

// parseKonfluxComment reads the comment that a Konflux pipeline ends with, or returns nil.
func parseKonfluxComment(comment *github.IssueComment) *check {
	outcome, pull := konfluxOutcome().FindStringSubmatch(comment.GetBody()), orasPull().FindStringSubmatch(comment.GetBody())
	if outcome == nil || pull == nil || comment.GetUser().GetLogin() == "github-actions[bot]" {
		return nil
	}
	// "Completed" and "None" are not success, and only the artifact can say more.
	conclusion := ci.Failure
	if outcome[1] == "Succeeded" {
		conclusion = ci.Success
	}
	return &check{
		system: ci.Konflux, name: oci.GetPipelineName(pull[2]), run: pull[2], artifactRef: "oci://" + pull[1],
		url: comment.GetHTMLURL(), text: comment.GetBody(), conclusion: conclusion, finished: comment.GetCreatedAt().Time,
	}
}

// assignArtifactRef copies a comment's artifactRef to the check whose PipelineRun equals the tag.
// A trusted comment also matches if its tag is the commit and its text names the PipelineRun, or
// by the pipeline's name and time.
func (c *check) assignArtifactRef(checks []*check, commit string, isTrusted bool) {
	for _, other := range checks {
		sameRun := other.run == c.run || isTrusted && other.run != "" && c.run == commit && strings.Contains(c.text, other.run)
		samePipeline := isTrusted && other.run == "" && strings.HasSuffix(other.name, c.name) && !c.finished.Before(other.started)
		if other.artifactRef == "" && (sameRun || samePipeline) {
			other.artifactRef = c.artifactRef
		}
	}
}
