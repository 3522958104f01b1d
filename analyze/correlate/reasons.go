package correlate

import (
	"iter"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

const (
	// minUnconfirmedDuration is how long a warning must repeat to count as lasting
	// when neither a resource nor Normal events could show that it was resolved.
	minUnconfirmedDuration = 30 * time.Second
	// maxStartupDuration is the age up to which an object has never worked.
	maxStartupDuration = 5 * time.Second
)

// reasonMatcher matches the reasons why objects are stuck against rules.
type reasonMatcher struct {
	stuckRules, noiseRules []*rules.Rule
	cache                  map[*ci.Record]*reasonMatch
}

// reasonMatch is the result for one reason, which is the same for every failure.
type reasonMatch struct {
	rules   []*rules.Rule
	isNoise bool
}

func newReasonMatcher(set *rules.Set, jobName string) *reasonMatcher {
	m := &reasonMatcher{cache: map[*ci.Record]*reasonMatch{}}
	for _, rule := range set.Rules {
		switch {
		case !rule.AppliesToJob(jobName):
		case rule.EffectiveVerdict() == rules.Noise:
			if !rule.Conditional() {
				m.noiseRules = append(m.noiseRules, rule)
			}
		case rule.Looks(rules.InStuck):
			m.stuckRules = append(m.stuckRules, rule)
		}
	}
	return m
}

// match applies the rules to a reason. Built-in noise describes transient states,
// so it does not hide a reason that lasts from the rules for stuck objects. A
// project's noise marks deliberate faults, and does.
func (m *reasonMatcher) match(reason *ci.Record) *reasonMatch {
	if cached := m.cache[reason]; cached != nil {
		return cached
	}
	result := &reasonMatch{}
	m.cache[reason] = result
	for _, rule := range m.noiseRules {
		if (rule.Looks(rules.Target(reason.Kind)) || rule.Looks(rules.InStuck)) && rule.Selects(reason) {
			if result.isNoise = true; !rule.Builtin {
				return result
			}
		}
	}
	for _, rule := range m.stuckRules {
		if rule.Selects(reason) {
			result.rules = append(result.rules, rule)
		}
	}
	return result
}

// getLastingReasons yields the reasons of a stuck member that lasted through the end of the test.
func (s *scope) getLastingReasons(m *member) iter.Seq[*ci.Record] {
	return func(yield func(*ci.Record) bool) {
		// The state of a pod is stale, or a mere effect, while its node is down.
		if !m.isStuck() || slices.ContainsFunc(m.status.dependencies, func(n *node) bool { return n.Kind == "Node" }) {
			return
		}
		lifetime := getLifetime(m.node)
		for _, reason := range m.status.reasons {
			seen := reason.Window()
			isTeardown := seen.IsKnown() && lifetime.IsKnown() && lifetime.End.Sub(seen.Start) <= clockTolerance && seen.Start.Sub(lifetime.Start) > maxStartupDuration
			isUnconfirmed := m.Resource == nil && !s.graph.hasNormalEvents && seen.End.Sub(seen.Start) < minUnconfirmedDuration
			if !isTeardown && !isUnconfirmed && !yield(reason) {
				return
			}
		}
	}
}

// correlateStuckObjects matches the reasons of the failure's stuck objects, the deepest first.
func (m *reasonMatcher) correlateStuckObjects(s *scope) []Correlation {
	var correlations []Correlation
	for _, stuck := range slices.Backward(s.members) {
		for reason := range s.getLastingReasons(stuck) {
			for _, rule := range m.match(reason).rules {
				// An inferred window is an estimate, which may only prevent an excuse.
				window := s.Window
				if rule.EffectiveVerdict() == rules.Flake {
					window = s.getTestWindow()
				}
				startsAfterTest := window.IsKnown() && rule.Explains.Span(reason.Window()).Start.After(window.End)
				if startsAfterTest || !rule.AppliesToTest(s.Test) || containsRule(correlations, rule) {
					continue
				}
				correlations = append(correlations, Correlation{
					Kind: StuckObject, Name: stuck.Kind + " " + stuck.Name, Rule: rule, Record: &scan.MatchedRecord{Record: *reason},
					TestSpecific: true, Explains: rule.Explains.Admits(s.Text, s.Symptoms()), member: stuck,
				})
			}
		}
	}
	return correlations
}

// stuckReason is a reason with its object.
type stuckReason struct {
	member *member
	record *ci.Record
}

// findUnexplainedFault returns a fault of a stuck object that no correlated
// flake rule accounts for, or nil. Such a fault would outlast a rerun.
func (m *reasonMatcher) findUnexplainedFault(s *scope, correlations []Correlation) *stuckReason {
	for _, c := range correlations {
		if c.Kind == StuckObject && c.Rule.EffectiveVerdict() != rules.Flake {
			return &stuckReason{c.member, &c.Record.Record}
		}
	}
	for _, stuck := range s.members {
		if !stuck.isStuckLeaf() || slices.ContainsFunc(correlations, func(c Correlation) bool { return s.explainsMember(c, stuck) }) {
			continue
		}
		for reason := range s.getLastingReasons(stuck) {
			if reason.Level != ci.LevelInfo && !m.match(reason).isNoise {
				return &stuckReason{stuck, reason}
			}
		}
	}
	return nil
}

// explainsMember reports whether c is an incident that is among the reasons of
// m, or that m's own log reports.
func (s *scope) explainsMember(c Correlation, m *member) bool {
	return c.IndicatesFlake() && (slices.ContainsFunc(m.status.reasons, c.Rule.Selects) ||
		c.Record.Kind == ci.Log && s.findMember(&c.Record.Record) == m)
}
