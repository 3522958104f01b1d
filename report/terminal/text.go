package terminal

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// space is the only white space in normalised text.
var space = report.Span{Text: " "}

// normalise splits text into spans without white space or control characters,
// with one space span wherever white space separated them.
func normalise(text report.Text) report.Text {
	var words report.Text
	pendingSpace := false
	for _, span := range text {
		content := span.Text
		if url := escape.URL(span.URL); span.Style == report.StyleLink && url != "" {
			content = strings.TrimSpace(content + " " + url)
		}
		content = escape.Plain(content)
		pendingSpace = pendingSpace || strings.TrimLeftFunc(content, unicode.IsSpace) != content
		for word := range strings.FieldsSeq(content) {
			if pendingSpace && len(words) > 0 {
				words = append(words, space)
			}
			span.Text, pendingSpace = word, true
			words = append(words, span)
		}
		if strings.TrimSpace(content) != "" {
			pendingSpace = strings.TrimRightFunc(content, unicode.IsSpace) != content
		}
	}
	return words
}

func measure(text report.Text) int {
	width := 0
	for _, span := range text {
		width += ansi.StringWidth(span.Text)
	}
	return width
}

// wrap breaks normalised text at spaces into lines of at most width columns. A
// longer word, such as a path, is not broken. A width of 0 gives one line.
func wrap(text report.Text, width int) []report.Text {
	var lines []report.Text
	lineStart, lastSpace, lineWidth := 0, 0, 0
	for i, span := range text {
		lineWidth += ansi.StringWidth(span.Text)
		switch {
		case span == space:
			lastSpace = i
		case width > 0 && lineWidth > width && lastSpace > lineStart:
			lines, lineStart = append(lines, text[lineStart:lastSpace]), lastSpace+1
			lineWidth = measure(text[lineStart : i+1])
		}
	}
	if lineStart < len(text) {
		lines = append(lines, text[lineStart:])
	}
	return lines
}

// Wrap returns text on lines of at most width columns, broken at spaces only.
func Wrap(text string, width int) string {
	r := &renderer{Width: width}
	r.writeText(report.Text{report.Plain(text)}, 0, 0)
	return r.out.String()
}

// emphasise makes the unstyled spans bold.
func emphasise(text report.Text) report.Text {
	emphasised := make(report.Text, len(text))
	for i, span := range text {
		if span.Style == report.StylePlain {
			span.Style = report.StyleBold
		}
		emphasised[i] = span
	}
	return emphasised
}

// SGR parameters.
const (
	sgrBold    = "1"
	sgrDim     = "2"
	sgrCyan    = "36"
	sgrRed     = "1;31"
	sgrGreen   = "1;32"
	sgrYellow  = "1;33"
	sgrBlue    = "1;34"
	sgrMagenta = "1;35"
)

// colourise emits one escape sequence for each run of words in one style.
func colourise(line report.Text) string {
	var out strings.Builder
	current, pendingSpace := "", ""
	for _, span := range append(line, report.Span{}) {
		if span.Text != "" && strings.Trim(span.Text, " ") == "" {
			pendingSpace += span.Text
			continue
		}
		next := getSGR(span)
		if next != current && current != "" {
			out.WriteString("\x1b[0m")
		}
		out.WriteString(pendingSpace)
		if next != current && next != "" {
			out.WriteString("\x1b[" + next + "m")
		}
		out.WriteString(span.Text)
		current, pendingSpace = next, ""
	}
	return out.String()
}

// getSGR returns the SGR parameters of a span, or "" for the default style.
func getSGR(span report.Span) string {
	switch style, verdict := span.Style, span.Verdict; {
	case style == report.StyleBold:
		return sgrBold
	case style == report.StyleDim:
		return sgrDim
	case style == report.StyleLocation || style == report.StyleLink:
		return sgrCyan
	case style == report.StyleGood || verdict == ci.Pass:
		return sgrGreen
	case style == report.StyleBad || verdict == ci.Regression:
		return sgrRed
	case verdict == ci.Broken:
		return sgrMagenta
	case verdict == ci.Flake:
		return sgrBlue
	case style == report.StyleWarning || style == report.StyleVerdict:
		return sgrYellow
	}
	return ""
}
