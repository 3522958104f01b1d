package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

// classify returns the kind of a line, from the line alone. Structure decides before vocabulary.
func (l *line) classify(h header) kind {
	switch cilog.GetRole(l.text) {
	case cilog.StepExit, cilog.JobExit:
		return kindExit
	case cilog.StepAbort:
		return kindAbort
	case cilog.Framing:
		return kindStatistics
	}
	switch {
	case l.isRaised:
		return kindException
	case isOmissionNote(l.body):
		return kindOmission
	case l.isRuler():
		return kindStatistics
	case l.isCommand():
		return kindCommand
	case isFrame(l.body):
		return kindFrame
	case l.isCodeFrame():
		return kindSource
	}
	if found, isKnown := l.classifyDiagnostic(); isKnown {
		return found
	}
	switch {
	case l.isPassedTest():
		return kindProgress
	case l.level == levelWarning:
		return kindWarning
	case l.isFailedTest():
		return kindFailedTest
	case l.isException() && l.level != levelInfo:
		return kindException
	case l.isAdvice():
		return kindAdvice
	case l.isStatistic():
		return kindStatistics
	}
	return l.classifyByWords(h)
}

var errorPrefixes = newAffixList("❌", "✖", "×", "! ", "curl: (", "CMake Error", "[!]", "*** ", "!!")

var innerErrorLabel = screen.Add(`: error[ :]|: fatal error| FATAL: `)

func (l *line) classifyByWords(h header) kind {
	reportsError := l.words.has(failureWord|reasonWord) || l.level == levelError || l.isAnnotated
	switch {
	case l.isExit():
		return kindExit
	case reportsError && (l.level != levelInfo || !h.hasTime) && l.isSummary():
		return kindSummary
	case l.level == levelInfo:
		if strings.HasSuffix(l.lower, " skipped") || l.startsWith("total time", "finished at", "final memory", "reactor summary") {
			return kindStatistics
		}
		return kindProgress
	case l.level == levelError && h.hasTime && !l.isAnnotated:
		return kindErrorWord
	case l.level == levelError, l.isAnnotated, l.words.has(leadingFailure), errorPrefixes.matchesStart(l.body),
		l.words.has(failureWord) && !h.hasTime && l.matchesCase(innerErrorLabel):
		return kindError
	case reportsError && (l.hasToolPrefix() || l.words&(failureWord|reasonWord) == failureWord|reasonWord && !h.hasTime):
		return kindError
	case l.isActivity() && !l.words.has(reasonWord) && !strings.Contains(l.lower, "failed"):
		return kindProgress
	case reportsError:
		return kindErrorWord
	case l.words.has(successWord):
		return kindProgress
	case strings.HasPrefix(l.text, "#") && h.length > 0:
		// BuildKit reports on its other steps while one fails.
		return kindStatistics
	}
	return kindPlain
}

var curlMeter = screen.Add(`--:--:--`)

// isRuler reports whether the line has no letter, as a ruler, a progress meter or an empty log entry.
func (l *line) isRuler() bool {
	return !l.words.has(^wordSet(0)) && !strings.ContainsFunc(l.lower, func(r rune) bool { return 'a' <= r && r <= 'z' || r > 0x2FFF || r > 0x7F && r < 0x2000 }) ||
		l.matches(curlMeter) || strings.HasPrefix(l.body, "% Total") || strings.HasPrefix(l.body, "Dload  Upload")
}

var taskCommand = pattern.New(`^(?:> (?:@[\w.-]+/)?[\w.-]+@\d\S* \S|Step \d+/\d+ : |STEP \d+(?:/\d+)?: [A-Z]{3,} |[\w.-]+(?::| run-test:| runtests:) commands\[\d+\]|#\d+ \[[^\]]*\] RUN )`)

var toxCommand = screen.Add(`commands\[`)

func (l *line) isCommand() bool {
	switch l.text[0] {
	case '+':
		rest := strings.TrimLeft(l.text, "+")
		// A diff's added line has no space, or more than one.
		return len(rest) > 1 && rest[0] == ' ' && rest[1] != ' ' && !strings.HasPrefix(l.text, "+++ b/")
	case '$':
		return strings.HasPrefix(l.text, "$ ")
	case 'R':
		// Actions heads a step with "Run" and its command. Advice to run one quotes it.
		return strings.HasPrefix(l.text, "Run ") && !strings.ContainsAny(l.text[:min(len(l.text), len("Run '"))], "'\"`") && !l.words.has(adviceWord|failureWord)
	case '[', '#':
		if hasAnyPrefix(l.text, "[command]", "##[command]", "##[group]Run ", "#!/") {
			return true
		}
	}
	return l.indent == 0 && (hasAnyPrefix(l.text, "> ", "Step ", "STEP ") || l.text[0] == '#' && len(l.text) > 1 && isDigit(l.text[1]) || l.matches(toxCommand)) && taskCommand.Match(l.text)
}

// isCodeFrame recognises a numbered line of source or its carets, as compilers and Jest print them.
func (l *line) isCodeFrame() bool {
	rest := l.body[countLeading(l.body, func(c byte) bool { return isDigit(c) || c == ' ' || c == '>' }):]
	return hasAnyPrefix(rest, "| ", "│ ") && len(rest) < len(l.body) && !hasAnyPrefix(rest, "| ERROR", "| WARNING") || rest == "|" ||
		l.indent > 0 && strings.HasPrefix(l.body, "| ") && strings.ContainsAny(l.body, "^~")
}

var (
	lintCode = pattern.New(`^\[?[A-Z]{1,4}\d{3,4}\b`)
	// lintRow is a problem below its file's name, as ESLint, stylelint, yamllint and PHP_CodeSniffer print it.
	lintRow = pattern.New(`^(?:\d+:\d+ +(?:error|Error:|✖) |\d+ \| ERROR +\|)`)
	// environmentError is what a compiler or linter reports at a source position although the source is not at fault.
	environmentError = screen.Add(`https?://\S+/@v/|no space left|cannot allocate|out of memory|killed|input/output error|stream error|econnreset|etimedout|eai_again`)
)

// classifyDiagnostic classifies a line that starts with a source position.
func (l *line) classifyDiagnostic() (found kind, isKnown bool) {
	if isDigit(l.body[0]) && lintRow.Match(l.body) {
		return kindDiagnostic, true
	}
	p, isPosition := parsePosition(strings.TrimPrefix(strings.TrimPrefix(l.body, "vet: "), "# "))
	if !isPosition {
		return 0, false
	}
	message := strings.TrimLeft(p.rest, ":- ")
	lower := l.lower[len(l.lower)-len(message):]
	word, _, _ := strings.Cut(lower, " ")
	isLabelled := hasAnyPrefix(lower, "error", "fatal error", "syntax error", "parse error")
	switch {
	case strings.HasSuffix(p.File, ".go") && !p.hasColumn && (strings.HasSuffix(p.File, "_test.go") || l.indent > 0):
		// testify follows an empty entry with its own layout.
		l.isGoEntry = message != ""
		return kindFrame, !l.isGoEntry
	case l.level == levelWarning, strings.HasSuffix(strings.TrimSuffix(word, ":"), "warning"):
		l.level = levelWarning
		return kindWarning, true
	case hasAnyPrefix(lower, "note:", "info:", "help:", "remark:", "required from", "required by", "in "):
		return kindAdvice, true
	case !isLabelled && !lintCode.Match(message) && l.level != levelError && !l.isAnnotated && (!p.hasColumn || !hasAnyPrefix(p.rest, ": ", " lint/")):
		return 0, false
	case showsAnySymptom(l.candidates, lower) && strings.Contains(lower, "://") || environmentError.MatchIf(l.candidates, lower):
		return kindError, true
	}
	return kindDiagnostic, true
}

var passedTestPrefixes = newAffixList("✓", "✔", "√", "ok ", "ok\t", "PASS", "--- PASS", "--- SKIP", "=== RUN", "=== CONT", "=== PAUSE", "=== NAME", "[       OK ]", "[ RUN      ]", "STEP:")

var passedTestSuffixes = newAffixList(" PASSED", " SKIPPED", " STARTED", "... ok", "Passed", "Skipped", " PASS")

var passedTestInfix = screen.Add(` PASSED `)

func (l *line) isPassedTest() bool {
	return passedTestPrefixes.matchesStart(l.body) || passedTestSuffixes.matchesEnd(l.body) || l.matchesCase(passedTestInfix)
}

var failedTestLine = screen.Add(`^(?:\d+/\d+ Test +#\d+: .*\*\*\*(?:Failed|Exception|Timeout)|\d+ - \S+ \((?:Failed|Timeout|SEGFAULT|Subprocess aborted)\)|#? *Failed test |` +
	`(?:FAIL|FAILED|FAILURE)(?::| +[^\s(!-])|\S+ +FAIL:? )|<<< (?:FAILURE|ERROR)!|\*\*\* FAILED \*\*\*|\.\.\. ?(?:Failed|FAILED|FAIL|ERROR)\b|\S FAILED(?: +\[ *\d+%\]| \(\S+\))?$`)

var failedTestPrefixes = newAffixList("--- FAIL", "not ok ", "✕ ", "✗ ", "✘ ", "[-] ", "FAIL in (", "ERROR in (", "Failure → ", "[  FAILED  ]", "[FAIL]", "[Fail]", "rspec ./")

func (l *line) isFailedTest() bool {
	if failedTestPrefixes.matchesStart(l.body) || strings.HasPrefix(l.body, "● ") && l.body != "● Console" {
		return true
	}
	if l.body == "" {
		return false
	}
	// Dart, EUnit, GoogleTest and ExUnit.
	if hasAnySuffix(l.body, " [E]", "*failed*", ": Failure") || isDigit(l.body[0]) && strings.HasPrefix(strings.TrimLeft(l.body, "0123456789"), ") test ") {
		return true
	}
	if l.label == "ERROR" && strings.HasPrefix(l.body, "test") && strings.Contains(l.body, " (") {
		return true // unittest
	}
	return l.words.has(contentWord) && !l.words.has(exitWord|testFailureCount) && l.matchesCase(failedTestLine) && !goPackageResult.Match(l.body) &&
		(l.words.has(failureWord) || strings.Contains(l.body, "Failed")) && !hasAnyPrefix(l.body, "> Task ", "BUILD FAIL", "FAILURE: Build", "FAIL\t", "FAILED: ", ":")
}

var goPackageResult = pattern.New(`^FAIL\s+\S+\s+(?:[\d.]+s$|\[\w+ failed\])`)

var exceptionPrefixes = newAffixList("panic: ", "fatal error: ", "[FAILED]", "[PANICKED]", "[TIMEDOUT]", "fail [", "Caused by:", "thrown: ", "WARNING: DATA RACE", "** (",
	"Exception in thread ", "Unhandled exception", "Uncaught ", "PHP Fatal error", "Fatal error: ", "FATAL ERROR:", "Exception: ", "terminate called", "KeyboardInterrupt")

var crashReport = screen.Add(` panicked at |Segmentation fault|==ERROR: `)

func (l *line) isException() bool {
	if exceptionPrefixes.matchesStart(l.body) {
		return true
	}
	if l.words.has(failureWord|reasonWord) && l.matchesCase(crashReport) {
		return true
	}
	// "KeyError: 'a'", "Error [ERR_X]: a" and Ruby's "a.rb:1:in 'f': text (NameError)".
	name := l.body[:countLeading(l.body, func(character byte) bool { return isWordByte(character) || character == '.' || character == '$' })]
	rest := l.body[len(name):]
	for strings.HasPrefix(rest, "::") {
		name = rest[len("::") : len("::")+countLeading(rest[len("::"):], isWordByte)]
		rest = rest[len("::")+len(name):]
	}
	return IsExceptionType(name) && (rest == "" || hasAnyPrefix(rest, ":", " [", " at ")) || name == "Error" && strings.HasPrefix(rest, " [") ||
		hasAnySuffix(l.body, "Error)", "Exception)") && strings.Contains(l.body, ":in ")
}

var advice = pattern.New(`^(?:\W*(?:see|check|visit|refer to|read|consult|try|use|run|re-?run|you (?:can|may|might)|to (?:see|get|fix|debug|learn|view|reproduce)|for (?:more|further|help)|get more help)\b|` +
	`(?:\[help \d\]|hint:|tip:|help:|note:|= note|= help|\* try:|usage:|after correcting|mvn <\w+> -rf|a complete log|this is (?:probably|most likely) not|make sure you have|` +
	`if (?:you|your|this|the problem)|tell the author|there is likely additional|deprecated gradle|during handling of|the above exception|node\.js v\d))`)

func (l *line) isAdvice() bool {
	if l.isAnnotated || l.words.has(reasonWord) && !l.startsWith("hint:", "note:", "help:", "[help") {
		return false
	}
	switch firstWord := l.lower[:countLeading(l.lower, isWordByte)]; firstWord {
	case "check", "read", "run", "use", "try":
		// These also start the names of tests and of failed operations.
		if !l.words.has(adviceWord) && !strings.Contains(l.lower, " --") {
			return false
		}
	case "", "see", "visit", "refer", "consult", "re", "rerun", "you", "to", "for", "get", "hint", "tip", "help", "note", "usage", "after", "mvn", "a", "this", "make",
		"if", "tell", "there", "deprecated", "during", "the", "node":
	default:
		return false
	}
	return advice.Match(l.lower)
}

var timingPrefixes = newAffixList("total time", "time:", "duration", "elapsed")

var gradleTaskCount = screen.Add(` actionable task`)

// isStatistic recognises zero counts, timings, and a table's row of a label and a number.
func (l *line) isStatistic() bool {
	if l.words.has(zeroCount) && !l.words.has(failureWord|reasonWord) || timingPrefixes.matchesStart(l.lower) || l.matches(gradleTaskCount) {
		return true
	}
	if l.indent > 0 && hasAnySuffix(l.body, ": true,", ": false,", ": undefined,", ": null,") {
		return true // a field of an error object
	}
	label := l.body[:len(l.body)-countTrailing(l.body, func(c byte) bool { return isDigit(c) || c == '.' || c == '%' })]
	return len(label) < len(l.body) && hasAnySuffix(label, "   ", "\t") && !strings.Contains(strings.TrimSpace(label), "  ") && l.level != levelError
}

var (
	exitStatus = pattern.New(`(?:exit(?:ed|ing)?(?: with)?(?: (?:error|non-zero))?(?: (?:exit )?(?:status|code|value))?|(?:returned|failed with|with)(?: a)?(?: non-zero)?(?: exit| error)? (?:status|code|value)|exitcode)` +
		`:? ?['"(]?-?[1-9]\d*(?:\W*$|\. |\)|\s+\(| in )|\b[1-9]\d* exit (?:code|status)\W*$`)
	wrapperExit = pattern.New(`^(?:g?make(?:\[\d+\])?: (?:\*\*\* .*error \d+|target .* not remade)|code (?:elifecycle|\d+$)|errno \d+$|elifecycle|\[elifecycle\]|failed at the \S+ \S+ script|` +
		`(?:ninja: build stopped|compilation terminated|task: failed to run task)|(?:failed to build: )?(?:failed to solve: )?(?:executor failed running|process ".*did not complete))`)
)

// npmScriptFailure is npm's description of the script that failed.
var npmScriptFailure = pattern.New(`^(?:\S+@\S* [\w:.-]+: \x60|(?:path|command|workspace|location|in workspace:|at location:|lifecycle script) |\S+debug(?:-\d)?\.log$)`)

var wrapperPrefixes = newAffixList("make", "gmake", "code ", "errno ", "elifecycle", "[elifecycle", "failed ", "ninja", "compilation", "task:", "process ", "executor ")

// isExit reports whether the line says only that a process failed.
func (l *line) isExit() bool {
	if wrapperPrefixes.matchesStart(l.lower) && wrapperExit.Match(l.lower) {
		return !strings.HasSuffix(l.lower, "(ignored)")
	}
	if !l.words.has(exitWord | failureWord) {
		return false
	}
	// A wrapper may put its tag before the status, and advice after it.
	sentence, _, _ := strings.Cut(l.lower, ". ")
	if _, rest, found := strings.Cut(sentence, "] "); found && sentence[0] == '[' {
		sentence = rest
	}
	// "Got" makes a check only together with an expected value.
	sentence = strings.TrimPrefix(sentence, "got ")
	words := l.words
	if len(sentence) < len(l.lower) && !words.has(reasonWord) {
		words = scanWords(sentence)
	}
	return !words.has(contentWord|zeroCount) && (words.has(exitWord) || words.has(failureWord) && strings.Contains(sentence, " code ")) && !strings.HasSuffix(sentence, " 0")
}

var (
	buildSummary = screen.Add(`there are test failures|there were failing tests|execution failed for task|: commands failed|: fail code `)
	statusWord   = screen.Add(`exit| code| status`)
)

// isSummary reports whether an error line only counts failures, or names what failed without a reason.
func (l *line) isSummary() bool {
	switch {
	case l.isGoEntry:
		return false
	case strings.HasPrefix(l.label, "npm") && npmScriptFailure.Match(l.lower):
		return true
	case l.words.has(reasonWord):
		return l.words.has(testFailureCount) && (l.words.has(successWord) || strings.Contains(l.lower, " tests"))
	case l.words.has(errorCount | testFailureCount):
		return true
	case !l.words.has(contentWord):
		// A bare label, such as "Error:" or "FATAL ERROR:", introduces the lines below it.
		return !strings.HasSuffix(l.body, ":") && l.body != ""
	}
	return l.startsWith("> task ", "failure: build", "could not compile", "fail\t", "failed tasks", "the following tests failed") ||
		hasAnySuffix(l.lower, " failed", " failed!", " failed.") && !strings.Contains(strings.TrimPrefix(l.lower, "runtimeerror: "), ": ") || goPackageResult.Match(l.body) ||
		l.matches(buildSummary) || l.matches(statusWord) && exitStatus.Match(l.lower)
}

// hasToolPrefix recognises the Unix convention "program: message".
func (l *line) hasToolPrefix() bool {
	name, _, found := strings.Cut(l.body, ": ")
	return found && l.indent == 0 && !strings.ContainsAny(name, " \"") && !l.isGoEntry
}

var resultVerbs = newAffixList("exit", "abort", "stopp", "terminat", "expect", "receiv", "requir", "want", "missing", "nothing", "something", "during", "need", "tried",
	"fail", "giving", "caused", "detected", "searched", "following", "assuming", "returned", "called", "encountered", "raised")

// isActivity reports whether the line starts with a verb that announces work, or with a progress counter.
func (l *line) isActivity() bool {
	text := strings.TrimLeft(l.lower, "-=>*#: ")
	if strings.HasPrefix(text, "[") {
		counter, _, _ := strings.Cut(text[1:], "]")
		return strings.ContainsAny(counter, "/%") && strings.Trim(counter, "0123456789/% ") == ""
	}
	word := text[:countLeading(text, isWordByte)]
	const shortestVerb = len("using")
	return len(word) >= shortestVerb && hasAnySuffix(word, "ing", "ed") && !strings.HasPrefix(text[len(word):], ":") && !resultVerbs.matchesStart(word)
}
