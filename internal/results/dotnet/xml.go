package dotnet

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

// maxDepth is far above the nesting of real suites.
const maxDepth = 500

// dialect receives the elements of one XML format.
type dialect interface {
	// startElement is called with the scanner on the start tag.
	startElement(d *document, name string)
	endElement(d *document, name string)
	// finish is called once, even if the document is truncated.
	finish(d *document)
}

func detectXML(_ string, head []byte) results.FileReader {
	if !bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), []byte("<")) {
		return nil
	}
	var format dialect
	switch root := xmlscan.RootElement(head); {
	case root == "TestRun":
		format = &trx{}
	case root == "test-run" || root == "test-results":
		format = &nunit{}
	case root == "assemblies" || root == "assembly" && bytes.Contains(head, []byte("test-framework=")):
		format = xunit{}
	default:
		return nil
	}
	return func(file string, r io.Reader) *results.Report { return readXML(file, r, format) }
}

// document is an XML result file that is being read.
type document struct {
	xml    *xmlscan.Scanner
	report *results.Report
	suite  *results.Suite
	// entries are the open tests and suites, outermost first.
	entries []*entry
	// text receives character data until the next end tag, unless it is nil.
	text *results.TextBuffer
}

// entry is an element that has an outcome: a test, a suite, or an error outside both.
type entry struct {
	ci.Test
	line            int
	start           time.Time
	message, output results.TextBuffer
	// hasChildren and hasFailedChild describe the entries inside this one.
	hasChildren, hasFailedChild bool
}

func readXML(file string, r io.Reader, format dialect) *results.Report {
	report := &results.Report{File: file}
	d := &document{xml: xmlscan.New(r), report: report, suite: report.AddSuite("", results.NativeSource)}
	d.suite.UnrelatedClasses = true
	if err := d.walk(format); errors.Is(err, io.ErrUnexpectedEOF) {
		report.RecordLoss("line %d: unexpected end of XML; later tests are lost", d.xml.Line())
	} else if err != nil {
		report.RecordLoss("line %d: %v; later tests are lost", d.xml.Line(), err)
	}
	format.finish(d)
	return report
}

func (d *document) walk(format dialect) error {
	for depth := 0; !d.report.IsFull(); {
		kind, err := d.xml.Next()
		switch {
		case errors.Is(err, io.EOF) && depth <= 0:
			return nil
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		case kind == xmlscan.Start:
			if depth++; max(depth, len(d.entries)) > maxDepth {
				return errors.New("element nesting depth exceeds the limit of " + strconv.Itoa(maxDepth))
			}
			format.startElement(d, string(d.xml.Name()))
		case kind == xmlscan.End:
			if depth--; d.text != nil {
				d.text.Write([]byte("\n"), d.xml.Line())
				d.text = nil
			}
			format.endElement(d, string(d.xml.Name()))
		case d.text != nil:
			for text, line := range d.xml.TextLines() {
				d.text.Write(bytes.ReplaceAll(text, []byte("\r"), nil), line)
			}
		}
	}
	return nil
}

func (d *document) getAttribute(name string) string { return results.CleanName(d.xml.Attr(name)) }

// push opens an entry at the current start tag.
func (d *document) push(id ci.TestID, outcome ci.Outcome) *entry {
	e := &entry{TestID: id, Outcome: outcome, line: d.xml.Line()}
	d.entries = append(d.entries, e)
	return e
}

// pop closes the innermost entry and returns it, or nil if an end tag has no start.
func (d *document) pop() *entry {
	if len(d.entries) == 0 {
		return nil
	}
	e := d.entries[len(d.entries)-1]
	if d.entries = d.entries[:len(d.entries)-1]; len(d.entries) > 0 {
		parent := d.entries[len(d.entries)-1]
		parent.hasChildren, parent.hasFailedChild = true, parent.hasFailedChild || e.Outcome == ci.Failed
	}
	if e.Outcome == ci.Failed {
		e.FailureDetail = d.report.NewFailure(e.line, &e.message)
		results.AttachOutput(e.FailureDetail, e.output.Passage(d.report.File))
		if !e.start.IsZero() {
			e.FailureDetail.Window = results.WindowEndingAt(e.start.Add(e.Duration), e.Duration)
		}
	}
	d.report.ChargeTest(e.Test)
	return e
}

// captureMessage adds the current element's text to the innermost entry's message, if that failed.
func (d *document) captureMessage() {
	if count := len(d.entries); count > 0 && d.entries[count-1].Outcome == ci.Failed {
		d.text = &d.entries[count-1].message
	}
}

// captureOutput adds the current element's text to the innermost entry's output, if that failed.
func (d *document) captureOutput() {
	if count := len(d.entries); count > 0 && d.entries[count-1].Outcome == ci.Failed {
		d.text = &d.entries[count-1].output
	}
}

func (d *document) addError(e *entry) {
	d.report.AddJobFailure(results.JobFailure{Step: e.Name, FailureDetail: *e.FailureDetail})
}

// parseSeconds accepts a decimal comma, which NUnit 2 writes in some locales.
func parseSeconds(text string) time.Duration {
	seconds, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // other text gives 0
	return results.ConvertSeconds(seconds)
}

// parseTime returns the zero time for text that is not a time with a zone.
func parseTime(text string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
	return parsed.UTC()
}
