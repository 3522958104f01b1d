package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
)

// Text is one line of styled text. Spans are concatenated as they are, so they
// carry their own spaces. A run of white space is rendered as one space.
type Text []Span

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
	// URL makes the span a hyperlink in the formats that have them.
	URL string
	// Verdict is the colour of StyleVerdict.
	Verdict ci.Verdict
}

// Style is the role of a span. A renderer chooses how it looks.
type Style int

// The styles. Each has a constructor of the same name.
const (
	StylePlain Style = iota
	StyleBold
	StyleDim
	StyleCode
	StyleLocation
	StyleLink
	StyleGood
	StyleBad
	StyleWarning
	StyleVerdict
	StyleLineBreak
)

// Plain returns an unstyled span.
func Plain(text string) Span { return Span{Text: text} }

// Plainf returns an unstyled span, formatted as by fmt.Sprintf.
func Plainf(format string, args ...any) Span { return Plain(fmt.Sprintf(format, args...)) }

// Bold returns an emphasised span.
func Bold(text string) Span { return Span{Text: text, Style: StyleBold} }

// Dim returns a span that a reader may skip.
func Dim(text string) Span { return Span{Text: text, Style: StyleDim} }

// Code returns a span for a test's name, an error message or a command.
func Code(text string) Span { return Span{Text: text, Style: StyleCode} }

// Location returns a span for a file and line.
func Location(at ci.Location) Span { return Span{Text: FormatLocation(at), Style: StyleLocation} }

// Link returns a hyperlink whose URL a terminal prints after the label. Without a label, the URL is the label.
func Link(label, url string) Span { return Span{Text: label, Style: StyleLink, URL: url} }

// Good returns a span for what passed or improved.
func Good(text string) Span { return Span{Text: text, Style: StyleGood} }

// Bad returns a span for what failed or got worse.
func Bad(text string) Span { return Span{Text: text, Style: StyleBad} }

// Warning returns a span for what needs attention.
func Warning(text string) Span { return Span{Text: text, Style: StyleWarning} }

// Verdict returns text with the colour or the icon of a verdict.
func Verdict(verdict ci.Verdict, text string) Span {
	return Span{Text: text, Style: StyleVerdict, Verdict: verdict}
}

// LineBreak separates the lines of a table cell in Markdown. It is a space in a terminal.
func LineBreak() Span { return Span{Text: " ", Style: StyleLineBreak} }

// WithURL returns the span as a hyperlink that a terminal does not print.
func (s Span) WithURL(url string) Span {
	s.URL = url
	return s
}

// IsEmpty reports whether the span shows nothing.
func (s Span) IsEmpty() bool {
	return strings.TrimSpace(s.Text) == "" && (s.Style != StyleLink || s.URL == "")
}

// IsEmpty reports whether the text shows nothing.
func (t Text) IsEmpty() bool {
	return !slices.ContainsFunc(t, func(s Span) bool { return !s.IsEmpty() })
}

// Join returns the spans that are not empty, with separator between them.
func Join(separator Span, spans ...Span) Text {
	var text Text
	for _, span := range spans {
		if span.IsEmpty() {
			continue
		}
		if len(text) > 0 {
			text = append(text, separator)
		}
		text = append(text, span)
	}
	return text
}

// Cells returns a table row with one span in each cell.
func Cells(spans ...Span) []Text {
	row := make([]Text, len(spans))
	for i, span := range spans {
		row[i] = Text{span}
	}
	return row
}

// NewHeading returns a heading of level 2.
func NewHeading(title string) Heading { return Heading{Text: Text{Plain(title)}} }

// NewField returns a field whose value is the spans.
func NewField(label string, spans ...Span) Field { return Field{Label: label, Text: spans} }

// NewList returns a list of the first maxItems values, with a last item that counts the others.
func NewList[T any](values []T, maxItems int, toItem func(T) Item) List {
	var list List
	for _, value := range takeFirst(values, maxItems) {
		list.Items = append(list.Items, toItem(value))
	}
	if len(values) > maxItems {
		list.Items = append(list.Items, Item{Text: Text{Dim("and " + format.Number(len(values)-maxItems) + " more")}})
	}
	return list
}

// FormatLocation returns "file:line", or the file alone if the line is unknown.
func FormatLocation(at ci.Location) string {
	if at.Line == 0 {
		return at.File
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

func takeFirst[T any](values []T, count int) []T { return values[:min(len(values), count)] }
