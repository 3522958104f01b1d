package nightly

import (
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report"
)

// Table is a part of the report that the view and the HTML page both show.
type Table struct {
	ID, Title, Note string
	Header          []string
	Rows            []Row
	OmittedCount    int
	// Commands follow the rows.
	Commands []Command
}

// Row is a row of a Table. If Cause is set, its label is the first column, and Cells are the others.
type Row struct {
	Cause *trend.Cause
	Cells []report.Span
}

// Command is a shell command to copy.
type Command struct{ Title, Text string }

func (t *Table) addRow(cause *trend.Cause, cells ...report.Span) {
	t.Rows = append(t.Rows, Row{cause, cells})
}

// LimitRows returns the table with at most count rows.
func (t Table) LimitRows(count int) Table {
	omitted := max(0, len(t.Rows)-count)
	t.Rows, t.OmittedCount = t.Rows[:len(t.Rows)-omitted], t.OmittedCount+omitted
	return t
}

func (t Table) toBlocks() []report.Block {
	table := report.Table{Header: t.Header}
	for _, row := range t.Rows {
		cells := report.Cells(row.Cells...)
		if row.Cause != nil {
			title, subtitle := newRowLabel(row.Cause)
			cells = append([]report.Text{append(title, report.LineBreak(), subtitle)}, cells...)
		}
		table.Rows = append(table.Rows, cells)
	}
	return t.wrapBody(table)
}

// toListBlocks is for a terminal, in which names and messages make a table too wide.
func (t Table) toListBlocks() []report.Block {
	var list report.List
	for _, row := range t.Rows {
		item := report.Item{Text: report.Join(report.Dim(" · "), row.Cells...)}
		if row.Cause != nil {
			title, subtitle := newRowLabel(row.Cause)
			item = report.Item{Text: title, Blocks: []report.Block{report.Paragraph{subtitle}, report.Paragraph(item.Text)}}
		}
		list.Items = append(list.Items, item)
	}
	return t.wrapBody(list)
}

func (t Table) wrapBody(body report.Block) []report.Block {
	blocks := []report.Block{report.NewHeading(t.Title), report.Paragraph{report.Dim(t.Note)}, body, newOmittedNote(t.OmittedCount)}
	for _, command := range t.Commands {
		blocks = append(blocks, report.Details{Summary: command.Title, Blocks: []report.Block{report.CodeBlock{Language: "sh", Text: command.Text}}})
	}
	return blocks
}

func newRowLabel(c *trend.Cause) (title report.Text, subtitle report.Span) {
	if c.Rank > 0 {
		title = report.Text{report.Plainf("Cause %d: ", c.Rank)}
	}
	label := NewLabel(c)
	return append(title, newCodeSpan(label.Title)), newCodeSpan(label.Subtitle)
}
