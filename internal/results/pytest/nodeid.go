package pytest

import (
	"cmp"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// SuiteName is the name of pytest's suite in every format.
const SuiteName = "pytest"

// newTest returns the test with the given node id, under the class and name that
// pytest's JUnit gives it. A node that is a whole file could not be collected.
func newTest(nodeID string) ci.Test { return new(nodeIDParser).parse(results.CleanName(nodeID)) }

// nodeIDParser gives consecutive tests of one scope, such as "tests/test_cart.py::TestCart", one string as their class.
type nodeIDParser struct{ scope, class string }

// parse is newTest for a node id that is clean. The test shares its memory.
func (p *nodeIDParser) parse(nodeID string) ci.Test {
	test := ci.Test{RunnerName: TrimXdistGroup(nodeID)}
	nodeID = test.RunnerName
	path, _, _ := strings.Cut(nodeID, "[")
	parameters := nodeID[len(path):]
	if strings.IndexByte(path, '(') >= 0 {
		path = strings.ReplaceAll(path, "::()", "")
		nodeID = path + parameters
	}
	nameStart := 0
	for _, rest, found := strings.Cut(path, "::"); found; _, rest, found = strings.Cut(rest, "::") {
		nameStart = len(path) - len(rest)
	}
	if nameStart == 0 {
		test.Class, test.Name = SuiteName, cmp.Or(getModuleName(path)+parameters, results.Unnamed)
		return test
	}
	if scope := path[:nameStart-len("::")]; scope != p.scope {
		file, _, _ := strings.Cut(scope, "::")
		p.scope, p.class = scope, getModuleName(file)+strings.ReplaceAll(scope[len(file):], "::", ".")
	}
	test.Class, test.Name = cmp.Or(p.class, SuiteName), cmp.Or(nodeID[nameStart:], results.Unnamed)
	return test
}

func getModuleName(file string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."), `\`, ".")
}

// BuildNodeID returns the node id of a JUnit case, or "" if its class is not in file, as when the test is inherited.
func BuildNodeID(file string, id ci.TestID) string {
	classes, found := strings.CutPrefix(id.Class+".", getModuleName(file)+".")
	if !found {
		return ""
	}
	return file + "::" + strings.ReplaceAll(classes, ".", "::") + id.Name
}

// TrimXdistGroup removes the "@group" that --dist=loadgroup appends to a name.
func TrimXdistGroup(name string) string {
	if strings.IndexByte(name, '@') < 0 {
		return name
	}
	if index := strings.LastIndexByte(name, '@'); index > max(0, strings.LastIndexByte(name, ']'), strings.LastIndex(name, "::")) {
		return name[:index]
	}
	return name
}

// ExtendsName reports whether name is original with more text in its parameters,
// as a hook that rewrites node ids produces.
func ExtendsName(name, original string) bool {
	function, parameters, _ := strings.Cut(name, "[")
	originalFunction, originalParameters, _ := strings.Cut(original, "[")
	if function != originalFunction {
		return false
	}
	// The parameters are joined by hyphens, and only whole ones may match.
	parameters, originalParameters = strings.TrimSuffix(parameters, "]"), strings.TrimSuffix(originalParameters, "]")
	return originalParameters == "" || strings.Contains("-"+parameters+"-", "-"+originalParameters+"-")
}

// getTitle returns the header of a test's section: its node id without the file.
func getTitle(nodeID string) string {
	path, parameters, hasParameters := strings.Cut(TrimXdistGroup(nodeID), "[")
	if _, name, isTest := strings.Cut(path, "::"); isTest {
		path = strings.ReplaceAll(strings.ReplaceAll(name, "()::", ""), "::", ".")
	}
	if hasParameters {
		return path + "[" + parameters
	}
	return path
}

// normalizeTitle removes what a header adds to its test's name: the tag of a doctest, or a subtest's message and parameters.
func normalizeTitle(title string) string {
	title = strings.TrimPrefix(title, "[doctest] ")
	if name, rest := cutName(title); strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "(") {
		return name
	}
	return title
}

// cutNodeID splits off the node id that begins text. In the summary, it may be a whole file, or an item of a non-Python file.
func cutNodeID(text string, inSummary bool) (nodeID, rest string) {
	word, _, _ := strings.Cut(text, " ")
	path, _, _ := strings.Cut(word, "[")
	file, _, isTest := strings.Cut(path, "::")
	isPython := strings.HasSuffix(file, ".py")
	isNodeID := isPython && isTest || inSummary && (isPython || isTest)
	if !isNodeID || hasCodeSyntax(file) {
		return "", text
	}
	return cutName(text)
}

// hasCodeSyntax reports whether file is rather an argument or an expression that holds a file's name.
func hasCodeSyntax(file string) bool {
	for _, character := range []byte(file) {
		if character <= '=' && (character == '"' || character == '\'' || character == '=' || character == '(') {
			return true
		}
	}
	return false
}

// cutName splits text at the first space after any parameters, which may hold spaces and brackets.
func cutName(text string) (name, rest string) {
	word, rest, _ := strings.Cut(text, " ")
	start := strings.IndexByte(word, '[')
	if start < 0 {
		return word, strings.TrimLeft(rest, " ")
	}
	end, depth := 0, 0
	for i := start; i < len(text); i++ {
		if text[i] == '[' {
			depth++
		} else if text[i] == ']' {
			depth--
			closes := i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '@'
			if closes && (end == 0 || depth == 0) {
				end = i + 1
			}
			if closes && depth <= 0 {
				break
			}
		}
	}
	if end == 0 {
		return text, ""
	}
	group, rest, _ := strings.Cut(text[end:], " ")
	return text[:end+len(group)], strings.TrimLeft(rest, " ")
}
