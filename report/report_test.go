package report_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/junit"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/terminal"
)

func TestTerminal_ColourChangesNoText(t *testing.T) {
	var coloured strings.Builder
	view := report.NewClassificationView(newMixedReport(), report.ClassificationOptions{})
	if err := terminal.Write(&coloured, view, terminal.Options{Colour: true, Width: 100}); err != nil {
		t.Fatal(err)
	}
	if plain := renderView(t, ".txt", view); coloured.String() == plain || ansi.Strip(coloured.String()) != plain {
		t.Errorf("got:\n%s", &coloured)
	}
}

func TestMarkdown_OmitsWholeSectionsToFit(t *testing.T) {
	for _, limit := range []int{1000, 5000, 9000, 65_535} {
		got := markdown.Render(report.NewClassificationView(newLargeReport(), report.ClassificationOptions{}), limit)
		if len(got) > limit || !strings.Contains(got, "1,000 failures are unexplained") || !strings.Contains(got, "Left out to fit") ||
			strings.Count(got, "<details>") != strings.Count(got, "</details>") {
			t.Errorf("%d bytes for a limit of %d:\n%s", len(got), limit, got)
		}
	}
}

func TestMarkdown_KeepsWhatDistinguishesLongText(t *testing.T) {
	padding := strings.Repeat("with-a-long-parameter-", 4)
	r := newReport(ci.Unknown, "", newJob("e2e", ci.Unknown, 0))
	headline := "error: " + strings.Repeat("failed to reconcile the route: ", 20) + "connection refused"
	addCause(r, 0, analyze.Failure{Verdict: ci.Unknown, Headline: headline}, "", "test_serve_the_model[router-"+padding+"]")
	addResult(&r.Jobs[0], "test_serve_the_model[direct-"+padding+"]", ci.Skipped)
	table, _, _ := strings.Cut(renderReport(t, ".md", r), "<details>")
	if !strings.Contains(table, "[router-") || !strings.Contains(table, "connection refused") || strings.Contains(table, headline) {
		t.Errorf("expected the distinguishing parameter and the end of a shortened error, got:\n%s", table)
	}
}

func TestJUnit_ParentOfAFailedTestFails(t *testing.T) {
	r := newMixedReport()
	addResult(&r.Jobs[0], "TestParent", ci.Failed)
	_, after, _ := strings.Cut(renderReport(t, ".xml", r), `name="TestParent"`)
	if parent, _, _ := strings.Cut(after, "</testcase>"); !strings.Contains(parent, "<failure") {
		t.Errorf("got %q", parent)
	}
}

func TestBuildPermalink(t *testing.T) {
	ended := time.Date(2026, 3, 1, 18, 30, 0, 0, time.UTC)
	actions := ci.Job{System: ci.Actions, URL: "https://github.example/job/7", Log: "job.log", FailedSteps: []ci.Step{{Number: 4, Line: 100, Finished: ended}}}
	prow := ci.Job{System: ci.Prow, URL: "https://prow.example/view/gs/b/logs/e2e/9", Log: "build-log.txt"}
	later := newEvidence("job.log", 900, "", "")
	later.Time = ended.Add(time.Minute)
	for _, c := range []struct {
		job      ci.Job
		at       analyze.Evidence
		expected string
	}{
		{actions, newEvidence("job.log", 130, "", ""), actions.URL + "#step:4:31"},
		{actions, newEvidence("job.log", 99, "", ""), actions.URL},
		{actions, later, actions.URL},
		{actions, newEvidence("junit.xml", 130, "", ""), ""},
		{prow, newEvidence("build-log.txt", 12, "", ""), prow.URL + "#1:build-log.txt%3A12"},
		{ci.Job{Log: "job.log"}, newEvidence("job.log", 1, "", ""), ""},
	} {
		t.Run(string(c.job.System)+" "+report.FormatLocation(c.at.Location), func(t *testing.T) {
			if got := report.BuildPermalink(&c.job, c.at); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func BenchmarkJUnit(b *testing.B) {
	r := newReport(ci.Pass, "", newJob("e2e", ci.Pass, 200_000))
	b.ReportAllocs()
	for b.Loop() {
		if err := junit.Write(io.Discard, r); err != nil {
			b.Fatal(err)
		}
	}
}
