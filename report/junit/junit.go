// Package junit renders a classification as JUnit XML.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// maxEvidenceLength bounds a cited record in a failure's body.
const maxEvidenceLength = 240

// These extend go-junit-report's types with properties on a case, and with
// cases that are made as they are written. The outer fields hide the inner.
type (
	testsuites struct {
		junit.Testsuites
		Suites []testsuite `xml:"testsuite"`
	}
	testsuite struct {
		junit.Testsuite
		Testcases testcases `xml:"testcase"`
	}
	testcase struct {
		Properties *[]junit.Property `xml:"properties>property,omitempty"`
		junit.Testcase
		// Flaky is Surefire's form of a failure that passed on retry.
		Flaky *junit.Result `xml:"flakyFailure,omitempty"`
	}
	testcases iter.Seq[*testcase]
)

func (cases testcases) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	for c := range cases {
		if err := e.EncodeElement(c, start); err != nil {
			return err
		}
	}
	return nil
}

// Write writes one suite per job. Every test keeps its name and its outcome,
// whatever the verdict, and a job that did not pass never looks green.
func Write(w io.Writer, r *analyze.Report) error {
	all := testsuites{Name: "flakesift"}
	for i := range r.Jobs {
		suite := newSuite(&r.Jobs[i])
		suite.ID = i
		all.AddSuite(suite.Testsuite)
		all.Suites = append(all.Suites, suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "\t")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func newSuite(job *analyze.Job) testsuite {
	suite := junit.Testsuite{Name: escape.Plain(report.FormatJobName(job)), Tests: len(job.Results)}
	var duration time.Duration
	for i := range job.Results {
		duration += job.Results[i].Duration
		switch job.Results[i].Outcome {
		case ci.Failed:
			suite.Failures++
		case ci.Skipped:
			suite.Skipped++
		}
	}
	suite.Time = formatSeconds(duration)
	if !job.Started.IsZero() {
		suite.SetTimestamp(job.Started.UTC())
	}
	suite.Properties = newProperties("verdict", string(job.Verdict), "reason", job.Reason, "commit", job.Commit, "url", job.URL)
	jobLevel := newJobLevelCases(job, suite.Failures > 0)
	for _, c := range jobLevel {
		suite.AddTestcase(c.Testcase)
	}
	suite.Testcases = nil
	return testsuite{suite, iterateCases(job, jobLevel)}
}

func iterateCases(job *analyze.Job, jobLevel []*testcase) testcases {
	return func(yield func(*testcase) bool) {
		failureOfResult, retried := map[int]*analyze.Failure{}, map[int]string{}
		for i := range job.Failures {
			failureOfResult[job.Failures[i].Result] = &job.Failures[i]
		}
		for _, t := range job.Retried {
			retried[t.Result] = t.Headline
		}
		var c testcase
		for i := range job.Results {
			test := &job.Results[i]
			c = testcase{Name: escape.Plain(test.Name), Classname: escape.Plain(test.Class), Time: formatSeconds(test.Duration)}
			switch {
			case test.Outcome == ci.Failed && failureOfResult[i] != nil:
				c.setFailure(failureOfResult[i])
			case test.Outcome == ci.Failed:
				c.Failure = &junit.Result{Message: "Failed with another test or step, which carries the verdict."}
			case test.Outcome == ci.Flaky:
				c.Flaky = &junit.Result{Message: escape.Line(retried[i], 0)}
			case test.Outcome == ci.Skipped:
				c.Skipped = &junit.Result{}
			}
			if !yield(&c) {
				return
			}
		}
		for _, c := range jobLevel {
			if !yield(c) {
				return
			}
		}
	}
}

// newJobLevelCases returns the job-level failures, and an error for each loss of results.
func newJobLevelCases(job *analyze.Job, hasFailedTest bool) []*testcase {
	var cases []*testcase
	nameCounts := map[string]int{}
	add := func(name string) *testcase {
		// Readers take a repeated name for a retry.
		if nameCounts[name]++; nameCounts[name] > 1 {
			name += fmt.Sprintf(" (%d)", nameCounts[name])
		}
		c := &testcase{Name: escape.Plain(name), Classname: escape.Plain(report.FormatJobName(job))}
		cases = append(cases, c)
		return c
	}
	for i := range job.Failures {
		if f := &job.Failures[i]; f.Result < 0 {
			add(report.FormatFailureName(f)).setFailure(f)
		}
	}
	for _, p := range job.Problems {
		if p.Lost {
			add("lost results: " + p.File).Error = &junit.Result{Type: "lost-results", Message: escape.Line(p.Message, 0)}
		}
	}
	if job.Verdict != ci.Pass && !hasFailedTest && len(cases) == 0 {
		add(report.FormatFailureName(&analyze.Failure{})).Error = &junit.Result{Type: string(job.Verdict), Message: escape.Line(cmp.Or(job.Reason, "The job did not pass."), 0)}
	}
	return cases
}

func (c *testcase) setFailure(f *analyze.Failure) {
	ids := strings.Join(f.Rules, ", ")
	c.Properties = newProperties("verdict", string(f.Verdict), "confidence", string(f.Confidence), "reason", f.Reason,
		"rules", ids, "fingerprint", f.Fingerprint, "issue", f.Issue)
	verdict := fmt.Sprintf("[%s] %s", f.Verdict, f.Reason)
	if ids != "" {
		verdict += " (" + ids + ")"
	}
	var body strings.Builder
	fmt.Fprintf(&body, "%s\n\nflakesift: %s\n", f.Message, verdict)
	for _, e := range f.Evidence {
		fmt.Fprintf(&body, "  %s: %s\n", report.FormatLocation(e.Location), truncate.Text(escape.Line(e.Text, 0), maxEvidenceLength, truncate.KeepEnd))
	}
	c.Failure = &junit.Result{Type: string(f.Verdict), Message: escape.Line(verdict+" | "+f.Headline, 0), Data: escape.Terminal(body.String())}
}

// newProperties takes names and values in turn, and leaves out the empty.
func newProperties(pairs ...string) *[]junit.Property {
	var list []junit.Property
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			list = append(list, junit.Property{Name: "flakesift." + pairs[i], Value: escape.Plain(pairs[i+1])})
		}
	}
	return &list
}

func formatSeconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }
