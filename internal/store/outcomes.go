package store

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// outcomeCode is an outcome in the stored format. A greater code is more severe.
type outcomeCode uint8

const (
	absentCode outcomeCode = iota
	skippedCode
	passedCode
	flakyCode
	failedCode

	codeBits = 3
	codeMask = 1<<codeBits - 1
)

var outcomeByCode = [codeMask + 1]ci.Outcome{ci.Absent, ci.Skipped, ci.Passed, ci.Flaky, ci.Failed}

func encodeOutcome(outcome ci.Outcome) outcomeCode {
	return outcomeCode(max(slices.Index(outcomeByCode[:], outcome), 0))
}

func (c outcomeCode) isFailure() bool { return c >= flakyCode }
func (c outcomeCode) isPresent() bool { return c != absentCode }

// testResult is a test's ID, shifted left by codeBits, and its outcomeCode.
type testResult uint64

func newTestResult(id int64, code outcomeCode) testResult {
	return testResult(id)<<codeBits | testResult(code)
}

func (r testResult) getID() int64         { return int64(r >> codeBits) }
func (r testResult) getCode() outcomeCode { return outcomeCode(r & codeMask) }

// normalizeResults sorts results in place by ID, and keeps the most severe result of each test.
func normalizeResults(results []testResult) []testResult {
	slices.Sort(results)
	distinct := results[:0]
	for i, r := range results {
		if i+1 == len(results) || results[i+1].getID() != r.getID() {
			distinct = append(distinct, r)
		}
	}
	return distinct
}

// packedOutcomes is a job's outcomes, run-length encoded in the order of the test
// IDs from 0. Each range of equal outcomes is one varint: its length, shifted
// left by codeBits, and its outcomeCode. A green job takes a few bytes.
type packedOutcomes []byte

// packOutcomes encodes normalized results.
func packOutcomes(results []testResult) packedOutcomes {
	var packed packedOutcomes
	var current outcomeRange
	startRange := func(code outcomeCode) {
		if current.end > current.start {
			packed = binary.AppendUvarint(packed, uint64(current.end-current.start)<<codeBits|uint64(current.code))
		}
		current.start, current.code = current.end, code
	}
	for _, r := range results {
		if r.getID() > current.end {
			startRange(absentCode)
			current.end = r.getID()
		}
		if r.getCode() != current.code {
			startRange(r.getCode())
		}
		current.end = r.getID() + 1
	}
	startRange(absentCode)
	return packed
}

// outcomeRange is the outcome of the tests with IDs in [start, end).
type outcomeRange struct {
	start, end int64
	code       outcomeCode
}

// ranges yields, in order, the ranges of the tests that the job mentions.
func (p packedOutcomes) ranges() iter.Seq[outcomeRange] {
	return func(yield func(outcomeRange) bool) {
		var id int64
		for rest := p; ; {
			value, size := binary.Uvarint(rest)
			if size <= 0 {
				return
			}
			r := outcomeRange{id, id + int64(value>>codeBits), outcomeCode(value & codeMask)}
			if r.code != absentCode && !yield(r) {
				return
			}
			id, rest = r.end, rest[size:]
		}
	}
}

// unpack returns the normalized results.
func (p packedOutcomes) unpack() (results []testResult) {
	for r := range p.ranges() {
		for id := r.start; id < r.end; id++ {
			results = append(results, newTestResult(id, r.code))
		}
	}
	return results
}
