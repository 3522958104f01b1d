// Package actions fetches jobs from GitHub Actions. It resolves GitHub URLs and events, attributes
// artifacts to jobs and attempts, and finds the Prow and Konflux jobs that a PR links to.
package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/httpclient"
)

// Fetcher is a fetch.Fetcher, Lister, RelatedLister and MergeLister for github.com and Enterprise
// Server.
type Fetcher struct {
	options fetch.Options

	mu    sync.Mutex
	repos map[string]*repo
}

// New returns a Fetcher. It makes no request.
func New(options fetch.Options) *Fetcher {
	return &Fetcher{options: options, repos: map[string]*repo{}}
}

// repo is one repository, with caches of the API responses that its runs share.
type repo struct {
	fetch.Options
	client      *ghclient.Client
	owner, name string

	// finishedRuns holds only finished attempts, which never change.
	finishedRuns cache[attemptID, *run]
	pullsByHead  cache[string, []*github.PullRequest]
	changedFiles cache[string, []string]
	pushes       cache[string, pushList]
	// workflows and defaultBranch have the one key "".
	workflows     cache[string, []*github.Workflow]
	defaultBranch cache[string, string]
	// binaryArtifacts holds the names, without ids, of artifacts that held only images or executables.
	binaryArtifacts cache[string, bool]
}

// Supports reports whether ref is the URL of a run, job, PR, commit or workflow
// on any host, or of a repository on a host known to be GitHub.
func (f *Fetcher) Supports(ref string) bool {
	target, ok := parseURL(ref)
	if !ok || target.kind != repoPage {
		return ok
	}
	return ghclient.IsKnownHost(f.options.Getenv, ref)
}

// Fetch returns the jobs of a run, an attempt, a job, a PR or a commit.
func (f *Fetcher) Fetch(ctx context.Context, ref string) (fetch.Fetched, error) {
	r, target, err := f.openRepo(ref)
	if err != nil {
		return fetch.Fetched{}, err
	}
	switch target.kind {
	case runPage, jobPage:
		run, err := r.resolveRun(ctx, target)
		if err != nil {
			return fetch.Fetched{}, err
		}
		sources, err := r.fetchRun(ctx, run, target.job, nil)
		return fetch.Fetched{Sources: sources}, err
	case pullPage, commitPage:
		head, err := r.getHead(ctx, target)
		if err != nil {
			return fetch.Fetched{}, err
		}
		return r.fetchHead(ctx, head)
	}
	return fetch.Fetched{}, fmt.Errorf("%s is not a single run: expected the URL of a run, job or PR; to read all its runs, use ingest --since", httpclient.SanitizeURL(ref))
}

func (f *Fetcher) openRepo(ref string) (*repo, target, error) {
	target, ok := parseURL(ref)
	if !ok {
		return nil, target, fmt.Errorf("%s is not the URL of a GitHub run, job, PR, workflow or repository", httpclient.SanitizeURL(ref))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.repos[target.repoURL] == nil {
		client, err := ghclient.New(ghclient.Options{Getenv: f.options.Getenv, Log: f.options.Log, Budget: f.options.Budget, URL: target.repoURL})
		if err != nil {
			return nil, target, err
		}
		f.repos[target.repoURL] = &repo{Options: f.options, client: client, owner: target.owner, name: target.repo}
	}
	return f.repos[target.repoURL], target, nil
}

// buildPath returns an API path under the repository.
func (r *repo) buildPath(format string, args ...any) string {
	return "repos/" + r.owner + "/" + r.name + "/" + fmt.Sprintf(format, args...)
}

// isFatal reports whether err ends the whole fetch, because every later request would fail the
// same way. Other errors cost one file.
func isFatal(ctx context.Context, err error) bool {
	_, limited := errors.AsType[*httpclient.RateLimitError](err)
	return err != nil && (limited || ctx.Err() != nil || errors.Is(err, httpclient.ErrBudget))
}

func newSource(job ci.Job, files ...ci.File) ci.Source {
	return ci.Source{Job: job, Files: slices.Values(files)}
}

// cache stores values, never errors. Its zero value is empty.
type cache[K comparable, V any] struct{ entries sync.Map }

func (m *cache[K, V]) put(key K, value V) { m.entries.Store(key, value) }

func (m *cache[K, V]) load(key K) (V, bool) {
	stored, _ := m.entries.Load(key)
	value, ok := stored.(V)
	return value, ok
}

func (m *cache[K, V]) get(key K, compute func() (V, error)) (V, error) {
	if value, ok := m.load(key); ok {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		m.put(key, value)
	}
	return value, err
}
