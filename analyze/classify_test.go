package analyze_test

import (
	"encoding/json/v2"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

const testRules = `
rules:
  - {id: throttled, summary: The mirror throttled a download, verdict: flake, match: {text: mirror is throttling}}
  - {id: bad-flag, summary: A flag is gone, verdict: regression, match: {text: no such flag}}
  - {id: outage, summary: The storage driver restarted, verdict: flake, in: log, match: {text: driver restarted}}
  - {id: power, summary: The zone lost power, verdict: flake, in: log, match: {text: zone is dark}, explains: {reach: cluster, symptoms: connection}}
  - {id: no-image, summary: An image does not exist, verdict: regression, in: log, match: {text: image is unknown}}
  - {id: heavy, summary: A pod was slow, verdict: note, in: log, match: {text: pod is slow}}
`

var (
	testStart = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	redJob    = ci.Job{Name: "e2e", Run: "1", Conclusion: ci.Failure, Started: testStart.Add(-time.Hour), Finished: testStart.Add(time.Hour)}
)

// formatLogEntry returns a log line about an object, some minutes after testStart.
func formatLogEntry(minute int, object, message string) string {
	namespace, name, _ := strings.Cut(object, "/")
	return fmt.Sprintf(`{"level":"error","ts":%q,"msg":%q,"namespace":%q,"name":%q}`+"\n",
		testStart.Add(time.Duration(minute)*time.Minute).Format(time.RFC3339), message, namespace, name)
}

// newFailedJobFiles returns a job's files: test_cart, which ran for five minutes from start, and a pod's log.
func newFailedJobFiles(start time.Time, text, log string) map[string]string {
	return map[string]string{"pods/a.log": log, "r.xml": synthetic.JUnit(start, synthetic.Case{Name: "test_cart", Failure: text, Duration: 5 * time.Minute})}
}

func scanSources(t *testing.T, sources ...ci.Source) analyze.Input {
	t.Helper()
	set := synthetic.Rules(t, testRules)
	jobs, err := scan.Run(t.Context(), sources, scan.Options{Rules: set})
	if err != nil {
		t.Fatal(err)
	}
	return analyze.Input{Jobs: jobs, Rules: set, Now: redJob.Finished}
}

func TestClassifyCorrelatedEvidence(t *testing.T) {
	const timeout, restarted = "TimeoutError: timed out waiting for ", "driver restarted"
	var never time.Time
	for name, test := range map[string]struct {
		start     time.Time
		text, log string
		expected  ci.Verdict
		cited     bool
	}{
		"its namespace, meanwhile":    {testStart, timeout + "shop/till", formatLogEntry(2, "shop/cart-0", restarted), ci.Flake, true},
		"its object's pod, meanwhile": {testStart, timeout + "cart-api", formatLogEntry(2, "shop/cart-api-5f6d-x2v9q", restarted), ci.Flake, true},
		"its kind's controller": {testStart, timeout + "the Storefront",
			`{"controllerKind":"Storefront","msg":"ok"}` + "\n" + formatLogEntry(2, "/", restarted), ci.Flake, true},
		"a kind that every test uses": {testStart, timeout + "the Pod",
			`{"controllerKind":"Pod","msg":"ok"}` + "\n" + formatLogEntry(2, "/", restarted), ci.Unknown, true},
		"widespread":                 {testStart, timeout + "it", formatLogEntry(2, "a/x", restarted) + formatLogEntry(2, "b/x", restarted) + formatLogEntry(3, "c/x", restarted), ci.Flake, true},
		"scattered":                  {testStart, timeout + "it", formatLogEntry(0, "a/x", restarted) + formatLogEntry(2, "b/x", restarted) + formatLogEntry(4, "c/x", restarted), ci.Unknown, true},
		"cluster reach":              {testStart, "read: connection reset by peer", formatLogEntry(2, "a/x", "zone is dark"), ci.Flake, true},
		"another symptom":            {testStart, timeout + "it", formatLogEntry(2, "a/x", "zone is dark"), ci.Unknown, false},
		"another namespace":          {testStart, timeout + "shop/till", formatLogEntry(2, "bank/vault", restarted), ci.Unknown, true},
		"a plain word":               {testStart, timeout + "the default route", formatLogEntry(2, "default/x", restarted), ci.Unknown, true},
		"a source path":              {testStart, timeout + "it at shop/till.py:7", formatLogEntry(2, "shop/x", restarted), ci.Unknown, true},
		"afterwards":                 {testStart, timeout + "shop/cart-0", formatLogEntry(9, "shop/cart-0", restarted), ci.Unknown, false},
		"long before":                {testStart, timeout + "shop/cart-0", formatLogEntry(-9, "shop/cart-0", restarted), ci.Unknown, false},
		"a wrong answer":             {testStart, "shop/cart-0: got 3 items, want 2", formatLogEntry(2, "shop/cart-0", restarted), ci.Unknown, true},
		"no time, its own namespace": {never, timeout + "e2e-7c41d2/till", formatLogEntry(2, "e2e-7c41d2/x", restarted), ci.Flake, true},
		"no time, a shared one":      {never, timeout + "shop/till", formatLogEntry(2, "shop/x", restarted), ci.Unknown, false},
		"no time, cluster reach":     {never, "read: connection reset by peer", formatLogEntry(2, "a/x", "zone is dark"), ci.Unknown, false},
		"a note":                     {testStart, timeout + "shop/cart-0", formatLogEntry(2, "shop/cart-0", "pod is slow"), ci.Unknown, true},
		"a lasting fault outranks": {testStart, timeout + "shop/cart-0",
			formatLogEntry(2, "shop/cart-0", restarted) + formatLogEntry(2, "shop/cart-0", "image is unknown"), ci.Regression, true},
		"a neighbour's lasting fault": {testStart, timeout + "shop/till", formatLogEntry(2, "shop/cart-0", "image is unknown"), ci.Unknown, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := analyze.Classify(scanSources(t, synthetic.Source(redJob, newFailedJobFiles(test.start, test.text, test.log)))).Jobs[0].Failures[0]
			cited := slices.ContainsFunc(f.Evidence, func(e analyze.Evidence) bool { return e.File == "pods/a.log" })
			if f.Verdict != test.expected || cited != test.cited {
				t.Errorf("%s: %s (%s), cited %v; expected %s, cited %v", name, f.Verdict, f.Reason, cited, test.expected, test.cited)
			}
		})
	}
}

func TestClassifyConfiguredNamespace(t *testing.T) {
	in := scanSources(t, synthetic.Source(redJob, newFailedJobFiles(time.Time{}, "TimeoutError: timed out", formatLogEntry(2, "cart/x", "driver restarted"))))
	if got := analyze.Classify(in).Verdict; got != ci.Unknown {
		t.Errorf("without it: %s", got)
	}
	var namespace config.Template
	if err := namespace.UnmarshalText([]byte("{{.topic}}")); err != nil {
		t.Fatal(err)
	}
	in.Tests.Uses = []config.Use{{Test: regexp.MustCompile(`test_(?P<topic>.*)`), Namespace: &namespace}}
	if got := analyze.Classify(in).Verdict; got != ci.Flake {
		t.Errorf("with it: %s", got)
	}
}

func TestClassifyBaselineFindings(t *testing.T) {
	log := formatLogEntry(2, "shop/cart-0", "driver restarted")
	in := scanSources(t, synthetic.Source(redJob, newFailedJobFiles(testStart, "TimeoutError: shop/cart-0 timed out", log)), synthetic.Source(ci.Job{}, map[string]string{"pods/a.log": log}))
	in.Jobs, in.Baseline = in.Jobs[:1], in.Jobs[1:]
	if job := analyze.Classify(in).Jobs[0]; job.Verdict != ci.Unknown || !job.Findings[0].Routine {
		t.Errorf("%s, findings %+v", job.Verdict, job.Findings)
	}
}

func TestClassifyJobVerdict(t *testing.T) {
	ok, flake := synthetic.Case{Name: "ok"}, synthetic.Case{Name: "pull", Failure: "Error: the mirror is throttling us"}
	for name, test := range map[string]struct {
		job      ci.Job
		cases    []synthetic.Case
		expected ci.Verdict
	}{
		"green":                         {ci.Job{Conclusion: ci.Success}, nil, ci.Pass},
		"passing tests":                 {ci.Job{}, []synthetic.Case{ok}, ci.Pass},
		"nothing at all":                {ci.Job{}, nil, ci.Unknown},
		"cancelled":                     {ci.Job{Conclusion: ci.Cancelled}, []synthetic.Case{ok}, ci.Unknown},
		"red with passing tests":        {redJob, []synthetic.Case{ok}, ci.Unknown},
		"a red pipeline's green task":   {ci.Job{Pipeline: ci.Failure}, []synthetic.Case{ok}, ci.Unknown},
		"a flake":                       {redJob, []synthetic.Case{ok, flake}, ci.Flake},
		"a flake and an unknown":        {redJob, []synthetic.Case{flake, {Name: "sum", Failure: "got 3, want 2"}}, ci.Unknown},
		"both signatures":               {redJob, []synthetic.Case{{Name: "x", Failure: "Error: no such flag; the mirror is throttling"}}, ci.Regression},
		"the one failed task":           {ci.Job{Pipeline: ci.Failure, FailedTasks: 1}, []synthetic.Case{flake}, ci.Flake},
		"one of two failed tasks":       {ci.Job{Pipeline: ci.Failure, FailedTasks: 2}, []synthetic.Case{flake}, ci.Unknown},
		"a flake on one attempt of two": {redJob, []synthetic.Case{{Name: "pull", Failure: "the total is off" + ci.FailureSeparator + flake.Failure}}, ci.Unknown},
		"a flake and lost results":      {ci.Job{Problems: []ci.Problem{{File: "r2", Message: "expired", Lost: true}}}, []synthetic.Case{flake}, ci.Unknown},
		"a flake and a cut pod log":     {ci.Job{Problems: []ci.Problem{{File: "a.log", Message: "cut"}}}, []synthetic.Case{flake}, ci.Flake},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			if test.cases != nil {
				files["r.xml"] = synthetic.JUnit(testStart, test.cases...)
			}
			if report := analyze.Classify(scanSources(t, synthetic.Source(test.job, files))); report.Verdict != test.expected {
				t.Errorf("%s: %s (%s), expected %s", name, report.Verdict, report.Summary, test.expected)
			}
		})
	}
}

func TestClassifyGroupsCauses(t *testing.T) {
	report := analyze.Classify(scanSources(t, synthetic.Source(redJob, map[string]string{"r.xml": synthetic.JUnit(testStart,
		synthetic.Case{Name: "a", Failure: "Error: wheel: the mirror is throttling"},
		synthetic.Case{Name: "b", Failure: "Error: the mirror is throttling a chart"},
		synthetic.Case{Name: "c", Failure: "KeyError: no price for order 7f3a9c2e41 after 12s"},
		synthetic.Case{Name: "d", Failure: "KeyError: no price for order 09bd55e7aa after 3s"},
		synthetic.Case{Name: "e", Failure: "Error: no such flag"})})))
	var got []string
	for _, cause := range report.Causes {
		got = append(got, fmt.Sprint(cause.Verdict, " ", len(cause.Failures)))
	}
	if expected := []string{"regression 1", "unknown 2", "flake 2"}; !slices.Equal(got, expected) {
		t.Errorf("causes %v, expected %v", got, expected)
	}
}

func TestClassifyExpiredRule(t *testing.T) {
	in := scanSources(t, synthetic.Source(redJob, newFailedJobFiles(testStart, "Error: the mirror is throttling", "")))
	in.Rules.Rule("throttled").Expired = true
	report := analyze.Classify(in)
	if f := report.Jobs[0].Failures[0]; f.Verdict != ci.Unknown || !strings.Contains(f.Reason, "expired") || len(report.ExpiredRules) != 1 {
		t.Errorf("%s (%s), expired rules %v", f.Verdict, f.Reason, report.ExpiredRules)
	}
}

func TestReplayAppliesStoredIncidents(t *testing.T) {
	in := scanSources(t, synthetic.Source(redJob, newFailedJobFiles(testStart, "TimeoutError: shop/cart-0 timed out", formatLogEntry(2, "shop/cart-0", "driver restarted"))))
	index := history.NewIndex(&ci.Past{Observations: []*ci.Observation{analyze.Observe(in.Jobs[0], in)}})
	replayed := analyze.Replay(index.Runs()[0], index, in.Rules)
	if len(replayed) != 1 || replayed[0].Basis != ci.ByIncident || !slices.Equal(replayed[0].Rules, []string{"outage"}) {
		t.Errorf("replayed %+v", replayed)
	}
}

func TestDocumentsAreRedacted(t *testing.T) {
	const secret = "Hq7Lw2Zr9Vx4Nb6Tc1Mk8Pd3Sg5Yf0Ja"
	leak := " Authorization: Bearer " + secret
	in := scanSources(t, synthetic.Source(redJob, newFailedJobFiles(testStart, "TimeoutError: shop/cart-0 timed out"+leak, formatLogEntry(2, "shop/cart-0", "driver restarted"+leak))))
	text, err := json.Marshal(struct {
		Report       *analyze.Report
		Observation  *ci.Observation
		Explanations []analyze.Explanation
	}{analyze.Classify(in), analyze.Observe(in.Jobs[0], in), analyze.Explain(in, "")})
	if err != nil || strings.Contains(string(text), secret) || !strings.Contains(string(text), "driver restarted") {
		t.Errorf("%v: %s", err, text)
	}
}

func TestClassifyNeedsRerunOnlyOnce(t *testing.T) {
	for attempt, expected := range map[int]bool{1: true, 2: false} {
		t.Run(fmt.Sprint("attempt ", attempt), func(t *testing.T) {
			job := redJob
			job.Attempt = attempt
			report := analyze.Classify(scanSources(t, synthetic.Source(job, newFailedJobFiles(testStart, "got 3 items, want 2", ""))))
			cause := report.Causes[0]
			if slices.Contains(cause.Needs, analyze.NeedsRerun) != expected || strings.Contains(report.Summary+cause.Advice, "rerun once") != expected || !slices.Contains(cause.Needs, analyze.NeedsHistory) {
				t.Errorf("needs %v, summary %q, advice %q; expected a rerun: %t", cause.Needs, report.Summary, cause.Advice, expected)
			}
		})
	}
}

func TestCheckRerun(t *testing.T) {
	const flake, unknown = "Error: the mirror is throttling", "got 3 items, want 2"
	for _, test := range []struct {
		name, secondFailure string
		second              ci.Job
		isAllowed           bool
	}{
		{"two flakes", flake, redJob, true},
		{"a flake and an unknown", unknown, redJob, false},
		{"an unknown that is allowed to fail", unknown, ci.Job{AllowFailure: true}, true},
		{"lost results", flake, ci.Job{Problems: []ci.Problem{{File: "r2", Message: "expired", Lost: true}}}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			report := analyze.Classify(scanSources(t, synthetic.Source(redJob, newFailedJobFiles(testStart, flake, "")),
				synthetic.Source(test.second, newFailedJobFiles(testStart, test.secondFailure, ""))))
			if err := analyze.CheckRerun(report); (err == nil) != test.isAllowed {
				t.Errorf("got %v, expected a rerun: %t", err, test.isAllowed)
			}
		})
	}
}
