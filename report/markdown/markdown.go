// Package markdown renders a report.View as GitHub Flavored Markdown. The view's
// text produces no markup, link, mention, issue reference or bot command.
package markdown

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/terminal"
)

// codeWidth is the number of columns that a comment shows of a code block without scrolling.
const codeWidth = 100

// renderBlocks returns blocks as Markdown, without a final line break.
func renderBlocks(blocks ...report.Block) string {
	var parts []string
	for _, block := range report.FilterVisibleBlocks(blocks, report.MediumMarkdown) {
		parts = append(parts, strings.TrimRight(renderBlock(block), "\n"))
	}
	return strings.Join(parts, "\n\n")
}

func renderBlock(block report.Block) string {
	switch b := block.(type) {
	case report.Status:
		return renderStatus(b)
	case report.Heading:
		// A comment's largest heading has level 2.
		return strings.Repeat("#", cmp.Or(b.Level, 2)+1) + " " + RenderText(b.Text)
	case report.Paragraph:
		return RenderText(report.Text(b))
	case report.List:
		return renderList(b)
	case report.Table:
		return renderTable(b)
	case report.CodeBlock:
		if b.Wrap && !strings.Contains(b.Text, "\n") {
			b.Text = terminal.Wrap(b.Text, codeWidth)
		}
		return newFence(cmp.Or(b.Language, "text"), b.Text)
	case report.Field:
		_, size := utf8.DecodeRuneInString(b.Label)
		label := report.Bold(strings.ToUpper(b.Label[:size]) + b.Label[size:] + ":")
		return renderBlocks(append([]report.Block{append(report.Paragraph{label, report.Plain(" ")}, b.Text...)}, b.Blocks...)...)
	case report.Details:
		return newDetails(getIcon(b.Verdict)+" "+b.Summary, renderBlocks(b.Blocks...))
	}
	return ""
}

func renderStatus(s report.Status) string {
	answer := s.Summary
	if prefix := cmp.Or(s.Subject, s.Label); prefix != "" {
		answer = prefix + ": " + answer
	}
	line := strings.TrimSpace(getIcon(s.Verdict) + " " + RenderText(report.Text{report.Bold(answer)}))
	if facts := RenderText(report.Join(report.Plain(" · "), s.Facts...)); facts != "" {
		line += "\n\n<sub>" + facts + "</sub>"
	}
	return line
}

func renderList(list report.List) string {
	var out strings.Builder
	for i, item := range list.Items {
		marker := "- "
		if list.Numbered {
			marker = strconv.Itoa(i+1) + ". "
		}
		out.WriteString(marker + RenderText(item.Text) + "\n")
		nested := report.FilterVisibleBlocks(item.Blocks, report.MediumMarkdown)
		if len(nested) == 0 {
			continue
		}
		// Only a list or a fence can follow the item's text directly.
		switch nested[0].(type) {
		case report.List, report.CodeBlock:
		default:
			out.WriteString("\n")
		}
		for line := range strings.SplitSeq(renderBlocks(nested...), "\n") {
			if line != "" {
				out.WriteString(strings.Repeat(" ", len(marker)) + line)
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

func renderTable(table report.Table) string {
	var out strings.Builder
	writeRow := func(cells []report.Text) {
		for _, cell := range cells {
			out.WriteString("| " + renderSpans(cell, true) + " ")
		}
		out.WriteString("|\n")
	}
	header := make([]report.Text, max(len(table.Header), len(table.Rows[0])))
	for i, title := range table.Header {
		header[i] = report.Text{report.Plain(title)}
	}
	writeRow(header)
	out.WriteString(strings.Repeat("| --- ", len(header)) + "|\n")
	for _, row := range table.Rows {
		writeRow(row)
	}
	return out.String()
}

// getIcon has a different shape for each verdict, so that none depends on colour.
func getIcon(verdict ci.Verdict) string {
	switch verdict {
	case ci.Regression:
		return "❌"
	case ci.Unknown:
		return "❓"
	case ci.Broken:
		return "🚧"
	case ci.Flake:
		return "🔁"
	case ci.Pass:
		return "✅"
	}
	return ""
}
