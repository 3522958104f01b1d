package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
)

// maxHistoryItems bounds a view's list of a test's causes, jobs or regressions.
const maxHistoryItems = 8

// NewTestHistoriesView returns the view of the matching tests: each in detail if there are few, and otherwise a table.
func NewTestHistoriesView(r *query.TestHistories) *View {
	const maxDetailedTests = 3
	if r.TestCount == 0 {
		return NewView(Paragraph{Plain("No stored test's name contains "), Code(r.Name), Plain(".")})
	}
	view := &View{}
	if len(r.Tests) <= maxDetailedTests && len(r.Tests) == r.TestCount {
		for _, test := range r.Tests {
			view.Add("a test", 0, describeTestHistory(test)...)
		}
		return view
	}
	table := Table{Header: []string{"Test", "Class", "Failures", "Passes since", "Causes", "Breaks"}}
	for _, test := range r.Tests {
		table.Rows = append(table.Rows, Cells(Code(test.Name), Dim(test.Class), Plain(formatFailureRate(test.Rate)),
			Plain(format.Number(test.PassesSinceLastFailure)), Plain(format.Number(len(test.Causes))), Plain(format.Number(len(test.Breaks)))))
	}
	view.Add("the tests", 0, Paragraph{
		Plainf("%s match ", format.Count(r.TestCount, "test")), Code(r.Name),
		Plainf(". These are the %d with the most failures; give a longer name, or CLASS::NAME, for the details of one.", len(r.Tests)),
	}, table)
	return view
}

func describeTestHistory(test query.TestHistory) []Block {
	status := Status{Verdict: ci.Pass, Label: "passing", Subject: test.Name, Summary: "failed " + formatFailureRate(test.Rate), Facts: []Span{Dim(test.Class)}}
	switch {
	case slices.ContainsFunc(test.Breaks, func(b query.Regression) bool { return b.IsOpen }):
		status.Verdict, status.Label = ci.Broken, "failing"
	case test.ExecutionCount == 0:
		status.Verdict, status.Label, status.Summary = ci.Unknown, "skipped", "it did not run in any stored job"
	case test.FailureCount > 0:
		status.Verdict, status.Label = ci.Unknown, "has failed"
	}
	blocks := []Block{status}
	if test.FailureCount == 0 {
		return blocks
	}
	blocks = append(blocks, NewField("passes since", Plain(format.Number(test.PassesSinceLastFailure))))
	if test.RetriedCount > 0 {
		blocks = append(blocks, NewField("passed on retry", Plain(format.Number(test.RetriedCount))))
	}
	if test.BaseBranchRate.Total > 0 && test.BaseBranchRate != test.Rate {
		blocks = append(blocks, NewField("base branch", Plain(formatFailureRate(test.BaseBranchRate))))
	}
	if len(test.Jobs) > 1 {
		blocks = append(blocks, Field{Label: "jobs", Blocks: []Block{NewList(test.Jobs, maxHistoryItems, func(j query.JobRate) Item {
			return Item{Text: append(Join(Plain(" / "), Plain(j.Workflow), Plain(j.Job)), Plain(": "+formatFailureRate(j.Rate)))}
		})}})
	}
	blocks = append(blocks, NewHeading("Rate over time"), tabulatePeriods(test.Periods), NewHeading("Causes"), listStoredCauses(test.Causes))
	if regressions := slices.Concat(test.Breaks, test.RateIncreases); len(regressions) > 0 {
		slices.SortStableFunc(regressions, func(a, b query.Regression) int { return b.Started.Compare(a.Started) })
		blocks = append(blocks, NewHeading("Breaks and rate increases"), NewList(regressions, maxHistoryItems, describeRegression))
	}
	return blocks
}

// formatFailureRate returns "3 of 60 (5%)".
func formatFailureRate(rate history.Rate) string {
	if rate.Total == 0 {
		return "no executions"
	}
	return fmt.Sprintf("%s of %s (%s)", format.Number(rate.Count), format.Number(rate.Total), format.Percent(rate.Proportion()))
}

func tabulatePeriods(periods []query.Period) Table {
	const maxBarLength = 20
	var highest float64
	for _, period := range periods {
		highest = max(highest, period.Rate.Proportion())
	}
	table := Table{Header: []string{"From", "Failures", ""}}
	for _, period := range periods {
		bar := strings.Repeat("█", int(math.Ceil(maxBarLength*period.Rate.Proportion()/highest)))
		table.Rows = append(table.Rows, Cells(Plain(format.Date(period.Start)), Plain(formatFailureRate(period.Rate)), Bad(bar)))
	}
	return table
}

func listStoredCauses(causes []query.Cause) List {
	return NewList(causes, maxHistoryItems, func(c query.Cause) Item {
		counts := Text{Plainf("%s since %s", format.Count(c.OccurrenceCount, "occurrence"), format.Date(c.FirstSeen))}
		if c.ID != "" {
			counts = append(counts, Plain(", cause "), Code(c.ID))
		}
		return Item{Text: Text{quoteHeadline(c.Headline)}, Blocks: []Block{
			Paragraph(counts), Paragraph(append(Text{Plain("last: ")}, describeStoredRun(c.Occurrences[0])...)),
		}}
	})
}

func describeRegression(r query.Regression) Item {
	summary := Plain(format.Count(r.FailureCount, "failure") + " in a row")
	switch {
	case r.Kind == query.RateIncrease:
		summary = Plainf("the rate rose from %s to %s", formatFailureRate(*r.RateBefore), formatFailureRate(*r.RateAfter))
	case r.IsOpen:
		summary = Bad(summary.Text + ", still failing")
	}
	commits := Text{Plain("last good "), Code(cmp.Or(format.Commit(r.LastGood), "unknown")), Plain(", first bad "), Code(cmp.Or(format.Commit(r.FirstBad), "unknown"))}
	if r.FirstFixed != "" {
		commits = append(commits, Plain(", first fixed "), Code(format.Commit(r.FirstFixed)))
	}
	return Item{
		Text:   append(Join(Plain(", "), Plain(format.Date(r.Started)), Plain(r.Job), Plain(r.Branch)), Plain(": "), summary),
		Blocks: []Block{Paragraph(commits), Paragraph(Join(Plain(" "), quoteHeadline(r.Headline), Link("", r.URL)))},
	}
}
