package junit_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

// transientError matches a flake signature.
const transientError = "Error: pulling base: toomanyrequests"

func newXMLFile(xml string) resultstest.Files { return resultstest.Files{"r.xml": xml} }

func newCaseFile(body string) resultstest.Files {
	return newXMLFile(`<testsuite name="s"><testcase classname="c" name="t">` + body + `</testcase></testsuite>`)
}

func TestReadDialects(t *testing.T) {
	resultstest.RunCases(t, map[string]resultstest.Case{
		"message and trace":                 {Files: newCaseFile(`<failure message="wrong total">at cart.js:3</failure>`), Expected: []string{"f c|t: wrong total\nat cart.js:3"}},
		"exception type":                    {Files: newCaseFile(`<error type="java.io.IOException" message="closed"/>`), Expected: []string{"f c|t: java.io.IOException: closed"}},
		"failure beats skip":                {Files: newCaseFile(`<skipped/><failure>no</failure><error>teardown</error>`), Expected: []string{"f c|t: no" + ci.FailureSeparator + "teardown"}},
		"output is no message":              {Files: newCaseFile(`<system-out>` + transientError + `</system-out><failure>no</failure>`), Expected: []string{"f c|t: no"}},
		"output replaces a generic message": {Files: newCaseFile(`<failure message="Failed"/><system-out>got 2</system-out>`), Expected: []string{"f c|t: got 2"}},
		"surefire flake":                    {Files: newCaseFile(`<flakyFailure><stackTrace>boom</stackTrace><system-out>noise</system-out></flakyFailure>`), Expected: []string{"k c|t: boom"}},
		"surefire reruns":                   {Files: newCaseFile(`<failure>one</failure><rerunError><stackTrace>two</stackTrace></rerunError>`), Expected: []string{"f c|t: one" + ci.FailureSeparator + "two"}},
		"colours":                           {Files: newCaseFile("<failure>\x1b[31ma&#27;[0m#x1B[1mb\uFFFD[0m</failure>"), Expected: []string{"f c|t: ab"}},
		"what XML forbids":                  {Files: newCaseFile("<failure>got <nil> & a < b \xff</failure>"), Expected: []string{"f c|t: got <nil> & a < b \uFFFD"}},
		"failure left open":                 {Files: newCaseFile(`<failure>no`), Expected: []string{"f c|t: no"}},
		"quoted report":                     {Files: newCaseFile(`<system-out><![CDATA[<testcase name="x"><failure/></testcase>]]></system-out>`), Expected: []string{"p c|t"}},
		"status alone":                      {Files: newXMLFile(`<testsuite name="s"><testcase name="a" status="disabled"/><testcase name="b" status="failed"/></testsuite>`), Expected: []string{"s s|a", "f s|b: "}},
		"latin-1":                           {Files: newXMLFile(`<?xml version="1.0" encoding="ISO-8859-1"?>` + "<testsuite name='s'><testcase name='caf\xe9'/></testsuite>"), Expected: []string{"p s|café"}},
		"transcoded UTF-16":                 {Files: newXMLFile(`<?xml version="1.0" encoding="UTF-16"?><testsuite name="s"><testcase name="café"/></testsuite>`), Expected: []string{"p s|café"}},
		"title above":                       {Files: newXMLFile("Results of run 7\n" + resultstest.JUnit("", "a")), Expected: []string{"p e2e|a"}},
		"any file name":                     {Files: resultstest.Files{"report": resultstest.JUnit("", "a")}, Expected: []string{"p e2e|a"}},
		"suite error":                       {Files: newXMLFile(`<testsuite name="s" errors="1"><error>no database</error></testsuite>`), Expected: []string{"job s@1: no database"}},
		"bazel":                             {Files: newXMLFile(`<testsuite name="//a"><testcase name="//a"><error message="exited with error code 1"/></testcase><system-out>no module</system-out></testsuite>`), Expected: []string{"f //a|//a: no module\nexited with error code 1"}},
		"ginkgo suite that broke":           {Files: newXMLFile(`<testsuite name="s"><properties><property name="SuiteSucceeded" value="false"/><property name="SpecialSuiteFailureReason" value="Failed to compile"/></properties></testsuite>`), Expected: []string{"job s@1: Failed to compile"}},
	})
}

func TestReadRepeatedCases(t *testing.T) {
	const trace = "no\n\tat shop.CartTest.total(CartTest.java:20)"
	suites := func(root string, suites ...string) resultstest.Files {
		return newXMLFile("<testsuites " + root + ">" + strings.Join(suites, "") + "</testsuites>")
	}
	resultstest.RunCases(t, map[string]resultstest.Case{
		"retry":                {Files: newXMLFile(resultstest.JUnit("", "a=no", "a")), Expected: []string{"k e2e|a: no"}},
		"pass, then fail":      {Files: newXMLFile(resultstest.JUnit("", "a", "a=no")), Expected: []string{"f e2e|a: no"}},
		"openshift-tests":      {Files: newXMLFile(resultstest.JUnit(`name="openshift-tests"`, "a", "a=no")), Expected: []string{"k e2e|a: no"}},
		"jest duplicate names": {Files: suites(`name="jest tests"`, resultstest.JUnit("", "a=no", "a")), Expected: []string{"f e2e|a: no"}},
		"two projects":         {Files: suites("", resultstest.JUnit(`hostname="webkit"`, "a=no"), resultstest.JUnit(`hostname="edge"`, "a")), Expected: []string{"f e2e [webkit]|a: no", "p e2e [edge]|a"}},
		"rerun suite":          {Files: suites("", resultstest.JUnit("", "a=no", "b"), resultstest.JUnit("", "a")), Expected: []string{"k e2e|a: no", "p e2e|b"}},
		"JUnit 5 invocations":  {Files: newXMLFile(resultstest.JUnit("", "[1] EUR=no", "[1] EUR")), Expected: []string{"f e2e|[1] EUR: no"}},
		"JUnit 5 invocations in a job that passed": {
			Job: resultstest.PassedJob, Files: newXMLFile(resultstest.JUnit("", "[1] EUR=no", "[1] EUR")), Expected: []string{"k e2e|[1] EUR: no"},
		},
		"display name": {Files: newXMLFile(resultstest.JUnit("", "EUR="+trace, "EUR")), Expected: []string{"f e2e|EUR: " + trace}},
		"method name":  {Files: newXMLFile(resultstest.JUnit("", "total="+trace, "total")), Expected: []string{"k e2e|total: " + trace}},
		"two suites":   {Files: suites("", resultstest.JUnit("", "a=no"), resultstest.JUnit("", "a")), Expected: []string{"f e2e|a: no", "p e2e #2|a"}},
	})
}

func TestReadRecordsLoss(t *testing.T) {
	whole := resultstest.JUnit("", "a", "b=no", "c")
	truncateAfter := func(text string) resultstest.Files { return newXMLFile(whole[:strings.Index(whole, text)+len(text)]) }
	resultstest.RunCases(t, map[string]resultstest.Case{
		"cut in a tag":        {Files: truncateAfter(`name="b`), Expected: []string{"p e2e|a", "lost r.xml"}},
		"cut in a case":       {Files: truncateAfter(`name="b" time="10">`), Expected: []string{"p e2e|a", "lost r.xml"}},
		"cut in a failure":    {Files: truncateAfter(`<failure>n`), Expected: []string{"p e2e|a", "f e2e|b: n", "lost r.xml"}},
		"cut between cases":   {Files: truncateAfter("</testcase>\n"), Expected: []string{"p e2e|a", "lost r.xml"}},
		"empty":               {Files: newXMLFile(" \n"), Expected: []string{"lost r.xml"}},
		"not XML":             {Files: newXMLFile("Not Found"), Expected: []string{"lost r.xml"}},
		"error page":          {Files: newXMLFile("<html><body>502</body></html>"), Expected: []string{"lost r.xml"}},
		"too deep":            {Files: newXMLFile(strings.Repeat("<testsuite>", 100_000)), Expected: []string{"lost r.xml"}},
		"failures not listed": {Files: newXMLFile(resultstest.JUnit(`failures="1"`, "a")), Expected: []string{"p e2e|a", "lost r.xml"}},
	})
}

func TestFailureWindow(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	span := func(from, to time.Duration) ci.Window {
		return ci.Window{Start: noon.Add(from * time.Second), End: noon.Add(to * time.Second)}
	}
	const stamp = `timestamp="2026-03-01T12:00:00"`
	pytestLog := func(failedAt, nextAt string) resultstest.Files {
		return resultstest.Files{"r.xml": resultstest.JUnit("", "test_a", "test_b=no"), "job.log": resultstest.Lines("=== test session starts ===",
			"2026-03-01T12:00:20Z e2e.py::test_a PASSED", "2026-03-01T"+failedAt+"Z e2e.py::test_b FAILED", "2026-03-01T"+nextAt+"Z === 1 failed, 1 passed in 20.00s ===")}
	}
	goLog := func(packageEnd string) resultstest.Files {
		return resultstest.Files{"job.log": resultstest.Lines("2026-03-01T12:00:00Z === RUN   TestA", "2026-03-01T12:00:09Z --- FAIL: TestA (9.00s)", "2026-03-01T12:00:09Z FAIL\tshop\t"+packageEnd)}
	}
	for name, c := range map[string]struct {
		job      ci.Job
		files    resultstest.Files
		expected ci.Window
	}{
		"durations":                 {files: newXMLFile(resultstest.JUnit(stamp, "a", "b=no")), expected: span(10, 20)},
		"unaccounted time":          {files: newXMLFile(resultstest.JUnit(stamp+` time="25"`, "a", "b=no")), expected: span(10, 25)},
		"parallel":                  {files: newXMLFile(resultstest.JUnit(stamp+` time="11"`, "a", "b=no"))},
		"no timestamp":              {files: newXMLFile(resultstest.JUnit("", "a", "b=no"))},
		"one stamp for all":         {files: newXMLFile("<testsuites>" + resultstest.JUnit(stamp, "a") + resultstest.JUnit(stamp, "b=no") + "</testsuites>")},
		"local time":                {job: ci.Job{Started: noon.Add(time.Hour)}, files: newXMLFile(resultstest.JUnit(stamp, "b=no"))},
		"durations beyond the job":  {job: ci.Job{Finished: noon.Add(15 * time.Second)}, files: newXMLFile(resultstest.JUnit(stamp, "a", "b=no"))},
		"local time in a short job": {job: ci.Job{Started: noon.Add(-65 * time.Minute), Finished: noon.Add(-30 * time.Minute)}, files: newXMLFile(resultstest.JUnit(stamp, "b=no")), expected: span(-3600, -3590)},
		"local time beside a log": {
			files:    resultstest.Files{"r.xml": resultstest.JUnit(stamp, "TestA=no"), "job.log": resultstest.Lines("2026-03-01T11:00:00Z === RUN   TestA", "2026-03-01T11:00:10Z --- FAIL: TestA (10.00s)", "FAIL")},
			expected: span(-3600, -3590),
		},
		"pytest line stamped at its start": {files: pytestLog("12:00:20", "12:00:30"), expected: span(20, 30)},
		"pytest line stamped at its end":   {files: pytestLog("12:00:30", "12:00:30"), expected: span(20, 30)},
		"the case's own":                   {files: newXMLFile(`<testsuite><testcase name="b" time="1,000.0" timestamp="2026-03-01T13:00:05+01:00"><failure/></testcase></testsuite>`), expected: span(5, 1005)},
		"streamed go test":                 {files: goLog("9.1s"), expected: span(0, 9)},
		"buffered go test":                 {files: goLog("300s")},
		"ctrf":                             {files: resultstest.Files{"r.json": `{"results":{"tool":{},"tests":[{"name":"b","status":"failed","start":1772366400000,"stop":1772366403000}]}}`}, expected: span(0, 3)},
		"xdist in a log":                   {files: resultstest.Files{"job.log": resultstest.Lines("=== test session starts ===", "2026-03-01T12:00:01Z a.py::test_b ", "2026-03-01T12:00:07Z [gw0] [ 50%] FAILED a.py::test_b ")}, expected: span(1, 7)},
		"ginkgo's own times":               {files: resultstest.Files{"job.log": resultstest.Lines("2026-03-01T12:00:08Z • [FAILED] [3.000 seconds]", "Cart [It] adds", "/a_test.go:3")}, expected: span(5, 8)},
	} {
		t.Run(name, func(t *testing.T) {
			tests := c.files.Merge(c.job).Tests
			if got := tests[len(tests)-1].FailureDetail.Window; got != c.expected {
				t.Errorf("Window = %v, expected %v", got, c.expected)
			}
		})
	}
}

func TestReadReportsUnknownZone(t *testing.T) {
	job := ci.Job{Started: time.Date(2026, 3, 1, 13, 0, 0, 0, time.UTC)}
	problems := newXMLFile(resultstest.JUnit(`timestamp="2026-03-01T12:00:00"`, "a=no")).Merge(job).Problems
	if len(problems) != 1 || problems[0].Lost || !strings.Contains(problems[0].Message, "TZ=UTC") {
		t.Errorf("Problems = %v, expected one about the time zone", problems)
	}
}
