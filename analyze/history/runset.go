package history

import (
	"iter"
	"math"
	"math/bits"
)

const wordBits = 64

// RunSet is a bit set of indexes in a list of runs. Sets that are combined must have equal lengths.
type RunSet []uint64

// NewRunSet returns an empty set for a list of runCount runs.
func NewRunSet(runCount int) RunSet { return make(RunSet, runCount/wordBits+1) }

// Add adds the run at index.
func (s RunSet) Add(index int) { s[index/wordBits] |= 1 << (index & (wordBits - 1)) }

func (s RunSet) remove(index int) { s[index/wordBits] &^= 1 << (index & (wordBits - 1)) }

// Contains reports whether the run at index is in the set.
func (s RunSet) Contains(index int) bool { return s[index/wordBits]>>(index&(wordBits-1))&1 != 0 }

// AddAll adds the runs of other.
func (s RunSet) AddAll(other RunSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// Count returns how many runs of the set are in the range [start, end).
func (s RunSet) Count(start, end int) int { return s.CountShared(s, start, end) }

// CountShared returns how many runs in the range [start, end) are in both sets.
func (s RunSet) CountShared(other RunSet, start, end int) int {
	count := 0
	for i := start / wordBits; i*wordBits < end; i++ {
		count += bits.OnesCount64(s[i] & other[i] & getRangeMask(i, start, end))
	}
	return count
}

// Intersects reports whether a run in the range [start, end) is in both sets.
func (s RunSet) Intersects(other RunSet, start, end int) bool {
	for range s.listShared(other, start, end) {
		return true
	}
	return false
}

// listShared yields, in ascending order, the indexes in the range [start, end) that are in both sets.
func (s RunSet) listShared(other RunSet, start, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := start / wordBits; i*wordBits < end; i++ {
			for word := s[i] & other[i] & getRangeMask(i, start, end); word != 0; word &= word - 1 {
				if !yield(i*wordBits + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// getRangeMask returns the bits of the word at wordIndex that are in the range [start, end), which must overlap the word.
func getRangeMask(wordIndex, start, end int) uint64 {
	first := wordIndex * wordBits
	return math.MaxUint64 << max(start-first, 0) & (math.MaxUint64 >> max(first+wordBits-end, 0))
}
