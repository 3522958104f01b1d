// Package cargo reads the console output of cargo test and cargo nextest.
package cargo

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// LibtestFormat describes the output of Rust's default test harness.
func LibtestFormat() results.Format { return libtestGrammar.Format() }

// panicExpression matches the first line of a panic, and the name of its thread.
const panicExpression = `^\s*thread '(.+?)' (?:\(\d+\) )?(?:panicked at|has overflowed)`

type libtestState struct {
	// binary is the test executable or crate that is running, and nextBinary the one that cargo last named.
	binary, nextBinary string
	// section is "failures" or "successes" once the tests have ended.
	section string
	// panics holds, by test, the panics that --nocapture prints at once. A test may expect one.
	panics map[string]*ci.FailureDetail
}

var libtestGrammar = runlog.Grammar[libtestState]{
	Runner:  "cargo test",
	Markers: []string{"test result: ", " ... FAILED", "Running unittests ", "Running tests/", " stdout ----"},
	Continues: func(s *libtestState, block *runlog.Block, text string) bool {
		return s.section != "" || block.BlankCount == 0 && text != "FAILED" && text != "ok"
	},
	Rules: []runlog.Rule[libtestState]{
		runlog.On("Running ", `^ +Running .*[/\\]deps[/\\](\w+)-[0-9a-f]+`, (*libtestState).setBinary),
		runlog.On("Doc-tests ", `^ +Doc-tests (\S+)$`, (*libtestState).setBinary),
		runlog.On("running ", `^running \d+ tests?$`, func(s *libtestState, run *runlog.Run, _ []string) bool {
			if s.section != "" && run.IsStarted() {
				return false // a failed test printed it
			}
			run.Restart()
			*s = libtestState{binary: s.nextBinary, nextBinary: s.nextBinary}
			return true
		}),
		runlog.OnParsed("", `^test `, parseResult, (*libtestState).readResult).If(func(s *libtestState) bool { return s.section == "" }),
		runlog.On("s:", `^(failures|successes):$`, func(s *libtestState, run *runlog.Run, groups []string) bool {
			if run.EndBlock(); run.IsStarted() {
				s.section = groups[1]
			}
			return run.IsStarted()
		}),
		runlog.On(" stdout ----", `^---- (.+) stdout ----$`, (*libtestState).beginFailure),
		runlog.On("thread '", panicExpression, (*libtestState).readPanic),
		runlog.On("Error: ", `^Error: `, beginMessage[libtestState]),
		runlog.On("RUST_BACKTRACE", `^\s*note: .*RUST_BACKTRACE`, skipLineInBlock[libtestState]),
		runlog.On("    ", `^    (\S.*)`, (*libtestState).readFailureName).If(func(s *libtestState) bool { return s.section == "failures" }),
		runlog.On("test result: ", `^test result: \w+\. \d+ passed; (\d+) failed`, func(s *libtestState, run *runlog.Run, groups []string) bool {
			run.Finish(results.ParseInt(groups[1]))
			*s = libtestState{nextBinary: s.nextBinary}
			return true
		}),
	},
}

// beginMessage ends a test's output, at the line on which its failure starts.
func beginMessage[S any](_ *S, run *runlog.Run, _ []string) bool {
	run.SwitchToMessage()
	return false
}

func skipLineInBlock[S any](_ *S, run *runlog.Run, _ []string) bool { return run.IsInBlock() }

func (s *libtestState) setBinary(_ *runlog.Run, groups []string) bool {
	// Cargo prints this to another stream, so it can overtake the end of the previous binary's output.
	s.nextBinary = groups[1]
	return true
}

// parseResult appends the name and the outcome in "test NAME ... OUTCOME".
func parseResult(groups []string, text string) []string {
	text, isTest := strings.CutPrefix(text, "test ")
	name, rest, _ := runlog.CutSeparator(text, " ... ")
	outcome, _, _ := strings.Cut(rest, " ")
	if outcome = strings.TrimSuffix(outcome, ","); !isTest || outcome != "ok" && outcome != "FAILED" && outcome != "ignored" {
		return groups
	}
	return append(groups, strings.TrimSuffix(name, " - should panic"), outcome)
}

func (s *libtestState) readResult(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	test := ci.Test{Class: s.binary, Name: groups[0], Outcome: ci.Passed}
	switch groups[1] {
	case "FAILED":
		run.Start()
		run.RecordFailure(test, s.panics[test.Name])
		return true
	case "ignored":
		test.Outcome = ci.Skipped
	}
	run.Record(test)
	return true
}

func (s *libtestState) beginFailure(run *runlog.Run, groups []string) bool {
	if run.EndBlock(); s.section == "successes" {
		return true
	}
	s.section = "failures"
	run.BeginFailure(ci.Test{Class: s.binary, Name: groups[1]})
	run.SwitchToOutput()
	if !run.IsStarted() {
		run.ShareLine()
	}
	return true
}

func (s *libtestState) readPanic(run *runlog.Run, groups []string) bool {
	if s.section != "" {
		return beginMessage(s, run, nil)
	}
	if s.panics == nil {
		s.panics = map[string]*ci.FailureDetail{}
	}
	if !run.IsStarted() || run.Report.IsFull() {
		return false
	}
	run.BeginBlock(func(detail *ci.FailureDetail) {
		run.Report.Charge(results.Usage{Tests: 1, TextBytes: len(detail.Message)})
		s.panics[groups[1]] = detail
	})
	return false // the line is the block's first
}

// readFailureName reads the list of failed tests that follows their output.
func (s *libtestState) readFailureName(run *runlog.Run, groups []string) bool {
	if run.IsInBlock() || strings.Contains(groups[1], " ") && !strings.Contains(groups[1], "(line ") {
		return false
	}
	test := ci.Test{Class: s.binary, Name: groups[1]}
	if earlier := run.Find(test.TestID); earlier == nil || earlier.Outcome != ci.Failed || earlier.FailureDetail.Message == "" {
		run.RecordFailure(test, s.panics[test.Name])
	}
	return run.IsStarted()
}
