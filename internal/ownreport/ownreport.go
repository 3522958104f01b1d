// Package ownreport recognises the files that flakesift writes, so that they
// are not read as a job's results and may be replaced by a later run.
package ownreport

import (
	"bytes"
	"slices"
)

// HeadSize is the number of bytes that Matches needs.
const HeadSize = 512

// MarkdownMarker is the first line of a Markdown file.
const MarkdownMarker = "<!-- flakesift report -->\n"

// signature is the start of a format, and a substring of its first HeadSize bytes.
type signature struct{ prefix, substring string }

var signatures = []signature{
	{"<?xml ", `<testsuites name="flakesift`},
	{"{\n  \"schema\": 1,\n  \"", ""},
	{"[\n  {\n    \"job\": ", "\n    \"failure\": {\n      \"test\": "},
	{"<!doctype html>\n", `<meta name="generator" content="flakesift">`},
	{MarkdownMarker, ""},
}

// Matches reports whether a file that starts with head is a flakesift report.
func Matches(head []byte) bool {
	head = head[:min(len(head), HeadSize)]
	return slices.ContainsFunc(signatures, func(s signature) bool {
		return bytes.HasPrefix(head, []byte(s.prefix)) && bytes.Contains(head, []byte(s.substring))
	})
}
