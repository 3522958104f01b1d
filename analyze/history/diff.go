package history

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
)

// diff indexes the files that a PR changes.
type diff struct {
	byBaseName map[string][]string
	// testFiles holds the files that are named like tests, by base name with and without the extension.
	testFiles map[string]string
	// isDocumentationOnly is set if the PR changes files, and none of them is code or configuration.
	isDocumentationOnly bool
}

func newDiff(files []string) diff {
	d := diff{byBaseName: map[string][]string{}, testFiles: map[string]string{}, isDocumentationOnly: len(files) > 0}
	for _, file := range files {
		name := path.Base(file)
		d.byBaseName[name] = append(d.byBaseName[name], file)
		stem := strings.TrimSuffix(name, path.Ext(name))
		if lower := strings.ToLower(stem); strings.Contains(lower, "test") || strings.Contains(lower, "spec") || strings.HasSuffix(stem, "IT") {
			d.testFiles[name], d.testFiles[stem] = file, file
		}
		d.isDocumentationOnly = d.isDocumentationOnly && slices.Contains([]string{".md", ".rst", ".adoc", ".png", ".svg", ".jpg"}, path.Ext(name))
	}
	return d
}

// DiffMatch is how a set of changed files relates to a failure.
type DiffMatch struct {
	// TestFile holds the test, and StackFile is in its stack trace. Either may be empty.
	TestFile, StackFile string
	IsDocumentationOnly bool
}

// MatchDiff returns the changed files that failure refers to.
func MatchDiff(files []string, failure *ci.ObservedFailure) DiffMatch {
	d := newDiff(files)
	return DiffMatch{d.findTestFile(failure), d.findStackFile(failure), d.isDocumentationOnly}
}

// findFile returns the changed file that a path from a trace refers to, or "".
// Either path may have directories that the other lacks.
func (d diff) findFile(tracePath string) string {
	tracePath = "/" + strings.TrimLeft(strings.ReplaceAll(tracePath, `\`, "/"), "./")
	for _, file := range d.byBaseName[path.Base(tracePath)] {
		if strings.HasSuffix(tracePath, "/"+file) || strings.HasSuffix("/"+file, tracePath) {
			return file
		}
	}
	return ""
}

// findTestFile returns the changed file that holds the failure's test, or "".
// Runners name that file in many ways, and an ambiguous name counts as changed.
func (d diff) findTestFile(failure *ci.ObservedFailure) string {
	if len(d.byBaseName) == 0 {
		return ""
	}
	if file := d.findFile(failure.Source); file != "" {
		return file
	}
	// A class is a file's path, or a module or type that is named after its file.
	for word := range strings.FieldsFuncSeq(failure.Test.Class, isFileNameDelimiter) {
		for _, name := range append(strings.Split(word, "."), word) {
			if file := d.testFiles[name]; file != "" && name != "test" && name != "tests" && name != "spec" {
				return file
			}
		}
	}
	for word := range strings.FieldsFuncSeq(failure.Test.Name, isFileNameDelimiter) {
		if file := d.testFiles[word]; file != "" && path.Base(file) == word {
			return file
		}
	}
	return ""
}

// findStackFile returns the changed file of the innermost frame that has one, or "".
func (d diff) findStackFile(failure *ci.ObservedFailure) string {
	if len(d.byBaseName) == 0 {
		return ""
	}
	for _, frame := range failuretext.Parse(failure.Excerpt).Frames() {
		if file := d.findFile(frame.File); file != "" {
			return file
		}
	}
	return ""
}

func isFileNameDelimiter(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
}
