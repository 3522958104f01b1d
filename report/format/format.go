// Package format writes numbers, lists, commits and times in the same way in every report.
package format

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/report/escape"
)

// Number writes n with thousands separated.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count gives "1 test" or "1,200 tests". The noun's last word takes a regular plural.
func Count(n int, noun string) string { return Number(n) + " " + english.PluralWord(n, noun, "") }

// Percent formats a proportion, and never rounds it to 0% or 100%.
func Percent(proportion float64) string {
	switch p := 100 * proportion; {
	case p > 0 && p < 0.1:
		return "<0.1%"
	case p > 0 && p < 9.95, p > 99 && p < 100:
		return fmt.Sprintf("%.1f%%", min(p, 99.9))
	default:
		return fmt.Sprintf("%.0f%%", p)
	}
}

// List joins the first maxItems items and counts the rest: "a, b and 3 more".
func List(items []string, maxItems int) string {
	switch n := len(items); {
	case n > maxItems:
		return strings.Join(items[:maxItems], ", ") + " and " + Number(n-maxItems) + " more"
	case n > 1:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
	return strings.Join(items, "")
}

// Commit shortens a commit's hash as git does.
func Commit(hash string) string {
	const shortLength = 7
	return escape.Plain(hash[:min(len(hash), shortLength)])
}

// Date returns the date in UTC.
func Date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Time returns the date and the minute in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }
