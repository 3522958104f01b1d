package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

var rerunOptions = Options{Rerun: true}

func TestFlakesAreRerunOnce(t *testing.T) {
	w := newFixture(t)
	run := w.addRun("E2E", newFailedJob("cart", ci.Flake), ghfake.Job{Name: "lint"}, ghfake.Job{Name: "sibling", Conclusion: "cancelled"}, newFailedJob("gate", ci.Unknown))
	jobs := w.classifyRun(run)[:2]
	jobs[0].Folded = []string{"gate"}
	w.Fail(ghfake.Fault{Method: http.MethodPost, Path: "rerun", Status: http.StatusBadGateway, Applied: true})
	for range 2 {
		w.publish(Options{Rerun: true, Comment: true}, jobs...)
		assertText(t, w.getOnlyComment(), "A rerun has been requested.")
	}
	if w.Count(http.MethodPost, "rerun") != 1 || w.Reruns[0] != fmt.Sprintf("runs/%d/rerun-failed-jobs", run.ID) {
		t.Errorf("wrote %q", w.Writes())
	}
}

func TestRerunIsDeclinedWithReason(t *testing.T) {
	type change func(w *fixture, run *ghfake.Run, job *analyze.Job)
	for reason, change := range map[string]change{
		"the verdict is unknown": func(_ *fixture, _ *ghfake.Run, job *analyze.Job) { *job = newClassifiedJob(job.Job, ci.Unknown) },
		"the verdict is broken":  func(_ *fixture, _ *ghfake.Run, job *analyze.Job) { *job = newClassifiedJob(job.Job, ci.Broken) },
		"missing from a.xml": func(_ *fixture, _ *ghfake.Run, job *analyze.Job) {
			job.Problems = []ci.Problem{{File: "a.xml", Lost: true}}
		},
		"pay did not pass":     func(_ *fixture, run *ghfake.Run, _ *analyze.Job) { run.AddJob(newFailedJob("pay", ci.Regression)) },
		"cart did not pass":    func(_ *fixture, run *ghfake.Run, _ *analyze.Job) { run.AddJob(newFailedJob("cart", ci.Regression)) },
		"not read in full":     func(_ *fixture, _ *ghfake.Run, job *analyze.Job) { job.ID = "" },
		"has not finished":     func(_ *fixture, run *ghfake.Run, _ *analyze.Job) { run.Running = true },
		"is cancelled":         func(_ *fixture, run *ghfake.Run, _ *analyze.Job) { run.Conclusion = "cancelled" },
		"already at attempt 2": func(_ *fixture, run *ghfake.Run, _ *analyze.Job) { run.Rerun(newFailedJob("cart", ci.Flake)) },
		"moved on":             func(w *fixture, _ *ghfake.Run, _ *analyze.Job) { w.pull.Head = strings.Repeat("e", 40) },
		"PR is closed":         func(w *fixture, _ *ghfake.Run, _ *analyze.Job) { w.pull.Closed = true },
		"no PR":                func(_ *fixture, _ *ghfake.Run, job *analyze.Job) { job.PR = 0 },
		"the limit is 1":       func(w *fixture, _ *ghfake.Run, _ *analyze.Job) { w.Config.MaxAttempts = 1 },
		"actions: write":       func(w *fixture, _ *ghfake.Run, _ *analyze.Job) { w.Denied = []string{"actions: write"} },
	} {
		t.Run(reason, func(t *testing.T) {
			w := newFixture(t)
			run := w.addRun("E2E", newFailedJob("cart", ci.Flake))
			job := w.classifyRun(run)[0]
			change(w, run, &job)
			if w.publish(rerunOptions, job); len(w.Reruns) > 0 {
				t.Error("it was rerun")
			}
			assertText(t, w.stderr.String(), "No rerun of E2E", reason)
		})
	}
}

func TestWaitClassifiesEachRerun(t *testing.T) {
	flake := []ghfake.Job{newFailedJob("cart", ci.Flake)}
	for index, c := range []struct {
		next    [][]ghfake.Job
		reruns  int
		verdict ci.Verdict
		says    string
	}{
		{[][]ghfake.Job{flake, {{Name: "cart"}}}, 2, ci.Pass, "confirms the flake"},
		{[][]ghfake.Job{{newFailedJob("cart", ci.Regression)}}, 1, ci.Regression, "will not fix"},
		{[][]ghfake.Job{flake, flake, flake}, 2, ci.Flake, "this was attempt 3, and the limit is 3"},
		{nil, 1, ci.Flake, "has not finished in 180 minutes"},
	} {
		t.Run(fmt.Sprint(index), func(t *testing.T) {
			w := newFixture(t)
			read := w.enterStep()
			run := w.addRun("E2E", flake...)
			run.Next, run.Polls = c.next, 3
			w.Again = func(_ context.Context, source string) (*analyze.Report, error) {
				if source != run.URL() {
					t.Errorf("classified %s", source)
				}
				return newReport(w.classifyRun(run)...), nil
			}
			final := w.publish(Options{Comment: true, Rerun: true, Wait: true}, w.classifyRun(run)...)
			if final.Verdict != c.verdict || len(w.Reruns) != c.reruns {
				t.Errorf("%s after %d reruns, expected %s after %d", final.Verdict, len(w.Reruns), c.verdict, c.reruns)
			}
			assertText(t, w.getOnlyComment()+w.stderr.String(), c.says)
			assertText(t, read("GITHUB_OUTPUT"), "verdict="+string(c.verdict), "rerun=true")
		})
	}
}

// addProwBuild makes a failed build the current status of its job.
func (w *fixture) addProwBuild(name string, build int, verdict ci.Verdict) analyze.Job {
	id := fmt.Sprintf("%s/%d", name, build)
	url := "https://prow.example/view/gs/results/pr-logs/pull/acme_shop/1/" + id
	w.Statuses = append(w.Statuses, ghfake.Status{Commit: w.pull.Head, Context: "ci/prow/" + name, State: "failure", TargetURL: url})
	return newClassifiedJob(ci.Job{System: ci.Prow, Repo: ghfake.Repo, PR: w.pull.Number, Commit: w.pull.Head, Name: name, Run: id, Attempt: 1, URL: url}, verdict)
}

func TestProwRerunIsRequestedOncePerBuild(t *testing.T) {
	w := newFixture(t)
	for build := range 4 {
		jobs := []analyze.Job{w.addProwBuild("e2e", build, ci.Flake), w.addProwBuild("upgrade", build, ci.Flake)}
		w.publish(rerunOptions, jobs...)
		w.publish(rerunOptions, jobs...)
	}
	if bodies := w.listBodies(); len(bodies) != 2 || !strings.HasPrefix(bodies[1], "/retest\n") {
		t.Errorf("got %q", bodies)
	}
	assertText(t, w.stderr.String(), "this was attempt 3")
}

func TestRetestNeverRerunsAnotherJobsFailure(t *testing.T) {
	w := newFixture(t)
	old, flake, broken := w.addProwBuild("e2e", 1, ci.Flake), w.addProwBuild("e2e", 2, ci.Flake), w.addProwBuild("unit", 3, ci.Regression)
	w.publish(rerunOptions, flake)
	w.publish(rerunOptions, flake, broken)
	w.Statuses[1].State, w.Statuses[2].State = "pending", "success"
	w.publish(rerunOptions, old)
	assertText(t, w.stderr.String(), "ci/prow/unit, which was not classified", "unit, whose verdict is regression", "no longer shows")

	w.Config.RerunCommands = map[ci.System]string{ci.Prow: "/test {workflow}"}
	w.publish(rerunOptions, flake, broken)
	assertText(t, w.getOnlyComment(), "/test e2e\n")
}

func TestKonfluxRerunCommandIsSeparateComment(t *testing.T) {
	for command, expected := range map[string]string{"": "/retest", "/group-test": "/group-test"} {
		t.Run(command, func(t *testing.T) {
			w := newFixture(t)
			w.Config.RerunCommands = map[ci.System]string{ci.Konflux: command}
			w.AddCheckRun(ghfake.CheckRun{Name: "Konflux / group", Commit: w.pull.Head, App: "konflux", Conclusion: "failure", DetailsURL: "https://konflux.example/pipelinerun/group-x7k2p"})
			job := newClassifiedJob(ci.Job{System: ci.Konflux, Repo: ghfake.Repo, PR: w.pull.Number, Commit: w.pull.Head, Name: "raw", Workflow: "group", Run: "group-x7k2p"}, ci.Flake)
			w.publish(commentOptions, job)
			assertText(t, w.getOnlyComment(), "comment `"+expected+"`", "!\n/")
			w.publish(Options{Comment: true, Rerun: true}, job)
			if bodies := w.listBodies(); len(bodies) != 2 || !strings.HasPrefix(bodies[1], expected+"\n") {
				t.Errorf("got %q\n%s", bodies, &w.stderr)
			}
		})
	}
}
