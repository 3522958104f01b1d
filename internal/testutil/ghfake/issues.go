package ghfake

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"
)

// maxBodyLength is the most characters in a comment or an issue.
const maxBodyLength = 65536

// Issue is an issue that is not a PR.
type Issue struct {
	Number      int
	Author      string
	Title, Body string
	Labels      []string
	Closed      bool
	// Reason is why it was closed or reopened.
	Reason string
}

// AddIssue adds an issue, and gives it its number.
func (h *Hub) AddIssue(issue Issue) *Issue {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.addIssue(issue)
}

func (h *Hub) addIssue(issue Issue) *Issue {
	h.lastIssueNumber++
	issue.Number = h.lastIssueNumber
	h.Issues = append(h.Issues, &issue)
	return &issue
}

func (h *Hub) findIssue(number int64) *Issue {
	return find(h.Issues, func(i *Issue) bool { return int64(i.Number) == number })
}

func (h *Hub) routeIssues() {
	const read, write = "issues: read", "issues: write"
	h.handle("GET", "/issues", read, h.listIssues)
	h.handle("POST", "/issues", write, func(call Call) Reply {
		issue := Issue{Author: h.getTokenLogin()}
		if !issue.edit(call) {
			return invalid()
		}
		return created(h.toAPIIssue(h.addIssue(issue)))
	})
	h.handle("GET", "/issues/{issue_number}", read, func(call Call) Reply {
		if issue := h.findIssue(call.ID("issue_number")); issue != nil {
			return ok(h.toAPIIssue(issue))
		}
		return notFound()
	})
	h.handle("PATCH", "/issues/{issue_number}", write, func(call Call) Reply {
		issue := h.findIssue(call.ID("issue_number"))
		if issue == nil {
			return notFound()
		}
		edited := *issue
		if !edited.edit(call) {
			return invalid()
		}
		*issue = edited
		return ok(h.toAPIIssue(issue))
	})
	h.routeLabels()
	h.routeComments()
}

// withIssueOrPull guards a route of a PR or an issue, whose kind decides the permission.
func (h *Hub) withIssueOrPull(number int64, level string, handle func(labels *[]string) Reply) Reply {
	if pull := h.findPull(number); pull != nil {
		if !h.hasPermission("pull-requests: " + level) {
			return forbidden()
		}
		return handle(&pull.Labels)
	}
	issue := h.findIssue(number)
	if issue == nil {
		return notFound()
	}
	if !h.hasPermission("issues: " + level) {
		return forbidden()
	}
	return handle(&issue.Labels)
}

func (h *Hub) routeLabels() {
	h.handle("GET", "/issues/{issue_number}/labels", "", func(call Call) Reply {
		return h.withIssueOrPull(call.ID("issue_number"), "read", func(names *[]string) Reply { return Page(call, newLabels(*names), nil) })
	})
	h.handle("POST", "/issues/{issue_number}/labels", "", func(call Call) Reply {
		return h.withIssueOrPull(call.ID("issue_number"), "write", func(names *[]string) Reply {
			var request struct{ Labels []string }
			if !call.Decode(&request.Labels) && !call.Decode(&request) {
				return invalid()
			}
			for _, name := range request.Labels {
				if !slices.Contains(*names, name) {
					*names = append(*names, name)
				}
			}
			return ok(newLabels(*names))
		})
	})
	h.handle("DELETE", "/issues/{issue_number}/labels/{name}", "", func(call Call) Reply {
		return h.withIssueOrPull(call.ID("issue_number"), "write", func(names *[]string) Reply {
			location := slices.Index(*names, call.Param("name"))
			if location < 0 {
				return Refuse(http.StatusNotFound, "Label does not exist")
			}
			*names = slices.Delete(*names, location, location+1)
			return ok(newLabels(*names))
		})
	})
}

func newLabels(names []string) []*github.Label {
	converted := []*github.Label{}
	for _, name := range names {
		converted = append(converted, &github.Label{Name: name})
	}
	return converted
}

// edit applies a request, and reports whether the issue is then valid.
func (i *Issue) edit(call Call) bool {
	const maxTitleLength = 256
	var request github.UpdateIssueRequest
	if !call.Decode(&request) {
		return false
	}
	assign(&i.Title, request.Title)
	assign(&i.Body, request.Body)
	if request.Labels != nil {
		i.Labels = request.Labels
	}
	assign(&i.Reason, request.StateReason)
	if request.State != nil {
		i.Closed = *request.State == "closed"
	}
	return i.Title != "" && utf8.RuneCountInString(i.Title) <= maxTitleLength && utf8.RuneCountInString(i.Body) <= maxBodyLength
}

// assign sets a field if the request has it.
func assign[T any](field, request *T) {
	if request != nil {
		*field = *request
	}
}

// listIssues includes PRs, as GitHub does.
func (h *Hub) listIssues(call Call) Reply {
	var all []*github.Issue
	add := func(issue *Issue, pull *github.PullRequestLinks) {
		for name := range strings.SplitSeq(call.URL.Query().Get("labels"), ",") {
			if name != "" && !slices.Contains(issue.Labels, name) {
				return
			}
		}
		if matchesState(call, issue.Closed) && matchesFilter(call, "creator", issue.Author) {
			converted := h.toAPIIssue(issue)
			converted.PullRequestLinks = pull
			all = append(all, converted)
		}
	}
	for _, issue := range h.Issues {
		add(issue, nil)
	}
	for _, p := range h.Pulls {
		add(&Issue{Number: p.Number, Author: p.Author, Title: p.Branch, Labels: p.Labels, Closed: p.Closed}, &github.PullRequestLinks{HTMLURL: new(p.URL())})
	}
	slices.SortFunc(all, func(a, b *github.Issue) int { return b.GetNumber() - a.GetNumber() })
	if call.URL.Query().Get("direction") == "asc" {
		slices.Reverse(all)
	}
	return Page(call, all, nil)
}

func (h *Hub) toAPIIssue(i *Issue) *github.Issue {
	return &github.Issue{
		Number: &i.Number, Title: &i.Title, Body: &i.Body, User: newUser(i.Author), Labels: newLabels(i.Labels),
		State: new(formatState(i.Closed)), StateReason: nilIfEmpty(i.Reason), HTMLURL: new(fmt.Sprintf("%s/issues/%d", h.RepoURL(), i.Number)),
	}
}
