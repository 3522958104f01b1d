package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	// parallelLinks is how many of a PR's jobs are looked up at once.
	parallelLinks = 8
	// maxLinkDepth allows for a PR that links to an index that links to a build.
	maxLinkDepth = 3
)

// Router sends each reference to the fetcher that supports it.
type Router struct {
	Options  Options
	Fetchers []Fetcher

	progress progress
}

// IsRemote reports whether the reference is a URL rather than a path.
func IsRemote(ref string) bool { return strings.Contains(ref, "://") }

// FindFetcher returns the fetcher that supports the reference.
func (r *Router) FindFetcher(ref string) (Fetcher, error) {
	for _, fetcher := range r.Fetchers {
		if fetcher.Supports(ref) {
			return fetcher, nil
		}
	}
	return nil, fmt.Errorf("%s is not a GitHub run, job or PR, a Prow build, or a gs://, s3:// or oci:// URL"+
		" (for GitHub Enterprise Server, set GITHUB_SERVER_URL)", httpclient.SanitizeURL(ref))
}

// Fetch returns the jobs that a remote reference names, and those it links to.
// A link that is not allowed, or cannot be fetched, is a job whose results are lost.
func (r *Router) Fetch(ctx context.Context, ref string) ([]ci.Source, error) {
	if err := r.Options.Config.Validate(); err != nil {
		return nil, err
	}
	fetcher, err := r.FindFetcher(ref)
	if err != nil {
		return nil, err
	}
	sources, err := r.fetch(ctx, fetcher, ref, 0)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	for i := range sources {
		sources[i].Files = r.progress.wrapFiles(sources[i].Files, r.Options.Log)
	}
	return sources, nil
}

func (r *Router) fetch(ctx context.Context, fetcher Fetcher, ref string, depth int) ([]ci.Source, error) {
	fetched, err := fetcher.Fetch(ctx, ref)
	if err != nil {
		return nil, err
	}
	links := r.deduplicateLinks(fetched.Links)
	linked := make([][]ci.Source, len(links))
	var group errgroup.Group
	group.SetLimit(parallelLinks)
	for i, link := range links {
		group.Go(func() (err error) {
			if linked[i], err = r.followLink(ctx, link, depth+1); err != nil {
				linked[i] = []ci.Source{newLostSource(link, err)}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return append(fetched.Sources, slices.Concat(linked...)...), nil
}

// deduplicateLinks removes duplicates: a status and a bot's comment often name the same job.
func (r *Router) deduplicateLinks(links []Link) []Link {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(links), func(link Link) bool {
		key := r.locate(link.Ref)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

func (r *Router) locate(ref string) string {
	fetcher, _ := r.FindFetcher(ref)
	if locator, ok := fetcher.(Locator); ok {
		return locator.Locate(ref)
	}
	return httpclient.SanitizeURL(ref)
}

func (r *Router) followLink(ctx context.Context, link Link, depth int) ([]ci.Source, error) {
	fetcher, err := r.FindFetcher(link.Ref)
	if err != nil {
		return nil, errors.New("not followed: expected the URL of a Prow build or an OCI artifact")
	}
	if location := r.locate(link.Ref); !r.Options.Config.Allows(location) {
		return nil, fmt.Errorf("not followed: if you trust %s, add it to fetch.hosts in .flakesift/config.yaml", getTrustUnit(location))
	}
	if depth > maxLinkDepth {
		return nil, fmt.Errorf("not followed: link depth exceeds the limit of %d", maxLinkDepth)
	}
	sources, err := r.fetch(ctx, fetcher, link.Ref, depth)
	for i := range sources {
		sources[i].ApplyLinkFacts(link.Facts)
	}
	return sources, err
}

// getTrustUnit returns the part of a location that one party controls: a bucket, or a namespace of
// a shared registry.
func getTrustUnit(location string) string {
	scheme, rest, _ := strings.Cut(location, "://")
	host, repository, _ := strings.Cut(rest, "/")
	if scheme == "oci" {
		repository, _, _ = strings.Cut(repository, "/")
		host += "/" + repository
	}
	return scheme + "://" + host
}

func newLostSource(link Link, err error) ci.Source {
	ref := httpclient.SanitizeURL(link.Ref)
	job := link.Facts.WithDefaults(ci.Job{Name: ref})
	job.Problems = append(slices.Clone(job.Problems), ci.Problem{File: ref, Message: err.Error(), Lost: true})
	return ci.Source{Job: job, Files: slices.Values([]ci.File{})}
}
