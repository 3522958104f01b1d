package report

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
)

// BuildPermalink returns the address of a line of a job's log in its CI system, or
// of the log where the line cannot be addressed. For other files it is empty.
func BuildPermalink(job *ci.Job, e analyze.Evidence) string {
	page, _, _ := strings.Cut(job.URL, "#")
	if page == "" || e.File == "" || e.File != job.Log {
		return ""
	}
	if job.System == ci.Prow && strings.Contains(page, "/view/") && e.Line > 0 {
		// Spyglass numbers its lenses, and the stock configuration puts the log second.
		return page + "#1:" + url.QueryEscape(fmt.Sprintf("%s:%d", e.File, e.Line))
	}
	// Actions numbers lines within their step, and a step ends where its time does.
	for _, step := range slices.Backward(job.FailedSteps) {
		if job.System == ci.Actions && step.Line > 0 && step.Line <= e.Line && (step.Finished.IsZero() || !e.Time.After(step.Finished.Add(time.Second))) {
			return fmt.Sprintf("%s#step:%d:%d", page, step.Number, e.Line-step.Line+1)
		}
	}
	return page
}
