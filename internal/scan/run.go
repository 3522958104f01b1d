package scan

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Options says what to look for.
type Options struct {
	Rules *rules.Set
	// Unusual, if set, is called for each log entry of level error or worse, from
	// many goroutines, and must keep none of its strings. Every entry must then be parsed, which is several times slower.
	Unusual func(*ci.Record) bool
	// SelectTests, if set, returns the tests of a job that the caller needs, so that
	// the others are freed before the next job is read. It may omit only passed tests.
	SelectTests func([]ci.Test) []ci.Test
	// Progress, if set, receives the counts of files and bytes as they are read.
	Progress func(fileCount int, byteCount int64)
}

// maxParallelSources is how many jobs are read together, so that their downloads overlap.
const maxParallelSources = 24

// Run reads every file of the sources, and returns their jobs in order. What
// cannot be read is a problem of its job; the only error is the context's.
func Run(ctx context.Context, sources []ci.Source, options Options) ([]*Job, error) {
	if options.Progress == nil {
		options.Progress = func(int, int64) {}
	}
	matcher, pool := newMatcher(options), archive.NewPool(runtime.GOMAXPROCS(0))
	jobs := make([][]*Job, len(sources))
	var group errgroup.Group
	group.SetLimit(maxParallelSources)
	for i, source := range sources {
		group.Go(func() error {
			s := &sourceScan{source: source, matcher: matcher, pool: pool, progress: options.Progress, samples: make([]sample, len(matcher.rules))}
			walkSource(ctx, source, pool, s)
			if ctx.Err() == nil {
				jobs[i] = s.buildJobs()
			}
			for _, job := range jobs[i] {
				if count := len(job.Tests); options.SelectTests != nil {
					job.Tests = options.SelectTests(job.Tests)
					job.OmittedPassCount = count - len(job.Tests)
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return flattenJobs(sources, jobs), nil
}

// flattenJobs concatenates the jobs. It omits the job of loose files if there are other jobs and
// it has nothing to classify, as when a README lies beside them.
func flattenJobs(sources []ci.Source, jobs [][]*Job) []*Job {
	for i, source := range sources {
		if loose := jobs[i][0]; source.Loose && len(sources) > 1 && len(jobs[i]) == 1 &&
			loose.Facts.Conclusion == "" && !loose.hasResults() && len(loose.Problems) == 0 {
			jobs[i] = nil
		}
	}
	return slices.Concat(jobs...)
}
