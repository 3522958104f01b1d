package action

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

const (
	repoRoot = "../.."
	// ledgerError is a flake by the default branch's rule. No rule matches statusError.
	ledgerError = "LedgerError: the sandbox ledger is being rebuilt"
	statusError = "AssertionError: assert 200 == 403"
)

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func readTemplate(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, repoRoot, "internal/workflows/templates", name)
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("expected %q in:\n%s", part, text)
		}
	}
}

// manifest is action.yml.
type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{}
	Runs    struct {
		Steps []struct {
			Run, Uses string
			Env       map[string]string
		}
	}
}

func readManifest(t *testing.T) (m manifest) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(t, repoRoot, "action.yml")), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func newFlakeRule(message string) string {
	return fmt.Sprintf("rules:\n- {id: outage, summary: A known outage, verdict: flake, match: {message: %q}}\n", message)
}

func newJUnit(failure string) string {
	return synthetic.JUnit(time.Time{}, synthetic.Case{Name: "test_checkout", Failure: failure}, synthetic.Case{Name: "test_browse"})
}

// newE2EJob returns a job in which test_checkout fails with failure, or passes if it is empty.
func newE2EJob(failure string) ghfake.Job {
	job := ghfake.Job{Name: "e2e", Uploads: []ghfake.Artifact{{Name: "results", Files: map[string]string{"junit.xml": newJUnit(failure)}}}}
	if failure != "" {
		job.Conclusion = "failure"
	}
	return job
}

// addPullRun adds a fork's PR with a run of newE2EJob, and the default branch's rule.
func addPullRun(hub *ghfake.Hub, failure string) (*ghfake.Pull, *ghfake.Run) {
	hub.AddFile(".flakesift/rules/team/ledger.yaml", newFlakeRule("sandbox ledger"))
	pull := hub.AddPull(ghfake.Pull{Fork: true})
	run := hub.AddRun(ghfake.Run{Pull: pull})
	run.AddJob(newE2EJob(failure))
	return pull, run
}

// newWorkflowRunEvent returns the payload of workflow_run for the latest attempt of a PR's run.
func newWorkflowRunEvent(run *ghfake.Run, conclusion string) string {
	return fmt.Sprintf(`{"action": "completed", "workflow_run": {"id": %d, "run_attempt": %d, "conclusion": %q, "event": %q,
		"head_sha": %q, "head_branch": %q, "head_repository": {"owner": {"login": %q}}}}`, run.ID, run.Attempt(), conclusion, run.Event, run.Commit, run.Branch, run.Actor)
}

// addCommentEvent adds a comment to a PR, and returns the payload of its issue_comment event.
func addCommentEvent(hub *ghfake.Hub, pull *ghfake.Pull, login, body string) string {
	return fmt.Sprintf(`{"action": "created", "issue": {"number": %d, "pull_request": {"url": "x"}},
		"comment": {"id": %d, "body": %q, "author_association": "MEMBER", "user": {"login": %q}}}`, pull.Number, hub.AddComment(pull.Number, login, body).ID, body, login)
}

// joinBotComments returns the text of all comments that the workflow's token wrote on a PR.
func joinBotComments(hub *ghfake.Hub, pull *ghfake.Pull) (text string) {
	for _, comment := range hub.Comments(pull.Number) {
		if comment.Author == ghfake.Bot {
			text += comment.Body + "\n"
		}
	}
	return text
}

// fixture calls Run in process, with action.yml's default inputs, against a fake GitHub.
type fixture struct {
	t       *testing.T
	hub     *ghfake.Hub
	env     map[string]string
	tempDir string
	// outputs, summary and log are those of the last execution.
	outputs      map[string]string
	summary, log string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, hub: ghfake.New(t), tempDir: t.TempDir()}
	f.hub.Roles["maintainer"] = "maintain"
	f.env = map[string]string{"RUNNER_TEMP": f.tempDir, "GITHUB_REPOSITORY": ghfake.Repo, "GITHUB_RUN_ID": "7", "GITHUB_ACTIONS": "true"}
	m := readManifest(t)
	for _, step := range m.Runs.Steps {
		for variable, value := range step.Env {
			if name, ok := strings.CutPrefix(strings.Trim(value, "${} "), "inputs."); ok && strings.HasPrefix(variable, "INPUT_") {
				f.env[variable] = m.Inputs[name].Default
			}
		}
	}
	return f
}

func (f *fixture) run(event, payload string) error {
	f.env["GITHUB_EVENT_NAME"] = event
	for variable, content := range map[string]string{"GITHUB_EVENT_PATH": payload, "GITHUB_OUTPUT": "", "GITHUB_STEP_SUMMARY": ""} {
		f.env[variable] = filepath.Join(f.tempDir, variable)
		writeFile(f.t, f.env[variable], content)
	}
	var output strings.Builder
	log := logrus.New()
	log.SetOutput(&output)
	p := &pipeline.Pipeline{Stdout: &output, Stderr: &output, Log: log, Now: time.Now,
		Getenv: func(name string) string { return cmp.Or(f.env[name], f.hub.Getenv(name)) }}
	err := errors.Join(Run(f.t.Context(), p), p.Close())
	f.outputs, f.summary, f.log = parseOutputs(readFile(f.t, f.env["GITHUB_OUTPUT"])), readFile(f.t, f.env["GITHUB_STEP_SUMMARY"]), output.String()
	return err
}

func parseOutputs(text string) map[string]string {
	outputs := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		outputs[name] = value
	}
	return outputs
}

// assertVerdict executes the Action, and checks that it succeeds with the output verdict.
func (f *fixture) assertVerdict(event, payload, expected string) {
	f.t.Helper()
	if err := f.run(event, payload); err != nil || f.outputs["verdict"] != expected {
		f.t.Errorf("verdict %q, error %v; expected %q\n%s", f.outputs["verdict"], err, expected, f.log)
	}
}
