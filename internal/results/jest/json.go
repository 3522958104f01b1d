package jest

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func detectJSON(_ string, raw []byte) results.FileReader {
	head := results.JSONHead(raw, '{')
	if strings.Contains(head, `"numFailedTests"`) || strings.Contains(head, `"testResults"`) && strings.Contains(head, `"assertionResults"`) {
		return readJSON
	}
	return nil
}

type assertionResult struct {
	AncestorTitles  []string `json:"ancestorTitles"`
	Title           string   `json:"title"`
	Status          string   `json:"status"`
	FailureMessages []string `json:"failureMessages"`
	// RetryReasons holds the errors of earlier attempts, and Invocations counts all attempts.
	RetryReasons []string `json:"retryReasons"`
	Invocations  int      `json:"invocations"`
	// Both are in milliseconds.
	Duration float64 `json:"duration"`
	StartAt  float64 `json:"startAt"`
}

func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		suite := report.AddSuite("", results.NativeSource)
		suite.UnrelatedClasses = true
		isSuccess, successLine := true, 0
		err := w.WalkObject(func(field string) error {
			switch field {
			case "success":
				successLine = w.Line()
				return w.Decode(&isSuccess)
			case "wasInterrupted":
				return w.Decode(&suite.Truncated)
			case "testResults":
				return w.WalkArray(func() error { return readTestFile(w, report, suite) })
			}
			return w.SkipValue()
		})
		if err == nil && !isSuccess && len(report.JobFailures)+results.CountFailed(suite.Tests) == 0 {
			report.RecordLoss("line %d: success is false, but no test or file failed; the cause is only in the console output", successLine)
		}
		return err
	})
}

// readTestFile reads one entry of testResults, whose name follows its tests.
func readTestFile(w *results.JSONWalker, report *results.Report, suite *results.Suite) error {
	var tests []ci.Test
	var name, status, message string
	messageLine := w.Line()
	err := w.WalkObject(func(field string) error {
		switch field {
		case "name", "testFilePath":
			return w.Decode(&name)
		case "status":
			return w.Decode(&status)
		case "message", "failureMessage":
			messageLine = w.Line()
			return w.Decode(&message)
		case "assertionResults", "testResults":
			return results.DecodeEach(w, func(entry *assertionResult, line int) {
				test := entry.toTest(report.Location(line))
				w.AttachPassages(test.FailureDetail)
				report.ChargeTest(test)
				tests = append(tests, test)
			})
		}
		return w.SkipValue()
	})
	// The path is absolute, and its directories differ between machines.
	class := baseName(results.CleanName(name))
	for _, test := range tests {
		test.Class = class
		suite.Record(test, false)
	}
	// Jest's message repeats the failed tests, and puts any error outside them last.
	_, suiteError, hasSuiteError := strings.Cut(results.CleanText(message), suiteErrorTitle+"\n")
	if hasSuiteError || status == "failed" && results.CountFailed(tests) == 0 {
		detail := report.NewLineFailure(messageLine, results.Dedent(results.CleanText(cmp.Or(suiteError, message))))
		report.AddJobFailure(results.JobFailure{Step: class, FailureDetail: *detail})
	}
	return err
}

func (a *assertionResult) toTest(location ci.Location) ci.Test {
	name := results.CleanName(strings.TrimSpace(strings.Join(append(a.AncestorTitles, a.Title), " ")))
	test := ci.Test{Name: cmp.Or(name, results.Unnamed), Duration: results.ConvertSeconds(a.Duration / 1000), Outcome: ci.Failed}
	switch a.Status {
	case "pending", "skipped", "todo", "disabled":
		test.Outcome = ci.Skipped
		return test
	case "passed", "focused":
		// Vitest keeps the errors of earlier attempts among the failure messages.
		if test.Outcome = ci.Flaky; a.Invocations <= 1 && len(a.FailureMessages) == 0 {
			test.Outcome = ci.Passed
			return test
		}
	}
	test.FailureDetail = &ci.FailureDetail{At: location}
	for _, message := range slices.Concat(a.FailureMessages, a.RetryReasons) {
		test.FailureDetail.Message = results.JoinFailures(test.FailureDetail.Message, results.CleanText(message))
	}
	if a.StartAt > 0 {
		test.FailureDetail.Window = results.WindowEndingAt(time.UnixMilli(int64(a.StartAt)).UTC().Add(test.Duration), test.Duration)
	}
	return test
}
