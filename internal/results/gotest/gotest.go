// Package gotest reads the output of go test, as text and as JSON events, and gotestsum's summary.
package gotest

import (
	"time"

	"github.com/flakesift/flakesift/internal/results"
)

// Format describes go test's output. Its console reader keeps any line that it
// receives as a test's output, so it must be the last of the formats.
func Format() results.Format {
	return results.Format{
		Detect: detect,
		Markers: []string{
			"=== RUN ", "--- FAIL: ", "--- PASS: ", "=== FAIL: ", "=== Errors", "[build failed]", "[setup failed]",
			"FAIL\t", "FAIL  ", `"Action":`,
		},
		NewConsoleReader: func(report *results.Report) results.ConsoleReader { return newConsoleReader(report) },
	}
}

// consoleReader reads a log, in which events, text and summaries may be mixed.
type consoleReader struct {
	builds  buildLog
	text    textReader
	events  eventReader
	summary summaryReader
}

func newConsoleReader(report *results.Report) *consoleReader {
	c := &consoleReader{}
	c.text = textReader{report: report, builds: &c.builds, failedPackages: map[string]bool{}}
	c.events = newEventReader(report, &c.builds)
	c.summary = summaryReader{report: report, text: &c.text}
	return c
}

func (c *consoleReader) ReadLine(line results.Line) bool {
	if c.events.readLine(line) {
		c.events.report.LastVerdictLine = line.Number
		return true
	}
	if c.summary.readLine(line) {
		return true
	}
	c.text.readLine(line)
	return false
}

func (c *consoleReader) Flush(end time.Time) {
	c.events.close()
	c.summary.close(end)
	c.text.close(end)
	c.summary.firstSuite = len(c.summary.report.Suites)
}
