package main

import (
	"encoding/json/v2"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

const rateLimitError = "pulling registry.example/shop/api:1: 429 toomanyrequests: too many pulls, slow down"

func newJobWithFailure(name, failure string) ghfake.Job {
	results := synthetic.JUnit(time.Time{}, synthetic.Case{Name: "test_" + name, Failure: failure})
	return ghfake.Job{Name: name, Conclusion: "failure", Uploads: []ghfake.Artifact{{Name: "results-" + name, Files: map[string]string{"junit.xml": results}}}}
}

// runClassifyAgainst classifies with JSON on stdout, which must hold nothing else.
func runClassifyAgainst(t *testing.T, hub *ghfake.Hub, args ...string) (verdict ci.Verdict, status int, stderr string) {
	t.Helper()
	var out, notices strings.Builder
	status = newApp(nil, &out, &notices, hub.Getenv, time.Now).run(t.Context(), append([]string{"classify", "--json", "-"}, args...))
	var rep analyze.Report
	if err := json.Unmarshal([]byte(out.String()), &rep); err != nil && status != exitError {
		t.Fatalf("%v in %s", err, &out)
	}
	return rep.Verdict, status, notices.String()
}

func TestPublishWaitConfirmsFlake(t *testing.T) {
	hub := ghfake.New(t)
	pull := hub.AddPull(ghfake.Pull{Fork: true})
	run := hub.AddRun(ghfake.Run{Pull: pull, Next: [][]ghfake.Job{{{Name: "cart"}}}})
	run.AddJob(newJobWithFailure("cart", rateLimitError))
	run.AddJob(ghfake.Job{Name: "lint"})
	verdict, status, stderr := runClassifyAgainst(t, hub, run.URL(), "--comment", "--rerun", "--wait")
	comments := hub.Comments(pull.Number)
	if verdict != ci.Pass || status != exitOK || len(comments) != 1 || !strings.Contains(comments[0].Body, "confirms the flake in `test_cart`") {
		t.Fatalf("%s, status %d, wrote %q\n%s", verdict, status, hub.Writes(), stderr)
	}
}

func TestPublishDoesNotRerunPartiallyClassifiedRun(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
	flaky := run.AddJob(newJobWithFailure("cart", rateLimitError))
	run.AddJob(newJobWithFailure("pay", "assert 3 == 4"))
	verdict, _, stderr := runClassifyAgainst(t, hub, flaky.URL(), "--rerun")
	if verdict != ci.Flake || len(hub.Reruns) > 0 || !strings.Contains(stderr, "pay did not pass") {
		t.Errorf("%s, wrote %q\n%s", verdict, hub.Writes(), stderr)
	}
}

func TestPublishErrorKeepsExitStatus(t *testing.T) {
	hub := ghfake.New(t)
	hub.ReadOnly = true
	run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
	run.AddJob(newJobWithFailure("pay", "assert 3 == 4"))
	if _, status, stderr := runClassifyAgainst(t, hub, run.URL(), "--comment"); status != exitUnknown || !strings.Contains(stderr, "pull-requests: write") {
		t.Errorf("status %d\n%s", status, stderr)
	}
}

func TestPublishRejectsFlagsWithoutEffect(t *testing.T) {
	for flag, missingFlag := range map[string]string{"--wait": "--rerun", "--labels": "--comment", "--dry-run": "--comment"} {
		t.Run(flag, func(t *testing.T) {
			if _, status, stderr := runClassifyAgainst(t, ghfake.New(t), t.TempDir(), flag); status != exitError || !strings.Contains(stderr, "add "+missingFlag) {
				t.Errorf("%s: status %d\n%s", flag, status, stderr)
			}
		})
	}
}
