package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/merge"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

// decoy is printed by a test or beside it, and must not become part of a failure's message.
const decoy = "connection refused"

// recordedRun is one execution of a runner.
type recordedRun struct {
	// files each report all of the run's failures.
	files []string
	// junit is the runner's JUnit report of the run, if any.
	junit string
	// failures maps a part of each failed test's name to a part of its message.
	failures map[string]string
	// errors holds a part of the message of each failure outside a test.
	errors []string
	// flaky is a part of the name of a test that passed on a retry, in the files that say so.
	flaky string
	// total is the number of tests in all files together.
	total int
}

var (
	javaFailures   = map[string]string{"includesTax": "AssertionError", "appliesACoupon": "IllegalStateException", "reservesStock": "IllegalStateException"}
	dotnetFailures = map[string]string{"IncludesTax(rate: 0.19)": "Expected: 119", "AppliesACoupon": "coupon has no kind"}
	stepFailures   = map[string]string{"scale": "readyReplicas", "upgrade": `the path "cart.yaml" does not exist`}
)

var recordedRuns = map[string]recordedRun{
	"Maven": {
		files: []string{"maven.log"}, junit: "maven.xml", flaky: "reservesStock", total: 5,
		failures: map[string]string{"includesTax": "expected:<119>", "appliesACoupon": "NullPointerException: kind"},
	},
	"Surefire 3": {files: []string{"surefire3.log"}, total: 2, failures: map[string]string{"includesTax(int)[1]": "<119>", "appliesACoupon": "coupon has no kind"}},
	"Gradle":     {files: []string{"gradle.log", "gradle-full.log"}, junit: "gradle.xml", total: 5, failures: javaFailures},
	"Ant": {
		files: []string{"ant.log", "ant-brief.log"}, junit: "ant.xml", total: 5,
		failures: map[string]string{"includesTax": "<119>", "appliesACoupon": "coupon has no kind", "reservesStock": "not ready"},
	},
	"unittest": {
		files: []string{"unittest.log", "unittest-verbose.log"}, total: 7,
		failures: map[string]string{"test_tax": "100 != 119", "test_coupon": "TypeError", "setUpClass": "no payment provider", "(count=-1)": "-1 not", "(count=-2)": "-2 not"},
	},
	"Jest": {
		files: []string{"jest.log", "jest-verbose.log", "jest.json"}, junit: "jest.xml", flaky: "reserves stock", total: 5,
		failures: map[string]string{"includes tax": "Expected: 119", "applies a coupon": "TypeError"}, errors: []string{"Cannot find module"},
	},
	"Vitest": {
		files: []string{"vitest.log", "vitest.json"}, flaky: "reserves stock", total: 6,
		failures: map[string]string{"includes tax": "to be 119", "percent coupon": "TypeError", "fixed coupon": "TypeError"}, errors: []string{"Cannot find module"},
	},
	"Vitest unhandled rejection": {files: []string{"vitest-unhandled.log"}, errors: []string{"refresh is not a function"}},
	"Mocha": {
		files: []string{"mocha.log", "mocha.json", "mocha.tap"}, junit: "mocha.xml", flaky: "reserves stock", total: 6,
		failures: map[string]string{"includes tax": "100 !== 119", "applies a coupon": "TypeError", `"before all" hook`: "no payment provider"},
	},
	"Cypress": {files: []string{"cypress.log"}, flaky: "cart stock is reserved", total: 2, failures: map[string]string{"cart stock includes tax": "Timed out retrying"}},
	"Karma":   {files: []string{"karma.log"}, total: 2, failures: map[string]string{"cart total includes tax": "to equal 119", "cart applies a coupon": "TypeError"}},
	"Playwright": {
		files: []string{"playwright.log", "playwright-dot.log", "playwright.json"}, junit: "playwright.xml", flaky: "reserves stock", total: 10,
		failures: map[string]string{"cart › includes tax": "Expected: 119"},
	},
	"Playwright global teardown": {files: []string{"playwright-teardown.log", "playwright-teardown.json"}, total: 1, errors: []string{"drop is not a function"}},
	"cargo test": {
		files: []string{"cargo.log"}, total: 6,
		failures: map[string]string{"includes_tax": "right: 119", "charges_the_card": "no payment provider", "total (line 1)": "right: 119"},
	},
	"cargo test --nocapture": {files: []string{"cargo-nocapture.log"}, total: 4, failures: map[string]string{"includes_tax": "right: 119"}},
	"nextest": {
		files: []string{"nextest.log"}, junit: "nextest.xml", flaky: "reserves_stock", total: 4,
		failures: map[string]string{"includes_tax": "right: 119", "charges_the_card": "no payment provider"},
	},
	"RSpec":            {files: []string{"rspec.log"}, total: 2, failures: map[string]string{"includes tax": "expected: 119", "applies a coupon": "NoMethodError"}},
	"RSpec suite hook": {files: []string{"rspec-teardown.log"}, errors: []string{"NoMethodError"}},
	"Node.js":          {files: []string{"node.tap"}, total: 5, failures: map[string]string{"includes tax": "100 !== 119", "applies a coupon": "TypeError: coupon is not"}},
	"Test::More":       {files: []string{"perl.tap"}, total: 4, failures: map[string]string{"includes tax": "expected: '119'", "has a kind": "got: 'none'"}},
	"bats": {
		files: []string{"bats.log"}, junit: "bats.xml", total: 4,
		failures: map[string]string{"includes tax": "100 -eq 119", "applies a coupon": "command not found"},
	},
	"dotnet test":                {files: []string{"dotnet.log", "dotnet.trx", "nunit.xml", "xunit.xml"}, total: 4, failures: dotnetFailures},
	"Microsoft.Testing.Platform": {files: []string{"dotnet-platform.log"}, total: 1, failures: map[string]string{"IncludesTax": "Expected: 119"}},
	"kuttl":                      {files: []string{"kuttl.log"}, total: 3, failures: stepFailures},
	"Chainsaw":                   {files: []string{"chainsaw.log"}, total: 2, failures: stepFailures},
}

func loadFiles(t testing.TB, names ...string) resultstest.Files {
	t.Helper()
	files := resultstest.Files{}
	for _, name := range names {
		if name != "" {
			maps.Copy(files, resultstest.Load(t, "testdata/*/"+name))
		}
	}
	return files
}

func listFailedTests(summary merge.Summary) []ci.Test {
	return slices.DeleteFunc(slices.Clone(summary.Tests), func(test ci.Test) bool { return test.Outcome != ci.Failed })
}

func (r recordedRun) checkFailures(t *testing.T, summary merge.Summary) {
	t.Helper()
	failed := listFailedTests(summary)
	if len(failed) != len(r.failures) || len(summary.JobFailures) != len(r.errors) || len(summary.Problems) > 0 {
		t.Fatalf("expected %d failed tests, %d errors and no problem, got:\n%s", len(r.failures), len(r.errors), strings.Join(resultstest.Outline(summary), "\n"))
	}
	for name, part := range r.failures {
		index := slices.IndexFunc(failed, func(test ci.Test) bool {
			return strings.HasSuffix(test.Name, name) || strings.Contains(test.Name, name+" for ")
		})
		if index < 0 {
			t.Errorf("no failed test's name ends in %q", name)
		} else if message := failed[index].FailureDetail.Message; !strings.Contains(message, part) {
			t.Errorf("%s: message %q lacks %q", name, message, part)
		}
	}
	for i, part := range r.errors {
		if message := summary.JobFailures[i].Message; !strings.Contains(message, part) {
			t.Errorf("error %q lacks %q", message, part)
		}
	}
}

// forEachFile runs check in a subtest for each file of each recorded run.
func forEachFile(t *testing.T, check func(t *testing.T, run recordedRun, name, content string)) {
	t.Helper()
	for _, run := range recordedRuns {
		for name, content := range loadFiles(t, run.files...) {
			t.Run(name, func(t *testing.T) { check(t, run, name, content) })
		}
	}
}

func TestEachFileNamesTheFailures(t *testing.T) {
	forEachFile(t, func(t *testing.T, run recordedRun, name, content string) {
		run.checkFailures(t, resultstest.Files{name: content}.Merge(ci.Job{}))
		run.checkFailures(t, resultstest.Files{name: strings.ReplaceAll(content, "\n", "\r\n")}.Merge(ci.Job{}))
	})
}

func TestJSONReportBelowOtherOutput(t *testing.T) {
	const preamble = "\n> shop@1.0.0 test\n> run --json\n\n"
	for _, run := range recordedRuns {
		for name, content := range loadFiles(t, run.files...) {
			if strings.HasSuffix(name, ".json") {
				t.Run(name, func(t *testing.T) { run.checkFailures(t, resultstest.Files{name: preamble + content}.Merge(ci.Job{})) })
			}
		}
	}
}

func TestMergeCountsEachTestOnce(t *testing.T) {
	for name, run := range recordedRuns {
		t.Run(name, func(t *testing.T) {
			summary := loadFiles(t, append(slices.Clone(run.files), run.junit)...).Merge(ci.Job{})
			run.checkFailures(t, summary)
			isFlaky := func(test ci.Test) bool { return test.Outcome == ci.Flaky && strings.HasSuffix(test.Name, run.flaky) }
			if len(summary.Tests) != run.total || slices.ContainsFunc(summary.Tests, isFlaky) != (run.flaky != "") {
				t.Errorf("expected %d tests and flaky test %q, got:\n%s", run.total, run.flaky, strings.Join(resultstest.Outline(summary), "\n"))
			}
		})
	}
}

func TestMessagesExcludeOutput(t *testing.T) {
	forEachFile(t, func(t *testing.T, _ recordedRun, name, content string) {
		for _, test := range listFailedTests(resultstest.Files{name: content}.Merge(ci.Job{})) {
			for line := range strings.Lines(test.FailureDetail.Message) {
				if strings.Contains(line, decoy) && !strings.Contains(line, "console.log(") {
					t.Errorf("%s: message holds the output %q", test.Name, line)
				}
			}
		}
	})
}

func TestCitationsAreOnTheirLines(t *testing.T) {
	forEachFile(t, func(t *testing.T, _ recordedRun, name, content string) {
		fileLines := strings.Split(content, "\n")
		for _, test := range listFailedTests(resultstest.Files{name: content}.Merge(ci.Job{})) {
			headline, _, _ := strings.Cut(test.FailureDetail.Message, "\n")
			location, text, ok := test.FailureDetail.Cite(headline)
			// JSON escapes quotes and colours, so only the first word is compared.
			word, _, _ := strings.Cut(text, " ")
			if ok && !strings.Contains(fileLines[location.Line-1], word) || !ok && name != "node.tap" {
				t.Errorf("%s: %q is cited as %q on line %d", test.Name, headline, text, location.Line)
			}
		}
	})
}

// Whichever line a log starts on, the reader invents no test, and a log that keeps its last failure names it.
func TestCutStartKeepsRemainingFailures(t *testing.T) {
	forEachFile(t, func(t *testing.T, run recordedRun, name, content string) {
		if !strings.HasSuffix(name, ".log") && !strings.HasSuffix(name, ".tap") {
			return
		}
		whole := listFailedTests(resultstest.Files{name: content}.Merge(ci.Job{}))
		lines := strings.SplitAfter(content, "\n")
		for start := range lines {
			cut := listFailedTests(resultstest.Files{name: strings.Join(lines[start:], "")}.Merge(ci.Job{}))
			// Karma and unittest are recognised by lines a little above the first failure.
			const maxHeadingLines = 6
			remainingCount := 0
			for _, test := range whole {
				if test.FailureDetail.At.Line > start+maxHeadingLines && name != "karma.log" {
					remainingCount++
				}
			}
			if run.flaky != "" && len(cut) == len(whole)+1 {
				continue // the line that shows the retry's pass may be cut
			}
			if len(cut) < remainingCount || len(cut) > len(whole) {
				t.Fatalf("from line %d: %d tests failed, expected %d to %d", start+1, len(cut), remainingCount, len(whole))
			}
		}
	})
}

// A result file that ends early has a problem, whichever byte it ends on.
func TestTruncatedFileIsLost(t *testing.T) {
	forEachFile(t, func(t *testing.T, _ recordedRun, name, content string) {
		if strings.HasSuffix(name, ".log") || strings.HasSuffix(name, ".tap") {
			return
		}
		for tenth := 2; tenth < 10; tenth++ {
			summary := resultstest.Files{name: content[:len(content)*tenth/10]}.Merge(ci.Job{})
			if !slices.ContainsFunc(summary.Problems, func(p ci.Problem) bool { return p.Lost }) {
				t.Errorf("%d0%% of the file is not reported as lost", tenth)
			}
		}
	})
}
