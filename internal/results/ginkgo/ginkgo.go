// Package ginkgo reads the console output of Ginkgo 1 and 2, and Ginkgo 2's JSON report.
package ginkgo

import (
	"strings"

	"github.com/flakesift/flakesift/internal/results"
)

// Format describes Ginkgo's output.
func Format() results.Format {
	return results.Format{
		Detect:           detect,
		Markers:          []string{"Running Suite: ", "• Failure", "[FAILED] [", " Failure:", " Failures:"},
		NewConsoleReader: func(report *results.Report) results.ConsoleReader { return newConsoleReader(report) },
	}
}

const (
	// SpecPrefix begins a spec's name in Ginkgo 2's JUnit.
	SpecPrefix = "[It] "
	// AttemptPrefix begins the failure of an attempt that was retried.
	AttemptPrefix = "Failure recorded during attempt "
)

// FindFirstAttempt returns the first retried failure in a spec's timeline.
func FindFirstAttempt(timeline string) string {
	_, attempt, _ := strings.Cut(timeline, AttemptPrefix)
	_, attempt, _ = strings.Cut(attempt, "\n")
	attempt, _, _ = strings.Cut(attempt, "\n< Exit ")
	return attempt
}
