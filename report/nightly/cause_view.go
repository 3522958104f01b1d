package nightly

import (
	"strings"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// newCauseItem names a cause by its rank, as every other part of the report does.
func newCauseItem(c *trend.Cause) report.Item {
	label := NewLabel(c)
	facts := FormatAffectedRuns(c) + " " + FormatReason(c)
	if c.Rule != "" {
		facts += " Rule: " + c.Rule + "."
	}
	if len(c.Owners) > 0 {
		facts += " Owners: " + format.List(c.Owners, maxNames) + "."
	}
	status := report.Verdict(c.Verdict, "["+strings.Join(ListStatuses(c), ", ")+"]")
	return report.Item{
		Text:   report.Text{report.Plainf("Cause %d ", c.Rank), status, report.Plain(" "), newCodeSpan(label.Title)},
		Blocks: []report.Block{report.Paragraph{newCodeSpan(label.Subtitle)}, report.Paragraph{report.Plain(facts)}},
	}
}

func (o ViewOptions) newFixFirstItem(c *trend.Cause) report.Item {
	item, latest := newCauseItem(c), c.Examples[0]
	links := report.Text{report.Dim("Latest: " + FormatRun(latest))}
	if escape.URL(latest.URL) != "" {
		links = report.Text{report.Link("Latest run", latest.URL)}
	}
	if issue := o.getIssueURL(c); escape.URL(issue) != "" {
		links = append(links, report.Plain(" · "), report.Link("Issue", issue))
	}
	item.Blocks = append(item.Blocks, report.Paragraph{report.Bold(FormatNextStep(c))}, report.Paragraph(links))
	return item
}

// newCauseList is the terminal's form of a list of causes.
func newCauseList(title string, causes []*trend.Cause) report.Block {
	if len(causes) == 0 {
		return report.TerminalOnly()
	}
	shown := causes[:min(len(causes), terminalCauses)]
	return report.TerminalOnly(report.NewHeading(title), report.NewList(shown, len(shown), newCauseItem), newOmittedNote(len(causes)-len(shown)))
}

// ImpactNote defines the figure that causes are ranked by.
const ImpactNote = "Impact is the runs that a cause failed, each divided among its causes."

// newCauseTable is Markdown's form of a list of causes.
func (o ViewOptions) newCauseTable(title string, causes []*trend.Cause) report.Block {
	if len(causes) == 0 {
		return report.MarkdownOnly()
	}
	table := Table{Title: title, Note: ImpactNote, Header: []string{"Cause", "Status", "Impact", "Runs", "PRs", "Failure rate", "Last seen"}}
	for _, c := range causes[:min(len(causes), markdownCauses)] {
		table.addRow(c, report.Plain(strings.Join(ListStatuses(c), ", ")).WithURL(o.getIssueURL(c)), report.Plain(FormatDecimal(c.Impact)),
			report.Plain(format.Number(c.Runs.Count)), report.Plain(format.Number(c.PRCount)),
			report.Plainf("%s (%s)", FormatRate(c.Rate), FormatInterval(c.Rate)), report.Plain(format.Date(c.LastSeen)))
	}
	table.OmittedCount = len(causes) - len(table.Rows)
	return report.MarkdownOnly(table.toBlocks()...)
}

// NewCauseDetails returns all that is known of a cause.
func NewCauseDetails(c *trend.Cause) []report.Block {
	newCodeList := func(label string, names []string) report.Field {
		return newListField(label, names, func(name string) report.Text { return report.Text{newCodeSpan(name)} })
	}
	return []report.Block{
		report.Paragraph{report.Bold(formatStatus(c)), report.Plain(". " + FormatReason(c) + " " + FormatAffectedRuns(c) + " " + FormatNextStep(c))},
		report.CodeBlock{Text: c.Excerpt},
		report.NewField("failed", report.Plain(FormatFailureRate(c.Rate, c.RetriedCount))),
		report.NewField("seen", report.Plain(FormatDates(c))),
		newCodeList("tests", c.Tests),
		newCodeList("jobs", c.Jobs),
		newListField("failing", c.Breaks, func(b trend.Break) report.Text {
			return report.Text{newCodeSpan(FormatJobName(b.Job)), report.Plain(": "), report.Plain(FormatBreakStart(b)).WithURL(b.First.URL)}
		}),
		report.NewField("rule", report.Code(c.Rule)),
		report.NewField("owners", report.Plain(format.List(c.Owners, maxNames))),
		report.NewField("issue", report.Plain(c.Issue).WithURL(c.Issue)),
		newListField("examples", c.Examples, func(r trend.Run) report.Text { return report.Text{report.Plain(shorten(FormatRun(r))).WithURL(r.URL)} }),
		report.NewField("fingerprint", report.Code(c.Fingerprint)),
	}
}

// newListField puts a single value on the line of its label.
func newListField[T any](label string, values []T, formatValue func(T) report.Text) report.Field {
	if len(values) == 1 {
		return report.Field{Label: label, Text: formatValue(values[0])}
	}
	return report.Field{Label: label, Blocks: []report.Block{report.NewList(values, maxNames, func(value T) report.Item { return report.Item{Text: formatValue(value)} })}}
}
