package pytest

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func detect(_ string, raw []byte) results.FileReader {
	head := results.JSONHead(raw, '{')
	// With its keys sorted, a report begins with its nodes.
	hasNodes := (strings.Contains(head, `"collectors"`) || strings.Contains(head, `"tests"`)) && strings.Contains(head, `"nodeid"`) && strings.Contains(head, `"outcome"`)
	if hasNodes || strings.Contains(head, `"exitcode"`) && strings.Contains(head, `"created"`) && strings.Contains(head, `"duration"`) {
		return readJSON
	}
	return nil
}

type stage struct {
	Duration float64 `json:"duration"`
	Outcome  string  `json:"outcome"`
	Longrepr string  `json:"longrepr"`
	Stdout   string  `json:"stdout"`
	Stderr   string  `json:"stderr"`
	Crash    struct {
		Message string `json:"message"`
	} `json:"crash"`
}

// node is a test or a collector.
type node struct {
	ID       string `json:"nodeid"`
	Outcome  string `json:"outcome"`
	Longrepr string `json:"longrepr"`
	Setup    stage  `json:"setup"`
	Call     stage  `json:"call"`
	Teardown stage  `json:"teardown"`
}

// readJSON reads what the pytest-json-report plugin writes.
func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		var (
			suite             = report.AddSuite(SuiteName, results.NativeSource)
			created, duration float64
			exitCode          int
			summary           map[string]float64
		)
		err := w.WalkObject(func(field string) error {
			switch field {
			case "created":
				return w.Decode(&created)
			case "duration":
				return w.Decode(&duration)
			case "exitcode":
				return w.Decode(&exitCode)
			case "summary":
				return w.Decode(&summary)
			case "tests", "collectors":
				return results.DecodeEach(w, func(entry *node, line int) {
					if field == "tests" || entry.Outcome == "failed" {
						test := entry.toTest(report.Location(line))
						w.AttachPassages(test.FailureDetail)
						report.ChargeTest(test)
						suite.Record(test, true)
					}
				})
			}
			return w.SkipValue()
		})
		suite.Start = time.Unix(int64(created-duration), 0)
		suite.DeclaredFailures = int(summary["failed"] + summary["error"])
		suite.NotRun = max(0, int(summary["collected"]-summary["deselected"]-summary["total"]))
		const testsFailed, internalError, noTests = 1, 3, 5
		suite.Truncated = exitCode == internalError && results.CountFailed(suite.Tests) > 0
		if err == nil && exitCode != 0 && exitCode != noTests && (exitCode != testsFailed || suite.DeclaredFailures == 0) && results.CountFailed(suite.Tests) == 0 {
			detail := ci.FailureDetail{Message: fmt.Sprintf("exit status %d", exitCode), At: report.Location(1)}
			report.AddJobFailure(results.JobFailure{Step: SuiteName, FailureDetail: detail})
		}
		return err
	})
}

func (n *node) toTest(location ci.Location) ci.Test {
	test := newTest(n.ID)
	test.Duration = results.ConvertSeconds(n.Setup.Duration + n.Call.Duration + n.Teardown.Duration)
	switch {
	case n.Outcome == "passed" || n.Outcome == "xpassed":
		test.Outcome = ci.Passed
		return test
	case n.Outcome == "skipped" || n.Outcome == "xfailed":
		test.Outcome = ci.Skipped
		return test
	case n.Outcome == "rerun" && n.Call.Outcome == "passed" && n.Teardown.Outcome != "failed":
		// The plugin keeps the first outcome other than passed, and the stages of the last attempt.
		test.Outcome, test.FailureDetail = ci.Flaky, &ci.FailureDetail{At: location}
		return test
	}
	message, output := results.CleanText(n.Longrepr), ""
	for _, s := range []*stage{&n.Setup, &n.Call, &n.Teardown} {
		if s.Outcome != "passed" {
			message = results.JoinFailures(message, trimWorkerBanner(results.CleanText(cmp.Or(s.Longrepr, s.Crash.Message))))
		}
		output += s.Stdout + s.Stderr
	}
	test.Outcome, test.FailureDetail = ci.Failed, &ci.FailureDetail{Message: message, At: location}
	results.AttachOutput(test.FailureDetail, ci.Passage{Text: results.CleanText(output)})
	return test
}

// trimWorkerBanner removes the line with which xdist says where a test ran.
func trimWorkerBanner(message string) string {
	if strings.HasPrefix(message, "[gw") {
		_, message, _ = strings.Cut(message, "\n")
	}
	return strings.TrimSpace(message)
}
