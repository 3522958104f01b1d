// Package pytest reads pytest's console output and the JSON of pytest-json-report.
package pytest

import "github.com/flakesift/flakesift/internal/results"

// Format describes pytest's output.
func Format() results.Format {
	return results.Format{
		Detect:           detect,
		Markers:          []string{"test session starts", "short test summary info", "= FAILURES =", "= ERRORS =", ".py::test", ".py::Test", "_ test_"},
		NewConsoleReader: func(report *results.Report) results.ConsoleReader { return &consoleReader{report: report} },
	}
}
