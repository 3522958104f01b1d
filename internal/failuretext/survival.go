package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// A tool may follow its error with this many lines that are not recognised as hints.
	maxUnknownLinesAfterError = 3
	// Teardown starts at most this many lines below the error that triggered it.
	maxTeardownDistance = 20
	// A package manager reports a failed download at most this many lines above the lookup that fails because of it.
	maxSupportDistance = 40
)

// work measures the output that shows a step continuing.
type work struct {
	// lineCount includes the lines that progressCount counts.
	lineCount, progressCount, commandCount int
}

// showsSurvival reports whether the step evidently continued.
func (w work) showsSurvival() bool {
	return w.progressCount > 0 || w.commandCount > 0 || w.lineCount > maxUnknownLinesAfterError
}

func (w work) subtract(later work) work {
	return work{w.lineCount - later.lineCount, w.progressCount - later.progressCount, w.commandCount - later.commandCount}
}

// add counts one line that is outside any block.
func (w *work) add(l *line) {
	switch {
	case l.flags&(Teardown|Captured|Command) != 0 && l.kind != kindCommand, l.flags&Teardown != 0:
	case l.kind == kindOmission:
		if note := parseOmissionNote(l.body); note.hasContinued {
			w.lineCount, w.progressCount = w.lineCount+note.lineCount, w.progressCount+1
		}
	case l.kind == kindCommand && !shellBookkeeping.Match(l.text):
		w.lineCount, w.commandCount = w.lineCount+1, w.commandCount+1
	case l.kind == kindProgress && !l.startsWith("make") || l.flags&Retried != 0:
		w.lineCount, w.progressCount = w.lineCount+1, w.progressCount+1
	case l.kind == kindPlain && !l.startsWith("make"):
		w.lineCount++
	}
}

// shellBookkeeping is a traced command that a script runs on its way out, whatever failed.
var shellBookkeeping = pattern.New(`^\++ (?:(?:exit|return|local|set|trap|false|true|echo|printf|test|popd|cd|rm|date|jobs|wait|kill|break|touch|export|sleep)\b|\w+=|'?\[|\(\()`)

// flagSurvivedLines measures the work after each line, and flags the output that the step outlived.
func (d *Document) flagSurvivedLines() {
	d.flagLowSeverityLines()
	if !d.isStep {
		return
	}
	d.setFlag(d.findTeardownStart(), len(d.lines), Teardown)
	d.flagFailedReporting()
	var later work
	blocks := d.blocks
	for index := len(d.lines) - 1; index >= 0; index-- {
		for len(blocks) > 0 && blocks[len(blocks)-1].start > index {
			blocks = blocks[:len(blocks)-1]
		}
		l := &d.lines[index]
		if l.kind == kindExit || l.kind == kindAbort {
			l.flags &^= Teardown
		}
		if l.laterWork = later; later.showsSurvival() {
			l.flags |= Outlived
		}
		isInBlock := len(blocks) > 0 && blocks[len(blocks)-1].contains(index)
		if later.commandCount > 0 && (!isInBlock || blocks[len(blocks)-1].kind <= kindError) {
			l.flags |= Superseded
		}
		if !isInBlock || l.flags&Retried != 0 {
			later.add(l)
		}
	}
	d.restoreSupportLines()
}

// flagLowSeverityLines flags warnings and debug output. Without any error, they are
// a test's whole message, or warnings that a tool treats as errors.
func (d *Document) flagLowSeverityLines() {
	hasError := slices.ContainsFunc(d.blocks, func(b block) bool { return b.kind > kindSummary && d.lines[b.head].flags&NonCauseFlags == 0 })
	if !d.isStep {
		// A test's failure may be in any words.
		hasError = hasError || slices.ContainsFunc(d.lines, func(l line) bool { return l.kind == kindPlain && l.flags == 0 })
		if !hasError {
			return
		}
	}
	blocks := d.blocks
	for index := range d.lines {
		for len(blocks) > 0 && blocks[0].end <= index {
			blocks = blocks[1:]
		}
		// Inside an error, such a line is the quoted output of a command.
		switch l := &d.lines[index]; {
		case l.level != levelInfo && l.level != levelWarning, l.kind >= kindExit, len(blocks) > 0 && blocks[0].contains(index):
		case hasError || l.level == levelInfo || l.label == "##[warning]":
			l.flags |= LowSeverity
		default:
			l.flags |= Warning
		}
	}
}

var (
	teardownHeading = pattern.New(`^(?:dump(?:ing)? |gather|clean(?:ing)?[ _-]?up|cleaning|running clean|(?:running )?must-gather|tear(?:ing)? ?down|` +
		`(?:delet|remov|stopp|destroy|shutt|clos|terminat)(?:ing|ed) (?:down |the |all |test |kind |temporary )*` +
		`(?:cluster|namespace|pod|container|resource|server|network|volume|deployment|service|job|secret|director|release|environment|kind|connection|port-forward|down)|` +
		`(?:export|upload|send|sav|collect|publish|report|push|captur)(?:ing|e|ed)? (?:[\w-]+ ){0,2}(?:logs|artifacts|metrics|coverage|results|reports?|diag|debug|state|events|stat))`)
	shellExit         = pattern.New(`^\+ exit [1-9]`)
	teardownFunction  = pattern.New(`^\w*(?:cleanup|teardown|epilogue|on_?exit|on_?err|trap|finali[sz]e|dump|gather|collect)\w*$`)
	inspectionCommand = pattern.New(`^(?:kubectl|oc|kind|docker|docker-compose|helm|minikube) .*\b(?:logs|describe|get|delete|down|must-gather|ps|stop|rm|dump)\b|^cat .*log`)
	cacheStatistics   = screen.Add(`--show-stats`)
	resumedWork       = pattern.New(`^(?:retry|attempt|trying again|creating|installing|building|deploying|starting|running|testing|pulling|verifying|checking|make |go (?:test|build|vet))`)
	// stateClause makes a statement about the product, as "deleted pod is still listed" does.
	stateClause = pattern.New(`\b(?:is|are|was|were|still|stayed|remains?|not|should|must|left|but|did|does|has|had|never|lost|kept|broke)\b|\s[a-z]{3,}ed\b`)
	// phaseResult is the one past tense that a message about teardown has.
	phaseResult = pattern.Lazy(` (?:failed|completed|finished|started|succeeded)\b`)
)

// trimOrnament removes the signs that scripts put before a heading.
func trimOrnament(lower string) string {
	return strings.TrimLeftFunc(strings.TrimPrefix(lower, "##[group]"), func(r rune) bool { return (r < 'a' || r > 'z') && r != '"' })
}

// isTeardownMessage reports whether a test's message, in lower case, is about cleaning up or collecting evidence.
func isTeardownMessage(lower string) bool {
	return teardownHeading.Match(trimOrnament(lower)) && !stateClause.Match(phaseResult().ReplaceAllString(lower, ""))
}

// findTeardownStart returns where the dumps and clean-up that followed the
// failure begin: at a heading just below an error, with no new work after it.
func (d *Document) findTeardownStart() int {
	start := len(d.lines)
	for index := len(d.lines) - 1; index > 0; index-- {
		l := &d.lines[index]
		if l.indent > 0 || l.kind != kindPlain && l.kind != kindProgress && l.kind != kindCommand {
			continue
		}
		switch text := trimOrnament(l.lower); {
		case l.kind == kindCommand && shellExit.Match(l.text):
			// Only the shell's traps run after it.
			start = index
		case l.kind == kindCommand && teardownFunction.Match(text):
			if slices.ContainsFunc(d.lines[max(0, index-maxTeardownDistance):index], func(earlier line) bool { return earlier.kind >= kindSummary }) {
				start = index
			}
		case teardownHeading.Match(text) || inspectionCommand.Match(text) || l.matches(cacheStatistics):
			if d.followsError(index) {
				start = index
			}
		case l.level == levelNone && resumedWork.Match(text):
			return start
		}
	}
	return start
}

func (d *Document) followsError(heading int) bool {
	for index := heading - 1; index >= max(0, heading-maxTeardownDistance); index-- {
		// A traced command says nothing about the one before it.
		if l := &d.lines[index]; !l.isDetail() && (l.indent == 0 || l.kind >= kindExit) && (l.kind != kindCommand || !shellBookkeeping.Match(l.text)) {
			return l.kind >= kindExit && l.flags&Retried == 0
		}
	}
	return false
}

var reportingFailure = screen.Add(`\b(?:upload|send|publish|report|post|push|submit|emit)\w* (?:[\w-]+ ){0,2}(?:metrics?|artifacts|coverage|telemetry|results|reports|logs|stats|statistics)\b|` +
	`\b(?:metrics?|coverage|telemetry) (?:upload|export|push)`)

// flagFailedReporting flags a failed upload of metrics or results as teardown if something
// else failed before it, or if a more specific failure was reported after it.
func (d *Document) flagFailedReporting() {
	var reporting []block
	firstFailure := len(d.lines)
	for _, b := range d.blocks {
		switch head := &d.lines[b.head]; {
		case b.kind != kindExit && b.kind <= kindException && head.matches(reportingFailure):
			reporting = append(reporting, b)
		case head.flags&NonCauseFlags != 0 || b.kind == kindErrorWord:
		case b.kind >= kindDiff && b.kind != kindAbort:
			firstFailure = 0
		default:
			firstFailure = min(firstFailure, b.head)
		}
	}
	for _, b := range reporting {
		if b.head >= firstFailure {
			d.setFlag(b.start, b.end, Teardown)
		}
	}
}

// supports pairs errors with the earlier line that alone says what was being fetched, or why that failed.
var supports = []struct{ effect, cause *pattern.Pattern }{
	{
		pattern.New(`^(?:unable to (?:locate|select) package|package .* has no installation|some index files|the repository |failed to fetch|unsatisfiable constraints|` +
			`could not find a version|no matching distribution|unable to find a match|failed to download metadata)`),
		pattern.New(`^\s*(?:W: Failed to fetch|W: GPG error:|Err:\d+ |WARNING: (?:Retrying \(Retry\(total=0,|(?:fetching|Ignoring|updating and opening) \S*http)|Could not fetch URL)`),
	},
	// The GitLab runner ends a failed transfer with this error, whatever the server answered.
	{pattern.New(`^invalid argument\b`), pattern.New(`^WARNING: (?:Up|Down)loading artifacts .*coordinator`)},
	{pattern.New(`^(?:curl: \(\d+\)|\d{3}: |wget: |gzip: stdin)`), pattern.New(`^(?:--\d{4}-\d\d-\d\d \S+--|\W*(?:Downloading|Fetching)|[+$]+ .*\b(?:curl|wget)) .*https?://`)},
}

// findSupport returns the line that an error depends on, or -1.
func (d *Document) findSupport(b block) int {
	for _, pair := range supports {
		if b.kind > kindError || !pair.effect.Match(d.lines[b.head].lower) {
			continue
		}
		for index := b.start - 1; index >= max(0, b.start-maxSupportDistance); index-- {
			if l := &d.lines[index]; pair.cause.Match(l.text) || pair.cause.Match(l.label+": "+l.body) {
				return index
			}
		}
	}
	return -1
}

// restoreSupportLines makes the lines that a final error depends on count as a part of its cause.
func (d *Document) restoreSupportLines() {
	for _, b := range slices.Backward(d.blocks) {
		if d.lines[b.head].flags&Outlived != 0 {
			return
		}
		if start := d.findSupport(b); start >= 0 {
			for index, end := start, d.findEnd(start, func(next *line) bool { return next.indent > 0 }); index < min(end, b.start); index++ {
				d.lines[index].flags &^= Outlived | Superseded | LowSeverity | Warning | Retried
			}
		}
	}
}
