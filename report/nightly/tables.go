package nightly

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// NewTables returns the tables that follow the causes, without the empty ones.
func NewTables(r *trend.Report) []Table {
	tables := []Table{
		newFailingTable(r), newNewCausesTable(r), newFixedTable(r), newOwnersTable(r),
		newRuleHealthTable(r), newQuarantineTable(r), newAccuracyTable(r), newUnreadTable(r),
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func newJobsTable(r *trend.Report) Table {
	table := Table{
		Title: "Jobs", Note: "Failed runs are divided by their verdict in hindsight. The previous period is in parentheses.",
		Header: []string{"Job", "Runs", "First attempt", "Failed", "Flake", "Regression", "Broken", "Unknown", "Lost to flakes"},
	}
	formatCounts := func(c trend.RunCounts) []string {
		return []string{
			format.Number(c.Runs), FormatRate(c.FirstAttempts), format.Number(c.CountFailed()),
			format.Number(c.Flake), format.Number(c.Regression), format.Number(c.Broken), format.Number(c.Unknown), FormatHours(c.HoursLost),
		}
	}
	for _, job := range r.Jobs {
		cells, previous := []report.Span{newCodeSpan(FormatJobName(job.Name))}, formatCounts(job.Previous)
		for i, text := range formatCounts(job.RunCounts) {
			if job.HasPrevious() && previous[i] != "-" {
				text += " (" + previous[i] + ")"
			}
			cells = append(cells, report.Plain(text))
		}
		table.addRow(nil, cells...)
	}
	return table
}

func newFailingTable(r *trend.Report) Table {
	table := Table{ID: "failing", Title: "Failing now", Note: "Their tests have not passed since. Reruns will not help.", Header: []string{"Cause", "Where", "Began"}}
	for _, c := range r.FilterCauses(isFailing) {
		b := c.Breaks[0]
		location := format.Count(b.RunCount, "run") + " in a row of " + shorten(FormatJobName(b.Job))
		if len(c.Breaks) > 1 {
			location += " and " + format.Count(len(c.Breaks)-1, "other job")
		}
		if c.FailsEverywhere {
			location = "everywhere: " + location
		}
		table.addRow(c, report.Plain(location), report.Plain(FormatBreakStart(b)).WithURL(b.First.URL))
	}
	return table
}

func newNewCausesTable(r *trend.Report) Table {
	table := Table{ID: "new", Title: "New this period", Header: []string{"Cause", "Status", "Affected", "First seen"}}
	for _, c := range r.FilterCauses(func(c *trend.Cause) bool { return c.IsNew && c.State != trend.ChangeOnly }) {
		table.addRow(c, report.Plain(formatStatus(c)), report.Plain(format.Count(c.Runs.Count, "run")), report.Plain(format.Date(c.FirstSeen)))
	}
	return table
}

func newFixedTable(r *trend.Report) Table {
	table := Table{ID: "fixed", Title: "Probably fixed", Header: []string{"Cause", "Last seen", "Why"}}
	for _, c := range r.Fixed {
		table.addRow(c, report.Plain(format.Date(c.LastSeen)), report.Plain(c.Reason))
	}
	return table
}

func newOwnersTable(r *trend.Report) Table {
	table := Table{ID: "owners", Title: "Owners", Header: []string{"Owner", "Causes", "Impact", "Worst"}}
	for _, owner := range r.Owners {
		table.addRow(nil, report.Plain(FormatOwner(owner.Name)), report.Plain(format.Count(len(owner.Causes), "cause")),
			report.Plain(FormatDecimal(owner.Impact)+" failed runs"), report.Plainf("cause %d", owner.Causes[0].Rank))
	}
	return table
}

func newRuleHealthTable(r *trend.Report) Table {
	table := Table{ID: "rules", Title: "Rule health", Header: []string{"Rule", "Problem", "Detail", "File", "Owner"}}
	for _, p := range r.RuleProblems {
		table.addRow(nil, newCodeSpan(p.Rule), report.Plain(strings.ReplaceAll(string(p.Kind), "-", " ")), report.Plain(p.Detail), newCodeSpan(p.File), report.Plain(p.Owner))
	}
	return table
}

func newQuarantineTable(r *trend.Report) Table {
	table := Table{
		ID: "quarantine", Title: "Quarantine list", Header: []string{"Test", "Flaked", "Note"},
		Note: "These tests flake often, and none has a persistent failure. Nothing is skipped unless you pass these arguments.",
	}
	for _, test := range r.Quarantine.Tests {
		note := ""
		if test.OmissionReason != "" {
			note = "Not in the arguments. " + test.OmissionReason
		}
		table.addRow(nil, newCodeSpan(test.Name), report.Plain(format.Number(test.Flakes.Count)+" of "+format.Count(test.Flakes.Total, "run")), report.Plain(note))
	}
	addCommand := func(title, command string, arguments []string) {
		if len(arguments) > 0 {
			table.Commands = append(table.Commands, Command{title, command + " " + escape.Shell(arguments...)})
		}
	}
	addCommand("go test", "go test ./...", r.Quarantine.GoTest)
	addCommand("Ginkgo", "ginkgo -r", r.Quarantine.Ginkgo)
	addCommand("pytest", "pytest", r.Quarantine.Pytest)
	addCommand("Playwright", "npx playwright test", r.Quarantine.Playwright)
	return table
}

func newAccuracyTable(r *trend.Report) Table {
	table := Table{
		ID: "accuracy", Title: "Verdict accuracy", Header: []string{"Verdicts", "Share", "Failures"},
		Note: `Each failure was classified with only what was known at the time, and scored by what happened next. "flakesift backtest" lists the mistakes.`,
	}
	addScore := func(title string, count, total int) {
		if total > 0 {
			table.addRow(nil, report.Plain(title), report.Plain(FormatRate(history.NewRate(count, total))), report.Plain(format.Number(count)+" of "+format.Number(total)))
		}
	}
	score := r.Accuracy.Score
	addScore("Flakes called flake", score.Caught, score.Flakes)
	addScore("Flakes called regression or broken", score.Blamed, score.Flakes)
	addScore("Persistent failures called regression or broken", score.Named, score.Lasting)
	addScore("Persistent failures called flake", score.Excused, score.Lasting)
	return table
}

func newUnreadTable(r *trend.Report) Table {
	table := Table{ID: "unread", Title: "Runs that could not be read", Note: "The figures lack these runs' results.", Header: []string{"Run", "Problem"}}
	for _, u := range r.Unread {
		table.addRow(nil, report.Plain(shorten(FormatRun(u.Run))).WithURL(u.URL), report.Plain(u.Problem))
	}
	return table
}
