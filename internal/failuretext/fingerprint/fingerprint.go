// Package fingerprint decides whether two failures are the same. It reduces the
// cause that package failuretext finds to what is constant across occurrences.
package fingerprint

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/bits"
	"slices"

	"github.com/flakesift/flakesift/internal/failuretext"
)

const (
	// nearPercent is the share of their words that near matches have in common.
	// It lets a name or two vary in a one-line message.
	nearPercent = 60
	// loosePercent also lets the object that a message is about vary.
	loosePercent = 33
	// specificPercent is the share that near matches must have without stock
	// phrases, so that a matcher's wording alone matches nothing.
	specificPercent = 50
	// minSpecificWords is how many words, beyond those of any timeout or
	// assertion, a failure needs to identify one cause.
	minSpecificWords = 2
)

// Fingerprint is a failure's cause without its times, ids, addresses, generated
// suffixes, line numbers and word order. The zero Fingerprint is empty.
type Fingerprint struct {
	// keys is a hash of the status codes, exception types and condition names.
	keys uint64
	// isStated is set if some word says more than that something failed.
	isStated bool
	// specificWords is words without the stock phrases, and primaryWords is those of the primary line.
	specificWords, words, primaryWords wordSet
	// values is a hash of the values that an equality assertion compared, or 0.
	values            uint64
	hasAssertedStatus bool
	measurements      []measurement
	// location is set only for a generic failure.
	location location
}

// Compute returns the fingerprint of a failure's text, which equals that of its excerpt.
func Compute(text string) Fingerprint { return ComputeParsed(failuretext.Parse(text)) }

// ComputeParsed is Compute for the result of failuretext.Parse.
func ComputeParsed(document *failuretext.Document) Fingerprint {
	if excerpt := document.Excerpt(); !document.EqualsParse(excerpt) {
		document = failuretext.Parse(excerpt)
	}
	cause := document.Cause()
	var f Fingerprint
	s := newScanner(cause.Lines)
	for i, line := range cause.Lines {
		from := len(s.specificWords)
		s.scanLine(line)
		if i == cause.Primary {
			f.primaryWords = newWordSet(slices.Clone(s.specificWords[from:]))
		}
	}
	f.words, f.specificWords, f.keys = newWordSet(s.words), newWordSet(s.specificWords), hashAll(newWordSet(s.keys).hashes...)
	packWordSets(&f.specificWords, &f.words, &f.primaryWords)
	f.measurements, f.hasAssertedStatus, f.isStated = s.measurements, s.hasAssertedStatus, cause.IsStated && s.isStated
	if len(s.values) > 0 {
		f.values = hashAll(s.values...)
	}
	if f.IsGeneric() {
		f.location = findLocation(document.Frames())
	}
	return f
}

// ID is a short, stable name for the fingerprint. Near matches may differ in it.
func (f Fingerprint) ID() string { return fmt.Sprintf("%012x", f.digest()>>16) }

func (f Fingerprint) digest() uint64 {
	parts := append(slices.Clone(f.words.hashes), hashAll(f.specificWords.hashes...), f.keys)
	if !f.isStated {
		parts = append(parts, 1)
	}
	if f.values != 0 {
		parts = append(parts, f.values)
	}
	return hashAll(parts...)
}

// IsEmpty reports whether the failure states no cause, as with a bare exit
// status. An empty fingerprint matches no fingerprint, not even itself.
func (f Fingerprint) IsEmpty() bool { return !f.isStated }

// IsGeneric reports whether unrelated causes would have this fingerprint, as
// with a plain timeout, a refused connection or "expected true".
func (f Fingerprint) IsGeneric() bool {
	return f.IsEmpty() || len(f.specificWords.hashes) < minSpecificWords
}

// IsNear reports whether two failures, of any tests, have one cause.
func (f *Fingerprint) IsNear(other *Fingerprint) bool {
	return f.hasEqualKeys(other) && f.specificWords.computeOverlap(&other.specificWords, specificPercent) >= specificPercent &&
		f.words.computeOverlap(&other.words, nearPercent) >= nearPercent && f.HasEqualValues(other)
}

// Repeats reports whether f is the same failure as earlier, a failure of the same test.
func (f Fingerprint) Repeats(earlier Fingerprint) bool {
	return f.Compare(&earlier) == Similar && f.HasEqualValues(&earlier) && !f.IsOutlier([]*Fingerprint{&earlier})
}

// Resembles is Repeats with more words allowed to differ, and with any measurements.
func (f Fingerprint) Resembles(other Fingerprint) bool {
	return f.Compare(&other) != Different && f.HasEqualValues(&other)
}

// Similarity is how alike two failures of one test are, apart from their values.
type Similarity uint8

// The similarities, in ascending order. Above Different, the status codes,
// exception types, condition names and locations agree.
const (
	Different Similarity = iota
	LooselySimilar
	Similar
)

// Compare compares two failures of one test. Such failures share whatever the
// test always prints, so their primary lines must be alike too, and generic
// failures must have one location.
func (f *Fingerprint) Compare(other *Fingerprint) Similarity {
	if !f.hasEqualKeys(other) {
		return Different
	}
	specificShare := f.specificWords.computeOverlap(&other.specificWords, loosePercent)
	if specificShare < loosePercent {
		return Different
	}
	switch share := f.words.computeOverlap(&other.words, loosePercent); {
	case share < loosePercent, f.primaryWords.computeOverlap(&other.primaryWords, loosePercent) < loosePercent, !f.location.matches(&other.location):
		return Different
	case share >= nearPercent && specificShare >= specificPercent:
		return Similar
	}
	return LooselySimilar
}

func (f *Fingerprint) hasEqualKeys(other *Fingerprint) bool {
	return f.keys == other.keys && f.isStated && other.isStated
}

// wordSet is a set of word hashes.
type wordSet struct {
	hashes []uint64 // sorted and distinct
	// signature has one bit set for each hash, which rejects most pairs of sets in constant time.
	signature uint64
}

func newWordSet(hashes []uint64) wordSet {
	slices.Sort(hashes)
	set := wordSet{hashes: slices.Compact(hashes)}
	for _, h := range set.hashes {
		set.signature |= 1 << (h % 64)
	}
	return set
}

// packWordSets moves the sets into one array. Comparisons read them together, and mostly wait for memory.
func packWordSets(sets ...*wordSet) {
	count := 0
	for _, set := range sets {
		count += len(set.hashes)
	}
	packed := make([]uint64, 0, count)
	for _, set := range sets {
		packed = append(packed, set.hashes...)
		set.hashes = slices.Clip(packed[len(packed)-len(set.hashes):])
	}
}

// computeOverlap returns the intersection of two sets as a percentage of their union,
// rounded down. It may return 0 for any result below minPercent.
func (s *wordSet) computeOverlap(other *wordSet, minPercent int) int {
	a, b := s.hashes, other.hashes
	total := len(a) + len(b)
	if total == 0 {
		return 100
	}
	if !mayOverlap(s.signature^other.signature, total, minPercent) {
		return 0
	}
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		// The order of hashes is random, so a branch on it would often be mispredicted.
		_, isLess := bits.Sub64(a[i], b[j], 0)
		_, isGreater := bits.Sub64(b[j], a[i], 0)
		i, j, shared = i+1-int(isGreater), j+1-int(isLess), shared+1-int(isLess|isGreater) //nolint:gosec // Both are 0 or 1.
	}
	return shared * 100 / (total - shared)
}

// mayOverlap reports whether two sets with wordCount words between them can overlap by
// minPercent. Each bit in which their signatures differ is a word that only one set has.
func mayOverlap(differingBits uint64, wordCount, minPercent int) bool {
	maxShared := (wordCount - bits.OnesCount64(differingBits)) / 2
	return maxShared*100 >= minPercent*(wordCount-maxShared)
}

func hashString(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // A hash's Write never fails.
	return h.Sum64()
}

func hashAll(values ...uint64) uint64 {
	h := fnv.New64a()
	var buffer [8]byte
	for _, value := range values {
		_, _ = h.Write(binary.LittleEndian.AppendUint64(buffer[:0], value))
	}
	return h.Sum64()
}
