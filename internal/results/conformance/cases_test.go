package conformance

import (
	"testing"

	"github.com/flakesift/flakesift/internal/results/resultstest"
)

func TestErrorsOutsideTests(t *testing.T) {
	log := resultstest.Log
	resultstest.RunCases(t, map[string]resultstest.Case{
		"Vitest's summary alone": {
			Files:    log(" Test Files  1 passed (1)", "      Tests  1 passed (1)", "     Errors  1 error"),
			Expected: []string{"job vitest@3: Errors  1 error"},
		},
		"Jest's coverage threshold": {
			Files:    log(`Jest: "global" coverage threshold for lines (90%) not met: 80%`, "Test Suites: 1 passed, 1 total", "Tests:       1 passed, 1 total"),
			Expected: []string{`job jest@1: Jest: "global" coverage threshold for lines (90%) not met: 80%`},
		},
		"Jest's summary alone": {
			Files:    log("Test Suites: 1 failed, 1 passed, 2 total", "Tests:       1 passed, 1 total"),
			Expected: []string{"job jest@1: Test Suites: 1 failed, 1 passed, 2 total"},
		},
		"Vitest's failed suite above the log's start": {
			Files:    log(" FAIL  cart.test.js > adds", "Error: timeout", "⎯⎯⎯[2/2]⎯", " Test Files  2 failed (2)", "      Tests  1 failed (1)"),
			Expected: []string{"f cart.test.js|adds: Error: timeout", "job vitest@4: Test Files  2 failed (2)"},
		},
		"Jest's JSON without a cause": {
			Files:    resultstest.Files{"jest.json": `{"numFailedTests": 0, "success": false, "testResults": []}`},
			Expected: []string{"lost jest.json"},
		},
		"Mocha's load error": {
			Files:    log(" Exception during run: SyntaxError: Unexpected token", "    at compile (node:internal/modules)"),
			Expected: []string{"job mocha@1: SyntaxError: Unexpected token\n    at compile (node:internal/modules)"},
		},
		"Mochawesome's count": {
			Files:    resultstest.Files{"mochawesome.json": `{"stats": {"tests": 1, "passes": 0, "failures": 1}, "results": []}`},
			Expected: []string{"lost mochawesome.json"},
		},
		"TAP's bail-out": {
			Files:    log("1..2", "ok 1 adds", "Bail out! no database"),
			Expected: []string{"p |adds", "job TAP@3: Bail out! no database", "lost job.log", "not run 1"},
		},
		"Surefire's crashed fork": {
			Files:    log("[ERROR] Failed to execute goal on project shop: The forked VM terminated without properly saying goodbye."),
			Expected: []string{"lost job.log"},
		},
		"cargo's crashed binary": {
			Files:    log("     Running tests/cart.rs (target/debug/deps/cart-0a1b)", "running 2 tests", "test adds ... ok", "signal: 11, SIGSEGV"),
			Expected: []string{"p cart|adds", "lost job.log"},
		},
		"Playwright killed before its summary": {
			Files:    log("Running 2 tests using 1 worker", "  ✘  1 cart.spec.js:4:3 › adds (30.0s)"),
			Expected: []string{"f cart.spec.js|adds: ", "lost job.log"},
		},
		"kuttl's harness": {
			Files:    log("=== RUN   kuttl", "    harness.go:508: fatal error getting client: no kubeconfig", "--- FAIL: kuttl (0.01s)", "FAIL"),
			Expected: []string{"job kuttl@3: fatal error getting client: no kubeconfig"},
		},
		"TRX's aborted run": {
			Files:    resultstest.Files{"run.trx": `<TestRun><ResultSummary outcome="Failed"><RunInfo outcome="Error"><Text>host crashed</Text></RunInfo></ResultSummary></TestRun>`},
			Expected: []string{"job dotnet test@1: host crashed"},
		},
		"TRX's outcome alone": {
			Files:    resultstest.Files{"run.trx": `<TestRun><ResultSummary outcome="Aborted"/></TestRun>`},
			Expected: []string{"lost run.trx"},
		},
		"NUnit's fixture teardown": {
			Files: resultstest.Files{"nunit.xml": `<test-run result="Failed"><test-suite name="Cart" result="Failed"><failure><message>TearDown : no database</message></failure>` +
				`<test-case name="Adds" result="Passed"/></test-suite></test-run>`},
			Expected: []string{"p |Adds", "job Cart@1: TearDown : no database"},
		},
		"NUnit 2": {
			Files:    resultstest.Files{"nunit.xml": `<test-results><test-case name="Shop.Cart.Adds" result="Error"><failure><message>no cart</message></failure></test-case></test-results>`},
			Expected: []string{"f Shop.Cart|Adds: no cart"},
		},
		"xUnit.net's fixture clean-up": {
			Files:    resultstest.Files{"xunit.xml": `<assemblies><assembly><errors><error name="Fixture"><failure><message>file is locked</message></failure></error></errors></assembly></assemblies>`},
			Expected: []string{"job Fixture@1: file is locked"},
		},
	})
}

func TestUnrelatedLinesNameNoTests(t *testing.T) {
	cases := map[string]resultstest.Case{}
	for name, lines := range map[string][]string{
		"numbered list":         {"  1) install the tools:", "     see the manual for 2 examples, and more"},
		"Next.js route table":   {"  ● /products/[id]", "    prerendered as static HTML"},
		"pip error":             {"ERROR: test-tools 1.0 requires six", "Traceback (most recent call last):"},
		"harness output marker": {"---- end stdout ----", "Error: no such pod"},
		"status words":          {"ok", "ok 200 from the health check took 1 s", "not okay"},
		"Gradle task":           {"> Task :app:lint FAILED"},
		"Go package":            {"FAIL\tshop.example/cart.js is no test file", "Test Suites: many"},
	} {
		cases[name] = resultstest.Case{Job: resultstest.PassedJob, Files: resultstest.Log(lines...)}
	}
	resultstest.RunCases(t, cases)
}
