// Package author owns the tools for people who write rules: running their
// examples, linting, listing and drafting them, and the JSON Schema.
package author

import (
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/rules"
)

// Problem is something wrong with a rule that loads.
type Problem struct {
	Rule    *rules.Rule
	Message string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s: rule %s: %s", p.Rule.File, p.Rule.ID, p.Message)
}

// ListUserRules returns the rules of the set that are not built in.
func ListUserRules(set *rules.Set) []*rules.Rule {
	return slices.DeleteFunc(slices.Clone(set.Rules), func(rule *rules.Rule) bool { return rule.Builtin })
}
