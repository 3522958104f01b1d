package gotest

import (
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// IsTestName reports whether name is that of a Go test, benchmark, example or fuzz target.
func IsTestName(name string) bool {
	return strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Benchmark") ||
		strings.HasPrefix(name, "Example") || strings.HasPrefix(name, "Fuzz")
}

// IsBuildFailure reports whether text ends with the verdict of a package that did not build.
func IsBuildFailure(text string) bool {
	return strings.HasSuffix(text, "[build failed]") || strings.HasSuffix(text, "[setup failed]")
}

// SkipsLaterTests reports whether a failure with this message keeps the tests after it from starting.
func SkipsLaterTests(message string) bool {
	return strings.Contains(message, "subtest may have called FailNow on a parent test") || strings.Contains("\n"+message, "\npanic: ")
}

// DescribePartialRerun returns the problem of a rerun that omits the tests which a failure skipped.
func DescribePartialRerun(name string) string {
	return name + " stopped its parent or its package, and the rerun covered only the failed tests; any later tests never ran"
}

// CleanOutput returns a Go test's output without the lines that frame it.
func CleanOutput(output string) string {
	var kept strings.Builder
	kept.Grow(len(output))
	for line := range strings.Lines(output) {
		switch text := strings.TrimLeft(line, " \x16"); text[:min(len(text), len("=== RUN  "))] {
		case "=== RUN  ", "=== PAUSE", "=== CONT ", "=== NAME ", "=== ATTR ", "--- FAIL:", "--- PASS:", "--- SKIP:":
		default:
			kept.WriteString(line)
		}
	}
	return results.Dedent(results.CleanText(kept.String()))
}

// parseOutcome returns Absent for a word that is not a result.
func parseOutcome(word string) ci.Outcome {
	switch word {
	case "PASS", "pass", "ok":
		return ci.Passed
	case "FAIL", "fail":
		return ci.Failed
	case "SKIP", "skip":
		return ci.Skipped
	}
	return ci.Absent
}

// parseResultLine parses "--- FAIL: TestCart (0.01s)". A benchmark has no duration.
func parseResultLine(line string) (name string, outcome ci.Outcome, duration time.Duration) {
	word, rest, _ := strings.Cut(strings.TrimSpace(line[len("--- "):]), ": ")
	if outcome = parseOutcome(word); outcome == ci.Absent {
		return "", ci.Absent, 0
	}
	name, elapsed, hasDuration := strings.Cut(rest, " (")
	duration, err := time.ParseDuration(strings.TrimSuffix(strings.Replace(elapsed, " seconds", "s", 1), ")"))
	if !IsTestName(name) || strings.Contains(name, " ") || hasDuration && err != nil {
		return "", ci.Absent, 0
	}
	return name, outcome, max(0, duration)
}

// parsePackageLine parses "ok  	shop/cart	0.01s" and "FAIL	shop/cart [build failed]".
func parsePackageLine(line string) (pkg string, verdict ci.Outcome, duration time.Duration) {
	words := strings.Fields(line)
	if len(words) < 3 {
		return "", ci.Absent, 0
	}
	duration, err := time.ParseDuration(words[2])
	hasDuration := err == nil && strings.HasSuffix(words[2], "s") && !strings.HasSuffix(words[2], "ms")
	if !hasDuration && words[2] != "(cached)" && (len(words) != 4 || !IsBuildFailure(line)) {
		return "", ci.Absent, 0
	}
	return strings.Clone(words[1]), parseOutcome(words[0]), duration
}
