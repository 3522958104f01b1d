package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// This many lines of a Gomega failure may be above "Expected".
	maxDescriptionLines = 4
	// More failed checks than this only repeat each other, and each costs several regular expressions.
	maxAssertions = 200
)

var (
	// failedCheck is a line that reports a wrong value by itself.
	failedCheck = screen.Add(`assertion(failed)?error|minitest::assertion|comparisonfailure|assertion .{0,40}failed|failed asserting|^assert |^(error: )?expect\(|` +
		`\b(expected|expecting|wanted|want)\b.*\b(but|got|received|actual)\b|\bgot\b.*\b(expected|wanted|want)\b|` +
		`[,;] want(ed)? |_test\.go:\d+: (expected|wanted|want) |_test\.go:\d+: .*(should|mismatch|wrong|incorrect|not equal|, expected )`)
	// programmingError is an exception, or a race, that no outage causes.
	programmingError = screen.Add(`\b(key|index|attribute|name|zerodivision|unboundlocal|reference)error: |(nullpointer|nullreference|classcast)exception|nomethoderror|no enum constant|race detected during|\b(syntax|indentation)error: (invalid|unterminated|unmatched|unexpected indent)|^(warning: )?data race|` +
		`typeerror: .*(argument|operand|not callable|not a function|not subscriptable|not iterable|cannot read)`)
	valueLabel    = pattern.New(`^[#\s-]*(expected|wanted|want|actual|got|received|but|left|right)( [a-z]+){0,2} *:`)
	diffHeader    = pattern.New(`^@@ -\d|^- expected`)
	cmpDiffHeader = screen.Add(`\(-want|\(-got`)
)

// findAssertions finds the extent of each failed check, in each runner's layout.
func (d *Document) findAssertions() {
	for index := 0; index < len(d.lines); {
		start, end := d.findAssertionAt(index)
		if end > start {
			if len(d.Assertions) == maxAssertions {
				d.Assertions = slices.Delete(d.Assertions, maxAssertions/2, maxAssertions/2+1)
			}
			d.addAssertion(start, end)
		}
		index = max(end, index+1)
	}
}

func (l *line) isFailedCheck() bool {
	return (l.matches(failedCheck) || l.matches(programmingError) || l.matches(absenceCheck)) &&
		(l.words.has(checkWord) || l.isGoEntry || l.kind == kindException || containsAny(l.lower, "error", "exception", "data race", "race detected", " call"))
}

// findAssertionAt returns the lines of the assertion that a line opens. If it
// opens none, the range is empty and is where the search continues.
func (d *Document) findAssertionAt(index int) (start, end int) {
	l := &d.lines[index]
	isDeeper := func(next *line) bool { return next.indent > l.indent }
	extend := func(belongs func(*line) bool) int {
		return d.findEnd(index, func(next *line) bool { return next.flags&Source == 0 && belongs(next) })
	}
	switch {
	case l.kind == kindBlank || l.flags&^TargetFlags != 0 || l.startsWith("at ") || l.kind == kindDiagnostic || l.kind == kindCommand || l.kind == kindAdvice && d.isStep:
	case l.isRaised:
		end = extend(func(next *line) bool { return next.isRaised })
		if slices.ContainsFunc(d.lines[index:end], func(raised line) bool { return raised.isFailedCheck() }) {
			return index, end
		}
		return end, end
	case d.lastRaised >= 0 && !d.isStep:
		// What is outside pytest's "E" lines repeats them, often truncated.
	case d.isStep && (l.level == levelInfo || l.level == levelWarning || l.isPassedTest()) && !l.startsWith("data race"):
	case l.startsWith("error trace:") || strings.HasPrefix(l.trimmed(), "Error:  ") && strings.Contains(l.trimmed(), "\t"):
		return index, extend(func(next *line) bool {
			return next.indent >= l.indent && next.indent > 0 && !next.startsWith("error trace:", "--- fail") &&
				(isDeeper(next) || hasAnyPrefix(next.trimmed(), "Error:", "Test:", "Messages:"))
		})
	case hasAnySuffix(l.body, "Expected", "Expected error:") || l.startsWith("expecting") && strings.HasSuffix(l.lower, ":"):
		return d.findDescriptionStart(index), extend(func(next *line) bool { return isDeeper(next) || next.startsWith("to ", "not to ", "but ") })
	case l.startsWith("@@", "- ") && diffHeader.Match(l.lower) || l.matches(cmpDiffHeader):
		return index, extend(func(next *line) bool { return next.indent > 0 || hasAnyPrefix(next.text, "+", "-", "@@") })
	case l.isValueLabel():
		if end = extend(func(next *line) bool { return isDeeper(next) || next.isValueLabel() }); end > index+1 || l.startsWith("expected", "want") {
			return index, end
		}
	case l.isFailedCheck():
		return index, extend(func(next *line) bool {
			return isDeeper(next) && !next.startsWith("at ") || next.startsWith("assert ", "expecting", "to ") || next.isValueLabel()
		})
	}
	return index, index
}

func (l *line) isValueLabel() bool {
	return (l.words.has(checkWord) || l.startsWith("but", "left", "right")) && valueLabel.Match(l.lower)
}

// findDescriptionStart returns the line on which the Gomega failure at index begins.
func (d *Document) findDescriptionStart(index int) int {
	first := max(index-maxDescriptionLines, 0)
	if count := len(d.Assertions); count > 0 {
		first = max(first, d.Assertions[count-1].end)
	}
	for start := index; start >= first; start-- {
		if l := &d.lines[start]; l.startsWith("[failed]", "fail [") || strings.Contains(l.lower, "timed out after") {
			return start
		}
	}
	return index
}
