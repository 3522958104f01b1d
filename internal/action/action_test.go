package action

import (
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func TestManifest(t *testing.T) {
	m, page := readManifest(t), readFile(t, repoRoot, "docs/action.md")
	for _, name := range slices.Concat(slices.Collect(maps.Keys(m.Inputs)), slices.Collect(maps.Keys(m.Outputs))) {
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + name + "`").MatchString(page) {
			t.Errorf("docs/action.md has no row for %s", name)
		}
	}
	for _, step := range m.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("a script contains an expression, expected only environment variables: %s", step.Run)
		}
		if step.Uses != "" && !regexp.MustCompile(`@[0-9a-f]{40}$`).MatchString(step.Uses) {
			t.Errorf("%s is not pinned to a commit", step.Uses)
		}
	}
}

func TestDocsShowTheTemplates(t *testing.T) {
	entries, err := os.ReadDir(filepath.Join(repoRoot, "internal/workflows/templates"))
	if err != nil {
		t.Fatal(err)
	}
	pages, templates := readFile(t, repoRoot, "docs/setup-github.md")+readFile(t, repoRoot, "docs/gate.md"), ""
	for _, entry := range entries {
		templates += readTemplate(t, entry.Name())
		if !strings.Contains(pages, "```yaml\n"+readTemplate(t, entry.Name())+"```") && !strings.Contains(pages, "/templates/"+entry.Name()+")") {
			t.Errorf("neither setup-github.md nor gate.md shows or links to %s", entry.Name())
		}
	}
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(t, repoRoot, "README.md"), -1) {
		if strings.Contains(match[1], "runs-on") && !strings.Contains(templates, match[1]) {
			t.Errorf("the README's workflow is not one of the templates:\n%s", match[1])
		}
	}
}

func TestRunRejectsInvalidInputs(t *testing.T) {
	for expected, env := range map[string]map[string]string{
		`the input rerun is "yes"`:                {"INPUT_RERUN": "yes"},
		`the input mode is "weekly"`:              {"INPUT_MODE": "weekly"},
		`the input fail-on is "flaky"`:            {"INPUT_FAIL_ON": "flaky"},
		`the input conclusion is "red"`:           {"INPUT_CONCLUSION": "red"},
		`the input keep is "3m"`:                  {"INPUT_MODE": "nightly", "INPUT_KEEP": "3m"},
		`the input max-requests is "-1"`:          {"INPUT_MODE": "nightly", "INPUT_MAX_REQUESTS": "-1"},
		`the input history is none`:               {"INPUT_MODE": "nightly", "INPUT_HISTORY": "none"},
		`the input rules, on the default branch:`: {"INPUT_RULES": "ci/rules"},
	} {
		t.Run(expected, func(t *testing.T) {
			f := newFixture(t)
			maps.Copy(f.env, env)
			if err := f.run("push", "{}"); err == nil || !strings.HasPrefix(err.Error(), expected) {
				t.Errorf("error is %v", err)
			}
		})
	}
}

func TestRunPublishesAsTheInputsSay(t *testing.T) {
	for name, test := range map[string]struct {
		env                map[string]string
		expectedWriteCount int
	}{
		"defaults":          {nil, 1},
		"no comment":        {map[string]string{"INPUT_COMMENT": "False", "INPUT_DRY_RUN": "true"}, 0},
		"rerun and check":   {map[string]string{"INPUT_RERUN": "true", "INPUT_CHECK_RUN": "true"}, 3},
		"the same, dry run": {map[string]string{"INPUT_RERUN": "true", "INPUT_CHECK_RUN": "true", "INPUT_DRY_RUN": "true"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			maps.Copy(f.env, test.env)
			_, run := addPullRun(f.hub, ledgerError)
			f.assertVerdict("workflow_run", newWorkflowRunEvent(run, "failure"), "flake")
			if writes := f.hub.Writes(); len(writes) != test.expectedWriteCount {
				t.Errorf("writes are %q, expected %d", writes, test.expectedWriteCount)
			}
			for _, format := range []string{"json", "junit", "markdown", "html"} {
				assertContains(t, readFile(t, f.outputs[format]), "test_checkout")
			}
		})
	}
}

func TestDownloadedManifestCannotNameAnotherCommit(t *testing.T) {
	f := newFixture(t)
	other, _ := addPullRun(f.hub, "")
	_, run := addPullRun(f.hub, statusError)
	f.env["INPUT_SOURCE"] = " " + filepath.Join(f.tempDir, "job") + "\r\n\n"
	writeFile(t, filepath.Join(f.tempDir, "job/junit.xml"), newJUnit(statusError))
	writeFile(t, filepath.Join(f.tempDir, "job/flakesift.job.json"), `{"pr": 1, "commit": "`+other.Head+`"}`)
	f.assertVerdict("workflow_run", newWorkflowRunEvent(run, "failure"), "unknown")
	if writes := f.hub.Writes(); len(writes) > 0 {
		t.Errorf("writes are %q, expected none", writes)
	}
}

func TestUnreadableRuleIsAnError(t *testing.T) {
	for path, status := range map[string]int{"ledger.yaml": http.StatusNotFound, "rules": http.StatusForbidden} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t)
			_, run := addPullRun(f.hub, ledgerError)
			f.hub.Fail(ghfake.Fault{Path: path, Status: status})
			if err := f.run("workflow_run", newWorkflowRunEvent(run, "failure")); err == nil || f.outputs["verdict"] != "" {
				t.Errorf("verdict %q, error %v; expected an error", f.outputs["verdict"], err)
			}
		})
	}
}

func TestGate(t *testing.T) {
	for name, test := range map[string]struct {
		failOn, failure string
		isLost          bool
		expectedToFail  bool
	}{
		"no gate":                   {"", statusError, true, false},
		"a named verdict":           {"broken, Unknown", statusError, false, true},
		"another verdict":           {"regression unknown broken", ledgerError, false, false},
		"lost results":              {"regression", ledgerError, true, true},
		"a flake beside an unknown": {"flake", statusError, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.env["INPUT_FAIL_ON"] = test.failOn
			_, run := addPullRun(f.hub, test.failure)
			flaky := newE2EJob(ledgerError)
			flaky.Name = "upgrade"
			run.AddJob(flaky)
			run.Artifacts[0].Expired = test.isLost
			if err := f.run("workflow_run", newWorkflowRunEvent(run, "failure")); errors.Is(err, ErrGate) != test.expectedToFail || err != nil && !test.expectedToFail {
				t.Errorf("error is %v", err)
			}
		})
	}
}

func TestGateFailsWhenTheFailedStepLeftOnlyPassingResults(t *testing.T) {
	f := newFixture(t)
	maps.Copy(f.env, map[string]string{"INPUT_SOURCE": filepath.Join(f.tempDir, "artifacts"), "INPUT_CONCLUSION": "failure", "INPUT_FAIL_ON": "regression, unknown, broken"})
	writeFile(t, filepath.Join(f.tempDir, "artifacts/junit.xml"), newJUnit(""))
	if err := f.run("push", "{}"); !errors.Is(err, ErrGate) {
		t.Errorf("error is %v, expected ErrGate", err)
	}
}

func newEmptyHistory(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), historyFile)
	db, err := store.Open(t.Context(), path)
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	return readFile(t, path)
}

func TestRestoreHistory(t *testing.T) {
	valid := newEmptyHistory(t)
	for name, test := range map[string]struct {
		cached, uploaded      string
		expectedDownloadCount int
		expectedToExist       bool
	}{
		"cached":        {valid, valid, 0, true},
		"evicted":       {"", valid, 1, true},
		"cache corrupt": {"not a database", valid, 1, true},
		"both corrupt":  {"not a database", "nor is this", 1, false},
		"never saved":   {"", "", 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			savedPath := filepath.Join(f.tempDir, "flakesift", historyFile)
			if test.cached != "" {
				writeFile(t, savedPath, test.cached)
			}
			if test.uploaded != "" {
				f.hub.AddRun(ghfake.Run{Event: "schedule"}).AddArtifact(ghfake.Artifact{Name: historyArtifact, Files: map[string]string{historyFile: test.uploaded}})
			}
			_, run := addPullRun(f.hub, "")
			f.assertVerdict("workflow_run", newWorkflowRunEvent(run, "success"), "passed")
			if _, err := os.Stat(savedPath); (err == nil) != test.expectedToExist || f.hub.Count("GET", "/zip") != test.expectedDownloadCount {
				t.Errorf("%d downloads, stat error %v", f.hub.Count("GET", "/zip"), err)
			}
		})
	}
}

func TestNightlyErrors(t *testing.T) {
	t.Run("a history that cannot be restored is not replaced", func(t *testing.T) {
		f := newFixture(t)
		f.env["INPUT_MODE"] = "nightly"
		f.hub.Fail(ghfake.Fault{Path: "artifacts", Status: http.StatusForbidden})
		if err := f.run("schedule", "{}"); err == nil || f.outputs["save"] != "" {
			t.Errorf("outputs %v, error %v; expected an error and no save", f.outputs, err)
		}
	})
	t.Run("a failed source does not prevent the save and the report", func(t *testing.T) {
		f := newFixture(t)
		f.env["INPUT_MODE"], f.env["INPUT_SOURCE"] = "nightly", f.hub.RepoURL()+"/actions/workflows/gone.yml\n"+f.hub.RepoURL()
		addPullRun(f.hub, ledgerError)
		if err := f.run("schedule", "{}"); err == nil || f.outputs["save"] != "true" {
			t.Errorf("outputs %v, error %v; expected an error and a save", f.outputs, err)
		}
		assertContains(t, f.summary, "test_checkout")
	})
}

func TestNightlyReadsCodeownersOfTheDefaultBranch(t *testing.T) {
	f := newFixture(t)
	f.env["INPUT_MODE"], f.env["INPUT_GROUP_BY"] = "nightly", "owner"
	f.hub.AddFile("docs/CODEOWNERS", "* @acme/payments\n")
	addPullRun(f.hub, ledgerError+"\ne2e/test_checkout.py:7: LedgerError")
	f.assertVerdict("schedule", "{}", "")
	assertContains(t, readFile(t, f.outputs["json"]), "@acme/payments")
}
