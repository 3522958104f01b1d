package github

import (
	"os"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/report/markdown"
)

func TestStepOutputNeedsNoRequest(t *testing.T) {
	w := newFixture(t)
	read := w.enterStep()
	jobs := w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake), newFailedJob("pay", ci.Regression)))
	jobs[1].Failures[0].Test, jobs[1].Failures[0].Headline = "test_pay[a,b]", "100%\n::add-mask::x"
	w.publish(Options{}, jobs...)
	assertText(t, read("GITHUB_STEP_SUMMARY"), "test_cart", "test_pay")
	assertText(t, read("GITHUB_OUTPUT"), "verdict=regression\n", "failures=2\nregressions=1\nunknown=0\nbroken=0\nflakes=1\nrerun=false\n")
	expected := "::error file=e2e/pay.py,line=7,title=regression%3A test_pay[a%2Cb]::100%25 ::add-mask::x%0ABecause.\n" +
		"::warning file=e2e/cart.py,line=7,title=flake%3A test_cart::it failed%0ABecause.\n"
	if w.stderr.String() != expected || len(w.Requests()) > 0 {
		t.Errorf("%d requests, and:\n%s", len(w.Requests()), &w.stderr)
	}
}

func TestReadOnlyTokenSummaryNamesPermissions(t *testing.T) {
	w := newFixture(t)
	read := w.enterStep()
	w.ReadOnly = true
	w.publish(Options{Comment: true, Rerun: true, CheckRun: true}, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
	for _, text := range []string{read("GITHUB_STEP_SUMMARY"), w.stderr.String()} {
		assertText(t, text, "test_cart", "pull-requests: write", "actions: write", "checks: write")
	}
}

func TestOutputsFailIndependently(t *testing.T) {
	w := newFixture(t)
	w.env["GITHUB_STEP_SUMMARY"], w.Denied = t.TempDir(), []string{"actions: write"}
	w.publish(Options{Comment: true, Rerun: true, CheckRun: true}, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
	assertText(t, w.getOnlyComment(), "gh run rerun", "!has been requested")
	assertText(t, w.stderr.String(), "job summary was not written")
	if len(w.CheckRuns) != 1 {
		t.Errorf("%d check runs", len(w.CheckRuns))
	}
}

func TestSummaryFitsRemainingSpace(t *testing.T) {
	w := newFixture(t)
	read := w.enterStep()
	if err := os.WriteFile(w.env["GITHUB_STEP_SUMMARY"], []byte(strings.Repeat("x", markdown.SummaryLimit-2000)), 0o644); err != nil {
		t.Fatal(err)
	}
	job := newClassifiedJob(ci.Job{Name: "cart"}, ci.Unknown)
	job.Failures[0].Message = strings.Repeat(strings.Repeat("y", 200)+"\n", 20)
	w.publish(Options{}, job)
	if actual := read("GITHUB_STEP_SUMMARY"); len(actual) > markdown.SummaryLimit || !strings.Contains(actual, "test_cart") {
		t.Errorf("%d bytes, ending in %q", len(actual), strings.TrimLeft(actual, "x"))
	}
}

func TestCheckRunIsCreatedOncePerResult(t *testing.T) {
	w := newFixture(t)
	run := w.addRun("E2E", newFailedJob("cart", ci.Flake))
	first := w.classifyRun(run)
	w.publish(Options{CheckRun: true}, first...)
	run.Rerun(newFailedJob("cart", ci.Unknown))
	for _, jobs := range [][]analyze.Job{first, w.classifyRun(run), w.classifyRun(run), first} {
		w.publish(Options{CheckRun: true}, jobs...)
	}
	if len(w.CheckRuns) != 2 {
		t.Fatalf("%d check runs\n%s", len(w.CheckRuns), &w.stderr)
	}
	for i, expected := range []string{"neutral", "failure"} {
		if c := w.CheckRuns[i]; c.Conclusion != expected || c.Name != "flakesift / E2E" || c.Commit != w.pull.Head || len(c.Annotations) != 1 {
			t.Errorf("got %+v, expected it %s", c, expected)
		}
	}
}

func TestCheckRunConclusion(t *testing.T) {
	for name, test := range map[string]struct {
		verdict         ci.Verdict
		flakeConclusion string
		isLost          bool
		expected        string
	}{
		"flake, by default":       {ci.Flake, "", false, "neutral"},
		"flake as success":        {ci.Flake, "success", false, "success"},
		"flake as failure":        {ci.Flake, "failure", false, "failure"},
		"flake with lost results": {ci.Flake, "success", true, "failure"},
		"unknown":                 {ci.Unknown, "success", false, "failure"},
		"broken":                  {ci.Broken, "success", false, "failure"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			w.Config.FlakeConclusion = test.flakeConclusion
			jobs := w.classifyRun(w.addRun("E2E", newFailedJob("cart", test.verdict)))
			jobs[0].Problems = []ci.Problem{{File: "junit.xml", Lost: test.isLost}}
			if w.publish(Options{CheckRun: true}, jobs...); w.CheckRuns[0].Conclusion != test.expected {
				t.Errorf("the conclusion is %s, expected %s", w.CheckRuns[0].Conclusion, test.expected)
			}
		})
	}
}

func TestRepositoryPath(t *testing.T) {
	for source, expected := range map[string]string{
		"./e2e/test_cart.py":                             "e2e/test_cart.py",
		"cart_test.go":                                   "test/e2e/cart_test.go",
		"/home/runner/work/shop/shop/e2e/a.go":           "e2e/a.go",
		`D:\a\shop\shop\e2e\a.go`:                        "e2e/a.go",
		"/home/prow/go/src/git.example/acme/shop/e2e.go": "e2e.go",
		"/usr/lib/python3/ssl.py":                        "",
		"../outside.py":                                  "",
		"":                                               "",
	} {
		t.Run(source, func(t *testing.T) {
			f := analyze.Failure{Class: "git.example/acme/shop/test/e2e", Source: ci.Location{File: source}}
			if actual := getRepositoryPath(&analyze.Job{Repo: ghfake.Repo}, &f); actual != expected {
				t.Errorf("%q: got %q, expected %q", source, actual, expected)
			}
		})
	}
}
