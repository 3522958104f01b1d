package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/markdown"
)

// errLocked avoids a request that GitHub refuses with 403, whatever the token's permissions are.
const errLocked = declinedError("the PR's conversation is locked")

// commentPlan results in exactly one comment for a workflow. The zero value changes nothing.
type commentPlan struct {
	// body is written to the comment with that id, or to a new one if it is 0.
	id   int64
	body string
	// remove are duplicates, left by jobs that commented at the same moment.
	remove []int64
	url    string
	// verdict is the most severe among the workflow's blocks once the plan is applied.
	verdict ci.Verdict
}

func (plan commentPlan) isNoop() bool { return plan.body == "" && len(plan.remove) == 0 }

func (plan commentPlan) String() string {
	switch {
	case plan.isNoop():
		return "leave the comment as it is"
	case plan.body == "":
		return "delete " + format.Count(len(plan.remove), "duplicate comment")
	case plan.id == 0:
		return "create the comment:\n" + plan.body
	}
	return fmt.Sprintf("edit comment %d:\n%s", plan.id, plan.body)
}

// planComment merges the run's block into the workflow's comment. render builds that block from
// the blocks that it replaces.
func planComment(r *run, s *state, render func(earlier []block) block) (commentPlan, error) {
	if err := cmp.Or(s.checkIsCurrent(r), s.commentsErr, checkNotSuperseded(r, s)); err != nil {
		return commentPlan{}, err
	}
	var plan commentPlan
	var earlier []block
	before := ""
	for _, c := range s.comments {
		if !c.isForWorkflow(r, s) {
			continue
		}
		if earlier = append(earlier, c.blocks...); plan.id == 0 {
			plan.id, plan.url, before = c.id, c.url, c.body
		} else {
			plan.remove = append(plan.remove, c.id)
		}
	}
	if plan.id == 0 && r.Verdict == ci.Pass && len(listNewFlakyTests(r)) == 0 {
		return commentPlan{}, decline("the run passed")
	}
	if plan.id == 0 && s.pull.GetLocked() {
		return commentPlan{}, errLocked
	}
	current := render(earlier)
	for _, old := range earlier {
		// A label or an edited title can start a run that skips the tests.
		if r.Verdict == ci.Pass && current.partialJobs == "" && old.commit == current.commit && old.run != r.id && old.worstJob != "" && !slices.Contains(r.listJobNames(), old.worstJob) {
			return commentPlan{}, decline("this run passed without %s, which failed on the same commit", old.worstJob)
		}
	}
	blocks, err := mergeBlocks(earlier, current)
	if err != nil {
		return commentPlan{}, err
	}
	if plan.body, plan.verdict = joinBlocks(blocks), blocks[0].verdict; plan.body == before {
		plan.body = ""
	}
	return plan, nil
}

// checkNotSuperseded returns an error if the run was abandoned or a later attempt has passed.
func checkNotSuperseded(r *run, s *state) error {
	switch {
	case r.isAbandoned():
		return decline("the run was cancelled or skipped")
	case s.latestAttempt.GetRunAttempt() > r.attempt && s.latestAttempt.GetConclusion() == string(ci.Success):
		return decline("attempt %d has passed since", s.latestAttempt.GetRunAttempt())
	}
	return nil
}

// mergeBlocks returns the blocks that remain once current is added, most severe first.
func mergeBlocks(earlier []block, current block) ([]block, error) {
	blocks := []block{current}
	for _, old := range earlier {
		overlaps := current.partialJobs == "" || old.partialJobs == "" || old.partialJobs == current.partialJobs
		switch {
		case old.commit != current.commit: // current is about the PR's head
		case old.isNewerThan(current.marker) && overlaps:
			return nil, decline("the comment is about a later attempt")
		case current.partialJobs == "":
		case old.partialJobs == "" && old.run == current.run && old.attempt == current.attempt:
			return nil, decline("the comment already covers the whole run")
		case !slices.ContainsFunc(blocks, func(b block) bool { return b.partialJobs == old.partialJobs }):
			blocks = append(blocks, old)
		}
	}
	slices.SortStableFunc(blocks, func(a, b block) int {
		return cmp.Or(b.verdict.Compare(a.verdict), strings.Compare(a.partialJobs, b.partialJobs))
	})
	return blocks, nil
}

// joinBlocks shortens the least severe blocks to their first lines until all fit, and only then drops any.
func joinBlocks(blocks []block) string {
	texts := make([]string, len(blocks))
	size := 0
	for i, b := range blocks {
		texts[i] = b.String()
		size += len(texts[i]) + len(blockSeparator)
	}
	for i := len(blocks) - 1; i >= 0 && size > markdown.CommentLimit; i-- {
		answer, _, _ := strings.Cut(blocks[i].text, "\n")
		shortened := block{blocks[i].marker, answer + "\n\n_The rest was left out to fit the size limit: see the job's summary._"}.String()
		size, texts[i] = size-len(texts[i])+len(shortened), shortened
	}
	for ; size > markdown.CommentLimit; texts = texts[:len(texts)-1] {
		size -= len(texts[len(texts)-1]) + len(blockSeparator)
	}
	return strings.Join(texts, blockSeparator)
}

// writeComment returns the comment's URL.
func writeComment(ctx context.Context, c *ghclient.Client, r *run, plan commentPlan) (string, error) {
	owner, repo := r.splitRepo()
	written := &gh.IssueComment{HTMLURL: &plan.url}
	var err error
	switch {
	case plan.body == "":
	case plan.id == 0:
		written, _, err = c.Issues.CreateComment(ctx, owner, repo, r.pr, gh.IssueCommentRequest{Body: plan.body})
	default:
		written, _, err = c.Issues.UpdateComment(ctx, owner, repo, plan.id, gh.IssueCommentRequest{Body: plan.body})
	}
	for _, id := range plan.remove {
		if err == nil {
			_, err = c.Issues.DeleteComment(ctx, owner, repo, id)
			err = ignoreNotFound(err)
		}
	}
	return written.GetHTMLURL(), c.Explain(err, ghclient.WritePulls)
}
