package playwright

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
	hasConfig := strings.Contains(head, `"config"`) && (strings.Contains(head, `"forbidOnly"`) || strings.Contains(head, `"fullyParallel"`))
	if hasConfig || strings.Contains(head, `"suites"`) && strings.Contains(head, `"specs"`) {
		return readJSON
	}
	return nil
}

// jsonSpec is one test declaration, with an entry for each project that ran it.
type jsonSpec struct {
	Title string     `json:"title"`
	File  string     `json:"file"`
	Line  int        `json:"line"`
	Tests []jsonTest `json:"tests"`
}

type jsonTest struct {
	ProjectName    string `json:"projectName"`
	ExpectedStatus string `json:"expectedStatus"`
	// Status is expected, unexpected, flaky or skipped.
	Status   string        `json:"status"`
	Attempts []jsonAttempt `json:"results"`
}

type jsonAttempt struct {
	Status    string      `json:"status"`
	StartTime string      `json:"startTime"`
	Duration  float64     `json:"duration"`
	Error     jsonError   `json:"error"`
	Errors    []jsonError `json:"errors"`
}

type jsonError struct {
	Message string `json:"message"`
	Stack   string `json:"stack"`
	// Value is what was thrown, if that was no Error.
	Value string `json:"value"`
}

func (e jsonError) text() string {
	return results.JoinMessages(results.CleanText(cmp.Or(e.Message, e.Value)), results.CleanText(e.Stack))
}

type jsonReader struct {
	walker *results.JSONWalker
	report *results.Report
	suite  *results.Suite
}

func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		reader := jsonReader{walker: w, report: report, suite: report.AddSuite("", results.NativeSource)}
		return w.WalkObject(func(field string) error {
			switch field {
			case "suites":
				return w.WalkArray(func() error { return reader.readSuite("", true) })
			case "errors":
				return results.DecodeEach(w, func(entry *jsonError, line int) {
					detail := ci.FailureDetail{Message: entry.text(), At: report.Location(line)}
					w.AttachPassages(&detail)
					report.AddJobFailure(results.JobFailure{Step: runnerName, FailureDetail: detail})
				})
			}
			return w.SkipValue()
		})
	})
}

// readSuite reads a file or a describe block. prefix holds the titles of the blocks around it.
func (r *jsonReader) readSuite(prefix string, isFile bool) error {
	w := r.walker
	return w.WalkObject(func(field string) error {
		switch {
		case field == "title" && !isFile:
			var title string
			err := w.Decode(&title)
			if title != "" {
				prefix += title + titleSeparator
				r.report.Charge(results.Usage{TextBytes: len(prefix)})
			}
			return err
		case field == "suites":
			return w.WalkArray(func() error { return r.readSuite(prefix, false) })
		case field == "specs":
			return results.DecodeEach(w, func(spec *jsonSpec, line int) { r.addSpec(spec, prefix, line) })
		}
		return w.SkipValue()
	})
}

func (r *jsonReader) addSpec(spec *jsonSpec, prefix string, line int) {
	file := results.CleanName(spec.File)
	for _, entry := range spec.Tests {
		if r.report.IsFull() {
			return
		}
		if entry.Status == "skipped" && cmp.Or(entry.ExpectedStatus, "skipped") != "skipped" {
			r.suite.NotRun++
			r.suite.Truncated = r.suite.Truncated || slices.ContainsFunc(entry.Attempts, func(a jsonAttempt) bool { return a.Status == "interrupted" })
			continue
		}
		test := entry.toTest()
		test.TestID = newTestID(results.CleanName(entry.ProjectName), file, cmp.Or(results.CleanName(prefix+spec.Title), results.Unnamed))
		if detail := test.FailureDetail; detail != nil {
			detail.At, detail.Source = r.report.Location(line), ci.Location{File: file, Line: spec.Line}
			r.walker.AttachPassages(detail)
		}
		r.report.ChargeTest(test)
		r.suite.Record(test, false)
	}
}

func (t *jsonTest) toTest() ci.Test {
	test := ci.Test{Outcome: cmp.Or(map[string]ci.Outcome{"expected": ci.Passed, "flaky": ci.Flaky, "skipped": ci.Skipped}[t.Status], ci.Failed)}
	detail := &ci.FailureDetail{}
	for _, attempt := range t.Attempts {
		duration := results.ConvertSeconds(attempt.Duration / 1000)
		test.Duration += duration
		if attempt.Status == cmp.Or(t.ExpectedStatus, "passed") {
			continue
		}
		if attempt.Status == "passed" {
			detail.Message = results.JoinFailures(detail.Message, "Expected to fail, but passed.")
		}
		if len(attempt.Errors) == 0 {
			attempt.Errors = []jsonError{attempt.Error}
		}
		// The errors of one attempt belong together: a test's timeout precedes the call that it interrupted.
		message := ""
		for _, e := range attempt.Errors {
			message = results.JoinMessages(message, e.text())
		}
		detail.Message = results.JoinFailures(detail.Message, message)
		if start, err := time.Parse(time.RFC3339, attempt.StartTime); err == nil {
			detail.Window = detail.Window.Including(start.UTC()).Including(start.UTC().Add(duration))
		}
	}
	if test.Outcome == ci.Failed || test.Outcome == ci.Flaky {
		test.FailureDetail = detail
	}
	return test
}
