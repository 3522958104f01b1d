package pattern

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
)

// MinLiteral is the length of the shortest literal that a Filter can find: wherever
// five bytes lie, at least three of them share one aligned word.
const MinLiteral = 5

const (
	wordSize = 4
	// blockSize is the text whose words give one 64-bit mask of candidates.
	blockSize = 64 * wordSize
	// batchSize is the text whose candidates are gathered before any is confirmed.
	batchSize = 32 * blockSize
	// After each interval of text the filter counts the words of a sample of it.
	// An interval is this share of the text so far, or else minTuningInterval.
	tuningDivisor, minTuningInterval = 16, 1 << 20
	sampleSize                       = 4 << 10
)

// Filter finds many literals in a buffer at once. It looks up each aligned word
// of the buffer in a table that holds, for each literal, one word for each of
// the four ways it can lie. As it runs it learns which of a literal's words are
// rare in the text at hand; that changes its speed and never its results.
// It is safe for concurrent use.
type Filter struct {
	literals []Literal
	table    atomic.Pointer[table]

	// scanned counts bytes, and sampled is its value at the last sample.
	scanned, sampled atomic.Int64
	tuningMu         sync.Mutex
	// The words are chosen again when sampleCount reaches nextChoice.
	sampleCount, nextChoice int
	wordCounts              *[slotCount]uint32
}

// Hit is one occurrence of a literal.
type Hit struct {
	At      int // offset in the buffer
	Literal int // index in the filter's literals
}

// NewFilter returns a filter for literals of at least MinLiteral bytes.
func NewFilter(literals []Literal) *Filter {
	f := &Filter{literals: literals}
	f.table.Store(newTable(literals, nil))
	return f
}

// Scan returns every occurrence of every literal, in the order of the buffer. It reuses the memory of hits.
func (f *Filter) Scan(buf []byte, hits []Hit) []Hit {
	t, hits := f.table.Load(), hits[:0]
	var list candidateList
	// The first word has no neighbour before it.
	hits = f.confirm(t, buf, 0, hits)
	var lastBlock [blockSize + 2*wordSize]byte
	for at := wordSize; at < len(buf); {
		text := buf[at-wordSize:]
		size := min((len(text)-2*wordSize)/blockSize*blockSize, batchSize)
		if size <= 0 {
			copy(lastBlock[:], text)
			text, size = lastBlock[:], blockSize
		}
		for _, offset := range t.findCandidates(text[:size+2*wordSize], &list) {
			if at+int(offset) < len(buf) {
				hits = f.confirm(t, buf, at+int(offset), hits)
			}
		}
		at += size
	}
	scanned, sampled := f.scanned.Add(int64(len(buf))), f.sampled.Load()
	if scanned-sampled >= max(sampled/tuningDivisor, minTuningInterval) && f.sampled.CompareAndSwap(sampled, scanned) {
		f.tune(buf[:min(len(buf), sampleSize)])
	}
	return hits
}

// confirm appends the literals that overlap the word at an offset.
func (f *Filter) confirm(t *table, buf []byte, at int, hits []Hit) []Hit {
	var key uint32
	if at+wordSize <= len(buf) {
		key = loadFolded(buf[at:])
	} else {
		var last [wordSize]byte
		copy(last[:], buf[at:])
		key = loadFolded(last[:])
	}
	b := getBucket(t.buckets, key)
	probes := t.probes[b.start:b.end]
	for i := range probes {
		p := &probes[i]
		if guardAt := at + int(p.gap); p.key != key || guardAt < 0 || guardAt+wordSize > len(buf) || loadFolded(buf[guardAt:]) != p.guard {
			continue
		}
		l, start := f.literals[p.literal], at-int(p.offset)
		if start < 0 || start+len(l.Text) > len(buf) {
			continue
		}
		if text := buf[start : start+len(l.Text)]; string(text) == l.Text || l.Fold && equalFold(text, l.Text) {
			hits = insertHit(hits, Hit{At: start, Literal: int(p.literal)})
		}
	}
	return hits
}

// insertHit keeps hits sorted. A hit is found less than its length after its start, so it moves only a few positions.
func insertHit(hits []Hit, hit Hit) []Hit {
	i := len(hits)
	for hits = append(hits, hit); i > 0 && (hits[i-1].At > hit.At || hits[i-1].At == hit.At && hits[i-1].Literal > hit.Literal); i-- {
		hits[i] = hits[i-1]
	}
	hits[i] = hit
	return hits
}

// tune counts a sample's words. It chooses the table's words again each time
// the samples have quadrupled, so that choosing costs ever less of the whole.
func (f *Filter) tune(sample []byte) {
	f.tuningMu.Lock()
	defer f.tuningMu.Unlock()
	if f.wordCounts == nil {
		f.wordCounts = new([slotCount]uint32)
	}
	for at := 0; at+wordSize <= len(sample); at += wordSize {
		f.wordCounts[getSlot(loadFolded(sample[at:]))]++
	}
	if f.sampleCount++; f.sampleCount >= f.nextChoice {
		f.nextChoice = 4 * f.sampleCount
		f.table.Store(newTable(f.literals, f.wordCounts))
	}
}

// foldedBits are set in each byte of a word: the case bit, and the high bit, which halves the words that overhang a literal.
const foldedBits, foldedWord = 0x80 | caseBit, (0x80 | caseBit) * 0x01010101

// loadFolded returns the first word of b, with foldedBits.
func loadFolded(b []byte) uint32 { return binary.LittleEndian.Uint32(b) | foldedWord }
