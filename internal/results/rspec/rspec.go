// Package rspec reads RSpec's console output.
package rspec

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// Format describes the output of the progress and documentation formatters.
func Format() results.Format { return grammar.Format() }

type state struct {
	// section is "Failures" or "Pending". Both lists are numbered alike.
	section string
}

var grammar = runlog.Grammar[state]{
	Runner:       "rspec",
	Markers:      []string{"Failure/Error:", " examples, ", " example, ", "rspec ./"},
	HasNamesakes: true,
	Continues: func(s *state, block *runlog.Block, text string) bool {
		if s.section == "" && block.BlankCount < 2 {
			return !strings.HasPrefix(text, "Finished in ") // an error outside the examples is not indented
		}
		return runlog.CountIndent(text) > 0
	},
	Rules: []runlog.Rule[state]{
		runlog.On(":", `^(?:(Failures):$|(Pending):(?: \(|$))`, func(s *state, run *runlog.Run, groups []string) bool {
			if run.EndBlock(); run.HasVerdict() {
				run.Close()
			}
			s.section = groups[1] + groups[2]
			return false // other runners print these words too
		}),
		runlog.On(") ", `^  \d+\) (.+)`, (*state).beginFailure),
		runlog.On("An error occurred ", `^An error occurred (?:while loading (\S+)\.|in an? .* hook\.)$`, func(s *state, run *runlog.Run, groups []string) bool {
			if run.EndBlock(); run.HasVerdict() {
				run.Close()
			}
			s.section = ""
			run.Start()
			run.BeginError(groups[1])
			return true
		}),
		runlog.On(" example", `^\d+ examples?, (\d+) failures?(?:, \d+ pending)?(, \d+ errors? occurred outside of examples)?$`, func(s *state, run *runlog.Run, groups []string) bool {
			run.SetVerdict(results.ParseInt(groups[1]))
			if s.section = ""; groups[2] != "" && !run.HasErrors() {
				run.RecordLineError()
			}
			return true
		}),
		runlog.On("rspec ", `^rspec '?(\S+?)'? # (.*)`, func(_ *state, run *runlog.Run, groups []string) bool {
			if test := run.Find(ci.TestID{Name: groups[2]}); test != nil {
				test.RunnerName = groups[1]
			} else if run.MissingCount() > 0 {
				run.RecordFailure(ci.Test{Name: groups[2], RunnerName: groups[1]}, nil)
			}
			return true
		}),
	},
}

func (s *state) beginFailure(run *runlog.Run, groups []string) bool {
	if run.EndBlock(); s.section == "Pending" {
		return false
	}
	run.BeginBlock(func(detail *ci.FailureDetail) {
		// Other runners number their failures too. If the log's start is cut, a pending example begins with its reason.
		isRSpec := strings.Contains(detail.Message, "Failure/Error:") || strings.Contains(detail.Message, ".rb:")
		if isRSpec && !strings.HasPrefix(detail.Message, "# ") {
			run.Start()
			run.RecordFailure(ci.Test{Name: strings.TrimSuffix(groups[1], " FIXED")}, detail)
		}
	})
	run.ShareLine()
	return true
}
