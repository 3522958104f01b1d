package github

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

const (
	markerStart = "<!-- flakesift:"
	markerEnd   = " -->"
	// blockSeparator stands between the blocks of a comment.
	blockSeparator = "\n\n---\n\n"
)

// marker is the state recorded in a hidden HTML comment. No other state is kept between runs.
type marker struct {
	// isRerunRequest is set on a comment that asks for a rerun.
	isRerunRequest         bool
	workflow, commit, base string
	// workflowID takes precedence over the workflow's name, which can be edited.
	workflowID int64
	// partialJobs is set if only some of the run's jobs were classified.
	partialJobs string
	run         string
	attempt     int
	started     int64
	verdict     ci.Verdict
	// worstJob names the job with the most severe failure.
	worstJob string
	// failedTests names up to maxMarkerTests of the failureCount tests that failed, or that a passed
	// rerun confirmed as flakes.
	failedTests  []string
	failureCount int
	// newTests are those of the failed tests that the PR adds.
	newTests []string
	// mergesBase is set if a failed job merged the base branch itself.
	mergesBase bool
}

func (s marker) encode() string {
	v := url.Values{"workflow": {s.workflow}, "commit": {s.commit}, "base": {s.base}, "jobs": {s.partialJobs}, "run": {s.run},
		"id": {strconv.FormatInt(s.workflowID, 10)}, "attempt": {strconv.Itoa(s.attempt)}, "started": {strconv.FormatInt(s.started, 10)}, "verdict": {string(s.verdict)},
		"red": {s.worstJob}, "failed": s.failedTests, "new": s.newTests, "failures": {strconv.Itoa(s.failureCount)}}
	if s.mergesBase {
		v.Set("merges", "base")
	}
	if s.isRerunRequest {
		v.Set("request", "rerun")
	}
	for key, values := range v {
		if len(values) == 1 && (values[0] == "" || values[0] == "0") {
			delete(v, key)
		}
	}
	return v.Encode()
}

func (s marker) format() string { return markerStart + s.encode() + markerEnd }

// decodeMarker leaves a malformed field empty, so that its block counts as outdated.
func decodeMarker(text string) marker {
	v, _ := url.ParseQuery(text)
	s := marker{isRerunRequest: v.Has("request"), workflow: v.Get("workflow"), commit: v.Get("commit"), base: v.Get("base"),
		partialJobs: v.Get("jobs"), run: v.Get("run"), verdict: ci.Verdict(v.Get("verdict")), worstJob: v.Get("red"), failedTests: v["failed"],
		newTests: v["new"], mergesBase: v.Has("merges")}
	s.attempt, _ = strconv.Atoi(v.Get("attempt"))
	s.workflowID, _ = strconv.ParseInt(v.Get("id"), 10, 64)
	s.started, _ = strconv.ParseInt(v.Get("started"), 10, 64)
	s.failureCount, _ = strconv.Atoi(v.Get("failures"))
	return s
}

// isNewerThan compares two marker of one commit.
func (s marker) isNewerThan(other marker) bool {
	if s.run == other.run {
		return s.attempt > other.attempt
	}
	return other.started != 0 && s.started > other.started
}

// block is text and the marker that ends it. A comment has one for a whole run,
// or one for each job that was classified by itself.
type block struct {
	marker
	text string
}

func (b block) String() string {
	// Quoted output must not be parsed as a marker when the comment is read back.
	return strings.ReplaceAll(strings.TrimSpace(b.text), markerStart, "<!-- flakesift :") + "\n\n" + b.format()
}

func parseBlocks(body string) []block {
	var blocks []block
	// A comment that was edited in a browser comes back with CRLF.
	for rest := strings.ReplaceAll(body, "\r\n", "\n"); ; {
		text, after, found := strings.Cut(rest, "\n\n"+markerStart)
		fields, after, closed := strings.Cut(after, markerEnd)
		if !found || !closed {
			return blocks
		}
		blocks, rest = append(blocks, block{decodeMarker(fields), text}), strings.TrimPrefix(after, blockSeparator)
	}
}

// comment is one of the account's own comments.
type comment struct {
	id        int64
	url, body string
	blocks    []block
}

// isForWorkflow reports whether this is the comment on a run's workflow.
func (c comment) isForWorkflow(r *run, s *state) bool {
	first := c.blocks[0]
	if id := s.latestAttempt.GetWorkflowID(); id != 0 && first.workflowID != 0 {
		return first.workflowID == id
	}
	return !first.isRerunRequest && first.workflow == r.workflow
}

func listOwnComments(ctx context.Context, c *ghclient.Client, r *run) ([]comment, error) {
	owner, repo := r.splitRepo()
	author := Author{Client: c}
	var comments []comment
	for found, err := range c.Issues.ListCommentsIter(ctx, owner, repo, r.pr, &gh.IssueListCommentsOptions{PerPage: ghclient.PageSize}) {
		if err != nil {
			return nil, c.Explain(err, ghclient.WritePulls)
		}
		blocks := parseBlocks(found.GetBody())
		if len(blocks) == 0 {
			continue
		}
		isOwn, err := author.Is(ctx, found.GetUser())
		if err != nil {
			return nil, err
		}
		if isOwn {
			comments = append(comments, comment{found.GetID(), found.GetHTMLURL(), found.GetBody(), blocks})
		}
	}
	return comments, nil
}
