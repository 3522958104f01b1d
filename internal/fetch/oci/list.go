package oci

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/registry"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
)

// parallelManifests stays below what public registries allow one client.
const parallelManifests = 16

// List yields the runs of the pipeline that ref's tag belongs to or names, or with no tag, of all
// pipelines. A run's start is not recorded, so the time of its push is used.
func (f *Fetcher) List(ctx context.Context, ref string, since time.Time) iter.Seq2[fetch.Run, error] {
	return func(yield func(fetch.Run, error) bool) {
		runs, err := f.listRuns(ctx, ref)
		if err != nil {
			yield(fetch.Run{}, err)
			return
		}
		for _, run := range runs {
			if run.Started.Before(since) || !yield(run, nil) {
				return
			}
		}
	}
}

// listRuns reads every matching manifest, because tags are listed by name and have no dates.
func (f *Fetcher) listRuns(ctx context.Context, ref string) ([]fetch.Run, error) {
	repo, err := f.openRepository(ref)
	if err != nil {
		return nil, err
	}
	tags, err := registry.Tags(ctx, repo)
	if err != nil {
		return nil, wrapError(repo, "", err)
	}
	if pipeline := repo.Reference.Reference; pipeline != "" {
		if slices.Contains(tags, pipeline) {
			pipeline = GetPipelineName(pipeline)
		}
		if tags = slices.DeleteFunc(tags, func(tag string) bool { return GetPipelineName(tag) != pipeline }); len(tags) == 0 {
			return nil, &httpclient.StatusError{URL: ref, Status: http.StatusNotFound, Message: "no tag is a run of this pipeline"}
		}
	}
	runs := make([]fetch.Run, len(tags))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelManifests)
	for i, tag := range tags {
		group.Go(func() error {
			manifest, err := readManifest(ctx, repo, tag)
			if httpclient.Status(err) == http.StatusNotFound {
				return nil // it expired since it was listed
			}
			job := newJobFacts(tag, manifest)
			runs[i] = fetch.Run{Ref: formatRef(repo, tag), ID: job.Run, Attempt: job.Attempt, Started: job.Finished}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(run fetch.Run) bool { return run.Ref == "" })
	slices.SortStableFunc(runs, func(a, b fetch.Run) int { return b.Started.Compare(a.Started) })
	return runs, nil
}
