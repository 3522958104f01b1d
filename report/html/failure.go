package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/nightly"
)

// contextLineCount is how many lines of a message are shown on each side of a cited line.
const contextLineCount = 2

type failureView struct {
	*analyze.Failure
	Anchor, Name, JobName       string
	Citations, UnusualCitations []citation
	// ProbabilityBar has a box for each verdict, whose title is its label.
	ProbabilityBar []box
	Occurrences    []link
	OutageTimeline *timeline
}

// citation is a cited line among those around it.
type citation struct {
	Location link
	Rule     string
	Lines    []citedLine
}

type citedLine struct {
	// Number is 0 if it is unknown.
	Number  int
	Text    string
	IsCited bool
}

func newFailureView(job *ci.Job, f *analyze.Failure, anchor string) failureView {
	view := failureView{
		Failure: f, Anchor: anchor, Name: report.FormatFailureName(f), ProbabilityBar: newProbabilityBar(f.Probabilities), OutageTimeline: newOutageTimeline(f),
		Citations: newCitations(job, f.Evidence, f.Message), UnusualCitations: newCitations(job, f.Unusual, ""),
	}
	if f.History != nil {
		for _, o := range f.History.Occurrences {
			view.Occurrences = append(view.Occurrences, link{nightly.FormatRun(trend.Run{Job: o.Job, Run: o.Run, PR: o.PR, Started: o.Started}), o.URL})
		}
	}
	return view
}

func newProbabilityBar(p *history.Probabilities) []box {
	if p == nil {
		return nil
	}
	var (
		boxes []box
		x     percent
	)
	for i, probability := range []float64{p.Flake, p.Broken, p.Regression} {
		verdict, width := []ci.Verdict{ci.Flake, ci.Broken, ci.Regression}[i], percent(100*probability)
		boxes = append(boxes, box{x, 0, width, 100, string(verdict), fmt.Sprintf("%s %s", verdict, format.Percent(probability))})
		x += width
	}
	return boxes
}

// newCitations takes the lines around a citation from its file or, inside test results, from message.
func newCitations(job *ci.Job, evidence []analyze.Evidence, message string) []citation {
	var citations []citation
	for _, e := range evidence {
		c := citation{Location: link{report.FormatLocation(e.Location), report.BuildPermalink(job, e)}, Rule: e.Rule}
		before, after, isFromFile := e.Before, e.After, len(e.Before)+len(e.After) > 0
		if !isFromFile {
			before, e.Text, after = findContext(message, e.Text)
		}
		for i, text := range slices.Concat(before, []string{e.Text}, after) {
			line := citedLine{Text: text, IsCited: i == len(before)}
			// A result file may encode the lines of a message in any way, so only the cited one has a number.
			if e.Line > 0 && (isFromFile || line.IsCited) {
				line.Number = max(0, e.Line-len(before)+i)
			}
			c.Lines = append(c.Lines, line)
		}
		citations = append(citations, c)
	}
	return citations
}

// findContext returns the lines of message around the one that text quotes, and
// text with that line's indentation.
func findContext(message, text string) (before []string, indented string, after []string) {
	lines := strings.Split(strings.Trim(message, "\n"), "\n")
	quoted, _, _ := strings.Cut(strings.Trim(text, "… \t"), "…")
	index := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == quoted })
	if index < 0 {
		index = slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, strings.TrimSpace(quoted)) })
	} else {
		text = lines[index]
	}
	if index < 0 || quoted == "" {
		return nil, strings.TrimSpace(text), nil
	}
	return lines[max(0, index-contextLineCount):index], text, lines[index+1 : min(len(lines), index+1+contextLineCount)]
}
