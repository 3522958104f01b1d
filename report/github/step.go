package github

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/markdown"
)

// maxStepAnnotations is how many of one level the runner shows for a step.
const maxStepAnnotations = 10

// Step is the GitHub Actions step that this process runs in. Its output needs no token, and
// outside Actions it writes nothing.
type Step struct {
	Getenv func(string) string
	// Commands is a stream that the runner reads.
	Commands io.Writer
}

// IsActive reports whether a runner reads the workflow commands.
func (s Step) IsActive() bool { return s.Getenv("GITHUB_ACTIONS") == "true" }

// Warn shows a warning on the run's page.
func (s Step) Warn(text string) {
	fmt.Fprintf(s.Commands, "::warning title=flakesift::%s\n", escape.CommandData(text))
}

func (s Step) writeAnnotations(r *analyze.Report) {
	for _, a := range listAnnotations(r, maxStepAnnotations) {
		level := "warning"
		if a.isError {
			level = "error"
		}
		fmt.Fprintf(s.Commands, "::%s file=%s,line=%d,title=%s::%s\n", level,
			escape.CommandProperty(a.File), a.Line, escape.CommandProperty(a.title), escape.CommandData(a.message))
	}
}

// WriteSummary appends view to the job summary, shortened to the bytes that remain in it.
func (s Step) WriteSummary(view *report.View) error {
	return s.appendTo("GITHUB_STEP_SUMMARY", func(size int) string {
		const minBytes = 1000
		if remaining := markdown.SummaryLimit - size - 1; remaining >= minBytes {
			return markdown.Render(view, remaining) + "\n"
		}
		return ""
	})
}

// SetOutput sets a step output. value must be a single line.
func (s Step) SetOutput(name, value string) error {
	return s.appendTo("GITHUB_OUTPUT", func(int) string { return name + "=" + value + "\n" })
}

func (s Step) writeOutputs(r *analyze.Report, o publishResult) error {
	counts, failures := map[ci.Verdict]int{}, 0
	for i := range r.Jobs {
		for j := range r.Jobs[i].Failures {
			counts[r.Jobs[i].Failures[j].Verdict]++
			failures++
		}
	}
	return s.appendTo("GITHUB_OUTPUT", func(int) string {
		// Each value is one line, so none can start another output.
		var out strings.Builder
		fmt.Fprintf(&out, "verdict=%s\nsummary=%s\nfailures=%d\n", r.Verdict, escape.Line(r.Summary, 0), failures)
		fmt.Fprintf(&out, "regressions=%d\nunknown=%d\nbroken=%d\nflakes=%d\n", counts[ci.Regression], counts[ci.Unknown], counts[ci.Broken], counts[ci.Flake])
		fmt.Fprintf(&out, "rerun=%t\ncomment-url=%s\n", o.isRerunRequested, escape.URL(o.commentURL))
		return out.String()
	})
}

func (s Step) appendTo(variable string, text func(size int) string) error {
	path := s.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	info, err := file.Stat()
	if err == nil {
		_, err = file.WriteString(text(int(info.Size())))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return nil
}
