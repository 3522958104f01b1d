// Package playwright reads Playwright Test's console output and its JSON report.
package playwright

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes the list, line and dot reporters, and the JSON report.
func Format() results.Format {
	format := grammar.Format()
	format.Detect = detectJSON
	return format
}

const (
	runnerName     = "playwright"
	titleSeparator = " › "
	// testExpression matches a test's project, file, line and title.
	testExpression = `(?:\[(.+?)\] › )?([^›]+?):(\d+):\d+ › (.+?)`
)

type state struct {
	// isRunning is set once a line has shown that the output is Playwright's.
	isRunning bool
	// listedFailures holds the tests that the list reporter marked as failed. It
	// marks an expected failure too, so they count only if the summary is missing.
	listedFailures map[ci.TestID]*ci.FailureDetail
	// headerByPrefix maps each prefix of a failure's header to the header, which may end in the names of steps.
	headerByPrefix map[ci.TestID]ci.TestID
	// current is the test whose failure is being printed, and source its declaration.
	current ci.TestID
	source  ci.Location
	// section is the word that heads the summary's current list.
	section     string
	failedCount int
	// runError is the last error that was printed outside any test.
	runError *ci.FailureDetail
}

func isRunning(s *state) bool   { return s.isRunning }
func isInFailure(s *state) bool { return s.current.Name != "" }

var grammar = runlog.Grammar[state]{
	Runner:          runnerName,
	Markers:         []string{" tests using ", " test using ", " › ", "not a part of any test"},
	HasJUnitClasses: true,
	Continues: func(_ *state, block *runlog.Block, text string) bool {
		return runlog.CountIndent(text) > 0 || strings.HasPrefix(text, "> ") || block.IsEmpty() && block.BlankCount == 0
	},
	Finalize: (*state).recordListedFailures,
	Rules: []runlog.Rule[state]{
		runlog.On(" using ", `^Running \d+ tests? using \d+ workers?`, func(s *state, run *runlog.Run, _ []string) bool {
			run.Restart()
			s.isRunning = true
			return true
		}),
		runlog.On(titleSeparator, `^  +(✓|✘|ok|x|-) +(?:\d+ )?`+testExpression+`(?: \(retry #\d+\))?(?: \(([\d.]+\w+)\))?$`, (*state).readListLine),
		runlog.On(titleSeparator, `^ *\d+\) `+testExpression+`(?: ─*)?$`, (*state).beginFailure),
		runlog.On("  ", `^  (\d+) (failed|flaky|interrupted|skipped|did not run|passed)(?: \([\d.]+\w+\))?$`, (*state).readCount),
		runlog.On(titleSeparator, `^    `+testExpression+`(?: ─*)?$`, (*state).readSummaryEntry).If(func(s *state) bool { return s.section != "" }),
		runlog.On("Retry #", `^    Retry #\d+ ─`, func(s *state, run *runlog.Run, _ []string) bool {
			s.beginAttempt(run)
			return true
		}).If(isInFailure),
		runlog.On(": ", `^    (?:attachment #\d+|Error Context): `, func(_ *state, run *runlog.Run, _ []string) bool {
			run.EndBlock()
			return true
		}).If(isInFailure),
		runlog.On("not a part of any test", `^  (\d+ errors? (?:was|were) not a part of any test.*)`, func(s *state, run *runlog.Run, groups []string) bool {
			run.SetVerdict(s.failedCount)
			run.RecordError("", cmp.Or(s.runError, run.Report.NewLineFailure(run.Line.Number, groups[1])))
			return true
		}),
		runlog.On("Error: ", `^\w*Error: `, (*state).beginRunError).If(isRunning),
		runlog.On("Timed out waiting ", `^Timed out waiting `, (*state).beginRunError).If(isRunning),
	},
}

// newTestID adds the project to the class, as the JUnit reader does for a test that several projects run.
func newTestID(project, file, title string) ci.TestID {
	file = strings.ReplaceAll(file, `\`, "/")
	if project != "" {
		file += " [" + project + "]"
	}
	return ci.TestID{Class: file, Name: title}
}

func (s *state) readListLine(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	run.Start()
	s.isRunning = true
	test := ci.Test{TestID: newTestID(groups[2], groups[3], groups[5]), Duration: runlog.ParseDuration(groups[6]), Outcome: ci.Passed}
	switch groups[1] {
	case "-":
		test.Outcome = ci.Skipped
	case "✘", "x":
		if s.listedFailures == nil {
			s.listedFailures = map[ci.TestID]*ci.FailureDetail{}
		}
		if s.listedFailures[test.TestID] == nil && !run.Report.IsFull() {
			detail := run.Report.NewLineFailure(run.Line.Number, "")
			detail.Window = results.WindowEndingAt(run.Line.Time(), test.Duration)
			s.listedFailures[test.TestID] = detail
		}
	}
	run.Record(test)
	return true
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	run.Start()
	header := newTestID(groups[1], groups[2], groups[4])
	s.isRunning, s.section, s.current = true, "", header
	s.source = ci.Location{File: groups[2], Line: results.ParseInt(groups[3])}
	if s.headerByPrefix == nil {
		s.headerByPrefix = map[ci.TestID]ci.TestID{}
	}
	for prefix, ok := header, true; ok && !run.Report.IsFull(); prefix.Name, _, ok = strings.CutLast(prefix.Name, titleSeparator) {
		if s.listedFailures[prefix] != nil {
			s.current = prefix
			break
		}
		s.headerByPrefix[prefix] = header
	}
	s.beginAttempt(run)
	return true
}

func (s *state) beginAttempt(run *runlog.Run) {
	id, source := s.current, s.source
	run.BeginBlock(func(detail *ci.FailureDetail) {
		if listed := s.listedFailures[id]; listed != nil {
			detail.Window = listed.Window
		}
		detail.Source = source
		run.RecordFailure(ci.Test{TestID: id}, detail)
	})
}

func (s *state) beginRunError(run *runlog.Run, _ []string) bool {
	if !run.HasVerdict() {
		run.BeginBlock(func(detail *ci.FailureDetail) { s.runError = detail })
	}
	return false // the line is the block's first
}

func (s *state) readCount(run *runlog.Run, groups []string) bool {
	s.section, s.current = groups[2], ci.TestID{}
	switch count := results.ParseInt(groups[1]); s.section {
	case "failed":
		s.failedCount = count
	case "did not run", "interrupted":
		run.NotRun += count
	}
	if s.isRunning {
		run.SetVerdict(s.failedCount)
	}
	return s.isRunning
}

func (s *state) readSummaryEntry(run *runlog.Run, groups []string) bool {
	s.isRunning = true
	run.SetVerdict(s.failedCount)
	id := newTestID(groups[1], groups[2], groups[4])
	run.Rename(s.headerByPrefix[id], id)
	if test := run.Find(id); s.section == "flaky" {
		run.MarkFlaky(id)
	} else if s.section == "failed" && (test == nil || test.Outcome != ci.Failed) {
		run.RecordFailure(ci.Test{TestID: id}, nil)
	}
	return true
}

func (s *state) recordListedFailures(run *runlog.Run) {
	if !run.HasVerdict() {
		for _, id := range slices.SortedFunc(maps.Keys(s.listedFailures), ci.TestID.Compare) {
			run.RecordFailure(ci.Test{TestID: id}, s.listedFailures[id])
		}
	}
	*s = state{}
}
