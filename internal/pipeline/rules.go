package pipeline

import (
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

// TestRules runs the examples of the user's rules, or of the built-in rules if
// there are none, and returns those that fail.
func (p *Pipeline) TestRules(o ProjectOptions) ([]author.Problem, error) {
	set, selected, description, err := p.selectRules(o)
	if err != nil {
		return nil, err
	}
	exampleCount, problems := author.Test(set, selected)
	return problems, p.print(report.NewRuleProblemsView(problems, fmt.Sprintf("%s of %s: %d failed", format.Count(exampleCount, "example"), description, len(problems))))
}

// LintRules returns the problems of the user's rules, or of the built-in rules if there are none.
func (p *Pipeline) LintRules(o ProjectOptions) ([]author.Problem, error) {
	set, selected, description, err := p.selectRules(o)
	if err != nil {
		return nil, err
	}
	problems := author.Lint(set, selected)
	return problems, p.print(report.NewRuleProblemsView(problems, description+": "+format.Count(len(problems), "problem")))
}

// selectRules returns every rule, those to check, and a description such as "3 rules".
func (p *Pipeline) selectRules(o ProjectOptions) (set *rules.Set, selected []*rules.Rule, description string, err error) {
	o.needsExamples = true
	project, err := p.loadProject(o)
	if err != nil {
		return nil, nil, "", err
	}
	selected, noun := author.ListUserRules(project.rules), "rule"
	if len(selected) == 0 && len(o.RuleDirs) == 0 {
		selected, noun = project.rules.Rules, "built-in rule"
	}
	if len(selected) == 0 && len(o.RuleDirs) > 0 {
		p.Log.Warnf("found no rule in %s; expected .yaml or .yml files", strings.Join(o.RuleDirs, ", "))
	}
	return project.rules, selected, format.Count(len(selected), noun), nil
}

// ListRulesOptions are the options of ListRules.
type ListRulesOptions struct {
	Project ProjectOptions
	Outputs Outputs
	// Each of Filters must be a rule's verdict, category or owner, or a substring of its id or summary.
	Filters []string
}

// ListRules returns the user's rules and then the built-in ones.
func (p *Pipeline) ListRules(o ListRulesOptions) ([]author.Entry, error) {
	if err := p.checkOutputs(o.Outputs, o.Project); err != nil {
		return nil, err
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return nil, err
	}
	entries := author.List(project.rules, o.Filters)
	return p.write(o.Outputs, entries, report.NewRulesView)
}
