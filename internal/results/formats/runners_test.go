package formats_test

import (
	"encoding/json/jsontext"
	"fmt"
	"html"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jstemmer/go-junit-report/v2/gtr"
	"github.com/jstemmer/go-junit-report/v2/parser/gotest"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/merge"
	"github.com/flakesift/flakesift/internal/results/resultstest"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

// loadFixtures returns the matching files of testdata/runners, which its script regenerates.
func loadFixtures(t testing.TB, patterns ...string) resultstest.Files {
	t.Helper()
	for i := range patterns {
		patterns[i] = filepath.Join("testdata", "runners", filepath.Base(patterns[i]))
	}
	return resultstest.Load(t, patterns...)
}

// getUnfoldedFailures maps each failure that needs a verdict to its message.
func getUnfoldedFailures(s merge.Summary) map[string]string {
	failures := map[string]string{}
	for _, test := range s.Tests {
		if test.Outcome != ci.Failed || test.FailureDetail.Folded {
			continue
		}
		name := test.Name
		if name == "TestMain" {
			name = filepath.Base(test.Class)
		}
		failures[name] = test.FailureDetail.Message
	}
	for _, own := range s.JobFailures {
		failures[filepath.Base(own.Step)] = own.Message
	}
	return failures
}

// runs holds, for each suite, the records of it and a phrase of each failure's message.
var runs = []struct {
	records      []string
	failures     map[string]string
	total, flaky int
}{
	{
		[]string{"go-quiet.log", "go-verbose.log", "go-sum.log", "go.jsonl", "go.xml"},
		map[string]string{
			"TestTotal/two_items": "want 4", "TestDiscount": "unbalanced", "TestDiscount/expired": "expired code", "TestDrain": "2 items left",
			"TestCheckout/card": "declined", "TestIndex": "nil map", "TestWait": "timed out after 2s", "broken": "[build failed]", "setup": "cannot open the fixtures",
		},
		16, 0,
	},
	{
		[]string{"go-rerun.log", "go-rerun.jsonl", "go-rerun.xml"},
		map[string]string{"TestTotal/two_items": "want 4", "TestDiscount": "unbalanced", "TestDiscount/expired": "expired code", "TestCheckout/card": "declined"},
		10, 1,
	},
	{
		[]string{"ginkgo.log", "ginkgo-verbose.log", "ginkgo.json", "ginkgo.xml"},
		map[string]string{
			"[It] Cart with two items totals them [money] [>= 1.2.0] [tax: [>= 2.0.0 < 3.0.0]]": "want 4", "[It] Cart when signed out is empty": "no guest account",
			"[It] Cart indexes prices": "nil map", "[It] Cart waits for stock": "spec timeout",
		},
		9, 1,
	},
	{
		[]string{"pytest.log", "pytest-verbose.log", "pytest-xdist.log", "pytest.xml", "pytest-xdist.xml"},
		map[string]string{"test_sum[two - items]": "want 4", "test_guest": "no guest account", "test_refund": "unbalanced"},
		7, 1,
	},
	{
		[]string{"pytest-names.log", "pytest-names-verbose.log", "pytest-names-xdist.log", "pytest-names.xml", "pytest-names.json"},
		map[string]string{
			"test_names.double": "Expected:", "test_serve[cpu-router]": "router is not ready", "test_serve[cpu-gateway]": "gateway is not ready",
			"test_sizes": "", "test_lid": "",
		},
		7, 0,
	},
	{
		[]string{"jest.xml"},
		map[string]string{"cart totals two items": "Expected: 4", "cart waits for stock": "Exceeded timeout", "broken.test.js": "Cannot find module"},
		6, 0,
	},
	{[]string{"pytest-killed.log"}, map[string]string{"test_wrong": "", "test_wait": results.UnfinishedMessage}, 2, 0},
}

func TestFormatsOfOneRunAgree(t *testing.T) {
	for _, run := range runs {
		all := loadFixtures(t, run.records...)
		for name, content := range all {
			t.Run(name, func(t *testing.T) { checkFailures(t, files{name: content}.Merge(failedJob), run.failures) })
		}
		t.Run("all with "+filepath.Base(run.records[0]), func(t *testing.T) {
			summary := all.Merge(failedJob)
			checkFailures(t, summary, run.failures)
			flakyCount := len(slices.DeleteFunc(slices.Clone(summary.Tests), func(test ci.Test) bool { return test.Outcome != ci.Flaky }))
			if len(summary.Tests) != run.total || flakyCount != run.flaky {
				t.Errorf("%d tests and %d flaky, expected %d and %d", len(summary.Tests), flakyCount, run.total, run.flaky)
			}
		})
	}
}

// checkFailures checks that each failure's message contains its expected phrase, and none of the test's other output.
func checkFailures(t *testing.T, summary merge.Summary, expected map[string]string) {
	t.Helper()
	actual := getUnfoldedFailures(summary)
	// Only go test -json shows that this parent logged and did not fail by itself.
	if strings.Contains(actual["TestCheckout"], "opening the shop") && !strings.Contains(t.Name(), "jsonl") && !strings.Contains(t.Name(), "all_") {
		delete(actual, "TestCheckout")
	}
	for test, message := range actual {
		hasOutput := strings.Contains(strings.ReplaceAll(message, `print("pull: toomanyrequests`, ""), "toomanyrequests")
		if phrase, ok := expected[test]; ok && strings.Contains(message, phrase) && !hasOutput {
			actual[test] = phrase
		}
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("failures (-expected +actual):\n%s", diff)
	}
	if len(summary.Problems) > 0 && !strings.Contains(t.Name(), "killed") {
		t.Errorf("Problems = %v, expected none", summary.Problems)
	}
}

func TestCiteReturnsTheFileLine(t *testing.T) {
	for name, content := range loadFixtures(t, "*.*") {
		t.Run(name, func(t *testing.T) {
			summary, fileLines := files{name: content}.Merge(ci.Job{}), strings.Split(content, "\n")
			for _, test := range summary.Tests {
				if test.FailureDetail != nil {
					checkCitations(t, test.FailureDetail, fileLines)
				}
			}
			for _, failure := range summary.JobFailures {
				checkCitations(t, &failure.FailureDetail, fileLines)
			}
		})
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func checkCitations(t *testing.T, detail *ci.FailureDetail, fileLines []string) {
	t.Helper()
	for line := range strings.Lines(strings.ReplaceAll(detail.Message, ci.FailureSeparator, "\n")) {
		if strings.TrimSpace(line) == "" || line == results.UnfinishedMessage {
			continue
		}
		location, text, ok := detail.Cite(line)
		if !ok {
			t.Fatalf("Cite(%q) found no line", line)
		}
		raw := fileLines[location.Line-1]
		decoded := raw + html.UnescapeString(raw)
		for _, literal := range jsonString.FindAllString(raw, -1) {
			unquoted, _ := jsontext.AppendUnquote(nil, literal) // a line of XML or text need not be valid JSON
			decoded += string(unquoted)
		}
		if !strings.Contains(decoded, text) {
			t.Errorf("Cite(%q) = line %d, which is %q", line, location.Line, raw)
		}
	}
}

func TestNotRunCount(t *testing.T) {
	for name, want := range map[string]int{"pytest-maxfail.log": 4, "pytest-killed.log": 1, "pytest-xdist.log": 0, "ginkgo.json": 0} {
		if got := loadFixtures(t, name).Merge(failedJob).NotRun; got != want {
			t.Errorf("%s: %d did not run, want %d", name, got, want)
		}
	}
}

func TestGoOutcomesAgreeWithGoJUnitReport(t *testing.T) {
	job := loadFixtures(t, "go-verbose.log")
	reference, err := gotest.NewParser().Parse(strings.NewReader(job["go-verbose.log"]))
	if err != nil {
		t.Fatal(err)
	}
	outcomes := map[gtr.Result]ci.Outcome{gtr.Pass: ci.Passed, gtr.Fail: ci.Failed, gtr.Skip: ci.Skipped, gtr.Unknown: ci.Failed}
	want, got := map[ci.TestID]ci.Outcome{}, map[ci.TestID]ci.Outcome{}
	for _, pkg := range reference.Packages {
		for _, test := range pkg.Tests {
			want[ci.TestID{Class: pkg.Name, Name: test.Name}] = outcomes[test.Result]
		}
	}
	for _, test := range job.Merge(failedJob).Tests {
		got[test.TestID] = test.Outcome
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-go-junit-report +ours):\n%s", diff)
	}
}

func TestFeedIgnoresPrefixesAndChunking(t *testing.T) {
	for name, content := range loadFixtures(t, "*.log", "*.jsonl") {
		plain := joblog.NewReader(name, formats.List())
		plain.Activate(results.AllFormats, true)
		plain.Feed([]byte(content), 1)
		wrapped, number := joblog.NewReader(name, formats.List()), 1
		wrapped.Activate(results.AllFormats, true)
		for line := range strings.Lines(content) {
			buffer := fmt.Appendf(nil, "2026-03-01T12:00:00.1234567Z [step-e2e] %s \r\n", strings.TrimSuffix(line, "\n"))
			wrapped.Feed(buffer, number)
			clear(buffer)
			number++
		}
		if diff := cmp.Diff(resultstest.Outline(merge.Merge(failedJob, []*results.Report{plain.Close()}, nil)), resultstest.Outline(merge.Merge(failedJob, []*results.Report{wrapped.Close()}, nil))); diff != "" {
			t.Errorf("%s (-plain +wrapped):\n%s", name, diff)
		}
	}
}

func TestTruncatedReportIsLost(t *testing.T) {
	all := loadFixtures(t, "*.xml", "*.json")
	const minDetectableSize = 100
	names := slices.Sorted(maps.Keys(all))
	seeded.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(names).Draw(t, "file")
		whole := strings.TrimSpace(all[name])
		cut := whole[:rapid.IntRange(minDetectableSize, len(whole)-1).Draw(t, "size")]
		if problems := (files{name: cut}).Merge(ci.Job{}).Problems; len(problems) == 0 || !problems[0].Lost {
			t.Fatalf("the problems are %v", problems)
		}
	})
}
