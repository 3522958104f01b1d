package scan

import (
	"slices"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// maxStrata bounds the strata of one source to about 100 MB. A cluster with 300
// failing pods, each logging for two hours, has 36,000.
const maxStrata = 50_000

// strata samples the records that can prevent a flake verdict. A uniform sample
// could drop the only record about a failed test's pod, so this keeps the first
// and the last record of each rule for each subject and minute.
type strata struct {
	mu    sync.Mutex
	byKey map[stratumKey]*stratum
}

// stratumKey holds every field by which a record is correlated with a failure.
type stratumKey struct {
	ruleIndex int
	kind      ci.RecordKind
	minute    int64

	file, namespace, object, objectKind, container, node, component string
	// A record that a conditional noise rule may hide must not replace one that stays.
	mayBeHidden bool
}

type stratum struct {
	first, last MatchedRecord
	count       int
}

// add stores a copy of record, whose strings must not be reused. It reports false if the limit is exceeded.
func (s *strata) add(ruleIndex int, record *MatchedRecord) bool {
	key := stratumKey{
		ruleIndex: ruleIndex, kind: record.Kind, minute: record.Time.Truncate(time.Minute).Unix(), mayBeHidden: record.hiddenBy != nil,
		file: record.File, namespace: record.Namespace, object: record.Object, objectKind: record.ObjectKind,
		container: record.Container, node: record.Node, component: record.Component,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := s.byKey[key]
	switch {
	case entry == nil && len(s.byKey) == maxStrata:
		return false
	case entry == nil:
		if s.byKey == nil {
			s.byKey = map[stratumKey]*stratum{}
		}
		entry = &stratum{first: *record, last: *record}
		s.byKey[key] = entry
	case compareLocations(record, &entry.first) < 0:
		entry.first = *record
	case compareLocations(record, &entry.last) > 0:
		entry.last = *record
	}
	entry.count++
	return true
}

// listExtras returns, by rule index, the records that the uniform samples lack.
func (s *strata) listExtras(samples []sample) map[int][]*MatchedRecord {
	type identity struct {
		ruleIndex  int
		location   ci.Location
		sampleHash uint64
	}
	if len(s.byKey) == 0 {
		return nil
	}
	sampled := map[identity]*MatchedRecord{}
	for i := range samples {
		for _, record := range samples[i].records {
			sampled[identity{i, record.Location, record.sampleHash}] = record
		}
	}
	extras := map[int][]*MatchedRecord{}
	for key, entry := range s.byKey {
		// A sample that never filled has dropped nothing.
		if samples[key.ruleIndex].minHash.Load() == 0 {
			continue
		}
		var kept *MatchedRecord
		for _, record := range []*MatchedRecord{&entry.first, &entry.last} {
			id := identity{key.ruleIndex, record.Location, record.sampleHash}
			if kept = sampled[id]; kept == nil {
				kept, record.isExtra = record, true
				sampled[id], extras[key.ruleIndex] = record, append(extras[key.ruleIndex], record)
			}
		}
		if key.kind == ci.Log {
			kept.omittedCount = max(0, entry.count-2)
		}
	}
	for _, records := range extras {
		slices.SortFunc(records, compareLocations)
	}
	return extras
}
