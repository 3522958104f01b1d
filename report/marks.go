package report

import (
	"cmp"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/report/format"
)

// NewMarksView returns the view of a list of marks, at the time now.
func NewMarksView(marks []ci.Mark, now time.Time) *View {
	if len(marks) == 0 {
		return NewMessageView("There are no marks.")
	}
	return NewView(NewList(marks, len(marks), func(m ci.Mark) Item {
		expiry := "expires"
		if !m.Expires.After(now) {
			expiry = "expired"
		}
		author := ""
		if m.By != "" {
			author = " by " + m.By
		}
		return Item{
			Text: Text{Code(m.ID), Plain(" "), Verdict(m.As, string(m.As)), Plain(": " + cmp.Or(m.Test.Name, jobLevelName))},
			Blocks: []Block{
				Paragraph{Code(shortenError(cmp.Or(failuretext.Parse(m.Excerpt).Headline(), noMessage), maxHeadlineLength))},
				Paragraph{Plainf("%s marked%s on %s, %s %s ", m.Repo, author, format.Date(m.At), expiry, format.Date(m.Expires)), Link("", m.Issue)},
			},
		}
	}))
}
