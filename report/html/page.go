// Package html writes the HTML reports. Each is one file that loads nothing and
// is readable without its script. The package decides nothing.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/nightly"
)

// maxLineLength bounds a name or a headline, and with it the size of the page.
const maxLineLength = 400

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/page.css
	style string
	//go:embed assets/page.js
	script string
)

var getTemplates = sync.OnceValue(func() *template.Template {
	// A browser hashes text with line feeds, whatever a checkout converted them to.
	css, js := strings.ReplaceAll(style, "\r\n", "\n"), strings.ReplaceAll(script, "\r\n", "\n")
	policy := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", formatHashSource(css), formatHashSource(js))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(css) },
		"script": func() template.JS { return template.JS(js) },
		"policy": func() string { return policy },

		// Untrusted text goes through one of these, which remove control and bidirectional characters.
		"line":  formatLine,
		"plain": escape.Plain,
		"url":   escape.URL,
		"link":  func(text, url string) link { return link{formatLine(text), escape.URL(url)} },

		"number": format.Number, "count": format.Count, "commit": format.Commit, "location": report.FormatLocation,
		"decimal": nightly.FormatDecimal, "hours": nightly.FormatHours, "date": format.Date, "time": format.Time,
		"rate": nightly.FormatRate, "interval": nightly.FormatInterval, "failureRate": nightly.FormatFailureRate,
		"runName": nightly.FormatRun, "jobName": nightly.FormatJobName, "testName": nightly.FormatTestName, "ownerName": nightly.FormatOwner,
		"statuses": nightly.ListStatuses, "reason": nightly.FormatReason, "nextStep": nightly.FormatNextStep, "dates": nightly.FormatDates,
		"affectedRuns": nightly.FormatAffectedRuns, "skippedRuns": nightly.FormatSkippedRuns,
		"breakStart": nightly.FormatBreakStart, "draftMatches": nightly.FormatDraftMatches, "otherMatch": nightly.FormatOtherMatch,
	}).ParseFS(templateFiles, "assets/*.html"))
})

func formatLine(text string) string {
	return escape.Line(truncate.Text(text, maxLineLength, truncate.KeepEnd), 0)
}

// formatHashSource returns the Content-Security-Policy source that allows one inline text and no other.
func formatHashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// link is text with a URL, which may be empty.
type link struct{ Text, URL string }

// limited is the start of a list.
type limited[T any] struct {
	Items        []T
	OmittedCount int
}

func limit[T any](items []T, count int) limited[T] {
	count = min(count, len(items))
	return limited[T]{items[:count], len(items) - count}
}
