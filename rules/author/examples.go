package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/logs"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/rules"
)

// Test runs the examples of some of a set's rules, and counts them. An example
// that must match fails too if another rule of the set hides or outranks the match.
func Test(set *rules.Set, selected []*rules.Rule) (examples int, problems []Problem) {
	for _, rule := range selected {
		for i, example := range rule.Examples.Match {
			if reason := cmp.Or(explainMismatch(rule, example), explainOverride(set, rule, example)); reason != "" {
				problems = append(problems, Problem{rule, fmt.Sprintf("example %d under match fails: %s", i+1, reason)})
			}
		}
		for i, example := range rule.Examples.NoMatch {
			if explainMismatch(rule, example) == "" {
				problems = append(problems, Problem{rule, fmt.Sprintf("example %d under no_match matches", i+1)})
			}
		}
		examples += len(rule.Examples.Match) + len(rule.Examples.NoMatch)
	}
	return examples, problems
}

func getTarget(rule *rules.Rule, example rules.Example) rules.Target {
	if len(rule.In) == 0 {
		return cmp.Or(example.In, rules.InFailure)
	}
	return cmp.Or(example.In, rule.In[0])
}

// explainMismatch says why a rule, taken alone, does not match an example. It is empty if it does.
func explainMismatch(rule *rules.Rule, example rules.Example) string {
	target := getTarget(rule, example)
	switch {
	case !rule.Looks(target):
		return fmt.Sprintf("the rule does not look at a %s", target)
	case target == rules.InFailure:
		return explainFailureMismatch(rules.NewSet(nil, nil), rule, example)
	}
	if reason := rule.Why(buildRecord(target, example)); reason != "" || target != rules.InLog {
		return reason
	}
	if literals := rule.Literals(); literals != nil && !slices.ContainsFunc(literals, func(l pattern.Literal) bool { return l.In(example.Text) }) {
		return "the raw entry encodes the rule's text differently from its message, so a scan would miss it"
	}
	return ""
}

// explainFailureMismatch tries a rule on a failure, among the noise rules of a set.
func explainFailureMismatch(set *rules.Set, rule *rules.Rule, example rules.Example) string {
	// An example names no job, and need name no test.
	unscoped := *rule
	unscoped.Jobs, unscoped.Expired = rules.Pattern{}, false
	if example.Test == "" && !rule.Tests.IsZero() {
		unscoped.Tests = rules.Pattern{Pattern: pattern.New("^")}
	}
	candidates := []*rules.Rule{&unscoped}
	for _, other := range set.Rules {
		if other != rule && other.EffectiveVerdict() == rules.Noise && other.Looks(rules.InFailure) {
			candidates = append(candidates, other)
		}
	}
	matches, misses := rules.NewSet(candidates, nil).MatchFailure(buildFailure(example))
	if len(matches) > 0 && matches[0].Rule == &unscoped {
		return ""
	}
	if len(misses) > 0 && misses[0].Rule == &unscoped {
		return misses[0].Why
	}
	return rule.Why(buildRecord(rules.InFailure, example))
}

// explainOverride says how another rule would keep a matching example from getting the rule's verdict.
func explainOverride(set *rules.Set, rule *rules.Rule, example rules.Example) string {
	target := getTarget(rule, example)
	if rule.Verdict == rules.Noise || !rule.Looks(target) {
		return ""
	}
	if target != rules.InFailure {
		record := buildRecord(target, example)
		for _, other := range set.Rules {
			if other.EffectiveVerdict() == rules.Noise && other.Looks(target) && !other.Conditional() && other.Jobs.IsZero() && other.Selects(record) {
				return "the noise rule " + other.ID + " hides it"
			}
		}
		return ""
	}
	matches, _ := set.MatchFailure(buildFailure(example))
	for _, m := range matches {
		switch {
		case m.Rule.EffectiveVerdict() == rules.Regression && rule.Verdict == rules.Flake:
			return "the regression rule " + m.Rule.ID + " matches too, and outranks it"
		case m.Rule.EffectiveVerdict() == rules.Noise && explainFailureMismatch(set, rule, example) != "":
			return "the noise rule " + m.Rule.ID + " hides it"
		}
	}
	return ""
}

func buildFailure(example rules.Example) rules.Failure {
	return rules.Failure{Test: example.Test, Text: cilog.Plain(example.Text)}
}

// buildRecord returns the record that the readers would give for an example.
func buildRecord(target rules.Target, e rules.Example) *ci.Record {
	text := cilog.Plain(e.Text)
	record := &ci.Record{Kind: ci.RecordKind(target), Message: text, Text: text}
	if target == rules.InLog {
		logs.NewParser(e.File).Parse(strings.TrimRight(text, "\n"), record)
	}
	record.File = e.File
	record.Reason, record.Type = cmp.Or(e.Reason, record.Reason), cmp.Or(e.Type, record.Type)
	record.Namespace, record.Object = cmp.Or(e.Namespace, record.Namespace), cmp.Or(e.Object, record.Object)
	record.ObjectKind, record.Container = cmp.Or(e.Kind, record.ObjectKind), cmp.Or(e.Container, record.Container)
	record.Component, record.Node = cmp.Or(e.Component, record.Component), cmp.Or(e.Node, record.Node)
	record.ExitCode, record.Restarts = cmp.Or(e.ExitCode, record.ExitCode), e.Restarts
	if target == rules.InEvent || target == rules.InStuck || target == rules.InContainer {
		lead := slices.DeleteFunc([]string{e.Type, e.Reason, strings.Trim(e.Namespace+"/"+e.Object, "/")}, func(s string) bool { return s == "" })
		record.Text = strings.Join(lead, " ") + ": " + e.Text
	}
	return record
}
