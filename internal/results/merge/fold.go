package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/gotest"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// foldFailures marks the failures that only repeat another failure.
func (m *merger) foldFailures(jobFailures []results.JobFailure) {
	var (
		tests     []*ci.Test
		byID      = map[ci.TestID]*ci.Test{}
		byClass   = map[string][]*ci.Test{}
		specCount int
	)
	for _, index := range slices.Sorted(maps.Keys(m.failureRecords)) {
		test := &m.tests[index]
		byID[test.TestID], tests = test, append(tests, test)
		byClass[test.Class] = append(byClass[test.Class], test)
		if records := m.failureRecords[index]; len(records) > 0 && records[0].run.Ginkgo {
			specCount++
		}
	}
	for _, test := range tests {
		if isPackageTest(test.Name) {
			foldPackageTest(test, byClass[test.Class], jobFailures)
		}
	}
	for _, test := range tests {
		for name, _, ok := strings.CutLast(test.Name, "/"); ok; name, _, ok = strings.CutLast(name, "/") {
			parent := byID[ci.TestID{Class: test.Class, Name: name}]
			if parent != nil && (gotest.IsTestName(name) || strings.Contains(name, "/Test")) && results.Severity(test.Outcome) >= results.Severity(parent.Outcome) {
				foldParent(parent.FailureDetail, test.FailureDetail)
			}
		}
		// The Go test that runs a Ginkgo suite fails with its specs, if those are known.
		if count := countFailedSpecs(test); count > 0 && count <= specCount {
			test.FailureDetail.Folded, specCount = true, specCount-count
		}
	}
	// If no file holds the failure that they repeat, the folded failures are the only record of it.
	isUnfolded := func(test *ci.Test) bool { return test.Outcome == ci.Failed && !test.FailureDetail.Folded }
	if len(jobFailures) == 0 && !slices.ContainsFunc(tests, isUnfolded) {
		for _, test := range tests {
			test.FailureDetail.Folded = test.FailureDetail.Folded && test.Outcome != ci.Failed
		}
	}
}

var (
	ginkgoFailureCount = pattern.Lazy(`(?m)^\s*FAIL! -- \d+ Passed \| (\d+) Failed`)
	// The testing package reports these errors for every ancestor of a test.
	inheritedError = pattern.Lazy(`(?m)^.*(?:subtest may have called FailNow on a parent test|race detected during execution of test)$`)
)

// countFailedSpecs returns the number of failed Ginkgo specs that a Go test's output states.
func countFailedSpecs(test *ci.Test) int {
	if !gotest.IsTestName(test.Name) || !strings.Contains(test.FailureDetail.Message, "FAIL! -- ") {
		return 0
	}
	if match := ginkgoFailureCount().FindStringSubmatch(test.FailureDetail.Message); match != nil {
		return results.ParseInt(match[1])
	}
	return 0
}

// foldParent folds a parent that has no message of its own. Only go test -json
// distinguishes t.Error from t.Log, so here any other output keeps it unfolded.
func foldParent(parent, child *ci.FailureDetail) {
	if parent.Folded {
		return
	}
	message := parent.Message
	if strings.Contains(message, "testing.go:") {
		message = strings.TrimSpace(inheritedError().ReplaceAllString(message, ""))
	}
	switch {
	case results.IsGenericMessage(message) || strings.Contains(child.Message, message):
		parent.Folded = true
	case strings.HasPrefix(message, "panic: ") && results.IsGenericMessage(child.Message):
		// go test -json attributes a subtest's panic to its parent.
		child.Message, child.Passages, parent.Folded = message, parent.Passages, true
	}
}

// isPackageTest reports whether a name is the one that gotestsum or go-junit-report gives to a package's own failure.
func isPackageTest(name string) bool {
	return name == gotest.PackageTestName || gotest.IsBuildFailure(name)
}

// foldPackageTest folds a package's synthetic test into the package's job failure,
// or moves its panic to the tests that were running.
func foldPackageTest(packageTest *ci.Test, siblings []*ci.Test, jobFailures []results.JobFailure) {
	detail := packageTest.FailureDetail
	if slices.ContainsFunc(jobFailures, func(failure results.JobFailure) bool {
		return failure.Step != "" && packageTest.Class != "" && isSameClass(failure.Step, packageTest.Class)
	}) {
		detail.Folded = true
		return
	}
	if !gotest.IsBuildFailure(detail.Message) && !gotest.IsBuildFailure(packageTest.Name) {
		// The message is the package's whole output, including errors that it recovered from.
		detail.Message, _ = joblog.Excerpt(detail.Message)
	}
	if !strings.HasPrefix(detail.Message, "panic: ") {
		return
	}
	panicLine, _, _ := strings.Cut(detail.Message, "\n")
	for _, test := range siblings {
		if test == packageTest || test.Outcome != ci.Failed {
			continue
		}
		if test.FailureDetail.Message == "" && strings.Contains(detail.Message, test.Name) {
			test.FailureDetail.Message, test.FailureDetail.Passages = detail.Message, detail.Passages
		}
		detail.Folded = detail.Folded || strings.Contains(test.FailureDetail.Message, panicLine)
	}
}
