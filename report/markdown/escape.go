package markdown

import (
	"html"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/report/escape"
)

// GitHub finds mentions, references and bare URLs after it has undone Markdown's
// escapes, and bots read the raw text. Only a character in between stops them.
const (
	zeroWidthSpace       = "\u200b"
	zeroWidthSpaceEntity = "&#8203;"
)

var (
	reference = pattern.Lazy(`(?i)@\b|#\d|gh-\d|://|www\.|\B:[a-z0-9_+-]+:`)
	// markup leaves out an underscore within a word, which is literal.
	markup     = pattern.Lazy("[\\\\`*\\[\\]<>&|~$]|\\b_+|_+\\b")
	blockStart = pattern.Lazy(`^(?:[-+=#/]|\d+[.)](?: |$))`)
)

// breakReferences inserts a zero-width space into everything that GitHub would turn into a link, a notification or an emoji.
func breakReferences(s string) string {
	// Matches can overlap, as in ":x://", so one pass may uncover another.
	for range 2 {
		s = reference().ReplaceAllStringFunc(s, func(m string) string { return m[:1] + zeroWidthSpace + m[1:] })
	}
	return s
}

// escapeText returns one line of Markdown that shows s as it is, in a paragraph, a list
// or a table cell: no markup, link, mention, issue reference or bot command.
func escapeText(s string) string {
	s = markup().ReplaceAllStringFunc(breakReferences(escape.Line(s, 0)), func(m string) string {
		if m == "<" {
			return "&lt;"
		}
		return strings.Repeat(`\`+m[:1], len(m))
	})
	if blockStart().MatchString(s) || strings.HasPrefix(s, "@") {
		s = zeroWidthSpace + s
	}
	return strings.ReplaceAll(s, zeroWidthSpace, zeroWidthSpaceEntity)
}

// newCodeSpan returns a Markdown code span that shows s on one line. It is empty if s is.
func newCodeSpan(s string) string {
	if s = escape.Line(s, 0); s == "" {
		return ""
	}
	delimiter := newDelimiter(s, 1)
	if len(delimiter) > 1 {
		s = " " + s + " "
	}
	return delimiter + s + delimiter
}

// newCellCodeSpan is newCodeSpan for a table cell, which a "|" would end even inside a span.
func newCellCodeSpan(s string) string {
	return strings.NewReplacer(`\|`, `\`+zeroWidthSpace+`\|`, "|", `\|`).Replace(newCodeSpan(s))
}

// newFence returns a fenced code block, ending in a line break, that s cannot close and
// in which no line is a command to a bot. language is trusted.
func newFence(language, s string) string {
	s = escape.MapLines(strings.Trim(escape.Terminal(s), "\n"), func(text string) string {
		word, _, _ := strings.Cut(text, " ")
		// A path is not a command, and must stay unchanged for copying.
		if strings.HasPrefix(word, "/") && strings.Count(word, "/") == 1 || strings.HasPrefix(word, "@") {
			return zeroWidthSpace + text
		}
		return text
	})
	delimiter := newDelimiter(s, 3)
	return delimiter + language + "\n" + s + "\n" + delimiter + "\n"
}

// newDelimiter returns a run of backticks that is longer than any in s.
func newDelimiter(s string, minLength int) string {
	runLength := 0
	for i := range len(s) {
		if s[i] != '`' {
			runLength = 0
			continue
		}
		runLength++
		minLength = max(minLength, runLength+1)
	}
	return strings.Repeat("`", minLength)
}

// newLink links a label that is already Markdown. If escape.URL refuses the address, it returns the label alone.
func newLink(label, address string) string {
	if address = escape.URL(address); address == "" {
		return label
	}
	return "[" + label + "](" + address + ")"
}

// newDetails collapses a body that is already Markdown under a summary of plain text.
func newDetails(summary, body string) string {
	summary = strings.ReplaceAll(html.EscapeString(breakReferences(escape.Line(summary, 0))), zeroWidthSpace, zeroWidthSpaceEntity)
	return "<details><summary>" + summary + "</summary>\n\n" + strings.TrimRight(body, "\n") + "\n\n</details>\n"
}
