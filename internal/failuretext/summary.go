package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/cilog"
)

var (
	// summaryLimits gives about one screen, within what a report shows of a message.
	summaryLimits = limits{lineCount: 28, byteCount: 5800, errorLength: 2000, contextLength: 300}
	// excerptLimits holds a message and the top of its trace, and keeps a history of thousands of failures to a few megabytes.
	excerptLimits = limits{lineCount: 40, byteCount: 2048, errorLength: 640, contextLength: 240}
)

// Excerpt returns the part of the text that history stores: at most 2 KiB, with
// the cause and the frames that identify it.
func (d *Document) Excerpt() string {
	text := d.Text(0)
	if len(text) > excerptLimits.byteCount {
		var selected strings.Builder
		d.selectLines(excerptLimits).render(func(_ int, text string) { selected.WriteString(text + "\n") })
		text = selected.String()
	}
	return strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
}

// Summary is the lines of a failed step that explain its failure.
type Summary struct {
	// Lines holds the primary cause, its support and the other causes, in the
	// log's order. A note about omitted lines has the number 0.
	Lines []cilog.Line
	// PrimaryLine is the number of the line that states the cause, or else of the last output. It is 0 for an empty step.
	PrimaryLine int

	document *Document
}

// Summarize finds the cause in the output of a failed step. The result shares no memory with output.
func Summarize(output []cilog.Line) Summary {
	d := parseStep(output)
	summary := Summary{document: d}
	if _, head := d.findCauseLines(); head >= 0 {
		summary.PrimaryLine = output[head].Number
	}
	d.selectLines(summaryLimits).render(func(index int, text string) {
		line := cilog.Line{Text: text}
		if index >= 0 {
			line.Number = output[index].Number
		}
		summary.Lines = append(summary.Lines, line)
	})
	if len(summary.Lines) > 0 && summary.PrimaryLine == 0 {
		summary.PrimaryLine = summary.Lines[len(summary.Lines)-1].Number
	}
	if len(summary.Lines) > 0 && d.primary < 0 {
		summary.Lines = append([]cilog.Line{{Text: noErrorNote}}, summary.Lines...)
	}
	return summary
}

func parseStep(output []cilog.Line) *Document {
	return parseUnframed(cilog.JoinLines(output), Options{IsStep: true})
}
