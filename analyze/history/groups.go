package history

import (
	"runtime"
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

const (
	// Failures of other tests are compared with a sample: the latest
	// maxSampledFailures, of which one run supplies at most maxSampledPerRun.
	maxSampledFailures, maxSampledPerRun = 800, 10
	// maxSampledRuns bounds the runs that are searched for those.
	maxSampledRuns = 2500
	// largeRunFailures or more in one run say little about any one of its tests.
	largeRunFailures = 25
	// minBurst new failures in one run are more than one flaky fixture usually causes.
	minBurst = 5
)

// failureGroup is the failures of the job that have one cause.
type failureGroup struct {
	failureCount int
	// newCount is how many of the tests have not failed outside the job's own change.
	newCount int
	// inAnyTest is computed on first use.
	inAnyTest *causeHistory
}

// failureGroups holds the job's failures that did not pass on a retry.
type failureGroups struct {
	byExcerpt map[string]*failureGroup
	// total sums all groups.
	total failureGroup
	// isUnprecedented is set if many tests newly failed, and the job has never recovered from as many failures.
	isUnprecedented bool
	// siblingFailureCount is the sampled failures of other jobs on the same code.
	siblingFailureCount int
}

// causeHistory is a cause's earlier occurrences in any test of any job.
type causeHistory struct {
	recurrence
	latest []*occurrence
}

// emptyCauseHistory is shared, and must not be modified.
var emptyCauseHistory causeHistory

func (v *View) groupFailures() *failureGroups {
	count := len(v.job.Failures)
	excerpts, tests, fingerprints := make([]string, 0, count), make([]*testHistory, 0, count), make([]*fingerprint.Fingerprint, 0, count)
	for i := range v.job.Failures {
		if failure := &v.job.Failures[i]; !failure.Retried {
			text, test := v.getFailure(i)
			excerpts, tests, fingerprints = append(excerpts, failure.Excerpt), append(tests, test), append(fingerprints, text.getFingerprint())
		}
	}
	groups, numbered := &failureGroups{byExcerpt: map[string]*failureGroup{}}, make([]failureGroup, len(tests))
	for i, number := range fingerprint.Group(fingerprints) {
		// Equal texts that state no cause are one group too.
		cause := groups.byExcerpt[excerpts[i]]
		if cause == nil {
			cause = &numbered[number]
			groups.byExcerpt[excerpts[i]] = cause
		}
		isNew := !v.hasFailedElsewhere(tests[i])
		for _, group := range [...]*failureGroup{cause, &groups.total} {
			if group.failureCount++; isNew {
				group.newCount++
			}
		}
	}
	groups.isUnprecedented = groups.total.newCount >= minBurst && !v.hasRecoveredFrom(groups.total.failureCount)
	for _, run := range v.sample() {
		if run.jobNumber != v.jobNumber && v.hasSameCode(run) {
			groups.siblingFailureCount += len(run.sample)
		}
	}
	return groups
}

// hasFailedElsewhere reports whether test has failed on the base branch, or on another change without many other tests.
func (v *View) hasFailedElsewhere(test *testHistory) bool {
	occurrences := v.getOccurrences(test)
	for i := len(occurrences) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward would copy each occurrence.
		run := occurrences[i].run
		if kind := v.getRelation(run); kind == baseBranch || kind == otherChange && run.failureCount < largeRunFailures {
			return true
		}
	}
	return false
}

// hasRecoveredFrom reports whether a run of this job, outside its own change,
// had about failureCount failures, and the next run less than half as many.
func (v *View) hasRecoveredFrom(failureCount int) bool {
	var next *Run
	for run := range v.window().listRuns() {
		if next != nil && run.failureCount >= max(minBurst-1, failureCount/3) && 2*next.failureCount < run.failureCount && v.getRelation(run) != ownChange {
			return true
		}
		next = run
	}
	return false
}

// getOccurrences returns the failures of test within the look-back, oldest first.
func (v *View) getOccurrences(test *testHistory) []occurrence {
	return test.occurrences[test.findOccurrence(v.firstOrder):test.findOccurrence(v.endOrder)]
}

// sampledFailure repeats parts of an occurrence, so that a search of a run's sample reads adjacent memory.
type sampledFailure struct {
	comparand
	text       *failureText
	occurrence *occurrence
}

// sampleFailures sets r.failureCount and r.sample.
func (r *Run) sampleFailures() {
	failed := slices.DeleteFunc(slices.Clone(r.occurrences), func(o *occurrence) bool { return o.isRetried })
	r.failureCount, r.sample = len(failed), make([]sampledFailure, min(len(failed), maxSampledPerRun))
	for i := range r.sample {
		o := failed[i*len(failed)/len(r.sample)]
		r.sample[i] = sampledFailure{text: o.failureText, occurrence: o}
	}
}

// sampleRuns returns the runs that supply the sample of recent failures of all tests, newest first.
func (v *View) sampleRuns() []*Run {
	runs := v.sliceLookback(v.index.runs)
	sample, failureCount := make([]*Run, 0, min(len(runs), maxSampledFailures/4)), 0
	for _, run := range slices.Backward(runs) {
		if run.failureCount == 0 || v.getRelation(run) == notComparable {
			continue
		}
		if sample, failureCount = append(sample, run), failureCount+len(run.sample); failureCount >= maxSampledFailures {
			break
		}
	}
	return sample
}

// findCause returns the history of a group's cause, one occurrence for each run.
func (v *View) findCause(group *failureGroup, current *fingerprint.Fingerprint) *causeHistory {
	if group.inAnyTest != nil {
		return group.inAnyTest
	}
	// A live job's first search computes the sample's fingerprints, which is most of
	// what the job waits for. A replay has them already, and is parallel itself.
	partCount := 1
	if v.stored == nil && !v.hasSearchedSample {
		partCount, v.hasSearchedSample = runtime.GOMAXPROCS(0), true
	}
	sample, parts := v.sample(), make([][]*occurrence, partCount)
	search := func(i int) {
		parts[i] = v.index.findNear(sample[i*len(sample)/partCount:(i+1)*len(sample)/partCount], current)
	}
	var workers sync.WaitGroup
	for i := 1; i < partCount; i++ {
		workers.Go(func() { search(i) })
	}
	search(0)
	workers.Wait()
	latest := slices.Concat(parts...)
	group.inAnyTest = &causeHistory{v.summarize(latest), latest}
	return group.inAnyTest
}

// findNear returns the first occurrence in each run's sample that is near current.
func (ix *Index) findNear(runs []*Run, current *fingerprint.Fingerprint) []*occurrence {
	var near []*occurrence
	var cache comparisonCache[bool]
	sketch := current.Sketch()
	for _, run := range runs {
		for i := range run.sample {
			if f := &run.sample[i]; ix.mayMatch(&f.comparand, f.text, sketch) && cache.compare(f.interned, current.IsNear) {
				near = append(near, f.occurrence)
				break
			}
		}
	}
	return near
}
