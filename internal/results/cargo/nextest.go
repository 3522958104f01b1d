package cargo

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// NextestFormat describes nextest's output. That quotes libtest's, so it must precede LibtestFormat.
func NextestFormat() results.Format { return nextestGrammar.Format() }

type nextestState struct{}

var nextestGrammar = runlog.Grammar[nextestState]{
	Runner:          "nextest",
	Markers:         []string{"Nextest run ID", " tests across ", " FAIL [", " tests run: "},
	HasJUnitClasses: true,
	QuotesRunners:   true,
	Continues: func(_ *nextestState, _ *runlog.Block, text string) bool {
		return !strings.HasPrefix(text, "error: test run failed") && text != "────────────" && text != "------------"
	},
	Rules: []runlog.Rule[nextestState]{
		runlog.On(" across ", `^ +Starting \d+ tests? across \d+ binar`, func(_ *nextestState, run *runlog.Run, _ []string) bool {
			run.Restart()
			return true
		}),
		runlog.On("Summary [", `^ +Summary \[.*\] \d+(?:/\d+)? tests? run: (?:.*?(\d+) failed)?`, func(_ *nextestState, run *runlog.Run, groups []string) bool {
			run.SetVerdict(results.ParseInt(groups[1]))
			return true
		}),
		runlog.OnParsed("s] ", `^ *[A-Z]`, parseStatus, (*nextestState).readStatus),
		runlog.On("Cancel", `^ +Cancell?ing due to `, func(_ *nextestState, run *runlog.Run, _ []string) bool {
			run.EndBlock()
			return true
		}),
		runlog.On("thread '", panicExpression, beginMessage[nextestState]),
		runlog.On("Error: ", `^\s*Error: `, beginMessage[nextestState]),
		runlog.On("RUST_BACKTRACE", `^\s*note: .*RUST_BACKTRACE`, skipLineInBlock[nextestState]),
	},
}

// statusWords matches a retry's number, and any status of a test.
var statusWords = submatch.New(`^(?:TRY (\d+) )?(PASS|LEAK|FLAKY|SLOW|FAIL|FAIL \+ LEAK|FL\+LK|LEAK-FAIL|LKFAIL|XFAIL|TIMEOUT|TMT|SIG ?\w+|SEGV|ABO?RT|KILL)(?: \d+/\d+)?$`)

// parseStatus appends the attempt, status, duration, binary and name in "TRY 2 FAIL [ 0.155s] (2/4) BINARY NAME".
func parseStatus(groups []string, text string) []string {
	status, rest, _ := strings.Cut(strings.TrimLeft(text, " "), " [")
	duration, rest, _ := strings.Cut(rest, "] ")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	binary, name, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	attempt := ""
	if status != "PASS" {
		match := statusWords.Find(status)
		if match == nil {
			return groups
		}
		attempt, status = match[1], match[2]
	}
	if name == "" || !strings.HasSuffix(duration, "s") {
		return groups
	}
	return append(groups, attempt, status, duration, binary, strings.TrimLeft(name, " "))
}

func (*nextestState) readStatus(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	run.Start()
	test := ci.Test{Class: groups[3], Name: groups[4], Duration: runlog.ParseDuration(groups[2]), Outcome: ci.Passed}
	switch status := groups[1]; status {
	case "SLOW":
	case "PASS", "LEAK", "FLAKY":
		if status == "FLAKY" || results.ParseInt(groups[0]) > 1 {
			run.MarkFlaky(test.TestID)
		} else {
			run.Record(test)
		}
	default:
		// The summary lists the failures again, by default without their output.
		statusLine := results.CleanName(strings.TrimSpace(run.Line.Text))
		var window ci.Window
		if !run.HasVerdict() {
			window = results.WindowEndingAt(run.Line.Time(), test.Duration)
		}
		run.BeginBlock(func(detail *ci.FailureDetail) {
			if detail.Window = window; status != "FAIL" {
				detail.Message = results.JoinMessages(statusLine, detail.Message) // a timeout or a signal
			}
			run.RecordFailure(test, detail)
		})
		run.SwitchToOutput()
	}
	return true
}
