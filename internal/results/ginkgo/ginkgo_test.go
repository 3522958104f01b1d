package ginkgo_test

import (
	"testing"

	"github.com/flakesift/flakesift/internal/results/resultstest"
)

const delimiter = "------------------------------"

func TestReadConsole(t *testing.T) {
	const one, two = "Running Suite: Shop", "Running Suite: Shop - /e2e"
	resultstest.RunCases(t, map[string]resultstest.Case{
		"version 1": {
			Files: resultstest.Log(one, delimiter, "• Failure in Spec Setup (BeforeEach) [1.0 seconds]", "Cart", "/a_test.go:1", "  adds [BeforeEach]", "  /a_test.go:2", "", "  no", delimiter,
				"Summarizing 1 Failure:", "[Fail] Cart [BeforeEach] adds ", "FAIL! -- 0 Passed | 1 Failed | 0 Skipped --- FAIL: TestShop (1.00s)", "FAIL"),
			Expected: []string{"f Shop|Cart adds: no", "f |TestShop (folded)"},
		},
		"suite node": {
			Files: resultstest.Log(two, "Will run 3 of 3 specs", delimiter, "[BeforeSuite] [FAILED] [1.0 seconds]", "[BeforeSuite] ", "/a_test.go:1", "", "  [FAILED] no cluster", delimiter,
				"Summarizing 1 Failure:", "  [FAIL] [BeforeSuite] ", "Ran 0 of 3 Specs in 1.0 seconds", "FAIL! -- A BeforeSuite node failed so all tests were skipped."),
			Expected: []string{"f Shop|[BeforeSuite]: [FAILED] no cluster", "not run 3"},
		},
		"no spec failed": {Files: resultstest.Log(two, "FAIL! - Suite Timeout Elapsed -- 2 Passed | 0 Failed"), Expected: []string{"job Shop@2: Suite Timeout Elapsed"}},
		"killed":         {Files: resultstest.Log(two, delimiter, "Cart adds", "/a_test.go:1", "  STEP: waiting"), Expected: []string{"f Shop|[It] Cart adds: The test did not finish.", "lost job.log"}},
		"a later Go test stands": {
			Files:    resultstest.Log("Summarizing 1 Failure:", "  [FAIL] Cart [It] adds", "FAIL! -- 0 Passed | 1 Failed", "Ginkgo ran 1 suite", "--- FAIL: TestOther (0.00s)", "FAIL"),
			Expected: []string{"f |[It] Cart adds: ", "f |TestOther: "},
		},
		"only the wrapper is known": {
			Files: resultstest.Log(two, "FAIL! -- 0 Passed | 1 Failed", "--- FAIL: TestShop (0.00s)", "FAIL"), Expected: []string{"f |TestShop: "},
		},
		"the wrapper in another file": {
			Files: resultstest.Files{
				"ginkgo.xml": resultstest.JUnit("", "[It] adds=no"),
				"go.xml":     `<testsuite><testcase classname="shop" name="TestShop"><failure message="Failed">FAIL! -- 0 Passed | 1 Failed</failure></testcase></testsuite>`,
			},
			Expected: []string{"f e2e|[It] adds: no", "f shop|TestShop (folded)"},
		},
	})
}

func TestReadJSON(t *testing.T) {
	jsonFile := func(text string) resultstest.Files { return resultstest.Files{"r.json": text} }
	resultstest.RunCases(t, map[string]resultstest.Case{
		"ginkgo suite": {Files: jsonFile(`[{"SuitePath": "/e2e", "SuiteSucceeded": false, "SpecialSuiteFailureReasons": ["Failed to compile"], "SpecReports": null}]`), Expected: []string{"job /e2e@1: Failed to compile"}},
	})
}
