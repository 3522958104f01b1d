package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/fetch"
)

const pullURL = "https://forge.example/pull/12"

// fakeFetcher serves a PR with links, and the same job for every other reference.
type fakeFetcher struct {
	links []fetch.Link
	job   ci.Job
}

func (fakeFetcher) Supports(ref string) bool { return !strings.HasPrefix(ref, "ftp") }

func (l fakeFetcher) Fetch(_ context.Context, ref string) (fetch.Fetched, error) {
	switch {
	case ref == pullURL, strings.HasSuffix(ref, "loop"):
		return fetch.Fetched{Links: l.links}, nil
	case strings.HasSuffix(ref, "gone"):
		return fetch.Fetched{}, errors.New("404")
	}
	s := newSource(l.job)
	if strings.HasSuffix(ref, "tasks") {
		s.Tasks = slices.Clone
	}
	return fetch.Fetched{Sources: []ci.Source{s}}, nil
}

func fetchLinkedJob(t *testing.T, hosts []string, link fetch.Link, job ci.Job) ci.Job {
	t.Helper()
	router := fetch.Router{
		Options:  fetch.Options{Config: config.Fetch{Hosts: hosts}},
		Fetchers: []fetch.Fetcher{fakeFetcher{links: []fetch.Link{link, link}, job: job}},
	}
	sources, err := router.Fetch(t.Context(), pullURL)
	if err != nil || len(sources) != 1 {
		t.Fatalf("%s: %d jobs, %v", link.Ref, len(sources), err)
	}
	return sources[0].Job
}

func TestLinksAreFollowedOrReportedLost(t *testing.T) {
	hosts := []string{"gs://ci", "registry.example/team/", "open.example"}
	for index, c := range []struct {
		hosts     []string
		ref, lost string
	}{
		{nil, "gs://kubernetes-ci-logs/logs/e2e/7", ""},
		{nil, "oci://registry.example/team/artifacts", "if you trust oci://registry.example/team, add it"},
		{[]string{}, "gs://kubernetes-ci-logs/logs/e2e/7", "not followed"},
		{hosts, "gs://ci/logs/e2e/7", ""},
		{hosts, "oci://registry.example/team/artifacts", ""},
		{hosts, "gs://ci-private/logs/e2e/7", "if you trust gs://ci-private, add it"},
		{hosts, "s3://ci/logs/e2e/7", "not followed"},
		{hosts, "gs://open.example/logs/e2e/7", "not followed"},
		{hosts, "oci://open.example:8443/a", "not followed"},
		{hosts, "oci://open.example@other.example/a", "not followed"},
		{hosts, "oci://registry.example/team/../other", "not followed"},
		{hosts, "ftp://open.example/a", "a Prow build"},
		{hosts, "gs://ci/gone", "404"},
		{hosts, "gs://ci/loop", "link depth"},
	} {
		t.Run(fmt.Sprint(index), func(t *testing.T) {
			job := fetchLinkedJob(t, c.hosts, fetch.Link{Ref: c.ref}, ci.Job{})
			if lost := len(job.Problems) == 1 && job.Problems[0].Lost; lost != (c.lost != "") || lost && !strings.Contains(job.Problems[0].Message, c.lost) {
				t.Errorf("%s with %v: got %v, expected %q", c.ref, c.hosts, job.Problems, c.lost)
			}
		})
	}
}

func TestLinkFactsAreApplied(t *testing.T) {
	link := fetch.Link{Ref: "gs://ci/tasks", Facts: ci.Job{PR: 12, Conclusion: ci.Failure}}
	if diff := cmp.Diff(ci.Job{PR: 12, Pipeline: ci.Failure}, fetchLinkedJob(t, []string{"gs://ci"}, link, ci.Job{})); diff != "" {
		t.Error(diff)
	}
}
