package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
)

func TestAddNextSteps(t *testing.T) {
	const runURL = "https://github.example/acme/shop/actions/runs/8841"
	type needs = []analyze.MissingInput
	for _, test := range []struct {
		name, testName, source string
		needs                  needs
		expected               []string
	}{
		{"rerun of a GitHub run", "test_cart", runURL, needs{analyze.NeedsRerun}, []string{"flakesift compare " + runURL}},
		{"rerun of local files", "test_cart", "my job", needs{analyze.NeedsRerun}, []string{"flakesift compare 'my job' RERUN"}},
		{"history of a URL", "test_cart", runURL, needs{analyze.NeedsHistory}, []string{"flakesift ingest " + runURL + " --since 14d"}},
		{"name is quoted", "it's $(id)", "job", needs{analyze.NeedsMark}, []string{`flakesift mark job '--test=it'\''s $(id)' --as VERDICT`}},
		{"name with a line break", "a\nb", "job", needs{analyze.NeedsMark}, []string{"flakesift mark job --test=NAME --as VERDICT"}},
		{"job-level failure on standard input", "", "-", needs{analyze.NeedsMark}, []string{"flakesift mark LOG_FILE --as VERDICT"}},
		{"the mark follows two other steps", "", "job", needs{analyze.NeedsTestTimes, analyze.NeedsClusterEvidence, analyze.NeedsHistory, analyze.NeedsMark},
			[]string{"flakesift doctor job", "flakesift collect --out artifacts -- TEST_COMMAND", "flakesift mark job --as VERDICT"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newReport(ci.Unknown, "", newJob("e2e", ci.Unknown, 0))
			addCause(r, 0, analyze.Failure{Verdict: ci.Unknown, Needs: test.needs}, "Look at it.", test.testName)
			report.AddNextSteps(r, []string{test.source})
			var commands []string
			for _, step := range r.Causes[0].NextSteps {
				commands = append(commands, step.Command)
			}
			if !slices.Equal(commands, test.expected) || !strings.Contains(r.Causes[0].Advice, test.expected[0]) {
				t.Errorf("got %q with the advice %q, expected %q", commands, r.Causes[0].Advice, test.expected)
			}
		})
	}
}

func TestClassification_MarkCommandForAComment(t *testing.T) {
	r := newReport(ci.Unknown, "", newJob("e2e", ci.Unknown, 0))
	addCause(r, 0, analyze.Failure{Verdict: ci.Unknown, Needs: []analyze.MissingInput{analyze.NeedsMark}}, "", "cart adds an item")
	actual := renderView(t, ".md", report.NewClassificationView(r, report.ClassificationOptions{MarkCommand: "/flakesift mark"}))
	if expected := ": `/flakesift mark VERDICT \"cart adds an item\"`"; !strings.Contains(actual, expected) {
		t.Errorf("expected %s in:\n%s", expected, actual)
	}
}
