package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/truncate"
)

const (
	// maxHeadlineLength holds a wrapped error with its root cause. Renderers shorten it further.
	maxHeadlineLength = 1000
	// An introduction takes further lines until it is this long.
	maxJoinedHeadlineLength = 240

	noErrorHeadline = "No error message found"
)

// Headline returns the primary cause on one line, joined with the lines below it
// if it only introduces them. For a step without an error, it says so and quotes
// the last output. It is empty for a text without words.
func (d *Document) Headline() string {
	_, head := d.findCauseLines()
	var headline string
	switch {
	case d.primary >= 0:
		headline = d.findTestHeading() + d.joinIntroduction(d.blocks[d.primary])
	case head >= 0 && d.isStep:
		headline = noErrorHeadline + "; the output ends with: " + d.lines[head].trimmed()
	case head >= 0:
		headline = trimRunnerPrefix(&d.lines[head])
	case d.isStep:
		headline = noErrorHeadline + "; the step printed nothing"
	}
	return truncate.Text(strings.TrimSpace(headline), maxHeadlineLength, truncate.KeepEnd)
}

// PrimaryLine returns the text of the line that the headline starts with or quotes. It is empty if there is none.
func (d *Document) PrimaryLine() string {
	if _, head := d.findCauseLines(); head >= 0 {
		return d.lines[head].trimmed()
	}
	return ""
}

// findTestHeading returns the line that names the failed test just above a step's failed check, with a separator.
// No reader knew the runner, or the failure would be that test's.
func (d *Document) findTestHeading() string {
	if !d.isStep || d.primary == 0 || d.blocks[d.primary].kind != kindAssertion {
		return ""
	}
	if previous := d.blocks[d.primary-1]; previous.kind == kindFailedTest && previous.end+1 >= d.blocks[d.primary].start {
		return strings.TrimSuffix(trimRunnerPrefix(&d.lines[previous.head]), ":") + ": "
	}
	return ""
}

func (d *Document) joinIntroduction(b block) string {
	headline := trimRunnerPrefix(&d.lines[b.head])
	if !isIntroduction(headline) && !d.lines[b.head].isValueLabel() {
		return headline
	}
	indexes := d.findMessageLines(b, maxBlockCauseLines)[1:]
	if len(indexes) == 0 && b.end < len(d.lines) && strings.HasSuffix(headline, ":") && d.lines[b.end].kind != kindOmission && !d.lines[b.end].isDetail() {
		indexes = []int{b.end}
	}
	for _, index := range indexes {
		next := trimRunnerPrefix(&d.lines[index])
		if len(headline) > maxJoinedHeadlineLength || next == "Diff:" {
			break
		}
		if next != "" && (len(next) <= len("false") || !strings.Contains(headline, next)) {
			headline += " " + next
		}
	}
	return headline
}

// trimRunnerPrefix removes a runner's marker and the failure's position from the
// start of a line, and Gomega's type and address from the start of an error.
func trimRunnerPrefix(l *line) string {
	text := l.trimmed()
	if l.isGoEntry {
		_, text, _ = strings.Cut(l.body+" ", ": ")
	} else if strings.HasPrefix(text, "Error:  ") && strings.Contains(text, "\t") {
		text = l.body // testify's label
	}
	for _, key := range [...]string{`"error":"`, `"msg":"`} {
		// Prow stops a step with a JSON log entry.
		if _, message, found := strings.Cut(text, key); found && l.kind == kindAbort {
			text, _, _ = strings.Cut(message, `"`)
		}
	}
	text = strings.TrimPrefix(strings.Join(strings.Fields(text), " "), "[FAILED] ")
	if rest, found := strings.CutPrefix(text, "fail ["); found {
		if _, message, found := strings.Cut(rest, "]: "); found {
			text = message
		}
	}
	if strings.HasPrefix(text, "<*") {
		if _, rest, found := strings.Cut(text, ">:"); found {
			text = strings.TrimLeft(rest, " {")
		}
	}
	return text
}

// isIntroduction reports whether a line says little without those that follow it.
func isIntroduction(text string) bool {
	return !scanWords(strings.ToLower(text)).has(contentWord) || hasAnySuffix(text, ":", "Expected") || containsAny(text, "expect(", "Execution failed for task", "A problem occurred") ||
		strings.HasPrefix(text, "Timed out after") && strings.Count(text, " ") <= strings.Count("Timed out after 1s.", " ")
}
