package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/store"
)

const (
	// maxParallelRuns hides most of a server's latency, and stays below its limit on concurrent requests.
	maxParallelRuns = 4
	// maxConsecutiveErrors indicates an outage or a missing permission rather than a problem of the runs.
	maxConsecutiveErrors = 8
)

// IngestRun stores the jobs that a reference names, and their run's other attempts.
func (in *Ingester) IngestRun(ctx context.Context, ref string) error {
	result := in.readRun(ctx, fetch.Run{Ref: ref}, nil)
	if result.err != nil || in.isStopped() {
		return in.ignoreLimitError(result.err)
	}
	if problem := result.describeProblem(); problem != "" {
		in.countIncompleteRun(ref, problem)
	}
	// What a reference names can change, as a PR's runs do, so no visit is recorded.
	if err := in.storeJobs(ctx, nil, result.observations); err != nil {
		return err
	}
	attempts, err := in.listRelatedRuns(ctx, ref, 0)
	if err != nil {
		return in.ignoreLimitError(err)
	}
	return in.ingestRuns(ctx, func(yield func(fetch.Run, error) bool) {
		for _, run := range attempts {
			if !yield(run, nil) {
				return
			}
		}
	})
}

// Backfill stores the runs, from since onwards, of the workflow or job that a
// reference names or belongs to. It skips those that it has stored before.
func (in *Ingester) Backfill(ctx context.Context, ref string, since time.Time) error {
	fetcher, err := in.Router.FindFetcher(ref)
	if err != nil {
		return err
	}
	lister, ok := fetcher.(fetch.Lister)
	if !ok {
		return fmt.Errorf("the runs of %s cannot be listed; omit --since", httpclient.SanitizeURL(ref))
	}
	if err := in.ingestRuns(ctx, lister.List(ctx, ref, since)); err != nil || in.isStopped() {
		return err
	}
	if lister, ok := fetcher.(fetch.MergeLister); ok {
		return in.recordMerges(ctx, lister, ref, since)
	}
	return nil
}

// recordMerges flags the stored runs of merged PRs, most of which were merged after their runs were ingested.
func (in *Ingester) recordMerges(ctx context.Context, lister fetch.MergeLister, ref string, since time.Time) error {
	repo, numbers, err := lister.ListMergedPulls(ctx, ref, since)
	if err = in.ignoreLimitError(err); err != nil && ctx.Err() == nil {
		in.Log.Warnf("the merged PRs of %s could not be listed, so runs from forks count for less: %v", httpclient.SanitizeURL(ref), err)
	}
	if len(numbers) == 0 {
		return ctx.Err()
	}
	return in.Store.SetMerged(ctx, repo, numbers)
}

// ingestRuns stores the new runs, and then retries those that were incomplete
// before, so that runs which always fail use only the rest of the budget.
func (in *Ingester) ingestRuns(ctx context.Context, runs iter.Seq2[fetch.Run, error]) error {
	var pending, retries []fetch.Run
	var listErr error
	consecutiveErrors := 0
	for run, err := range runs {
		if listErr = err; err != nil {
			break
		}
		switch isVisited, isComplete, err := in.Store.GetVisitStatus(ctx, httpclient.SanitizeURL(run.Ref), run.Attempt); {
		case err != nil:
			return err
		case isComplete:
			in.Stats.SkippedRuns++
		case isVisited:
			retries = append(retries, run)
		default:
			pending = append(pending, run)
		}
		if len(pending) == in.batchSize() {
			if err := in.ingestBatch(ctx, pending, &consecutiveErrors); err != nil || in.isStopped() {
				return err
			}
			pending = nil
		}
	}
	if err := in.ingestBatch(ctx, pending, &consecutiveErrors); err != nil || listErr != nil {
		return cmp.Or(err, in.ignoreLimitError(listErr))
	}
	for batch := range slices.Chunk(retries, in.batchSize()) {
		// These have failed before, so their errors do not indicate an outage.
		if err := in.ingestBatch(ctx, batch, new(0)); err != nil || in.isStopped() {
			return err
		}
	}
	return nil
}

// batchSize is 1 under a budget, which parallel runs could exhaust before any of them completes.
func (in *Ingester) batchSize() int {
	if in.Router.Options.Budget != nil {
		return 1
	}
	return maxParallelRuns
}

// ingestBatch fetches runs in parallel, and stores each in its own transaction.
func (in *Ingester) ingestBatch(ctx context.Context, runs []fetch.Run, consecutiveErrors *int) error {
	results := make([]runResult, len(runs))
	var group sync.WaitGroup
	for i, run := range runs {
		group.Go(func() { results[i] = in.readRun(ctx, run, nil) })
	}
	group.Wait()
	for i, run := range runs {
		result := results[i]
		if in.ignoreLimitError(result.err) == nil && in.isStopped() || ctx.Err() != nil {
			return ctx.Err()
		}
		visit := store.Visit{Ref: httpclient.SanitizeURL(run.Ref), Repo: run.Repo, Run: run.ID, Attempt: run.Attempt,
			Started: cmp.Or(run.Started, in.Store.Now()), Problem: result.describeProblem()}
		if err := in.storeJobs(ctx, []store.Visit{visit}, result.observations); errors.Is(err, store.ErrConflict) {
			// The other jobs are stored, and no flag can tell apart the jobs of many runs.
			in.Log.Warn(err)
		} else if err != nil {
			return err
		}
		in.Log.Debugf("ingested %s", visit.Ref)
		if visit.Problem != "" {
			in.countIncompleteRun(run.Ref, visit.Problem)
		}
		if *consecutiveErrors++; result.err == nil {
			*consecutiveErrors = 0
		}
	}
	if *consecutiveErrors >= maxConsecutiveErrors {
		return fmt.Errorf("stopped after %d consecutive runs that could not be fetched; the next ingest resumes here: %s",
			*consecutiveErrors, results[len(runs)-1].describeProblem())
	}
	if in.RemoveDownloads != nil {
		return in.RemoveDownloads()
	}
	return nil
}

func (in *Ingester) countIncompleteRun(ref, problem string) {
	in.Stats.IncompleteRuns++
	in.Log.Warnf("%s could not be read whole: %s", httpclient.SanitizeURL(ref), problem)
}

// isStopped reports whether the budget or the server's rate limit has refused a
// request. The run that was being fetched then may lack files.
func (in *Ingester) isStopped() bool {
	in.Stats.Stopped = in.Stats.Stopped || in.Router.Options.Budget.Exceeded()
	return in.Stats.Stopped
}

// ignoreLimitError returns err, or nil if the budget or the rate limit is exhausted.
func (in *Ingester) ignoreLimitError(err error) error {
	if _, isRateLimit := errors.AsType[*httpclient.RateLimitError](err); isRateLimit {
		in.Log.Warn(err)
		in.Stats.Stopped = true
	}
	if in.isStopped() {
		return nil
	}
	return err
}
