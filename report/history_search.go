package report

import (
	"cmp"
	"fmt"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
)

// maxListedOccurrences bounds a view's list. The JSON has as many as were asked for.
const maxListedOccurrences = 20

// NewSearchView returns the view of a history search.
func NewSearchView(r *query.SearchResult) *View {
	const maxListedNames = 5
	searched := Dim(format.Count(r.SearchedJobCount, "stored job") + " searched")
	if r.OccurrenceCount == 0 {
		return NewView(Status{Verdict: ci.Pass, Label: "not seen", Summary: "no stored failure matches", Facts: []Span{Code(shortenError(r.Text, maxHeadlineLength)), searched}})
	}
	summary := fmt.Sprintf("%s, first on %s and last on %s", format.Count(r.OccurrenceCount, "occurrence"), format.Date(*r.FirstSeen), format.Date(*r.LastSeen))
	view := NewView(
		Status{Verdict: ci.Unknown, Label: "seen", Summary: summary, Facts: []Span{Code(shortenError(r.Text, maxHeadlineLength)), searched}},
		NewField("where", Plainf("%s on a base branch; %s", format.Number(r.BaseBranchCount), format.Count(r.PRCount, "PR"))),
		NewField("tests", Plain(format.List(r.Tests, maxListedNames))),
		NewField("jobs", Plain(format.List(r.Jobs, maxListedNames))),
		NewField("first", describeStoredRun(*r.FirstOccurrence)...),
	)
	occurrences, title := takeFirst(r.Occurrences, maxListedOccurrences), "Occurrences"
	if len(occurrences) < r.OccurrenceCount {
		title = fmt.Sprintf("The latest %d occurrences", len(occurrences))
	}
	view.Add("the occurrences", 1, NewHeading(title), NewList(occurrences, len(occurrences), func(o history.Occurrence) Item {
		return Item{Text: describeStoredRun(o), Blocks: []Block{Paragraph{Bold(cmp.Or(o.Test, jobLevelName)), Plain(": "), quoteHeadline(o.Headline)}}}
	}))
	return view
}

// describeStoredRun returns the time, job, PR, commit and link of an occurrence.
func describeStoredRun(o history.Occurrence) Text {
	var pr Span
	if o.PR != 0 {
		pr = Plainf("PR %d", o.PR)
	}
	run := Link("", o.URL)
	if o.URL == "" && o.Run != "" {
		run = Plain("run " + o.Run)
	}
	return Join(Plain(", "), Plain(format.Time(o.Started)+" UTC"), Plain(o.Job), pr, Code(format.Commit(o.Commit)), run)
}

func quoteHeadline(headline string) Span {
	return Code(shortenError(cmp.Or(headline, noMessage), maxHeadlineLength))
}
