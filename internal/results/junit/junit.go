// Package junit reads JUnit XML, in the dialects that test runners write.
package junit

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

// Format describes JUnit XML.
func Format() results.Format { return results.Format{Detect: detect} }

func detect(file string, head []byte) results.FileReader {
	named := results.Extension(file) == ".xml"
	if !named && !bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), []byte("<")) {
		return nil
	}
	root := xmlscan.RootElement(head)
	if root == "testsuites" || root == "testsuite" || named && bytes.Contains(head, []byte("<testsuite")) && bytes.Contains(head, []byte("<testcase")) {
		return newReader(findDeclaredEncoding(head))
	}
	return nil
}

var xmlDeclaration = pattern.Lazy(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

func findDeclaredEncoding(head []byte) string {
	if match := xmlDeclaration().FindSubmatch(head); match != nil {
		return strings.ToLower(string(match[1]))
	}
	return ""
}

// newReader returns a reader of JUnit in the declared encoding. A file whose
// declaration is readable as ASCII has been converted from UTF-16 already.
func newReader(label string) results.FileReader {
	return func(file string, r io.Reader) *results.Report {
		if encoding, err := htmlindex.Get(label); err == nil && !strings.HasPrefix(label, "utf") && !strings.Contains(label, "ascii") {
			r = encoding.NewDecoder().Reader(r)
		}
		return read(file, r)
	}
}
