package history

import (
	"reflect"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// occurrence is one failure of a stored run. It must not be copied, as slices.Backward would: other goroutines fill its caches.
type occurrence struct {
	run *Run
	*failureText
	comparand
	// isRetried repeats Retried, so that loops over a test's occurrences read adjacent memory.
	isRetried bool

	// final caches the outcome as a job sees it that can see the test's next execution.
	finalOnce sync.Once
	final     finalOutcome

	test *testHistory
	*ci.ObservedFailure
}

// comparand is what comparisons read of a stored failure. Index.mayMatch sets it on first use.
type comparand struct {
	once     sync.Once
	sketch   fingerprint.Sketch
	interned internedFingerprint
}

// mayMatch is a fast first test of whether the failure with c and text is like the failure that has sketch.
func (ix *Index) mayMatch(c *comparand, text *failureText, sketch fingerprint.Sketch) bool {
	c.once.Do(func() {
		c.interned = ix.fingerprints.intern(text.getFingerprint())
		c.sketch = c.interned.value.Sketch()
	})
	return sketch.MayMatch(c.sketch)
}

// internedFingerprint stands for equal fingerprints, which lets loops skip the
// repeats. Most excerpts of one failure differ only in their times and IDs.
type internedFingerprint struct {
	value  *fingerprint.Fingerprint
	number int
}

// fingerprintTable interns fingerprints. It is safe for concurrent use.
type fingerprintTable struct {
	mutex     sync.Mutex
	byPointer map[*fingerprint.Fingerprint]internedFingerprint
	byID      map[string]internedFingerprint
}

func (t *fingerprintTable) intern(f *fingerprint.Fingerprint) internedFingerprint {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	interned, found := t.byPointer[f]
	if found {
		return interned
	}
	if t.byPointer == nil {
		t.byPointer, t.byID = map[*fingerprint.Fingerprint]internedFingerprint{}, map[string]internedFingerprint{}
	}
	// An ID omits the measurements and the location.
	id := f.ID()
	if interned, found = t.byID[id]; !found || !reflect.DeepEqual(interned.value, f) {
		interned = internedFingerprint{f, len(t.byPointer)}
		t.byID[id] = interned
	}
	t.byPointer[f] = interned
	return interned
}

// comparisonCache is a direct-mapped cache of the comparisons of one fingerprint with others.
type comparisonCache[T any] [64]struct {
	other  *fingerprint.Fingerprint
	result T
}

// compare returns compute(other.value), from the cache if possible.
func (c *comparisonCache[T]) compare(other internedFingerprint, compute func(*fingerprint.Fingerprint) T) T {
	entry := &c[other.number%len(c)]
	if entry.other != other.value {
		entry.other, entry.result = other.value, compute(other.value)
	}
	return entry.result
}
