package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

var (
	// pytestArgument is a value that pytest lists above a frame.
	pytestArgument = pattern.New(`^\w+ += `)
	// childFailure is an exception whose cause is in the output of a command.
	childFailure = screen.Add(`calledprocesserror|returncode|exit (code|status)|non-zero|exited with`)
	numberedTest = pattern.New(`^\d+\) \S`)
)

// flagQuotedLines flags the lines that only quote code, names and output.
func (d *Document) flagQuotedLines() {
	var isCaptured, hasChildFailure, hasRaised bool
	// pytest indents source by four columns more than its markers.
	sourceIndent, sourceStart := 0, 0
	if d.lastRaised >= 0 {
		sourceIndent, sourceStart = d.lines[d.lastRaised].indent+len("    "), d.findFirstPytestLine()
	}
	for index := range d.lines {
		l := &d.lines[index]
		switch {
		case l.kind == kindBlank:
		case l.isRaised:
			hasRaised, hasChildFailure = true, hasChildFailure || l.matches(childFailure)
		case l.startsWith("---") && strings.Contains(l.lower, "- captured "):
			isCaptured = true
		case l.startsWith("___", "===") && hasAnySuffix(l.lower, "___", "===") && hasRaised, l.startsWith("___") && strings.HasSuffix(l.lower, "___"):
			l.flags, isCaptured = l.flags|Title, false
		case l.isTitle() || hasRaised && hasAnyPrefix(l.trimmed(), "FAILED ", "ERROR ") && strings.Contains(l.lower, ".py::"):
			l.flags |= Title
		case isCaptured && hasRaised && !hasChildFailure:
			l.flags |= Captured
		case !isCaptured && index >= sourceStart && index < d.lastRaised && (l.indent >= sourceIndent || l.startsWith(">") || pytestArgument.Match(l.lower)),
			index > 0 && d.lines[index-1].startsWith(`file "`) && l.indent > d.lines[index-1].indent,
			l.startsWith("failure/error: ") && !strings.HasSuffix(l.lower, "error:"),
			l.kind == kindSource:
			l.flags, l.kind = l.flags|Source, kindSource
			if isMockRaise(l) {
				d.setFlag(0, len(d.lines), Injected)
			}
		case l.kind == kindCommand && !l.isDownloadCommand(), l.indent == 1 && l.startsWith("> [") && strings.HasSuffix(l.lower, ":"):
			l.flags |= Command
		}
	}
}

// findFirstPytestLine returns where pytest's report starts in a step's output.
func (d *Document) findFirstPytestLine() int {
	for index := range d.lastRaised {
		if l := &d.lines[index]; d.isStep && (l.startsWith("___") || l.isRaised) {
			return index
		}
	}
	return 0
}

// isMockRaise recognises the line of unittest.mock that raises a side_effect.
func isMockRaise(l *line) bool { return strings.TrimLeft(l.lower, "> ") == "raise effect" }

// isDownloadCommand recognises the one command that counts as a cause, because it alone says what a quiet curl was fetching.
func (l *line) isDownloadCommand() bool {
	return l.kind == kindCommand && containsAny(l.lower, " curl ", " wget ") && !containsAny(l.lower, "echo ", "grep ")
}

var titlePrefixes = newAffixList("=== run", "=== cont", "=== name", "=== pause", "--- fail: ", "--- pass: ", "--- skip: ", "test:  ", "step: ", "● ", "✓ ", "✔ ", "✕ ", "√ ", "not ok ")

var ginkgoTitle = screen.Add(`\[It\] `)

func (l *line) isTitle() bool {
	return titlePrefixes.matchesStart(l.lower) ||
		ginkgoTitle.MatchIf(l.candidates, l.text) && !strings.Contains(l.lower, "in [it] ")
}

// classifyByContext corrects the kinds that depend on the neighbouring lines.
func (d *Document) classifyByContext() {
	isListingFailures, none := false, line{}
	for index := 0; index < len(d.lines); index++ {
		l := &d.lines[index]
		next := &none
		if index+1 < len(d.lines) {
			next = &d.lines[index+1]
		}
		switch {
		case l.kind == kindBlank:
		case d.isDiffStart(index):
			index = d.classifyDiff(index) - 1
		case l.kind < kindException && next.kind == kindFrame && strings.Contains(next.body, ".go:") && isGoCall(l.body):
			l.kind = kindFrame
		case l.kind != kindWarning && l.kind != kindFrame && next.startsWith("--> ") && isPositionLine(next.body[len("--> "):]) && l.level != levelInfo && l.kind != kindAdvice:
			// rustc and Ruff give the position below the message.
			l.kind, next.kind = kindDiagnostic, kindFrame
		case l.kind == kindExit && l.startsWith("code elifecycle"):
			d.classifyNpmReport(index)
		case (l.body == "Failure:" || l.body == "" && l.trimmed() == "Error:") && strings.Contains(next.body, "#test"):
			// Minitest names the test below its result.
			l.kind, next.kind = kindAdvice, kindFailedTest
		case l.startsWith("traceback (most recent call last)"):
			d.classifyTracebackEnd(index)
		case l.kind >= kindErrorWord && l.kind <= kindError && next.kind == kindFrame && next.startsWith("at "):
			l.kind = kindException
		case l.startsWith("* what went wrong") && next.kind < kindError:
			l.kind, next.kind = kindAdvice, kindError
		case l.startsWith("* what went wrong"):
			l.kind = kindAdvice
		case l.words.has(failureWord) && (strings.HasSuffix(l.lower, " failing") || l.startsWith("failures:", "there was ", "there were ")):
			isListingFailures = true
		case isListingFailures && isDigit(l.text[min(l.indent, len(l.text)-1)]) && numberedTest.Match(l.body):
			l.kind, l.flags = kindFailedTest, l.flags|Title
		case l.kind == kindStatistics && l.words.has(zeroCount|failureWord):
			l.flags |= Statistic
		}
	}
	d.classifyLastGoEntry()
}

// classifyNpmReport marks the lines with which npm describes itself, around its report of a failed script.
func (d *Document) classifyNpmReport(exitLine int) {
	label := d.lines[exitLine].label
	for _, direction := range [...]int{-1, 1} {
		for index := exitLine; index >= 0 && index < len(d.lines) && (d.lines[index].label == label || d.lines[index].kind == kindBlank); index += direction {
			if l := &d.lines[index]; (l.kind == kindError || l.kind == kindSummary) && label != "" {
				l.kind = kindAdvice
			} else if l.kind == kindExit && l.startsWith("code elifecycle") && index != exitLine {
				break
			}
		}
	}
}

func isPositionLine(text string) bool {
	_, found := parsePosition(text)
	return found
}

// classifyTracebackEnd finds the exception below a Python traceback, whatever its class is named.
func (d *Document) classifyTracebackEnd(start int) {
	end := d.findEnd(start, func(next *line) bool { return next.indent > d.lines[start].indent })
	if end > start+1 && end < len(d.lines) && d.lines[end].kind != kindBlank && d.lines[end].kind != kindOmission && d.lines[end].kind != kindExit {
		d.lines[end].kind = kindException
	}
}

func (d *Document) isDiffStart(index int) bool {
	l := &d.lines[index]
	if l.indent > 0 || index+1 == len(d.lines) {
		return false
	}
	next := d.lines[index+1].text
	return strings.HasPrefix(l.text, "diff -") && hasAnyPrefix(next, "index ", "--- ", "new file", "deleted file", "old mode") ||
		strings.HasPrefix(l.text, "--- ") && strings.HasPrefix(next, "+++ ") && !l.startsWith("--- expected") ||
		strings.HasPrefix(l.text, "Diff in ") && strings.HasSuffix(l.text, ":")
}

// classifyDiff marks the unified diff that starts at a line as quoted text, and returns its end.
func (d *Document) classifyDiff(start int) int {
	end := d.findEnd(start, func(next *line) bool {
		return next.kind != kindOmission && !hasAnyPrefix(next.text, "+ exit ", "+ echo ") &&
			hasAnyPrefix(next.text, "+", "-", " ", "\t", "@@", `\`, "diff -", "index ", "new file", "deleted file", "Diff in ")
	})
	for index := start; index < end; index++ {
		l := &d.lines[index]
		l.kind, l.flags, l.isGoEntry = kindSource, l.flags&Noise|Data, false
	}
	d.lines[start].kind = kindDiff
	return end
}

// classifyLastGoEntry finds the failure of a Go test. Go prints t.Log and t.Error
// alike, so that is the last entry that is not about teardown.
func (d *Document) classifyLastGoEntry() {
	var last *line
	isLastError := false
	for index := range d.lines {
		l := &d.lines[index]
		if !l.isGoEntry || l.flags&Noise != 0 {
			continue
		}
		l.kind = min(l.kind, kindErrorWord)
		if last == nil || !isTeardownMessage(getGoEntryMessage(l)) {
			last, isLastError = l, l.kind == kindErrorWord
		}
	}
	// In a step's output, the entry may be a passed test's.
	if last != nil && (!d.isStep || d.isTest || isLastError) {
		last.kind = kindError
	}
}

func getGoEntryMessage(l *line) string {
	_, message, _ := strings.Cut(l.lower, ": ")
	return message
}
