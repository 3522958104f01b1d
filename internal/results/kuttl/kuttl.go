// Package kuttl reads the console output of kuttl and Chainsaw. Both run
// Kubernetes test cases as subtests of one Go test, and log their steps to it.
package kuttl

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes both runners' output. It must precede go test's format.
func Format() results.Format { return grammar.Format() }

// goTestExpression matches the runner, and the case's name within it.
const goTestExpression = `(kuttl|chainsaw)(?:/harness)?(?:/(\S+))?`

type state struct {
	// current is the case that is logging. The harness itself has the name "".
	current string
	// isRunning is set from the first line of the Go test to its result.
	isRunning bool
	// hasFrames is set once a line such as "=== CONT" has named the current case.
	hasFrames bool
	cases     map[string]*testCase
	// harnessLine is the line on which the Go test failed, or 0.
	harnessLine int
	runner      string
}

type testCase struct {
	// command holds what the last command printed, which explains its exit status.
	command, message results.TextBuffer
	// target is the buffer that the current log entry's further lines go to, or nil.
	target *results.TextBuffer
	window ci.Window
}

func isRunning(s *state) bool { return s.isRunning }

var grammar = runlog.Grammar[state]{
	Runner:    "kuttl",
	Markers:   []string{"RUN   kuttl", "kuttl/harness", "FAIL: kuttl", "RUN   chainsaw", " chainsaw/", "FAIL: chainsaw"},
	Continues: func(*state, *runlog.Block, string) bool { return false },
	Finalize:  (*state).recordHarnessFailure,
	Rules: []runlog.Rule[state]{
		runlog.On("=== ", `^=== (RUN|PAUSE|CONT|NAME) +`+goTestExpression+`$`, (*state).readFrame),
		runlog.On("--- ", `^ *--- (PASS|FAIL|SKIP): `+goTestExpression+` \(([\d.]+s)\)$`, (*state).readResult),
		// A row of Chainsaw's table has the time, case, step, operation and status.
		runlog.On(" | ", `^ +(?:\w+\.go:\d+: )?\| [\d:]+ \| (\S.*?) +\| .* \| ([A-Z]+) *\| ([A-Z]+) *\|`, (*state).readChainsawRow),
		runlog.On("logger.go:", `^ +logger\.go:\d+: [\d:]+ \| ([^/| ]+)[^|]*\|(?: (.*))?$`, (*state).readKuttlLog),
		runlog.On(".go:", `^    (\w+)\.go:\d+:(?: (.*))?$`, (*state).readError).If(isRunning),
		runlog.On("        ", `^        (.*)`, (*state).readContinuation).If(isRunning),
		runlog.On("", `^(?:PASS|FAIL)$`, func(_ *state, run *runlog.Run, _ []string) bool {
			if !run.HasVerdict() {
				return false
			}
			run.Close()
			return true
		}).If(isRunning),
	},
}

// selectCase makes the named case the current one.
func (s *state) selectCase(run *runlog.Run, name string) *testCase {
	s.current, s.isRunning = name, true
	if s.cases[name] == nil {
		if run.Report.Charge(results.Usage{Tests: 1, TextBytes: len(name)}); s.cases == nil {
			s.cases = map[string]*testCase{}
		}
		s.cases[name] = &testCase{}
	}
	return s.cases[name]
}

// beginEntry starts a log entry. name identifies its case if a cut log lacks the frame that does.
func (s *state) beginEntry(run *runlog.Run, name string) *testCase {
	if s.hasFrames {
		name = s.current
	}
	c := s.selectCase(run, name)
	c.target = nil
	if c.message.Len() == 0 {
		c.window = c.window.Including(run.Line.Time())
	}
	return c
}

func (c *testCase) writeLine(run *runlog.Run, text string) {
	run.Report.Charge(results.Usage{TextBytes: c.target.WriteLine(text, run.Line.Number)})
}

func (c *testCase) resetCommand(run *runlog.Run) {
	run.Report.Charge(results.Usage{TextBytes: -c.command.Len()})
	c.command.Reset()
}

func (s *state) readFrame(run *runlog.Run, groups []string) bool {
	if run.HasVerdict() {
		run.Close()
	}
	run.Start()
	s.hasFrames = true
	s.selectCase(run, groups[3]).target = nil
	return true
}

func (s *state) readKuttlLog(run *runlog.Run, groups []string) bool {
	c := s.beginEntry(run, groups[1])
	if c.message.Len() > 0 {
		return true // events and clean-up follow the failure
	}
	if strings.HasPrefix(groups[2], "running command: ") || strings.HasPrefix(groups[2], "starting test step ") {
		c.resetCommand(run)
	}
	c.target = &c.command
	c.writeLine(run, groups[2])
	return true
}

func (s *state) readChainsawRow(run *runlog.Run, groups []string) bool {
	c := s.beginEntry(run, groups[1])
	switch status := groups[3]; {
	case status == "ERROR":
		c.window = c.window.Including(run.Line.Time())
		c.target = &c.message
	case c.message.Len() > 0:
	case status == "RUN":
		c.resetCommand(run)
	case status == "LOG":
		c.target = &c.command
	}
	return true
}

// readError reads an entry that kuttl wrote to the Go test itself, which a case does only when it fails.
func (s *state) readError(run *runlog.Run, groups []string) bool {
	c := s.beginEntry(run, s.current)
	if s.current != "" || strings.Contains(groups[2], "error") || strings.Contains(groups[2], "fail") {
		c.target = &c.message
		c.writeLine(run, groups[2])
	}
	return true
}

func (s *state) readContinuation(run *runlog.Run, groups []string) bool {
	c := s.cases[s.current]
	if c == nil || c.target == nil {
		return false
	}
	if !strings.HasPrefix(groups[1], "=== ") && strings.Trim(groups[1], "-") != "" {
		c.writeLine(run, groups[1])
	}
	return true
}

func (s *state) readResult(run *runlog.Run, groups []string) bool {
	run.SetVerdict(0)
	s.runner = groups[2]
	test := ci.Test{Name: groups[3], Duration: runlog.ParseDuration(groups[4]), Outcome: ci.Passed}
	c := s.selectCase(run, test.Name)
	c.target = nil
	switch {
	case test.Name == "":
		if groups[1] == "FAIL" {
			s.harnessLine = run.Line.Number
		}
	case groups[1] == "FAIL":
		run.RecordFailure(test, c.toFailure(run, run.Line.Number))
	default:
		if groups[1] == "SKIP" {
			test.Outcome = ci.Skipped
		}
		run.Record(test)
	}
	return true
}

func (c *testCase) toFailure(run *runlog.Run, line int) *ci.FailureDetail {
	detail, command := run.Report.NewFailure(line, &c.message), run.Report.NewFailure(line, &c.command)
	detail.Window = c.window
	if detail.Message == "" || strings.Contains(detail.Message, "exit status ") {
		detail.Message, detail.Passages = results.JoinMessages(command.Message, detail.Message), append(detail.Passages, command.Passages...)
	} else {
		detail.Output = results.OutputTail(command.Message)
	}
	return detail
}

// recordHarnessFailure records a Go test that failed with an error of its own, or with no failed case.
func (s *state) recordHarnessFailure(run *runlog.Run) {
	if harness := s.cases[""]; s.harnessLine > 0 && (harness.message.Len() > 0 || !run.HasFailedTests()) {
		run.RecordError(s.runner, harness.toFailure(run, s.harnessLine))
	}
	*s = state{}
}
