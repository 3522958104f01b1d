package history

import (
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// maxComparedOccurrences bounds the latest failures of a test that are compared
// with the current one, in its own job and again in all other jobs together.
const maxComparedOccurrences = 150

// evidence is everything that history and the job itself say about one failure.
type evidence struct {
	*View
	failure     *ci.ObservedFailure
	test        *testHistory
	text        *failureText
	fingerprint *fingerprint.Fingerprint

	// matches are the occurrences of this failure in this test, in any job, newest first.
	matches []*occurrence
	// inTest summarises matches, and inAnyTest the same cause in all tests.
	inTest    recurrence
	inAnyTest *causeHistory
	group     *failureGroup
	// hasOtherValue is set if similar failures asserted another value, and isOutlier
	// if a measurement is far outside the range of matches.
	hasOtherValue, isOutlier bool
	// hasOtherJobMatch is set if some of matches may be in another job.
	hasOtherJobMatch bool
	// hasOwnMatch is set if some of matches may be on the job's own change.
	hasOwnMatch bool
	// isLooseMatch is set if no match is a close one, and isOnNewLine if none has this failure's line numbers.
	isLooseMatch, isOnNewLine bool

	// runs gives the indexes of the following lists and sets.
	runs *runWindow
	// These are the test's executions in this job, newest first. neighbours merges
	// base with the latest execution of each other change; on a base branch it is base.
	all, base, own, sameCode, neighbours runList
	// individual is neighbours without the runs in which very many tests failed.
	individual runList
	// An execution that passed only on a retry is in passed and in failedOrFlaky.
	passed, failed, failedOrFlaky RunSet
	// matching has the executions that failed as the test did now, and failedAlike those that did not then pass on a retry.
	matching, failedAlike RunSet

	changedTestFile, changedStackFile string

	buffers buffers
}

// buffers holds the arrays behind the lists of one evidence. A replay would otherwise allocate kilobytes for each failure.
type buffers struct {
	words        []uint64
	matches      []*occurrence
	fingerprints []*fingerprint.Fingerprint
}

// reuse returns an empty slice that has at least the given capacity, and whose array stays in *buffer.
func reuse[T any](buffer *[]T, capacity int) []T {
	*buffer = slices.Grow((*buffer)[:0], capacity)
	return *buffer
}

// collect replaces all of e but its buffers.
func (e *evidence) collect(v *View, failure *ci.ObservedFailure, text *failureText, test *testHistory) {
	*e = evidence{View: v, failure: failure, test: test, text: text, fingerprint: text.getFingerprint(), inAnyTest: &emptyCauseHistory,
		runs: v.window(), buffers: e.buffers}
	if len(v.index.runs) == 0 {
		return
	}
	e.findMatches()
	e.inTest = v.summarize(e.matches)
	if e.group = v.groups().byExcerpt[failure.Excerpt]; e.group == nil {
		e.group = &failureGroup{failureCount: 1}
	}
	e.changedTestFile, e.changedStackFile = v.diff().findTestFile(failure), v.diff().findStackFile(failure)
	// A generic failure of another test could have any cause, so it never excuses
	// a change: only the test's own occurrences count. On a base branch, generic
	// outages do recur across tests.
	if !e.fingerprint.IsGeneric() || e.onBaseBranch && e.hasSymptom() {
		e.inAnyTest = v.findCause(e.group, e.fingerprint)
	} else if !e.onBaseBranch {
		e.inAnyTest = &causeHistory{recurrence: e.inTest}
	}
	e.readExecutions()
}

func (e *evidence) findMatches() {
	occurrences := e.getOccurrences(e.test)
	capacity := min(len(occurrences), 2*maxComparedOccurrences)
	similar, fingerprints := reuse(&e.buffers.matches, capacity), reuse(&e.buffers.fingerprints, capacity)
	var cache comparisonCache[fingerprint.Similarity]
	var compared *failureText
	var similarity fingerprint.Similarity
	var sameJobCount, otherJobCount int
	e.isLooseMatch = true
	sketch, isWithinLimit := e.fingerprint.Sketch(), len(occurrences) <= maxComparedOccurrences
	for i := len(occurrences) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward would copy each occurrence.
		if sameJobCount == maxComparedOccurrences && (otherJobCount == maxComparedOccurrences || !e.test.hasSeveralJobs) {
			break
		}
		o := &occurrences[i]
		// Equal excerpts share one text, so a repeat is neither compared nor listed again.
		isRepeat := o.failureText == compared
		// Within the limit nothing needs counting, so most occurrences are passed over without reading their runs.
		if isWithinLimit && !isRepeat && !e.index.mayMatch(&o.comparand, o.failureText, sketch) {
			continue
		}
		count := &otherJobCount
		if o.run.jobNumber == e.jobNumber {
			count = &sameJobCount
		}
		kind := e.getRelation(o.run)
		if *count == maxComparedOccurrences || kind == notComparable {
			continue
		}
		*count++
		if !isRepeat {
			compared, similarity = o.failureText, fingerprint.Different
			if e.index.mayMatch(&o.comparand, o.failureText, sketch) {
				similarity = cache.compare(o.interned, e.fingerprint.Compare)
			}
			if similarity != fingerprint.Different {
				fingerprints, e.isLooseMatch = appendFingerprint(fingerprints, o.interned.value), e.isLooseMatch && similarity != fingerprint.Similar
			}
		}
		if similarity != fingerprint.Different {
			similar, e.hasOwnMatch = append(similar, o), e.hasOwnMatch || kind == ownChange
		}
	}
	e.matches, e.hasOtherJobMatch = similar, otherJobCount > 0
	if e.fingerprint.HasAssertedValue() && !fingerprint.HasVaryingValues(fingerprints) {
		e.matches = slices.DeleteFunc(similar, func(o *occurrence) bool { return !e.fingerprint.HasEqualValues(o.getFingerprint()) })
		e.hasOtherValue = len(e.matches) == 0 && len(fingerprints) > 0
	}
	// The job's own change must not widen the range that excuses it.
	if e.hasOwnMatch || len(e.matches) < len(similar) {
		fingerprints = fingerprints[:0]
		for _, o := range e.matches {
			if e.getRelation(o.run) != ownChange {
				fingerprints = appendFingerprint(fingerprints, o.getFingerprint())
			}
		}
	}
	e.isOutlier = e.fingerprint.IsOutlier(fingerprints)
	e.isLooseMatch = e.isLooseMatch && len(e.matches) > 0
	e.isOnNewLine = len(fingerprints) > 0 && !slices.ContainsFunc(fingerprints, e.fingerprint.HasEqualLines)
}

// appendFingerprint appends f, unless it repeats the last one.
func appendFingerprint(fingerprints []*fingerprint.Fingerprint, f *fingerprint.Fingerprint) []*fingerprint.Fingerprint {
	if len(fingerprints) > 0 && fingerprints[len(fingerprints)-1] == f {
		return fingerprints
	}
	return append(fingerprints, f)
}

// readExecutions fills the lists and sets of executions.
func (e *evidence) readExecutions() {
	var all, base, own, sameCode, neighbours, individual, changes RunSet
	w := e.runs
	allocateSets(&e.buffers.words, len(w.all), &all, &base, &own, &sameCode, &neighbours, &individual, &changes,
		&e.passed, &e.failed, &e.failedOrFlaky, &e.matching, &e.failedAlike)
	e.all, e.base, e.own, e.sameCode = newRunList(all), newRunList(base), newRunList(own), newRunList(sameCode)
	e.neighbours, e.individual = newRunList(neighbours), newRunList(individual)
	e.test.readResults(w, all, e.failed, e.failedOrFlaky)
	e.failedOrFlaky.AddAll(e.failed)
	e.findMatchingExecutions()
	for i := range all {
		e.passed[i], e.failedAlike[i], sameCode[i] = all[i]&^e.failed[i], e.matching[i]&e.failed[i], all[i]&w.sameCode[i]
	}
	if e.all.containsAny(w.untrusted) {
		e.dropUntrustedExecutions()
	}
	for i := range all {
		base[i], own[i], changes[i] = all[i]&w.base[i], all[i]&w.own[i], all[i]&w.otherChanges[i]
	}
	if copy(neighbours, base); !e.onBaseBranch {
		neighbours.AddAll(w.selectLatestOfChanges(changes))
	}
	for i := range all {
		individual[i] = neighbours[i] &^ w.large[i]
	}
}

func (e *evidence) findMatchingExecutions() {
	w := e.runs
	for _, o := range e.matches {
		if o.run.jobNumber != e.jobNumber {
			continue
		}
		if w.getIndex(o.run) >= e.all.end {
			break
		}
		if w.contains(e.all.members, o.run) {
			e.matching.Add(w.getIndex(o.run))
		}
	}
	if !e.fingerprint.IsEmpty() {
		return
	}
	// Two failures of the same code that state no cause give no reason to think that they differ.
	for index := range newRunList(w.sameCode).list(e.failed) {
		if e.hasEmptyFingerprint(w.getRun(index)) {
			e.matching.Add(index)
		}
	}
}

// dropUntrustedExecutions leaves out an untrusted fork's result unless enough authors show the same result.
func (e *evidence) dropUntrustedExecutions() {
	w := e.runs
	trustsPasses, trustsFailures := e.hasEnoughAuthors(e.passed), e.hasEnoughAuthors(e.failed)
	for index := range e.all.list(w.untrusted) {
		isKept := trustsFailures
		switch {
		case w.own.Contains(index):
			isKept = true
		case e.matching.Contains(index):
			isKept = e.inTest.untrustedCount == 0
		case e.passed.Contains(index):
			isKept = trustsPasses
		}
		if !isKept {
			e.all.members.remove(index)
		}
	}
}

// hasEnoughAuthors reports whether the executions in filter, outside the job's own change, have enough authors to trust forks.
func (e *evidence) hasEnoughAuthors(filter RunSet) bool {
	var authors authorSet
	for index := range e.all.list(filter) {
		if e.runs.own.Contains(index) {
			continue
		}
		if authors.add(e.runs.getRun(index)); authors.trustsForks() {
			return true
		}
	}
	return false
}

func (e *evidence) hasEmptyFingerprint(run *Run) bool {
	i := e.test.findOccurrence(run.Order)
	return i < len(e.test.orders) && e.test.orders[i] == run.Order && e.test.occurrences[i].getFingerprint().IsEmpty()
}

// getStreak returns the executions since the last pass.
func (e *evidence) getStreak(executions runList) runList { return executions.takeUntil(e.passed) }

// countMatchingStreak counts the occurrences of this failure since the last pass.
func (e *evidence) countMatchingStreak(executions runList) int {
	return e.getStreak(executions).countIn(e.failedAlike)
}

func (e *evidence) countPassesElsewhere() int {
	return e.all.countIn(e.passed) - e.own.countIn(e.passed)
}

// countOwnRecoveries counts the times that this failure went away on the job's own change, with no new commit.
func (e *evidence) countOwnRecoveries() int {
	if !e.hasOwnMatch {
		return 0
	}
	count := 0
	for _, o := range e.matches {
		if e.getRelation(o.run) == ownChange && e.findOutcome(o) == confirmed {
			count++
		}
	}
	return count
}

// hasSameCodeJustPassed reports whether the previous execution of this code passed.
func (e *evidence) hasSameCodeJustPassed() bool {
	return !e.sameCode.isEmpty() && e.passed.Contains(e.sameCode.findFirst())
}

// isWrongValue reports whether the code under test gave a wrong answer, as opposed to none.
func (e *evidence) isWrongValue() bool {
	return !e.hasSymptom() && (e.fingerprint.HasAssertedValue() || e.text.getTraits().hasProgrammingError)
}

// hasSymptom parses the excerpt on first use, so conditions test it last.
func (e *evidence) hasSymptom() bool { return e.text.getTraits().hasSymptom }
