package merge_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

// transientError matches a flake signature.
const transientError = "Error: pulling base: toomanyrequests"

const exitLine = "##[error]Process completed with exit code 1."

func formatScriptStep(command string, output ...string) string {
	return strings.Join(append([]string{"##[group]Run " + command, command, "##[endgroup]"}, output...), "\n")
}

func newJobWithFailedSteps(names ...string) ci.Job {
	job := resultstest.FailedJob
	for _, name := range names {
		job.FailedSteps = append(job.FailedSteps, ci.Step{Name: name})
	}
	return job
}

// runStepCases is resultstest.RunCases with each job failure reduced to the line that states its cause.
func runStepCases(t *testing.T, cases map[string]resultstest.Case) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			summary := c.Files.Merge(c.Job)
			for index := range summary.JobFailures {
				failure := &summary.JobFailures[index]
				failure.Message = failuretext.Parse(failure.Message).PrimaryLine()
			}
			if diff := cmp.Diff(c.Expected, resultstest.Outline(summary)); diff != "" {
				t.Errorf("outline (-expected +actual):\n%s", diff)
			}
		})
	}
}

func TestMergeFailedSteps(t *testing.T) {
	const failedTest = "f e2e|test_pull: no"
	tests := formatScriptStep("make e2e", "FAILED e2e.py::test_pull - no", "1 failed in 1.00s", exitLine)
	scan := formatScriptStep("make scan", "weak cipher", exitLine)
	withJUnit := func(f resultstest.Files) resultstest.Files {
		f["r.xml"] = resultstest.JUnit("", "test_pull=no")
		return f
	}
	runStepCases(t, map[string]resultstest.Case{
		"repeats its tests":   {Job: resultstest.FailedJob, Files: resultstest.Log(tests, "Post job cleanup."), Expected: []string{failedTest}},
		"a second step":       {Job: resultstest.FailedJob, Files: resultstest.Log(tests, scan), Expected: []string{failedTest, "job Run make scan@10: weak cipher"}},
		"tests only in JUnit": {Job: resultstest.FailedJob, Files: withJUnit(resultstest.Log(formatScriptStep("./setup", "no", exitLine), formatScriptStep("npm test", exitLine))), Expected: []string{failedTest, "job Run ./setup@4: no"}},
		"no step for tests":   {Job: resultstest.FailedJob, Files: withJUnit(resultstest.Log(scan)), Expected: []string{failedTest, "job Run make scan@4: weak cipher"}},
		"tests in a step that passed": {
			Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("make e2e || true", "FAILED e2e.py::test_pull - no"), formatScriptStep("./check", exitLine)), Expected: []string{failedTest, "job Run ./check@5: Run ./check"},
		},
		"continue-on-error":                {Job: newJobWithFailedSteps("Run make e2e"), Files: resultstest.Log(scan, tests), Expected: []string{failedTest}},
		"green":                            {Job: resultstest.PassedJob, Files: resultstest.Log(scan)},
		"no conclusion":                    {Files: resultstest.Log(scan), Expected: []string{"job Run make scan@4: weak cipher"}},
		"an annotation in a passed script": {Files: resultstest.Log(formatScriptStep("make", "##[error]a.go:1: unused"))},
		"an action's error":                {Files: resultstest.Log("##[group]Run acme/scan@v1", "with:", "##[endgroup]", "##[error]2 findings", "bye"), Expected: []string{"job Run acme/scan@v1@4: 2 findings"}},
		"a reporting action":               {Job: resultstest.FailedJob, Files: resultstest.Log(tests, "##[group]Run dorny/test-reporter@v1", "with:", "##[endgroup]", "##[error]Failed tests"), Expected: []string{failedTest}},
		"an upload after a failure": {
			Job: resultstest.FailedJob, Files: resultstest.Log(scan, "##[group]Run actions/upload-artifact@v4", "with:", "##[endgroup]", "##[error]No files were found"),
			Expected: []string{"job Run make scan@4: weak cipher"},
		},
		"a clean-up after a failure": {
			Job: resultstest.FailedJob, Files: resultstest.Log(scan, formatScriptStep("kind delete cluster", "ERROR: no cluster", exitLine)), Expected: []string{"job Run make scan@4: weak cipher"},
		},
		"a compile error in a clean-up": {
			Job: resultstest.FailedJob, Files: resultstest.Log(tests, formatScriptStep("go run ./cleanup", "main.go:9:2: undefined: total", exitLine)),
			Expected: []string{failedTest, "job Run go run ./cleanup@10: main.go:9:2: undefined: total"},
		},
		"a compile error beside tests in JUnit": {
			Job: resultstest.FailedJob, Files: withJUnit(resultstest.Log(formatScriptStep("make e2e", "cart.go:9:2: undefined: total", exitLine))),
			Expected: []string{failedTest, "job Run make e2e@4: cart.go:9:2: undefined: total"},
		},
		"a compile error before the tests": {
			Job:      resultstest.FailedJob,
			Files:    resultstest.Log(formatScriptStep("make -k", "cart.go:9:2: undefined: total", "FAILED e2e.py::test_pull - no", "1 failed in 1.00s", exitLine)),
			Expected: []string{failedTest, "job Run make -k@4: cart.go:9:2: undefined: total"},
		},
		"npm's report of the tests' script": {
			Job:      resultstest.FailedJob,
			Files:    resultstest.Log(formatScriptStep("npm run ci", "FAILED e2e.py::test_pull - no", "1 failed in 1.00s", "npm ERR! code ELIFECYCLE", "npm ERR! shop@1.0.0 ci: `run`", exitLine)),
			Expected: []string{failedTest},
		},
		"a script's group": {Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("./ci", "##[group]Run tests", "FAILED e2e.py::test_pull - no", "##[endgroup]", exitLine)), Expected: []string{failedTest}},
		"an echoed script": {Files: resultstest.Log("##[group]Run cat", "cat", "FAILED e2e.py::test_pull - no", "##[endgroup]")},
		"steps and no log": {Job: newJobWithFailedSteps("Tests", "Deploy"), Files: withJUnit(resultstest.Files{}), Expected: []string{failedTest, "job Deploy@0: "}},
		"cancelled":        {Job: ci.Job{Conclusion: ci.Cancelled}, Files: resultstest.Log(formatScriptStep("make", "##[error]The operation was canceled."))},
		"timed out after its tests": {
			Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("make e2e", "FAILED e2e.py::test_pull - no", "##[error]The operation was canceled.")),
			Expected: []string{failedTest, "job Run make e2e@5: The operation was canceled."},
		},
		"timed out": {
			Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("pytest", "=== test session starts ===", "a.py::test_a ", "##[error]The action 'e2e' has timed out after 60 minutes.")),
			Expected: []string{"f a|test_a: The test did not finish.\nThe action 'e2e' has timed out after 60 minutes.", "lost job.log"},
		},
		"a scan in the tests' step": {
			Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("./ci", "FAILED e2e.py::test_pull - no", "1 failed in 1.00s", "Scanning ports", "ERROR: weak cipher", exitLine)),
			Expected: []string{failedTest, "job Run ./ci@7: ERROR: weak cipher"},
		},
		"a dump in the tests' step": {
			Job: resultstest.FailedJob, Files: resultstest.Log(formatScriptStep("./ci", "FAILED e2e.py::test_pull - no", "1 failed in 1.00s", "Dumping pods", "Error from server: not found", exitLine)), Expected: []string{failedTest},
		},
	})
}

func TestMergeJobFailure(t *testing.T) {
	const makeError = "make: *** [Makefile:9: verify] Error 1"
	runStepCases(t, map[string]resultstest.Case{
		"nothing at all":             {Job: resultstest.FailedJob, Expected: []string{"job @0: "}},
		"timed out":                  {Job: ci.Job{Conclusion: ci.TimedOut}, Files: resultstest.Files{"r.xml": resultstest.JUnit("", "a=no")}, Expected: []string{"f e2e|a: no", "job @0: "}},
		"only a retry":               {Job: resultstest.FailedJob, Files: resultstest.Files{"r.xml": resultstest.JUnit("", "a=no", "a")}, Expected: []string{"k e2e|a: no", "job @0: "}},
		"from the log":               {Job: resultstest.FailedJob, Files: resultstest.Log("done", "cannot go on"), Expected: []string{"job @2: cannot go on"}},
		"a named step":               {Job: newJobWithFailedSteps("Deploy"), Files: resultstest.Log("cannot go on"), Expected: []string{"job Deploy@1: cannot go on"}},
		"not from a pod":             {Job: resultstest.FailedJob, Files: resultstest.Files{"api.log": transientError, "pods/a/build.log": makeError}, Expected: []string{"job @0: "}},
		"a build failure in any log": {Files: resultstest.Files{"nightly.txt": makeError}, Expected: []string{"job @1: " + makeError}},
		"errors, no result":          {Files: resultstest.Log(transientError)},
		"a package that passed later": {
			Job: resultstest.FailedJob, Files: resultstest.Log(transientError, "FAIL\tshop\t1s", "ok  \tshop\t1s", makeError), Expected: []string{"job shop@1: " + transientError, "job @4: " + makeError},
		},
		"a scan after the tests": {
			Job: resultstest.FailedJob, Files: resultstest.Log("FAILED e2e.py::test_a - no", "1 failed in 1.00s", "Checking ports", "make: *** [Makefile:3: tls-scan] Error 1"),
			Expected: []string{"f e2e|test_a: no", "job @3: Checking ports"},
		},
	})
}

func TestMergeOperatorSteps(t *testing.T) {
	const (
		testPod = "Run multi-stage test e2e - e2e-run container test"
		scanPod = "Run multi-stage test e2e - e2e-tls container test"
		phase   = "Run multi-stage test test phase"
		results = "artifacts/e2e/run/artifacts/r.xml"
	)
	job := func(withTests bool, steps ...string) resultstest.Files {
		f := resultstest.Files{"artifacts/junit_operator.xml": resultstest.JUnit(`name="step graph"`, steps...)}
		if withTests {
			f[results] = resultstest.JUnit("", "a=no")
		}
		return f
	}
	runStepCases(t, map[string]resultstest.Case{
		"repeat the tests":  {Job: resultstest.FailedJob, Files: job(true, testPod+"=exit status 1", phase+"=pod e2e-run failed"), Expected: []string{"f e2e|a: no"}},
		"a second pod":      {Job: resultstest.FailedJob, Files: job(true, testPod+"=exit status 1", scanPod+"=weak cipher"), Expected: []string{"f e2e|a: no", "job " + scanPod + "@3: weak cipher"}},
		"tests' pod passed": {Job: resultstest.FailedJob, Files: job(true, testPod, scanPod+"=weak cipher"), Expected: []string{"f e2e|a: no", "job " + scanPod + "@3: weak cipher"}},
		"a scan in the tests' pod": {
			Job: resultstest.FailedJob, Files: job(true, testPod+"=FAIL\tshop\t1s\nScanning\nERROR: weak cipher"), Expected: []string{"f e2e|a: no", "job " + testPod + "@2: ERROR: weak cipher"},
		},
		"no tests": {Job: resultstest.FailedJob, Files: job(false, testPod+"=no cluster", phase+"=pod e2e-run failed"), Expected: []string{"job " + testPod + "@2: no cluster"}},
		"an image": {Job: resultstest.FailedJob, Files: job(true, "Build image test-bin=no space"), Expected: []string{"f e2e|a: no", "job Build image test-bin@2: no space"}},
		"green":    {Job: resultstest.PassedJob, Files: job(false, scanPod+"=best effort")},
	})
}

func TestLogRank(t *testing.T) {
	job := ci.Job{Log: "pods/odd.bin"}
	best := []string{job.Log, "build-log.txt", "tekton-logs/e2e.log", "artifacts/e2e/run/build-log.txt", "notes.txt"}
	for i := 1; i < len(best); i++ {
		if rank := joblog.LogRank(best[i], job); rank == 0 || rank >= joblog.LogRank(best[i-1], job) {
			t.Errorf("%s has rank %d, and %s has %d", best[i], rank, best[i-1], joblog.LogRank(best[i-1], job))
		}
	}
	for _, file := range []string{"pod-logs/llm/e2e.log", "gather/build.log", "kubelet.log", "manager.log", "events.txt", "job.yaml"} {
		if rank := joblog.LogRank(file, job); rank != 0 {
			t.Errorf("%s has rank %d", file, rank)
		}
	}
}
