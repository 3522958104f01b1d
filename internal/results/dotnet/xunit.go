package dotnet

import (
	"cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

// xunit reads the formats of xUnit.net 1 to 3.
type xunit struct{}

func (xunit) startElement(d *document, name string) {
	switch name {
	case "test":
		outcome := ci.Failed
		switch d.getAttribute("result") {
		case "Pass":
			outcome = ci.Passed
		case "Skip", "NotRun":
			outcome = ci.Skipped
		}
		e := d.push(newTestID(d.getAttribute("type"), d.getAttribute("name")), outcome)
		e.Duration, e.start = parseSeconds(d.getAttribute("time")), parseTime(d.getAttribute("start-rtf"))
	case "error":
		d.push(ci.TestID{Name: cmp.Or(d.getAttribute("name"), d.getAttribute("type"), runnerName)}, ci.Failed)
	case "message", "stack-trace":
		d.captureMessage()
	case "output":
		d.captureOutput()
	}
}

func (xunit) endElement(d *document, name string) {
	if name != "test" && name != "error" {
		return
	}
	if e := d.pop(); e != nil && name == "test" {
		d.suite.Record(e.Test, false)
	} else if e != nil && e.Outcome == ci.Failed {
		d.addError(e)
	}
}

func (xunit) finish(*document) {}
