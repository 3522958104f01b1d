package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/truncate"
)

func (m *merger) recordLoss(report *results.Report, format string, args ...any) {
	m.problems = append(m.problems, ci.Problem{File: report.File, Message: fmt.Sprintf(format, args...), Lost: true})
}

// reportIncompleteRuns records a loss for each file with a run that ended early,
// or that counts more failures than the job's files name.
func (m *merger) reportIncompleteRuns() {
	reported := map[*results.Report]bool{}
	for _, run := range m.runs {
		switch name := cmp.Or(run.Name, "the tests"); {
		case reported[run.report] || len(run.report.Problems) > 0:
			continue
		case run.Truncated && (run.Kind != results.ConsoleSource || m.job.Conclusion != ci.Success):
			m.recordLoss(run.report, "the output of %s ends before its verdict; later results are lost", name)
		case run.DeclaredFailures > len(m.failureRecords):
			m.recordLoss(run.report, "%s counts %d failed tests, and the job's files name %d", name, run.DeclaredFailures, len(m.failureRecords))
		default:
			continue
		}
		reported[run.report] = true
	}
}

// reportUnreadFailures records a loss for each file with a sign of a failure that no reader has read.
func (m *merger) reportUnreadFailures() {
	var known map[string]bool
	for _, report := range m.reports {
		for _, failure := range report.UnreadFailures {
			if known == nil {
				known = m.collectFailedNames()
			}
			if slices.ContainsFunc(failure.Names, func(name string) bool { return known[name] }) {
				continue
			}
			subject := "a test"
			if len(failure.Names) > 0 {
				subject = strconv.Quote(truncate.Text(failure.Names[0], maxQuotedNameLength, truncate.KeepStart))
			}
			m.recordLoss(report, "line %d: %s failed, in a format that is not supported; have the runner write JUnit XML", failure.Line, subject)
			break
		}
	}
}

const maxQuotedNameLength = 200

// collectFailedNames returns the names of the tests that failed, alone and after their class.
func (m *merger) collectFailedNames() map[string]bool {
	names := map[string]bool{}
	for index := range m.failureRecords {
		test := &m.tests[index]
		names[test.Name], names[test.Class+"."+test.Name], names[test.Class+" "+test.Name] = true, true, true
	}
	return names
}
