// Package jest reads Jest's console output, and the JSON report that Jest and Vitest write.
package jest

import (
	"path"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes Jest's default reporter and its JSON.
func Format() results.Format {
	format := grammar.Format()
	format.Detect = detectJSON
	return format
}

const (
	// suiteErrorTitle heads an error outside a file's tests.
	suiteErrorTitle = "Test suite failed to run"
	// A generated title may quote a test's whole input.
	maxTitleLines = 100
)

type state struct {
	// file is the test file whose results are being printed, or "" if the log's start is cut.
	file      string
	hasPassed bool
	// titleLines is the title of the open failure, which ends on titleEndLine.
	titleLines   []string
	titleEndLine int
	// retried holds the failed attempts of the next file, which Jest prints before its name.
	retried []ci.Test
	// failedFileCount counts the files with a failure in the log, and isCounted is set once that includes the current one.
	failedFileCount int
	isCounted       bool
}

var grammar = runlog.Grammar[state]{
	Runner:    "jest",
	Markers:   []string{"  ● ", "Test Suites: ", "LOGGING RETRY ERRORS"},
	Continues: func(_ *state, _ *runlog.Block, text string) bool { return runlog.CountIndent(text) > 2 },
	Rules: []runlog.Rule[state]{
		runlog.On("FAIL ", `^ ?(FAIL) `+fileExpression, (*state).beginFile),
		runlog.On("PASS ", `^ ?(PASS) `+fileExpression, (*state).beginFile),
		runlog.On("FAIL ", `^ ?FAIL `, func(s *state, _ *runlog.Run, _ []string) bool {
			s.file, s.hasPassed, s.isCounted = "", false, false // the file's name has an unusual form
			return false
		}),
		runlog.On("● ", `^ {1,2}● (\S.*)`, (*state).beginFailure),
		runlog.On("LOGGING RETRY ERRORS", `^ LOGGING RETRY ERRORS +(.+)`, func(s *state, run *runlog.Run, groups []string) bool {
			run.BeginBlock(func(detail *ci.FailureDetail) {
				test := ci.Test{Name: groups[1], Outcome: ci.Flaky, FailureDetail: detail}
				if run.Report.ChargeTest(test); !run.Report.IsFull() {
					s.retried = append(s.retried, test)
				}
			})
			return true
		}),
		runlog.On(" RETRY ", `^ RETRY \d+$`, func(_ *state, run *runlog.Run, _ []string) bool { return run.IsInBlock() }),
		runlog.On("threshold", `^Jest: .*coverage threshold .* not met`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.RecordLineError()
			return true
		}),
		runlog.On("Test Suites: ", `^Test Suites: +(\d+) failed`, func(s *state, run *runlog.Run, groups []string) bool {
			run.EndBlock()
			run.DeclareFailedFiles(results.ParseInt(groups[1]), s.failedFileCount)
			return true
		}),
		runlog.On("Tests: ", `^Tests: +(?:(\d+) failed, )?.*\d+ total$`, func(s *state, run *runlog.Run, groups []string) bool {
			run.Finish(results.ParseInt(groups[1]))
			*s = state{}
			return true
		}),
		runlog.On("", `^( *)(.+)`, (*state).continueTitle).WithoutCopies().If(func(s *state) bool { return s.titleLines != nil }),
	},
}

// fileExpression matches a test file, between a project's display name and a duration.
const fileExpression = `(?:[^>\[]* )?(?:\./)?(\S+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \(.*\))?$`

func (s *state) beginFile(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	s.file, s.hasPassed, s.isCounted = groups[2], groups[1] == "PASS", false
	for _, test := range s.retried {
		test.Class = s.file
		run.Record(test)
	}
	s.retried = nil
	return true
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	title := groups[1]
	if s.hasPassed || title == "Console" {
		return true
	}
	if s.file != "" {
		run.Start()
	}
	if !s.isCounted {
		s.failedFileCount, s.isCounted = s.failedFileCount+1, true
	}
	if title == suiteErrorTitle {
		run.BeginError(baseName(s.file))
		return true
	}
	s.titleLines, s.titleEndLine = []string{title}, run.Line.Number
	file := s.file
	run.BeginBlock(func(detail *ci.FailureDetail) {
		// This is Jest's fullName, which its JUnit reporter uses too.
		id := ci.TestID{Class: file, Name: strings.ReplaceAll(strings.Join(s.titleLines, " "), " › ", " ")}
		s.titleLines = nil
		// The summary at the end repeats each failure, under a file name that a cut log lacked at first.
		run.Rename(ci.TestID{Name: id.Name}, id)
		run.RecordFailure(ci.Test{TestID: id}, detail)
	})
	return true
}

// continueTitle reads the further lines of a title that has line breaks. A blank line ends it.
func (s *state) continueTitle(run *runlog.Run, groups []string) bool {
	isMessage := len(s.titleLines) == 1 && len(groups[1]) > 2
	if run.Line.Number != s.titleEndLine+1 || isMessage || len(s.titleLines) == maxTitleLines {
		return false
	}
	s.titleLines, s.titleEndLine = append(s.titleLines, strings.Clone(groups[2])), run.Line.Number
	return true
}

// baseName returns the last element of a POSIX or Windows path, or "" for "".
func baseName(file string) string {
	_, name := path.Split(strings.ReplaceAll(file, `\`, "/"))
	return name
}
