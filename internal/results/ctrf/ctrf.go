// Package ctrf reads the Common Test Report Format.
package ctrf

import (
	"cmp"
	"encoding/json/v2"
	"io"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// Format describes CTRF's JSON.
func Format() results.Format { return results.Format{Detect: detect} }

func detect(_ string, raw []byte) results.FileReader {
	head := results.JSONHead(raw, '{')
	if !strings.Contains(head, `"results"`) {
		return nil
	}
	if strings.Contains(head, `"CTRF"`) || strings.Contains(head, `"tests"`) && (strings.Contains(head, `"tool"`) || strings.Contains(head, `"summary"`) && strings.Contains(head, `"pending"`)) {
		return read
	}
	return nil
}

// stringList is a field that reporters write as one string or as a list of them.
type stringList []string

func (l *stringList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*l = stringList{""}
		return json.Unmarshal(data, &(*l)[0], results.LenientJSON())
	}
	return json.Unmarshal(data, (*[]string)(l), results.LenientJSON())
}

type attempt struct {
	Status  string     `json:"status"`
	Message stringList `json:"message"`
	Trace   stringList `json:"trace"`
}

type testEntry struct {
	attempt
	Name     string     `json:"name"`
	Suite    stringList `json:"suite"`
	File     string     `json:"filePath"`
	Line     int        `json:"line"`
	Duration float64    `json:"duration"`
	Start    float64    `json:"start"`
	Stop     float64    `json:"stop"`
	Flaky    bool       `json:"flaky"`
	Retries  int        `json:"retries"`
	Attempts []attempt  `json:"retryAttempts"`
	Stdout   stringList `json:"stdout"`
	Stderr   stringList `json:"stderr"`
}

// read reads the Common Test Report Format. Some reporters write each attempt as an entry.
func read(file string, r io.Reader) *results.Report {
	s, counter := &results.Suite{Kind: results.NativeSource, UnrelatedClasses: true}, results.IDCounter{}
	report := &results.Report{File: file, Suites: []*results.Suite{s}}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		return w.WalkObject(func(field string) error {
			if field != "results" {
				return w.SkipValue()
			}
			return w.WalkObject(func(field string) error {
				if field == "summary" {
					var summary struct {
						Failed int `json:"failed"`
					}
					err := w.Decode(&summary)
					// Repeated entries may each be counted, so the count shows only that some test failed.
					s.DeclaredFailures = min(summary.Failed, 1)
					return err
				}
				if field != "tests" {
					return w.SkipValue()
				}
				return results.DecodeEach(w, func(entry *testEntry, line int) {
					test := entry.toTest(report.Location(line))
					w.AttachPassages(test.FailureDetail)
					report.ChargeTest(test)
					earlier := s.Find(test.TestID)
					switch {
					case earlier != nil && earlier.FailureDetail != nil && (entry.Flaky || entry.Retries > 0):
						s.Record(test, true)
					case earlier != nil && earlier.Outcome == ci.Failed:
						s.RecordPossibleRetry(test)
					default:
						test.TestID = counter.MakeUnique(test.TestID)
						s.Record(test, false)
					}
				})
			})
		})
	})
}

func (t *testEntry) toTest(location ci.Location) ci.Test {
	id := ci.TestID{Class: results.CleanName(cmp.Or(strings.Join(t.Suite, " > "), t.File)), Name: cmp.Or(results.CleanName(t.Name), results.Unnamed)}
	test := ci.Test{TestID: id, Duration: results.ConvertSeconds(t.Duration / 1000)}
	switch status := strings.ToLower(t.Status); {
	case status == "passed" && (t.Flaky || t.Retries > 0):
		test.Outcome = ci.Flaky
	case status == "passed":
		test.Outcome = ci.Passed
		return test
	case status == "skipped" || status == "pending" || status == "other":
		test.Outcome = ci.Skipped
		return test
	default:
		test.Outcome = ci.Failed
	}
	message := t.getMessage()
	for _, earlier := range t.Attempts {
		message = results.JoinFailures(message, earlier.getMessage())
	}
	test.FailureDetail = &ci.FailureDetail{
		Message: message,
		At:      location,
		Source:  ci.Location{File: t.File, Line: t.Line},
		Window:  ci.Window{Start: convertTime(t.Start), End: convertTime(t.Stop)},
	}
	results.AttachOutput(test.FailureDetail, ci.Passage{Text: results.CleanText(strings.Join(append(t.Stdout, t.Stderr...), "\n"))})
	return test
}

func (a *attempt) getMessage() string {
	return results.JoinMessages(results.CleanText(strings.Join(a.Message, "\n")), results.CleanText(strings.Join(a.Trace, "\n")))
}

// convertTime reads milliseconds since the epoch, or the seconds that some reporters write.
func convertTime(stamp float64) time.Time {
	const year1973InMilliseconds = 1e11
	switch {
	case stamp <= 0:
		return time.Time{}
	case stamp < year1973InMilliseconds:
		stamp *= 1000
	}
	return time.UnixMilli(int64(stamp)).UTC()
}
