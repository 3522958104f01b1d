package report

import (
	"strings"

	"github.com/flakesift/flakesift/analyze/doctor"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
)

// NewDoctorView returns the view of the set-up checks: those that failed with their fixes, and then the others.
func NewDoctorView(r *doctor.Report) *View {
	var failed []Section
	var others Table
	skippedCount := 0
	for _, check := range r.Checks {
		switch {
		case check.Skipped:
			others.Rows, skippedCount = append(others.Rows, Cells(Dim("skipped"), Code(check.ID), Plain(check.Summary))), skippedCount+1
		case check.OK:
			others.Rows = append(others.Rows, Cells(Good("ok"), Code(check.ID), Plain(check.Summary)))
		default:
			failed = append(failed, Section{Name: "some checks", Blocks: []Block{
				Heading{Text: Text{Bad(check.ID)}},
				NewField("found", Plain(shortenError(check.Summary, maxSentenceLength))),
				Field{Label: "fix", Text: Text{Plain(strings.TrimSuffix(check.Fix, check.Command))}, Blocks: []Block{CodeBlock{Language: "sh", Text: check.Command}}},
			}})
		}
	}
	total := format.Count(len(r.Checks)-skippedCount, "check")
	status := Status{Verdict: ci.Pass, Label: "OK", Summary: total + " passed."}
	if !r.OK {
		status = Status{Verdict: ci.Unknown, Label: "Limited", Summary: format.Number(len(failed)) + " of " + total + " failed. Each leaves some verdicts unknown."}
	}
	view := NewView(status)
	view.Sections = append(view.Sections, failed...)
	view.Add("the other checks", 1, others)
	return view
}
