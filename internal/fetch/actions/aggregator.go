package actions

import (
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	stepHeaderPrefix = "##[group]Run "
	// scriptColor starts each line of the script that a step's header echoes.
	scriptColor = "\x1b[36;1m"
	// maxAggregatorDuration is ample for a job that compares a few strings, runner setup included.
	maxAggregatorDuration = 2 * time.Minute
)

// isAggregator reports whether the job only combines other jobs' results into one required check.
// The API does not expose "needs", so three conditions are tested: it started after an
// unsuccessful job had ended, it was short, and it ran no program that could have detected a
// failure of its own.
func (e *execution) isAggregator(jobs []*execution) bool {
	own := e.getWindow()
	return e.isFailed() && e.log != nil && e.log.steps.isOnlyShellLogic() && len(e.log.uploads) == 0 && own.End.Sub(own.Start) <= maxAggregatorDuration &&
		slices.ContainsFunc(jobs, func(other *execution) bool {
			return other != e && other.isUnsuccessful() && other.getWindow().IsKnown() &&
				other.getWindow().Start.Before(own.Start) && !other.getWindow().End.After(own.Start)
		})
}

// stepAnalysis summarizes what a job's steps ran, from the step headers in its log.
type stepAnalysis struct {
	inHeader  bool
	stepCount int
	// runsProgram is set by anything other than shell builtins and aggregator actions.
	runsProgram bool
	// hasCheckout is set if the repository was checked out. mentionsJobResult is set if a header
	// contains a value of "needs.*.result".
	hasCheckout, mentionsJobResult bool
}

func (w *stepAnalysis) isOnlyShellLogic() bool {
	return w.stepCount > 0 && !w.runsProgram && (!w.hasCheckout || w.mentionsJobResult)
}

var (
	aggregatorAction = pattern.Lazy(`^(?:re-actors/alls-green|step-security/harden-runner|technote-space/workflow-conclusion-action)@`)
	resultWord       = pattern.Lazy(`\b(?:failure|cancelled|skipped)\b`)
	// substitution matches a command substitution, even inside quotes. The next three match text in
	// which separators have no effect: strings, tests and arithmetic; comments and case labels;
	// variables.
	substitution = pattern.Lazy("(?:\\$\\(|`)\\s*([^\\s)`]+)")
	literal      = pattern.Lazy(`"[^"]*"|'[^']*'|\[\[.*?\]\]|\(\(.*?\)\)`)
	ignorable    = pattern.Lazy(`^\s*#.*|^\s*[\w*|"]+\)|\d?>&\d`)
	variable     = pattern.Lazy(`\$\{[^}]*\}`)
	separator    = pattern.Lazy(`[;&|{}()]+`)
	assignment   = pattern.Lazy(`^\w+\+?=`)
)

func (w *stepAnalysis) addLine(line string) {
	first, starts := strings.CutPrefix(line, stepHeaderPrefix)
	switch {
	case starts:
		w.inHeader = true
		w.stepCount++
		if strings.HasPrefix(first, "actions/checkout@") {
			w.hasCheckout = true
		} else if !aggregatorAction().MatchString(first) {
			w.addScriptLine(first)
		}
	case line == "##[endgroup]":
		w.inHeader = false
	case w.inHeader && strings.HasPrefix(line, scriptColor):
		w.addScriptLine(cilog.Plain(line))
	}
	w.mentionsJobResult = w.mentionsJobResult || w.inHeader && !w.runsProgram && resultWord().MatchString(line)
}

// addScriptLine analyzes one line of shell. Anything that it cannot parse counts as a program.
func (w *stepAnalysis) addScriptLine(line string) {
	if w.runsProgram {
		return
	}
	var commands []string
	for _, m := range substitution().FindAllStringSubmatch(line, -1) {
		if !strings.HasPrefix(m[1], "(") {
			commands = append(commands, m[1])
		}
	}
	line = literal().ReplaceAllStringFunc(ignorable().ReplaceAllString(line, ""), func(text string) string {
		if text[0] == '[' || text[0] == '(' {
			return "test"
		}
		return "text"
	})
	line = variable().ReplaceAllString(line, "text")
	for _, command := range append(commands, separator().Split(line, -1)...) {
		words := strings.Fields(command)
		for len(words) > 0 && (assignment().MatchString(words[0]) || slices.Contains([]string{"if", "elif", "then", "else", "do", "!"}, words[0])) {
			words = words[1:]
		}
		builtins := []string{"echo", "printf", "exit", "set", "true", "false", "test", "[", "fi", "for", "done", "case", "esac", "jq"}
		w.runsProgram = w.runsProgram || len(words) > 0 && !slices.Contains(builtins, words[0])
	}
}
