// Package report builds the view of each verb's result: one model of headings,
// lists and tables that the subpackages render. It also writes JSON, and it
// makes no decisions.
package report

import "github.com/flakesift/flakesift/internal/ci"

// View is a document in a form that is independent of the output format.
// Packages terminal and markdown render it. Every string in it is plain,
// untrusted text: the renderers escape it, so a builder never does.
type View struct {
	Sections []Section
}

// NewView returns a view of one section.
func NewView(blocks ...Block) *View {
	return &View{Sections: []Section{{Name: "the report", Blocks: blocks}}}
}

// NewMessageView returns a view with a paragraph for each sentence.
func NewMessageView(sentences ...string) *View {
	blocks := make([]Block, len(sentences))
	for i, sentence := range sentences {
		blocks[i] = Paragraph{Plain(sentence)}
	}
	return NewView(blocks...)
}

// Add appends a section. A section without blocks is not rendered.
func (v *View) Add(name string, priority int, blocks ...Block) {
	v.Sections = append(v.Sections, Section{Name: name, Priority: priority, Blocks: blocks})
}

// Section is the unit that a renderer with a size limit keeps or omits.
type Section struct {
	// Name identifies an omitted section to the reader, as in "the evidence". Sections may share one.
	Name string
	// Priority orders the sections for a size limit: 0 is kept first.
	Priority int
	Blocks   []Block
}

// Block is one of Status, Heading, Paragraph, List, Table, CodeBlock, Field, Details and Only.
type Block interface{ isBlock() }

// Status is the first line of a document: the answer.
type Status struct {
	// Verdict selects the colour or the icon, and is the default Label.
	Verdict ci.Verdict
	Label   string
	// Subject names the job or the workflow.
	Subject string
	Summary string
	// Facts are shown below the answer, in small print.
	Facts []Span
}

// Heading starts a part of a section. Level is 1 for the document's title; 0 means 2.
type Heading struct {
	Level int
	Text  Text
}

// Paragraph is text that a terminal wraps.
type Paragraph Text

// List is a bulleted or numbered list.
type List struct {
	Numbered bool
	Items    []Item
}

// Item is a list item, with the blocks that are nested in it.
type Item struct {
	Text   Text
	Blocks []Block
}

// Table is a table. It is not rendered without rows, and Header may be nil.
type Table struct {
	Header []string
	Rows   [][]Text
}

// CodeBlock is preformatted text. Language is a constant such as "sh"; the default is "text".
type CodeBlock struct {
	Language string
	Text     string
	// Wrap lets a renderer break the text at spaces. It is for a one-line log record, not for a command.
	Wrap bool
}

// Field is a labelled value. Consecutive fields are aligned, and one with neither Text nor Blocks is not rendered.
type Field struct {
	// Label is in lower case.
	Label  string
	Text   Text
	Blocks []Block
}

// Details is a titled group of blocks: collapsed in Markdown, and indented in a terminal.
type Details struct {
	// Verdict is optional.
	Verdict ci.Verdict
	// Summary is the title.
	Summary string
	Blocks  []Block
}

// Medium is a kind of output.
type Medium int

// The media that an Only block can select.
const (
	MediumTerminal Medium = iota
	MediumMarkdown
)

// Only holds blocks for one medium, such as an overview of what Markdown collapses.
type Only struct {
	Medium Medium
	Blocks []Block
}

// TerminalOnly returns a block that only a terminal shows.
func TerminalOnly(blocks ...Block) Block { return Only{MediumTerminal, blocks} }

// MarkdownOnly returns a block that only Markdown shows.
func MarkdownOnly(blocks ...Block) Block { return Only{MediumMarkdown, blocks} }

// FilterVisibleBlocks resolves the Only blocks for a medium, and removes the blocks that are empty.
func FilterVisibleBlocks(blocks []Block, medium Medium) []Block {
	var visible []Block
	for _, block := range blocks {
		isEmpty := false
		switch b := block.(type) {
		case Only:
			if isEmpty = true; b.Medium == medium {
				visible = append(visible, FilterVisibleBlocks(b.Blocks, medium)...)
			}
		case Paragraph:
			isEmpty = Text(b).IsEmpty()
		case List:
			isEmpty = len(b.Items) == 0
		case Table:
			isEmpty = len(b.Rows) == 0
		case CodeBlock:
			isEmpty = b.Text == ""
		case Field:
			isEmpty = b.Text.IsEmpty() && len(FilterVisibleBlocks(b.Blocks, medium)) == 0
		}
		if !isEmpty {
			visible = append(visible, block)
		}
	}
	return visible
}

func (Status) isBlock()    {}
func (Heading) isBlock()   {}
func (Paragraph) isBlock() {}
func (List) isBlock()      {}
func (Table) isBlock()     {}
func (CodeBlock) isBlock() {}
func (Field) isBlock()     {}
func (Details) isBlock()   {}
func (Only) isBlock()      {}
