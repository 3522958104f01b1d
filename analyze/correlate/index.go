package correlate

import (
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// indexKey selects records by one of their fields. Its kind is NamedNamespace,
// NamedObject, NamedKind, ClusterWide or SameTime.
type indexKey struct {
	kind Kind
	name string
}

// ruleTimeline is one rule's records under one key.
type ruleTimeline struct {
	rule *rules.Rule
	Timeline
}

// findingIndex looks up the matched records of one job.
type findingIndex map[indexKey][]*ruleTimeline

// An incident is widespread if it affects this many namespaces within this time.
const (
	widespreadNamespaceCount = 3
	widespreadDuration       = time.Minute
)

func newFindingIndex(findings []scan.Finding, objects *graph) findingIndex {
	index := findingIndex{}
	for _, finding := range findings {
		if finding.Rule.EffectiveVerdict() == rules.Noise {
			continue
		}
		records := slices.DeleteFunc(slices.Clone(finding.MatchedRecords), func(rec *scan.MatchedRecord) bool {
			return objects.isSupersededState(&rec.Record)
		})
		widespread := records
		if finding.Rule.Explains.Reach != rules.Cluster {
			widespread = scan.FilterBySlidingWindow(records, widespreadDuration, 0, widespreadNamespaceCount,
				func(rec *scan.MatchedRecord) string { return rec.Namespace })
		}
		for _, rec := range widespread {
			index.add(finding.Rule, rec, indexKey{kind: ClusterWide})
		}
		for _, rec := range records {
			index.add(finding.Rule, rec, getIndexKeys(rec)...)
		}
	}
	return index
}

func getIndexKeys(rec *scan.MatchedRecord) []indexKey {
	keys := []indexKey{{kind: SameTime}, {NamedNamespace, rec.Namespace}}
	for prefix := range ci.NamePrefixes(rec.Object) {
		keys = append(keys, indexKey{NamedObject, prefix})
	}
	for _, kind := range rec.Kinds {
		keys = append(keys, indexKey{NamedKind, kind})
	}
	return keys
}

// add must be called for all records of one rule before those of the next.
func (index findingIndex) add(rule *rules.Rule, rec *scan.MatchedRecord, keys ...indexKey) {
	windows := getOccurrenceWindows(&rec.Record)
	for i, window := range windows {
		windows[i] = rule.Explains.Span(window)
	}
	for _, key := range keys {
		timelines := index[key]
		if len(timelines) == 0 || timelines[len(timelines)-1].rule != rule {
			timelines = append(timelines, &ruleTimeline{rule: rule})
			index[key] = timelines
		}
		timelines[len(timelines)-1].add(rec, windows)
	}
}

// query is one lookup for a failure.
type query struct {
	kind           Kind
	key            indexKey
	isTestSpecific bool
}

// getQueries returns the lookups for a failure, the most specific first.
func (s *scope) getQueries() []query {
	var queries []query
	for _, namespace := range s.Namespaces {
		queries = append(queries, query{TestNamespace, indexKey{NamedNamespace, namespace}, true})
	}
	for _, prefix := range s.ObjectPrefixes {
		queries = append(queries, query{TestObject, indexKey{NamedObject, strings.TrimSuffix(prefix, "-")}, true})
	}
	for _, name := range s.names.identifiers {
		if strings.Contains(name, "-") {
			queries = append(queries, query{NamedObject, indexKey{NamedObject, name}, true})
		}
	}
	for _, m := range s.members {
		queries = append(queries, query{OwnedObject, indexKey{NamedObject, m.Name}, true})
	}
	for _, name := range s.names.identifiers {
		if !strings.Contains(name, "-") {
			queries = append(queries, query{NamedObject, indexKey{NamedObject, name}, false})
		}
	}
	for _, name := range s.names.identifiers {
		queries = append(queries, query{NamedNamespace, indexKey{NamedNamespace, name}, hasGeneratedSuffix(name)})
	}
	for _, kind := range s.names.kinds {
		queries = append(queries, query{NamedKind, indexKey{NamedKind, kind}, false})
	}
	return append(queries, query{kind: ClusterWide, key: indexKey{kind: ClusterWide}}, query{kind: SameTime, key: indexKey{kind: SameTime}})
}

// appendCorrelations appends the most specific correlation of each rule that has none yet.
func (index findingIndex) appendCorrelations(correlations []Correlation, s *scope) []Correlation {
	if len(index) == 0 {
		return correlations
	}
	for _, q := range s.getQueries() {
		for _, timeline := range index[q.key] {
			rule := timeline.rule
			if !rule.AppliesToTest(s.Test) || containsRule(correlations, rule) {
				continue
			}
			c := Correlation{Kind: q.kind, Name: q.key.name, Rule: rule, TestSpecific: q.isTestSpecific}
			accept := func(rec *scan.MatchedRecord) bool { return s.acceptsRecord(q, rule, &rec.Record) }
			if c.Record = timeline.findOverlapping(s.getTestWindow(), accept); c.Record != nil {
				c.OverlapsWindow = true
			} else if q.isTestSpecific {
				// An inferred window is only an estimate, so it excludes no record.
				c.Record = timeline.findFirst(func(rec *scan.MatchedRecord) bool {
					return (!s.Window.IsKnown() || !rec.Window().IsKnown()) && accept(rec)
				})
			}
			if c.Record == nil {
				continue
			}
			if c.Explains = rule.Explains.Admits(s.Text, s.Symptoms()); c.Explains || c.TestSpecific {
				correlations = append(correlations, c)
			}
		}
	}
	return correlations
}

// acceptsRecord reports whether a record that q found is relevant to the failure.
func (s *scope) acceptsRecord(q query, rule *rules.Rule, rec *ci.Record) bool {
	m := s.findMember(rec)
	switch {
	case rule.Looks(rules.InStuck) && (m != nil || s.graph.byName[objectName{rec.Namespace, rec.Object}] != nil):
		return m != nil && m.isStuck()
	case rule.Outage != nil && s.hasObjectState():
		// The objects show whether they waited for the component, so its outage is
		// otherwise relevant only if the component is itself one of them.
		return m != nil || q.kind == NamedObject && rec.Kind == ci.Log && !s.isForeign(rec, q.kind)
	}
	switch q.kind {
	case TestNamespace, TestObject, NamedKind:
		return true
	case OwnedObject:
		return m != nil
	case NamedObject:
		return countSuffixes(rec.Object, q.key.name) <= maxSuffixCount && !s.isForeign(rec, q.kind)
	case ClusterWide:
		// A widespread incident is by definition seen on other tests' objects.
		return rule.EffectiveVerdict() == rules.Flake || !s.isForeign(rec, q.kind)
	}
	return !s.isForeign(rec, q.kind)
}
