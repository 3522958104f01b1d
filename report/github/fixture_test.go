package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

// fixture is a PR on the fake GitHub, and a publisher that uses it.
type fixture struct {
	*ghfake.Hub
	t      *testing.T
	pull   *ghfake.Pull
	env    map[string]string
	stderr strings.Builder
	Publisher
}

func newFixture(t *testing.T) *fixture {
	w := &fixture{Hub: ghfake.New(t), t: t, env: map[string]string{}}
	w.pull = w.AddPull(ghfake.Pull{Fork: true})
	log := logrus.New()
	log.SetOutput(&w.stderr)
	w.Publisher = Publisher{
		Stderr: &w.stderr, Log: log, Sleep: func(context.Context, time.Duration) error { return nil },
		Getenv: func(name string) string { return cmp.Or(w.env[name], w.Hub.Getenv(name)) },
	}
	return w
}

// enterStep puts the publisher in a step of Actions, and returns a reader of the step's files.
func (w *fixture) enterStep() func(variable string) string {
	w.env["GITHUB_ACTIONS"] = "true"
	for _, variable := range []string{"GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"} {
		w.env[variable] = filepath.Join(w.t.TempDir(), "file")
	}
	return func(variable string) string {
		text, err := os.ReadFile(w.env[variable])
		if err != nil {
			w.t.Fatal(err)
		}
		return string(text)
	}
}

// serveViewer puts GraphQL, which lies outside the fake's API, in front of it.
func (w *fixture) serveViewer(login string) {
	rest, err := url.Parse(w.URL)
	if err != nil {
		w.t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(rest))
	mux.HandleFunc("POST /api/graphql", func(reply http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(reply, `{"data":{"viewer":{"login":%q}}}`, login)
	})
	front := httptest.NewServer(mux)
	w.t.Cleanup(front.Close)
	w.env["GITHUB_API_URL"] = front.URL + "/api/v3"
}

// newFailedJob returns a job whose one failure gets verdict, which is stored in its log.
func newFailedJob(name string, verdict ci.Verdict) ghfake.Job {
	return ghfake.Job{Name: name, Conclusion: "failure", Log: string(verdict)}
}

func (w *fixture) addRun(workflow string, jobs ...ghfake.Job) *ghfake.Run {
	run := w.AddRun(ghfake.Run{Workflow: workflow, Pull: w.pull})
	for _, job := range jobs {
		run.AddJob(job)
	}
	return run
}

func newClassifiedJob(facts ci.Job, verdict ci.Verdict) analyze.Job {
	job := analyze.Job{Job: facts, Verdict: verdict}
	if verdict != ci.Pass {
		job.Failures = []analyze.Failure{{Test: "test_" + facts.Name, Fingerprint: facts.Name, Headline: "it failed",
			Verdict: verdict, Reason: "Because.", Source: ci.Location{File: "e2e/" + facts.Name + ".py", Line: 7}}}
	}
	return job
}

func newReport(jobs ...analyze.Job) *analyze.Report {
	return new(analyze.Report).WithJobs(jobs)
}

// classifyRun returns the latest attempt as classify would give it.
func (w *fixture) classifyRun(run *ghfake.Run) []analyze.Job {
	var jobs []analyze.Job
	for _, job := range run.Jobs {
		if job.Attempt == run.Attempt() && job.Conclusion != "cancelled" {
			jobs = append(jobs, newClassifiedJob(ci.Job{
				System: ci.Actions, Repo: ghfake.Repo, PR: w.pull.Number, Commit: run.Commit, Workflow: run.Workflow, Event: ci.Trigger(run.Event), Run: fmt.Sprint(run.ID),
				Attempt: job.Attempt, Name: job.Name, ID: fmt.Sprint(job.ID), URL: job.URL(), Started: job.Started, Conclusion: ci.Conclusion(job.Conclusion),
			}, cmp.Or(ci.Verdict(job.Log), ci.Pass)))
		}
	}
	return jobs
}

func (w *fixture) publish(options Options, jobs ...analyze.Job) *analyze.Report {
	w.t.Helper()
	w.Options = options
	final, err := w.Publish(w.t.Context(), newReport(jobs...))
	if err != nil {
		w.t.Fatal(err)
	}
	return final
}

func (w *fixture) listBodies() []string {
	var bodies []string
	for _, c := range w.Comments(w.pull.Number) {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

// getOnlyComment returns the PR's one comment.
func (w *fixture) getOnlyComment() string {
	w.t.Helper()
	bodies := w.listBodies()
	if len(bodies) != 1 {
		w.t.Fatalf("%d comments: %q\n%s", len(bodies), bodies, &w.stderr)
	}
	return bodies[0]
}

// assertText checks that text has each part, and lacks each that starts with "!".
func assertText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if withoutSuffix, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, withoutSuffix) == lacks {
			t.Errorf("expected %q in:\n%s", part, text)
		}
	}
}
