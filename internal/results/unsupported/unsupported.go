// Package unsupported recognises result files that no format reads, so that a
// failure in one of them cannot be mistaken for a pass.
package unsupported

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

var (
	resultsFileName = pattern.Lazy(`(?i)(?:^|/)(?:[^/]*(?:results?|ctrf|ginkgo|gotest|cucumber|rspec|mochawesome|test.?(?:report|output))[^/]*|report)\.(?:jsonl?|ndjson)\b[^/]*$`)
	// These members are in the reports of Cucumber, RSpec, GoogleTest, pytest-reportlog, mochawesome and Allure, and in reformatted go test events.
	resultsMember = pattern.Lazy(`"(?:elements|examples|testsuites|\$report_type|fullTitle|statusDetails|test_?[cC]ases)"\s*:|"Action"\s*:\s*"(?:start|run)"`)
	// These elements are in the reports of TestNG, Robot Framework, CTest, Catch2, Boost.Test, CppUnit and Qt Test.
	resultsElement = pattern.Lazy(`^(?:robot|Site|Catch2?(?:TestRun)?|doctest)$|^[\w-]*[Tt]est`)
)

// Detect returns a reader for a file that no format has accepted, or nil if the file holds no results.
func Detect(file string, head []byte) results.FileReader {
	extension, text := results.Extension(file), bytes.TrimLeft(head, " \t\r\n")
	isJSONResults := func() bool { return strings.Contains(extension, "json") && resultsFileName().MatchString(file) }
	switch {
	case len(text) == 0:
		if extension == ".xml" || extension == ".trx" || extension == ".tap" || isJSONResults() {
			return results.Reject("the file is empty; its test results are lost")
		}
	case extension == ".xml" || extension == ".trx":
		return detectXML(head)
	case text[0] == '{' || text[0] == '[':
		if isJSONResults() || strings.Contains(extension, "json") && resultsMember().Match(text[:min(len(text), results.JSONHeadBytes)]) {
			return readJSON
		}
	}
	return nil
}

func detectXML(head []byte) results.FileReader {
	switch root := xmlscan.RootElement(head); {
	case root == "" || bytes.IndexByte(head, 0) >= 0:
		return results.Reject("the file is not valid UTF-8 or UTF-16 XML; any test results in it are lost")
	case strings.EqualFold(root, "html") || root == "Error":
		return results.Reject(fmt.Sprintf("the root element is <%s>, as in a server's error page; any test results are lost", root))
	case resultsElement().MatchString(root):
		return readXML
	}
	return nil
}

// node is an open XML element or JSON container.
type node struct {
	line  int
	names []string
	// failed is set if it has a failed status, and hasFailedChild if a descendant has one.
	failed, hasFailedChild bool
}

// finder reports the innermost nodes that have a failed status.
type finder struct {
	report *results.Report
	open   []node
}

// Real reports nest about ten levels.
const maxDepth = 500

func (f *finder) push(line int) {
	if f.open = append(f.open, node{line: line}); len(f.open) == maxDepth {
		f.report.RecordLoss("line %d: nesting depth exceeds the limit of %d", line, maxDepth)
	}
}

func (f *finder) isDone() bool { return f.report.IsFull() || len(f.report.Problems) > 0 }

// addField records an attribute or a member of the innermost node.
func (f *finder) addField(key, value string) {
	const maxNameLength, maxNameCount = 1024, 8
	top := &f.open[len(f.open)-1]
	switch strings.ToLower(key) {
	case "name", "title", "fulltitle", "fullname", "description", "full_description", "test", "testname", "method":
		if len(value) <= maxNameLength && len(top.names) < maxNameCount {
			top.names = append(top.names, results.CleanName(value))
		}
	case "status", "state", "result", "outcome", "action":
		top.failed = top.failed || slices.Contains([]string{"fail", "failed", "failure", "error", "errored", "broken", "aborted"}, strings.ToLower(value))
	case "success":
		top.failed = top.failed || value == "false"
	case "failure":
		top.failed = top.failed || value != "" && value != "false" && value != "0"
	}
}

func (f *finder) pop() {
	last := len(f.open) - 1
	if last < 0 {
		return
	}
	top := f.open[last]
	if top.failed && !top.hasFailedChild {
		// The status may be on a step or a child of the test, so the ancestors' names are candidates too.
		var names []string
		for _, ancestor := range slices.Backward(f.open[max(0, last-maxAncestorCount):]) {
			names = append(names, ancestor.names...)
		}
		f.report.AddUnreadFailure(results.UnreadFailure{Names: names, Line: top.line})
	}
	if f.open = f.open[:last]; last > 0 && (top.failed || top.hasFailedChild) {
		f.open[last-1].hasFailedChild = true
	}
}

const maxAncestorCount = 3

func readXML(file string, r io.Reader) *results.Report {
	f, xml := &finder{report: &results.Report{File: file}}, xmlscan.New(r)
	for !f.isDone() {
		switch kind, err := xml.Next(); {
		case errors.Is(err, io.EOF) && len(f.open) == 0:
			return f.report
		case err != nil:
			f.report.RecordLoss("line %d: the XML is incomplete (%v); any later test results are lost", xml.Line(), err)
		case kind == xmlscan.End:
			f.pop()
		case kind == xmlscan.Start:
			f.push(xml.Line())
			for name, value := range xml.Attrs() {
				f.addField(string(name), string(value))
			}
			if slices.Contains([]string{"failure", "Failure", "FailedTest", "FatalError", "Error"}, string(xml.Name())) {
				f.addField("status", "failed")
			}
		}
	}
	return f.report
}

func readJSON(file string, r io.Reader) *results.Report {
	f := &finder{report: &results.Report{File: file}}
	return results.WalkJSON(f.report, r, func(w *results.JSONWalker) error { return f.walkValue(w, "") })
}

// walkValue reads the next value, which is the member key of the innermost node unless key is empty.
func (f *finder) walkValue(w *results.JSONWalker, key string) error {
	switch kind := w.PeekKind(); {
	case f.isDone():
	case kind == '[':
		return w.WalkArray(func() error { return f.walkValue(w, "") })
	case kind == '{':
		f.push(w.Line())
		defer f.pop()
		return w.WalkObject(func(name string) error { return f.walkValue(w, name) })
	case kind == '"' && key != "":
		var value string
		err := w.Decode(&value)
		f.addField(key, value)
		return err
	}
	return w.SkipValue()
}
