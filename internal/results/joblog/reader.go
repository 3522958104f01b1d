// Package joblog turns the failed steps of a job's log into failures, and passes
// the steps' output to the console readers.
package joblog

import (
	"bytes"
	"unsafe"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/results"
)

// Markers returns literals of which a log with CI steps holds at least one.
func Markers() []string { return cilog.StepMarkers() }

// Reader reads the steps in a log, and passes their output to the console readers.
type Reader struct {
	report  *results.Report
	console *results.Console
	steps   cilog.Reader
	// hasSteps is set once one of Markers has appeared.
	hasSteps bool
}

// NewReader returns a reader of the named log.
func NewReader(file string, formats []results.Format) *Reader {
	report := &results.Report{File: file}
	r := &Reader{report: report, console: results.NewConsole(report, formats)}
	r.steps.OnBoundary = func() { r.console.Flush(r.steps.Time()) }
	r.steps.OnFailedStep = func(step cilog.Step) {
		// Other systems' trailers may be any program's output, so FindFinalSteps reads them in the job's own log only.
		if step.IsDelimited && report.ChargeFailedStep() {
			report.Steps = append(report.Steps, newStep(report, step))
		}
	}
	return r
}

// Activate announces the markers in the next block of lines: those of the given formats, and any of Markers.
func (r *Reader) Activate(set results.FormatSet, hasSteps bool) {
	r.console.Activate(set)
	r.hasSteps = r.hasSteps || hasSteps
}

// Feed reads whole lines, free of colours, of which the first has the given number.
func (r *Reader) Feed(lines []byte, firstLine int) {
	if !r.hasSteps && !r.console.IsActive() || r.report.IsFull() {
		return
	}
	if r.console.IsActive() {
		// The console readers' strings are parts of this copy, which nothing changes.
		lines = bytes.Clone(lines)
	}
	r.steps.Feed(lines, firstLine, func(text []byte, number int) bool {
		if r.console.IsActive() {
			r.console.ReadLine(results.Line{Text: unsafe.String(unsafe.SliceData(text), len(text)), Number: number, Timestamp: r.steps.Timestamp()})
		}
		return !r.report.IsFull()
	})
}

// Close returns what the log held.
func (r *Reader) Close() *results.Report {
	r.steps.Close()
	r.report.HasSteps = r.steps.HasNamedSteps()
	return r.report
}
