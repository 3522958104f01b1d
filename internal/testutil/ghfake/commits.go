package ghfake

import (
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"
)

// Commit is a commit of the default branch.
type Commit struct {
	SHA, Message, Author string
	Files                []string
	// Pull is the PR that merged the commit, or nil.
	Pull *Pull
}

// SetCommits serves the default branch's commits, oldest first. It replaces the
// route that lists the PRs of a commit.
func (h *Hub) SetCommits(commits ...Commit) {
	h.mu.Lock()
	defer h.mu.Unlock()
	findIndex := func(sha string) int { return slices.IndexFunc(commits, func(c Commit) bool { return c.SHA == sha }) }
	h.handle("GET", "/compare/{basehead}", "contents: read", func(call Call) Reply {
		baseSHA, headSHA, _ := strings.Cut(call.Param("basehead"), "...")
		base, head := findIndex(baseSHA), findIndex(headSHA)
		if base < 0 || head < 0 {
			return notFound()
		}
		status := map[bool]string{true: "ahead", false: "behind"}[base < head]
		return Page(call, commits[base+1:max(base, head)+1], func(total int, page []Commit) any {
			comparison := github.CommitsComparison{Status: &status, TotalCommits: &total, HTMLURL: new(h.RepoURL() + "/compare/" + call.Param("basehead"))}
			for _, commit := range page {
				comparison.Commits = append(comparison.Commits, h.convertCommit(commit, nil))
			}
			return comparison
		})
	})
	h.handle("GET", "/commits/{ref}", "contents: read", func(call Call) Reply {
		index := findIndex(call.Param("ref"))
		if index < 0 {
			return notFound()
		}
		return Page(call, commits[index].Files, func(_ int, page []string) any { return h.convertCommit(commits[index], page) })
	})
	h.handle("GET", "/commits/{commit_sha}/pulls", "pull-requests: read", func(call Call) Reply {
		var pulls []*github.PullRequest
		if index := findIndex(call.Param("commit_sha")); index >= 0 && commits[index].Pull != nil {
			pulls = append(pulls, commits[index].Pull.toAPI())
		}
		return Page(call, pulls, nil)
	})
}

func (h *Hub) convertCommit(commit Commit, files []string) *github.RepositoryCommit {
	converted := &github.RepositoryCommit{
		SHA: &commit.SHA, HTMLURL: new(h.RepoURL() + "/commit/" + commit.SHA), Author: newUser(commit.Author), Commit: &github.Commit{Message: &commit.Message},
	}
	for _, name := range files {
		converted.Files = append(converted.Files, &github.CommitFile{Filename: &name, Status: new("modified")})
	}
	return converted
}
