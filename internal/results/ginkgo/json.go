package ginkgo

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func detect(_ string, raw []byte) results.FileReader {
	if head := results.JSONHead(raw, '['); strings.Contains(head, `"SuitePath"`) || strings.Contains(head, `"PreRunStats"`) || strings.Contains(head, `"SpecReports"`) {
		return readJSON
	}
	return nil
}

type failure struct {
	Message        string
	ForwardedPanic string
	Location       struct {
		FileName       string
		LineNumber     int
		FullStackTrace string
	}
}

type specReport struct {
	ContainerHierarchyTexts                      []string
	ContainerHierarchyLabels                     [][]string
	LeafNodeType, LeafNodeText                   string
	LeafNodeLabels                               []string
	ContainerHierarchySemVerConstraints          [][]string
	LeafNodeSemVerConstraints                    []string
	ContainerHierarchyComponentSemVerConstraints []map[string][]string
	LeafNodeComponentSemVerConstraints           map[string][]string
	State                                        string
	StartTime, EndTime                           time.Time
	RunTime                                      int64
	NumAttempts                                  int
	MaxMustPassRepeatedly                        int
	Failure                                      failure
	AdditionalFailures                           []struct{ Failure failure }
	CapturedGinkgoWriterOutput                   string
	CapturedStdOutErr                            string
}

func readJSON(file string, r io.Reader) *results.Report {
	report := &results.Report{File: file}
	return results.WalkJSON(report, r, func(w *results.JSONWalker) error {
		return w.WalkArray(func() error { return readSuite(w, report) })
	})
}

func readSuite(w *results.JSONWalker, report *results.Report) error {
	var (
		s                      = &results.Suite{Kind: results.NativeSource, Ginkgo: true}
		reasonLine             = w.Line()
		path                   string
		reasons                ci.FailureDetail
		plan                   struct{ SpecsThatWillRun int }
		specs                  []ci.Test
		runCount, failureCount int
	)
	err := w.WalkObject(func(field string) error {
		switch field {
		case "SuiteDescription":
			return w.Decode(&s.Name)
		case "SuitePath":
			return w.Decode(&path)
		case "SuiteSucceeded":
			return w.Decode(&s.Passed)
		case "SpecialSuiteFailureReasons":
			reasonLine = w.Line()
			return results.DecodeEach(w, func(reason *string, line int) {
				results.AppendFailure(&reasons, report.NewLineFailure(line, *reason))
			})
		case "PreRunStats":
			return w.Decode(&plan)
		case "StartTime":
			return w.Decode(&s.Start)
		case "SpecReports":
			return results.DecodeEach(w, func(spec *specReport, line int) {
				test := spec.toTest(report.Location(line))
				w.AttachPassages(test.FailureDetail)
				report.ChargeTest(test)
				specs = append(specs, test)
				if spec.LeafNodeType == "It" && (spec.NumAttempts > 0 || test.Outcome != ci.Skipped) {
					runCount++
				}
				if test.Outcome == ci.Failed {
					failureCount++
				}
			})
		}
		return w.SkipValue()
	})
	// Suite nodes are listed once for each parallel process.
	for _, test := range specs {
		test.Class = s.Name
		s.Record(test, false)
	}
	report.Charge(results.Usage{Tests: 1})
	report.Suites = append(report.Suites, s)
	if err == nil && !s.Passed {
		s.NotRun = max(0, plan.SpecsThatWillRun-runCount)
		if failureCount == 0 {
			reasons.At = report.Location(reasonLine)
			report.AddJobFailure(results.JobFailure{Step: cmp.Or(s.Name, path), FailureDetail: reasons})
		}
	}
	return err
}

// getText returns the spec's full text, which --focus and --skip match.
func (spec *specReport) getText() string {
	texts := append(slices.Clone(spec.ContainerHierarchyTexts), spec.LeafNodeText)
	return results.CleanName(strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " "))
}

// getName returns the name that Ginkgo's JUnit gives the spec.
func (spec *specReport) getName() string {
	name := strings.TrimSpace("[" + spec.LeafNodeType + "] " + spec.getText())
	byComponent := map[string][]string{}
	for _, constraints := range append(spec.ContainerHierarchyComponentSemVerConstraints, spec.LeafNodeComponentSemVerConstraints) {
		for component, versions := range constraints {
			byComponent[component] = slices.Compact(append(byComponent[component], versions...))
		}
	}
	var components []string
	for _, component := range slices.Sorted(maps.Keys(byComponent)) {
		components = append(components, fmt.Sprintf("%s: %s", component, byComponent[component]))
	}
	name += formatSuffix(append(slices.Concat(spec.ContainerHierarchyLabels...), spec.LeafNodeLabels...))
	name += formatSuffix(append(slices.Concat(spec.ContainerHierarchySemVerConstraints...), spec.LeafNodeSemVerConstraints...))
	return results.CleanName(name + formatSuffix(components))
}

// formatSuffix returns the distinct items as " [a, b]", or "" if there are none.
func formatSuffix(items []string) string {
	if len(items) == 0 {
		return ""
	}
	seen := map[string]bool{}
	items = slices.DeleteFunc(items, func(item string) bool {
		isDuplicate := seen[item]
		seen[item] = true
		return isDuplicate
	})
	return " [" + strings.Join(items, ", ") + "]"
}

func (spec *specReport) toTest(location ci.Location) ci.Test {
	test := ci.Test{Name: spec.getName(), RunnerName: spec.getText(), Duration: time.Duration(spec.RunTime), Outcome: ci.Failed}
	switch {
	case spec.State == "skipped" || spec.State == "pending":
		test.Outcome = ci.Skipped
		return test
	case spec.State == "passed" && spec.NumAttempts > 1 && spec.MaxMustPassRepeatedly <= 1:
		test.Outcome = ci.Flaky
	case spec.State == "passed":
		test.Outcome = ci.Passed
		return test
	}
	message := spec.Failure.String()
	for _, additional := range spec.AdditionalFailures {
		message = results.JoinFailures(message, additional.Failure.String())
	}
	test.FailureDetail = &ci.FailureDetail{
		Message: message,
		At:      location,
		Source:  ci.Location{File: spec.Failure.Location.FileName, Line: spec.Failure.Location.LineNumber},
		Window:  ci.Window{Start: spec.StartTime.UTC(), End: spec.EndTime.UTC()},
	}
	results.AttachOutput(test.FailureDetail, ci.Passage{Text: results.CleanText(spec.CapturedStdOutErr + spec.CapturedGinkgoWriterOutput)})
	return test
}

func (f *failure) String() string {
	message := f.Message
	if strings.HasPrefix(message, AttemptPrefix) {
		_, message, _ = strings.Cut(message, "\n")
	}
	if f.ForwardedPanic != "" {
		message += "\n" + f.ForwardedPanic + "\n" + f.Location.FullStackTrace
	}
	return results.CleanText(message)
}
