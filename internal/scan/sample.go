package scan

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flakesift/flakesift/rules"
)

// The sizes of the uniform samples. Records outside a sample are still counted.
const (
	eventSampleSize   = 2048 // enough to count events exactly once their copies are removed
	verdictSampleSize = 1024
	noteSampleSize    = 64
	noiseSampleSize   = 3
	unusualSampleSize = 4096
)

func getSampleSize(rule *rules.Rule) int {
	switch verdict := rule.EffectiveVerdict(); {
	case rule.Looks(rules.InEvent) || rule.Looks(rules.InContainer):
		return eventSampleSize
	case verdict == rules.Flake || verdict == rules.Regression || rule.Conditional():
		return verdictSampleSize
	case verdict == rules.Note:
		return noteSampleSize
	}
	return noiseSampleSize
}

// sample keeps the records with the highest hashes. That is a uniform sample, the
// same in any order of reading, and an entry can be rejected before it is parsed.
type sample struct {
	// minHash is the lowest hash in a full sample.
	minHash atomic.Uint64
	mu      sync.Mutex
	records []*MatchedRecord // by hash, highest first
}

func (s *sample) accepts(hash uint64) bool { return hash >= s.minHash.Load() }

func (s *sample) add(record *MatchedRecord, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	index, _ := slices.BinarySearchFunc(s.records, record, func(a, b *MatchedRecord) int {
		if a.sampleHash != b.sampleHash {
			return cmp.Compare(b.sampleHash, a.sampleHash)
		}
		return compareLocations(a, b)
	})
	if s.records = slices.Insert(s.records, index, record); len(s.records) >= size {
		for _, evicted := range s.records[size:] {
			evicted.releaseCapture()
		}
		s.records = s.records[:size]
		s.minHash.Store(s.records[size-1].sampleHash)
	}
}

// parseCaptures completes the records of the samples, once no more are added.
func parseCaptures(samples []sample) {
	var parsing sync.WaitGroup
	for i := range samples {
		for records := range slices.Chunk(samples[i].records, noteSampleSize) {
			parsing.Go(func() {
				for _, record := range records {
					record.parseCapture()
				}
			})
		}
	}
	parsing.Wait()
}

func compareLocations(a, b *MatchedRecord) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.sampleHash, b.sampleHash))
}
