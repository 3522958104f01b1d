// Package redact masks credentials in text that is about to be shown or stored.
// It preserves the line count, so citations stay valid, and ordinary error
// text, so signatures still match the result.
//
// The detectors are independent, and the union of their matches is masked:
// values of credential names (names.go, pairs.go), command arguments
// (commands.go), URLs (urls.go), self-identifying tokens (tokens.go), multi-line
// structures (blocks.go, pem.go, secretdata.go) and the values of environment
// variables (environment.go). Each also runs on the text with its escape
// sequences decoded (decode.go).
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mask replaces a credential.
const Mask = "[REDACTED]"

const (
	// HiddenLineCount is how many lines Window needs above those that it returns,
	// to see the name that a value on the first returned line belongs to.
	HiddenLineCount = 4
	// shownLineCount is the maximum number of preceding lines that Window returns.
	shownLineCount = 3
	// maxPasses bounds the work on one text. Masking one credential can put
	// another next to its name; real text reaches a fixed point in two passes.
	maxPasses = 8
)

// Redactor masks credentials by their form and context, and also the values of
// secret environment variables. A nil Redactor knows no environment variables.
// It is safe for concurrent use.
type Redactor struct {
	secrets []knownSecret
}

// Text is Redactor.Text without environment variables.
func Text(text string) string { return (*Redactor)(nil).Text(text) }

// Lines is Redactor.Lines without environment variables.
func Lines(lines []string) []string { return (*Redactor)(nil).Lines(lines) }

// Text returns text with every credential replaced by Mask. It is idempotent.
func (r *Redactor) Text(text string) string {
	if text == "" {
		return text
	}
	for range maxPasses {
		masked := maskSpans(text, r.scan(text, 0).spans)
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

// Lines redacts consecutive lines as one text. It does not modify lines, and
// returns that slice if nothing is masked. An element may hold several lines.
func (r *Redactor) Lines(lines []string) []string {
	joined := strings.Join(lines, "\n")
	masked := r.Text(joined)
	if masked == joined {
		return lines
	}
	parts := strings.Split(masked, "\n")
	result := make([]string, len(lines))
	for i, line := range lines {
		count := strings.Count(line, "\n") + 1
		result[i], parts = strings.Join(parts[:count], "\n"), parts[count:]
	}
	return result
}

// Window redacts a cited text together with the lines before and after it. It
// returns at most the last three lines of before; see HiddenLineCount. It omits
// those inside a YAML block whose header is out of view, which may be a Secret's.
func Window(before []string, text string, after []string) (shownBefore []string, shownText string, shownAfter []string) {
	lines, index := Lines(slices.Concat(before, []string{text}, after)), len(before)
	return lines[max(countOrphanLines(before), index-shownLineCount):index:index], lines[index], lines[index+1:]
}

// span is the byte range [start, end) of a text.
type span struct{ start, end int }

// maskSpans replaces the union of spans, line by line. It sorts spans.
func maskSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, s := range mergeSpans(spans) {
		out.WriteString(text[copied:s.start])
		for line := range strings.Lines(text[s.start:s.end]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, Mask, 1)
			}
			out.WriteString(line)
		}
		copied = s.end
	}
	out.WriteString(text[copied:])
	return out.String()
}

// mergeSpans sorts spans in place and joins those that overlap or touch.
func mergeSpans(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
