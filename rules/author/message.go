package author

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/redact"
)

// maxMessageLines keeps a drafted pattern short enough to read.
const maxMessageLines = 4

// lineSelector chooses the lines of a failure that a drafted rule matches.
type lineSelector func(*failuretext.Document) []string

// selectHeadlineLines returns the lines that the report shows, and the primary line of the cause.
func selectHeadlineLines(document *failuretext.Document) []string {
	cause, headline := document.Cause(), document.Headline()
	var lines []string
	for i, line := range cause.Lines {
		line = trimToHeadline(line, headline)
		isShown := line != "" && strings.Contains(headline, collapseSpace(line)) && !slices.Contains(lines, line)
		if i == cause.Primary || isShown && len(lines) < maxMessageLines {
			lines = append(lines, line)
		}
	}
	return lines
}

// selectCauseLines returns the cause's lines from the primary one, for a headline that is too generic alone.
func selectCauseLines(document *failuretext.Document) []string {
	cause, headline := document.Cause(), document.Headline()
	start := max(0, min(cause.Primary, len(cause.Lines)-maxMessageLines))
	var lines []string
	for _, line := range cause.Lines[start:min(start+maxMessageLines, len(cause.Lines))] {
		lines = append(lines, trimToHeadline(line, headline))
	}
	return lines
}

// selectHeadlineAndNextLine adds the line after the headline, for a headline that only introduces the reason.
func selectHeadlineAndNextLine(document *failuretext.Document) []string {
	lines := selectHeadlineLines(document)
	if len(lines) == 0 {
		return nil
	}
	_, rest, _ := strings.Cut(document.Excerpt(), lines[len(lines)-1])
	if next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n"); next != "" {
		return append(lines, strings.TrimSpace(next))
	}
	return lines
}

// trimToHeadline removes the runner's prefix from a line, which is whatever
// precedes the part that the headline shows.
func trimToHeadline(line, headline string) string {
	const comparedBytes = 40
	line = strings.TrimSpace(line)
	for rest := line; rest != ""; {
		collapsed := collapseSpace(rest)
		if strings.HasPrefix(headline, collapsed[:min(len(collapsed), comparedBytes)]) || 2*len(rest) >= len(line) && strings.Contains(headline, collapsed) {
			return rest
		}
		_, rest, _ = strings.Cut(rest, " ")
		rest = strings.TrimSpace(rest)
	}
	return line
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// specialSpan finds what is not matched token by token: text that redaction or
// an excerpt removed, and a set, whose order changes between runs.
var specialSpan = pattern.Lazy(regexp.QuoteMeta(redact.Mask) + `| … |\{[^{}:,]+(, [^{}:,]+)+\}`)

// parseMessage converts lines to the elements of a pattern.
func parseMessage(lines []string) []element {
	var elements []element
	for i, line := range lines {
		if i > 0 {
			elements = append(elements, element{failuretext.Token{Text: "\n"}, `(?s:.*)`})
		}
		start := 0
		for _, span := range specialSpan().FindAllStringIndex(line, -1) {
			elements = append(append(elements, parseTokens(line[start:span[0]])...), parseSpecialSpan(line[span[0]:span[1]]))
			start = span[1]
		}
		elements = append(elements, parseTokens(line[start:])...)
	}
	return elements
}

func parseSpecialSpan(text string) element {
	if text[0] != '{' {
		return element{failuretext.Token{Text: text, Kind: failuretext.TokenVariable}, `.*`}
	}
	var members []string
	for member := range strings.SplitSeq(text[1:len(text)-1], ", ") {
		members = append(members, joinPatterns(parseTokens(member)))
	}
	slices.Sort(members)
	return element{failuretext.Token{Text: text}, fmt.Sprintf(`\{((%s)(, )?){%d}\}`, strings.Join(members, "|"), len(members))}
}

func parseTokens(text string) []element {
	var elements []element
	for _, token := range failuretext.Tokenize(text) {
		expression := regexp.QuoteMeta(token.Text)
		switch {
		case token.Kind == failuretext.TokenVariable && token.Text[0] == '/':
			expression = `/tmp/\S*`
		case token.Kind == failuretext.TokenVariable:
			expression = `[\w.:+-]+`
		case token.Text != " " && strings.TrimSpace(token.Text) == "":
			expression = `\s+`
		}
		elements = append(elements, element{token, expression})
	}
	return elements
}
