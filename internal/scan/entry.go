package scan

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/rules"
)

// entryMatcher matches the entries of one chunk. An entry is parsed only when a
// rule needs its fields or a sample needs the entry.
type entryMatcher struct {
	*matcher
	logProbes []probe
	index     *rules.Index
	file      *fileScan
	parser    *logs.Parser
	chunk     *chunk

	cursor
	// record is the current entry, without its line number. Until it is parsed it has
	// only its text. Unless isCopy is set, it shares the chunk's memory and must not be kept.
	record           ci.Record
	isParsed, isCopy bool

	// hits are the chunk's, and entryHits those in the current entry.
	hits, entryHits     []pattern.Hit
	candidates, matched []int
	matchCounts         []int // by rule index
}

var entryMatchers = sync.Pool{New: func() any { return new(entryMatcher) }}

func (m *matcher) matchChunk(file *fileScan, parser *logs.Parser, c *chunk) {
	e := entryMatchers.Get().(*entryMatcher)
	defer entryMatchers.Put(e)
	*e = entryMatcher{
		matcher: m, logProbes: m.probes[ci.Log], index: m.getLogIndex(), file: file, parser: parser, chunk: c, cursor: newCursor(c),
		hits: e.hits, candidates: e.candidates, matched: e.matched, matchCounts: append(e.matchCounts[:0], make([]int, len(m.rules))...),
	}
	e.hits = e.takeMarkers(e.index.Scan(c.lines, e.hits))
	visitsAll := len(e.index.Always) > 0 || m.isUnusual != nil
	for hits := e.hits; visitsAll && e.next() || !visitsAll && len(hits) > 0 && e.moveTo(hits[0].At); {
		raw := e.getEntry()
		e.record.Text, e.isParsed, e.isCopy = unsafe.String(unsafe.SliceData(raw), len(raw)), false, false
		count := 0
		for count < len(hits) && hits[count].At < e.nextStart {
			count++
		}
		e.entryHits, hits = hits[:count], hits[count:]
		e.candidates = e.index.Candidates(e.entryHits, e.candidates)
		e.matchEntry()
	}
	for i, count := range e.matchCounts {
		if count > 0 {
			file.addMatches(i, count)
		}
	}
}

// takeMarkers notes the chunk's markers, and returns the hits that belong to a probe.
func (e *entryMatcher) takeMarkers(hits []pattern.Hit) []pattern.Hit {
	probeCount := len(e.logProbes)
	hasKinds := false
	hits = slices.DeleteFunc(hits, func(hit pattern.Hit) bool {
		entries := e.index.GetEntries(hit)
		for _, entry := range entries {
			switch marker := entry - probeCount; {
			case marker == tablesEntry:
				e.chunk.hasTables = true
			case marker == stepsEntry:
				e.chunk.hasSteps = true
			case marker == kindsEntry:
				hasKinds = true
			case marker >= firstFormatEntry:
				e.chunk.formats |= 1 << (marker - firstFormatEntry)
			}
		}
		return entries[0] >= probeCount
	})
	e.chunk.lacksKinds.Store(!hasKinds)
	return hits
}

func (e *entryMatcher) getRecord() *ci.Record {
	if !e.isParsed {
		e.parser.Parse(e.record.Text, &e.record)
		e.isParsed = true
	}
	return &e.record
}

// matchEntry tests the current entry against its candidates.
func (e *entryMatcher) matchEntry() {
	probes := e.logProbes
	e.matched = e.matched[:0]
	for _, i := range e.candidates {
		switch {
		case i >= len(probes) || !e.selects(i, &probes[i]):
		case probes[i].state != "":
			e.file.addMilestone(probes[i].state, e.getRecord())
		default:
			e.matched = append(e.matched, probes[i].ruleIndex)
		}
	}
	matched, hiddenBy := e.applyNoise(e.matched)
	source, hash := e.file.source, e.file.hashPosition(e.chunk.firstLine, e.start)
	for _, i := range matched {
		e.matchCounts[i]++
		if sample := &source.samples[i]; sample.accepts(hash) {
			sample.add(e.captureRecord(e.rules[i], hash, hiddenBy), getSampleSize(e.rules[i]))
		}
		if e.canVeto[i] {
			if record := e.copyRecord(e.rules[i], hash, hiddenBy); !source.strata.add(i, &record) {
				e.file.droppedVeto.Store(true)
			}
		}
	}
	if e.isUnusual != nil && len(matched) == 0 && isError(e.getRecord()) && e.isUnusual(&e.record) && source.unusual.accepts(hash) {
		source.unusual.add(new(e.copyRecord(nil, hash, nil)), unusualSampleSize)
	}
}

func isError(rec *ci.Record) bool { return rec.Level == ci.LevelError || rec.Level == ci.LevelFatal }

func (e *entryMatcher) selects(indexEntry int, p *probe) bool {
	switch dependency := e.index.GetDependency(indexEntry); dependency {
	case rules.OnLiterals:
		return true
	case rules.OnPatternAtLiteral, rules.OnPattern:
		first := slices.IndexFunc(e.entryHits, func(hit pattern.Hit) bool { return slices.Contains(e.index.GetEntries(hit), indexEntry) })
		// In a multi-line entry with CRLF, the offsets of the hits no longer apply.
		if first < 0 || len(e.record.Text) != e.end-e.start {
			return p.Match.Text[0].Match(e.record.Text)
		}
		offset := min(max(0, e.entryHits[first].At-e.start), len(e.record.Text))
		if dependency == rules.OnPattern {
			return p.Match.Text[0].MatchNear(e.record.Text, offset)
		}
		return p.Match.Text[0].MatchFrom(e.record.Text, offset)
	case rules.OnRawText:
		return p.Selects(&e.record)
	}
	return p.Selects(e.getRecord())
}

// copyRecord returns the current entry for a rule, or as an unusual line if rule is nil.
func (e *entryMatcher) copyRecord(rule *rules.Rule, hash uint64, hiddenBy []*rules.Rule) MatchedRecord {
	if !e.isCopy {
		e.record.Text, e.isParsed, e.isCopy = strings.Clone(e.record.Text), false, true
	}
	kept := MatchedRecord{Record: *e.getRecord(), sampleHash: hash, hiddenBy: hiddenBy}
	kept.Line = e.getLine()
	kept.truncateText(rule)
	return kept
}
