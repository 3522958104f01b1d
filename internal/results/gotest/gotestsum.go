package gotest

import (
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// PackageTestName is the name under which gotestsum reports a package's own failure.
const PackageTestName = "TestMain"

// summaryReader reads the summary that gotestsum prints, which lists every failed attempt.
type summaryReader struct {
	report *results.Report
	text   *textReader
	// failures is empty outside a summary.
	failures   []*summaryEntry
	errors     results.TextBuffer
	errorsLine int
	sink       *results.TextBuffer
	// firstSuite is where the suites of this run of gotestsum may begin in the report.
	firstSuite int
}

type summaryEntry struct {
	test   ci.Test
	rerun  int
	output results.TextBuffer
}

var (
	summaryHeader = pattern.Lazy(`^=== FAIL: (\S+) (\S*)(?: \(re-run (\d+)\))? \((?:([\d.]+)s|unknown|panic)\)$`)
	summaryEnd    = pattern.Lazy(`^DONE (?:(\d+) runs, )?\d+ tests?\b`)
)

// readLine reports whether the line was part of a summary.
func (r *summaryReader) readLine(line results.Line) bool {
	switch {
	case strings.HasPrefix(line.Text, "=== FAIL: ") && r.readHeading(line):
	case line.Text == "=== Errors":
		r.sink, r.errorsLine = &r.errors, line.Number+1
	case r.sink == nil:
		return false
	case strings.HasPrefix(line.Text, "DONE ") && summaryEnd().MatchString(line.Text):
		r.endSummary(results.ParseInt(summaryEnd().FindStringSubmatch(line.Text)[1]), line.Time())
	default:
		r.report.Charge(results.Usage{TextBytes: r.sink.WriteLine(line.Text, line.Number)})
	}
	return true
}

func (r *summaryReader) readHeading(line results.Line) bool {
	match := summaryHeader().FindStringSubmatch(line.Text)
	if match == nil {
		return false
	}
	id := ci.TestID{Class: results.CleanName(strings.TrimPrefix(match[1], ".")), Name: results.CleanName(match[2])}
	if id.Name == "" {
		id.Name = PackageTestName
	}
	duration, _ := strconv.ParseFloat(match[4], 64) // a test that did not finish has no duration
	test := ci.Test{TestID: id, Outcome: ci.Failed, Duration: results.ConvertSeconds(duration), FailureDetail: &ci.FailureDetail{At: r.report.Location(line.Number)}}
	r.report.ChargeTest(test)
	failure := &summaryEntry{test: test, rerun: results.ParseInt(match[3])}
	r.failures, r.sink = append(r.failures, failure), &failure.output
	return true
}

// endSummary adds the summary to the report. A test that is not listed for the last of several runs passed on retry.
func (r *summaryReader) endSummary(runCount int, end time.Time) {
	suite, failedLastRun := &results.Suite{Name: "gotestsum", Kind: results.ConsoleSource}, map[ci.TestID]bool{}
	errorDetail := r.report.NewFailure(r.errorsLine, &r.errors)
	errorsAttributed := errorDetail.Message == ""
	for _, failure := range r.failures {
		detail := newFailure(r.report, failure.test.FailureDetail.At.Line, &failure.output)
		if IsBuildFailure(detail.Message) {
			detail.Message, errorsAttributed = results.JoinMessages(errorDetail.Message, detail.Message), true
			detail.Passages = append(detail.Passages, errorDetail.Passages...)
		}
		failure.test.FailureDetail = detail
		suite.Record(failure.test, false)
		failedLastRun[failure.test.TestID] = failure.rerun+1 >= runCount || failure.test.Name == PackageTestName
	}
	if !errorsAttributed && strings.Contains(errorDetail.Message, ".go:") {
		r.report.AddJobFailure(results.JobFailure{Step: "go build", FailureDetail: *errorDetail})
	}
	for i := range suite.Tests {
		if !failedLastRun[suite.Tests[i].TestID] {
			suite.Tests[i].Outcome = ci.Flaky
		}
	}
	r.text.close(end)
	r.markFlakyTests(suite.Tests)
	r.report.Suites = append(r.report.Suites, suite)
	*r = summaryReader{report: r.report, text: r.text, firstSuite: len(r.report.Suites)}
}

// markFlakyTests corrects the failures that gotestsum printed as they happened,
// whose retries most of its formats do not show.
func (r *summaryReader) markFlakyTests(summary []ci.Test) {
	flaky := map[string]bool{}
	for _, test := range summary {
		others, seen := flaky[test.Name]
		flaky[test.Name] = test.Outcome == ci.Flaky && (others || !seen)
	}
	for _, s := range r.report.Suites[r.firstSuite:] {
		s.Truncated = s.Truncated && s.Name != "" // it prints tests without their package's verdict
		for i := range s.Tests {
			if test := &s.Tests[i]; test.Outcome == ci.Failed && flaky[test.Name] {
				test.Outcome = ci.Flaky
			}
		}
	}
}

func (r *summaryReader) close(end time.Time) {
	if r.sink != nil {
		r.endSummary(0, end)
	}
}
