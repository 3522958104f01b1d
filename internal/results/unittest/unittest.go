// Package unittest reads the console output of Python's unittest, which Django and nose share.
package unittest

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// Format describes the text runner's output.
func Format() results.Format { return grammar.Format() }

// maxHeaderDistance allows for output of another stream between a separator and the header below it.
const maxHeaderDistance = 3

type state struct {
	// separatorLine is the last line of equals signs.
	separatorLine int
	// isInHeader is set between a header and the dashes below its docstring.
	isInHeader bool
	// hasTotal is set between "Ran 5 tests" and the verdict.
	hasTotal bool
}

var grammar = runlog.Grammar[state]{
	Runner: "unittest",
	Markers: []string{
		"Traceback (most recent call last):", "FAIL: test", "ERROR: test", ") ... ok", "FAILED (failures=", "FAILED (errors=", "FAILED (unexpected",
	},
	HasNamesakes: true,
	Continues:    func(*state, *runlog.Block, string) bool { return true },
	Rules: []runlog.Rule[state]{
		runlog.On("=====", `^[.EFsx]*={70}$`, func(s *state, run *runlog.Run, _ []string) bool {
			run.EndBlock()
			s.separatorLine = run.Line.Number
			return false // other runners print such lines too
		}),
		runlog.On(": ", `^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (.+)`, (*state).beginFailure).If(func(s *state) bool { return s.separatorLine > 0 }),
		runlog.On("-----", `^-{70}$`, func(s *state, run *runlog.Run, _ []string) bool {
			if s.isInHeader {
				run.Start()
				run.SwitchToMessage()
			}
			s.isInHeader = false
			return run.IsInBlock()
		}),
		runlog.On(" >> begin captured ", `^-+ >> begin captured `, switchToOutput),
		runlog.On("Std", `^Std(?:out|err):$`, switchToOutput),
		runlog.On("Ran ", `^Ran \d+ tests? in [\d.]+s$`, func(s *state, run *runlog.Run, _ []string) bool {
			run.SetVerdict(0)
			s.hasTotal = true
			return true
		}),
		runlog.On("", `^(?:OK|FAILED)(?: \((.*)\))?$`, (*state).finish).If(func(s *state) bool { return s.hasTotal }),
		runlog.On(") ... ", `^(\w+ \([\w.]+\)) \.\.\. (ok|skipped|expected failure)`, func(_ *state, run *runlog.Run, groups []string) bool {
			if run.IsInBlock() {
				return false
			}
			test := ci.Test{TestID: parseTestID(groups[1]), Outcome: ci.Skipped}
			if groups[2] == "ok" {
				test.Outcome = ci.Passed
			}
			run.Record(test)
			return true
		}).WithoutCopies(),
	},
}

func switchToOutput(_ *state, run *runlog.Run, _ []string) bool {
	if run.IsInBlock() {
		run.SwitchToOutput()
	}
	return false
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	if run.Line.Number-s.separatorLine > maxHeaderDistance {
		return false
	}
	if run.HasVerdict() {
		run.Close()
	}
	run.BeginFailure(ci.Test{TestID: parseTestID(groups[1])})
	run.SwitchToOutput() // for the docstring
	*s = state{isInHeader: true}
	return true
}

var failureCount = pattern.Lazy(`(?:^|, )(?:failures|errors|unexpected successes)=(\d+)`)

func (s *state) finish(run *runlog.Run, groups []string) bool {
	count := 0
	for _, match := range failureCount().FindAllStringSubmatch(groups[1], -1) {
		count += results.ParseInt(match[1])
	}
	run.Finish(count)
	*s = state{}
	return true
}

var (
	// methodOfClass matches "method (module.Class)", and a subtest's parameters after it.
	methodOfClass = submatch.New(`^(.+?) \(([\w.]+)\)( [\[(].*)?$`)
	dottedName    = submatch.New(`^([\w.]+)\.(\w+(?:\(.*)?)$`)
)

func parseTestID(text string) ci.TestID {
	if groups := methodOfClass.Find(text); groups != nil {
		// From Python 3.11, the class is followed by the method again.
		return ci.TestID{Class: strings.TrimSuffix(groups[2], "."+groups[1]), Name: groups[1] + groups[3]}
	}
	if groups := dottedName.Find(text); groups != nil {
		return ci.TestID{Class: groups[1], Name: groups[2]}
	}
	return ci.TestID{Name: text}
}
