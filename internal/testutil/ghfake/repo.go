package ghfake

import (
	"cmp"
	"encoding/base64"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

// newRepository returns the one repository, or a fork of it.
func newRepository(forkOwner string) *github.Repository {
	owner, name, _ := strings.Cut(Repo, "/")
	owner = cmp.Or(forkOwner, owner)
	return &github.Repository{
		ID: new(int64(crc32.ChecksumIEEE([]byte(owner)) >> 1)), Name: &name, FullName: new(owner + "/" + name),
		Owner: newUser(owner), Fork: new(forkOwner != ""),
	}
}

// Push is an update of the default branch to Commit.
type Push struct {
	Commit string
	Time   time.Time
}

// AddFile puts a file on the default branch.
func (h *Hub) AddFile(path, content string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files[path] = content
}

func (h *Hub) routeRepo() {
	h.Handle("GET /user", "", func(Call) Reply {
		if h.User == "" {
			return forbidden()
		}
		return ok(newUser(h.User))
	})
	h.handle("GET", "", "", func(Call) Reply {
		repo := newRepository("")
		repo.DefaultBranch = new(DefaultBranch)
		return ok(repo)
	})
	h.handle("GET", "/collaborators/{username}/permission", "", func(call Call) Reply {
		role := cmp.Or(h.Roles[call.Param("username")], "read")
		// The older field knows no maintain or triage.
		permission := cmp.Or(map[string]string{"maintain": "write", "triage": "read"}[role], role)
		return ok(struct {
			github.RepositoryPermissionLevel
			Role string `json:"role_name"`
		}{github.RepositoryPermissionLevel{Permission: &permission, User: newUser(call.Param("username"))}, role})
	})
	h.handle("GET", "/activity", "contents: read", func(Call) Reply {
		activities := []*github.RepositoryActivity{}
		for _, push := range slices.Backward(h.Pushes) {
			activities = append(activities, &github.RepositoryActivity{After: push.Commit, Timestamp: newTimestamp(push.Time), ActivityType: "push"})
		}
		return ok(activities)
	})
	h.handle("GET", "/contents/{path}", "contents: read", h.getContents)
}

// getContents serves a file, or the entries of a directory.
func (h *Hub) getContents(call Call) Reply {
	path := call.Param("path")
	if !matchesFilter(call, "ref", DefaultBranch) {
		return notFound()
	}
	if content, found := h.files[path]; found {
		return ok(github.RepositoryContent{
			Type: new("file"), Path: &path, Encoding: new("base64"), Content: new(base64.StdEncoding.EncodeToString([]byte(content))),
		})
	}
	var entries []*github.RepositoryContent
	for file := range h.files {
		if rest, under := strings.CutPrefix(file, path+"/"); under {
			name, _, nested := strings.Cut(rest, "/")
			if find(entries, func(e *github.RepositoryContent) bool { return e.GetName() == name }) == nil {
				kind := map[bool]string{false: "file", true: "dir"}[nested]
				entries = append(entries, &github.RepositoryContent{Type: &kind, Name: &name, Path: new(path + "/" + name)})
			}
		}
	}
	if entries == nil {
		return notFound()
	}
	return ok(entries)
}
