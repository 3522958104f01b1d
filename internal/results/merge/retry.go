package merge

import (
	"maps"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/gotest"
)

type suiteKey struct {
	log   *results.Report
	suite string
}

// markRetries makes a failed test flaky if a later run retried it and it passed.
// Any other pass changes nothing: that run may have tested another browser or configuration.
func (m *merger) markRetries() {
	if len(m.failureRecords) == 0 {
		return
	}
	succeeded := m.job.Conclusion == ci.Success
	// fullyRerun holds the tests whose retry ran other tests too.
	fullyRerun := map[int]bool{}
	for _, run := range m.runs {
		isPartial := m.holdsOnlyFailedTests(run)
		if !succeeded && !isPartial {
			continue
		}
		for i, test := range run.Tests {
			index := int(run.testIndexes[i])
			if test.Outcome == ci.Passed && m.tests[index].Outcome == ci.Failed && run.isRetryOf(m.failureRecords[index], succeeded) {
				m.tests[index].Outcome, fullyRerun[index] = ci.Flaky, !isPartial
			}
		}
	}
	if succeeded {
		m.markImpliedRetries(fullyRerun)
	}
	m.reportPartialReruns(fullyRerun)
}

// markImpliedRetries marks the retries that only the job's success proves.
func (m *merger) markImpliedRetries(fullyRerun map[int]bool) {
	for _, run := range m.runs {
		for _, i := range run.PossibleRetries {
			m.tests[run.testIndexes[i]].Outcome = ci.Flaky
		}
	}
	// Without -v, a passing run names no tests.
	for index, records := range m.failureRecords {
		if len(records) > 0 && m.tests[index].Outcome == ci.Failed {
			last := records[len(records)-1].run
			if rerun := m.lastPassedRun[suiteKey{last.report, last.Name}]; rerun != nil && rerun.isRetryOf(records, true) {
				m.tests[index].Outcome, fullyRerun[index] = ci.Flaky, true
			}
		}
	}
}

// reportPartialReruns records a loss for a flaky Go test whose failure kept other tests from starting.
func (m *merger) reportPartialReruns(fullyRerun map[int]bool) {
	for _, run := range m.runs {
		// The reader of go test -json sees every attempt, and decides this itself.
		if run.Kind == results.NativeSource {
			for i, test := range run.Tests {
				if test.Outcome == ci.Flaky {
					fullyRerun[int(run.testIndexes[i])] = true
				}
			}
		}
	}
	for _, index := range slices.Sorted(maps.Keys(m.failureRecords)) {
		if test := m.tests[index]; test.Outcome == ci.Flaky && !fullyRerun[index] && gotest.IsTestName(test.Name) && gotest.SkipsLaterTests(test.FailureDetail.Message) {
			m.problems = append(m.problems, ci.Problem{File: test.FailureDetail.At.File, Message: gotest.DescribePartialRerun(test.Name), Lost: true})
			return
		}
	}
}

// passedAfterLine reports whether a log shows a Go package passing after the given
// line, so that a failure there cannot be what ended the step.
func (m *merger) passedAfterLine(log *results.Report, pkg string, line int) bool {
	rerun := m.lastPassedRun[suiteKey{log, pkg}]
	return rerun != nil && rerun.VerdictLine > line
}

// holdsOnlyFailedTests reports whether every test in a run has failed in some run, as with pytest --last-failed.
func (m *merger) holdsOnlyFailedTests(run *suiteRun) bool {
	for i, test := range run.Tests {
		if test.Outcome != ci.Skipped && len(m.failureRecords[int(run.testIndexes[i])]) == 0 {
			return false
		}
	}
	return true
}

// isRetryOf reports whether the run came after every failure and, unless the job
// succeeded, omits tests that the failed runs held.
func (run *suiteRun) isRetryOf(failures []failureRecord, succeeded bool) bool {
	// A log shows every run in order, including those that also wrote a file.
	isInSameLog := func(failure failureRecord) bool {
		return run.Kind == results.ConsoleSource && failure.run.report == run.report
	}
	logged := slices.ContainsFunc(failures, isInSameLog)
	for _, failure := range failures {
		failedRun := failure.run
		switch {
		case logged && failedRun.Kind != results.ConsoleSource:
		case !succeeded && len(failedRun.Tests) <= len(run.Tests):
			return false
		case isInSameLog(failure):
			if failedRun.order >= run.order {
				return false
			}
		case failedRun.Start.IsZero() || !run.Start.After(failedRun.Start):
			return false
		}
	}
	return true
}
