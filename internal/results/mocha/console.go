// Package mocha reads Mocha's JSON report and its console output, which Cypress shares.
package mocha

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes the epilogue that Mocha's console reporters end with, and its JSON.
func Format() results.Format {
	format := grammar.Format()
	format.Detect = detectJSON
	return format
}

// In the epilogue, a title's second line has this indentation, and each later one two spaces more.
const titleIndent = 7

type state struct {
	// spec is the file that Cypress is running.
	spec string
	// isInEpilogue is set from the count of failures on. Before it, numbered lines only list tests.
	isInEpilogue bool
	// suites follows the listing of a Cypress spec.
	suites suitePath
	// retried is the title of the test that Cypress is retrying.
	retried string
}

var grammar = runlog.Grammar[state]{
	Runner:       "mocha",
	Markers:      []string{" passing (", " failing", "at Context.", "  Running:  ", "Exception during run"},
	HasNamesakes: true,
	Continues:    continuesFailure,
	Observe:      func(s *state, text string) { s.suites.track(text) },
	IsObserving:  func(s *state) bool { return s.spec != "" },
	Rules: []runlog.Rule[state]{
		runlog.On("Running:  ", `^  Running:  (\S+) +\(\d+ of \d+\)$`, func(s *state, run *runlog.Run, groups []string) bool {
			run.Restart()
			*s = state{spec: groups[1]}
			return true
		}),
		runlog.On(" passing", `^  \d+ passing(?: \(\w+\))?$`, func(s *state, run *runlog.Run, _ []string) bool {
			if run.EndBlock(); run.HasVerdict() {
				run.Close()
			}
			s.isInEpilogue = false
			run.SetVerdict(0)
			return true
		}),
		runlog.On(" failing", `^  (\d+) failing$`, func(s *state, run *runlog.Run, groups []string) bool {
			s.isInEpilogue = true
			run.SetVerdict(results.ParseInt(groups[1]))
			return true
		}),
		runlog.On(")", `^  \d+\)(?: (.*))?$`, (*state).beginFailure),
		runlog.On("│ Failing:", `^  │ Failing: +(\d+) `, func(s *state, run *runlog.Run, groups []string) bool {
			run.Finish(results.ParseInt(groups[1]))
			*s = state{}
			return true
		}),
		runlog.On("(Attempt ", `^ +\(Attempt \d+ of \d+\) (.+)`, func(s *state, _ *runlog.Run, groups []string) bool {
			s.retried = groups[1]
			return true
		}),
		runlog.On("", `^( +)[✓✔√] (.+?)(?: \(\d+ms\))?$`, (*state).recordRetriedPass).If(func(s *state) bool { return s.retried != "" }),
		runlog.On("Exception during run", `^ Exception during run: (.+)`, func(_ *state, run *runlog.Run, groups []string) bool {
			run.Close()
			run.SetVerdict(0)
			run.BeginError("")
			run.Append(groups[1])
			return true
		}),
	},
}

// continuesFailure accepts unindented lines, because Mocha indents only a message's first.
func continuesFailure(_ *state, block *runlog.Block, text string) bool {
	switch {
	case block.AfterFrame && block.BlankCount > 0:
		return block.BlankCount == 1 && strings.HasPrefix(strings.TrimLeft(text, " "), "Caused by: ")
	case block.AfterFrame:
		return runlog.CountIndent(text) > 0
	}
	return block.BlankCount < 3
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	isExpected := s.isInEpilogue && run.MissingCount() > 0
	run.BeginBlock(func(detail *ci.FailureDetail) {
		title, message, ok := splitTitle(detail.Message)
		// If the log's start is cut, only its shape shows that a block is from an epilogue.
		if !isExpected && (!ok || !slices.ContainsFunc(strings.Split(message, "\n"), runlog.IsFrame)) {
			return
		}
		run.AssumeVerdict()
		detail.Message = results.Dedent(results.CleanText(message))
		run.RecordFailure(ci.Test{Class: s.spec, Name: title}, detail)
	})
	run.Append(groups[1])
	if !isExpected {
		run.ShareLine()
	}
	return true
}

// splitTitle separates a block's title, which spans a line for each suite and ends in a colon, from its message.
func splitTitle(text string) (title, message string, ok bool) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			break
		}
		isLast := i+1 == len(lines) || runlog.CountIndent(lines[i+1]) != max(titleIndent, runlog.CountIndent(line)+2)
		if isLast && strings.HasSuffix(line, ":") {
			title = strings.Join(strings.Fields(strings.Join(lines[:i+1], " ")), " ")
			return strings.TrimSuffix(title, ":"), strings.Join(lines[i+1:], "\n"), true
		}
	}
	title, message, _ = strings.Cut(text, "\n")
	return title, message, false
}

func (s *state) recordRetriedPass(run *runlog.Run, groups []string) bool {
	if groups[2] == s.retried {
		run.MarkFlaky(ci.TestID{Class: s.spec, Name: s.suites.joinTitle(len(groups[1]), s.retried)})
	}
	s.retried = ""
	return true
}
