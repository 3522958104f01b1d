package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// maxCauseLines bounds the lines of a cause, so that a dump of state does not outweigh the message above it.
	maxCauseLines = 12
	// maxBlockCauseLines holds an error's first line and the expected and actual values of Gomega or testify.
	maxBlockCauseLines = 7
	// A generic error with more later output than this may not be what ended the step.
	maxLinesAfterStatedCause = 6
	// A generic error is not explained away by fewer lines of later output than this.
	minLinesToSurviveError = 12
)

// CauseType names the structure of a primary cause. Rules test it as `type`.
type CauseType string

// The types of cause.
const (
	// SourceDiagnostic is a compiler's or linter's error in the repository's own source.
	SourceDiagnostic CauseType = "diagnostic"
	// SourceDiff is a diff that ended a step, as a formatter or a check of generated files prints.
	SourceDiff CauseType = "diff"
	// ScriptBug is an uncaught programming error or failed assertion in a script, outside any test.
	ScriptBug CauseType = "bug"
)

// Cause is the part of a text that says why it failed.
type Cause struct {
	// Lines are in source order, without framing or indentation.
	Lines []string
	// Primary is the index in Lines of the line that matters most, or -1.
	Primary int
	// IsStated is false if Lines are only the last output before an exit, which any failure might share.
	IsStated bool
}

// Cause returns the lines of the primary cause, of the exceptions that are chained to it, and of the independent causes.
func (d *Document) Cause() Cause {
	indexes, head := d.findCauseLines()
	cause := Cause{Primary: slices.Index(indexes, head)}
	for _, index := range indexes {
		cause.Lines = append(cause.Lines, d.lines[index].trimmed())
	}
	if d.primary < 0 {
		cause.IsStated = !d.isStep && len(indexes) > 0
	} else {
		b := d.blocks[d.primary]
		cause.IsStated = b.kind > kindError || d.lines[head].flags&(Superseded|Retried) == 0 && d.lines[head].laterWork.lineCount <= maxLinesAfterStatedCause
	}
	return cause
}

// findCauseLines returns the indexes of the cause's lines, and that of the primary line or -1.
func (d *Document) findCauseLines() (indexes []int, head int) {
	if d.primary < 0 {
		return d.findPlainLines()
	}
	primary := d.blocks[d.primary]
	for index, b := range d.blocks {
		isRelated := !d.isStep && d.scoreBlock(b) == d.scoreBlock(primary) || b.kind >= kindException && (b.isChained || index+1 < len(d.blocks) && d.blocks[index+1].isChained) &&
			d.lines[b.head].laterWork == d.lines[primary.head].laterWork && d.lines[b.head].flags&NonCauseFlags == 0
		if index == d.primary || isRelated || d.isStep && d.isIndependent(b, primary.head) {
			indexes = append(indexes, d.findMessageLines(b, maxBlockCauseLines)...)
		}
	}
	if excess := len(indexes) - maxCauseLines; excess > 0 {
		// The primary lines stay, with the last ones, since a chain of exceptions ends with its root.
		start := min(slices.Index(indexes, primary.head), len(indexes)-maxCauseLines)
		indexes = slices.Concat(indexes[start:start+maxCauseLines/2], indexes[len(indexes)-maxCauseLines/2:])
	}
	return indexes, primary.head
}

// findMessageLines returns the lines of a block that are not trace, source or hints: up to limit after each head or "Caused by".
func (d *Document) findMessageLines(b block, limit int) []int {
	indexes, remaining := []int{b.head}, limit-1
	for index := b.head + 1; index < b.end; index++ {
		switch l := &d.lines[index]; {
		case l.startsWith("caused by") && len(indexes) < 2*limit:
			indexes, remaining = append(indexes, index), limit/2
		case l.kind == kindFrame, l.body == "{":
			// Gomega dumps the error's fields after its text.
			remaining = 0
		case remaining > 0 && l.body != "" && !l.isTitle() && (!l.isDetail() || b.kind == kindDiff || b.kind == kindAssertion && l.kind != kindSource):
			indexes, remaining = append(indexes, index), remaining-1
		}
	}
	return indexes
}

// findPlainLines returns what stands for the cause in a text without an error:
// the start of a test's message, or the end of a step's output.
func (d *Document) findPlainLines() (indexes []int, head int) {
	for _, accept := range []func(*line) bool{
		func(l *line) bool {
			return (l.kind == kindPlain || d.isStep && (l.kind == kindProgress || l.kind == kindWarning)) && l.flags&(Title|Source|Teardown) == 0
		},
		func(l *line) bool {
			return l.kind != kindOmission && l.kind != kindExit && !l.isDetail() && l.flags&Title == 0
		},
		// With no message, Ginkgo's last step is all that says where a spec stopped.
		func(l *line) bool { return l.startsWith("step:") },
		func(l *line) bool {
			return (l.kind == kindExit || l.body != "" && len(d.lines) == 1) && l.flags&Title == 0 && cilog.GetRole(l.text) == cilog.Output
		},
	} {
		for index := range d.lines {
			if accept(&d.lines[index]) {
				indexes = append(indexes, index)
			}
		}
		switch {
		case len(indexes) == 0:
		case d.isStep || d.lines[indexes[0]].flags&Title != 0:
			return indexes[len(indexes)-1:], indexes[len(indexes)-1]
		default:
			return indexes[:min(len(indexes), maxCauseLines)], indexes[0]
		}
	}
	return nil, -1
}

// CauseType returns the type of a step's primary cause and the index of its line. The type is empty for most causes.
func (d *Document) CauseType() (CauseType, int) {
	if d.primary < 0 || !d.isStep {
		return "", 0
	}
	b := d.blocks[d.primary]
	head := &d.lines[b.head]
	switch {
	case head.flags&NonCauseFlags != 0 || head.laterWork.commandCount > 0:
	case b.kind == kindDiagnostic && !d.isInDependency(b):
		return SourceDiagnostic, b.head
	case head.flags&Outlived != 0 && !d.endsProcess(b):
	case b.kind == kindDiff:
		return SourceDiff, b.head
	case (head.matches(programmingError) || b.head > b.start && head.startsWith("assertionerror: ")) && !slices.ContainsFunc(d.blocks, d.isTestResult):
		return ScriptBug, b.head
	}
	return "", 0
}

// endsProcess reports whether an exit line comes right after a block, or after one line that continues its message.
func (d *Document) endsProcess(b block) bool {
	return slices.ContainsFunc(d.lines[b.end:min(len(d.lines), b.end+2)], func(l line) bool { return l.kind == kindExit })
}

// isInDependency reports whether a diagnostic's position, on its first or second line, is outside the repository.
func (d *Document) isInDependency(b block) bool {
	return slices.ContainsFunc(d.lines[b.head:min(b.end, b.head+2)], func(l line) bool {
		frame, _, found := parseFrame(&l)
		return found && isDependencyFile(frame.File)
	})
}

func (d *Document) isTestResult(b block) bool {
	head := &d.lines[b.head]
	return b.kind == kindFailedTest || head.isRaised || head.words.has(testFailureCount) || head.startsWith("data race")
}

func (d *Document) isSourceDefect(b block) bool {
	return (b.kind == kindDiagnostic || b.kind == kindDiff) && d.lines[b.head].flags&(NonCauseFlags&^Teardown) == 0
}

// FindOtherCause returns the first line of a cause that is independent of the
// error on matchedLine, and whose text isExplained does not accept.
func (d *Document) FindOtherCause(matchedLine int, isExplained func(text string) bool) (int, bool) {
	for _, b := range d.blocks {
		// Callers weigh each assertion by its expected and observed values.
		if b.kind != kindAssertion && d.isIndependent(b, matchedLine) && !isExplained(d.joinLines(b.start, b.end, 0)) {
			return b.head, true
		}
	}
	// make says this when a target has failed, so an error below it belongs to another target.
	if index := slices.IndexFunc(d.lines[:matchedLine], func(l line) bool { return strings.Contains(l.body, "*** Waiting for unfinished jobs") }); index >= 0 {
		return index, true
	}
	index := slices.IndexFunc(d.lines, func(l line) bool { return l.kind == kindOmission && parseOmissionNote(l.body).hasErrors })
	return index, index >= 0
}

// isIndependent reports whether a block is a cause of its own, and not a
// consequence of the error on the given line or something that was survived.
func (d *Document) isIndependent(b block, errorLine int) bool {
	head, reference := &d.lines[b.head], &d.lines[errorLine]
	if b.contains(errorLine) || head.flags&(Noise|Retried|Captured|Statistic|Source) != 0 {
		return false
	}
	switch b.kind {
	case kindDiagnostic, kindDiff:
		return b.kind == kindDiagnostic || head.flags&(Outlived|Teardown) == 0
	case kindFailedTest:
		return d.isStep && !d.isTest || head.flags&Title == 0 && b.start > errorLine
	case kindAbort:
		return reference.kind != kindAbort
	case kindSummary:
		return d.isStep && !d.isTest && head.words.has(testFailureCount) && head.flags&Superseded == 0
	case kindExit:
		return false
	}
	between := head.laterWork.subtract(reference.laterWork)
	switch {
	case head.flags&Teardown != 0:
		return false
	case b.kind == kindAssertion:
		return between.commandCount == 0
	case b.start > errorLine:
		return b.kind >= kindError && !b.isChained && !d.passesErrorOn(b)
	case !d.isStep || b.kind == kindErrorWord:
		// A test logs the errors that it survives.
		return false
	case d.isFollowedByExit(b, errorLine):
		return true
	case !between.showsSurvival():
		return b.kind == kindError && !d.passesErrorOn(b)
	}
	return between.lineCount < minLinesToSurviveError && reference.kind != kindAbort
}

// isFollowedByExit reports whether a process exited right after a block, before limit, and its output is not repeated later.
func (d *Document) isFollowedByExit(b block, limit int) bool {
	head := &d.lines[b.head]
	for index := b.end; index < limit && d.lines[index].laterWork == head.laterWork; index++ {
		if d.lines[index].kind == kindExit {
			return !slices.ContainsFunc(d.lines[index:], func(later line) bool { return later.body == head.body })
		}
	}
	return false
}

// consequence is the wording of an error that a failed download or call leaves behind.
var consequence = pattern.New(`no such file|not found|end of file|\beof\b|hung up|not recoverable|child (returned|died)|giving up|gave up|no matching distribution|` +
	`has no installation|unsatisfiable|cancel|interrupt|no valid|bytes of body|unexpected disconnect|invalid index-pack|^invalid argument$|some index files|nothing to|exit (code|status)`)

// passesErrorOn reports whether a block says that an operation failed, and gives no reason of its own.
func (d *Document) passesErrorOn(b block) bool {
	head := &d.lines[b.head]
	if head.isGoEntry {
		message := getGoEntryMessage(head)
		words := scanWords(message)
		return words.has(failureWord) && !words.has(contentWord) || showsAnySymptom(head.candidates, message) || strings.Contains(message, "exit ")
	}
	if b.kind == kindException && !strings.Contains(head.body, " ") {
		return true
	}
	return head.words.has(failureWord|exitWord) || !head.words.has(contentWord) || consequence.Match(head.lower) || head.showsSymptom()
}
