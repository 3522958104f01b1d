package github

import (
	"context"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/markdown"
)

const (
	// markLabel is on every PR that has a mark, so that one listing finds them all.
	markLabel = "flakesift-mark"
	// markStart begins the comment that holds a mark.
	markStart = "<!-- flakesift-mark:"
)

// MarkStore keeps marks in PR comments. Unlike the Actions cache, comments are never
// evicted, and a workflow that a comment started may write them.
//
// A mark is a reply to the command that requested it. It counts only while that command
// exists and its author has write access, because other workflows post as the same bot
// account and may quote untrusted text.
type MarkStore struct {
	Client      *ghclient.Client
	Owner, Repo string
}

// markRecord is the payload of a mark's comment.
type markRecord struct {
	CommandID int64   `json:"command_id"`
	Mark      ci.Mark `json:"mark"`
}

// Add stores mark on a PR, as the reply to the comment commandID. view is the reply's visible text.
func (s MarkStore) Add(ctx context.Context, pullNumber int, commandID int64, mark ci.Mark, view *report.View) error {
	payload, err := json.Marshal(markRecord{commandID, mark}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// The label comes first, so that no reply confirms a mark that List would not find.
	if _, _, err := s.Client.Issues.AddLabelsToIssue(ctx, s.Owner, s.Repo, pullNumber, []string{markLabel}); err != nil {
		return s.Client.Explain(err, ghclient.WritePulls)
	}
	header := markStart + base64.StdEncoding.EncodeToString(payload) + markerEnd + "\n\n"
	_, _, err = s.Client.Issues.CreateComment(ctx, s.Owner, s.Repo, pullNumber, gh.IssueCommentRequest{Body: header + markdown.Render(view, markdown.CommentLimit-len(header))})
	return s.Client.Explain(err, ghclient.WritePulls)
}

// List returns the marks that were added at or after since, oldest first. It makes one
// request, one for each labelled PR that was updated since then, and one for each author.
func (s MarkStore) List(ctx context.Context, since time.Time) ([]ci.Mark, error) {
	pulls, err := s.Client.Collect(s.Client.Issues.ListByRepoIter(ctx, s.Owner, s.Repo, &gh.IssueListByRepoOptions{
		Labels: []string{markLabel}, State: "all", Since: since, ListOptions: *ghclient.FullPages(),
	}), ghclient.ReadIssues)
	if err != nil {
		return nil, fmt.Errorf("listing the PRs with marks: %w", err)
	}
	var marks []ci.Mark
	author, hasWriteAccess := &Author{Client: s.Client}, map[string]bool{}
	for _, pull := range pulls {
		candidates, err := s.listOnPull(ctx, pull.GetNumber(), author)
		if err != nil {
			return nil, fmt.Errorf("reading the marks on #%d: %w", pull.GetNumber(), err)
		}
		for _, mark := range candidates {
			if _, isKnown := hasWriteAccess[mark.By]; !isKnown {
				if hasWriteAccess[mark.By], err = s.Client.HasWriteAccess(ctx, s.Owner, s.Repo, mark.By); err != nil {
					return nil, err
				}
			}
			if hasWriteAccess[mark.By] && !mark.At.Before(since) {
				marks = append(marks, mark)
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b ci.Mark) int { return a.At.Compare(b.At) })
	return marks, nil
}

// listOnPull returns the mark in the first reply to each mark command on a PR.
func (s MarkStore) listOnPull(ctx context.Context, pullNumber int, author *Author) ([]ci.Mark, error) {
	comments, err := s.Client.Collect(s.Client.Issues.ListCommentsIter(ctx, s.Owner, s.Repo, pullNumber, &gh.IssueListCommentsOptions{PerPage: ghclient.PageSize}), ghclient.ReadPulls)
	if err != nil {
		return nil, err
	}
	var marks []ci.Mark
	unanswered := map[int64]*gh.IssueComment{}
	for _, comment := range comments {
		unanswered[comment.GetID()] = comment
		record, isMark := parseMarkRecord(comment.GetBody())
		command := unanswered[record.CommandID]
		words := strings.Fields(strings.ToLower(command.GetBody()))
		if !isMark || command.GetUser().GetLogin() != record.Mark.By || len(words) < 3 || words[1] != "mark" || words[2] != string(record.Mark.As) {
			continue
		}
		if isOwn, err := author.Is(ctx, comment.GetUser()); err != nil {
			return nil, err
		} else if isOwn {
			delete(unanswered, record.CommandID)
			marks = append(marks, record.Mark)
		}
	}
	return marks, nil
}

func parseMarkRecord(body string) (record markRecord, ok bool) {
	encoded, ok := strings.CutPrefix(body, markStart)
	encoded, _, _ = strings.Cut(encoded, markerEnd)
	payload, err := base64.StdEncoding.DecodeString(encoded)
	ok = ok && err == nil && json.Unmarshal(payload, &record) == nil
	return record, ok
}
