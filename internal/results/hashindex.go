package results

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// HashIndex maps the hashes of keys to indexes in a list that its user holds. Unlike
// a map, it stores no key, so it grows without hashing one again and the collector
// does not scan it. The zero value is empty.
type HashIndex struct {
	// buckets holds the link to the latest entry of each chain. A link is an index in entries plus 1, or 0.
	buckets []uint32
	entries []hashEntry
}

type hashEntry struct{ hash, index, previous uint32 }

var hashSeed = maphash.MakeSeed()

// HashText returns the hash of a key for a HashIndex.
func HashText(text string) uint32 { return uint32(maphash.String(hashSeed, text)) }

// HashBytes is HashText for bytes.
func HashBytes(text []byte) uint32 { return uint32(maphash.Bytes(hashSeed, text)) }

// HashID returns the hash of a test's ID for a HashIndex.
func HashID(id ci.TestID) uint32 { return uint32(maphash.Comparable(hashSeed, id)) }

// Add enters an index under a hash.
func (x *HashIndex) Add(hash uint32, index int) {
	if 2*len(x.entries) >= len(x.buckets) {
		x.Grow(len(x.entries) + 8)
	}
	x.entries = append(x.entries, hashEntry{hash: hash, index: uint32(index)})
	x.linkEntry(len(x.entries) - 1)
}

func (x *HashIndex) getBucket(hash uint32) *uint32 { return &x.buckets[hash&uint32(len(x.buckets)-1)] }

func (x *HashIndex) linkEntry(index int) {
	bucket := x.getBucket(x.entries[index].hash)
	x.entries[index].previous, *bucket = *bucket, uint32(index+1)
}

// LookUp yields the indexes that were added under a hash, the latest first. Different keys may share a hash.
func (x *HashIndex) LookUp(hash uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(x.entries) == 0 {
			return
		}
		for link := *x.getBucket(hash); link != 0; link = x.entries[link-1].previous {
			if entry := &x.entries[link-1]; entry.hash == hash && !yield(int(entry.index)) {
				return
			}
		}
	}
}

// FindTest returns an index that was added under hash, which is HashID(id), and at which tests still has that ID.
func (x *HashIndex) FindTest(hash uint32, id ci.TestID, tests []ci.Test) (index int, found bool) {
	for index := range x.LookUp(hash) {
		if tests[index].TestID == id {
			return index, true
		}
	}
	return 0, false
}

// Grow makes room for count more entries.
func (x *HashIndex) Grow(count int) {
	x.entries = slices.Grow(x.entries, count)
	minBucketCount := 2 * (len(x.entries) + count)
	if minBucketCount <= len(x.buckets) {
		return
	}
	bucketCount := 1 << bits.Len(uint(minBucketCount-1))
	x.buckets = slices.Grow(x.buckets[:0], bucketCount)[:bucketCount]
	// New memory is cleared too, because a page that is first read and then written faults twice.
	clear(x.buckets)
	for i := range x.entries {
		x.linkEntry(i)
	}
}

// Reset empties the index and keeps its memory.
func (x *HashIndex) Reset() { x.buckets, x.entries = x.buckets[:0], x.entries[:0] }
