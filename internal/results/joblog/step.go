package joblog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// A step's last lines name the tests that failed in it.
const maxTailLines = 100

var reporterStep = pattern.New(`(?i)^Run \S*(?:test-reporter|junit-report|publish-unit-test-result|test-summary|flakesift|upload-artifact|codecov|coveralls)\S*@`)

// newStep finds the cause of a failed step. The report holds the tests that were read from the step's log.
func newStep(report *results.Report, step cilog.Step) results.Step {
	converted := results.Step{
		Step: results.CleanName(step.Name), FirstLine: step.FirstLine, LastLine: step.LastLine,
		Trailer: step.Trailer.Text, TrailerLine: step.Trailer.Number, IsAborted: step.IsAborted,
		Text: results.OutputTail(cilog.JoinLines(step.Lines[max(0, len(step.Lines)-maxTailLines):])), IsReporter: reporterStep.Match(step.Name),
	}
	lines, messages := step.Lines, findFailureMessages(report, step)
	// The output up to a runner's verdict is its tests', unless a diagnostic precedes them.
	if verdictLine := report.LastVerdictLine; step.FirstLine <= verdictLine && verdictLine <= step.LastLine {
		end, _ := slices.BinarySearchFunc(lines, verdictLine+1, func(line cilog.Line, number int) int { return line.Number - number })
		diagnostic := failuretext.FindDiagnostic(lines[:end], func(text string) bool {
			return slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(message, text) })
		})
		switch {
		case failuretext.HasCauseBesidesTests(lines[end:]):
			converted.HasOtherCause, lines = true, lines[end:]
		case diagnostic >= 0:
			lines = lines[:diagnostic+1]
		case len(messages) > 0:
			lines = lines[end:]
		}
	}
	summary := failuretext.Summarize(lines)
	converted.FailureDetail, converted.Defects = newFailureDetail(report.File, summary), summary.FindDefects()
	converted.Window = ci.Window{}.Including(step.Start).Including(step.End)
	return converted
}

// findFailureMessages returns the messages of the tests and suites that the report has from within a step.
func findFailureMessages(report *results.Report, step cilog.Step) []string {
	var messages []string
	add := func(detail *ci.FailureDetail) {
		if detail != nil && step.FirstLine <= detail.At.Line && detail.At.Line <= step.LastLine {
			messages = append(messages, detail.Message, detail.Output)
		}
	}
	for _, suite := range report.Suites {
		for index := range suite.Tests {
			add(suite.Tests[index].FailureDetail)
		}
	}
	for index := range report.JobFailures {
		add(&report.JobFailures[index].FailureDetail)
	}
	return messages
}

// newFailureDetail returns a summary as a message whose lines are citable.
func newFailureDetail(file string, summary failuretext.Summary) ci.FailureDetail {
	detail := ci.FailureDetail{Message: cilog.JoinLines(summary.Lines), At: ci.Location{File: file, Line: summary.PrimaryLine}}
	if detail.Message != "" {
		passage := ci.Passage{File: file, Text: detail.Message}
		for _, line := range summary.Lines {
			passage.Lines = append(passage.Lines, int32(line.Number))
		}
		detail.Passages = []ci.Passage{passage}
	}
	return detail
}

// Excerpt returns the lines of a program's output that explain its failure, and the number of the one that states the cause.
func Excerpt(output string) (message string, line int) {
	var scrollback cilog.Scrollback
	for raw := range bytes.Lines([]byte(output)) {
		line++
		text, _ := cilog.Unframe(raw)
		scrollback.Add(text, line)
	}
	detail := newFailureDetail("", failuretext.Summarize(scrollback.ViewLines()))
	return detail.Message, detail.At.Line
}
