package store

import (
	"iter"
	"math/bits"
)

const wordBits = 64

// idSet is a bit set of test IDs, which are small and dense.
type idSet []uint64

func (set *idSet) add(id int64) { set.addRange(id, id+1) }

// addRange adds the IDs in [start, end).
func (set *idSet) addRange(start, end int64) {
	if missing := int((end+wordBits-1)/wordBits) - len(*set); missing > 0 {
		*set = append(*set, make([]uint64, missing)...)
	}
	for start < end {
		count := min(end-start, wordBits-start%wordBits)
		(*set)[start/wordBits] |= ^uint64(0) >> (wordBits - count) << (start % wordBits)
		start += count
	}
}

// addOutcomes adds the tests whose outcomes accept returns true for.
func (set *idSet) addOutcomes(outcomes packedOutcomes, accept func(outcomeCode) bool) {
	for r := range outcomes.ranges() {
		if accept(r.code) {
			set.addRange(r.start, r.end)
		}
	}
}

func (set idSet) contains(id int64) bool {
	return id >= 0 && id/wordBits < int64(len(set)) && set[id/wordBits]>>(id%wordBits)&1 != 0
}

func (set idSet) count() (count int) {
	for _, word := range set {
		count += bits.OnesCount64(word)
	}
	return count
}

// all yields the IDs in ascending order.
func (set idSet) all() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for index, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(int64(index*wordBits + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
