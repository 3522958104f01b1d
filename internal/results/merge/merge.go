// Package merge combines the reports of a job's files into one summary: each
// test once, and a job failure for whatever else failed.
package merge

import (
	"cmp"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/gotest"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// Summary is the test results of one job.
type Summary struct {
	// Tests holds each distinct test once.
	Tests       []ci.Test
	JobFailures []results.JobFailure
	// NotRun counts the tests that were collected and never started.
	NotRun   int
	Problems []ci.Problem
}

// merger holds a job's tests while its reports are added.
type merger struct {
	job     ci.Job
	reports []*results.Report
	tests   []ci.Test
	index   testIndex
	// runs holds every suite, by source kind and then in the order of the reports.
	runs []*suiteRun
	// lastPassedRun is each log's last passing run of each suite.
	lastPassedRun map[suiteKey]*suiteRun
	// failureRecords has an entry for each index in tests that has a FailureDetail. It
	// lists the records whose outcome is Failed.
	failureRecords map[int][]failureRecord
	problems       []ci.Problem
}

// suiteRun is a suite with its position in the job.
type suiteRun struct {
	*results.Suite
	report *results.Report
	// order is the suite's index in its report.
	order int
	// testIndexes maps each of the suite's tests to an index in merger.tests.
	testIndexes []int32
	// zoneOffset is subtracted from the suite's times to give UTC.
	zoneOffset time.Duration
	// isParallel is set if the tests' durations add up to more than the job had left.
	isParallel bool
}

// failureRecord is one suite's record of a test's failure.
type failureRecord struct {
	run  *suiteRun
	line int
	// unfinished is set if the record shows only the test's start.
	unfinished bool
}

// Merge returns the summary of a job, from its reports, sorted by file, and the ends of its logs.
// It takes the tests out of the reports, so that they are not held twice.
func Merge(job ci.Job, reports []*results.Report, tails []joblog.Tail) Summary {
	m := newMerger(job, reports)
	m.inferZoneOffsets()
	for _, run := range m.runs {
		if m.addRun(run); run.Kind == results.JUnitSource {
			m.index.junitCount = len(m.tests)
		}
		if run.Kind != results.ConsoleSource {
			m.index.fileCount = len(m.tests)
		}
	}
	m.markRetries()
	var summary Summary
	summary.NotRun = m.addUnfinishedTests()
	suiteFailures := m.findSuiteFailures()
	m.foldFailures(suiteFailures)
	summary.JobFailures = m.addStepFailures(suiteFailures, tails)
	m.reportIncompleteRuns()
	m.reportUnreadFailures()
	for index := range m.failureRecords {
		m.completeDetail(m.tests[index].FailureDetail)
	}
	for i := range summary.JobFailures {
		m.completeDetail(&summary.JobFailures[i].FailureDetail)
	}
	for _, run := range m.runs {
		run.Tests = nil
	}
	summary.Tests, summary.Problems = m.tests, m.problems
	return summary
}

func newMerger(job ci.Job, reports []*results.Report) *merger {
	m := &merger{job: job, reports: reports, failureRecords: map[int][]failureRecord{}, lastPassedRun: map[suiteKey]*suiteRun{}}
	maxTestCount := 0
	for _, report := range reports {
		m.problems = append(m.problems, report.Problems...)
		testCount := 0
		for order, suite := range report.Suites {
			m.runs = append(m.runs, &suiteRun{Suite: suite, report: report, order: order})
			testCount += len(suite.Tests)
		}
		maxTestCount = max(maxTestCount, testCount)
	}
	slices.SortStableFunc(m.runs, func(a, b *suiteRun) int { return cmp.Compare(a.Kind, b.Kind) })
	if len(m.runs) == 1 {
		// No other run is compared with these tests, so they are merged in place.
		m.tests = m.runs[0].Tests[:0]
	} else {
		m.tests = make([]ci.Test, 0, maxTestCount)
	}
	return m
}

func (m *merger) addRun(run *suiteRun) {
	if run.Passed && run.Kind == results.ConsoleSource {
		m.lastPassedRun[suiteKey{run.report, run.Name}] = run
	}
	run.isParallel = m.exceedsJob(run)
	run.testIndexes = make([]int32, len(run.Tests))
	// The tests of one JUnit file, or of one suite in a log, are distinct, so a job with only those needs no index.
	// Ginkgo's summary may give two specs one name.
	isFirst := run.Kind == results.JUnitSource && run.report == m.runs[0].report ||
		run.Kind == results.ConsoleSource && run == m.runs[0] && !run.Ginkgo
	for i, test := range run.Tests {
		index, found := 0, false
		if !isFirst {
			index, found = m.index.find(m.tests, &test, run)
		}
		run.testIndexes[i] = int32(m.addTest(run, test, index, found))
	}
}

// addTest adds a record to the test at index if found is set, and otherwise as a new test. It returns the test's index.
func (m *merger) addTest(run *suiteRun, test ci.Test, index int, found bool) int {
	if test.FailureDetail != nil {
		duration := test.Duration
		if found {
			duration = cmp.Or(duration, m.tests[index].Duration)
		}
		test.FailureDetail = new(*test.FailureDetail)
		test.FailureDetail.Window = m.validateWindow(run.getWindow(test, duration))
		test.FailureDetail.IsWindowEstimated = test.FailureDetail.IsWindowEstimated && test.FailureDetail.Window.IsKnown()
	}
	if found {
		m.combineRecords(index, test, run)
	} else {
		index, m.tests = len(m.tests), append(m.tests, test)
		m.index.addLastRecord()
	}
	if test.Outcome == ci.Failed {
		m.failureRecords[index] = append(m.failureRecords[index], failureRecord{run: run, line: test.FailureDetail.At.Line})
	} else if test.FailureDetail != nil && m.failureRecords[index] == nil {
		m.failureRecords[index] = []failureRecord{}
	}
	return index
}

// combineRecords adds another suite's record to the test at index. The more severe outcome wins.
func (m *merger) combineRecords(index int, other ci.Test, run *suiteRun) {
	test := &m.tests[index]
	test.Class, test.Duration = cmp.Or(test.Class, other.Class), cmp.Or(test.Duration, other.Duration)
	// pytest's JUnit gives only an approximation of the node id.
	test.RunnerName = cmp.Or(other.RunnerName, test.RunnerName)
	earlier := m.failureRecords[index]
	switch {
	case results.Severity(other.Outcome) > results.Severity(test.Outcome):
		test.Outcome, test.FailureDetail = other.Outcome, other.FailureDetail
	case other.Outcome != test.Outcome || other.FailureDetail == nil:
	case len(earlier) > 0 && earlier[len(earlier)-1].run.Kind == run.Kind:
		// Two records of one kind are two runs, which may have failed differently.
		folded := test.FailureDetail.Folded
		results.MergeAttempt(test, other, false)
		// A log cannot show that a parent only logged, so it does not overrule go test -json.
		if folded && run.Kind == results.ConsoleSource && slices.ContainsFunc(earlier, func(s failureRecord) bool { return s.run.Kind == results.NativeSource }) {
			test.FailureDetail.Folded = true
		}
	default:
		detail, otherDetail := test.FailureDetail, other.FailureDetail
		if isLessComplete(detail.Message, otherDetail.Message) {
			detail.Message, detail.At, detail.Passages = otherDetail.Message, otherDetail.At, otherDetail.Passages
		} else if !detail.Folded && !otherDetail.Folded {
			appendDistinctFailures(detail, otherDetail)
		}
		detail.Output = cmp.Or(detail.Output, otherDetail.Output)
		detail.Source = cmp.Or(detail.Source, otherDetail.Source)
		detail.Folded = detail.Folded || otherDetail.Folded
		// A log has the times of printing, so it replaces only a window that may be wrong.
		isApproximate := !detail.Window.IsKnown() || detail.IsWindowEstimated || len(earlier) > 0 && earlier[0].run.LocalTimeSpan.IsKnown()
		if otherDetail.Window.IsKnown() && (isApproximate || run.Kind == results.NativeSource) {
			detail.Window, detail.IsWindowEstimated = otherDetail.Window, false
		}
	}
}

// isLessComplete reports whether other is a more complete message for the same failure.
func isLessComplete(message, other string) bool {
	return len(other) > len(message) && (results.IsGenericMessage(message) || gotest.IsBuildFailure(message) && gotest.IsBuildFailure(other))
}

func (m *merger) completeDetail(detail *ci.FailureDetail) {
	detail.Window = m.validateWindow(detail.Window)
	if detail.Source.File == "" {
		detail.Source = results.FindSource(detail.Message)
	}
}

// wasStopped reports whether the job's conclusion, and no failure, explains records that end early.
func (m *merger) wasStopped() bool {
	return m.job.Conclusion != "" && !m.job.Conclusion.IsFailure()
}

// addUnfinishedTests fails the tests that were running when their record ended,
// unless another file has their outcome. It returns how many tests did not run.
func (m *merger) addUnfinishedTests() int {
	// Each source kind, and each copy of a log, counts the same tests again.
	var notRunByKind [results.SourceKindCount]int
	notRunByLog := map[*results.Report]int{}
	for _, run := range m.runs {
		count := run.NotRun
		for _, test := range run.Unfinished {
			index, found := m.index.find(m.tests, &test, run)
			switch {
			case found && (m.tests[index].Outcome == ci.Failed || !m.job.Conclusion.IsFailure()):
			case m.wasStopped():
				count++
			default:
				records := m.failureRecords[m.addTest(run, test, index, found)]
				records[len(records)-1].unfinished = true
			}
		}
		if run.Kind == results.ConsoleSource {
			notRunByLog[run.report] += count
			notRunByKind[run.Kind] = max(notRunByKind[run.Kind], notRunByLog[run.report])
		} else {
			notRunByKind[run.Kind] += count
		}
	}
	return slices.Max(notRunByKind[:])
}
