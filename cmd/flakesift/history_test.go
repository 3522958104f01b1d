package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func TestHistoryScripts(t *testing.T) { testscript.Run(t, newScriptParams(t, "history")) }

const missingKey = "KeyError: currency is missing from the order"

func newCartJob(failure string) ghfake.Job {
	job := ghfake.Job{Name: "e2e"}
	if failure != "" {
		job.Conclusion, failure = "failure", "<failure>"+failure+"</failure>"
	}
	results := `<testsuite name="e2e"><testcase classname="shop" name="test_cart">` + failure + `</testcase></testsuite>`
	job.Uploads = []ghfake.Artifact{{Name: "results", Files: map[string]string{"junit.xml": results}}}
	return job
}

func addCartRun(hub *ghfake.Hub, hoursAgo int, pull *ghfake.Pull, failure string) *ghfake.Run {
	run := hub.AddRun(ghfake.Run{Pull: pull, Commit: fmt.Sprintf("%040d", hoursAgo), Started: time.Now().Add(-time.Duration(hoursAgo) * time.Hour)})
	run.AddJob(newCartJob(failure))
	return run
}

// runCommand runs a command against hub, and returns its output, which must contain expected.
func runCommand(t *testing.T, hub *ghfake.Hub, expected string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	status := newApp(nil, &stdout, &stderr, hub.Getenv, time.Now).run(t.Context(), args)
	if status == exitError || !strings.Contains(stdout.String(), expected) {
		t.Fatalf("%v: exit status %d, expected output with %q:\n%s%s", args, status, expected, &stdout, &stderr)
	}
	return stdout.String()
}

func TestIngest_BackfillsAWorkflow(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := ghfake.New(t)
	old := addCartRun(hub, 20*24, nil, missingKey)
	for hours := 20; hours > 10; hours-- {
		addCartRun(hub, hours, nil, "")
	}
	backfill := []string{"ingest", hub.RepoURL() + "/actions/workflows/e2e.yml", "--since", "14d"}

	runCommand(t, hub, "Stopped", append(backfill, "--max-requests", "15")...)
	if requestCount := hub.Count("", ""); requestCount > 15 {
		t.Fatalf("%d requests", requestCount)
	}
	hub.Fail(ghfake.Fault{Path: "/artifacts", Status: http.StatusForbidden, Message: "API rate limit exceeded", Header: http.Header{
		"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(time.Now().Add(time.Hour).Unix())}}})
	runCommand(t, hub, "Stopped", append(backfill, "--max-requests", "100")...)
	runCommand(t, hub, "Skipped", backfill...)
	if export := runCommand(t, hub, "", "history", "export"); strings.Count(export, `"passed":["test_cart"]`) != 10 || strings.Count(export, "\n") != 20 {
		t.Fatalf("expected 10 green jobs and their visits:\n%s", export)
	}

	old.RerunAt(time.Now().Add(-time.Hour), newCartJob(""))
	runCommand(t, hub, "Added 1 job ", backfill...)
	before := hub.Count("", "")
	runCommand(t, hub, "Skipped 11 runs", backfill...)
	if requestCount := hub.Count("", "") - before; requestCount != 2 {
		t.Fatalf("got %d requests, expected one to list the runs and one to list the merged PRs", requestCount)
	}
}

func TestRerunOnGitHub_CompareClassifyAndIngest(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := ghfake.New(t)
	run := addCartRun(hub, 5, nil, missingKey)
	run.AddJob(ghfake.Job{Name: "lint"})
	run.Rerun(newCartJob(""))
	runCommand(t, hub, "NO RERUN NEEDED: 1 failure was a flake", "compare", run.URL())
	runCommand(t, hub, `"basis": "rerun"`, "classify", run.URL()+"/attempts/1", "--json", "-")
	runCommand(t, hub, "Added 3 jobs", "ingest", run.URL())
}

func TestClassify_FetchesRecentBaseBranchRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := ghfake.New(t)
	for hours := 60; hours > 30; hours-- {
		addCartRun(hub, hours, nil, map[bool]string{true: missingKey}[hours%10 == 5])
	}
	runCommand(t, hub, "Added 30 jobs", "ingest", hub.RepoURL(), "--since", "14d", "--history", "last-night.db")
	for hours := 6; hours > 2; hours-- {
		addCartRun(hub, hours, nil, missingKey)
	}
	run := addCartRun(hub, 1, hub.AddPull(ghfake.Pull{}), missingKey)
	runCommand(t, hub, "BROKEN", "classify", run.URL())
	runCommand(t, hub, "BROKEN", "classify", run.URL(), "--history", "last-night.db")
}

func BenchmarkIngest(b *testing.B) {
	const runs, tests = 5000, 2000
	jobs := b.TempDir()
	var passes strings.Builder
	for i := range tests - 1 {
		fmt.Fprintf(&passes, "<testcase classname=\"tests.e2e.test_checkout\" name=\"test_order[case-%04d]\" time=\"1.5\"/>\n", i)
	}
	write := func(path, content string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	for n := range runs {
		job, failure := ci.Job{Repo: "acme/shop", Name: "e2e", Run: fmt.Sprint(n), Conclusion: ci.Success, Started: time.Unix(int64(n)*600+1.78e9, 0)}, ""
		if n%3 == 0 {
			job.Conclusion, failure = ci.Failure, fmt.Sprintf("<failure>%s %d</failure>", missingKey, n)
		}
		manifest, _ := json.Marshal(job)
		write(filepath.Join(jobs, job.Run, ci.ManifestName), string(manifest))
		write(filepath.Join(jobs, job.Run, "junit.xml"), `<testsuite name="e2e">`+passes.String()+`<testcase name="test_cart">`+failure+`</testcase></testsuite>`)
	}
	for b.Loop() {
		db := filepath.Join(b.TempDir(), "history.db")
		if newApp(nil, io.Discard, b.Output(), os.Getenv, time.Now).run(b.Context(), []string{"ingest", jobs, "--history", db}) != exitOK {
			b.FailNow()
		}
		if info, err := os.Stat(db); err == nil {
			b.ReportMetric(float64(info.Size())/1e6, "file-MB")
		}
	}
}
