package author

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/rules"
)

// Lint finds the selected rules that are too broad, have no usable literal, repeat
// another rule of the set, lack examples or have expired.
func Lint(set *rules.Set, selected []*rules.Rule) []Problem {
	var problems []Problem
	firstByConditions := map[string]*rules.Rule{}
	// Backwards, so that it is a user's rule that repeats a built-in one.
	for _, rule := range slices.Backward(set.Rules) {
		if key := encodeConditions(rule); firstByConditions[key] == nil {
			firstByConditions[key] = rule
		}
	}
	for _, rule := range selected {
		report := func(format string, args ...any) {
			problems = append(problems, Problem{rule, fmt.Sprintf(format, args...)})
		}
		if probe, found := findBroadMatch(rule); found {
			report("is too broad: it matches %q; add the words that name the cause", probe)
		}
		if (rule.Looks(rules.InLog) || rule.Looks(rules.InFailure) && len(rule.Match.Type) == 0) && rule.Literals() == nil {
			report("has no usable literal, so it is tried on every line; give each alternative of text or message %d fixed characters in a row", pattern.MinLiteral)
		}
		if first := firstByConditions[encodeConditions(rule)]; first != rule {
			report("repeats the conditions of %s (%s)", first.ID, first.File)
		} else if other := findCoveringRule(set, rule); other != nil {
			report("repeats %s (%s), which matches all of its examples; add one that only this rule matches, or remove it", other.ID, other.File)
		}
		if len(rule.Examples.Match) == 0 {
			report("has no example; put a text that it must match under examples.match")
		}
		if rule.Expired {
			report("expired on %s; remove it, or move the date if the cause is still there", rule.Expires)
		}
	}
	return problems
}

// encodeConditions returns what decides where a rule matches, in a form to compare.
func encodeConditions(rule *rules.Rule) string {
	conditions := rules.Rule{Selector: rule.Selector, Tests: rule.Tests, Jobs: rule.Jobs, AtLeast: rule.AtLeast, After: rule.After, Before: rule.Before}
	if len(conditions.In) == 0 {
		conditions.In = []rules.Target{rules.InFailure}
	}
	key, _ := json.Marshal(conditions) // It holds only strings and numbers.
	return string(key)
}

// findCoveringRule returns a rule that gives the same verdict on every example of this one.
func findCoveringRule(set *rules.Set, rule *rules.Rule) *rules.Rule {
	// A rule may narrow another in order to say whose problem it is.
	if len(rule.Examples.Match) == 0 || rule.Owner != "" || rule.Issue != "" || rule.Conditional() {
		return nil
	}
	for _, other := range set.Rules {
		if other == rule || other.EffectiveVerdict() != rule.Verdict || other.Conditional() || !other.Tests.IsZero() || !other.Jobs.IsZero() {
			continue
		}
		if !slices.ContainsFunc(rule.Examples.Match, func(e rules.Example) bool {
			e.In = getTarget(rule, e)
			return !other.Looks(e.In) || !other.Selects(buildRecord(e.In, e)) || explainMismatch(other, e) != ""
		}) && encodeConditions(other) != encodeConditions(rule) {
			return other
		}
	}
	return nil
}
