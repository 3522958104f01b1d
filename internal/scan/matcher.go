package scan

import (
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/rules"
)

// probe is a rule or a milestone, as records are tested against it.
type probe struct {
	*rules.Selector
	// ruleIndex is an index in matcher.rules, unless state is set.
	ruleIndex int
	state     rules.State
}

// matcher tests records against the rules. It is safe for concurrent use.
type matcher struct {
	rules []*rules.Rule
	// canVeto is set, by rule index, if one of the rule's records can prevent a flake verdict.
	canVeto   []bool
	isUnusual func(*ci.Record) bool
	probes    map[ci.RecordKind][]probe
	// getLogIndex builds, for the first log, an index with an entry for each log
	// probe and then the marker entries.
	getLogIndex func() *rules.Index
}

// The marker entries of the log index, after those of the probes. Each result format has one from firstFormatEntry on.
const (
	tablesEntry = iota
	stepsEntry
	kindsEntry
	firstFormatEntry
)

func newMatcher(options Options) *matcher {
	m := &matcher{rules: options.Rules.Rules, isUnusual: options.Unusual, probes: map[ci.RecordKind][]probe{}}
	endsOutage := map[string]bool{}
	for _, rule := range m.rules {
		if rule.Outage != nil {
			endsOutage[rule.Outage.Until] = true
		}
	}
	for _, rule := range m.rules {
		verdict := rule.EffectiveVerdict()
		m.canVeto = append(m.canVeto, verdict == rules.Regression || endsOutage[rule.ID] || verdict == rules.Noise && rule.AtLeast != rules.Threshold{})
	}
	for _, kind := range []ci.RecordKind{ci.Log, ci.Event, ci.Container} {
		for i, rule := range m.rules {
			if rule.Looks(rules.Target(kind)) {
				m.probes[kind] = append(m.probes[kind], probe{Selector: &rule.Selector, ruleIndex: i})
			}
		}
		for _, milestone := range options.Rules.Milestones {
			if milestone.Looks(rules.Target(kind)) {
				m.probes[kind] = append(m.probes[kind], probe{Selector: &milestone.Selector, state: milestone.State})
			}
		}
	}
	m.getLogIndex = sync.OnceValue(m.buildLogIndex)
	return m
}

func (m *matcher) buildLogIndex() *rules.Index {
	var selectors []*rules.Selector
	for _, p := range m.probes[ci.Log] {
		selectors = append(selectors, p.Selector)
	}
	markers := [][]pattern.Literal{tablesEntry: toLiterals(kube.TableMarkers()), stepsEntry: toLiterals(joblog.Markers()), kindsEntry: {}}
	// Only the records of flake rules need the kinds, and a controller's log has one on every line.
	if slices.ContainsFunc(m.rules, func(rule *rules.Rule) bool { return rule.EffectiveVerdict() == rules.Flake }) {
		markers[kindsEntry] = toLiterals(logs.KindMarkers())
	}
	for _, format := range formats.List() {
		markers = append(markers, toLiterals(format.Markers))
	}
	return rules.NewIndex(selectors, markers...)
}

// toLiterals never returns nil, which an index would take to match every line.
func toLiterals(texts []string) []pattern.Literal {
	literals := make([]pattern.Literal, len(texts))
	for i, text := range texts {
		literals[i].Text = text
	}
	return literals
}

// matchRecord tests a record that a reader has parsed already.
func (m *matcher) matchRecord(file *fileScan, rec *ci.Record) {
	var matched []int
	for _, p := range m.probes[rec.Kind] {
		switch {
		case !p.Selects(rec):
		case p.state != "":
			file.addMilestone(p.state, rec)
		default:
			matched = append(matched, p.ruleIndex)
		}
	}
	matched, hiddenBy := m.applyNoise(matched)
	for _, i := range matched {
		file.addMatches(i, 1)
		// Copies of one event have the same hash, so a sample holds all of them or none.
		record := &MatchedRecord{Record: *rec, hiddenBy: hiddenBy, sampleHash: kube.HashRecord(rec)}
		if sample := &file.source.samples[i]; sample.accepts(record.sampleHash) {
			sample.add(record, getSampleSize(m.rules[i]))
		}
		if m.canVeto[i] && !file.source.strata.add(i, record) {
			file.droppedVeto.Store(true)
		}
	}
}

// applyNoise removes the matched rules that a noise rule among them hides. It also
// returns the noise rules whose conditions can be evaluated only for the whole job.
func (m *matcher) applyNoise(matched []int) (remaining []int, hiddenBy []*rules.Rule) {
	if len(matched) < 2 {
		return matched, nil
	}
	for _, i := range matched {
		switch rule := m.rules[i]; {
		case rule.EffectiveVerdict() != rules.Noise:
		case rule.Conditional() || !rule.Jobs.IsZero():
			hiddenBy = append(hiddenBy, rule)
		default:
			return slices.DeleteFunc(matched, func(i int) bool { return m.rules[i].EffectiveVerdict() != rules.Noise }), nil
		}
	}
	return matched, hiddenBy
}
