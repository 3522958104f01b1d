package merge

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// What broke a step happened near its end: scripts seldom wait longer than this for anything.
const maxStepWindow = 15 * time.Minute

// findSuiteFailures returns the packages and suites that failed outside any test, each once.
func (m *merger) findSuiteFailures() []results.JobFailure {
	var failures []results.JobFailure
	indexByStep := map[string]int{}
	for _, report := range m.reports {
		// In a green job's log, these are of attempts that were retried or ignored.
		if m.job.Conclusion == ci.Success && (report.HasSteps || joblog.LogRank(report.File, m.job) >= joblog.RankJobLog) {
			continue
		}
		for _, failure := range report.JobFailures {
			if m.isReportedAsTest(failure) {
				continue
			}
			index, found := indexByStep[failure.Step]
			if !found {
				indexByStep[failure.Step], failures = len(failures), append(failures, failure)
				continue
			}
			switch earlier := &failures[index]; {
			case earlier.At.File != failure.At.File && isLessComplete(earlier.Message, failure.Message):
				*earlier = failure
			case earlier.At.File == failure.At.File || !strings.Contains(earlier.Message, findPrimaryLine(failure)):
				// Two runs or two shards failed, perhaps in different ways.
				earlier.Message, earlier.Passages = results.JoinFailures(earlier.Message, failure.Message), slices.Concat(earlier.Passages, failure.Passages)
			}
		}
	}
	return failures
}

func findPrimaryLine(failure results.JobFailure) string {
	return failuretext.Parse(failure.Message).PrimaryLine()
}

// isReportedAsTest reports whether another file has the suite's error as a failed test of the suite's name, as Vitest and jest-junit write it.
func (m *merger) isReportedAsTest(failure results.JobFailure) bool {
	primaryLine := sync.OnceValue(func() string { return findPrimaryLine(failure) })
	for index := range m.failureRecords {
		test := &m.tests[index]
		if test.Outcome == ci.Failed && test.FailureDetail.At.File != failure.At.File && !test.FailureDetail.Folded && failure.Step != "" &&
			strings.Contains(test.Name, failure.Step) && primaryLine() != "" && strings.Contains(test.FailureDetail.Message, primaryLine()) {
			return true
		}
	}
	return false
}

// addStepFailures adds to the suites' failures those of the steps, and of the job, that nothing else explains.
func (m *merger) addStepFailures(failures []results.JobFailure, tails []joblog.Tail) []results.JobFailure {
	if m.job.Conclusion == ci.Success {
		return failures
	}
	steps := m.findFailedSteps(tails)
	hasFailedTests := m.explainSteps(steps)
	for _, s := range steps {
		isCancelled := m.wasStopped() && (s.Message == "" || strings.HasPrefix(s.Trailer, "The operation was canceled"))
		s.HasOtherCause = s.HasOtherCause || s.IsExplained && !s.IsReporter && slices.ContainsFunc(s.Defects, func(defect string) bool { return !m.isQuoted(defect, failures) })
		// Tests that failed and ended do not explain a timeout, and their errors must not excuse it.
		if s.IsAborted && s.IsExplained && !s.HasOtherCause {
			s.IsExplained, s.Message, s.At.Line = false, s.Trailer, s.TrailerLine
		}
		if (!s.IsExplained || s.HasOtherCause) && !s.IsIgnored && !isCancelled {
			if s.Window.End.Sub(s.Window.Start) > maxStepWindow {
				s.Window.Start = s.Window.End.Add(-maxStepWindow)
			}
			failures = append(failures, s.JobFailure)
		}
	}
	isUnexplainedTimeout := m.job.Conclusion == ci.TimedOut && hasFailedTests && !m.showsTimeout(steps)
	if isUnexplainedTimeout || m.job.Conclusion.IsFailure() && !hasFailedTests && len(steps) == 0 {
		return append(failures, results.JobFailure{})
	}
	return failures
}

// isQuoted reports whether a line is in the message or the output of a test or a suite that failed.
func (m *merger) isQuoted(line string, failures []results.JobFailure) bool {
	for index := range m.failureRecords {
		if detail := m.tests[index].FailureDetail; strings.Contains(detail.Message, line) || strings.Contains(detail.Output, line) {
			return true
		}
	}
	return slices.ContainsFunc(failures, func(failure results.JobFailure) bool { return strings.Contains(failure.Message, line) })
}

// showsTimeout reports whether a failure already stands for what was running when the job was stopped.
func (m *merger) showsTimeout(steps []results.Step) bool {
	for _, seen := range m.failureRecords {
		if slices.ContainsFunc(seen, func(s failureRecord) bool { return s.unfinished }) {
			return true
		}
	}
	return slices.ContainsFunc(steps, func(s results.Step) bool { return s.IsAborted && !s.IsIgnored })
}
