package jvm

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// GradleFormat describes the console output of Gradle's test task.
func GradleFormat() results.Format { return gradleGrammar.Format() }

type gradleState struct{}

var gradleGrammar = runlog.Grammar[gradleState]{
	Runner:  "gradle",
	Markers: []string{" FAILED", " tests completed", "() PASSED"},
	// Every line of an exception is indented, and a cause that follows a blank line is indented further.
	Continues: func(_ *gradleState, block *runlog.Block, text string) bool {
		return strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t") || block.IsEmpty() && block.BlankCount == 0 && strings.Contains(text, "Exception")
	},
	Rules: []runlog.Rule[gradleState]{
		runlog.OnParsed("", `^[^\s>:\[].* (?:PASSED|FAILED|SKIPPED)$`, parseGradleResult, (*gradleState).readResult),
		runlog.On(" completed, ", `^\d+ tests? completed, (\d+) failed`, func(_ *gradleState, run *runlog.Run, groups []string) bool {
			run.Finish(results.ParseInt(groups[1]))
			return true
		}),
		runlog.On("BUILD ", `^BUILD (?:SUCCESSFUL|FAILED)`, func(_ *gradleState, run *runlog.Run, _ []string) bool {
			if run.IsStarted() {
				run.Finish(0)
			}
			return false
		}),
		runlog.On("'Gradle Test Executor", `Process 'Gradle Test Executor \d+' finished with non-zero exit value`, func(_ *gradleState, run *runlog.Run, _ []string) bool {
			run.Start()
			run.RecordLineError()
			return true
		}),
	},
}

const pathSeparator = " > "

// parseGradleResult appends the path and the outcome in "CLASS > TEST OUTCOME".
func parseGradleResult(groups []string, text string) []string {
	path, outcome, _ := strings.CutLast(text, " ")
	if outcome != "PASSED" && outcome != "FAILED" && outcome != "SKIPPED" || runlog.CountIndent(text) > 0 {
		return groups
	}
	if _, _, found := runlog.CutSeparator(text, pathSeparator); !found {
		return groups
	}
	return append(groups, strings.TrimRight(path, " "), outcome)
}

// isGradleSuite reports whether a part of a path is one of Gradle's own suites, with which it starts at a fine display granularity.
func isGradleSuite(part string) bool {
	return part == "Gradle suite" || part == "Gradle test" || strings.HasPrefix(part, "Gradle Test ")
}

func (*gradleState) readResult(run *runlog.Run, groups []string) bool {
	path := make([]string, 0, 4)
	for rest, found := groups[0], true; found; {
		var part string
		if part, rest, found = runlog.CutSeparator(rest, pathSeparator); !isGradleSuite(part) {
			path = append(path, part)
		}
	}
	if len(path) == 0 {
		return false
	}
	id := ci.TestID{Class: strings.Join(path[:len(path)-1], pathSeparator), Name: path[len(path)-1]}
	if id.Class == "" {
		id = parseTestID(id.Name, "")
	}
	run.EndBlock()
	run.Start()
	switch groups[1] {
	case "FAILED":
		run.BeginFailure(ci.Test{TestID: id})
	case "PASSED":
		run.Record(ci.Test{TestID: id, Outcome: ci.Passed})
	default:
		run.Record(ci.Test{TestID: id, Outcome: ci.Skipped})
	}
	return true
}
