package gotest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

// transientError matches a flake signature.
const transientError = "Error: pulling base: toomanyrequests"

func formatEvent(action, test, output string) string {
	return `{"Action":"` + action + `","Package":"shop","Test":"` + test + `","Output":"` + output + `"}`
}

func TestReadConsole(t *testing.T) {
	const failed = "FAIL\tshop\t0.1s"
	resultstest.RunCases(t, map[string]resultstest.Case{
		"result after unbroken output": {Files: resultstest.Log("=== RUN   TestA", "{}--- PASS: TestA (0.00s)", "ok  \tshop\t0.1s"), Expected: []string{"p shop|TestA"}},
		"interleaved": {
			Files:    resultstest.Log("=== RUN   TestA", "=== PAUSE TestA", "=== RUN   TestB", "    b_test.go:1: "+transientError, "=== CONT  TestA", "    a_test.go:1: no", "--- FAIL: TestA (0.00s)", "--- PASS: TestB (0.00s)", failed),
			Expected: []string{"p shop|TestB", "f shop|TestA: a_test.go:1: no"},
		},
		"quoted results": {Files: resultstest.Log("=== RUN   TestA", "    --- FAIL: TestInner (0.00s)", "--- PASS: TestA (0.00s)", "ok  \tshop\t0.1s"), Expected: []string{"p shop|TestA"}},
		"a pass in the same run is no retry": {
			Files: resultstest.Log("=== RUN   TestA", "--- FAIL: TestA (0.00s)", "=== RUN   TestA", "--- PASS: TestA (0.00s)", failed), Expected: []string{"f shop|TestA: "},
		},
		"race without -v": {
			Files:    resultstest.Log("WARNING: DATA RACE", "Write at 0x1", "--- FAIL: TestA (0.00s)", "    testing.go:1: race detected", failed),
			Expected: []string{"f shop|TestA: WARNING: DATA RACE\nWrite at 0x1\ntesting.go:1: race detected"},
		},
		"a crash after another failure": {
			Files:    resultstest.Log("--- FAIL: TestA (0.00s)", "    a_test.go:1: "+transientError, "panic: closed channel", failed),
			Expected: []string{"f shop|TestA: a_test.go:1: " + transientError, "job shop@3: panic: closed channel"},
		},
		"a panic takes its neighbours down": {
			Files:    resultstest.Log("=== RUN   TestA", "=== RUN   TestB", "=== RUN   TestC", "=== PAUSE TestC", "--- FAIL: TestB (0.00s)", "panic: no [recovered]", failed),
			Expected: []string{"f shop|TestA (folded)", "f shop|TestB: panic: no [recovered]", "not run 1"},
		},
		"log.Fatal": {Files: resultstest.Log("=== RUN   TestA", "cannot listen", failed), Expected: []string{"f shop|TestA: cannot listen"}},
		"an import does not build": {
			Files:    resultstest.Log("# shop/money", "money.go:3:1: undefined: x", "FAIL\tshop [build failed]"),
			Expected: []string{"job shop@1: # shop/money\nmoney.go:3:1: undefined: x\nFAIL\tshop [build failed]"},
		},
		"killed":           {Job: resultstest.FailedJob, Files: resultstest.Log("=== RUN   TestA", "    a_test.go:1: waiting"), Expected: []string{"f |TestA: The test did not finish.", "lost job.log"}},
		"cancelled":        {Job: ci.Job{Conclusion: ci.Cancelled}, Files: resultstest.Log("=== RUN   TestA"), Expected: []string{"lost job.log", "not run 1"}},
		"cut after a pass": {Files: resultstest.Log("=== RUN   TestA", "--- PASS: TestA (0.00s)"), Expected: []string{"p |TestA", "lost job.log"}},
		"events in a log": {
			Files:    resultstest.Log("2026-03-01T12:00:00Z "+formatEvent("run", "TestA", ""), "go: downloading x", "2026-03-01T12:00:00Z "+formatEvent("output", "TestA", `no\n`), formatEvent("fail", "TestA", ""), formatEvent("fail", "", "")),
			Expected: []string{"f shop|TestA: no"},
		},
		"cut events": {Files: resultstest.Files{"r.json": resultstest.Lines(formatEvent("run", "TestA", ""), formatEvent("pass", "TestA", "")) + `{"Action":"ru`}, Expected: []string{"p shop|TestA", "lost r.json"}},
		"a subtest's panic in its parent's name": {
			Files:    resultstest.Log(formatEvent("run", "TestA", ""), formatEvent("run", "TestA/b", ""), formatEvent("fail", "TestA/b", ""), formatEvent("output", "TestA", `panic: no [recovered]\n`), formatEvent("fail", "TestA", ""), formatEvent("fail", "", "")),
			Expected: []string{"f shop|TestA (folded)", "f shop|TestA/b: panic: no [recovered]"},
		},
		"log cut inside a test": {
			Files:    resultstest.Log("    a_test.go:1: no", "--- FAIL: TestA (0.00s)", "=== NAME  TestB", "    b_test.go:1: never", "--- FAIL: TestB (0.00s)", failed),
			Expected: []string{"f shop|TestA: a_test.go:1: no", "f shop|TestB: b_test.go:1: never"},
		},
		"result behind an unknown prefix": {Files: resultstest.Log(`{"log":"--- FAIL: TestA (0.00s)\n"}`), Expected: []string{"lost job.log"}},
		"result repeated behind an unknown prefix": {
			Files: resultstest.Log("--- FAIL: TestA (0.00s)", failed, "summary >>> --- FAIL: TestA (0.00s)"), Expected: []string{"f shop|TestA: "},
		},
		"a pod's log": {Files: resultstest.Files{"pods/api/current.log": resultstest.Lines("FAIL  health check", "--- FAIL: probe", "FAIL", `{"Action":"fail"}`, "Summarizing usage", "panic: no", "running a.py::test_b", "• Failure rate 3%")}},
	})
}

// formatRun returns the events of one run of a package. Each step is "action test", or "outputType test text".
func formatRun(steps ...string) string {
	events := []string{formatEvent("start", "", "")}
	for _, step := range steps {
		fields := append(strings.SplitN(step, " ", 3), "", "")
		if fields[2] == "" {
			events = append(events, formatEvent(fields[0], fields[1], ""))
			continue
		}
		events = append(events, fmt.Sprintf(`{"Time":"2026-03-01T12:00:00Z","Action":"output","Package":"shop","Test":%q,"Output":%q,"OutputType":%q}`,
			fields[1], fields[2]+"\n", strings.TrimPrefix(fields[0], "log")))
	}
	return strings.Join(events, "\n")
}

func TestReadJSON(t *testing.T) {
	const failNow = "testing.go:9: subtest may have called FailNow on a parent test"
	rerun := formatRun("run TestA", "run TestA/b", "pass TestA/b", "pass TestA", "pass")
	formatFailure := func(parentOutput, childOutput string) string {
		return formatRun("run TestA", parentOutput, "run TestA/b", "error TestA/b "+childOutput, "fail TestA/b", "fail TestA", "fail")
	}
	resultstest.RunCases(t, map[string]resultstest.Case{
		"parent that only logged": {
			Files: resultstest.Log(formatFailure("log TestA opening", "no")), Expected: []string{"f shop|TestA (folded)", "f shop|TestA/b: no"},
		},
		"parent with an error": {
			Files: resultstest.Log(formatFailure("error TestA leak", "no")), Expected: []string{"f shop|TestA: leak", "f shop|TestA/b: no"},
		},
		"log lines around an error": {
			Files:    resultstest.Log(formatRun("run TestA", "log TestA "+transientError, "error TestA no", "error-continue TestA never", "log TestA deleting", "fail TestA", "fail")),
			Expected: []string{"f shop|TestA: no\nnever"},
		},
		"t.Fail after t.Log": {
			Files: resultstest.Log(formatRun("run TestA", "frame TestA === RUN   TestA", "log TestA no", "fail TestA", "fail")), Expected: []string{"f shop|TestA: no"},
		},
		"rerun of a subtest": {
			Files: resultstest.Log(formatFailure("log TestA opening", "no"), rerun), Expected: []string{"k shop|TestA (folded)", "k shop|TestA/b: no"},
		},
		"partial rerun after FailNow on the parent": {
			Files:    resultstest.Log(formatFailure("log TestA opening", failNow), rerun),
			Expected: []string{"k shop|TestA (folded)", "k shop|TestA/b: " + failNow, "lost job.log"},
		},
		"partial rerun after the parent's error": {
			Files: resultstest.Log(formatFailure("error TestA stop", "no"), rerun), Expected: []string{"k shop|TestA: stop", "k shop|TestA/b: no", "lost job.log"},
		},
		"full rerun after the parent's error": {
			Files:    resultstest.Log(formatFailure("error TestA stop", "no"), strings.Replace(rerun, "\n", "\n"+formatEvent("pass", "TestA/c", "")+"\n", 1)),
			Expected: []string{"k shop|TestA: stop", "k shop|TestA/b: no", "p shop|TestA/c"},
		},
		"partial rerun in JUnit": {
			Files: resultstest.Files{"r.xml": resultstest.JUnit("", "TestA=panic: no", "TestA")}, Expected: []string{"k e2e|TestA: panic: no", "lost r.xml"},
		},
	})
}
