package kube

import (
	"cmp"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// HashRecord identifies an event or a container's state in any file. It
// omits the fields that differ between sources: white space, and an event's count,
// times, type and reporter.
func HashRecord(rec *ci.Record) uint64 { return hashRecord(rec, rec.Namespace) }

func hashRecord(rec *ci.Record, namespace string) uint64 {
	parts := []string{string(rec.Kind), namespace, rec.Object, rec.Reason}
	if rec.Kind == ci.Container {
		parts = append(parts, rec.Container, rec.Type, strconv.FormatInt(rec.Time.Unix(), 10))
	} else {
		parts = append(parts, strings.Join(strings.Fields(rec.Message), ""))
	}
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(parts, "\x00")))
	return hash.Sum64()
}

// The sources of a record, least detailed first.
const (
	rankTable = iota
	rankCopiedPage
	rankPage
	rankResource
)

// getSourceRank ranks the source of an event or a container's state: YAML and JSON
// above the event page, its copied text, and kubectl's tables. It must be
// called before the record's times are completed to distinguish the page from its copy.
func getSourceRank(rec *ci.Record) int {
	switch {
	case rec.Clock == ci.Rounded:
		return rankTable
	case rec.Clock == ci.NoDate:
		return rankCopiedPage
	case rec.Type == "" && rec.ObjectKind == "":
		return rankPage
	}
	return rankResource
}

// Deduplicate returns the items of one job without the events and container
// states that another file has in more detail. It keeps their order, and the
// selection does not depend on it. Log records are all kept.
//
// For each hash one file is selected: that of the highest source rank, then that
// with the most occurrences. All of its rows are kept, since a cluster can hold equal events.
func Deduplicate[T any](items []T, record func(T) *ci.Record) []T {
	items = dropSupersededVersions(items, record)
	type inFile struct {
		occurrence
		file string
	}
	occurrences := make([]occurrence, len(items))
	summaries := map[inFile]fileSummary{}
	ranks := map[uint64]int{}         // the highest source rank of each key
	hasNamespace := map[uint64]bool{} // keys, less the namespace, that some record gives one
	for i, item := range items {
		rec := record(item)
		if rec.Kind == ci.Log {
			continue
		}
		o := getOccurrence(rec)
		occurrences[i] = o
		a := summaries[inFile{o, rec.File}]
		summaries[inFile{o, rec.File}] = fileSummary{getSourceRank(rec), a.count + max(rec.Count, 1) + rec.Restarts, rec.File}
		ranks[o.key] = max(ranks[o.key], getSourceRank(rec))
		if rec.Namespace != "" {
			hasNamespace[hashRecord(rec, "")] = true
		}
	}
	best := map[occurrence]fileSummary{}
	for at, a := range summaries {
		if other, ok := best[at.occurrence]; !ok || a.isPreferredTo(other) {
			best[at.occurrence] = a
		}
	}
	var kept []T
	for i, item := range items {
		rec, o := record(item), occurrences[i]
		// Without -A, kubectl does not print the namespace.
		lacksNamespace := rec.Namespace == "" && getSourceRank(rec) == rankTable && hasNamespace[o.key]
		if rec.Kind == ci.Log || !lacksNamespace && best[o].file == rec.File && best[o].sourceRank == ranks[o.key] {
			kept = append(kept, item)
		}
	}
	return kept
}

// dropSupersededVersions keeps only the last version of each event and
// container state in a watch stream, which repeats them on every update.
func dropSupersededVersions[T any](items []T, record func(T) *ci.Record) []T {
	type identity struct {
		file, eventUID string
		hash           uint64
	}
	identify := func(rec *ci.Record) (identity, bool) {
		if rec.Kind == ci.Container && getSourceRank(rec) == rankResource {
			return identity{file: rec.File, hash: HashRecord(rec)}, true
		}
		return identity{file: rec.File, eventUID: rec.EventUID}, rec.EventUID != ""
	}
	last := map[identity]int{}
	for i, item := range items {
		rec := record(item)
		if id, ok := identify(rec); ok {
			if other, exists := last[id]; !exists || rec.Line > record(items[other]).Line {
				last[id] = i
			}
		}
	}
	kept := make([]T, 0, len(items))
	for i, item := range items {
		if id, ok := identify(record(item)); !ok || last[id] == i {
			kept = append(kept, item)
		}
	}
	return kept
}

// occurrence distinguishes equal events that began at different times, which
// only YAML and JSON give exactly.
type occurrence struct {
	key       uint64
	firstSeen int64
}

func getOccurrence(rec *ci.Record) occurrence {
	o := occurrence{key: HashRecord(rec)}
	if getSourceRank(rec) == rankResource {
		o.firstSeen = cmp.Or(rec.First, rec.Time).Unix()
	}
	return o
}

// fileSummary describes one file's records of an occurrence.
type fileSummary struct {
	sourceRank, count int
	file              string
}

func (a fileSummary) isPreferredTo(b fileSummary) bool {
	return cmp.Or(cmp.Compare(a.sourceRank, b.sourceRank), cmp.Compare(a.count, b.count), cmp.Compare(b.file, a.file)) > 0
}
