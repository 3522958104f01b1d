package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Assertion is one failed check, or an exception that only a bug raises.
type Assertion struct {
	// Line is the index of its first line.
	Line int
	// Text is all of its lines.
	Text string
	// IsWrongValue is set unless it reports a symptom, or only that a call returned an error.
	IsWrongValue bool

	end int
	// expectedValue is the value that it compared with, if it says.
	expectedValue string
	// isObserved is set if it may quote an error that occurred.
	isObserved         bool
	isProgrammingError bool
	// gotUnavailable is set if it got a 502, 503 or 504 in place of another status.
	gotUnavailable bool
}

const expectationVerb = `[ \t]*(?i:expected|wanted|want|should(?: have)?) `

var (
	// expectationPatterns find what a check expected, as their first group, the most exact first.
	expectationPatterns = newScreenedPatterns(
		// Gomega and AssertJ.
		`(?s)^[ \t]*((?:not )?to (?:be|equal|contain|match|have|succeed|start|end|consist|satisfy)\b.*)`,
		// Labelled values.
		`^[\s#E-]*(?i:expected|wanted|want|regex|right)(?: [a-z]+){0,2} *:\s*(.*)`,
		// Every line of a diff is on one side or the other.
		`(?s)(?:^[ \t]*@@ |\(-want|\(-got|- Expected)(.*)`,
		`does not contain (.*)`,
		`\bassert (['"].*?['"]) (?:not )?in `,
		`Failed asserting that .* (?:contains|matches|equals|is identical to) (.*)`,
		`AssertionError: (['"].*?['"]) not found in `,
		// Either of two strings may be the expected one.
		`(?:\bassert|AssertionError:) (b?['"].* [=!]= .*)`,
		`(?:\bassert|AssertionError:) .* [=!]= (.*)`,
		`\b[Ee]xpected .* to ((?:deeply )?(?:equal|include|contain|match|throw|be|have)\b.*)`,
		`\b(?i:expected|expecting|wanted|want)\b(.*?)\b(?:but|got|received|actual)\b`,
		`(?:\b(?i:got)\b.*|[,;] )\b(?:expected|wanted|want)\b(.*)`,
		`(?:^|: )`+expectationVerb+`([^,;\n]*)`,
	)
	// messageExpectation finds what a check's message expects, beside the values that it compared.
	messageExpectation = pattern.New(`(?:^E?|: )` + expectationVerb + `(.*?)(?:[,;]|\b(?:but|got)\b|$)`)

	errorText = pattern.New(`error|fail|timeout|timed out|deadline|refused|reset|\beof\b|cancel|unavailable|denied|exception|` +
		`invalid|not found|cannot|could not|unable|unreachable|no such|forbidden|too many|\b(429|50[0-4])\b`)
	noError = pattern.New(`^\W*((to )?(be|get|have|see|return) )?(no |not |nil\b|<nil>|none\b|null\b|undefined\b|succe)|^to succeed|success\b`)
	// errorCheck is a check that only passes an error on, whose cause may be printed elsewhere.
	errorCheck = screen.Add(`unexpected error|expected nil|expected success|no error|to be nil|to succeed|have occurred|` +
		`returncode|exit[ _]?(code|status)`)
	// absenceCheck is a check that an error or a call did not occur as expected.
	absenceCheck = screen.Add(`did not (?:raise|throw)|nothing was raised|no exception was thrown|\w(?:error|exception) not raised|error is expected but got nil|` +
		`missing expected (?:exception|rejection)|expected an error|to have been called|expected call not found|wanted but not invoked|missing call\(s\)|unexpected (?:method )?call\b`)
	// collectionCheck is a check on a list or map, whose items may quote any error.
	collectionCheck = pattern.New(`^\s*<(\[\]|map\[)|\bassert [\[{(]|where \d+ = len\(|should have \d+ item|to have length|(received|actual) *(array|object)?: *[\[{]`)
	gotValue        = pattern.New(`\bgot \S+, (?:want|expected) `)
	gatewayStatus   = pattern.New(`\b50[234]\b`)
	// expectedCount is a number that is neither a successful exit status nor a successful HTTP status.
	expectedCount = pattern.New(`\A\W*((to )?(equal|be)\s+)?(<?int\d*>?[:(] ?)?([1-9]\d?|[13-9]\d\d|\d{4,})\b[^\w\n]*$`)
	pollTimeout   = pattern.New(`timed out after|never satisfied`)
)

// Contains reports whether the line with this index is a part of the assertion.
func (a *Assertion) Contains(index int) bool { return a.Line <= index && index < a.end }

// FindExpected returns the parts of the assertion's text that the test expected. It is empty if the text does not say.
func (a *Assertion) FindExpected() string {
	parts := []string{a.expectedValue}
	if messageExpectation.Match(a.Text) {
		for _, match := range messageExpectation.Regexp().FindAllStringSubmatch(a.Text, -1) {
			if !noError.Match(pattern.LowerASCII(match[1])) {
				parts = append(parts, match[1])
			}
		}
	}
	return strings.Join(parts, "\n")
}

// FindObserved returns the part of the assertion's text that may quote an error that occurred.
func (a *Assertion) FindObserved() string {
	if !a.isObserved {
		return ""
	}
	observed := removeQuotedInputs(a.Text)
	if lower := pattern.LowerASCII(a.Text); a.IsWrongValue || !errorCheck.Match(lower) && !pollTimeout.Match(lower) {
		observed = removeProse(observed)
	}
	// What precedes the value that it got names the case.
	if bounds := gotValue.Find(observed); bounds != nil && a.expectedValue != "" {
		return observed[bounds[0]:]
	}
	return observed
}

// addAssertion interprets the assertion on the lines from start to end.
func (d *Document) addAssertion(start, end int) {
	text := d.joinLines(start, end, 0)
	lower, candidates := pattern.LowerASCII(text), d.getCandidates(start, end)
	a := Assertion{Line: start, Text: text, end: end, isObserved: true, isProgrammingError: programmingError.MatchIf(candidates, lower)}
	expected, actual := "", lower
	for _, p := range expectationPatterns {
		if match := p.FindSubmatchIndexIf(candidates, text); match != nil {
			a.expectedValue, expected, actual = text[match[2]:match[3]], lower[match[2]:match[3]], lower[:match[2]]+lower[match[3]:]
			break
		}
	}
	firstExpectedLine, _, _ := strings.Cut(expected, "\n")
	switch {
	case a.isProgrammingError, absenceCheck.MatchIf(candidates, lower):
		// No outage causes these, whatever error they name.
		a.IsWrongValue, a.isObserved = true, false
	case noError.Match(firstExpectedLine):
		a.expectedValue, actual = "", lower
	case errorText.Match(expected) && !errorCheck.MatchIf(candidates, expected):
		d.setFlag(start, end, Compared)
		a.IsWrongValue = true
	case expectedCount.Match(expected) && !pollTimeout.Match(actual) && !errorCheck.MatchIf(candidates, lower):
		// A wrong count is not an error, whatever the message beside it names.
		a.IsWrongValue, a.isObserved = true, false
	}
	if !a.IsWrongValue {
		a.gotUnavailable = a.expectedValue != "" && gatewayStatus.Match(actual)
		a.IsWrongValue = !a.gotUnavailable && !showsAnySymptom(candidates, removeQuotedInputs(actual)) && !errorCheck.MatchIf(candidates, lower)
	}
	if a.IsWrongValue && collectionCheck.Match(lower) {
		d.setFlag(start, end, Data)
	}
	d.Assertions = append(d.Assertions, a)
}
