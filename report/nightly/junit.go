package nightly

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report/escape"
)

// WriteJUnit writes a suite for each cause, with a case for each of its tests.
// The cases fail while the cause is unresolved, and are skipped afterwards.
func WriteJUnit(w io.Writer, r *trend.Report) error {
	suites := junit.Testsuites{Name: "flakesift report"}
	for _, c := range r.Causes {
		suites.AddSuite(newSuite(c))
	}
	if len(r.Causes) == 0 {
		// Readers treat a file without cases as lost results.
		summary := junit.Testcase{Name: escape.Plain(FormatSummary(r)), Classname: "flakesift"}
		if r.Total.Runs == 0 || r.Total.CountFailed() > 0 {
			summary.Skipped = &junit.Result{Message: summary.Name}
		}
		suite := junit.Testsuite{Name: escape.Plain(FormatTitle(r)), Time: "0"}
		suite.AddTestcase(summary)
		suites.AddSuite(suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

func newSuite(c *trend.Cause) junit.Testsuite {
	suite := junit.Testsuite{ID: c.Rank, Name: escape.Plain(shorten(c.Headline)), Time: "0"}
	suite.SetTimestamp(c.LastSeen)
	for _, property := range [][2]string{
		{"verdict", string(c.Verdict)}, {"state", string(c.State)}, {"fingerprint", c.Fingerprint}, {"rule", c.Rule}, {"owner", strings.Join(c.Owners, " ")},
	} {
		if property[1] != "" {
			suite.AddProperty("flakesift."+property[0], escape.Plain(property[1]))
		}
	}
	names := c.Tests
	if len(names) == 0 {
		names = []string{FormatTestName("")}
	}
	for i, name := range names {
		result := &junit.Result{Type: string(c.Verdict), Message: escape.Line("["+formatStatus(c)+"] "+c.Reason+" "+FormatAffectedRuns(c), 0)}
		if i == 0 {
			lines := []string{c.Excerpt, "", "Failed " + FormatFailureRate(c.Rate, c.RetriedCount) + "."}
			for _, run := range c.Examples {
				lines = append(lines, FormatRun(run)+" "+run.URL)
			}
			result.Data = escape.Terminal(strings.Join(lines, "\n"))
		}
		test := junit.Testcase{Name: escape.Plain(name), Classname: c.Fingerprint, Skipped: result}
		if c.IsUnresolved() {
			test.Skipped, test.Failure = nil, result
		}
		suite.AddTestcase(test)
	}
	return suite
}
