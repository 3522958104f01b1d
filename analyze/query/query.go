// Package query answers questions about stored history: where an error has
// occurred, how a test is doing, whether a fix worked, and which commits may
// have broken a test. It does no I/O. Package history decides what counts as
// the same job, a base branch and a break, and package fingerprint what counts
// as the same failure.
package query

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// classSeparator divides a class from a name in a test filter.
const classSeparator = "::"

// NewTestFilter returns a predicate for the tests whose name contains text, in any
// letter case. If text contains "::", it is also looked for in "CLASS::NAME".
func NewTestFilter(text string) func(ci.TestID) bool {
	text = strings.ToLower(text)
	isQualified := strings.Contains(text, classSeparator)
	return func(test ci.TestID) bool {
		name := test.Name
		if isQualified {
			name = formatTest(test)
		}
		return strings.Contains(strings.ToLower(name), text)
	}
}

// formatTest returns the filter text that identifies test.
func formatTest(test ci.TestID) string { return test.Class + classSeparator + test.Name }

// selectRuns returns the runs of the jobs with this name, or all runs if jobName is empty.
func selectRuns(index *history.Index, jobName string) []*history.Run {
	if jobName == "" {
		return index.Runs()
	}
	return slices.DeleteFunc(slices.Clone(index.Runs()), func(run *history.Run) bool { return run.Job.Name != jobName })
}

// forEachInParallel calls body with each index below count, on all processors.
func forEachInParallel(count int, body func(index int)) {
	var group sync.WaitGroup
	workerCount := min(count, runtime.GOMAXPROCS(0))
	for worker := range workerCount {
		group.Go(func() {
			for index := worker; index < count; index += workerCount {
				body(index)
			}
		})
	}
	group.Wait()
}

// storedFailure is one failure of a stored run.
type storedFailure struct {
	run *history.Run
	*ci.ObservedFailure
}

func (f storedFailure) toOccurrence() history.Occurrence {
	return history.NewOccurrence(&f.run.Job, f.ObservedFailure)
}

// listLatestOccurrences returns at most limit of failures, which are ordered oldest first, newest first.
func listLatestOccurrences(failures []storedFailure, limit int) []history.Occurrence {
	occurrences := make([]history.Occurrence, min(len(failures), limit))
	for i := range occurrences {
		occurrences[i] = failures[len(failures)-1-i].toOccurrence()
	}
	return occurrences
}

// Cause is a test's failures that have one fingerprint, or nearly.
type Cause struct {
	// ID is the fingerprint's. It is empty for the failures that state no cause.
	ID              string    `json:"id"`
	Headline        string    `json:"headline"`
	OccurrenceCount int       `json:"occurrence_count"`
	FirstSeen       time.Time `json:"first_seen"`
	LastSeen        time.Time `json:"last_seen"`
	// Occurrences are the latest, newest first.
	Occurrences []history.Occurrence `json:"occurrences"`

	failures []storedFailure
}

// groupCauses groups failures, which are ordered oldest first. The most frequent cause comes first.
func groupCauses(index *history.Index, failures []storedFailure) []Cause {
	const maxOccurrences = 3
	fingerprints := make([]*fingerprint.Fingerprint, len(failures))
	for i, f := range failures {
		fingerprints[i] = index.Fingerprint(f.Excerpt)
	}
	var causes []Cause
	indexByGroup, countByID := map[int]int{}, map[string]int{}
	for i, group := range fingerprint.Group(fingerprints) {
		id := fingerprints[i].ID()
		if fingerprints[i].IsEmpty() {
			group, id = -1, ""
		}
		if _, exists := indexByGroup[group]; !exists {
			indexByGroup[group], causes = len(causes), append(causes, Cause{ID: id})
		}
		cause := &causes[indexByGroup[group]]
		cause.failures = append(cause.failures, failures[i])
		// A cause is named for its most frequent fingerprint.
		if countByID[id]++; countByID[id] > countByID[cause.ID] {
			cause.ID = id
		}
	}
	for i := range causes {
		cause := &causes[i]
		cause.OccurrenceCount, cause.Occurrences = len(cause.failures), listLatestOccurrences(cause.failures, maxOccurrences)
		cause.Headline, cause.FirstSeen, cause.LastSeen = cause.Occurrences[0].Headline, cause.failures[0].run.Job.Started, cause.Occurrences[0].Started
	}
	slices.SortStableFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.OccurrenceCount, a.OccurrenceCount), b.LastSeen.Compare(a.LastSeen))
	})
	return causes
}
