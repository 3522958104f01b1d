// Package ingest turns local and remote jobs into observations, either for the
// stored history or for one classification.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/store"
)

// A batch of local jobs is read together and stored in one transaction. These
// limits bound its memory and keep the number of commits small.
const (
	maxBatchJobs  = 200
	maxBatchBytes = 8 << 20
)

// Ingester adds jobs to a store.
type Ingester struct {
	Reader
	Store *store.Store
	// RemoveDownloads, if set, is called whenever no download is in use.
	RemoveDownloads func() error

	Stats Stats
}

// Stats counts what an Ingester has done so far.
type Stats struct {
	// DuplicateJobs were already stored, and EmptyJobs had nothing to store.
	AddedJobs, DuplicateJobs, EmptyJobs int
	// SkippedRuns were fetched completely by an earlier ingest. IncompleteRuns could not be by this one.
	SkippedRuns, IncompleteRuns int
	// Stopped is set if the request budget or the rate limit was exhausted.
	Stopped bool
}

// IngestLocal stores local jobs. A job that cannot be stored is named in the
// error, and does not stop the others.
func (in *Ingester) IngestLocal(ctx context.Context, sources []ci.Source) error {
	var errs []error
	for len(sources) > 0 {
		batchSize := countBatch(sources)
		observations, err := in.Observe(ctx, sources[:batchSize])
		if err != nil {
			return err
		}
		sources = sources[batchSize:]
		observations = slices.DeleteFunc(observations, func(o *ci.Observation) bool {
			err := store.Validate(o)
			if err != nil {
				errs = append(errs, fmt.Errorf("job %.80q was not stored: %w", o.Job.Name, err))
			} else if o.Lost {
				in.Log.Warnf("job %q is stored with results missing: %s", o.Job.Name, describeLostResults(o))
			}
			return err != nil
		})
		if err := in.storeJobs(ctx, nil, observations); errors.Is(err, store.ErrConflict) {
			errs = append(errs, err)
		} else if err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}

// countBatch returns how many of the first sources form a batch.
func countBatch(sources []ci.Source) int {
	var byteCount int64
	for i, source := range sources {
		if i == maxBatchJobs || byteCount >= maxBatchBytes {
			return i
		}
		for file := range source.Files {
			byteCount += file.Size
		}
	}
	return len(sources)
}

func (in *Ingester) storeJobs(ctx context.Context, visits []store.Visit, observations []*ci.Observation) error {
	total := len(observations)
	observations = slices.DeleteFunc(observations, isEmpty)
	addedCount, err := in.Store.AddWithVisits(ctx, visits, observations...)
	in.Stats.AddedJobs += addedCount
	in.Stats.EmptyJobs += total - len(observations)
	if err == nil {
		in.Stats.DuplicateJobs += len(observations) - addedCount
	}
	return err
}

// isEmpty reports whether nothing shows that a job ran. If it were stored, it would count as a run.
func isEmpty(o *ci.Observation) bool {
	hasEnded := o.Job.Conclusion != "" && o.Job.Conclusion != ci.NotRun
	return !hasEnded && !o.Lost && len(o.Tests) == 0 && len(o.Failures) == 0
}
