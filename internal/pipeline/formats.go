package pipeline

import (
	"io"
	"slices"

	"github.com/flakesift/flakesift/internal/ownreport"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/html"
	"github.com/flakesift/flakesift/report/junit"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/nightly"
)

// Format is an output format. Its name is also its flag.
type Format struct {
	Name, Description string
	// renderers are tried in order.
	renderers []renderer
}

// listFormats registers every output format.
func listFormats() []Format {
	return []Format{
		{"json", "JSON", []renderer{renderData(report.WriteJSON)}},
		{"junit", "JUnit XML", []renderer{renderData(junit.Write), renderData(nightly.WriteJUnit)}},
		{"markdown", "Markdown", []renderer{renderView(writeMarkdownFile)}},
		{"html", "an HTML page", []renderer{renderData(html.WriteClassification), renderData(html.WriteNightly)}},
	}
}

// ListFormats returns the formats in which a verb's result of type T can be written.
func ListFormats[T any]() []Format {
	var result T
	return slices.DeleteFunc(listFormats(), func(f Format) bool { return f.findWriter(document{data: result}) == nil })
}

// document is a verb's result, and the function that builds its view.
type document struct {
	data any
	view func() *report.View
}

// renderer returns the function that writes a document, or nil if it does not support the document's type.
type renderer func(document) func(io.Writer) error

// renderData returns a renderer for the documents whose data is a T.
func renderData[T any](write func(io.Writer, T) error) renderer {
	return func(d document) func(io.Writer) error {
		data, ok := d.data.(T)
		if !ok {
			return nil
		}
		return func(w io.Writer) error { return write(w, data) }
	}
}

// renderView returns a renderer for every document.
func renderView(write func(io.Writer, *report.View) error) renderer {
	return func(d document) func(io.Writer) error {
		return func(w io.Writer) error { return write(w, d.view()) }
	}
}

func (f Format) findWriter(d document) func(io.Writer) error {
	for _, render := range f.renderers {
		if write := render(d); write != nil {
			return write
		}
	}
	return nil
}

func writeMarkdownFile(w io.Writer, view *report.View) error {
	_, err := io.WriteString(w, ownreport.MarkdownMarker+markdown.Render(view, markdown.CommentLimit-len(ownreport.MarkdownMarker)))
	return err
}
