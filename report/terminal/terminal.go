// Package terminal renders a report.View as text for a terminal or a CI log.
package terminal

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// Options describe the terminal.
type Options struct {
	Colour bool
	// Width is the column at which text is wrapped. 0, as for a pipe, disables wrapping.
	Width int
}

const (
	indentWidth = 2
	columnGap   = 2
	// verdictWidth fits the longest verdict and a gap, so that titles and field values align.
	verdictWidth = len(ci.Regression) + columnGap
	// minTextWidth keeps indented text readable on a narrow terminal.
	minTextWidth = 30
)

// Write renders a view.
func Write(w io.Writer, view *report.View, options Options) error {
	r := &renderer{Options: options}
	for _, section := range view.Sections {
		blocks := report.FilterVisibleBlocks(section.Blocks, report.MediumTerminal)
		if len(blocks) > 0 && r.out.Len() > 0 {
			r.out.WriteString("\n")
		}
		r.writeBlocks(blocks, 0)
	}
	_, err := io.WriteString(w, r.out.String())
	return err
}

type renderer struct {
	Options
	out strings.Builder
	// label is written at labelColumn of the next line, in the space of its indent.
	label       report.Span
	labelColumn int
}

// writeBlocks indents the blocks that follow a heading, unless it is the document's title.
func (r *renderer) writeBlocks(blocks []report.Block, column int) {
	blocks = report.FilterVisibleBlocks(blocks, report.MediumTerminal)
	labelWidth := verdictWidth - indentWidth
	for _, block := range blocks {
		if field, ok := block.(report.Field); ok {
			labelWidth = max(labelWidth, len(field.Label)+columnGap)
		}
	}
	headingColumn := column
	for i, block := range blocks {
		// A list or a code block is indented below the paragraph that introduces it.
		nestedColumn := column
		if _, ok := blocks[max(i-1, 0)].(report.Paragraph); ok {
			nestedColumn += indentWidth
		}
		switch b := block.(type) {
		case report.Status:
			r.writeStatus(b)
		case report.Heading:
			if i > 0 && b.Level < 3 {
				r.out.WriteString("\n")
			}
			if column = headingColumn; b.Level >= 3 && i > 0 {
				column += indentWidth
			}
			r.writeText(emphasise(b.Text), column, 0)
			if b.Level != 1 {
				column += indentWidth
			}
		case report.Paragraph:
			r.writeText(report.Text(b), column, 0)
		case report.List:
			r.writeList(b, nestedColumn)
		case report.Table:
			r.writeTable(b, column)
		case report.CodeBlock:
			r.writeCode(b, nestedColumn)
		case report.Field:
			r.label, r.labelColumn = report.Dim(b.Label), column
			r.writeText(b.Text, column+labelWidth, 0)
			r.writeBlocks(b.Blocks, column+labelWidth)
		case report.Details:
			titleColumn := column
			if b.Verdict != "" {
				r.label, r.labelColumn, titleColumn = report.Verdict(b.Verdict, string(b.Verdict)), column, column+verdictWidth
			}
			r.writeText(report.Text{report.Bold(b.Summary)}, titleColumn, 0)
			r.writeBlocks(b.Blocks, column+indentWidth)
		}
	}
}

// writeStatus does not wrap, so that the first line holds the whole answer.
func (r *renderer) writeStatus(s report.Status) {
	label := strings.ToUpper(cmp.Or(s.Label, string(s.Verdict))) + ":"
	r.writeLine(normalise(report.Text{report.Verdict(s.Verdict, label), report.Plain(" "), report.Bold(s.Summary)}), 0)
	facts := report.Text{report.Dim(s.Subject)}
	for _, fact := range s.Facts {
		if fact.URL == "" {
			facts = append(facts, report.Dim(fact.Text))
		}
	}
	if !facts.IsEmpty() {
		r.writeLine(normalise(report.Join(report.Dim(" · "), facts...)), 0)
	}
}

func (r *renderer) writeList(list report.List, column int) {
	for i, item := range list.Items {
		if !list.Numbered {
			r.writeText(item.Text, column, indentWidth)
			r.writeBlocks(item.Blocks, column+indentWidth)
			continue
		}
		textColumn := column + len(strconv.Itoa(len(list.Items))+". ")
		r.label, r.labelColumn = report.Plainf("%d.", i+1), column
		r.writeText(item.Text, textColumn, 0)
		r.writeBlocks(item.Blocks, textColumn)
	}
}

func (r *renderer) writeTable(table report.Table, column int) {
	var rows [][]report.Text
	if table.Header != nil {
		header := make([]report.Text, len(table.Header))
		for i, title := range table.Header {
			header[i] = report.Text{report.Dim(title)}
		}
		rows = append(rows, header)
	}
	rows = append(rows, table.Rows...)
	widths := map[int]int{}
	for i, row := range rows {
		rows[i] = make([]report.Text, len(row))
		for j, cell := range row {
			rows[i][j] = normalise(cell)
			widths[j] = max(widths[j], measure(rows[i][j]))
		}
	}
	for _, row := range rows {
		var line report.Text
		padding := 0
		for j, cell := range row {
			if len(cell) > 0 {
				line, padding = append(append(line, report.Plain(strings.Repeat(" ", padding))), cell...), 0
			}
			padding += widths[j] - measure(cell) + columnGap
		}
		r.writeLine(line, column)
	}
}

func (r *renderer) writeCode(code report.CodeBlock, column int) {
	if code.Wrap {
		r.writeText(report.Text{report.Dim(code.Text)}, column, 0)
		return
	}
	for line := range strings.SplitSeq(strings.Trim(escape.Plain(code.Text), "\n"), "\n") {
		r.writeLine(report.Text{report.Plain(line)}, column)
	}
}

// writeText wraps text, and indents the lines after the first by hangingIndent more.
func (r *renderer) writeText(text report.Text, column, hangingIndent int) {
	width := 0
	if r.Width > 0 {
		width = max(r.Width-column-hangingIndent, minTextWidth)
	}
	for i, line := range wrap(normalise(text), width) {
		r.writeLine(line, column+min(i, 1)*hangingIndent)
	}
}

// writeLine writes normalised text at a column, after the pending label.
func (r *renderer) writeLine(text report.Text, column int) {
	line := report.Text{report.Plain(strings.Repeat(" ", column))}
	if r.label.Text != "" {
		padding := max(column-r.labelColumn-ansi.StringWidth(r.label.Text), 1)
		line = report.Text{report.Plain(strings.Repeat(" ", r.labelColumn)), r.label, report.Plain(strings.Repeat(" ", padding))}
		r.label = report.Span{}
	}
	line = append(line, text...)
	var plain strings.Builder
	for _, span := range line {
		plain.WriteString(span.Text)
	}
	// A workflow command can form across spans, or at the start of a wrapped line.
	escaped := escape.Terminal(plain.String())
	if r.Colour && escaped == plain.String() {
		escaped = colourise(line)
	}
	r.out.WriteString(strings.TrimRight(escaped, " ") + "\n")
}
