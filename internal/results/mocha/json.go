package mocha

import (
	"cmp"
	"io"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func detectJSON(_ string, raw []byte) results.FileReader {
	head := results.JSONHead(raw, '{')
	_, stats, _ := strings.Cut(head, `"stats"`)
	stats, _, _ = strings.Cut(stats, "}")
	hasStats := strings.Contains(stats, `"passes"`) && strings.Contains(stats, `"failures"`) && strings.Contains(stats, `"tests"`)
	if hasStats || strings.Contains(head, `"currentRetry"`) {
		return readJSON
	}
	return nil
}

type jsonTest struct {
	Title        string  `json:"title"`
	FullTitle    string  `json:"fullTitle"`
	Duration     float64 `json:"duration"`
	CurrentRetry int     `json:"currentRetry"`
	Error        struct {
		Message string `json:"message"`
		Stack   string `json:"stack"`
	} `json:"err"`
}

// readJSON reads the lists by outcome. The list of all tests lacks failed hooks.
func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		suite, ids := report.AddSuite("", results.NativeSource), results.IDCounter{}
		suite.UnrelatedClasses = true
		var stats struct {
			Failures int `json:"failures"`
		}
		err := w.WalkObject(func(field string) error {
			outcome, isList := map[string]ci.Outcome{"passes": ci.Passed, "failures": ci.Failed, "pending": ci.Skipped}[field]
			if field == "stats" {
				return w.Decode(&stats)
			} else if !isList {
				return w.SkipValue()
			}
			return results.DecodeEach(w, func(entry *jsonTest, line int) {
				test := entry.toTest(outcome, report.Location(line))
				test.TestID = ids.MakeUnique(test.TestID)
				w.AttachPassages(test.FailureDetail)
				report.ChargeTest(test)
				suite.Add(test)
			})
		})
		// A report with Mocha's statistics and another layout, such as Mochawesome's, names no failure here.
		if stats.Failures > results.CountFailed(suite.Tests) {
			suite.DeclaredFailures = stats.Failures
		}
		return err
	})
}

func (t *jsonTest) toTest(outcome ci.Outcome, location ci.Location) ci.Test {
	name := strings.Join(strings.Fields(results.CleanName(cmp.Or(t.FullTitle, t.Title))), " ")
	test := ci.Test{Name: cmp.Or(name, results.Unnamed), Outcome: outcome, Duration: results.ConvertSeconds(t.Duration / 1000)}
	if outcome == ci.Passed && t.CurrentRetry > 0 {
		test.Outcome = ci.Flaky
	}
	if test.Outcome == ci.Failed || test.Outcome == ci.Flaky {
		message := results.JoinMessages(results.CleanText(t.Error.Message), results.CleanText(t.Error.Stack))
		test.FailureDetail = &ci.FailureDetail{Message: message, At: location}
	}
	return test
}
