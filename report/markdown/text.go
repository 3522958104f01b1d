package markdown

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// RenderText returns text as one line of Markdown.
func RenderText(text report.Text) string { return renderSpans(text, false) }

func renderSpans(text report.Text, inTable bool) string {
	var out strings.Builder
	separator := ""
	for _, span := range mergeSpans(text) {
		content := escape.Plain(span.Text)
		switch {
		case span.Style == report.StyleLineBreak:
			separator = "<br>"
		case strings.TrimLeftFunc(content, unicode.IsSpace) != content:
			separator = cmp.Or(separator, " ")
		}
		if strings.TrimSpace(content) == "" {
			continue
		}
		if out.Len() > 0 {
			if separator == "" && span.URL != "" && strings.HasSuffix(out.String(), "!") {
				separator = " " // "![" would start an image
			}
			out.WriteString(separator)
		}
		out.WriteString(newLink(renderSpan(span, inTable), span.URL))
		if separator = ""; strings.TrimRightFunc(content, unicode.IsSpace) != content {
			separator = " "
		}
	}
	return out.String()
}

// mergeSpans reduces the styles to those that Markdown has, and joins neighbours
// of one style, so that no mention or reference can form across two spans.
func mergeSpans(text report.Text) report.Text {
	var merged report.Text
	for _, span := range text {
		switch span.Style {
		case report.StyleLink:
			span.Text, span.Style = cmp.Or(span.Text, span.URL), report.StylePlain
		case report.StyleLocation:
			span.Style = report.StyleCode
		case report.StyleGood, report.StyleBad, report.StyleWarning:
			span.Style = report.StylePlain
		}
		span.URL = escape.URL(span.URL)
		last := len(merged) - 1
		switch {
		case span.Text == "":
		case last >= 0 && merged[last].Style == span.Style && merged[last].URL == span.URL && merged[last].Verdict == span.Verdict:
			merged[last].Text += span.Text
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

func renderSpan(span report.Span, inTable bool) string {
	switch {
	case span.Style == report.StyleCode && inTable:
		return newCellCodeSpan(span.Text)
	case span.Style == report.StyleCode:
		return newCodeSpan(span.Text)
	case span.Style == report.StyleBold:
		return "**" + escapeText(span.Text) + "**"
	case span.Style == report.StyleDim:
		return "<sub>" + escapeText(span.Text) + "</sub>"
	case span.Style == report.StyleVerdict && getIcon(span.Verdict) != "":
		return getIcon(span.Verdict) + "&nbsp;" + escapeText(span.Text)
	}
	return escapeText(span.Text)
}
