package prow

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/bucket"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	// parallelBuilds is how many builds are described at once, at three or four requests each.
	parallelBuilds = 16
	// maxReruns is more builds than one PR gets of one job between two pushes.
	maxReruns = 2 * parallelBuilds
)

// build is a finished build.
type build struct {
	root location
	job  ci.Job
}

func (b build) toRun() fetch.Run {
	return fetch.Run{Ref: b.root.String(), Repo: b.job.Repo, ID: b.job.Run, Attempt: b.job.Attempt, Started: b.job.Started}
}

// List yields the builds of the job that ref names or belongs to, on all PRs.
func (f *Fetcher) List(ctx context.Context, ref string, since time.Time) iter.Seq2[fetch.Run, error] {
	return func(yield func(fetch.Run, error) bool) {
		store, l, err := f.openJob(ref)
		if err != nil {
			yield(fetch.Run{}, err)
			return
		}
		for b, err := range f.listBuilds(ctx, store, l.history, since) {
			if !yield(b.toRun(), err) {
				return
			}
		}
	}
}

// ListRelated returns the builds of the same job on the same commit of a PR, then
// the job's latest. A presubmit never runs on its base branch, so its builds on
// other PRs, which are merged with that branch, stand in.
func (f *Fetcher) ListRelated(ctx context.Context, ref string, recent int) ([]fetch.Run, error) {
	store, target, err := f.open(ref)
	if err != nil {
		return nil, err
	}
	root, err := resolveBuild(ctx, store, target)
	l, ok := parseLayout(root)
	if err != nil || !ok || l.build == "" || !root.sameBucket(target) {
		return nil, err
	}
	own := readMetadata(ctx, store, root).toJob(root)
	var reruns []fetch.Run
	if l.pr != 0 && own.Commit != "" {
		reruns, err = f.listLatestBuilds(ctx, store, l.builds, maxReruns, func(job ci.Job) bool { return job.Run != own.Run && job.Commit == own.Commit })
		if err != nil {
			return nil, err
		}
	}
	others, err := f.listLatestBuilds(ctx, store, l.history, recent+len(reruns)+1, func(job ci.Job) bool {
		return job.Run != own.Run && job.Branch == own.Branch && !slices.ContainsFunc(reruns, func(r fetch.Run) bool { return r.ID == job.Run })
	})
	return append(reruns, others[:min(recent, len(others))]...), err
}

// listLatestBuilds returns those of the latest limit builds for which isSelected is true.
func (f *Fetcher) listLatestBuilds(ctx context.Context, store bucket.Bucket, dir location, limit int, isSelected func(ci.Job) bool) ([]fetch.Run, error) {
	var runs []fetch.Run
	for b, err := range f.listBuilds(ctx, store, dir, time.Time{}) {
		if err != nil {
			return nil, err
		}
		if isSelected(b.job) {
			runs = append(runs, b.toRun())
		}
		if limit--; limit <= 0 {
			break
		}
	}
	return runs, nil
}

func (f *Fetcher) openJob(ref string) (bucket.Bucket, layout, error) {
	store, target, err := f.open(ref)
	l, ok := parseLayout(target)
	if err == nil && !ok {
		err = fmt.Errorf("%s is not a Prow job or build: expected a path below logs/JOB or pr-logs/", target)
	}
	return store, l, err
}

// listBuilds yields the finished builds in a job's directory or index, newest first.
func (f *Fetcher) listBuilds(ctx context.Context, store bucket.Bucket, dir location, since time.Time) iter.Seq2[build, error] {
	return func(yield func(build, error) bool) {
		names, err := listBuildNames(ctx, store, dir)
		if err != nil {
			yield(build{}, err)
			return
		}
		for chunk := range slices.Chunk(names, parallelBuilds) {
			builds, err := f.loadBuilds(ctx, store, dir, chunk)
			if err != nil {
				yield(build{}, err)
				return
			}
			for _, b := range builds {
				if !b.job.Started.Before(since) && !yield(b, nil) {
					return
				}
			}
			// Numbers are given out before a build waits for its pod, so one old
			// build does not prove that all the rest are older.
			if len(builds) > 0 && builds[len(builds)/2].job.Started.Before(since) {
				return
			}
		}
	}
}

// listBuildNames returns "BUILD", or in an index "BUILD.txt", the highest number first.
func listBuildNames(ctx context.Context, store bucket.Bucket, dir location) ([]string, error) {
	var names []string
	for object, err := range store.List(ctx, dir.prefix(), true) {
		if err != nil {
			return nil, err
		}
		if name := path.Base(object.Name); isNumber(strings.TrimSuffix(name, ".txt")) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no builds: check the job's name", dir)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(b, a)) })
	return names, nil
}

// loadBuilds returns those of the named builds that have finished and still exist, newest first.
func (f *Fetcher) loadBuilds(ctx context.Context, store bucket.Bucket, dir location, names []string) ([]build, error) {
	builds := make([]build, len(names))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range names {
		group.Go(func() error {
			var err error
			builds[i], err = f.loadBuild(ctx, store, dir.join(name))
			if httpclient.Status(err) == http.StatusNotFound {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	builds = slices.DeleteFunc(builds, func(b build) bool { return b.job.Conclusion == "" || b.job.Started.IsZero() })
	slices.SortStableFunc(builds, func(a, b build) int { return b.job.Started.Compare(a.job.Started) })
	return builds, nil
}

func (f *Fetcher) loadBuild(ctx context.Context, store bucket.Bucket, target location) (build, error) {
	root, err := resolveBuild(ctx, store, target)
	if err != nil {
		return build{}, err
	}
	if !root.sameBucket(target) {
		if !f.options.Config.Allows(root.String()) {
			f.options.Log.Warnf("%s points to %s, which fetch.hosts does not allow: skipped", target, root)
			return build{}, nil
		}
		if store, _, err = f.open(root.String()); err != nil {
			return build{}, err
		}
	}
	f.listed.Store(root, true)
	m := readMetadata(ctx, store, root)
	return build{root: root, job: m.toJob(root)}, m.err
}
