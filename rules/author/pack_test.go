package author_test

import (
	"testing"

	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

func loadRules(t *testing.T, opts rules.Options) *rules.Set {
	t.Helper()
	set, err := rules.Load(opts)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestBuiltinRulesAreValidAndComplete(t *testing.T) {
	for _, rule := range loadRules(t, rules.Options{}).Rules {
		if err := rule.Validate(); err != nil {
			t.Errorf("%s: rule %s: %v", rule.File, rule.ID, err)
		}
		if rule.Category == "" || rule.Advice == "" && rule.Verdict != rules.Noise || len(rule.Examples.NoMatch) == 0 {
			t.Errorf("%s: rule %s: a built-in rule needs a category, advice and an example under no_match", rule.File, rule.ID)
		}
	}
}

func TestBuiltinRulesPassExamples(t *testing.T) {
	set := loadRules(t, rules.Options{})
	_, problems := author.Test(set, set.Rules)
	for _, problem := range problems {
		t.Error(problem)
	}
}

func TestBuiltinRulesPassLint(t *testing.T) {
	set := loadRules(t, rules.Options{})
	for _, problem := range author.Lint(set, set.Rules) {
		t.Error(problem)
	}
}
