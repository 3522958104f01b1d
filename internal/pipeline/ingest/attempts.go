package ingest

import (
	"context"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
)

// ReadLastAttempts observes the run that a reference names and its two latest other
// attempts, each execution once. Jobs that were green in all of them are not read.
func (r *Reader) ReadLastAttempts(ctx context.Context, ref string) ([]*ci.Observation, error) {
	sources, err := r.Router.Fetch(ctx, ref)
	if err != nil {
		return nil, err
	}
	attempts, err := r.listRelatedRuns(ctx, ref, 0)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(attempts, func(a, b fetch.Run) int { return b.Started.Compare(a.Started) })
	for _, run := range attempts[:min(2, len(attempts))] {
		attemptSources, err := r.Router.Fetch(ctx, run.Ref)
		if err != nil {
			return nil, err
		}
		sources = append(sources, attemptSources...)
	}
	everFailed := map[jobKey]bool{}
	for _, s := range sources {
		if s.Job.Conclusion != ci.Success {
			everFailed[newJobKey(s.Job)] = true
		}
	}
	seen := map[executionKey]bool{}
	var distinct []ci.Source
	for _, s := range sources {
		if key := newExecutionKey(s.Job); !seen[key] || s.Tasks != nil {
			seen[key] = true
			if !everFailed[newJobKey(s.Job)] {
				s.Files, s.Job.Problems = slices.Values([]ci.File{}), nil
			}
			distinct = append(distinct, s)
		}
	}
	return r.Observe(ctx, distinct)
}
