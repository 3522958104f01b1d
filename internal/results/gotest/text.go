package gotest

import (
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// textReader reads the text that go test prints, with or without -v.
type textReader struct {
	report *results.Report
	builds *buildLog
	// failedPackages holds the packages that have failed in the log so far.
	failedPackages map[string]bool
	run            *packageRun
	// current is the test that -v last named.
	current *testRun
	// nesting holds the nested results whose indented output may follow.
	nesting []resultLine
	// verdict is the test binary's own PASS or FAIL, which precedes the package's line.
	verdict ci.Outcome
	// ginkgoFailed is set between a Ginkgo suite's failure and that of the test that ran it.
	ginkgoFailed bool
	lastLine     int
	scratch      []byte
	// spareOutput is the last run's buffer, for the next run to reuse.
	spareOutput results.TextBuffer
	// unparsed holds the run's lines that contain a failed result in an unknown position.
	unparsed []results.UnreadFailure
}

type resultLine struct {
	indent int
	// test is nil unless it failed.
	test *testRun
}

func (r *textReader) readLine(line results.Line) {
	if r.run == nil {
		r.run = newPackageRun(r.report, results.ConsoleSource)
		r.run.output, r.spareOutput = r.spareOutput, results.TextBuffer{}
	}
	r.lastLine = line.Number
	text := strings.TrimPrefix(line.Text, "\x16") // -v=test2json marks its frames
	r.builds.readLine(text, line.Number)
	if strings.HasPrefix(text, "FAIL! -") {
		r.ginkgoFailed = true
	}
	indent := 0
	for indent < len(text) && (text[indent] == ' ' || text[indent] == '\t') {
		indent++
	}
	body := text[indent:]
	switch {
	case strings.HasPrefix(text, "=== ") && r.readFrame(text, line):
	case strings.HasPrefix(body, "--- ") && r.readResult(body, indent, line):
	case (strings.HasPrefix(text, "ok") || strings.HasPrefix(text, "FAIL")) && r.readPackage(text, line):
	case text == "PASS" || text == "FAIL":
		r.verdict, r.current, r.nesting = parseOutcome(text), nil, nil
	case strings.HasSuffix(text, "s)") && r.readLateResult(text, line):
	default:
		// In parallel, the ginkgo command does not show the Go test's result.
		r.ginkgoFailed = r.ginkgoFailed && !strings.HasPrefix(text, "Ginkgo ran ")
		r.addOutput(text, indent, line.Number)
		r.findUnparsedFailure(text, line.Number)
	}
}

var embeddedFailure = pattern.Lazy(`--- FAIL: ((?:Test|Example|Fuzz|Benchmark)\S*) \([\d.]+ ?s`)

// findUnparsedFailure notes a failed result behind an unknown prefix, or inside another program's output.
func (r *textReader) findUnparsedFailure(text string, number int) {
	if len(r.unparsed) < results.MaxFailures && strings.Contains(text, "FAIL: ") {
		if match := embeddedFailure().FindStringSubmatch(text); match != nil {
			r.unparsed = append(r.unparsed, results.UnreadFailure{Names: []string{results.CleanName(match[1])}, Line: number})
		}
	}
}

func (r *textReader) addOutput(text string, indent, number int) {
	for len(text) > 0 && len(r.nesting) > 0 && r.nesting[len(r.nesting)-1].indent >= indent && !strings.HasPrefix(text[indent/4*4:], "\t") {
		r.nesting = r.nesting[:len(r.nesting)-1]
	}
	owner := r.current
	if len(r.nesting) > 0 {
		if owner = r.nesting[len(r.nesting)-1].test; owner == nil {
			return
		}
	}
	r.scratch = append(append(r.scratch[:0], text...), '\n')
	r.run.addOutput(owner, r.scratch, number, false)
}

// readFrame reads a line such as "=== RUN   TestCart".
func (r *textReader) readFrame(text string, line results.Line) bool {
	word, rest, _ := strings.Cut(text[len("=== "):], " ")
	name := strings.TrimSpace(rest)
	if name != "" && (!IsTestName(name) || strings.Contains(name, " ")) {
		return false
	}
	switch t := r.run.open[name]; {
	case word == "RUN" && name != "":
		r.startAfterVerdict()
		r.current, r.ginkgoFailed = r.run.startTest(name, line.Number, line.Time()), false
	case word == "PAUSE" && t != nil:
		t.paused, r.current = true, nil
	case word == "CONT" || word == "NAME":
		// In a log whose start was cut, this may be the first mention of the test.
		if t == nil && name != "" && r.run.suite.Find(ci.TestID{Name: name}) == nil {
			t = r.run.openTest(name, line.Number, time.Time{})
		}
		if r.current = t; t != nil {
			t.resume(line.Time())
		}
	default:
		return false
	}
	r.nesting = nil
	return true
}

// startAfterVerdict closes the run of a test binary that no package line followed.
func (r *textReader) startAfterVerdict() {
	if r.verdict != ci.Absent {
		ginkgoFailed := r.ginkgoFailed
		r.close(time.Time{})
		r.run, r.ginkgoFailed = newPackageRun(r.report, results.ConsoleSource), ginkgoFailed
	}
}

// readResult reads a line such as "--- FAIL: TestCart (0.01s)".
func (r *textReader) readResult(text string, indent int, line results.Line) bool {
	name, outcome, duration := parseResultLine(text)
	if outcome == ci.Absent {
		return false
	}
	// A test of a test tool quotes the results of other tests.
	if indent > 0 && r.run.open[name] == nil && (r.current != nil || len(r.nesting) > 0 && !strings.Contains(name, "/")) {
		return false
	}
	r.startAfterVerdict()
	announced := r.run.open[name] != nil
	t := r.run.endTest(name, outcome, duration, line.Number, line.Time)
	if t != nil && indent == 0 {
		t.folded, r.ginkgoFailed = r.ginkgoFailed, false
		if !announced {
			t.unattributed = r.run.output.Passage(r.report.File)
			r.report.Charge(results.Usage{TextBytes: len(t.unattributed.Text)})
		}
	}
	r.run.output.Reset()
	for len(r.nesting) > 0 && r.nesting[len(r.nesting)-1].indent >= indent {
		r.nesting = r.nesting[:len(r.nesting)-1]
	}
	r.current, r.nesting = nil, append(r.nesting, resultLine{indent, t})
	return true
}

// readLateResult reads a result that follows output with no line break.
func (r *textReader) readLateResult(text string, line results.Line) bool {
	index := strings.LastIndex(text, "--- ")
	if index <= 0 {
		return false
	}
	name, outcome, _ := parseResultLine(text[index:])
	if outcome == ci.Absent || r.run.open[name] == nil && !r.ginkgoFailed {
		return false
	}
	r.addOutput(text[:index], 0, line.Number)
	return r.readResult(text[index:], 0, line)
}

// readPackage reads a line such as "ok  	shop/cart	0.01s".
func (r *textReader) readPackage(text string, line results.Line) bool {
	pkg, verdict, duration := parsePackageLine(text)
	if verdict == ci.Absent {
		return false
	}
	r.report.LastVerdictLine = line.Number
	if verdict == ci.Failed {
		r.failedPackages[pkg] = true
	}
	if strings.HasSuffix(text, " failed]") {
		r.report.AddJobFailure(r.builds.newJobFailure(r.report, pkg, "", r.report.NewLineFailure(line.Number, text)))
		return true
	}
	// Most lines of a log without -v are such passes, which say nothing of any test.
	if verdict == ci.Passed && !r.failedPackages[pkg] && r.run.isEmpty() {
		r.run.output.Reset()
		r.run.crash.Reset()
		r.verdict, r.ginkgoFailed = ci.Absent, false
		return true
	}
	if r.verdict == ci.Failed && verdict == ci.Passed && len(r.run.open) > 0 {
		r.startAfterVerdict()
	}
	if verdict == ci.Failed {
		r.run.output.WriteLine(text, line.Number)
	}
	s := r.run.close(pkg, verdict, line.Number, line.Time())
	s.VerdictLine = line.Number
	// When it tests several packages, go test prints each one's output after it
	// has ended, and the log's times say nothing about its tests.
	if s.Start.IsZero() || line.Time().Sub(s.Start) < duration/2 {
		for _, test := range s.Tests {
			if test.FailureDetail != nil {
				test.FailureDetail.Window = ci.Window{}
			}
		}
	}
	r.endRun(s)
	return true
}

// close ends a run that has no package line.
func (r *textReader) close(end time.Time) {
	// go test ends with a FAIL of its own, and other programs print that word too.
	if r.run == nil || r.run.isEmpty() {
		r.endRun(nil)
		return
	}
	r.endRun(r.run.close("", r.verdict, r.lastLine, end))
}

// endRun adds the run's suite, which may be nil, to the report.
func (r *textReader) endRun(suite *results.Suite) {
	if suite != nil {
		suite.Compact()
		r.report.Suites = append(r.report.Suites, suite)
	}
	// In a package that passed, a test only quoted such lines.
	if suite == nil || !suite.Passed {
		for _, failure := range r.unparsed {
			r.report.AddUnreadFailure(failure)
		}
	}
	spareOutput := r.spareOutput
	if r.run != nil {
		spareOutput = r.run.output
		spareOutput.Reset()
	}
	*r = textReader{report: r.report, builds: r.builds, failedPackages: r.failedPackages, lastLine: r.lastLine, scratch: r.scratch, spareOutput: spareOutput}
}
