package trend

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

// runner is a test runner that can skip tests by name.
type runner string

const (
	goTest     runner = "go test"
	ginkgo     runner = "Ginkgo"
	pytest     runner = "pytest"
	playwright runner = "Playwright"
)

// formatArguments joins regular expressions into one argument, because a repeated flag would replace the first.
func (r runner) formatArguments(patterns []string) []string {
	arguments, joined := []string{}, strings.Join(patterns, "|")
	switch {
	case len(patterns) == 0:
	case r == goTest:
		arguments = append(arguments, "-skip", joined)
	case r == ginkgo:
		arguments = append(arguments, "--skip", joined)
	case r == playwright:
		// Without the slashes, Playwright ignores letter case.
		arguments = append(arguments, "--grep-invert", "/"+joined+"/")
	default:
		for _, nodeID := range patterns {
			arguments = append(arguments, "--deselect="+nodeID)
		}
	}
	return arguments
}

// selector is how a runner names a test.
type selector struct {
	runner  runner
	pattern string
	// file is the test's file, if its name gives one.
	file string
	// matches reports whether the pattern selects another test too. No runner can select exactly one.
	matches func(ci.TestID) bool
}

// isSafeArgument reports whether the pattern stays one argument in a file with an argument on each line.
func (s selector) isSafeArgument() bool {
	return !strings.ContainsFunc(s.pattern, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }) &&
		!strings.Contains(s.pattern, redact.Mask) && !strings.Contains(s.pattern, regexp.QuoteMeta(redact.Mask))
}

// newSelector infers the runner from the form of a test's name. The pattern is
// built from the runner's own name, which tests.clean has not rewritten.
func newSelector(f *ci.ObservedFailure) (selector, bool) {
	name := cmp.Or(f.RunnerName, f.Test.Name)
	topLevel, _, _ := strings.Cut(name, "/")
	function, _, _ := strings.Cut(strings.ReplaceAll(name, "@", "["), "[")
	isPython := strings.HasSuffix(f.Source, ".py")
	switch file, _, hasFile := strings.Cut(name, "::"); {
	case hasFile && strings.HasSuffix(file, ".py"):
		return newPytestSelector(f.Test, name), true
	case isPlaywrightTest(f):
		return newPlaywrightSelector(f.Test, name), true
	case isGinkgoSpec(f.Test.Name, f.Source):
		return newGinkgoSelector(f.Test, name), true
	case isGoTest(topLevel) && !isPython:
		return newGoSelector(f.Test, name), true
	case isIdentifier(function) && (isPython || f.Source == "" && strings.HasPrefix(function, "test_")):
		nodeID, ok := buildNodeID(f.Test.Class, name, f.Source)
		return newPytestSelector(f.Test, nodeID), ok
	}
	return selector{}, false
}

func isIdentifier(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isGoTest(name string) bool {
	return isIdentifier(name) && slices.ContainsFunc([]string{"Test", "Example", "Fuzz"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// newGoSelector anchors each level of a name, since go test splits its pattern at
// slashes. It selects the test's subtests, and tests of that name in other packages.
func newGoSelector(test ci.TestID, name string) selector {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	subtestPrefix := test.Name + "/"
	return selector{runner: goTest, pattern: strings.Join(levels, "/"), matches: func(other ci.TestID) bool {
		return other.Name == test.Name || strings.HasPrefix(other.Name, subtestPrefix)
	}}
}

// ginkgoSpecPrefix starts the name of a spec in Ginkgo's reports.
const ginkgoSpecPrefix = "[It] "

// isGinkgoSpec recognises Ginkgo 1's unprefixed names by their Go file, or by a Kubernetes suite's leading tag.
func isGinkgoSpec(name, source string) bool {
	return strings.HasPrefix(name, ginkgoSpecPrefix) || strings.HasPrefix(name, "[sig-") ||
		strings.Contains(name, " ") && strings.HasSuffix(source, ".go") && !strings.HasPrefix(name, "[")
}

// newGinkgoSelector matches the end of what Ginkgo searches: the suite's
// description and the spec's text. Reports append the labels in brackets, and a
// text may end in brackets too, so those are optional.
func newGinkgoSelector(test ci.TestID, name string) selector {
	text, labels := cutLabels(name)
	pattern := " " + regexp.QuoteMeta(text)
	if labels != "" {
		pattern += "(" + regexp.QuoteMeta(labels) + ")?"
	}
	text, labels = cutLabels(test.Name)
	return selector{runner: ginkgo, pattern: pattern + "$", matches: func(other ci.TestID) bool {
		otherText, otherLabels := cutLabels(other.Name)
		otherText = other.Class + " " + otherText
		return strings.HasSuffix(otherText, " "+text) || strings.HasSuffix(otherText, " "+text+labels) ||
			strings.HasSuffix(otherText+otherLabels, " "+text)
	}}
}

func cutLabels(name string) (text, labels string) {
	text = strings.TrimPrefix(name, ginkgoSpecPrefix)
	if index := strings.LastIndex(text, " ["); index > 0 && strings.HasSuffix(text, "]") {
		return text[:index], text[index:]
	}
	return text, ""
}

// newPytestSelector selects every node id that starts with nodeID. It removes the
// "@group" that pytest-xdist appends, so that the argument works without xdist too.
func newPytestSelector(test ci.TestID, nodeID string) selector {
	file, _, _ := strings.Cut(nodeID, "::")
	prefix := trimXdistGroup(test.Name)
	return selector{runner: pytest, pattern: file + trimXdistGroup(nodeID[len(file):]), file: file, matches: func(other ci.TestID) bool {
		return other.Class == test.Class && strings.HasPrefix(other.Name, prefix)
	}}
}

func trimXdistGroup(name string) string {
	if index := strings.LastIndexByte(name, '@'); index > strings.LastIndexByte(name, ']') {
		return name[:index]
	}
	return name
}

// buildNodeID rebuilds a node id from a JUnit class such as "tests.test_cart.TestCart".
func buildNodeID(class, name, source string) (string, bool) {
	parts := strings.Split(class, ".")
	module := slices.Index(parts, strings.TrimSuffix(path.Base(strings.ReplaceAll(source, `\`, "/")), ".py"))
	if module < 0 || module+1 < len(parts) && !isCapitalized(parts[module+1]) {
		// The failure was raised in another file, so only their capitals identify the classes.
		for module = len(parts) - 1; module >= 0 && isCapitalized(parts[module]); {
			module--
		}
	}
	if module < 0 || class == "" || strings.ContainsAny(class, " /:") {
		return "", false
	}
	return strings.Join(slices.Concat([]string{strings.Join(parts[:module+1], "/") + ".py"}, parts[module+1:], []string{name}), "::"), true
}

func isCapitalized(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

// playwrightSeparator joins the titles of a test and its groups in Playwright's reports.
const playwrightSeparator = " › "

func isScriptFile(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, path.Ext(name))
}

// isPlaywrightTest tells Playwright from Jest and Vitest, whose classes are files too.
func isPlaywrightTest(f *ci.ObservedFailure) bool {
	hasPlaywrightText := strings.Contains(f.Excerpt, "Call log:") || strings.Contains(f.Excerpt, f.Test.Class+":") && strings.Contains(f.Excerpt, playwrightSeparator)
	return isScriptFile(f.Test.Class) && (hasPlaywrightText || strings.Contains(f.Test.Class, ".spec.") && !strings.Contains(f.Test.Name, " > "))
}

// newPlaywrightSelector matches the end of what Playwright searches: the project,
// the file and the titles, each followed by its tags. It selects the test in every project.
func newPlaywrightSelector(test ci.TestID, name string) selector {
	const tags = `( @\S+)*`
	file := strings.ReplaceAll(test.Class, `\`, "/")
	titles := strings.ReplaceAll(regexp.QuoteMeta(name), playwrightSeparator, tags+" ")
	pattern := " " + strings.ReplaceAll(regexp.QuoteMeta(file), "/", `[\\/]`) + " " + titles + tags
	text := strings.ReplaceAll(test.Name, playwrightSeparator, " ")
	return selector{runner: playwright, pattern: pattern + "$", file: file, matches: func(other ci.TestID) bool {
		otherText := strings.ReplaceAll(other.Name, playwrightSeparator, " ")
		return other.Class == test.Class && (otherText == text || strings.HasPrefix(otherText, text+" @"))
	}}
}
