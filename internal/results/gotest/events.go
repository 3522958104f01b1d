package gotest

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/results"
)

// test2json splits output into events of a kilobyte, so a longer line is something else.
const maxEventBytes = 256 << 10

func isEvent(line string) bool {
	const maxOffset = 512
	return strings.HasPrefix(line, "{") && strings.Contains(line[:min(len(line), maxOffset)], `"Action":`)
}

// detect accepts a file that is mostly events. A log with a few is the console reader's.
func detect(_ string, raw []byte) results.FileReader {
	head := string(raw[:min(len(raw), results.JSONHeadBytes)])
	if !strings.Contains(head, `"Action":`) {
		return nil
	}
	events := 0
	for line := range strings.Lines(head) {
		if isEvent(line) && (strings.Contains(line, `"Package":`) || strings.Contains(line, `"Test":`) || strings.Contains(line, `"ImportPath":`)) {
			events += len(line)
		}
	}
	if events*2 < len(head) {
		return nil
	}
	return readJSON
}

// readJSON uses the console reader, because the compiler and older versions of go test mix text in.
func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	console := newConsoleReader(report)
	lines := bufio.NewReaderSize(r, maxEventBytes)
	var (
		line results.Line
		err  error
	)
	for err == nil && !report.IsFull() {
		var raw []byte
		raw, err = lines.ReadSlice('\n')
		line.Text, line.Number = string(bytes.TrimRight(raw, " \r\n")), line.Number+1
		console.ReadLine(line)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
	}
	console.Flush(time.Time{})
	switch {
	case report.IsFull():
	case !errors.Is(err, io.EOF):
		report.RecordLoss("line %d: %v; later tests are lost", line.Number, err)
	case strings.HasPrefix(line.Text, "{") && !strings.HasSuffix(line.Text, "}") && len(report.Problems) == 0:
		report.RecordLoss("line %d: unexpected end of JSON; later tests are lost", line.Number)
	}
	return report
}

type event struct {
	Time                          time.Time
	Action, Package, Test, Output string
	OutputType                    string
	ImportPath, FailedBuild       string
	Elapsed                       float64
}

// eventReader reads the events of go test -json, in which packages interleave.
type eventReader struct {
	report   *results.Report
	builds   *buildLog
	options  json.Options
	runs     map[string]*packageRun
	packages map[string]*packageHistory
	event    event
	scratch  []byte
	lastLine int
	// The last event's time is stamp if that is not empty, and otherwise lastTime.
	lastTime time.Time
	stamp    []byte
	// invalidLine is the first line that looks like an event and cannot be read.
	invalidLine int
}

func newEventReader(report *results.Report, builds *buildLog) eventReader {
	return eventReader{report: report, builds: builds, options: results.LenientJSON(), runs: map[string]*packageRun{}, packages: map[string]*packageHistory{}}
}

// readLine reports whether the line was an event.
func (r *eventReader) readLine(line results.Line) bool {
	if !strings.HasPrefix(line.Text, "{") {
		return false
	}
	if r.readOutputEvent(line) {
		return true
	}
	if !isEvent(line.Text) {
		return false
	}
	e := &r.event
	*e = event{}
	if json.Unmarshal([]byte(line.Text), e, r.options) != nil {
		if r.invalidLine == 0 && (r.lastLine > 0 || strings.Contains(line.Text, `"Package":`)) {
			r.invalidLine = line.Number
		}
		return false
	}
	switch e.Action {
	case "build-output":
		r.builds.getOutput(e.ImportPath, line.Number).output.Write([]byte(e.Output), line.Number)
	case "start", "run", "pause", "cont", "output", "pass", "fail", "skip":
		// Other programs log an "Action" too.
		if e.Package == "" && !IsTestName(e.Test) && r.runs[""] == nil {
			return false
		}
		r.applyEvent(e, line.Number)
	default:
		return e.Package != "" || e.ImportPath != ""
	}
	r.lastLine, r.lastTime, r.stamp = line.Number, e.Time.UTC(), r.stamp[:0]
	return true
}

// readOutputEvent reads an output event that is spelled as go test spells it. Nearly
// every line is one, and decoding them in general costs four times as much.
func (r *eventReader) readOutputEvent(line results.Line) bool {
	stamp, rest := cutMember(line.Text, `{"Time":"`)
	pkg, rest := cutMember(rest, `,"Action":"output","Package":"`)
	test, rest := cutMember(rest, `,"Test":"`)
	run := r.runs[pkg]
	outputType := ""
	if _, after, ok := strings.CutLast(rest[max(0, len(rest)-len(`","OutputType":"error-continue"}`)):], `","OutputType":"`); ok {
		outputType = strings.TrimSuffix(after, `"}`)
		rest = rest[:len(rest)-len(after)-len(`,"OutputType":"`)]
	} else {
		rest = strings.TrimSuffix(rest, "}")
	}
	if stamp == "" || pkg == "" || run == nil || !strings.HasPrefix(rest, `,"Output":`) || !strings.HasSuffix(line.Text, `"}`) {
		return false
	}
	output, err := jsontext.AppendUnquote(r.scratch[:0], rest[len(`,"Output":`):])
	if err != nil {
		return false
	}
	run.addEventOutput(test, output, outputType, line.Number)
	r.scratch, r.lastLine, r.stamp = output, line.Number, append(r.stamp[:0], stamp...)
	return true
}

// cutMember cuts off a string without escapes that follows opening. If there is none, it cuts nothing.
func cutMember(text string, opening string) (value, rest string) {
	if !strings.HasPrefix(text, opening) {
		return "", text
	}
	rest = text[len(opening):]
	end := strings.IndexByte(rest, '"')
	if end < 0 || strings.IndexByte(rest[:end], '\\') >= 0 {
		return "", text
	}
	return rest[:end], rest[end+1:]
}

func (r *eventReader) getLastTime() time.Time {
	if len(r.stamp) > 0 {
		return cilog.Time(r.stamp)
	}
	return r.lastTime
}

func (r *eventReader) applyEvent(e *event, line int) {
	now := e.Time.UTC()
	if e.Action == "start" && r.runs[e.Package] != nil {
		r.closeRun(e.Package, ci.Absent, line, r.getLastTime())
	}
	run := r.runs[e.Package]
	if run == nil {
		r.report.Charge(results.Usage{Tests: 1})
		run = newPackageRun(r.report, results.NativeSource)
		r.runs[e.Package] = run
	}
	t, outcome := run.open[e.Test], parseOutcome(e.Action)
	switch {
	case e.Action == "output":
		r.scratch = append(r.scratch[:0], e.Output...)
		run.addEventOutput(e.Test, r.scratch, e.OutputType, line)
	case e.Action == "run" && e.Test != "":
		run.startTest(e.Test, line, now)
	case e.Action == "pause" && t != nil:
		t.paused = true
	case e.Action == "cont" && t != nil:
		t.resume(now)
	case outcome == ci.Absent:
	case e.Test != "":
		run.endTest(e.Test, outcome, results.ConvertSeconds(e.Elapsed), line, e.Time.UTC)
	case outcome == ci.Failed && (e.FailedBuild != "" || IsBuildFailure(strings.TrimSpace(string(run.output.Bytes())))):
		r.report.AddJobFailure(r.builds.newJobFailure(r.report, e.Package, e.FailedBuild, r.report.NewFailure(line, &run.output)))
		delete(r.runs, e.Package)
	default:
		r.closeRun(e.Package, outcome, line, now)
	}
}

func (r *packageRun) addEventOutput(test string, text []byte, outputType string, line int) {
	r.hasOutputTypes = r.hasOutputTypes || outputType != ""
	r.addOutput(r.open[test], text, line, strings.HasPrefix(outputType, "error"))
}

// closeRun ends a package's run, and adds it to the package's earlier runs as a retry.
func (r *eventReader) closeRun(pkg string, verdict ci.Outcome, line int, end time.Time) {
	run := r.runs[pkg]
	suite := run.close(pkg, verdict, line, end)
	delete(r.runs, pkg)
	all := r.packages[pkg]
	if all == nil {
		all = &packageHistory{Suite: r.report.AddSuite(pkg, results.NativeSource)}
		all.Start, r.packages[pkg] = suite.Start, all
	}
	for _, test := range suite.Tests {
		// A rerun that has a test which never failed was not limited to the failed tests.
		if earlier := all.Find(test.TestID); earlier == nil || earlier.FailureDetail == nil {
			all.stoppedBy = ci.TestID{}
		}
		all.Record(test, true)
	}
	if run.stoppedBy != "" {
		all.stoppedBy = ci.TestID{Class: pkg, Name: results.CleanName(run.stoppedBy)}
	}
	all.Unfinished = append(all.Unfinished, suite.Unfinished...)
	all.NotRun += suite.NotRun
	all.Truncated = all.Truncated || suite.Truncated
}

// packageHistory holds all runs of one package, because gotestsum appends its retries to the stream.
type packageHistory struct {
	*results.Suite
	// stoppedBy is a test whose failure may have skipped tests that no later run has included.
	stoppedBy ci.TestID
}

func (r *eventReader) close() {
	for _, pkg := range slices.Sorted(maps.Keys(r.runs)) {
		r.closeRun(pkg, ci.Absent, r.lastLine, r.getLastTime())
	}
	for _, pkg := range slices.Sorted(maps.Keys(r.packages)) {
		if test := r.packages[pkg].Find(r.packages[pkg].stoppedBy); test != nil && test.Outcome == ci.Flaky {
			r.report.RecordLoss("%s", DescribePartialRerun(test.Name))
		}
		r.packages[pkg].Compact()
	}
	if r.invalidLine > 0 {
		r.report.RecordLoss("line %d is not a valid go test event; a result may be lost", r.invalidLine)
		r.invalidLine = 0
	}
	clear(r.packages)
}
