package nightly

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report/format"
)

// FormatTitle returns the report's title.
func FormatTitle(r *trend.Report) string {
	title := "Flake report"
	if r.Repo != "" {
		title += " for " + r.Repo
	}
	if r.OwnerFilter != "" {
		title += ", owner " + r.OwnerFilter
	}
	return title
}

// FormatPeriod returns the report's dates.
func FormatPeriod(r *trend.Report) string {
	const shortPeriod = 3 * 24 * time.Hour
	if r.Period.End.Sub(r.Period.Start) < shortPeriod {
		return format.Time(r.Period.Start) + " to " + format.Time(r.Period.End) + " UTC"
	}
	return format.Date(r.Period.Start) + " to " + format.Date(r.Period.End)
}

// FormatSummary describes the period in two or three sentences.
func FormatSummary(r *trend.Report) string {
	total := r.Total
	switch {
	case total.Runs == 0 && len(r.Unread) > 0:
		return "No runs in this period could be read."
	case total.Runs == 0:
		return "No runs in this period. Ingest some, or give an earlier --since."
	}
	text := format.Count(total.Runs, "run") + " of " + format.Count(len(r.Jobs), "job")
	if total.FirstAttempts.Total > 0 {
		text += "; " + FormatRate(total.FirstAttempts) + " passed on the first attempt"
		if total.HasPrevious() {
			text += ", against " + FormatRate(total.Previous.FirstAttempts) + " in the previous period"
		}
	}
	text += "."
	if total.CountFailed() > 0 {
		text += " Flakes alone account for " + format.Number(total.Flake) + " of " + format.Count(total.CountFailed(), "failed run")
		if total.HoursLost >= minShownHours {
			text += ", which took " + FormatHours(total.HoursLost)
		}
		text += "."
	}
	switch count := len(r.FilterCauses(isFailing)); {
	case count > 0:
		text += " Failing now: " + format.Count(count, "cause") + "."
	case r.OwnerFilter != "" && len(r.Causes) == 0:
		text += " No cause has the owner " + r.OwnerFilter + "."
	case total.CountFailed() == 0 && len(r.Causes) == 0:
		text += " Nothing failed."
	}
	return text
}

// FormatJobName returns a job's name, or a placeholder.
func FormatJobName(name string) string { return cmp.Or(name, "(unnamed)") }

// FormatTestName returns a test's name, or a placeholder for a job's own failure.
func FormatTestName(name string) string { return cmp.Or(name, "(the job itself)") }

// FormatOwner returns an owner's name, or a placeholder.
func FormatOwner(name string) string { return cmp.Or(name, "(no owner)") }

// FormatRun identifies a run among those of other jobs.
func FormatRun(r trend.Run) string {
	text := r.Job
	if !r.Started.IsZero() {
		text = strings.TrimSpace(format.Time(r.Started) + " " + text)
	}
	if r.Run != "" {
		text += ", run " + r.Run
	}
	if r.PR != 0 {
		text += fmt.Sprint(", PR ", r.PR)
	}
	return text
}

// FormatRate returns a percentage, or a dash if the total is 0.
func FormatRate(rate history.Rate) string {
	if rate.Total == 0 {
		return "-"
	}
	return format.Percent(rate.Proportion())
}

// FormatInterval returns a rate's 95% interval.
func FormatInterval(rate history.Rate) string {
	return strings.TrimSuffix(format.Percent(rate.Low), "%") + "–" + format.Percent(rate.High)
}

// FormatFailureRate returns failures out of executions, with the interval.
func FormatFailureRate(rate history.Rate, retriedCount int) string {
	text := fmt.Sprintf("%s of %s (%s, 95%% interval %s)", format.Number(rate.Count), format.Count(rate.Total, "execution"), FormatRate(rate), FormatInterval(rate))
	if retriedCount > 0 {
		text += "; " + format.Number(retriedCount) + " passed on retry"
	}
	return text
}

// minShownHours hides durations that would round to zero.
const minShownHours = 0.05

// FormatHours returns a duration, or a dash if it rounds to zero.
func FormatHours(hours float64) string {
	if hours < minShownHours {
		return "-"
	}
	return FormatDecimal(hours) + " h"
}

// FormatDecimal keeps a decimal digit only below 10.
func FormatDecimal(x float64) string {
	if x >= 9.95 || x == 0 {
		return format.Number(int(math.Round(x)))
	}
	return fmt.Sprintf("%.1f", x)
}
