package junit

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

// Real reports nest a handful of suites.
const maxDepth = 500

// parser follows only the elements that it knows, so that markup which a
// runner did not escape is read as text.
type parser struct {
	report *results.Report
	xml    *xmlscan.Scanner
	depth  int
	// open holds the enclosing suites, the outermost first.
	open []*suiteElement
	done []*suiteElement
	// allowsDuplicateNames is set when the runner never writes a retry as a repeated case.
	allowsDuplicateNames bool

	inCase  bool
	test    caseElement
	failure failureElement
	// Text goes to sink until the element named sinkEnd closes.
	sink    *results.TextBuffer
	sinkEnd string
}

func read(file string, r io.Reader) *results.Report {
	p := &parser{report: &results.Report{File: file}, xml: xmlscan.New(r)}
	err := p.parse()
	if errors.Is(err, io.ErrUnexpectedEOF) || err == nil && !p.report.IsFull() && (len(p.open) > 0 || p.inCase) {
		p.report.RecordLoss("line %d: unexpected end of XML; later tests are lost", p.xml.Line())
	} else if err != nil {
		p.report.RecordLoss("line %d: %v; later tests are lost", p.xml.Line(), err)
	}
	p.endSink()
	// A truncated case has no known outcome, unless it has failed already.
	if p.inCase && p.test.detail != nil {
		p.endCase()
	}
	for len(p.open) > 0 {
		p.endSuite()
	}
	addSuites(p.report, p.done)
	return p.report
}

func (p *parser) parse() error {
	for p.depth <= maxDepth && len(p.open) <= maxDepth {
		kind, err := p.xml.Next()
		switch {
		case errors.Is(err, io.EOF), p.report.IsFull():
			return nil
		case err != nil:
			return err
		case p.sink != nil:
			p.collectText(kind)
		case kind == xmlscan.Start:
			p.depth++
			p.startElement()
		case kind == xmlscan.End:
			p.endElement()
		}
	}
	return fmt.Errorf("element nesting depth exceeds the limit of %d", maxDepth)
}

// collectText handles a token inside an element whose text is kept.
func (p *parser) collectText(kind xmlscan.Kind) {
	if kind == xmlscan.Text {
		for text, line := range p.xml.TextLines() {
			p.sink.Write(text, line)
		}
		return
	}
	switch name := p.xml.Name(); {
	case kind == xmlscan.End && string(name) == p.sinkEnd:
		p.endSink()
		p.depth--
	case kind == xmlscan.End && string(name) == "testcase" && p.inCase:
		p.endSink()
		p.endElement()
	case string(name) == "system-out" || string(name) == "system-err":
		// Surefire nests an attempt's output in its failure.
		if p.sink = &p.failure.text; kind == xmlscan.Start || p.failure.element == "" {
			p.sink = p.outputBuffer()
		}
	case string(name) != "stackTrace":
		p.sink.Write(p.xml.Raw(), p.xml.Line())
	}
}

func (p *parser) startElement() {
	switch name := p.xml.Name(); string(name) {
	case "testcase":
		p.startCase()
	case "testsuites", "testsuite":
		p.startSuite()
	case "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		p.failure.read(p.xml)
		p.sink, p.sinkEnd = &p.failure.text, p.failure.element
	case "system-out", "system-err":
		p.sink, p.sinkEnd = p.outputBuffer(), string(name)
	case "skipped":
		p.test.skipped = true
	case "property":
		p.currentSuite().readProperty(p.xml)
	}
}

func (p *parser) endElement() {
	p.depth = max(0, p.depth-1)
	switch string(p.xml.Name()) {
	case "testcase":
		p.endCase()
		p.depth = len(p.open) // discards any unescaped "<nil>"
	case "testsuites", "testsuite":
		p.endCase()
		if len(p.open) > 0 {
			p.endSuite()
		}
	}
}

func (p *parser) outputBuffer() *results.TextBuffer {
	if p.inCase {
		return &p.test.output
	}
	return &p.currentSuite().output
}

// currentSuite returns the innermost suite, and creates one for a case outside any suite.
func (p *parser) currentSuite() *suiteElement {
	if len(p.open) > 0 {
		return p.open[len(p.open)-1]
	}
	if len(p.done) == 0 {
		p.done = append(p.done, &suiteElement{})
	}
	return p.done[len(p.done)-1]
}

func (p *parser) startSuite() {
	p.endCase()
	s := newSuiteElement(p.xml)
	switch strings.ToLower(s.Name) {
	case "jest tests", "vitest tests", "mocha tests":
		p.allowsDuplicateNames = true
	}
	s.allowsDuplicateNames = p.allowsDuplicateNames
	p.report.Charge(results.Usage{Tests: 1, TextBytes: len(s.Name)})
	p.open = append(p.open, s)
}

func (p *parser) endSuite() {
	s := p.currentSuite()
	p.open = p.open[:len(p.open)-1]
	s.finish(p.report.File)
	if s.failed && results.CountFailed(s.Tests) == 0 {
		p.report.AddJobFailure(results.JobFailure{Step: s.Name, FailureDetail: *p.report.NewLineFailure(s.reasonLine, s.reason)})
		s.hasListedFailure = true
	}
	if s.declaredFailures > 0 && !s.hasListedFailure && len(p.report.Problems) == 0 {
		p.report.RecordLoss("line %d: the suite %q counts %d failures or errors, and lists none", s.line, s.Name, s.declaredFailures)
		s.hasListedFailure = true
	}
	if len(p.open) > 0 && s.hasListedFailure {
		p.currentSuite().hasListedFailure = true
	}
	if len(s.Tests) > 0 || s.Truncated {
		p.done = append(p.done, s)
	}
}

// endSink stores the text that was being collected.
func (p *parser) endSink() {
	p.sink = nil
	if p.failure.element == "" {
		return
	}
	detail := p.failure.toDetail(p.report)
	if p.inCase {
		p.test.addAttempt(p.failure.element, detail)
	} else {
		p.report.AddJobFailure(results.JobFailure{Step: p.currentSuite().Name, FailureDetail: *detail})
		p.currentSuite().hasListedFailure = true
	}
	p.failure.element = ""
}

func (p *parser) startCase() {
	p.endCase()
	p.inCase = true
	p.test.read(p.xml)
}

func (p *parser) endCase() {
	if p.inCase {
		p.inCase = false
		p.currentSuite().addCase(&p.test, p.report)
	}
}
