package pytest

import (
	"cmp"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// session is the console output of one run of pytest.
type session struct {
	report   *results.Report
	tests    []*testRecord
	byNodeID results.HashIndex
	// spareRecords is the rest of the block that records are taken from.
	spareRecords []testRecord
	names        results.NameBuffer
	parser       nodeIDParser
	sections     []*section
	// hasStart is set if the log holds the session's first line.
	hasStart bool
	// aborted is set if pytest stopped for a reason other than its tests' failures.
	aborted        bool
	collectedCount int
	start          time.Time
}

// testRecord is what the progress lines and the short summary say about one test.
type testRecord struct {
	nodeID         string
	outcome        ci.Outcome
	running, rerun bool
	// line is that of the most severe status.
	line  int
	start time.Time
	// failureRecord is nil until the test has a failed status or section.
	*failureRecord
}

// failureRecord is the part of a testRecord that only a failed test needs.
type failureRecord struct {
	end  time.Time
	hint results.TimeHint
	// reasons are the short summary's, which are truncated to the terminal's width.
	reasons ci.FailureDetail
	// progressFailures and summaryFailures count the FAILED statuses, of which each subtest has one.
	progressFailures, summaryFailures int
	sections                          []*section
}

// section is the traceback of one failure or error, and the test's captured output.
type section struct {
	title string
	line  int
	// isError is set for an error in collection, setup or teardown.
	isError, isCollection, inCapturedOutput bool
	message, output                         results.TextBuffer
}

func (s *session) isInCapturedOutput() bool {
	return len(s.sections) > 0 && s.sections[len(s.sections)-1].inCapturedOutput
}

// getTest returns the record of the test that line names, and creates it if needed.
func (s *session) getTest(nodeID string, line results.Line) *testRecord {
	hash := results.HashText(nodeID)
	for index := range s.byNodeID.LookUp(hash) {
		if s.tests[index].nodeID == nodeID {
			return s.tests[index]
		}
	}
	s.report.Charge(results.Usage{Tests: 1, TextBytes: len(line.Text)})
	if len(s.spareRecords) == 0 {
		const maxBlockLength = 128
		s.spareRecords = make([]testRecord, min(len(s.tests)+1, maxBlockLength))
	}
	test := &s.spareRecords[0]
	test.nodeID, test.line = s.names.Clone(nodeID), line.Number
	s.byNodeID.Add(hash, len(s.tests))
	s.tests, s.spareRecords = append(s.tests, test), s.spareRecords[1:]
	return test
}

func (t *testRecord) getFailure() *failureRecord {
	if t.failureRecord == nil {
		t.failureRecord = &failureRecord{}
	}
	return t.failureRecord
}

// addStatus records a status word. In the short summary, reason follows it.
func (s *session) addStatus(test *testRecord, status, reason string, line results.Line, inSummary bool) {
	outcome := ci.Failed
	switch status {
	case "PASSED", "XPASS":
		outcome = ci.Passed
	case "SKIPPED", "XFAIL":
		outcome = ci.Skipped
	case "RERUN":
		test.rerun, test.line = true, line.Number
		return
	case "SUBFAILED", "SUBFAIL", "FAILED":
		if inSummary {
			test.getFailure().summaryFailures++
		} else {
			test.getFailure().progressFailures++
		}
	case "ERROR":
	default:
		return // a subtest that passed or was skipped
	}
	if outcome == ci.Failed {
		results.AppendFailure(&test.getFailure().reasons, s.report.NewLineFailure(line.Number, reason))
		if !inSummary && reason == "" {
			test.end = line.Time()
		}
	}
	if results.Severity(outcome) > results.Severity(test.outcome) {
		test.outcome, test.line = outcome, line.Number
	}
	test.running = false
}

// toSuite returns the session's results. totals is empty if pytest never printed them.
func (s *session) toSuite(totals string, end time.Time) *results.Suite {
	suite := &results.Suite{Name: SuiteName, Kind: results.ConsoleSource, Start: s.start, Truncated: totals == "" && s.hasStart || s.aborted}
	suite.UsePooledMemory()
	unmatched := matchSections(s.tests, s.sections)
	// Each section was charged as a failure when it was read.
	chargedCount, repeatedFailures := len(s.sections), 0
	for _, record := range s.tests {
		if record.outcome == ci.Failed || record.outcome == ci.Absent || record.rerun {
			if chargedCount--; chargedCount < 0 {
				if s.report.Charge(results.Usage{Failures: 1}); s.report.Usage().Failures > results.MaxFailures {
					break
				}
			}
		}
		s.addTest(suite, record, totals == "", end)
		if record.failureRecord != nil {
			repeatedFailures += max(1, record.progressFailures, record.summaryFailures, countFailureSections(record.sections)) - 1
		}
	}
	for _, sections := range unmatched {
		suite.Record(s.newUnlistedTest(sections), false)
		repeatedFailures += max(1, countFailureSections(sections)) - 1
	}
	s.applyTotals(suite, totals, repeatedFailures)
	suite.Compact()
	return suite
}

func countFailureSections(sections []*section) int {
	count := 0
	for _, section := range sections {
		if !section.isError {
			count++
		}
	}
	return count
}

func (s *session) addTest(suite *results.Suite, record *testRecord, interrupted bool, end time.Time) {
	nodeID := record.nodeID
	if !results.IsCleanName(nodeID) {
		nodeID = results.CleanName(nodeID)
	}
	test := s.parser.parse(nodeID)
	test.Outcome = record.outcome
	switch {
	case record.outcome == ci.Failed:
		detail := s.newFailure(record.line, record.sections)
		if detail.Message == "" {
			detail.Message, detail.Passages = record.reasons.Message, record.reasons.Passages
		}
		if window := (ci.Window{Start: record.start, End: record.end}); window.IsKnown() && window.End.After(window.Start) {
			detail.Window = window
		} else if !record.hint.Line.IsZero() {
			if suite.TimeHints == nil {
				suite.TimeHints = map[ci.TestID]results.TimeHint{}
			}
			suite.TimeHints[test.TestID] = record.hint
		}
		test.FailureDetail = detail
	case record.outcome == ci.Passed && record.rerun:
		test.Outcome, test.FailureDetail = ci.Flaky, &ci.FailureDetail{At: s.report.Location(record.line)}
	case record.outcome == ci.Absent:
		if record.rerun || interrupted && record.running {
			window := ci.Window{Start: record.start, End: end}
			test.Outcome = ci.Failed
			test.FailureDetail = &ci.FailureDetail{Message: results.UnfinishedMessage, At: s.report.Location(record.line), Window: window}
			suite.Unfinished = append(suite.Unfinished, test)
		}
		return
	}
	suite.Record(test, false)
}

// newFailure joins a test's sections. The failure is at the first, or else at line.
func (s *session) newFailure(line int, sections []*section) *ci.FailureDetail {
	if len(sections) > 0 {
		line = sections[0].line
	}
	detail := &ci.FailureDetail{At: s.report.Location(line)}
	for _, section := range sections {
		passage := section.message.Passage(s.report.File)
		results.AppendFailure(detail, &ci.FailureDetail{Message: trimWorkerBanner(passage.Text), Passages: []ci.Passage{passage}})
		detail.Output = cmp.Or(results.OutputTail(section.output.Bytes()), detail.Output)
	}
	return detail
}

// newUnlistedTest returns the test of sections that have no node id, as when the summary is missing.
func (s *session) newUnlistedTest(sections []*section) ci.Test {
	title := sections[0].title
	test := newTest(title)
	if !sections[0].isCollection {
		path, _, _ := strings.Cut(title, "[")
		dot := strings.LastIndexByte(path, '.')
		test = ci.Test{Class: results.CleanName(path[:max(0, dot)]), Name: cmp.Or(results.CleanName(title[dot+1:]), results.Unnamed)}
	}
	test.Outcome, test.FailureDetail = ci.Failed, s.newFailure(0, sections)
	return test
}

var totalsCount = pattern.Lazy(`(\d+) (failed|passed|skipped|xfailed|xpassed|error)`)

// applyTotals reads pytest's last line. Its count of failures includes each
// failed subtest, so repeatedFailures of them belong to a test that is counted already.
func (s *session) applyTotals(suite *results.Suite, totals string, repeatedFailures int) {
	runCount, errorCount := 0, 0
	for _, match := range totalsCount().FindAllStringSubmatch(totals, -1) {
		count := results.ParseInt(match[1])
		runCount += count
		switch match[2] {
		case "failed":
			suite.DeclaredFailures = max(min(count, 1), count-repeatedFailures)
		case "error":
			errorCount = count
		}
	}
	// One test can both fail and have an error.
	suite.DeclaredFailures = max(suite.DeclaredFailures, min(errorCount, 1))
	suite.Passed = totals != "" && suite.DeclaredFailures == 0 && !s.aborted
	if totals == "" {
		if runCount = len(suite.Tests) + len(suite.Unfinished); runCount == 0 {
			return // without -v, the log does not show how many tests ran
		}
	}
	if !suite.Passed {
		suite.NotRun = max(0, s.collectedCount-runCount)
	}
}
