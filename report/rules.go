package report

import (
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/rules/author"
)

// NewRulesView returns the view of a list of rules.
func NewRulesView(entries []author.Entry) *View {
	table := Table{Header: []string{"ID", "VERDICT", "IN", "SUMMARY"}}
	for _, e := range entries {
		summary := e.Summary
		switch {
		case e.Expired:
			summary += fmt.Sprintf(" (%s, expired on %s)", e.File, e.Expires)
		case !e.Builtin:
			summary += " (" + e.File + ")"
		}
		targets := make([]string, len(e.In))
		for i, target := range e.In {
			targets[i] = string(target)
		}
		table.Rows = append(table.Rows, Cells(Code(e.ID), Plain(string(e.Verdict)), Plain(strings.Join(targets, ",")), Plain(summary)))
	}
	if len(entries) == 0 {
		return NewMessageView("No rule matches.")
	}
	return NewView(table)
}

// NewRuleProblemsView returns the view of the problems that rules test or rules lint found.
func NewRuleProblemsView(problems []author.Problem, summary string) *View {
	var table Table
	for _, problem := range problems {
		table.Rows = append(table.Rows, Cells(Plain(problem.String())))
	}
	return NewView(table, Paragraph{Plain(summary)})
}
