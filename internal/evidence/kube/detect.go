// Package kube reads Kubernetes dumps: events, container states and resources.
//
// A structured file is read by the Reader that Detect returns. TableReader reads
// what kubectl printed into a log. Input is UTF-8 without a byte order mark.
package kube

import (
	"bytes"
	"io"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// Output receives what is read from one file.
type Output struct {
	File string
	// Emit is called for each record, which may be reused once Emit returns.
	Emit func(*ci.Record)
	// Inventory, if not nil, collects the file's objects.
	Inventory *Inventory
}

// Reader streams the records of a structured file. For a damaged file it emits
// what is readable, and its error names the line. Text around the documents of a
// dump is emitted as log records.
type Reader func(r io.Reader, out Output) error

// formats are tried in order.
var formats = []struct {
	matches func(head []byte) bool
	read    Reader
}{
	{isEventPage, readEventPage},
	{isCopiedPage, readCopiedPage},
	{isFlatYAML, readFlatYAML},
	{yamlSyntax.isDump, readYAML},
	{jsonSyntax.isDump, readJSON},
}

// Detect returns the reader for a file that starts with head, or nil if it is
// not a structured evidence file.
func Detect(head []byte) Reader {
	head = stripColors(head)
	for _, format := range formats {
		if format.matches(head) {
			return format.read
		}
	}
	return nil
}

// IsManifest reports whether head holds Kubernetes resources and nothing else.
// Such a file is not a log: the errors that it quotes did not occur.
func IsManifest(head []byte) bool {
	head = bytes.TrimLeft(stripColors(head), "\r\n")
	return yamlSyntax.starts(head) && yamlSyntax.isPure(head) || jsonSyntax.starts(head) && jsonSyntax.isPure(head)
}

// stripColors returns a plain copy of what "yq -C" or "jq -C" coloured. Their
// output has colors from the start, so most colored job logs are not copied.
func stripColors(head []byte) []byte {
	if bytes.IndexByte(head[:min(len(head), lookaheadBytes)], escape) < 0 {
		return head
	}
	return cilog.StripColors(bytes.Clone(head))
}

// syntax recognises Kubernetes resources in one notation.
type syntax struct {
	starts func(text []byte) bool // text begins with a resource
	isPure func(text []byte) bool // text holds nothing but documents
}

var (
	yamlSyntax = syntax{startsYAML, isPureYAML}
	jsonSyntax = syntax{startsJSON, isPureJSON}
)

// isDump reports whether head is a dump of events or live resources.
// Below a title the rest must be pure, or it is a log that prints a resource.
func (s syntax) isDump(head []byte) bool {
	at := findAfterTitle(head, s.starts)
	if at < 0 {
		return false
	}
	// A dump that was pasted from Markdown ends with its fence.
	dump, _, _ := bytes.Cut(head[at:], []byte("\n```"))
	if len(bytes.TrimSpace(head[:at])) > 0 && !s.isPure(dump) {
		return false
	}
	// The one stream of "cluster-info dump" opens with the nodes.
	for _, hint := range []string{"involvedObject", "regarding", "Pod\n", "Pod\r", `Pod"`, "PodList", "EventList", `NodeList"`} {
		if bytes.Contains(head, []byte(hint)) {
			return true
		}
	}
	// Only the API server sets a creation time, so this excludes manifests.
	return lex.ContainsOneOf(dump, `creationTimestamp: "2`, "creationTimestamp: 2", "creationTimestamp: '2", `"creationTimestamp": "2`, `"creationTimestamp":"2`) && s.isPure(dump)
}

// maxTitleLines leaves room for a heading, an echoed command and blank lines.
const maxTitleLines = 8

// findAfterTitle returns the offset of the first of head's opening lines at which
// starts holds, or -1.
func findAfterTitle(head []byte, starts func(text []byte) bool) int {
	rest := head
	for range maxTitleLines + 1 {
		if len(rest) == 0 {
			break
		}
		if starts(rest) {
			return len(head) - len(rest)
		}
		_, rest, _ = bytes.Cut(rest, newline)
	}
	return -1
}

var newline = []byte{'\n'}
