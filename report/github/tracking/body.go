package tracking

import (
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/nightly"
)

const (
	// maxTitleLength is well within GitHub's 256 characters.
	maxTitleLength = 160
	// maxMentions bounds the notifications that one issue sends.
	maxMentions = 5
)

func formatTitle(text string) string {
	return escape.Line(truncate.Text(text, maxTitleLength, truncate.KeepStart), 0)
}

func formatCauseTitle(c *trend.Cause) string {
	label := nightly.NewLabel(c)
	return formatTitle(fmt.Sprintf("CI failure: %s (%s)", truncate.Text(label.Title, maxTitleLength/2, truncate.KeepStart), label.Subtitle))
}

// ownerHandle is a user or a team. No other text becomes a mention.
var ownerHandle = pattern.Lazy(`^@[A-Za-z0-9][\w-]*(/[\w.-]+)?$`)

func formatCauseBody(c *trend.Cause, m marker, mentionOwners bool) string {
	var mentions []string
	for _, owner := range c.Owners {
		if mentionOwners && len(mentions) < maxMentions && ownerHandle().MatchString(owner) {
			mentions = append(mentions, owner)
		}
	}
	footer := "_flakesift rewrites this text, closes the issue when the cause has stopped and reopens it if it returns. Close it as not planned to keep it closed._"
	if len(mentions) > 0 {
		footer = "cc " + strings.Join(mentions, " ") + "\n\n" + footer
	}
	view := &report.View{}
	view.Add("the details", 0, nightly.NewCauseDetails(c)...)
	return formatBody(m, view, footer)
}

// formatBody renders view within what GitHub's size limit leaves beside the marker and the footer.
func formatBody(m marker, view *report.View, footer string) string {
	header, footer := m.String()+"\n\n", "\n\n"+footer
	return header + strings.TrimSpace(markdown.Render(view, markdown.CommentLimit-len(header)-len(footer))) + footer
}

// parseExcerpt returns the first fenced block of a cause's issue, which is the failure's text.
func parseExcerpt(body string) string {
	_, rest, _ := strings.Cut(body, "```text\n")
	excerpt, _, _ := strings.Cut(rest, "\n```")
	return excerpt
}
