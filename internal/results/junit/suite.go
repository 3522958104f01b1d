package junit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/ginkgo"
	"github.com/flakesift/flakesift/internal/results/gotest"
	"github.com/flakesift/flakesift/internal/results/pytest"
	"github.com/flakesift/flakesift/internal/results/xmlscan"
)

// suiteElement is a testsuite element. Before addSuites, it lists every attempt of a test.
type suiteElement struct {
	results.Suite
	host     string
	line     int
	duration time.Duration
	output   results.TextBuffer

	declaredTests, declaredFailures int
	// hasListedFailure is set once something in the suite accounts for its declared failures.
	hasListedFailure bool
	// unordered is set when the cases are not known to have run one by one, as listed.
	unordered bool
	// allowsDuplicateNames is set when the runner never writes a retry as a repeated case.
	allowsDuplicateNames bool
	// failed is Ginkgo's verdict on the suite, and reason what it gives for one that no spec explains.
	failed     bool
	reason     string
	reasonLine int
	// estimated holds the failures whose windows come from the suite's timestamp.
	estimated []*ci.FailureDetail
}

func newSuiteElement(xml *xmlscan.Scanner) *suiteElement {
	s := &suiteElement{line: xml.Line(), reasonLine: xml.Line()}
	s.Name = results.CleanName(xml.Attr("name"))
	s.host = results.CleanName(xml.Attr("hostname"))
	s.duration = parseDuration(xml.Attr("time"))
	var isLocalTime bool
	if s.Start, isLocalTime = parseTime(xml.Attr("timestamp")); isLocalTime {
		s.LocalTimeSpan = ci.Window{Start: s.Start, End: s.Start.Add(s.duration)}
	}
	s.declaredTests = results.ParseInt(string(xml.Attr("tests")))
	s.declaredFailures = results.ParseInt(string(xml.Attr("failures"))) + results.ParseInt(string(xml.Attr("errors")))
	return s
}

// readProperty notes what Ginkgo says about the whole suite.
func (s *suiteElement) readProperty(xml *xmlscan.Scanner) {
	switch string(xml.Attr("name")) {
	case "ParallelTotal":
		s.unordered = results.ParseInt(string(xml.Attr("value"))) > 1
	case "SuiteSucceeded":
		s.failed = string(xml.Attr("value")) == "false"
	case "SpecialSuiteFailureReason":
		s.reason, s.reasonLine = results.CleanText(string(xml.Attr("value"))), xml.Line()
	}
}

func (s *suiteElement) addCase(c *caseElement, report *results.Report) {
	test := c.toTest(report)
	test.Class = cmp.Or(test.Class, s.Name)
	if s.Name == pytest.SuiteName {
		test.Name = pytest.TrimXdistGroup(test.Name)
		s.unordered = s.unordered || len(test.Name) < len(c.id.Name)
		if len(c.file) > 0 {
			test.RunnerName = pytest.BuildNodeID(results.CleanName(c.file), test.TestID)
		}
	}
	if test.Name == "" {
		if test.FailureDetail == nil && s.Name == pytest.SuiteName {
			s.Truncated = true // pytest writes a bare element for a test that was interrupted
			return
		}
		test.Name = cmp.Or(test.Class, results.Unnamed)
	}
	if strings.HasPrefix(test.Name, ginkgo.SpecPrefix) {
		s.Ginkgo, s.allowsDuplicateNames = true, true
	}
	if test.FailureDetail != nil {
		s.hasListedFailure = true
		// xdist names its workers in failures, and gotestsum lists failures first.
		s.unordered = s.unordered || strings.Contains(test.FailureDetail.Message, "[gw") || gotest.IsTestName(test.Name) && test.Class == s.Name
	}
	if c.isLocalTime {
		s.LocalTimeSpan = s.LocalTimeSpan.Including(c.start).Including(c.start.Add(c.duration))
	}
	report.ChargeTest(test)
	s.reserveCase()
	s.Add(test)
}

// reserveCase grows a large suite in few steps, since copying its tests would cost more than
// parsing them. The declared count is untrusted, so it only limits a step.
func (s *suiteElement) reserveCase() {
	const growthFactor = 8
	if count := len(s.Tests); count == cap(s.Tests) && count >= results.MinLargeSuite {
		capacity := min(growthFactor*count, results.MaxTests+1)
		if s.declaredTests > count {
			capacity = min(capacity, s.declaredTests)
		}
		s.Tests = append(make([]ci.Test, 0, max(capacity, count+1)), s.Tests...)
	}
}

// finish applies what is known only once the element has ended.
func (s *suiteElement) finish(file string) {
	// Bazel gives a target one case, and keeps its log beside that.
	if len(s.Tests) == 1 && s.Tests[0].FailureDetail != nil && s.Tests[0].FailureDetail.Output == "" {
		results.AttachOutput(s.Tests[0].FailureDetail, s.output.Passage(file))
	}
	s.output = results.TextBuffer{}
	if cap(s.Tests) > 2*max(len(s.Tests), results.MinLargeSuite) {
		s.Tests = slices.Clone(s.Tests)
	}
	s.estimateWindows()
}

// estimateWindows adds up the cases' durations from the suite's start. Time that
// no case accounts for may have passed before any of them.
func (s *suiteElement) estimateWindows() {
	if s.Start.IsZero() || !s.hasListedFailure {
		return
	}
	var sum time.Duration
	for i := range s.Tests {
		sum += s.Tests[i].Duration
	}
	const rounding = time.Second
	overlapped := s.duration > 0 && sum > s.duration+s.duration/100+rounding
	if (s.unordered || overlapped) && len(s.Tests) > 1 {
		return
	}
	start, slack := s.Start, max(0, s.duration-sum)
	for i, test := range s.Tests {
		if test.FailureDetail != nil && !test.FailureDetail.Window.IsKnown() {
			test.FailureDetail.Window = ci.Window{Start: start, End: start.Add(test.Duration + slack)}
			test.FailureDetail.IsWindowEstimated = i > 0
			s.estimated = append(s.estimated, test.FailureDetail)
		}
		start = start.Add(test.Duration)
	}
}
