//go:build integration

package action

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/workflows"
)

func renderPlan(t *testing.T, plan workflows.Plan) []workflows.File {
	t.Helper()
	files, err := plan.RenderFiles()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWorkflowsPassActionlint(t *testing.T) {
	root := t.TempDir()
	files := map[string]string{}
	for _, name := range []string{"in-job.yml", "gate-in-job.yml", "gate-check.yml", "collect.yml"} {
		files[name] = readTemplate(t, name)
	}
	for _, file := range renderPlan(t, workflows.Plan{Watched: []workflows.Workflow{{Name: `C++ [e2e] & "more"`, File: "a b.yml"}}, External: true, Rerun: true, Ref: "main"}) {
		files["rerun-"+file.Name] = file.Text
	}
	own, err := os.ReadDir(filepath.Join(repoRoot, workflows.Dir))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range own {
		files[entry.Name()] = readFile(t, filepath.Join(repoRoot, workflows.Dir, entry.Name()))
	}
	// As a local action, its inputs and outputs are checked too.
	for name, text := range files {
		writeFile(t, filepath.Join(root, workflows.Dir, name), strings.ReplaceAll(text, "flakesift/flakesift@main", "./"))
	}
	writeFile(t, filepath.Join(root, "action.yml"), readFile(t, filepath.Join(repoRoot, "action.yml")))
	writeFile(t, filepath.Join(root, ".git", "HEAD"), "")
	lint := exec.CommandContext(t.Context(), getProgramPath(t, "FLAKESIFT_TEST_ACTIONLINT"), "-verbose")
	lint.Dir = root
	out, err := lint.CombinedOutput()
	if err != nil || !strings.Contains(string(out), fmt.Sprintf("Found 0 errors in %d files", len(files))) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestActWorkflowRun(t *testing.T) {
	r := newRunner(t)
	pull, run := addPullRun(r.hub, ledgerError)
	result := r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "failure"))
	result.assert(t, true, "flake")
	red := joinBotComments(r.hub, pull)
	assertContains(t, red, "test_checkout", "A known outage")
	for _, name := range []string{"json", "junit", "markdown", "html", "comment-url", "summary"} {
		if result.outputs[name] == "" {
			t.Errorf("the output %s is empty", name)
		}
	}
	if result.outputs["flakes"] != "1" || result.outputs["rerun"] != "false" || len(r.hub.Reruns)+len(r.listStored("cache"))+len(r.listStored("artifact")) > 0 {
		t.Errorf("outputs %v, reruns %v, saved %v", result.outputs, r.hub.Reruns, r.listStored(""))
	}

	run.Rerun(newE2EJob(""))
	r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "success")).assert(t, true, "passed")
	if now := joinBotComments(r.hub, pull); now == red || now == "" {
		t.Error("the green rerun did not update the comment")
	}
}

func TestActPassedRunInstallsNothing(t *testing.T) {
	r := newRunner(t)
	_, run := addPullRun(r.hub, "")
	r.with["binary"] = "a-missing-program"
	r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "success")).assert(t, true, "passed")
}

func TestActBuildsOnceAndIgnoresGOFLAGS(t *testing.T) {
	r := newRunner(t)
	_, run := addPullRun(r.hub, statusError)
	r.with, r.goFlags = map[string]string{}, "-mod=vendor"
	for _, expectedToBuild := range []bool{true, false} {
		result := r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "failure"))
		if result.assert(t, true, "unknown"); strings.Contains(result.log, "Run Main Build flakesift") != expectedToBuild {
			t.Errorf("expected the build step to run: %t", expectedToBuild)
		}
	}
}

func TestActSetupMode(t *testing.T) {
	r := newRunner(t)
	workflow := strings.Replace(readTemplate(t, "collect.yml"), "flakesift collect --out artifacts -- make e2e", "flakesift collect --help >artifacts", 1)
	r.run(workflow, "pull_request", "{}").assert(t, true, "")
	assertContains(t, readFile(t, r.store, "artifact-e2e-results"), "--out")
}

func TestActRerun(t *testing.T) {
	r := newRunner(t)
	_, run := addPullRun(r.hub, ledgerError)
	run.Next = [][]ghfake.Job{{newE2EJob("")}}
	workflow := renderPlan(t, workflows.Plan{Watched: []workflows.Workflow{{Name: "E2E"}}, Rerun: true, Ref: "main"})[0].Text
	result := r.run(workflow, "workflow_run", newWorkflowRunEvent(run, "failure"))
	result.assert(t, true, "passed")
	if result.outputs["rerun"] != "true" || len(r.hub.Reruns) != 1 {
		t.Errorf("outputs %v, reruns %v", result.outputs, r.hub.Reruns)
	}
}

// runInJob runs a workflow whose "make e2e" fails and leaves results, in a checkout
// whose own rules, configuration and history must be ignored.
func (r *runner) runInJob(templateName, results string) (*ghfake.Pull, runResult) {
	r.hub.AddFile(".flakesift/rules/ledger.yaml", newFlakeRule("sandbox ledger"))
	pull := r.hub.AddPull(ghfake.Pull{})
	run := r.hub.AddRun(ghfake.Run{Pull: pull, Running: true})
	run.AddJob(ghfake.Job{Name: "e2e (raw)", Running: true})
	r.env = map[string]string{"GITHUB_RUN_ID": fmt.Sprint(run.ID), "RUNNER_NAME": "runner for e2e (raw)"}
	for name, text := range map[string]string{
		"Makefile": "e2e:\n\texit 1\n", "artifacts/junit.xml": results,
		".flakesift/rules/mine.yaml": newFlakeRule("200 == 403"), ".flakesift/config.yaml": "not: valid", ".flakesift/history.db": "not valid",
	} {
		writeFile(r.t, filepath.Join(r.workspace, name), text)
	}
	repo := `"repo": {"full_name": "acme/shop"}`
	payload := fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q, %s}, "base": {"ref": "main", %[3]s}}}`, pull.Number, pull.Head, repo)
	return pull, r.run(readTemplate(r.t, templateName), "pull_request", payload)
}

func TestActInJobStep(t *testing.T) {
	r := newRunner(t)
	pull, result := r.runInJob("in-job.yml", newJUnit(ledgerError))
	result.assert(t, false, "flake") // the job still fails
	assertContains(t, joinBotComments(r.hub, pull), "test_checkout", "e2e (raw)")
}

func TestActGateByExitStatus(t *testing.T) {
	for name, test := range map[string]struct {
		results, expectedVerdict string
	}{
		"a flake":              {newJUnit(ledgerError), "flake"},
		"another failure":      {newJUnit(statusError), "unknown"},
		"only passing results": {newJUnit(""), "unknown"},
		"truncated results":    {strings.Split(newJUnit(ledgerError), "test_browse")[0], "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			_, result := newRunner(t).runInJob("gate-in-job.yml", test.results)
			result.assert(t, test.expectedVerdict == "flake", test.expectedVerdict)
		})
	}
}

func TestActGateByRequiredCheck(t *testing.T) {
	r := newRunner(t)
	r.hub.AddFile(".flakesift/config.yaml", "publish: {flake_conclusion: success}")
	for index, test := range []struct {
		failure, runConclusion, expectedVerdict, expectedConclusion string
		isLost                                                      bool
	}{
		{"", "success", "passed", "success", false},
		{ledgerError, "failure", "flake", "success", false},
		{ledgerError, "failure", "unknown", "failure", true},
	} {
		pull, run := addPullRun(r.hub, test.failure)
		run.Artifacts[0].Expired = test.isLost
		r.run(readTemplate(t, "gate-check.yml"), "workflow_run", newWorkflowRunEvent(run, test.runConclusion)).assert(t, true, test.expectedVerdict)
		if check := r.hub.CheckRuns[index]; check.Name != "flakesift / E2E" || check.Commit != pull.Head || check.Conclusion != test.expectedConclusion {
			t.Errorf("%s: the check run %q is %s, expected %s", test.expectedVerdict, check.Name, check.Conclusion, test.expectedConclusion)
		}
	}
}

func TestActWorkflowDispatch(t *testing.T) {
	r := newRunner(t)
	pull, run := addPullRun(r.hub, statusError)
	dispatch := func(url, mode string) runResult {
		return r.run(readTemplate(t, "flakesift-manual.yml"), "workflow_dispatch", fmt.Sprintf(`{"inputs": {"url": %q, "mode": %q}}`, url, mode))
	}
	dispatch(run.URL(), "classify").assert(t, true, "unknown")
	assertContains(t, joinBotComments(r.hub, pull), "test_checkout")

	run.Rerun(newE2EJob(""))
	dispatch(run.URL(), "compare").assert(t, true, "")
	assertContains(t, readFile(t, filepath.Join(r.store, "report.md")), "test_checkout", "flake")

	dispatch(`"; touch "$STANDIN_STORE/shell"; $(touch "$STANDIN_STORE/shell") "`, "classify").assert(t, false, "")
	if len(r.listStored("shell")) > 0 {
		t.Error("an input was run as a command")
	}
}

func TestActMarkCommand(t *testing.T) {
	r := newRunner(t)
	pull, _ := addPullRun(r.hub, statusError)
	r.hub.Roles["maintainer"] = "maintain"
	comment := func(login, body string) runResult {
		return r.run(readTemplate(t, "flakesift-manual.yml"), "issue_comment", addCommentEvent(r.hub, pull, login, body))
	}
	const markCommand = "/flakesift mark flake test_checkout the auth cache is slow"
	if comment(pull.Author, markCommand).assert(t, true, ""); len(r.hub.Writes()) > 0 {
		t.Errorf("a user without write access caused %v", r.hub.Writes())
	}
	comment(pull.Author, "/flakesift help").assert(t, true, "")
	comment("maintainer", markCommand).assert(t, true, "flake")
	assertContains(t, joinBotComments(r.hub, pull), "mark flake TEST", "marked by maintainer")

	// The mark applies to another PR, with no cache and no artifact.
	r.store = t.TempDir()
	_, run := addPullRun(r.hub, statusError)
	r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "failure")).assert(t, true, "flake")
}

func TestActCheckRunAndStatus(t *testing.T) {
	r := newRunner(t)
	pull := r.hub.AddPull(ghfake.Pull{Fork: true})
	check := r.hub.AddCheckRun(ghfake.CheckRun{Commit: pull.Head, App: "red-hat-konflux", Name: "Red Hat Konflux / group-test",
		Conclusion: "failure", Summary: "Error: the task provision-cluster failed"})
	payload := fmt.Sprintf(`{"action": "completed", "check_run": {"name": %q, "head_sha": %q}}`, check.Name, pull.Head)
	r.run(readTemplate(t, "flakesift-external.yml"), "check_run", payload).assert(t, true, "unknown")
	assertContains(t, joinBotComments(r.hub, pull), "provision-cluster")

	// The build's bucket is not among the configured hosts, so it is not contacted.
	const build = "https://prow.example/view/gs/results/pr-logs/pull/acme_shop/2/pull-e2e/1900"
	pull = r.hub.AddPull(ghfake.Pull{Fork: true})
	r.hub.Statuses = []ghfake.Status{{Commit: pull.Head, Context: "ci/prow/e2e", State: "failure", TargetURL: build}}
	r.env["STORAGE_EMULATOR_HOST"] = r.hub.URL
	payload = fmt.Sprintf(`{"sha": %q, "state": "failure", "target_url": %q}`, pull.Head, build)
	r.run(readTemplate(t, "flakesift-external.yml"), "status", payload).assert(t, true, "unknown")
	assertContains(t, joinBotComments(r.hub, pull), "fetch.hosts")
}

func TestActNightly(t *testing.T) {
	r := newRunner(t)
	// The failure is intermittent on the default branch, which only history can tell.
	for i := range 30 {
		failure := map[bool]string{true: statusError}[i%10 == 3]
		r.hub.AddRun(ghfake.Run{Started: time.Now().Add(time.Duration(i-100) * time.Hour)}).AddJob(newE2EJob(failure))
	}
	runNightly := func(id string) (downloads int) {
		before := r.hub.Count("GET", "/zip")
		r.env["GITHUB_RUN_ID"] = id
		r.run(readTemplate(t, "flakesift-nightly.yml"), "schedule", "{}").assert(t, true, "")
		return r.hub.Count("GET", "/zip") - before
	}
	if downloads := runNightly("1"); downloads != 30 || len(r.hub.Issues) != 1 {
		t.Fatalf("the first night: %d downloads, %d issues", downloads, len(r.hub.Issues))
	}
	assertContains(t, r.hub.Issues[0].Body, "test_checkout")
	assertContains(t, readFile(t, filepath.Join(r.store, "artifact-flakesift-report")), "<html", "test_checkout")
	if downloads := runNightly("2"); downloads != 0 || len(r.hub.Issues) != 1 || len(r.listStored("cache")) != 2 {
		t.Errorf("the second night: %d downloads, %d issues, saved %v", downloads, len(r.hub.Issues), r.listStored("cache"))
	}

	// With the cache evicted, the artifact of the scheduled run serves, and is only read.
	r.hub.AddRun(ghfake.Run{Workflow: "flakesift nightly", Event: "schedule"}).AddArtifact(ghfake.Artifact{
		Name: "flakesift-history", Files: map[string]string{"history.db": readFile(t, filepath.Join(r.store, "artifact-flakesift-history"))},
	})
	r.store = t.TempDir()
	_, run := addPullRun(r.hub, statusError)
	r.run(readTemplate(t, "flakesift.yml"), "workflow_run", newWorkflowRunEvent(run, "failure")).assert(t, true, "flake")
	if saved := append(r.listStored("cache"), r.listStored("artifact")...); len(saved) > 0 {
		t.Errorf("classifying saved %v", saved)
	}
}
