package pipeline

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/flakesift/flakesift/internal/atomicfile"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/terminal"
)

// StdoutPath is the output path that stands for standard output.
const StdoutPath = "-"

// Outputs maps a format's name, such as "json", to the path that it is written to.
type Outputs map[string]string

// write is the boundary that every verb's result passes: it redacts the result,
// renders it to the outputs, and returns the redacted copy.
func (p *Pipeline) write[T any](outputs Outputs, result T, newView func(T) *report.View) (T, error) {
	p.Redactor.Value(&result)
	return result, p.render(outputs, document{result, func() *report.View { return newView(result) }})
}

// render writes a redacted document in each requested format, and its terminal report unless
// another format has standard output. Each file is written atomically, even if another fails.
func (p *Pipeline) render(outputs Outputs, d document) error {
	var errs []error
	writeStdout := func(w io.Writer) error { return terminal.Write(w, d.view(), p.getTerminalOptions()) }
	for _, format := range listFormats() {
		switch path, write := outputs[format.Name], format.findWriter(d); {
		case path == "":
		case write == nil:
			errs = append(errs, fmt.Errorf("--%s is not a format of this command", format.Name))
		case path == StdoutPath:
			writeStdout = write
		default:
			errs = append(errs, atomicfile.Write(path, write))
		}
	}
	out := bufio.NewWriterSize(p.Stdout, 64<<10)
	return errors.Join(append(errs, cmp.Or(writeStdout(out), out.Flush()))...)
}

// print redacts a view and writes it to standard output.
func (p *Pipeline) print(view *report.View) error {
	p.Redactor.Value(&view)
	return p.render(nil, document{view: func() *report.View { return view }})
}

// getTerminalOptions describes standard output: coloured and wrapped on a terminal, unless NO_COLOR is set.
func (p *Pipeline) getTerminalOptions() terminal.Options {
	file, ok := p.Stdout.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return terminal.Options{}
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0 disables wrapping
	return terminal.Options{Colour: p.Getenv("NO_COLOR") == "" && p.Getenv("TERM") != "dumb", Width: width}
}
