package joblog

import (
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

const multiStagePrefix = "Run multi-stage test "

// isOperatorSuite reports whether a suite's cases are the steps of OpenShift's ci-operator.
func isOperatorSuite(name, file string) bool {
	return name == "step graph" || strings.HasPrefix(path.Base(file), "junit_operator.xml")
}

var podCaseName = pattern.Lazy(`^Run .* - (\S+) container \S+$`)

// ExtractOperatorSteps replaces a report's ci-operator suites with the steps that failed in them.
func ExtractOperatorSteps(report *results.Report, formats []results.Format) {
	report.Suites = slices.DeleteFunc(report.Suites, func(suite *results.Suite) bool {
		if !isOperatorSuite(suite.Name, report.File) {
			return false
		}
		addOperatorSteps(report, suite.Tests, formats)
		return true
	})
}

// addOperatorSteps records the steps that failed. ci-operator reports a pod's
// failure again for its phase and for its whole test.
func addOperatorSteps(report *results.Report, cases []ci.Test, formats []results.Format) {
	var pods, phases, tests []results.Step
	for _, c := range cases {
		pod := ""
		if match := podCaseName().FindStringSubmatch(c.Name); match != nil {
			pod = match[1]
		}
		if c.Outcome != ci.Failed {
			if pod != "" {
				report.PassedPods = append(report.PassedPods, pod)
			}
			continue
		}
		if !report.ChargeFailedStep() {
			continue
		}
		s := results.Step{Step: c.Name, FailureDetail: *c.FailureDetail, Pod: pod, Text: c.FailureDetail.Message, RunsNoTests: !strings.HasPrefix(c.Name, "Run ")}
		s.Message, s.HasOtherCause = summarizePodLog([]byte(s.Text), formats)
		s.Window, s.Source = ci.Window{}, results.FindSource(s.Message)
		switch {
		case pod != "" || !strings.HasPrefix(c.Name, multiStagePrefix):
			pods = append(pods, s)
		case strings.HasSuffix(c.Name, " phase"):
			s.RunsNoTests = c.Name != multiStagePrefix+"test phase"
			phases = append(phases, s)
		default:
			tests = append(tests, s)
		}
	}
	repeatsPod := func(outer results.Step) bool {
		return slices.ContainsFunc(pods, func(inner results.Step) bool {
			return inner.Pod != "" && (results.IsGenericMessage(outer.Text) || strings.Contains(outer.Text, inner.Pod))
		})
	}
	if len(phases) == 0 {
		phases = tests
	}
	report.Steps = slices.Concat(report.Steps, pods, slices.DeleteFunc(phases, repeatsPod))
}

// summarizePodLog returns the lines that explain a pod's failure, and whether that is more than its failed tests.
func summarizePodLog(log []byte, formats []results.Format) (message string, hasOtherCause bool) {
	console := NewReader("", formats)
	console.Activate(results.AllFormats, true)
	console.Feed(log, 1)
	var whole cilog.Step
	for _, step := range cilog.FindFailedSteps(log, 1) {
		whole.Lines, whole.LastLine = append(whole.Lines, step.Lines...), step.LastLine
	}
	step := newStep(console.Close(), whole)
	return step.Message, step.HasOtherCause
}

// GetPodName returns the ci-operator pod that wrote a file under artifacts/TEST/STEP/, or "".
func GetPodName(file string) string {
	_, below, _ := strings.Cut("/"+file, "/artifacts/")
	if parts := strings.SplitN(below, "/", 3); len(parts) == 3 {
		return parts[0] + "-" + parts[1]
	}
	return ""
}
