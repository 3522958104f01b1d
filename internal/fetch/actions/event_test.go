package actions

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func newWorkflowFetcher(t *testing.T, hub *ghfake.Hub, event, payload string, more ...string) *Fetcher {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(payload), 0o644); err != nil {
		t.Fatal(err)
	}
	return newFetcher(t, hub, withEnv(append(more, "GITHUB_EVENT_NAME="+event, "GITHUB_EVENT_PATH="+path, "GITHUB_REPOSITORY=acme/shop",
		"GITHUB_RUN_ID=7", "GITHUB_RUN_ATTEMPT=1", "GITHUB_WORKFLOW=E2E", "GITHUB_JOB=e2e", "GITHUB_SHA=merged", "GITHUB_REF_NAME=main")...))
}

func TestGetEventSource(t *testing.T) {
	hub := ghfake.New(t)
	for _, test := range []struct{ event, payload, expected string }{
		{"workflow_run", `{"workflow_run": {"id": 41, "run_attempt": 2}}`, "/actions/runs/41/attempts/2"},
		{"check_run", `{"check_run": {"head_sha": "abc"}}`, "/commit/abc"},
		{"status", `{"sha": "abc", "name": "acme/shop"}`, "/commit/abc"},
		{"issue_comment", `{"issue": {"number": 12, "pull_request": {}}}`, "/pull/12"},
		{"pull_request", `{"pull_request": {"number": 12}}`, "/actions/runs/7"},
		{"issue_comment", `{"issue": {"number": 12}}`, "is an issue"},
		{"push", `{`, "GITHUB_EVENT_PATH"},
	} {
		t.Run(test.event, func(t *testing.T) {
			ref, err := GetEventSource(newWorkflowFetcher(t, hub, test.event, test.payload).options.Getenv)
			if ref != hub.RepoURL()+test.expected && (err == nil || !strings.Contains(err.Error(), test.expected)) {
				t.Errorf("%s: %q, %v", test.event, ref, err)
			}
		})
	}
	if _, err := GetEventSource(hub.Getenv); !errors.Is(err, ErrNoEvent) {
		t.Error(err)
	}
}

func TestGetCurrentJob(t *testing.T) {
	hub := ghfake.New(t)
	pull := hub.AddPull(ghfake.Pull{Number: 12, Files: []string{"cart.go"}})
	run := hub.AddRun(ghfake.Run{Pull: pull, Running: true})
	run.AddJob(fakeJob{Name: "e2e (graph)", Running: true})
	selfIndex := run.AddJob(fakeJob{Name: "e2e (raw)", Running: true, Conclusion: "failure"})
	f := newWorkflowFetcher(t, hub, "pull_request", `{"pull_request": {"number": 12, "user": {"login": "contributor"},
		"head": {"sha": "head", "repo": {"full_name": "contributor/shop"}}, "base": {"ref": "main", "sha": "tip", "repo": {"full_name": "acme/shop"}}}}`,
		fmt.Sprint("GITHUB_RUN_ID=", run.ID), "RUNNER_NAME=runner for e2e (raw)")
	expected := ci.Job{Repo: "acme/shop", Name: "e2e", Run: fmt.Sprint(run.ID), Attempt: 1, Commit: "head", Branch: "main", PR: 12,
		Author: "contributor", URL: run.URL(), System: ci.Actions, Workflow: "E2E", Event: ci.TriggerPullRequest, Fork: true}

	hub.Denied = []string{ghclient.ReadActions}
	actual, err := f.GetCurrentJob(t.Context())
	if assertEqual(t, actual, expected); err == nil {
		t.Error("the refusal is not reported")
	}

	hub.Denied, expected.DefaultBranch = nil, "main"
	expected.Name, expected.ID, expected.URL, expected.Started, expected.Conclusion, expected.Changed = selfIndex.Name, fmt.Sprint(selfIndex.ID), selfIndex.URL(), selfIndex.Started, ci.Failure, pull.Files
	expected.FailedSteps = []ci.Step{{Name: "Run make e2e", Number: 1, Started: selfIndex.Started, Finished: selfIndex.Started.Add(selfIndex.Duration)}}
	actual, err = f.GetCurrentJob(t.Context())
	if assertEqual(t, actual, expected); err != nil {
		t.Error(err)
	}
}

func TestGetCurrentJobOnWorkflowRunOfFork(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{Number: 12, Fork: true})})
	for conclusion, expected := range map[string]ci.Conclusion{"failure": ci.Failure, "success": ""} {
		t.Run(conclusion, func(t *testing.T) {
			payload := fmt.Sprintf(`{"workflow_run": {"id": %d, "run_attempt": 1, "conclusion": %q}}`, run.ID, conclusion)
			job, err := newWorkflowFetcher(t, hub, "workflow_run", payload).GetCurrentJob(t.Context())
			if err != nil || job.PR != 12 || job.Commit != run.Commit || job.Conclusion != expected {
				t.Errorf("%+v, %v", job, err)
			}
		})
	}
}
