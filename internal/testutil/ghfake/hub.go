// Package ghfake is a stateful GitHub on loopback, for tests. It serves one
// repository, with the quirks that the real service is known for.
//
// A test builds its state with AddPull, AddRun and AddJob, points the product
// at it with Env or Getenv, and reads the outcome from the Hub's fields. Fields
// may be read and changed freely while no request is in flight.
//
// When FLAKESIFT_TEST_OPENAPI names GitHub's OpenAPI description, every request
// and reply is checked against it, and one that departs from it fails the test.
package ghfake

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
)

const (
	// Repo is the one repository.
	Repo = "acme/shop"
	// DefaultBranch is the branch that PRs target.
	DefaultBranch = "main"
	// Token is the only token that is accepted. The repository is private.
	Token = "ghs_fakefakefakefakefakefakefakefake0000"
	// Bot is the author of whatever an installation token writes.
	Bot = "github-actions[bot]"

	apiRoot = "/api/v3"
	// repoRoute starts the pattern of every route under the repository.
	repoRoute = "/repos/{owner}/{repo}"
)

// Hub is the fake. Its zero settings are those of a workflow's GITHUB_TOKEN
// with every permission.
type Hub struct {
	// URL is the server's address, as in GITHUB_SERVER_URL.
	URL string

	// User makes the token a personal one of this login.
	User string
	// ReadOnly refuses every write, as for a fork's PR.
	ReadOnly bool
	// Denied are the permissions that the token lacks, such as "checks: write".
	Denied []string
	// Granted, unless nil, are all the permissions that the token has. Write implies read.
	Granted []string
	// Roles maps a collaborator's login to admin, maintain, write, triage or read.
	Roles map[string]string
	// Latency delays every reply, downloads included.
	Latency time.Duration
	// MaxJobsPerPage, unless 0, makes a listing of jobs with a larger per_page answer 502.
	MaxJobsPerPage int

	Runs  []*Run
	Pulls []*Pull
	// Issues are the repository's issues, without its PRs.
	Issues    []*Issue
	CheckRuns []*CheckRun
	Statuses  []Status
	// Pushes are the updates of the default branch, oldest first.
	Pushes []Push
	// Reruns are the paths, under "actions/", of the reruns that were granted.
	Reruns []string

	t               testing.TB
	mu              sync.Mutex
	blobURL         string
	routes          []route
	faults          []*Fault
	requests        []Request
	comments        []*Comment
	files           map[string]string
	lastID          int64
	lastIssueNumber int // PRs and issues share their numbers
	// epoch is when the first run starts unless it says otherwise.
	epoch    time.Time
	specPath string
}

// New starts a Hub, which stops when the test ends.
func New(t testing.TB) *Hub {
	t.Helper()
	h := &Hub{
		t:        t,
		Roles:    map[string]string{},
		files:    map[string]string{},
		epoch:    time.Now().UTC().Add(-12 * time.Hour).Truncate(time.Second),
		specPath: os.Getenv("FLAKESIFT_TEST_OPENAPI"),
	}
	h.routeRuns()
	h.routeArtifacts()
	h.routePulls()
	h.routeIssues()
	h.routeChecks()
	h.routeRepo()
	api, blobs := httptest.NewServer(http.HandlerFunc(h.serveAPI)), httptest.NewServer(http.HandlerFunc(h.serveBlob))
	t.Cleanup(api.Close)
	t.Cleanup(blobs.Close)
	h.URL, h.blobURL = api.URL, blobs.URL
	return h
}

// Env returns the variables, as NAME=value, that point the product at the Hub.
func (h *Hub) Env() []string {
	return []string{"GITHUB_TOKEN=" + Token, "GITHUB_SERVER_URL=" + h.URL, "GITHUB_API_URL=" + h.URL + apiRoot}
}

// Getenv looks a name up in Env.
func (h *Hub) Getenv(name string) string {
	for _, pair := range h.Env() {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// RepoURL returns the repository's page.
func (h *Hub) RepoURL() string { return h.URL + "/" + Repo }

// Request is one request that the Hub received.
type Request struct {
	Method string
	// Path is relative to the repository where it lies under it: "actions/runs/7".
	Path  string
	Query string
	// Blob is set for the other host, to which downloads are redirected.
	Blob bool
	// Authorized is set when the request had an Authorization header.
	Authorized bool
	// Range is the value of the Range header.
	Range string
}

// Requests returns the requests so far, in order.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// Count returns how many API requests had the method and a path that contains
// part. An empty method is any.
func (h *Hub) Count(method, part string) int {
	return len(slices.DeleteFunc(h.Requests(), func(r Request) bool {
		return r.Blob || method != "" && r.Method != method || !strings.Contains(r.Path, part)
	}))
}

// Writes returns the requests that were not GETs, as "POST issues/12/comments".
func (h *Hub) Writes() []string {
	var writes []string
	for _, r := range h.Requests() {
		if r.Method != http.MethodGet {
			writes = append(writes, r.Method+" "+r.Path)
		}
	}
	return writes
}

// nextID returns an id that nothing else has, so that a mixed-up id finds nothing.
func (h *Hub) nextID() int64 {
	h.lastID++
	return 1000 + h.lastID
}

func (h *Hub) getTokenLogin() string {
	if h.User != "" {
		return h.User
	}
	return Bot
}

func newUser(login string) *github.User {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return &github.User{Login: &login, Type: &kind}
}

func newTimestamp(t time.Time) *github.Timestamp {
	if t.IsZero() {
		return nil
	}
	return &github.Timestamp{Time: t.UTC().Truncate(time.Second)}
}

// nilIfEmpty is null for an empty string, as GitHub has it.
func nilIfEmpty(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func find[T any](items []*T, match func(*T) bool) *T {
	if location := slices.IndexFunc(items, match); location >= 0 {
		return items[location]
	}
	return nil
}
