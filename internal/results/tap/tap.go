// Package tap reads the Test Anything Protocol, in a file of its own or in a
// log, and the output of bats.
package tap

import (
	"bytes"
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// Format describes TAP. A file of it is read as a log.
func Format() results.Format {
	format := grammar.Format()
	format.Detect = func(file string, head []byte) results.FileReader {
		if strings.HasSuffix(file, ".tap") && len(bytes.TrimSpace(head)) == 0 {
			return results.Reject("is empty, so its test results are lost")
		}
		return nil
	}
	return format
}

const (
	subtestIndent = 4
	// maxDepth is far above real nesting.
	maxDepth = 16
)

type state struct {
	// planCount is the number of tests in a plan that precedes them, or 0.
	planCount int
	// lastNumber counts the top-level tests, including those that a cut log lacks.
	lastNumber int
	levels     [maxDepth + 1]level
	// depth is the nesting of the last test, and yamlIndent the indentation of its open YAML block, or 0.
	depth, yamlIndent int
	// testLine is the line of the last test.
	testLine int
	// hasOwnError is set if the last test failed for a reason besides its subtests.
	hasOwnError bool
	// comments holds those since the last test. Node.js prints a crashed file's error there.
	comments results.TextBuffer
}

// level describes the test that is open at one depth.
type level struct {
	// name is what its "# Subtest:" comment says.
	name                        string
	hasChildren, hasFailedChild bool
}

func isInYAML(s *state) bool { return s.yamlIndent > 0 }

var grammar = runlog.Grammar[state]{
	Runner:       "TAP",
	Markers:      []string{"TAP version ", "not ok", "ok 1 ", "Bail out!", "(in test file "},
	HasNamesakes: true,
	Continues:    continuesDiagnostics,
	Finalize:     (*state).checkPlan,
	Rules: []runlog.Rule[state]{
		runlog.On("", `^( *)(.*)`, (*state).readYAMLLine).If(isInYAML),
		runlog.On("TAP version", `^TAP version \d+$`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.Restart()
			return true
		}),
		runlog.On("ok", `^((?:    )*)(not )?ok(?: (\d+))?(?:$| +(?:- )?(.*))`, (*state).readTest),
		runlog.On("1..", `^((?:    )*)1\.\.(\d+)(?: +#.*)?$`, (*state).readPlan),
		runlog.On("# Subtest", `^((?:    )*)# Subtest: (.+)`, func(s *state, run *runlog.Run, groups []string) bool {
			run.EndBlock()
			s.levels[min(len(groups[1])/subtestIndent, maxDepth)].name = groups[2]
			return true
		}),
		runlog.On("---", `^( +)---$`, func(s *state, run *runlog.Run, groups []string) bool {
			if run.IsStarted() && len(groups[1]) > s.depth*subtestIndent && run.Line.Number == s.testLine+1 {
				s.yamlIndent = len(groups[1])
			}
			return isInYAML(s)
		}),
		runlog.On("Bail out!", `^ *Bail out!`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.Start()
			run.RecordLineError()
			return true
		}),
		runlog.On("#", `^ *# (?:Looks like you |(?:tests|pass|fail) +\d+$)`, func(_ *state, run *runlog.Run, _ []string) bool {
			run.EndBlock()
			return run.IsStarted()
		}),
		runlog.On("#", `^ *#(?: (.*))?$`, func(s *state, run *runlog.Run, groups []string) bool {
			if run.IsInBlock() {
				run.Append(groups[1])
			} else if run.IsStarted() {
				s.comments.WriteLine(groups[1], run.Line.Number)
			}
			return run.IsInBlock()
		}),
		runlog.On("✗ ", `^ ✗ (.+?)(?: \[\d+\])?$`, beginBatsFailure),
		runlog.On(" failure", `^\d+ tests?, (\d+) failures?(?:, \d+ [a-z ]+)*(?: in \d+ seconds?)?$`, func(_ *state, run *runlog.Run, groups []string) bool {
			if run.EndBlock(); !run.IsStarted() {
				return false
			}
			run.Finish(results.ParseInt(groups[1]))
			return true
		}),
	},
}

// continuesDiagnostics accepts the indented text that Mocha and bats put below a failure.
func continuesDiagnostics(s *state, _ *runlog.Block, text string) bool {
	return runlog.CountIndent(text) > max(s.depth*subtestIndent, 1)
}

// runnerKey matches the YAML keys that describe the test, and not its failure.
var runnerKey = pattern.Lazy(`^(?:duration_ms|type|location|failureType|operator): `)

func (s *state) readYAMLLine(run *runlog.Run, groups []string) bool {
	switch indent := len(groups[1]); {
	case indent < s.yamlIndent:
		s.yamlIndent = 0
		return false
	case indent == s.yamlIndent && groups[2] == "...":
		s.yamlIndent = 0
		run.EndBlock()
	case indent == s.yamlIndent && runnerKey().MatchString(groups[2]):
		s.hasOwnError = s.hasOwnError || strings.HasPrefix(groups[2], "failureType: ") && !strings.Contains(groups[2], "subtestsFailed")
	case run.IsInBlock():
		run.Append(groups[0])
	}
	return true
}

func (s *state) readPlan(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	count := results.ParseInt(groups[2])
	switch {
	case groups[1] != "":
	case s.planCount == 0 && s.lastNumber > 0:
		s.planCount = count
		run.Close()
	default:
		if s.planCount > 0 {
			run.Close()
		}
		if s.planCount = count; count > 0 {
			run.Start()
		} else {
			run.Finish(0)
		}
	}
	return true
}

// checkPlan gives a verdict to a stream that has all the tests of its plan.
func (s *state) checkPlan(run *runlog.Run) {
	if s.planCount > 0 && s.lastNumber >= s.planCount {
		run.AssumeVerdict()
	}
	run.NotRun = max(0, s.planCount-s.lastNumber)
	*s = state{}
}

// descriptionParts separates a test's name from the duration that bats adds, and from a directive or comment.
var descriptionParts = submatch.New(`^((?:\\.|[^\\])*?)(?: in (\d+m?s))?(?:(?:^| +)# *(?i:(skip|todo).*|time=(\S+)|(timeout after .*)))?$`)

func (s *state) readTest(run *runlog.Run, groups []string) bool {
	depth, isFailure, number := min(len(groups[1])/subtestIndent, maxDepth), groups[2] != "", results.ParseInt(groups[3])
	// Outside a stream, only a numbered failure or first test is surely TAP.
	if !run.IsStarted() && (number == 0 || !isFailure && s.lastNumber == 0 && number != 1) || number == 0 && s.planCount == 0 && !isFailure {
		return false
	}
	if run.EndBlock(); depth == 0 && number > 0 && number <= s.lastNumber && s.planCount > 0 {
		run.Close() // another stream begins
	}
	if isFailure {
		run.Start()
	}
	if depth == 0 {
		s.lastNumber = max(number, s.lastNumber+1)
	}
	own := s.levels[depth]
	clear(s.levels[depth:])
	s.depth, s.testLine, s.hasOwnError = depth, run.Line.Number, false

	parts := descriptionParts.Find(groups[4])
	if parts == nil {
		parts = []string{"", groups[4], "", "", "", ""}
	}
	test := ci.Test{
		Class:    s.joinParentNames(depth),
		Name:     cmp.Or(strings.ReplaceAll(parts[1], `\#`, "#"), "test "+cmp.Or(groups[3], "0")),
		Duration: runlog.ParseDuration(parts[2] + parts[4]),
		Outcome:  ci.Passed,
	}
	if parts[3] != "" && (!isFailure || strings.EqualFold(parts[3], "todo")) {
		test.Outcome, isFailure = ci.Skipped, false
	}
	if depth > 0 {
		parent := &s.levels[depth-1]
		parent.hasChildren, parent.hasFailedChild = true, parent.hasFailedChild || isFailure
	}
	if isFailure {
		s.beginFailure(run, test, own.hasFailedChild, parts[5])
	} else if !own.hasChildren {
		run.Record(test)
	}
	s.comments.Reset()
	return true
}

func (s *state) beginFailure(run *runlog.Run, test ci.Test, hasFailedChild bool, reason string) {
	var window ci.Window
	if test.Duration > 0 {
		window = results.WindowEndingAt(run.Line.Time(), test.Duration)
	}
	comments := run.Report.NewFailure(run.Line.Number, &s.comments)
	run.BeginBlock(func(detail *ci.FailureDetail) {
		if comments.Message != "" && strings.Contains(detail.Message, "error: 'test failed'") {
			detail = comments
		}
		if detail.Window = window; !hasFailedChild || s.hasOwnError {
			detail.Message = formatNodeError(detail.Message)
			run.RecordFailure(test, detail)
		}
	})
	if reason != "" {
		run.Append(reason)
	}
}

func (s *state) joinParentNames(depth int) string {
	var names []string
	for _, parent := range s.levels[:depth] {
		if parent.name != "" {
			names = append(names, parent.name)
		}
	}
	return strings.Join(names, " > ")
}

// beginBatsFailure reads the format that bats uses on a terminal.
func beginBatsFailure(_ *state, run *runlog.Run, groups []string) bool {
	run.BeginBlock(func(detail *ci.FailureDetail) {
		if strings.Contains(detail.Message, "in test file ") {
			run.Start()
			run.RecordFailure(ci.Test{Name: groups[1]}, detail)
		}
	})
	run.ShareLine()
	return true
}

// formatNodeError turns the YAML of Node.js's test runner back into the error
// that it describes. It returns any other message unchanged.
func formatNodeError(message string) string {
	var fields struct{ Name, Error, Stack string }
	if !strings.HasPrefix(message, "error: ") || yaml.Unmarshal([]byte(message), &fields) != nil || fields.Stack == "" {
		return message
	}
	frames := strings.ReplaceAll("\n"+fields.Stack, "\n", "\n    at ")
	return results.CleanText(cmp.Or(fields.Name, "Error") + ": " + strings.TrimSpace(fields.Error) + frames)
}
