package jvm

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// AntFormat describes the plain and brief formatters of Ant's junit task.
func AntFormat() results.Format { return antGrammar.Format() }

type antState struct {
	class string
	// pending is the plain formatter's last test. It passed unless the next line says otherwise.
	pending *ci.Test
}

var antGrammar = runlog.Grammar[antState]{
	Runner:          "ant",
	Markers:         []string{"[junit", "Testsuite: ", "Testcase: "},
	HasJUnitClasses: true,
	Prefix:          taskNameStart,
	TrimPrefix:      trimTaskName,
	Continues:       func(_ *antState, block *runlog.Block, text string) bool { return continuesStackTrace(block, text) },
	Finalize:        (*antState).recordPending,
	Rules: []runlog.Rule[antState]{
		runlog.On("Testsuite: ", `^Testsuite: (\S+)`, func(s *antState, run *runlog.Run, groups []string) bool {
			run.Close()
			s.class = groups[1]
			return true
		}),
		runlog.On("Tests run: ", `^Tests run: \d+, Failures: (\d+), Errors: (\d+),.* Time elapsed: [\d.,]+ sec(?:, Thread.*)?$`, (*antState).readSummary).
			If(func(s *antState) bool { return s.class != "" }),
		runlog.On("Testcase: ", `^Testcase: (.+) took ([\d.,]+ sec)$`, func(s *antState, run *runlog.Run, groups []string) bool {
			run.EndBlock()
			s.recordPending(run)
			s.pending = &ci.Test{TestID: parseTestID(groups[1], s.class), Duration: runlog.ParseDuration(groups[2]), Outcome: ci.Passed}
			return true
		}).WithoutCopies(),
		runlog.On("Testcase: ", `^Testcase: (.+?):\s*(FAILED|Caused an ERROR|SKIPPED)`, func(s *antState, run *runlog.Run, groups []string) bool {
			s.pending = &ci.Test{TestID: parseTestID(groups[1], s.class)}
			return s.readOutcome(run, groups[1:])
		}),
		runlog.On("", `^\s+(FAILED$|Caused an ERROR$|SKIPPED)`, (*antState).readOutcome).If(func(s *antState) bool { return s.pending != nil }),
	},
}

const taskNameStart = "[junit"

// trimTaskName removes "[junit] " or the like, which Ant puts before a task's output.
func trimTaskName(text string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeft(text, " "), taskNameStart); ok {
		_, rest, _ = strings.Cut(rest, "]")
		return strings.TrimPrefix(rest, " ")
	}
	return text
}

func (*antState) readSummary(run *runlog.Run, groups []string) bool {
	run.SetVerdict(results.ParseInt(groups[1]) + results.ParseInt(groups[2]))
	return true
}

func (s *antState) readOutcome(run *runlog.Run, groups []string) bool {
	test := *s.pending
	s.pending = nil
	run.AssumeVerdict() // the summary comes first, and a cut log may lack it
	if run.EndBlock(); groups[1] == "SKIPPED" {
		test.Outcome = ci.Skipped
		run.Record(test)
	} else {
		run.BeginFailure(test)
	}
	return true
}

func (s *antState) recordPending(run *runlog.Run) {
	if s.pending != nil {
		run.Record(*s.pending)
		s.pending = nil
	}
}
