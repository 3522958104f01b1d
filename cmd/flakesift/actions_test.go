package main

import (
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// TestClassifyRerun follows GitHub's quirks from the fetcher to the verdict and the rerun.
func TestClassifyRerun(t *testing.T) {
	results := func(failure string) ghfake.Artifact {
		return ghfake.Artifact{Name: "results", Files: map[string]string{
			"junit.xml": synthetic.JUnit(time.Time{}, synthetic.Case{Name: "test_pull", Failure: failure}),
		}}
	}
	flaky := func(name string) ghfake.Job {
		return ghfake.Job{Name: name, Conclusion: "failure", Uploads: []ghfake.Artifact{
			results("pulling registry.example/tools: toomanyrequests: You have reached your pull rate limit"),
		}}
	}
	gate := func(run *ghfake.Run, script string) ghfake.Job {
		return ghfake.Job{Name: "gate", Conclusion: "failure", Started: run.Started.Add(time.Hour), Duration: time.Second,
			Steps: []ghfake.Step{{Name: "Run " + script, Conclusion: "failure"}}}
	}
	for name, test := range map[string]struct {
		addJobs func(*ghfake.Run)
		rerun   bool
	}{
		"a cancelled sibling and an aggregator": {func(r *ghfake.Run) {
			r.AddJob(ghfake.Job{Name: "sibling", Conclusion: "cancelled"})
			r.AddJob(gate(r, "exit 1"))
		}, true},
		"a lost runner": {func(r *ghfake.Run) {
			r.AddJob(ghfake.Job{Name: "lost", Conclusion: "failure", NoLog: true, Annotations: []string{"The hosted runner lost communication with the server."}})
		}, true},
		"an unattributed artifact that passed": {func(r *ghfake.Run) {
			r.AddJob(flaky("other"))
			r.AddArtifact(results(""))
		}, true},
		"an unattributed artifact that failed": {func(r *ghfake.Run) {
			r.AddJob(flaky("other"))
			r.AddArtifact(results("assert 200 == 403"))
		}, false},
		"a gate that checks something": {func(r *ghfake.Run) { r.AddJob(gate(r, "make verify")) }, false},
		"a timeout": {func(r *ghfake.Run) {
			r.AddJob(ghfake.Job{Name: "slow", Conclusion: "cancelled", Annotations: []string{"The job has exceeded the maximum execution time of 30m0s"}})
		}, false},
		"a failure carried over": {func(r *ghfake.Run) {
			r.AddJob(ghfake.Job{Name: "unit", Conclusion: "failure", Uploads: []ghfake.Artifact{results("assert 200 == 403")}})
			r.Rerun(ghfake.Job{Name: "e2e"})
		}, false},
		"a small artifact named like an image that failed": {func(r *ghfake.Run) {
			artifact := results("assert 200 == 403")
			artifact.Name = "e2e-image"
			r.AddArtifact(artifact)
		}, false},
		"an altered artifact": {func(r *ghfake.Run) { r.Artifacts[0].Digest = "sha256:00" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
			run.AddJob(flaky("e2e"))
			test.addJobs(run)
			var stdout, stderr strings.Builder
			status := newApp(nil, &stdout, &stderr, hub.Getenv, time.Now).run(t.Context(), []string{"classify", run.URL(), "--rerun"})
			if status == exitError || (status == exitOK) != test.rerun || (len(hub.Reruns) == 1) != test.rerun {
				t.Errorf("status %d, reruns %v\n%s%s", status, hub.Reruns, &stdout, &stderr)
			}
		})
	}
}
