// Package nightly builds the view of the flake report, writes it as JUnit, and
// holds the wording that the HTML page shares. It decides nothing.
package nightly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// A terminal shows about two screens, and longer Markdown tables are not read.
// The page and the JSON have the rest.
const (
	terminalCauses, terminalRows = 10, 5
	markdownCauses, markdownRows = 20, 10
	maxJobs, maxOwnerGroups      = 40, 20
	// maxNames is how many tests, jobs or breaks of a cause are listed.
	maxNames = 10
	// maxTextLength keeps a name or a headline to about a line of a wide screen.
	maxTextLength = 160
)

// The priorities of sections, for Markdown's size limit.
const (
	prioritySummary = iota
	priorityTables
	priorityLists
	priorityDetails
)

// ViewOptions add what only the caller knows. Every field is optional.
type ViewOptions struct {
	// IssueURLs are the URLs of causes' own issues, by fingerprint.
	IssueURLs map[string]string
	// GroupByOwner lists the causes under their owners.
	GroupByOwner bool
	// Command is the arguments that select this report. The default is "flakesift report".
	Command []string
}

// NewView returns the report for a terminal and for Markdown.
func NewView(r *trend.Report, options ViewOptions) *report.View {
	view := &report.View{}
	view.Add("the summary", prioritySummary,
		report.Heading{Level: 1, Text: report.Text{report.Plain(FormatTitle(r) + ", " + FormatPeriod(r))}},
		report.Paragraph{report.Plain(FormatSummary(r))})
	if causes := r.ListFixFirst(); len(causes) > 0 {
		view.Add("what to fix first", prioritySummary, report.NewHeading("Fix first"), report.NewList(causes, len(causes), options.newFixFirstItem))
	}
	if jobs := newJobsTable(r).LimitRows(maxJobs); len(jobs.Rows) > 0 {
		view.Add("jobs", priorityTables, jobs.toBlocks()...)
	}
	options.addCauses(view, r)
	for _, table := range NewTables(r) {
		view.Add(strings.ToLower(table.Title), priorityLists,
			report.TerminalOnly(table.LimitRows(terminalRows).toListBlocks()...), report.MarkdownOnly(table.LimitRows(markdownRows).toBlocks()...))
	}
	options.addDrafts(view, r)
	return view
}

func (o ViewOptions) getIssueURL(c *trend.Cause) string {
	return cmp.Or(o.IssueURLs[c.Fingerprint], c.Issue)
}

func (o ViewOptions) addCauses(view *report.View, r *trend.Report) {
	if !o.GroupByOwner || len(r.Owners) == 0 {
		others := r.FilterCauses(func(c *trend.Cause) bool { return !slices.Contains(r.FixFirst, c.Fingerprint) })
		view.Add("causes", priorityTables, newCauseList("Other causes, by impact", others), o.newCauseTable("Causes", r.Causes))
	} else {
		for _, owner := range r.Owners[:min(len(r.Owners), maxOwnerGroups)] {
			title := "Causes of " + FormatOwner(owner.Name)
			view.Add("some owners' causes", priorityTables, newCauseList(title, owner.Causes), o.newCauseTable(title, owner.Causes))
		}
	}
	for _, c := range r.Causes[:min(len(r.Causes), markdownCauses)] {
		summary := fmt.Sprintf("%d. %s", c.Rank, shorten(NewLabel(c).Title))
		view.Add("some causes' details", priorityDetails, report.MarkdownOnly(report.Details{Summary: summary, Blocks: NewCauseDetails(c)}))
	}
}

func (o ViewOptions) addDrafts(view *report.View, r *trend.Report) {
	causes := r.FilterCauses(func(c *trend.Cause) bool { return c.Draft != "" })
	if len(causes) == 0 {
		return
	}
	command := o.Command
	if command == nil {
		command = []string{"flakesift", "report"}
	}
	var (
		rows    report.List
		details []report.Block
	)
	for _, c := range causes {
		matches := report.Paragraph{report.Plain(FormatDraftMatches(c.DraftMatches))}
		rows.Items = append(rows.Items, report.Item{Text: report.Text{report.Code(c.Fingerprint), report.Plainf(" (cause %d): ", c.Rank), matches[0]}})
		details = append(details, report.Details{
			Summary: fmt.Sprintf("%d. %s", c.Rank, shorten(NewLabel(c).Title)),
			Blocks:  []report.Block{matches, newOtherMatchList(c.DraftMatches), report.CodeBlock{Language: "yaml", Text: c.Draft}},
		})
	}
	printCommand := report.CodeBlock{Language: "sh", Text: escape.Shell(slices.Concat(command, []string{"--draft", causes[0].Fingerprint})...)}
	view.Add("draft rules", priorityDetails, report.NewHeading("Draft rules"),
		report.TerminalOnly(rows, report.Paragraph{report.Dim("To print one:")}, printCommand),
		report.MarkdownOnly(append([]report.Block{report.Paragraph{report.Plain(DraftsNote)}}, details...)...))
}

// DraftsNote introduces the draft rules.
const DraftsNote = "No rule explains these causes. Review a draft, name the cause in its summary, and save it in .flakesift/rules/."

func newOtherMatchList(matches *trend.DraftMatches) report.List {
	return report.NewList(matches.Others, maxNames, func(other trend.OtherMatch) report.Item {
		return report.Item{Text: report.Text{report.Plain(FormatOtherMatch(other))}}
	})
}

// shorten keeps both ends of a long name or message.
func shorten(text string) string { return truncate.Text(text, maxTextLength, truncate.KeepEnd) }

func newCodeSpan(text string) report.Span { return report.Code(shorten(text)) }

func newOmittedNote(count int) report.Paragraph {
	if count <= 0 {
		return nil
	}
	return report.Paragraph{report.Dim("And " + format.Number(count) + " more in the HTML and JSON reports.")}
}
