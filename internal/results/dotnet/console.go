// Package dotnet reads the output of dotnet test, and the TRX, NUnit and xUnit.net result files.
package dotnet

import (
	"cmp"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// Format describes the console output of VSTest and Microsoft.Testing.Platform, and the three XML formats.
func Format() results.Format {
	format := grammar.Format()
	format.Detect = detectXML
	return format
}

const (
	runnerName = "dotnet test"
	// durationExpression matches "12 ms", "< 1 ms" and "1m 3s 20ms".
	durationExpression = `((?:< )?\d[\d.,]* ?(?:ms|s|m|h)(?: \d+ ?(?:ms|s|m))*)`
)

type state struct {
	// isInSummary is set below the heading of a summary that has a line for each count.
	isInSummary bool
	// headingLine is the line of the last "Error Message:" or "Stack Trace:".
	headingLine int
}

var grammar = runlog.Grammar[state]{
	Runner:  runnerName,
	Markers: []string{"  Error Message:", "- Failed: ", "Test run for ", "Test run summary: ", "Test summary: ", "active test run was aborted", ".cs:line "},
	Continues: func(_ *state, block *runlog.Block, text string) bool {
		if strings.HasPrefix(text, "[xUnit.net ") {
			return false
		}
		return runlog.CountIndent(text) > 0 || !block.AfterFrame && block.BlankCount < 2 || strings.HasPrefix(text, "---")
	},
	Rules: []runlog.Rule[state]{
		runlog.On("Failed ", `^ {0,2}Failed (\S.*) \[`+durationExpression+`\]$`, beginFailure),
		runlog.On("  X ", `^  X (\S.*) \[`+durationExpression+`\]$`, beginFailure),
		runlog.On("failed ", `^failed (\S.*) \((\d+(?:ms|[smh] \d.*s))\)$`, beginFailure),
		runlog.On("  Failed ", `^  Failed (\S.*)()`, beginFailure),
		runlog.On("  Passed ", `^  Passed (\S.*) \[`+durationExpression+`\]$`, func(_ *state, run *runlog.Run, groups []string) bool {
			run.EndBlock()
			run.Record(ci.Test{TestID: splitQualifiedName(groups[1]), Duration: runlog.ParseDuration(groups[2]), Outcome: ci.Passed})
			return true
		}).WithoutCopies(),
		runlog.On("  Skipped ", `^  Skipped \S`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.EndBlock()
			return false
		}),
		runlog.On("e:", `^ *(?:Error Message|Stack Trace):$`, func(s *state, run *runlog.Run, _ []string) bool {
			if run.IsInBlock() {
				s.headingLine = run.Line.Number
				run.Start()
			}
			return run.IsInBlock()
		}),
		runlog.On("Standard ", `^ *Standard (?:Output|Error) Messages:$`, func(_ *state, run *runlog.Run, _ []string) bool {
			if run.IsInBlock() {
				run.SwitchToOutput()
			}
			return run.IsInBlock()
		}),
		runlog.On("- Failed: ", `^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: `, finish),
		runlog.On("Test summary: ", `^Test summary: total: \d+[,;] failed: (\d+)`, finish),
		runlog.On("Test ", `^Test (?:Run (?:Failed|Successful)\.$|run summary: )`, func(s *state, run *runlog.Run, groups []string) bool {
			if run.SetVerdict(0); strings.HasSuffix(groups[0], "Successful.") {
				run.Close()
			} else {
				s.isInSummary = true
			}
			return true
		}),
		runlog.On("ailed: ", `^ +[Ff]ailed: (\d+)$`, finish).If(func(s *state) bool { return s.isInSummary }),
		runlog.On("was aborted", `^The active test run was aborted`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.Start()
			run.RecordLineError()
			return true
		}),
	},
}

// beginFailure records a test. Without a duration or a heading below it, the line is another program's "Failed to ...".
func beginFailure(s *state, run *runlog.Run, groups []string) bool {
	test := ci.Test{TestID: splitQualifiedName(groups[1]), Duration: runlog.ParseDuration(groups[2])}
	var window ci.Window
	if groups[2] != "" {
		window = results.WindowEndingAt(run.Line.Time(), test.Duration)
	}
	headerLine := run.Line.Number
	run.BeginBlock(func(detail *ci.FailureDetail) {
		if detail.Window = window; groups[2] != "" || s.headingLine > headerLine {
			run.RecordFailure(test, detail)
		}
	})
	run.ShareLine()
	return true
}

func finish(s *state, run *runlog.Run, groups []string) bool {
	run.Finish(results.ParseInt(groups[1]))
	*s = state{}
	return true
}

var qualifiedName = submatch.New("^([\\pL_][\\pL\\d_.+`]*)\\.([\\pL_][\\pL\\d_]*(?:[(<].*)?)$")

// splitQualifiedName reads "Namespace.Class.Method(arguments)". Any other text is a display name.
func splitQualifiedName(name string) ci.TestID {
	if groups := qualifiedName.Find(name); groups != nil {
		return ci.TestID{Class: groups[1], Name: groups[2]}
	}
	return ci.TestID{Name: cmp.Or(name, results.Unnamed)}
}

// newTestID returns the ID of a test whose name may or may not start with its class.
func newTestID(class, name string) ci.TestID {
	if id := splitQualifiedName(name); class == "" || id.Class != "" {
		return id
	}
	return ci.TestID{Class: class, Name: cmp.Or(strings.TrimPrefix(name, class+"."), results.Unnamed)}
}
