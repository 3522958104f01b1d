// Package vitest reads Vitest's console output. Package jest reads its JSON report.
package vitest

import (
	"cmp"
	"path"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes the summary that Vitest's console reporters end with.
func Format() results.Format { return grammar.Format() }

type state struct {
	isInFailedSuites bool
	// headers are the consecutive FAIL lines that share the open block.
	headers []header
	// failedFiles holds the class of each header.
	failedFiles map[string]bool
}

type header struct {
	id   ci.TestID
	file string
	line int
}

var grammar = runlog.Grammar[state]{
	Runner:    "vitest",
	Markers:   []string{"⎯⎯", " Test Files  "},
	Continues: func(*state, *runlog.Block, string) bool { return true },
	Rules: []runlog.Rule[state]{
		runlog.On(" RUN ", `^ RUN +v\d+\.\d+`, func(s *state, run *runlog.Run, _ []string) bool {
			run.Close()
			*s = state{}
			return true
		}),
		runlog.On("⎯", `^⎯+(?: ([^⎯]+) ⎯+|\[\d+/\d+\]⎯+)?$`, (*state).readDivider),
		// A project's name is between bars, or padded with spaces if it was coloured.
		runlog.On(" FAIL ", `^ FAIL +(?:\|([^|]+)\| +|(\S+(?: \(\w+\))?)  +)?(\S.*?\.\w+)(?::\d+:\d+)?(?: > (.+)| \[ .+ \])$`, (*state).beginFailure),
		runlog.On(" Test Files ", `^ Test Files +(?:(\d+) failed)?`, func(s *state, run *runlog.Run, groups []string) bool {
			run.SetVerdict(0)
			run.DeclareFailedFiles(results.ParseInt(groups[1]), len(s.failedFiles))
			s.failedFiles = nil
			return true
		}),
		runlog.On(" Tests ", `^ +Tests +(\d+) failed\b`, func(_ *state, run *runlog.Run, groups []string) bool {
			run.SetVerdict(results.ParseInt(groups[1]))
			return true
		}),
		runlog.On(" Errors ", `^ +Errors +\d+ errors?$`, func(_ *state, run *runlog.Run, _ []string) bool {
			if run.HasVerdict() && !run.HasErrors() {
				run.RecordLineError() // the log lacks the errors themselves
			}
			return run.HasVerdict()
		}),
		runlog.On("threshold", `^ERROR: Coverage for .* does not meet .*threshold`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.RecordLineError()
			return true
		}),
	},
}

// readDivider reads a horizontal rule, whose title says what follows.
func (s *state) readDivider(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	title := groups[1]
	if title == "" {
		return true
	}
	if run.HasVerdict() {
		run.Close()
	}
	s.isInFailedSuites = strings.HasPrefix(title, "Failed Suites")
	// "Unhandled Errors" heads a list, in which each error has a divider of its own.
	isError := strings.HasSuffix(title, " Error") || title == "Unhandled Rejection" || title == "Uncaught Exception"
	if isError {
		run.BeginError("")
	}
	if isError || strings.HasPrefix(title, "Failed ") {
		run.Start()
	}
	return true
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	next := header{id: ci.TestID{Class: groups[3], Name: groups[4]}, file: path.Base(groups[3]), line: run.Line.Number}
	if project := cmp.Or(groups[1], groups[2]); project != "" {
		next.id.Class += " [" + project + "]"
	}
	if len(s.headers) == 0 || !run.Block().IsEmpty() || len(s.headers) == results.MaxFailures {
		isSuite := s.isInFailedSuites
		run.BeginBlock(func(detail *ci.FailureDetail) { s.recordHeaders(run, detail, isSuite) })
	}
	if s.failedFiles == nil {
		s.failedFiles = map[string]bool{}
	}
	s.headers, s.failedFiles[next.id.Class] = append(s.headers, next), true
	return true
}

func (s *state) recordHeaders(run *runlog.Run, shared *ci.FailureDetail, isSuite bool) {
	for _, h := range s.headers {
		detail := *shared
		if detail.At.Line = h.line; isSuite || h.id.Name == "" {
			run.RecordError(h.file, &detail)
		} else {
			run.RecordFailure(ci.Test{TestID: h.id}, &detail)
		}
	}
	s.headers = nil
}
