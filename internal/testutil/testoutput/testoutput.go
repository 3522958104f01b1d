// Package testoutput writes the same test results in every supported format, for property tests and benchmarks.
package testoutput

import (
	"embed"
	"encoding/json/v2"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"text/template"
)

// Each template is named as the file that it writes. Console output ends in ".log".
//
//go:embed templates/*
var templateFiles embed.FS

// Case is one test. It passed if Message, which is a single line, is empty.
type Case struct{ Name, Message string }

// Format is the name of a file in one format, such as "jest.json" or "maven.log".
type Format string

// ListFormats returns every format, sorted.
func ListFormats() []Format {
	names, _ := fs.Glob(templateFiles, "templates/*") // the pattern is constant
	formats := make([]Format, len(names))
	for i, name := range names {
		formats[i] = Format(path.Base(name))
	}
	return formats
}

// IsConsole reports whether the format is console output, and not a result file.
func (f Format) IsConsole() bool { return strings.HasSuffix(string(f), ".log") }

// run is a template's data.
type run struct {
	Cases, Failures, Passes []Case
}

var parseTemplates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"inc": func(i int) int { return i + 1 },
		"json": func(text string) (string, error) {
			quoted, err := json.Marshal(text)
			return string(quoted), err
		},
	}).ParseFS(templateFiles, "templates/*")
})

// Write writes one run of the cases.
func (f Format) Write(w io.Writer, cases []Case) error {
	templates, err := parseTemplates()
	if err != nil {
		return err
	}
	data := run{Cases: cases}
	for _, c := range cases {
		if c.Message == "" {
			data.Passes = append(data.Passes, c)
		} else {
			data.Failures = append(data.Failures, c)
		}
	}
	return templates.ExecuteTemplate(w, string(f), data)
}
