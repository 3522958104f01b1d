package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/junit"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/terminal"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// renderView renders a view as Markdown for the extension ".md", and otherwise for a terminal.
func renderView(t rapid.TB, extension string, view *report.View) string {
	t.Helper()
	if extension == ".md" {
		return markdown.Render(view, markdown.CommentLimit)
	}
	var out strings.Builder
	if err := terminal.Write(&out, view, terminal.Options{Width: 100}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// renderReport renders a report in the format of a file extension.
func renderReport(t rapid.TB, extension string, r *analyze.Report) string {
	t.Helper()
	var out strings.Builder
	var err error
	switch extension {
	case ".json":
		err = report.WriteJSON(&out, r)
	case ".xml":
		err = junit.Write(&out, r)
	default:
		return renderView(t, extension, report.NewClassificationView(r, report.ClassificationOptions{Reproduce: []string{"flakesift", "classify", "my job"}}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func assertGolden(t *testing.T, name, actual string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expected, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(expected), actual); diff != "" {
		t.Errorf("-expected +actual (go test -update accepts it):\n%s", diff)
	}
}

func TestExplanations_Golden(t *testing.T) {
	failure := newMixedReport().Jobs[0].Failures[0]
	failure.Window = ci.Window{Start: time.Date(2026, 3, 1, 18, 20, 0, 0, time.UTC), End: time.Date(2026, 3, 1, 18, 25, 0, 0, time.UTC)}
	event := newEvidence("pod-logs/manager.log", 500, "leader election lost", "lost-lease")
	event.Time = failure.Window.Start.Add(time.Minute)
	assertGolden(t, "explanation.txt", renderView(t, ".txt", report.NewExplanationsView([]analyze.Explanation{{
		Job: "e2e", Failure: failure, History: "Failed 1 of 85 runs.", Namespaces: []string{"e2e-keys"},
		Steps:    []analyze.Step{{Question: "Is it marked?"}, {Question: "Does history decide?", Answer: &failure.Decision, Decided: true}},
		Features: []history.Contribution{{Description: "failures of this PR in a row", Value: 2, RegressionWeight: 1.25, BrokenWeight: -0.5}},
		Vetoes:   []history.Veto{{Verdict: ci.Flake, Reason: "history has not seen this failure elsewhere"}},
		Missed:   []analyze.RuleNote{{Rule: "lost-lease", Verdict: "flake", Summary: "A controller lost its lease", Why: "it does not explain an assertion"}},
		Timeline: []analyze.Evidence{event},
	}})))
}

func TestClassification_Golden(t *testing.T) {
	for name, newReport := range map[string]func() *analyze.Report{
		"mixed.txt": newMixedReport, "mixed.json": newMixedReport, "mixed.xml": newMixedReport, "mixed.md": newMixedReport,
		"green.txt": newGreenReport, "green.md": newGreenReport,
		"empty.txt": newEmptyReport, "empty.xml": newEmptyReport, "empty.md": newEmptyReport,
		"thousand.txt": newLargeReport,
	} {
		t.Run(name, func(t *testing.T) { assertGolden(t, name, renderReport(t, filepath.Ext(name), newReport())) })
	}
}
