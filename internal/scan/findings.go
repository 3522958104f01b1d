package scan

import (
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
	"github.com/flakesift/flakesift/rules"
)

// buildFindings applies what depends on the whole job: dates, duplicate events,
// objects' states and thresholds.
func (j *jobFiles) buildFindings(allRules []*rules.Rule, dates ci.Window) []Finding {
	matchCounts, states := map[int]int{}, objectStates(sync.OnceValue(func() map[milestone]ci.Window { return j.collectStates(dates) }))
	for _, file := range j.files {
		for i, count := range file.matchCounts {
			matchCounts[i] += count
		}
	}
	byRule := map[*rules.Rule]Finding{}
	isHidden := func(record *MatchedRecord) bool {
		return slices.ContainsFunc(record.hiddenBy, func(noise *rules.Rule) bool {
			return noise.AppliesToJob(j.facts.Name) && states.allow(noise, record) && (noise.AtLeast == rules.Threshold{} || byRule[noise].Count > 0)
		})
	}
	// Noise comes first, because a noise rule with a threshold hides records only if it reaches it.
	for _, isNoise := range []bool{true, false} {
		for i, rule := range allRules {
			if matchCounts[i] == 0 || !rule.AppliesToJob(j.facts.Name) || isNoise != (rule.EffectiveVerdict() == rules.Noise) {
				continue
			}
			records := slices.DeleteFunc(normalizeRecords(j.samples[i], dates), func(record *MatchedRecord) bool {
				return !states.allow(rule, record) || !isNoise && isHidden(record)
			})
			records = filterByThreshold(records, rule.AtLeast)
			slices.SortFunc(records, compareLocations)
			// The records outside the uniform sample are assumed to pass at the same rate.
			count := matchCounts[i] * countUniform(records) / max(countUniform(j.samples[i]), 1)
			byRule[rule] = Finding{Rule: rule, Count: max(count, len(records)), MatchedRecords: records}
		}
	}
	var findings []Finding
	for _, rule := range allRules {
		if byRule[rule].Count > 0 {
			findings = append(findings, byRule[rule])
		}
	}
	return findings
}

func countUniform(records []*MatchedRecord) int {
	count := 0
	for _, record := range records {
		if !record.isExtra {
			count++
		}
	}
	return count
}

// normalizeRecords returns the records without duplicates, with their times completed from dates.
func normalizeRecords(records []*MatchedRecord, dates ci.Window) []*MatchedRecord {
	// A row of a kubectl table is read as an event, and scanned as a log line too.
	isTableRow := map[ci.Location]bool{}
	for _, record := range records {
		if record.Kind != ci.Log {
			isTableRow[record.Location] = true
		}
	}
	records = kube.Deduplicate(records, func(record *MatchedRecord) *ci.Record { return &record.Record })
	for _, record := range records {
		timestamp.CompleteRecord(&record.Record, dates)
	}
	return slices.DeleteFunc(records, func(record *MatchedRecord) bool { return record.Kind == ci.Log && isTableRow[record.Location] })
}

// objectStates returns when objects were seen to reach states. Few rules ask.
type objectStates func() map[milestone]ci.Window

func (j *jobFiles) collectStates(dates ci.Window) map[milestone]ci.Window {
	states := map[milestone]ci.Window{}
	for _, file := range j.files {
		for key, window := range file.milestones {
			first, last := timestamp.Complete(window.Start, key.clock, dates), timestamp.Complete(window.End, key.clock, dates)
			key.clock = ci.Exact
			states[key] = states[key].Including(first).Including(last)
		}
	}
	return states
}

// allow reports whether a record meets a rule's after and before conditions.
func (s objectStates) allow(rule *rules.Rule, record *MatchedRecord) bool {
	return (rule.After == "" || s.hasReached(rule.After, record)) && (rule.Before == "" || !s.hasReached(rule.Before, record))
}

// hasReached reports whether the record's object, or an owner, was in the state at the record's time.
func (s objectStates) hasReached(state rules.State, record *MatchedRecord) bool {
	window := record.Window()
	for name := range ci.NamePrefixes(record.Object) {
		since := s()[milestone{state: state, namespace: record.Namespace, object: name}].Start
		switch {
		case since.IsZero() || !window.IsKnown():
		// An event that continued past readiness is after it; one that began before a deletion is not.
		case state == rules.Ready && window.End.After(since), state == rules.Deletion && !window.Start.Before(since):
			return true
		}
	}
	return false
}
