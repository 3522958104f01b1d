package html

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

func render[T any](t testing.TB, write func(io.Writer, T) error, document T) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderNightly(t testing.TB, past *ci.Past) string {
	t.Helper()
	return render(t, WriteNightly, trend.Build(trend.Input{Repo: "acme/shop", Period: synthetic.Period(), Past: past, Rules: synthetic.Builtin(t)}))
}

// renderLargeNightly has 5,000 runs of 2,000 tests within the period, in 25 jobs.
func renderLargeNightly(t testing.TB) string {
	t.Helper()
	end := synthetic.Period().End
	observations := synthetic.History(end, 5000, 2000)
	for i, o := range observations {
		o.Job.Name, o.Job.Started = fmt.Sprint("e2e ", i%25), end.Add(o.Job.Started.Sub(end)/2)
	}
	return renderNightly(t, &ci.Past{Observations: observations})
}

func classifyFailedJob(t testing.TB) *analyze.Report {
	t.Helper()
	sources, err := local.FindSources([]string{"../../testdata/failed-job"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	set := synthetic.Builtin(t)
	jobs, err := scan.Run(t.Context(), sources, scan.Options{Rules: set})
	if err != nil {
		t.Fatal(err)
	}
	return analyze.Classify(analyze.Input{Jobs: jobs, Rules: set})
}

// classifyDiagnosedJob gives the job's first cause an owner chain, an open outage and a history.
func classifyDiagnosedJob(t testing.TB) *analyze.Report {
	t.Helper()
	r := classifyFailedJob(t)
	_, f := r.At(r.Causes[0].Failures[0])
	start := f.Window.Start.Add(f.Window.End.Sub(f.Window.Start) / 2)
	f.Diagnosis = &ci.Diagnosis{
		Chain: []ci.ChainLink{
			{Kind: "Storefront", Namespace: "e2e-7f3a", Name: "flash-sale", Status: "Ready is False"},
			{Kind: "Deployment", Namespace: "e2e-7f3a", Name: "flash-sale", Status: "generation 1 was never observed", File: "deployments.json", Line: 12},
		},
		Outage: &ci.Outage{Component: "kube-controller-manager", Start: start, Wait: ci.Window{Start: start, End: f.Window.End}},
	}
	f.Probabilities = &history.Probabilities{Flake: 0.7, Regression: 0.2, Broken: 0.1}
	f.History = &history.Summary{ExecutionCount: 60, FailureCount: 7, MatchingFailureCount: 6, Occurrences: []history.Occurrence{{Job: "e2e", Run: "41", URL: "https://ci.example/runs/41"}}}
	return r
}

func classifyHostileJob(t testing.TB) *analyze.Report {
	t.Helper()
	const text = synthetic.Hostile
	r := classifyFailedJob(t)
	job := &r.Jobs[0]
	job.Name, job.URL, job.Reason, job.Problems = text, "javascript:window.pwned=1", text, []ci.Problem{{File: text, Message: text}}
	job.Retried = []analyze.Retried{{Test: text, Headline: text, Window: job.Window()}}
	evidence := []analyze.Evidence{{File: text, Text: text, Before: []string{text}, Rule: text}}
	job.Findings[0].Summary, job.Findings[0].Evidence = text, evidence
	f := &job.Failures[0]
	f.Test, f.Message, f.Evidence, f.Unusual = text, text, evidence, evidence
	f.Diagnosis = &ci.Diagnosis{
		Chain:  []ci.ChainLink{{Kind: text, Name: text, Status: text, File: text}},
		Outage: &ci.Outage{Component: text, Start: job.Started, Wait: job.Window()},
	}
	f.History = &history.Summary{Occurrences: []history.Occurrence{{Job: text, Run: text, URL: "javascript:window.pwned=1"}}}
	c := &r.Causes[0]
	c.Headline, c.Reason, c.Advice, c.Owner, c.Issue = text, text, text, text, "javascript:window.pwned=1"
	return r
}

func renderPages(t testing.TB) map[string]string {
	t.Helper()
	return map[string]string{
		"nightly": renderNightly(t, synthetic.Example()), "hostile nightly": renderNightly(t, synthetic.HostilePast()), "empty nightly": renderNightly(t, &ci.Past{}),
		"job": render(t, WriteClassification, classifyFailedJob(t)), "hostile job": render(t, WriteClassification, classifyHostileJob(t)),
		"diagnosed job": render(t, WriteClassification, classifyDiagnosedJob(t)),
		"no job":        render(t, WriteClassification, &analyze.Report{Verdict: ci.Unknown}),
	}
}

func TestPagesAreInertAndAnchorsResolve(t *testing.T) {
	all := renderPages(t)
	all["large"] = renderLargeNightly(t)
	for name, page := range all {
		document, err := html.Parse(strings.NewReader(page))
		if err != nil {
			t.Fatal(err)
		}
		scripts, ids, anchors := 0, map[string]bool{}, map[string]bool{}
		for node := range document.Descendants() {
			if node.Type == html.ElementNode && node.Data == "script" {
				scripts++
			}
			for _, a := range node.Attr {
				switch {
				case a.Key == "id" && !ids[a.Val]:
					ids[a.Val] = true
				case a.Key == "href" && strings.HasPrefix(a.Val, "#"):
					anchors[a.Val[1:]] = true
				case a.Key == "href" && node.Data == "a" && strings.HasPrefix(a.Val, "https://"):
				case a.Key == "id", a.Key == "href", a.Key == "src", a.Key == "style", strings.HasPrefix(a.Key, "on"):
					t.Errorf("%s: <%s %s=%q>", name, node.Data, a.Key, a.Val)
				}
			}
		}
		for anchor := range anchors {
			if !ids[anchor] {
				t.Errorf("%s: no element has the id %s", name, anchor)
			}
		}
		if scripts != 1 || strings.ContainsAny(page, "\x1b\u202e") || strings.Contains(page, "ZgotmplZ") || len(page) > 5e6 {
			t.Errorf("%s: %d scripts in %d bytes, or a character or value that does not belong", name, scripts, len(page))
		}
	}
	if !strings.Contains(all["empty nightly"], "No runs in this period") {
		t.Error("an empty period does not say so")
	}
}

func TestClassificationShowsEveryCauseOfLargeFailure(t *testing.T) {
	r := classifyFailedJob(t)
	job, cause := &r.Jobs[0], r.Causes[0]
	r.Causes = nil
	for i := range 10_000 {
		if i%100 == 0 {
			cause.Headline, cause.Failures = fmt.Sprint("cause number ", i/100), nil
			r.Causes = append(r.Causes, cause)
		}
		last := &r.Causes[len(r.Causes)-1]
		last.Failures = append(last.Failures, analyze.Position{Failure: len(job.Failures)})
		job.Failures = append(job.Failures, job.Failures[1])
	}
	page := render(t, WriteClassification, r)
	if shown := strings.Count(page, `id="failure-`); shown != maxFailures || !strings.Contains(page, "cause number 99") {
		t.Errorf("%d failures are shown, or the last cause is not", shown)
	}
}

func TestTimelineIgnoresOldEpisodes(t *testing.T) {
	job := &classifyFailedJob(t).Jobs[0]
	width := func() percent { return newClassifiedJob(job, 0, nil).Timeline.Tests.Items[1].Boxes[0].Width }
	before, old := width(), job.Started.Add(-72*time.Hour)
	job.Findings[0].Episodes = append(job.Findings[0].Episodes, ci.Window{Start: old, End: old})
	if after := width(); after != before || before < 20 {
		t.Errorf("a test's bar went from %v to %v", before, after)
	}
}

func TestClassificationShowsProbabilitiesAndHistory(t *testing.T) {
	page := render(t, WriteClassification, classifyDiagnosedJob(t))
	for _, expected := range []string{"flake 70%", "Failed 7 of 60 earlier executions, 6 of them this way", `href="https://ci.example/runs/41"`, "deployments.json:12", "not seen again"} {
		if !strings.Contains(page, expected) {
			t.Errorf("the page lacks %q", expected)
		}
	}
}

func TestClassificationGivesUnknownNoConfidence(t *testing.T) {
	r := classifyFailedJob(t)
	r.Causes = r.Causes[:1]
	r.Causes[0].Verdict, r.Causes[0].Confidence = ci.Unknown, ci.Likely
	if page := render(t, WriteClassification, r); strings.Contains(page, ">likely") {
		t.Error(`an unknown verdict is called "likely"`)
	}
}

func TestNewCitationsTakesContextFromMessage(t *testing.T) {
	evidence := []analyze.Evidence{{File: "junit.xml", Line: 9, Text: "E   KeyError: 'total'"}}
	actual := newCitations(&ci.Job{}, evidence, "one\ntwo\nthree\n  E   KeyError: 'total'\nfive\n")[0].Lines
	expected := []citedLine{{Text: "two"}, {Text: "three"}, {9, "  E   KeyError: 'total'", true}, {Text: "five"}}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}
