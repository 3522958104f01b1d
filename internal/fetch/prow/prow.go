// Package prow fetches builds from the buckets that Prow uploads to. It owns
// Prow's URLs, directory scheme and metadata files.
package prow

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/bucket"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	latestBuild = "latest-build.txt"
	// maxMetadataBytes is above the largest object that Kubernetes stores, which a ProwJob is.
	maxMetadataBytes = 4 << 20
)

// Fetcher is a fetch.Fetcher, Locator, Lister and RelatedLister.
type Fetcher struct {
	options fetch.Options
	client  func() *http.Client

	mu      sync.Mutex
	buckets map[location]bucket.Bucket
	// listed holds the roots of the builds that List and Related found.
	listed sync.Map
}

// New returns a fetcher. Buckets have no hourly quota, so it spends no budget.
func New(options fetch.Options) *Fetcher {
	return &Fetcher{
		options: options,
		client:  sync.OnceValue(func() *http.Client { return httpclient.NewClient(httpclient.Options{Log: options.Log}) }),
		buckets: map[location]bucket.Bucket{},
	}
}

// Supports reports whether ref is a gs:// or s3:// URL, or a page that shows one.
func (*Fetcher) Supports(ref string) bool {
	_, ok := parseLocation(ref)
	return ok
}

// Locate returns the build, or else the bucket location, that ref shows.
func (*Fetcher) Locate(ref string) string {
	target, _ := parseLocation(ref)
	if l, ok := parseLayout(target); ok && !l.indexed {
		target = l.root()
	}
	return target.String()
}

// Fetch returns the build that ref names or lies in. A job's directory stands
// for its latest build, and any other directory or object is one job.
func (f *Fetcher) Fetch(ctx context.Context, ref string) (fetch.Fetched, error) {
	store, target, err := f.open(ref)
	if err != nil {
		return fetch.Fetched{}, err
	}
	root, err := resolveBuild(ctx, store, target)
	if err != nil {
		return fetch.Fetched{}, err
	}
	// The index is an artifact, so it leads to another bucket only if that is allowed.
	if !root.sameBucket(target) {
		return fetch.Fetched{Links: []fetch.Link{{Ref: root.String()}}}, nil
	}
	source, err := f.newSource(ctx, store, root)
	if err != nil {
		return fetch.Fetched{}, err
	}
	if source.Job.URL == "" && strings.HasPrefix(ref, "http") {
		source.Job.URL = httpclient.SanitizeURL(ref)
	}
	return fetch.Fetched{Sources: []ci.Source{source}}, nil
}

func (f *Fetcher) open(ref string) (store bucket.Bucket, target location, err error) {
	target, ok := parseLocation(ref)
	if !ok {
		return nil, target, fmt.Errorf("%s names no bucket", httpclient.SanitizeURL(ref))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	key := location{scheme: target.scheme, bucket: target.bucket}
	switch store = f.buckets[key]; {
	case store != nil:
	case target.scheme == "gs":
		store = bucket.NewGCS(target.bucket, f.client(), f.options.Getenv)
	default:
		store, err = bucket.NewS3(target.bucket, f.client(), f.options.Getenv)
	}
	f.buckets[key] = store
	return store, target, err
}

// resolveBuild returns the root of the build that a location stands for.
func resolveBuild(ctx context.Context, store bucket.Bucket, target location) (location, error) {
	l, ok := parseLayout(target)
	if !ok {
		return target, nil
	}
	if l.build == "" {
		latest := l.builds.join(latestBuild)
		data, err := readObject(ctx, store, latest)
		if httpclient.Status(err) == http.StatusNotFound {
			return target, nil // not only Prow calls a directory "logs"
		}
		if err != nil {
			return target, err
		}
		if l.build = strings.TrimSpace(string(data)); !isNumber(l.build) {
			return target, fmt.Errorf("%s holds no build number", latest)
		}
	}
	if !l.indexed {
		return l.root(), nil
	}
	pointer := l.builds.join(l.build + ".txt")
	data, err := readObject(ctx, store, pointer)
	if err != nil {
		return target, err
	}
	root, ok := parseLocation(strings.TrimSpace(string(data)))
	if !ok {
		return target, fmt.Errorf("%s holds no gs:// or s3:// URL", pointer)
	}
	return root, nil
}

// readObject returns a small object.
func readObject(ctx context.Context, store bucket.Bucket, target location) ([]byte, error) {
	body, err := store.Open(ctx, target.path)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxMetadataBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", target, err)
	}
	return data, nil
}
