package ghfake

import (
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"
)

// Comment is a comment on a PR or an issue.
type Comment struct {
	ID           int64
	Number       int
	Author, Body string
	Created      time.Time
	// Edits counts the times that a client changed it.
	Edits     int
	Reactions []string
}

// AddComment adds a comment to the PR or issue with that number. An author whose
// login ends in "[bot]" is a bot.
func (h *Hub) AddComment(number int, author, body string) *Comment {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.addComment(number, author, body)
}

func (h *Hub) addComment(number int, author, body string) *Comment {
	comment := &Comment{ID: h.nextID(), Number: number, Author: author, Body: body, Created: time.Now()}
	h.comments = append(h.comments, comment)
	return comment
}

// Comments returns the comments on a PR or an issue, oldest first.
func (h *Hub) Comments(number int) []*Comment {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.comments), func(c *Comment) bool { return c.Number != number })
}

func (h *Hub) routeComments() {
	h.handle("GET", "/issues/{issue_number}/comments", "", func(call Call) Reply {
		return h.withIssueOrPull(call.ID("issue_number"), "read", func(*[]string) Reply {
			var comments []*github.IssueComment
			for _, comment := range h.comments {
				if int64(comment.Number) == call.ID("issue_number") {
					comments = append(comments, h.toAPIComment(comment))
				}
			}
			return Page(call, comments, nil)
		})
	})
	h.handle("POST", "/issues/{issue_number}/comments", "", func(call Call) Reply {
		return h.withIssueOrPull(call.ID("issue_number"), "write", func(*[]string) Reply {
			body, valid := decodeCommentBody(call)
			if !valid {
				return invalid()
			}
			if pull := h.findPull(call.ID("issue_number")); pull != nil && pull.Locked {
				return Refuse(http.StatusForbidden, "Unable to create comment because issue is locked.")
			}
			return created(h.toAPIComment(h.addComment(int(call.ID("issue_number")), h.getTokenLogin(), body)))
		})
	})
	h.handleComment("GET", "", "read", func(_ Call, comment *Comment) Reply { return ok(h.toAPIComment(comment)) })
	// Write access is enough to edit or delete anybody's comment.
	h.handleComment("PATCH", "", "write", func(call Call, comment *Comment) Reply {
		body, valid := decodeCommentBody(call)
		if !valid {
			return invalid()
		}
		comment.Body = body
		comment.Edits++
		return ok(h.toAPIComment(comment))
	})
	h.handleComment("DELETE", "", "write", func(_ Call, comment *Comment) Reply {
		h.comments = slices.DeleteFunc(h.comments, func(c *Comment) bool { return c == comment })
		return Reply{Status: http.StatusNoContent}
	})
	h.handleComment("POST", "/reactions", "write", func(call Call, comment *Comment) Reply {
		var request github.Reaction
		if !call.Decode(&request) {
			return invalid()
		}
		comment.Reactions = append(comment.Reactions, request.GetContent())
		return created(github.Reaction{ID: new(h.nextID()), Content: request.Content, User: newUser(h.getTokenLogin())})
	})
}

func (h *Hub) handleComment(method, suffix, level string, handle func(Call, *Comment) Reply) {
	h.handle(method, "/issues/comments/{comment_id}"+suffix, "", func(call Call) Reply {
		comment := find(h.comments, func(c *Comment) bool { return c.ID == call.ID("comment_id") })
		if comment == nil {
			return notFound()
		}
		return h.withIssueOrPull(int64(comment.Number), level, func(*[]string) Reply { return handle(call, comment) })
	})
}

func decodeCommentBody(call Call) (string, bool) {
	var request github.IssueComment
	valid := call.Decode(&request) && request.GetBody() != "" && utf8.RuneCountInString(request.GetBody()) <= maxBodyLength
	return request.GetBody(), valid
}

func (h *Hub) toAPIComment(c *Comment) *github.IssueComment {
	return &github.IssueComment{
		ID: &c.ID, Body: &c.Body, User: newUser(c.Author), CreatedAt: newTimestamp(c.Created), UpdatedAt: newTimestamp(c.Created),
		HTMLURL: new(fmt.Sprintf("%s/issues/%d#issuecomment-%d", h.RepoURL(), c.Number, c.ID)),
	}
}
