package nightly

import (
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/rules"
)

// Label names a cause. Of Title and Subtitle, one is Message and the other its tests.
type Label struct{ Title, Subtitle, Message string }

// truncatedWord finds where the producer of a message cut it without regard to
// words: an ellipsis that has text directly after it, with the word fragments on both sides.
var truncatedWord = pattern.Lazy(` ?\S*(\.\.\.|…)[^\s.]\S* ?`)

// NewLabel leads with the test if the message is generic or truncated, and so may not say what is wrong.
func NewLabel(c *trend.Cause) Label {
	message, tests := c.Headline, FormatTestName("")
	if len(c.Tests) == 0 {
		return Label{message, tests, message}
	}
	tests = format.List(c.Tests, 1)
	isTruncated := truncatedWord().MatchString(message)
	// A message that is one fragment is better than none.
	if trimmed := strings.TrimSpace(truncatedWord().ReplaceAllString(message, " … ")); trimmed != "…" {
		message = trimmed
	}
	if isTruncated || c.IsGeneric {
		return Label{tests, message, message}
	}
	return Label{message, tests, message}
}

func isFailing(c *trend.Cause) bool { return c.State == trend.Failing }

// formatStatus returns a cause's verdict and state in a few words.
func formatStatus(c *trend.Cause) string {
	switch c.State {
	case trend.Failing:
		return "failing now"
	case trend.Fixed:
		return "probably fixed"
	case trend.Ended:
		return "break, ended"
	case trend.ChangeOnly:
		return "PR only"
	}
	return string(c.Verdict)
}

// ListStatuses returns formatStatus, followed by "new", "rising" or "falling" if one applies.
func ListStatuses(c *trend.Cause) []string {
	switch {
	case c.IsNew:
		return []string{formatStatus(c), "new"}
	case c.Trend != history.Steady && c.State != trend.Fixed:
		return []string{formatStatus(c), string(c.Trend)}
	}
	return []string{formatStatus(c)}
}

// FormatReason returns the reason for a cause's status, after the summary of the rule that excuses it.
func FormatReason(c *trend.Cause) string {
	if c.Verdict != ci.Flake || c.RuleSummary == "" || c.RuleSummary == c.Headline {
		return c.Reason
	}
	return strings.TrimSuffix(c.RuleSummary, ".") + ". " + c.Reason
}

// FormatAffectedRuns says how many runs, jobs and PRs a cause affected.
func FormatAffectedRuns(c *trend.Cause) string {
	text := "Affected " + format.Number(c.Runs.Count) + " of " + format.Count(c.JobRunCount, "run")
	if len(c.Jobs) > 1 {
		text += " in " + format.Count(len(c.Jobs), "job")
	}
	if note := FormatSkippedRuns(c); note != "" {
		text += " (" + note + ")"
	}
	if c.PRCount > 0 {
		text += ", on " + format.Count(c.PRCount, "PR")
	}
	if c.Hours >= minShownHours {
		text += ", and cost " + FormatHours(c.Hours)
	}
	return text + "."
}

// FormatSkippedRuns counts the runs of a cause's jobs that it could not have affected. It is empty if there are none.
func FormatSkippedRuns(c *trend.Cause) string {
	if count := c.JobRunCount - c.Runs.Total; count > 0 {
		return format.Number(count) + " did not run the test"
	}
	return ""
}

// FormatDates says when a cause was seen and, with enough earlier runs, how its rate compares.
func FormatDates(c *trend.Cause) string {
	text := format.Date(c.FirstSeen) + " to " + format.Date(c.LastSeen)
	if c.PreviousRuns.Total >= trend.MinComparisonRuns {
		text += fmt.Sprintf("; in %s of the test's runs, against %s in the previous period", FormatRate(c.Runs), FormatRate(c.PreviousRuns))
	}
	return text
}

// FormatBreakStart says where a break began.
func FormatBreakStart(b trend.Break) string {
	switch {
	case b.FirstBad != "":
		return "first bad commit " + format.Commit(b.FirstBad) + ", last good " + format.Commit(b.LastGood)
	case b.HasEarlierPass:
		return "since " + format.Time(b.First.Started)
	}
	return "since " + format.Date(b.First.Started) + " or earlier"
}

// FormatNextStep says what to do about a cause. It is empty if nothing needs doing.
func FormatNextStep(c *trend.Cause) string {
	switch {
	case c.State == trend.Failing && c.Breaks[0].FirstBad != "":
		return "Fix or revert: " + FormatBreakStart(c.Breaks[0]) + "."
	case c.State == trend.Failing:
		return "Fix it: it has failed " + FormatBreakStart(c.Breaks[0]) + ", and reruns will not help."
	case c.State != trend.Active:
		return ""
	case c.Advice != "":
		return c.Advice
	case c.DraftMatches != nil && c.DraftMatches.Verdict == rules.Flake:
		return "No rule explains it. Find the cause, or review its draft rule."
	}
	return "Find the cause, starting from its latest run."
}

// FormatOtherMatch names another cause that a draft matches.
func FormatOtherMatch(m trend.OtherMatch) string {
	return fmt.Sprintf("Also matches %s of %s (%s): %s", format.Count(m.MatchCount, "failure"), m.Fingerprint, m.Verdict, shorten(m.Headline))
}

// FormatDraftMatches says what a draft matches in history.
func FormatDraftMatches(m *trend.DraftMatches) string {
	text := fmt.Sprintf("The drafted %s rule matches %s of the cause's %s and ", m.Verdict, format.Number(m.MatchCount), format.Count(m.OccurrenceCount, "stored failure"))
	if m.OtherCount == 0 {
		text += "no others."
	} else {
		text += format.Number(m.OtherCount) + " of " + format.Count(len(m.Others), "other cause") + "."
	}
	if m.Verdict == rules.Flake && m.PersistentCount > 0 {
		text += " It could have excused " + format.Count(m.PersistentCount, "failure") + " classified as broken or regression."
	}
	return text
}
