package pattern

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	slotCount = 1 << 17
	// More buckets than this would cost more in page faults and cache misses than they save.
	maxBucketCount = 1 << 14
	// A window is the word of a probe with windowMargin bytes on each side.
	windowMargin, windowSize = 2, 8
)

// table is one choice of words for a filter's literals. It never changes.
type table struct {
	marked [slotCount]uint8
	// buckets is several times as long as probes, so that few probes share one.
	buckets []bucket
	// probes is sorted by bucket.
	probes []probe
}

// bucket is the probes whose keys have one hash.
type bucket struct {
	// The windows of all its probes have the bits of value where mask is set.
	mask, value uint64
	// start and end are indexes in table.probes.
	start, end int32
}

// probe is the word that lies at an offset of a literal.
type probe struct {
	key             uint32
	literal, offset int32
	// guard is the word at the literal's far end, gap bytes after the key. Many
	// literals may share a key, and this tells them apart without a look at them.
	guard uint32
	gap   int32
}

func getSlot(key uint32) uint32 { return key * 0x9E3779B1 >> 15 }

// getBucket depends only on the key's slot, so that a scan reads no empty bucket.
func getBucket(buckets []bucket, key uint32) *bucket {
	return &buckets[uint64(getSlot(key))*uint64(len(buckets))/slotCount]
}

// newTable chooses each literal's rarest words by how often their slots were
// counted in wordCounts, which may be nil.
func newTable(literals []Literal, wordCounts *[slotCount]uint32) *table {
	size := 0
	for _, l := range literals {
		// A word that overhangs a short literal is added with each of 64 folded bytes.
		overhanging := max(2*wordSize-1-len(l.Text), 0)
		size += wordSize + overhanging*64
	}
	t := &table{probes: make([]probe, 0, size)}
	for i, l := range literals {
		text := []byte(l.Text)
		for shift := range wordSize {
			if shift+wordSize <= len(text) {
				offset := findRarestOffset(text, shift, wordCounts)
				t.add(loadFolded(text[offset:]), text, i, offset)
				continue
			}
			t.addOverhanging(text, i, shift)
		}
	}
	t.fillBuckets(literals)
	return t
}

// fillBuckets sorts the probes by counting them, and gives each bucket what their windows have in common.
func (t *table) fillBuckets(literals []Literal) {
	t.buckets = make([]bucket, min(4*len(t.probes)+1, maxBucketCount))
	for _, p := range t.probes {
		b := getBucket(t.buckets, p.key)
		mask, value := getWindow(literals[p.literal], int(p.offset))
		if b.end++; b.end > 1 {
			mask &= b.mask &^ (b.value ^ value)
		}
		b.mask, b.value = mask, value&mask
	}
	end := int32(0)
	for i := range t.buckets {
		b := &t.buckets[i]
		if b.end == 0 {
			b.value = 1 // No window has a bit that the mask lacks.
		}
		end += b.end
		b.start, b.end = end, end
	}
	sorted := make([]probe, len(t.probes))
	for _, p := range t.probes {
		b := getBucket(t.buckets, p.key)
		b.start--
		sorted[b.start] = p
	}
	t.probes = sorted
}

// getWindow returns the bits that a literal fixes in the window of its word at an offset, and their values.
func getWindow(l Literal, offset int) (mask, value uint64) {
	byteMask := uint64(0xFF)
	if l.Fold {
		byteMask &^= caseBit
	}
	start := offset - windowMargin
	for i := max(start, 0); i < min(start+windowSize, len(l.Text)); i++ {
		mask, value = mask|byteMask<<(8*(i-start)), value|uint64(l.Text[i])<<(8*(i-start))
	}
	return mask, value
}

// findRarestOffset returns the best of the offsets shift, shift+4, and so on, or the last if wordCounts is nil.
func findRarestOffset(text []byte, shift int, wordCounts *[slotCount]uint32) int {
	best, lowest := shift, uint32(math.MaxUint32)
	for offset := shift; offset+wordSize <= len(text); offset += wordSize {
		var count uint32
		if wordCounts != nil {
			count = wordCounts[getSlot(loadFolded(text[offset:]))]
		}
		if count <= lowest {
			best, lowest = offset, count
		}
	}
	return best
}

// addOverhanging adds every word that holds three bytes of a short literal and
// one byte beside it.
func (t *table) addOverhanging(text []byte, literal, shift int) {
	var w [wordSize]byte
	offset, free := shift, wordSize-1
	if shift+wordSize-1 > len(text) {
		offset, free = -1, 0
		copy(w[1:], text)
	} else {
		copy(w[:], text[shift:])
	}
	for c := range 256 {
		if c&foldedBits == foldedBits {
			w[free] = byte(c)
			t.add(loadFolded(w[:]), text, literal, offset)
		}
	}
}

func (t *table) add(key uint32, text []byte, literal, offset int) {
	t.marked[getSlot(key)] = 1
	farEnd := 0
	if offset*2 < len(text)-wordSize {
		farEnd = len(text) - wordSize
	}
	t.probes = append(t.probes, probe{key: key, literal: int32(literal), offset: int32(offset), guard: loadFolded(text[farEnd:]), gap: int32(farEnd - offset)})
}

// candidateList has room for every word of a batch.
type candidateList [batchSize / wordSize]uint16

// findCandidates returns the offsets of the words that may be part of a literal. Text is
// whole blocks with one more word at each end, and offsets count from the first
// block. A branch that depends on the text would often be mispredicted, and cost
// more than a block's look-ups, so there is none.
func (t *table) findCandidates(text []byte, list *candidateList) []uint16 {
	const maxBlocks = batchSize / blockSize
	var masks, lastOffsets [maxBlocks + 1]uint64
	// Only the masks that are not empty are kept.
	maskCount := uint(0)
	for end := blockSize; end+2*wordSize <= len(text); end += blockSize {
		mask := t.lookUpBlock((*[blockSize]byte)(text[wordSize+end-blockSize:]), foldedWord<<32|foldedWord)
		masks[maskCount%maxBlocks], lastOffsets[maskCount%maxBlocks] = mask, uint64(end-wordSize)
		if mask != 0 {
			maskCount++
		}
	}
	count, buckets := uint(0), t.buckets
	for index, mask := uint(0), masks[0]; index < maskCount; {
		offset := uint(lastOffsets[index%maxBlocks]) - uint(bits.TrailingZeros64(mask|1<<63))*wordSize
		start := offset + wordSize - windowMargin
		window := binary.LittleEndian.Uint64(text[start : start+windowSize : start+windowSize])
		b := getBucket(buckets, uint32(window>>(8*windowMargin))|foldedWord)
		if list[count%uint(len(list))] = uint16(offset); window&b.mask == b.value {
			count++
		}
		next := masks[index%maxBlocks+1]
		mask &= mask - 1
		_, isEmpty := bits.Sub64(mask, 1, 0)
		index, mask = index+uint(isEmpty), mask|next&-isEmpty
	}
	return list[:count]
}

// lookUpBlock returns a bit for each word whose slot is marked, the first word's highest. This
// loop is most of a scan, so it is unrolled and has no branch. It is not inlined, and
// folded is a parameter, because the compiler then keeps every value in a register.
//
//go:noinline
func (t *table) lookUpBlock(words *[blockSize]byte, folded uint64) (mask uint64) {
	marked := &t.marked
	lookUpPair := func(words []byte) uint64 {
		pair := binary.LittleEndian.Uint64(words) | folded
		return uint64(marked[getSlot(uint32(pair))])*2 + uint64(marked[getSlot(uint32(pair>>32))])
	}
	for at := 0; at <= blockSize-64; at += 64 {
		w := (*[64]byte)(words[at:])
		mask = mask*4 + lookUpPair(w[0:])
		mask = mask*4 + lookUpPair(w[8:])
		mask = mask*4 + lookUpPair(w[16:])
		mask = mask*4 + lookUpPair(w[24:])
		mask = mask*4 + lookUpPair(w[32:])
		mask = mask*4 + lookUpPair(w[40:])
		mask = mask*4 + lookUpPair(w[48:])
		mask = mask*4 + lookUpPair(w[56:])
	}
	return mask
}
