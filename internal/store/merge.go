package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// jobResults is a record with its normalized results.
type jobResults struct {
	record
	results []testResult
}

// resultOverlap compares two jobs' results.
type resultOverlap struct {
	// onlyStoredCount and onlyIncomingCount count the tests that the other job lacks or skipped.
	onlyStoredCount, onlyIncomingCount int
	// conflictCount counts the tests that both jobs ran, with different outcomes.
	conflictCount int
}

func compareResults(stored, incoming []testResult) (overlap resultOverlap) {
	for len(stored) > 0 && len(incoming) > 0 {
		a, b := stored[0], incoming[0]
		if a.getID() <= b.getID() {
			stored = stored[1:]
		}
		if b.getID() <= a.getID() {
			incoming = incoming[1:]
		}
		switch {
		case a == b:
		case a.getID() < b.getID(), a.getID() == b.getID() && b.getCode() == skippedCode:
			overlap.onlyStoredCount++
		case b.getID() < a.getID(), a.getCode() == skippedCode:
			overlap.onlyIncomingCount++
		default:
			overlap.conflictCount++
		}
	}
	overlap.onlyStoredCount += len(stored)
	overlap.onlyIncomingCount += len(incoming)
	return overlap
}

// mergeJobs combines two observations that have one key: a repeated ingest, a
// more complete one, or two shards. If both ran a test with different outcomes,
// and no CI system vouches that they are one execution, it returns ErrConflict.
func mergeJobs(stored, incoming jobResults) (merged jobResults, isChanged bool, err error) {
	overlap := compareResults(stored.results, incoming.results)
	isKeyTrusted := stored.Job.System != "" && incoming.Job.System != ""
	switch {
	case stored.Lost && overlap.onlyStoredCount == 0 && (overlap.onlyIncomingCount > 0 || !incoming.Lost):
		return incoming, true, nil
	case incoming.Lost && overlap.onlyIncomingCount == 0 && (!stored.Lost || overlap.conflictCount == 0):
		return stored, false, nil
	case isKeyTrusted:
	case overlap.conflictCount > 0:
		return stored, false, newConflictError(incoming.Job, fmt.Sprintf("other outcomes for %d of its tests", overlap.conflictCount))
	case !isSameCommit(stored.Job.Commit, incoming.Job.Commit):
		return stored, false, newConflictError(incoming.Job, fmt.Sprintf("commit %q, not %q", stored.Job.Commit, incoming.Job.Commit))
	}
	merged = stored
	merged.results = normalizeResults(slices.Concat(stored.results, incoming.results))
	// Another release words the same job's own failure differently, so only a shard's is new.
	isShard := overlap.onlyIncomingCount > 0 && overlap.onlyStoredCount > 0 || !isKeyTrusted && (len(stored.results) == 0 || len(incoming.results) == 0)
	merged.Failures = mergeFailures(stored.Failures, incoming.Failures, isShard)
	if slices.Equal(merged.results, stored.results) && len(merged.Failures) == len(stored.Failures) {
		return stored, false, nil
	}
	merged.Job, merged.Lost = mergeJobFacts(stored.Job, incoming.Job), stored.Lost || incoming.Lost
	merged.Findings = mergeFindings(stored.Findings, incoming.Findings)
	return merged, true, nil
}

func newConflictError(job ci.Job, difference string) error {
	return fmt.Errorf("job %q was not stored: run %q, attempt %d is already stored with %s; %w", job.Name, job.Run, max(job.Attempt, 1), difference, ErrConflict)
}

func isSameCommit(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// mergeFailures returns the union, sorted so that the order of ingest does not matter.
func mergeFailures(stored, incoming []ci.ObservedFailure, isShard bool) []ci.ObservedFailure {
	type failureKey struct {
		test      ci.TestID
		isRetried bool
		excerpt   string
	}
	getKey := func(f ci.ObservedFailure) failureKey {
		if f.Test.Name == "" && isShard {
			return failureKey{f.Test, f.Retried, f.Excerpt}
		}
		return failureKey{f.Test, f.Retried, ""}
	}
	isStored := make(map[failureKey]bool, len(stored))
	for _, f := range stored {
		isStored[getKey(f)] = true
	}
	merged := slices.Clone(stored)
	for _, f := range incoming {
		if !isStored[getKey(f)] {
			merged = append(merged, f)
		}
	}
	slices.SortStableFunc(merged, func(a, b ci.ObservedFailure) int {
		return cmp.Or(a.Test.Compare(b.Test), strings.Compare(a.Excerpt, b.Excerpt))
	})
	return merged
}

// mergeFindings keeps the greater count of each rule, because shards often share their evidence.
func mergeFindings(stored, incoming []ci.ObservedFinding) []ci.ObservedFinding {
	merged := slices.Concat(stored, incoming)
	slices.SortFunc(merged, func(a, b ci.ObservedFinding) int {
		return cmp.Or(strings.Compare(a.Rule, b.Rule), cmp.Compare(b.Count, a.Count))
	})
	return slices.CompactFunc(merged, func(a, b ci.ObservedFinding) bool { return a.Rule == b.Rule })
}

// mergeJobFacts spans both jobs' times, and is red if either is.
func mergeJobFacts(a, b ci.Job) ci.Job {
	if b.Started.Before(a.Started) {
		a, b = b, a
	}
	if b.Finished.After(a.Finished) {
		a.Finished = b.Finished
	}
	// A shard with no conclusion may have failed, so another shard's success is not the job's.
	if !a.Conclusion.IsFailure() && (b.Conclusion.IsFailure() || a.Conclusion == ci.Success) {
		a.Conclusion = b.Conclusion
	}
	a.Workflow, a.Commit = cmp.Or(a.Workflow, b.Workflow), cmp.Or(a.Commit, b.Commit)
	if len(a.Changed) == 0 {
		a.Changed = b.Changed
	}
	return a
}
