package report

import (
	"fmt"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// NewFixView returns the view of the answer to "did my fix work?".
func NewFixView(r *query.FixReport) *View {
	passes := format.Count(r.PassCount, "pass")
	status := Status{Subject: r.Name, Facts: []Span{Dim(r.Class)}}
	switch r.Status {
	case query.Fixed:
		status.Verdict, status.Label, status.Summary = ci.Pass, "fixed", passes+" since the fix, and the failure has not recurred"
	case query.Unsettled:
		status.Verdict, status.Label = ci.Unknown, "too early"
		status.Summary = fmt.Sprintf("%s since the fix; %s more would settle it", passes, format.Number(r.RemainingPassCount))
	case query.Improved:
		status.Verdict, status.Label, status.Summary = ci.Unknown, "improved", "the failure has recurred, at a lower rate"
	case query.NotFixed:
		status.Verdict, status.Label, status.Summary = ci.Regression, "not fixed", "the failure has recurred"
	}
	scope := "the base branch"
	if r.IncludesPRs {
		scope = "including PRs"
	}
	blocks := []Block{
		status,
		NewField("fix", Join(Plain(", "), Code(format.Commit(r.Commit)), Plain(format.Time(r.Since)+" UTC"))...),
		NewField("runs", Plain(scope)),
		NewField("failed before", Plainf("%s since %s", formatFailureRate(r.RateBefore), format.Date(r.BeforeSince))),
		NewField("failed after", Plain(formatFailureRate(r.RateAfter))),
	}
	if r.Probability != nil && r.PassCount > 0 {
		// The probability is rounded to four decimals.
		probability := "under 0.01%"
		if *r.Probability > 0 {
			probability = format.Percent(*r.Probability)
		}
		blocks = append(blocks, NewField("by chance", Plainf("%s for %s at the earlier rate; a fix is settled below %g%%", probability, passes, 100*history.SignificanceLevel)))
	}
	if len(r.Recurrences) > 0 {
		blocks = append(blocks, NewHeading("Latest recurrences"), NewList(r.Recurrences, maxListedOccurrences, func(o history.Occurrence) Item {
			return Item{Text: describeStoredRun(o), Blocks: []Block{Paragraph{quoteHeadline(o.Headline)}}}
		}))
	}
	if len(r.OtherCauses) > 0 {
		blocks = append(blocks, NewHeading("Other failures since the fix"), listStoredCauses(r.OtherCauses))
	}
	return NewView(blocks...)
}

// NewSuspectsView returns the view of the answer to "which change broke it?".
func NewSuspectsView(r *query.SuspectReport) *View {
	status := Status{Verdict: ci.Unknown, Label: "no suspects", Subject: r.Name, Facts: []Span{Dim(r.Class), Link("", r.CompareURL)}}
	regression := r.Regression
	if regression == nil {
		status.Summary = "it has no break and no rate increase on a base branch"
		return NewView(status)
	}
	var command CodeBlock
	switch {
	case len(r.Suspects) > 0:
		status.Verdict, status.Label, status.Summary = ci.Regression, "suspects", format.Count(r.CommitCount, "commit")+" in the range"
		if len(r.Suspects) < r.CommitCount {
			status.Summary += fmt.Sprintf(", of which the first %d are ranked", len(r.Suspects))
		}
	case r.HasCommitRange():
		status.Label, status.Summary = "commit range", "its commits could not be listed from GitHub"
		command = CodeBlock{Language: "sh", Text: escape.Shell("git", "log", "--stat", "--end-of-options", regression.LastGood+".."+regression.FirstBad)}
	case regression.LastGood == "" || regression.FirstBad == "":
		status.Summary = "history has no commit at which it passed before"
	default:
		status.Summary = "the same commit passed and then failed, so the cause is outside the repository"
	}
	view := NewView(status, List{Items: []Item{describeRegression(*regression)}}, command)
	if len(r.Suspects) > 0 {
		view.Add("the commits", 1, NewHeading("Commits, the most relevant first"), NewList(r.Suspects, len(r.Suspects), describeSuspect))
	}
	if len(r.OtherRegressions) > 0 {
		view.Add("the other regressions", 2, NewHeading("Others (select one with --first-bad)"), NewList(r.OtherRegressions, maxHistoryItems, describeRegression))
	}
	return view
}

func describeSuspect(s query.Suspect) Item {
	var pr Span
	if s.PR != 0 {
		pr = Plainf("PR %d", s.PR).WithURL(s.PRURL)
	}
	item := Item{Text: append(Join(Plain(", "), Code(format.Commit(s.SHA)).WithURL(s.URL), pr, Plain(s.Author)), Plain(": "+s.Title))}
	switch s.Relevance {
	case query.ChangesTest:
		item.Blocks = []Block{Paragraph{Warning("changes the test's file "), Code(s.File)}}
	case query.ChangesStackTrace:
		item.Blocks = []Block{Paragraph{Warning("changes a file in the stack trace, "), Code(s.File)}}
	case query.ChangesDocumentation:
		item.Blocks = []Block{Paragraph{Dim("changes only documentation")}}
	case query.ChangesOtherCode:
	}
	return item
}
