package failuretext

import (
	"slices"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

var (
	testActivity  = pattern.New(`(?i)test|suite|e2e|spec|ginkgo|jest|mocha|cypress|playwright|conformance|integration|surefire|failsafe|coverage`)
	otherActivity = pattern.New(`(?i)lint|\bscan|scan\b|\bvet\b|audit|vuln|upload|publish|\bfmt\b`)
	// teardownActivity gathers evidence or removes what the job created.
	teardownActivity = pattern.New(`(?i)dump|gather|collect(?:or|ing)? (?:\w+ )?(?:logs|diag|debug|nodes|state)|clean(?:ing)?[ _-]?up|tear(?:ing)?[ _-]?down|\b(?:delete|destroy|describe|logs)\b`)
)

// NamesTests reports whether the name of a step or a task says that it runs tests.
func NamesTests(name string) bool { return testActivity.Match(name) }

// NamesOtherCheck reports whether the name of a step or a task says that it lints, scans or publishes.
func NamesOtherCheck(name string) bool { return otherActivity.Match(name) }

// IsTeardownFailure reports whether a step with this name and message failed in
// gathering evidence or cleaning up, and shows no defect of the source or a test.
func IsTeardownFailure(name, message string) bool {
	d := ParseWithOptions(message, Options{IsStep: true})
	return (teardownActivity.Match(name) || teardownActivity.Match(d.PrimaryLine())) && len(d.Assertions) == 0 &&
		!slices.ContainsFunc(d.blocks, func(b block) bool { return d.isSourceDefect(b) || d.isTestResult(b) || b.kind == kindAbort })
}

// HasCauseBesidesTests reports whether the output that followed a test run holds
// a failure that is neither a report of the failed tests nor a part of their teardown.
func HasCauseBesidesTests(output []cilog.Line) bool {
	// The tests' failure precedes the output, and is what teardown follows.
	d := parseStep(append([]cilog.Line{{Text: "FAIL"}}, output...))
	return slices.ContainsFunc(d.blocks, func(b block) bool {
		head := &d.lines[b.head]
		switch {
		case head.flags&(Noise|Retried|Captured|Statistic|Teardown) != 0 || cilog.GetRole(head.text) != cilog.Output:
			return false
		case b.kind == kindDiagnostic:
			return true
		case head.flags&Outlived != 0:
			return false
		case b.kind == kindExit || b.kind == kindSummary:
			return NamesOtherCheck(head.body) && head.label == ""
		}
		return b.kind >= kindError && b.kind != kindFailedTest && (NamesOtherCheck(head.body) || !NamesTests(d.joinLines(b.start, b.end, 0)))
	})
}

// FindDefects returns the lines of a step's output that report a defect which no
// outage causes: a diagnostic, a diff, a programming error or a wrong value.
func (s Summary) FindDefects() []string {
	var defects []string
	d := s.document
	for _, b := range d.blocks {
		head := &d.lines[b.head]
		isFinal := head.flags&NonCauseFlags == 0 && (head.flags&Outlived == 0 || d.endsProcess(b))
		isWrongValue := b.kind == kindAssertion && slices.ContainsFunc(d.Assertions, func(a Assertion) bool { return a.IsWrongValue && b.contains(a.Line) })
		if len(defects) < maxDefects && (b.kind == kindDiagnostic && d.isSourceDefect(b) || isFinal && (b.kind == kindDiff || isWrongValue)) {
			defects = append(defects, head.body)
		}
	}
	return defects
}

// maxDefects bounds the lines that callers compare with each failed test's message.
const maxDefects = 20

// FindDiagnostic returns the index of the first unindented diagnostic in output
// that isKnown does not accept, or -1. It is much cheaper than parsing the output.
func FindDiagnostic(output []cilog.Line, isKnown func(text string) bool) int {
	return slices.IndexFunc(output, func(candidate cilog.Line) bool {
		text, _ := cilog.CutAnnotation(candidate.Text)
		p, found := parsePosition(text)
		return found && text[0] != '\t' && text[0] != ' ' && !isDependencyFile(p.File) && classifyLine(candidate.Text) == kindDiagnostic && !isKnown(text)
	})
}
