package ghfake

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"
)

// Pull is a pull request. Every field is optional.
type Pull struct {
	Number int
	Author string
	// Fork puts the branch in the author's own repository.
	Fork bool
	// Branch and Head are what is proposed; Target and Base are what it would join.
	Branch, Head string
	Target, Base string
	Files        []string
	Labels       []string
	Closed       bool
	// Merged is the time of the merge, or zero. Set Closed with it.
	Merged time.Time
	// Locked makes the PR refuse new comments.
	Locked bool

	hub *Hub
}

// AddPull adds a pull request.
func (h *Hub) AddPull(pull Pull) *Pull {
	h.mu.Lock()
	defer h.mu.Unlock()
	pull.hub, pull.Number = h, cmp.Or(pull.Number, h.lastIssueNumber+1)
	h.lastIssueNumber = max(h.lastIssueNumber, pull.Number)
	pull.Author, pull.Branch = cmp.Or(pull.Author, "contributor"), cmp.Or(pull.Branch, fmt.Sprint("change-", pull.Number))
	pull.Head, pull.Base = cmp.Or(pull.Head, newCommitSHA(h.nextID())), cmp.Or(pull.Base, newCommitSHA(h.nextID()))
	pull.Target = cmp.Or(pull.Target, DefaultBranch)
	h.Pulls = append(h.Pulls, &pull)
	return &pull
}

// URL returns the PR's page.
func (p *Pull) URL() string { return fmt.Sprintf("%s/pull/%d", p.hub.RepoURL(), p.Number) }

func (h *Hub) findPull(number int64) *Pull {
	return find(h.Pulls, func(p *Pull) bool { return int64(p.Number) == number })
}

func (h *Hub) routePulls() {
	const read = "pull-requests: read"
	list := func(call Call, match func(*Pull) bool) Reply {
		var pulls []*github.PullRequest
		for _, pull := range slices.Backward(h.Pulls) {
			if match(pull) {
				pulls = append(pulls, pull.toAPI())
			}
		}
		return Page(call, pulls, nil)
	}
	h.handle("GET", "/pulls", read, func(call Call) Reply {
		return list(call, func(p *Pull) bool {
			return matchesState(call, p.Closed) && matchesFilter(call, "head", p.toAPI().Head.GetLabel())
		})
	})
	// A fork's commits are not found this way.
	h.handle("GET", "/commits/{commit_sha}/pulls", read, func(call Call) Reply {
		return list(call, func(p *Pull) bool { return !p.Fork && p.Head == call.Param("commit_sha") })
	})
	h.handle("GET", "/pulls/{pull_number}", read, func(call Call) Reply {
		if pull := h.findPull(call.ID("pull_number")); pull != nil {
			return ok(pull.toAPI())
		}
		return notFound()
	})
	h.handle("GET", "/pulls/{pull_number}/files", read, func(call Call) Reply {
		const maxCount = 3000
		pull := h.findPull(call.ID("pull_number"))
		if pull == nil {
			return notFound()
		}
		var files []*github.CommitFile
		for _, name := range pull.Files[:min(len(pull.Files), maxCount)] {
			files = append(files, &github.CommitFile{Filename: &name, Status: new("modified")})
		}
		return Page(call, files, nil)
	})
}

func formatState(closed bool) string {
	if closed {
		return "closed"
	}
	return "open"
}

func matchesState(call Call, closed bool) bool {
	expected := cmp.Or(call.URL.Query().Get("state"), "open")
	return expected == "all" || expected == formatState(closed)
}

func (p *Pull) toAPI() *github.PullRequest {
	branch := func(repo *github.Repository, ref, sha string) *github.PullRequestBranch {
		return &github.PullRequestBranch{Label: new(repo.Owner.GetLogin() + ":" + ref), Ref: &ref, SHA: &sha, Repo: repo}
	}
	head := newRepository("")
	if p.Fork {
		head = newRepository(p.Author)
	}
	association := "CONTRIBUTOR"
	if p.hub.Roles[p.Author] != "" {
		association = "COLLABORATOR"
	}
	return &github.PullRequest{
		AuthorAssociation: &association, //nolint:staticcheck // It is deprecated only in the Events API.
		Locked:            &p.Locked, MergedAt: newTimestamp(p.Merged), UpdatedAt: newTimestamp(cmp.Or(p.Merged, time.Now())),
		Number: &p.Number, State: new(formatState(p.Closed)), User: newUser(p.Author), HTMLURL: new(p.URL()), Labels: newLabels(p.Labels),
		Head: branch(head, p.Branch, p.Head), Base: branch(newRepository(""), p.Target, p.Base),
	}
}
