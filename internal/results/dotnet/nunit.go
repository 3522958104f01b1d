package dotnet

import (
	"cmp"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// nunit reads the formats of NUnit 2 and 3.
type nunit struct {
	// isInAssertions is set in the list of assertions, which repeats the failure.
	isInAssertions bool
}

func parseNUnitOutcome(d *document) ci.Outcome {
	switch d.getAttribute("result") {
	case "Passed", "Success", "Warning":
		return ci.Passed
	case "Skipped", "Ignored", "Inconclusive":
		return ci.Skipped
	case "":
		// Before NUnit 2.5 there are only these two attributes.
		if d.getAttribute("success") == "True" {
			return ci.Passed
		} else if d.getAttribute("success") == "" {
			return ci.Skipped
		}
	}
	return ci.Failed
}

func (n *nunit) startElement(d *document, name string) {
	switch name {
	case "test-case":
		e := d.push(newTestID(d.getAttribute("classname"), d.getAttribute("name")), parseNUnitOutcome(d))
		e.Duration, e.start = parseSeconds(cmp.Or(d.getAttribute("duration"), d.getAttribute("time"))), parseTime(d.getAttribute("start-time"))
		// A fixture's parameters are only in the full name.
		if class, ok := strings.CutSuffix(d.getAttribute("fullname"), "."+e.Name); ok {
			e.Class = class
		}
	case "test-suite", "test-run":
		d.push(ci.TestID{Name: cmp.Or(d.getAttribute("name"), runnerName)}, parseNUnitOutcome(d))
		d.suite.Truncated = d.suite.Truncated || d.getAttribute("label") == "Cancelled"
	case "assertions":
		n.isInAssertions = true
	case "message", "stack-trace":
		if !n.isInAssertions {
			d.captureMessage()
		}
	case "output":
		d.captureOutput()
	}
}

func (n *nunit) endElement(d *document, name string) {
	switch name {
	case "assertions":
		n.isInAssertions = false
	case "test-case":
		if e := d.pop(); e != nil {
			d.suite.Record(e.Test, false)
		}
	case "test-suite", "test-run":
		e := d.pop()
		if e == nil || e.Outcome != ci.Failed {
			return
		}
		// A suite's message says that a child failed, and then any error of its own teardown.
		if index := strings.Index(e.FailureDetail.Message, "TearDown : "); index >= 0 {
			e.FailureDetail.Message = results.CleanText(e.FailureDetail.Message[index:])
			d.addError(e)
		} else if !e.hasFailedChild {
			d.addError(e)
		}
	}
}

func (*nunit) finish(*document) {}
