package history

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flakesift/flakesift/internal/ci"
)

// testHistory is a test's stored failures, and caches what is derived from its results. It is safe for concurrent use.
type testHistory struct {
	id ci.TestID
	// occurrences is oldest first. orders has the Order of each one's run, for binary searches.
	occurrences []occurrence
	orders      []int
	// hasSeveralJobs is set if the occurrences are not all of one job.
	hasSeveralJobs bool
	// listIndex is where the test was last found in a list of tests.
	listIndex atomic.Int64

	resultsMutex sync.Mutex
	results      map[resultKey]resultWord
	// breaks has the test's breaks by *Series.
	breaks sync.Map
}

// resultKey identifies the wordBits runs of a job whose ages start at firstAge.
type resultKey struct{ jobNumber, firstAge int }

// resultWord is one word of each RunSet of a test's results. Only the runs in read have been looked up.
type resultWord struct{ read, executed, failed, flaky uint64 }

// getTest returns an empty history for a test that has no stored failure.
func (ix *Index) getTest(test ci.TestID) *testHistory {
	test = normalizeTestID(test)
	if history := ix.byTest[test]; history != nil {
		return history
	}
	return &testHistory{id: test}
}

// findOccurrence returns the index of the first occurrence whose run has at least this Order.
func (t *testHistory) findOccurrence(order int) int {
	index, _ := slices.BinarySearch(t.orders, order)
	return index
}

func (t *testHistory) newReader() resultReader {
	return resultReader{test: t.id, index: int(t.listIndex.Load())}
}

// readResults sets the runs of w in which the test ran, failed, and passed only on a retry.
func (t *testHistory) readResults(w *runWindow, executed, failed, flaky RunSet) {
	t.resultsMutex.Lock()
	defer t.resultsMutex.Unlock()
	if t.results == nil {
		t.results = map[resultKey]resultWord{}
	}
	reader := t.newReader()
	for i, runs := range w.all {
		key := resultKey{w.jobRuns[0].jobNumber, w.firstAge + i*wordBits}
		word := t.results[key]
		if unread := runs &^ word.read; unread != 0 {
			for ; unread != 0; unread &= unread - 1 {
				bit := bits.TrailingZeros64(unread)
				word.add(1<<bit, reader.read(w.getRun(i*wordBits+bit).Observation))
			}
			t.results[key] = word
		}
		executed[i], failed[i], flaky[i] = runs&word.executed, runs&word.failed, runs&word.flaky
	}
	t.listIndex.Store(int64(reader.index))
}

func (w *resultWord) add(mask uint64, result ci.Outcome) {
	if w.read |= mask; result != ci.Absent {
		w.executed |= mask
	}
	switch result {
	case ci.Failed:
		w.failed |= mask
	case ci.Flaky:
		w.flaky |= mask
	}
}
