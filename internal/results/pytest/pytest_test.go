package pytest_test

import (
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

func TestReadConsole(t *testing.T) {
	const start, failures = "=== test session starts ===", "=== FAILURES ==="
	resultstest.RunCases(t, map[string]resultstest.Case{
		"result on its own line": {
			Files:    resultstest.Log(start, "a.py::test_a printed", "FAILED to connect", "PASSED   [ 50%]", "a.py::test_b[x [1] y] ", "FAILED", "=== 1 failed, 1 passed in 1.00s ==="),
			Expected: []string{"p a|test_a", "f a|test_b[x [1] y]: "},
		},
		"error in teardown": {Files: resultstest.Log(start, "a.py::test_a PASSED", "a.py::test_a ERROR", "=== 1 passed, 1 error in 1.00s ==="), Expected: []string{"f a|test_a: "}},
		"no summary":        {Files: resultstest.Log(failures, "___ TestCart.test_a[1.5] ___", "E  no", "_ _ _ _", "1 failed in 1.00s"), Expected: []string{"f TestCart|test_a[1.5]: E  no\n_ _ _ _"}},
		"namesakes": {
			Files:    resultstest.Log(failures, "___ test_a ___", "one", "___ test_a ___", "two", "=== short test summary info ===", "FAILED a.py::test_a", "FAILED b.py::test_a"),
			Expected: []string{"f a|test_a: one", "f b|test_a: two"},
		},
		"collection error": {
			Files:    resultstest.Log("=== ERRORS ===", "___ ERROR collecting e2e/test_a.py ___", "E  ImportError", "=== short test summary info ===", "ERROR e2e/test_a.py", "=== 1 error in 1.00s ==="),
			Expected: []string{"f pytest|e2e.test_a: E  ImportError"},
		},
		"a session in captured output": {
			Files:    resultstest.Log(failures, "___ test_a ___", "E  no", "--- Captured stdout call ---", start, "___ test_inner ___", "=== 1 failed in 0.1s ===", "=== 1 failed in 1.00s ==="),
			Expected: []string{"f |test_a: E  no"},
		},
		"log cut inside the failures": {
			Files:    resultstest.Log("E  lost", "___ test_b ___", "E  no", "=== short test summary info ===", "FAILED a.py::test_a - lo...", "FAILED a.py::test_b - n...", "=== 2 failed in 1.00s ==="),
			Expected: []string{"f a|test_a: lo...", "f a|test_b: E  no"},
		},
		"interrupted": {
			Files:    resultstest.Log(start, "collected 2 items", "a.py::test_a PASSED", "!!! KeyboardInterrupt !!!", "=== 1 passed in 1.00s ==="),
			Expected: []string{"p a|test_a", "lost job.log", "not run 1"},
		},
		"interrupted, in JUnit":         {Files: resultstest.Files{"r.xml": `<testsuite name="pytest"><testcase time="0"/></testsuite>`}, Expected: []string{"lost r.xml"}},
		"header before another session": {Files: resultstest.Log("___ test_env ___", failures, "___ test_a ___", "E  no", "1 failed in 1.00s"), Expected: []string{"f |test_a: E  no"}},
		"header outside a session":      {Files: resultstest.Log("___ test_env ___", "created")},
		"durations beside statuses": {
			Files:    resultstest.Log(start, "a.py::test_a PASSED [0.5s] [ 50%]", "=== short test summary info ===", "FAILED [0.3s] a.py::test_b - no", "=== 1 failed, 1 passed in 1.00s ==="),
			Expected: []string{"p a|test_a", "f a|test_b: no"},
		},
		"subtests of the plugin": {
			Files:    resultstest.Log("=== short test summary info ===", "[m] (i=1) SUBFAIL a.py::test_a - no", "(i=2) SUBFAIL a.py::test_a - no", "=== 2 failed, 1 passed in 1.00s ==="),
			Expected: []string{"f a|test_a: no"},
		},
		"subtest of a test that passed": {
			Files:    resultstest.Log(start, "a.py::T::test_a PASSED", failures, "___ T.test_a (i=1) ___", "E  no", "=== 1 failed, 1 passed in 1.00s ==="),
			Expected: []string{"f a.T|test_a: E  no"},
		},
		"rewritten node id only in JUnit": {
			Files: resultstest.Files{
				"job.log": resultstest.Lines(failures, "___ test_a[b] ___", "E  no", "=== 1 failed in 1.00s ==="),
				"r.xml":   resultstest.JUnit("", "test_a[cpu-ab]=other", "test_a[cpu-b]=no"),
			},
			Expected: []string{"f e2e|test_a[cpu-ab]: other", "f e2e|test_a[cpu-b]: no"},
		},
		"failures without names": {Files: resultstest.Log(start, "a.py .F", "=== 1 failed, 1 passed in 1.00s ==="), Expected: []string{"lost job.log"}},
		"run from another directory": {
			Files:    resultstest.Files{"job.log": "FAILED test_a.py::test_b - no\n", "r.xml": `<testsuite><testcase classname="e2e.test_a" name="test_b"><failure/></testcase></testsuite>`},
			Expected: []string{"f e2e.test_a|test_b: no"},
		},
	})
}

const pytestReport = `{"created": 1772366400.5, "duration": 9.5, "exitcode": 1, "root": "/src",
"summary": {"passed": 1, "failed": 1, "error": 1, "total": 4, "collected": 9, "deselected": 2},
"tests": [
{"nodeid": "e2e/test_cart.py::test_add@cart", "outcome": "passed", "call": {"outcome": "passed", "longrepr": "[gw0] linux"}},
{"nodeid": "e2e/test_cart.py::TestSum::test_two[a::b@c]", "outcome": "failed", "call": {"outcome": "failed", "longrepr": "[gw0] linux\n\nE  assert 3 == 4", "stdout": "noise"}},
{"nodeid": "e2e/test_cart.py::test_guest", "outcome": "error", "setup": {"outcome": "failed", "crash": {"message": "no account"}}},
{"nodeid": "e2e/test_cart.py::test_gift", "outcome": "xfailed"}]}`

func TestReadJSON(t *testing.T) {
	jsonFile := func(text string) resultstest.Files { return resultstest.Files{"r.json": text} }
	resultstest.RunCases(t, map[string]resultstest.Case{
		"pytest": {Files: jsonFile(pytestReport), Expected: []string{"p e2e.test_cart|test_add", "f e2e.test_cart.TestSum|test_two[a::b@c]: E  assert 3 == 4",
			"f e2e.test_cart|test_guest: no account", "s e2e.test_cart|test_gift", "not run 3"}},
		"pytest cannot collect": {
			Files:    jsonFile(`{"created": 1, "duration": 1, "exitcode": 2, "collectors": [{"nodeid": "", "outcome": "passed"}, {"nodeid": "e2e/test_a.py", "outcome": "failed", "longrepr": "ImportError"}]}`),
			Expected: []string{"f pytest|e2e.test_a: ImportError"},
		},
		"pytest crashed": {Files: jsonFile(`{"created": 1, "duration": 1, "exitcode": 3, "tests": []}`), Expected: []string{"job pytest@1: exit status 3"}},
	})
}

func TestRunnerName(t *testing.T) {
	const expected = "e2e/test_a.py::TestCart::test_a[1.5]"
	for name, files := range map[string]resultstest.Files{
		"console": resultstest.Log("FAILED " + expected + "@group - no"),
		"JUnit":   {"r.xml": `<testsuite name="pytest"><testcase classname="e2e.test_a.TestCart" name="test_a[1.5]" file="e2e/test_a.py"/></testsuite>`},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := files.Merge(ci.Job{}).Tests[0].RunnerName; actual != expected {
				t.Errorf("RunnerName = %q, expected %q", actual, expected)
			}
		})
	}
}
