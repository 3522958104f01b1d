package actions

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

const timeoutAnnotation = "The job has exceeded the maximum execution time of 30m0s"

// newAggregatorJob returns a job that starts after a job of the default duration has ended.
func newAggregatorJob(run *ghfake.Run, script string) fakeJob {
	return fakeJob{Name: "all green", Conclusion: "failure", Started: run.Started.Add(31 * time.Minute), Duration: 4 * time.Second,
		Steps: []ghfake.Step{{Name: "Run " + script, Conclusion: "failure"}}}
}

func TestFetchRunSelectsJobs(t *testing.T) {
	for name, test := range map[string]struct {
		build    func(*ghfake.Run)
		expected []string
	}{
		"carried over": {func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a", "results-a"))
			r.AddJob(newFailedJob("b", "results-b"))
			r.AddJob(fakeJob{Name: "c"})
			r.Rerun(fakeJob{Name: "a"})
		}, []string{"a/2 success:", "b/1 failure: job.log results-b.zip", "c/1 success:"}},
		"copies missing": {func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a"))
			r.AddJob(newFailedJob("b"))
			r.Rerun(fakeJob{Name: "a"})
			r.Jobs, r.Conclusion = append(r.Jobs[:2], r.Jobs[3]), "failure"
		}, []string{"a/2 success:", "b/1 failure: job.log"}},
		"same name twice": {func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a", "one"))
			r.AddJob(newFailedJob("a", "two"))
		}, []string{"a/1 failure: job.log one.zip", "a #2/1 failure: job.log two.zip"}},
		"fail-fast": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "cancelled", Annotations: []string{"The strategy configuration was canceled"}})
			r.AddJob(newFailedJob("b"))
			r.AddJob(fakeJob{Name: "deploy", Conclusion: "skipped"})
		}, []string{"b/1 failure: job.log +a"}},
		"only cancelled": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a"})
			r.AddJob(fakeJob{Name: "b", Conclusion: "cancelled"})
			r.AddJob(newAggregatorJob(r, "exit 1"))
		}, []string{"a/1 success:", "b/1 cancelled: +all green"}},
		"failed, then cancelled": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "cancelled", Steps: []ghfake.Step{{Name: "Test", Conclusion: "failure"}, {Name: "Gather", Conclusion: "cancelled"}}})
			r.AddJob(fakeJob{Name: "b", Conclusion: "cancelled", Steps: []ghfake.Step{{Name: "Test", Conclusion: "cancelled"}, {Name: "Gather", Conclusion: "failure"}}})
		}, []string{"a/1 failure: job.log +b"}},
		"timed out": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "late starter", Conclusion: "cancelled", Started: r.Started.Add(10 * time.Minute), Duration: 20*time.Minute + 9*time.Second})
			r.AddJob(fakeJob{Name: "slow", Conclusion: "cancelled", Annotations: []string{timeoutAnnotation}})
		}, []string{"slow/1 timed_out: job.log +late starter"}},
		"gathered": {func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a"))
			r.AddJob(newAggregatorJob(r, `if [ "failure" != "success" ]; then exit 1; fi`))
		}, []string{"a/1 failure: job.log +all green"}},
		"a later job with work of its own": {func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a"))
			r.AddJob(newAggregatorJob(r, "./hack/check-coverage.sh"))
		}, []string{"a/1 failure: job.log", "all green/1 failure: job.log"}},
		"an aggregator with no failed dependency": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a"})
			r.AddJob(newAggregatorJob(r, "exit 1"))
		}, []string{"a/1 success:", "all green/1 failure: job.log"}},
		"unfinished": {func(r *ghfake.Run) {
			r.Running = true
			r.AddJob(newFailedJob("a"))
			r.AddJob(fakeJob{Name: "b", Running: true})
		}, []string{"a/1 failure: job.log", "b/1 : !job.log"}},
		"invalid workflow": {func(r *ghfake.Run) { r.Conclusion = "startup_failure" }, []string{"E2E/1 failure: !.github/workflows/e2e.yml"}},
		"red run, green jobs": {func(r *ghfake.Run) {
			r.Conclusion = "failure"
			r.AddJob(fakeJob{Name: "a"})
		}, []string{"a/1 success:", "E2E/1 failure: !.github/workflows/e2e.yml"}},
		"cancelled before its last job began": {func(r *ghfake.Run) {
			r.Conclusion = "cancelled"
			r.AddJob(fakeJob{Name: "build"})
		}, []string{"build/1 success:", "E2E/1 cancelled: !.github/workflows/e2e.yml"}},
		"between two jobs": {func(r *ghfake.Run) {
			r.Running = true
			r.AddJob(fakeJob{Name: "build"})
		}, []string{"build/1 success:", "E2E/1 : !.github/workflows/e2e.yml"}},
		"runner lost": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "failure", NoLog: true, Annotations: []string{"The hosted runner lost communication with the server."}})
			r.AddJob(fakeJob{Name: "b", Conclusion: "failure", NoLog: true})
		}, []string{"a/1 failure: annotations.log ?job.log", "b/1 failure: !job.log"}},
		"no runner acquired the jobs": {func(r *ghfake.Run) {
			r.Conclusion = "failure"
			for _, name := range []string{"a", "b"} {
				r.AddJob(fakeJob{Name: name, Conclusion: "cancelled", Steps: []ghfake.Step{}, NoLog: true,
					Annotations: []string{"The job was not acquired by Runner of type hosted even after multiple attempts"}})
			}
		}, []string{"a/1 failure: annotations.log ?job.log", "b/1 failure: annotations.log ?job.log"}},
		"a background step was cancelled on purpose before a step failed": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "cancelled", Steps: []ghfake.Step{
				{Name: "Serve", Conclusion: "cancelled", Background: true}, {Name: "Probe"}, {Name: "Test", Conclusion: "failure"}, {Name: "Gather", Conclusion: "cancelled"},
			}})
		}, []string{"a/1 failure: job.log"}},
		"log expired": {func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "failure", LogExpired: true, Annotations: []string{"Process completed with exit code 1."}})
		}, []string{"a/1 failure: annotations.log !job.log"}},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{})
			test.build(run)
			assertEqual(t, formatFetched(mustFetch(t, newFetcher(t, hub), run.URL())), test.expected)
		})
	}
}

func TestAttemptAndJobURLs(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	first := run.AddJob(newFailedJob("a", "results"))
	run.AddJob(newFailedJob("b", "other"))
	gate := run.AddJob(newAggregatorJob(run, "exit 1"))
	run.Rerun(newFailedJob("a", "results"))
	carried := run.Jobs[3]
	f := newFetcher(t, hub)
	whole := []string{"a/1 failure: job.log results.zip +all green", "b/1 failure: job.log other.zip"}
	assertEqual(t, formatFetched(mustFetch(t, f, run.URL()+"/attempts/1")), whole)
	assertEqual(t, formatFetched(mustFetch(t, f, gate.URL())), whole)
	assertEqual(t, formatFetched(mustFetch(t, f, first.URL())), []string{"a/1 failure: job.log results.zip"})
	assertEqual(t, formatFetched(mustFetch(t, f, carried.URL())), []string{"b/1 failure: job.log other.zip"})

	if _, err := readFile(t, mustFetch(t, f, run.URL()).Sources[0], "artifacts/results.zip"); err != nil {
		t.Fatal(err)
	}
	if hub.Count("GET", fmt.Sprint("artifacts/", run.Artifacts[2].ID)) != 1 {
		t.Error("the latest attempt was not given its own artifact")
	}
}

func TestFetchRunExcludesTheCurrentJob(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{Running: true})
	run.AddJob(fakeJob{Name: "e2e"})
	run.AddJob(fakeJob{Name: "explain", Running: true})
	f := newFetcher(t, hub, withEnv(fmt.Sprint("GITHUB_RUN_ID=", run.ID), "RUNNER_NAME=runner for explain"))
	assertEqual(t, formatFetched(mustFetch(t, f, run.URL())), []string{"e2e/1 success:"})
}

func TestFetchRunFactsOfForkPR(t *testing.T) {
	hub := ghfake.New(t)
	pull := hub.AddPull(ghfake.Pull{Number: 12, Fork: true, Branch: "main", Target: "release-1", Files: []string{"cart/cart.go"}})
	run := hub.AddRun(ghfake.Run{Pull: pull, Actor: "maintainer"})
	j := run.AddJob(fakeJob{Name: "e2e", Conclusion: "failure", Steps: []ghfake.Step{
		{Name: "Run make e2e", Conclusion: "failure", Log: "one\ntwo"}, {Name: "Gather"}, {Name: "Scan", Conclusion: "failure"},
	}})
	at := func(minutes time.Duration) time.Time { return j.Started.Add(minutes * time.Minute) }
	assertEqual(t, mustFetch(t, newFetcher(t, hub), run.URL()).Sources[0].Job, ci.Job{
		Repo: "acme/shop", Name: "e2e", Run: fmt.Sprint(run.ID), Attempt: 1, Conclusion: ci.Failure, Commit: pull.Head, Branch: "release-1",
		PR: 12, Author: pull.Author, Started: at(0), Finished: at(30), URL: j.URL(), System: ci.Actions, Workflow: "E2E", Event: ci.TriggerPullRequest, DefaultBranch: "main", ID: fmt.Sprint(j.ID),
		Fork: true, Changed: pull.Files, Log: "job.log", FailedSteps: []ci.Step{
			{Name: "Run make e2e", Number: 1, Line: 1, Started: at(0), Finished: at(10)},
			{Name: "Scan", Number: 3, Line: 12, Started: at(20), Finished: at(30)},
		},
	})
}

func TestFetchRunCommitAndBranch(t *testing.T) {
	const parent = "71ab71ab71ab71ab71ab71ab71ab71ab71ab71ab"
	for name, test := range map[string]struct {
		run      func(*ghfake.Hub, *ghfake.Pull) ghfake.Run
		expected string
	}{
		"a PR that has moved on": {func(_ *ghfake.Hub, p *ghfake.Pull) ghfake.Run { return ghfake.Run{Pull: p, Commit: "old"} }, "old on main #12 "},
		"a push to a PR's branch": {func(_ *ghfake.Hub, p *ghfake.Pull) ghfake.Run {
			return ghfake.Run{Branch: p.Branch, Commit: "c"}
		}, "c on change-12 #0 "},
		"a merge queue": {func(*ghfake.Hub, *ghfake.Pull) ghfake.Run {
			return ghfake.Run{Event: "merge_group", Branch: "gh-readonly-queue/main/pr-12-" + parent, Commit: "group"}
		}, "group on main #12 " + parent},
		"started by a comment": {func(*ghfake.Hub, *ghfake.Pull) ghfake.Run { return ghfake.Run{Event: "issue_comment"} }, " on  #0 "},
		"a fork's main, with PRs unreadable": {func(h *ghfake.Hub, p *ghfake.Pull) ghfake.Run {
			h.Denied, p.Fork, p.Branch = []string{ghclient.ReadPulls}, true, "main"
			return ghfake.Run{Pull: p, Commit: "c"}
		}, "c on contributor:main #0 "},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(test.run(hub, hub.AddPull(ghfake.Pull{Number: 12})))
			run.AddJob(newFailedJob("e2e"))
			j := mustFetch(t, newFetcher(t, hub), run.URL()).Sources[0].Job
			assertEqual(t, fmt.Sprintf("%s on %s #%d %s", j.Commit, j.Branch, j.PR, j.Base), test.expected)
		})
	}
}

func TestFetchRunRequestCount(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
	for i := range 60 {
		run.AddJob(fakeJob{Name: fmt.Sprint("unit ", i), Uploads: []ghfake.Artifact{{Name: fmt.Sprint("coverage-", i)}}})
		run.AddJob(fakeJob{Name: fmt.Sprint("e2e ", i), Conclusion: "cancelled"})
	}
	run.AddJob(newFailedJob("scan", "results"))
	mustFetch(t, newFetcher(t, hub), run.URL())
	// The run, two pages of jobs, one cancellation, one log, the PR, its files, the workflows, the repository, the artifacts.
	assertEqual(t, hub.Count("", ""), 10)
}

func TestTimeoutAnnotationIsAppendedToLog(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	run.AddJob(fakeJob{Name: "slow", Conclusion: "cancelled", Log: "waiting", Annotations: []string{timeoutAnnotation}})
	s := mustFetch(t, newFetcher(t, hub), run.URL()).Sources[0]
	if log, err := readFile(t, s, "job.log"); !strings.Contains(log, "waiting\n") || !strings.HasSuffix(log, "Z ##[error]"+timeoutAnnotation+"\n") || len(s.Job.FailedSteps) != 1 {
		t.Errorf("%v, %v\n%s", err, s.Job.FailedSteps, log)
	}

	hub.Denied = []string{ghclient.ReadChecks}
	run.AddJob(newFailedJob("other"))
	assertEqual(t, formatFetched(mustFetch(t, newFetcher(t, hub), run.URL())), []string{"slow/1 cancelled: !annotations.log", "other/1 failure: job.log"})
}

func TestFetchErrors(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	run.AddJob(newFailedJob("a", "results"))
	for ref, expected := range map[string]string{run.URL() + "9": `"actions: read"`, hub.RepoURL() + "/pull/9": `"pull-requests: read"`, hub.RepoURL(): "ingest --since"} {
		t.Run(ref, func(t *testing.T) {
			if _, err := newFetcher(t, hub).Fetch(t.Context(), ref); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: %v", ref, err)
			}
		})
	}
	for requests := range 4 {
		f := newFetcher(t, hub, func(o *fetch.Options) { o.Budget = httpclient.NewBudget(requests) })
		if _, err := f.Fetch(t.Context(), run.URL()); !errors.Is(err, httpclient.ErrBudget) {
			t.Errorf("a budget of %d: %v", requests, err)
		}
	}
	hub.Fail(ghfake.Fault{Path: "logs", Status: http.StatusForbidden})
	hub.Fail(ghfake.Fault{Path: "artifacts", Status: http.StatusForbidden})
	assertEqual(t, formatFetched(mustFetch(t, newFetcher(t, hub), run.URL())), []string{"a/1 failure: !job.log !artifacts"})
}
