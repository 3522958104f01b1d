package ingest

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/store"
)

var epoch = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

// fakeCI is a CI system whose every run has a red job and a green one. Fetching
// a run costs a request, and so does reading each of its jobs.
type fakeCI struct {
	budget *httpclient.Budget
	// runs are newest first. Those in unavailable cannot be fetched, and those in truncated lose their results.
	runs                   []fetch.Run
	unavailable, truncated map[string]bool

	mu      sync.Mutex
	fetched []string
	log     strings.Builder
}

func newRun(id, attempt int) fetch.Run {
	name := strconv.Itoa(id)
	return fetch.Run{Ref: "ci://" + name + "." + strconv.Itoa(attempt), Repo: "acme/shop", ID: name, Attempt: attempt, Started: epoch.Add(time.Duration(id*10+attempt) * time.Minute)}
}

func newFakeCI(runs int) *fakeCI {
	s := &fakeCI{unavailable: map[string]bool{}, truncated: map[string]bool{}}
	for id := runs; id > 0; id-- {
		s.runs = append(s.runs, newRun(id, 1))
	}
	return s
}

func (s *fakeCI) Supports(string) bool { return true }

func (s *fakeCI) findRun(ref string) fetch.Run {
	return s.runs[slices.IndexFunc(s.runs, func(r fetch.Run) bool { return r.Ref == ref })]
}

func (s *fakeCI) Fetch(_ context.Context, ref string) (fetch.Fetched, error) {
	if err := s.budget.Spend(); err != nil {
		return fetch.Fetched{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fetched = append(s.fetched, strings.TrimPrefix(ref, "ci://")); s.unavailable[ref] {
		return fetch.Fetched{}, errors.New("502 from https://bot:hunter2hunter2@ci.example")
	}
	var fetched fetch.Fetched
	for r, i := s.findRun(ref), 0; i < 2; i++ {
		job := ci.Job{Repo: r.Repo, Run: r.ID, Attempt: r.Attempt, URL: ref, Name: []string{"e2e", "lint"}[i], Conclusion: []ci.Conclusion{ci.Failure, ci.Success}[i]}
		fetched.Sources = append(fetched.Sources, ci.Source{Job: job, Files: slices.Values([]ci.File{})})
	}
	return fetched, nil
}

func (s *fakeCI) List(_ context.Context, _ string, since time.Time) iter.Seq2[fetch.Run, error] {
	return func(yield func(fetch.Run, error) bool) {
		for _, r := range s.runs {
			if !r.Started.Before(since) && !yield(r, nil) {
				return
			}
		}
	}
}

func (s *fakeCI) ListRelated(_ context.Context, ref string, recent int) ([]fetch.Run, error) {
	var attempts, others []fetch.Run
	for _, r := range s.runs {
		if r.ID != s.findRun(ref).ID {
			others = append(others, r)
		} else if r.Ref != ref {
			attempts = append(attempts, r)
		}
	}
	return append(attempts, others[:min(recent, len(others))]...), nil
}

func (s *fakeCI) observe(_ context.Context, sources []ci.Source) ([]*ci.Observation, error) {
	var observations []*ci.Observation
	for _, source := range sources {
		o := &ci.Observation{Job: source.Job}
		if s.budget.Spend() != nil || s.truncated[source.Job.URL] {
			o.Lost, o.Job.Problems = true, []ci.Problem{{File: "results.zip", Message: "the download was cut", Lost: true}}
		} else if source.Job.Conclusion.IsFailure() {
			o.Failures = []ci.ObservedFailure{{Excerpt: "the cluster did not start"}}
		}
		observations = append(observations, o)
	}
	return observations, nil
}

// newReader resets the fake for a new command. A requests of 0 is no limit.
func (s *fakeCI) newReader(requests int) Reader {
	if s.budget, s.fetched = nil, nil; requests > 0 {
		s.budget = httpclient.NewBudget(requests)
	}
	log := logrus.New()
	log.SetOutput(&s.log)
	return Reader{Router: &fetch.Router{Options: fetch.Options{Budget: s.budget, Log: log}, Fetchers: []fetch.Fetcher{s}}, Observe: s.observe, Log: log}
}

func newStore(t *testing.T) *store.Store {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "history.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}
