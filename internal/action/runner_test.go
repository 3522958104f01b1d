//go:build integration

package action

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func getProgramPath(t *testing.T, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Fatalf("set %s, as .ci/services/act.sh does", variable)
	}
	return path
}

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "flakesift-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

var buildBinary = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", binaryDir, filepath.Join(repoRoot, "cmd", "flakesift")).CombinedOutput()
})

// runner runs workflows with act, in host mode, against a fake GitHub.
type runner struct {
	t   *testing.T
	hub *ghfake.Hub
	// workspace is the checkout, and store is where the stand-ins keep caches and artifacts.
	workspace, store string
	// with adds inputs to the workflow's flakesift step, and env sets variables of the run.
	with, env map[string]string
	goFlags   string
}

func newRunner(t *testing.T) *runner {
	t.Helper()
	if out, err := buildBinary(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return &runner{t: t, hub: ghfake.New(t), workspace: t.TempDir(), store: t.TempDir(),
		with: map[string]string{"binary": filepath.Join(binaryDir, "flakesift")}, env: map[string]string{}}
}

// runResult is the result of a workflow run.
type runResult struct {
	ok      bool
	log     string
	outputs map[string]string
}

// run runs a workflow, whose token has just the permissions that the workflow asks for.
func (r *runner) run(workflow, event, payload string) runResult {
	t := r.t
	t.Helper()
	home := t.TempDir()
	workflow = r.instrument(workflow)
	writeFile(t, filepath.Join(home, "workflow.yml"), workflow)
	writeFile(t, filepath.Join(home, "event.json"), payload)
	args := []string{event, "--workflows", filepath.Join(home, "workflow.yml"), "--eventpath", filepath.Join(home, "event.json"),
		"--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server", "--action-offline-mode",
		"--action-cache-path", filepath.Join(home, "act"), "--github-instance", strings.TrimPrefix(r.hub.URL, "http://"),
		"--secret", "GITHUB_TOKEN=" + ghfake.Token, "--env", "GITHUB_REPOSITORY=" + ghfake.Repo, "--env", "STANDIN_STORE=" + r.store}
	for _, pair := range r.hub.Env()[1:] {
		args = append(args, "--env", pair)
	}
	for name, value := range r.env {
		args = append(args, "--env", name+"="+value)
	}
	act := exec.CommandContext(t.Context(), getProgramPath(t, "FLAKESIFT_TEST_ACT"), append(args, r.mapLocalActions(workflow)...)...)
	act.Dir = r.workspace
	// A surrounding workflow's variables must not reach this one, and nothing may be downloaded.
	act.Env = append(slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(GITHUB|GH|RUNNER|ACTIONS)_`).MatchString),
		"ACT_DISABLE_VERSION_CHECK=1", "XDG_CONFIG_HOME="+home, "GOPROXY=off", "GOFLAGS="+r.goFlags)
	log, err := act.CombinedOutput()
	result := runResult{ok: err == nil, log: string(log)}
	if data, err := os.ReadFile(filepath.Join(r.store, "outputs.json")); err != nil || json.Unmarshal(data, &result.outputs) != nil {
		t.Fatalf("the workflow did not get to its end:\n%s", log)
	}
	if err := os.Remove(filepath.Join(r.store, "outputs.json")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(result.log)
		}
	})
	return result
}

// instrument adds the runner's inputs, and a last step that keeps the outputs and the Markdown report.
func (r *runner) instrument(workflow string) string {
	var file map[string]any
	if err := yaml.Unmarshal([]byte(workflow), &file); err != nil {
		r.t.Fatal(err)
	}
	// YAML 1.1 reads the key "on" as true.
	file["on"] = file["true"]
	delete(file, "true")
	r.hub.Granted = []string{}
	for scope, level := range file["permissions"].(map[string]any) {
		r.hub.Granted = append(r.hub.Granted, fmt.Sprint(scope, ": ", level))
	}
	for _, job := range file["jobs"].(map[string]any) {
		steps := job.(map[string]any)["steps"].([]any)
		for _, step := range steps {
			if step := step.(map[string]any); step["uses"] == "flakesift/flakesift@main" {
				with, _ := step["with"].(map[string]any)
				merged := map[string]any{}
				maps.Copy(merged, with)
				for name, value := range r.with {
					merged[name] = value
				}
				step["id"], step["with"] = "flakesift", merged
			}
		}
		job.(map[string]any)["steps"] = append(steps, map[string]any{
			"if": "always()", "env": map[string]string{"OUTPUTS": "${{ toJSON(steps.flakesift.outputs) }}", "REPORT": "${{ steps.flakesift.outputs.markdown }}"},
			"run": `echo "$OUTPUTS" >"$STANDIN_STORE/outputs.json"; [ -z "$REPORT" ] || cp "$REPORT" "$STANDIN_STORE/report.md"`,
		})
	}
	text, err := yaml.Marshal(file)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

// mapLocalActions maps every action that is used to a directory, so that act clones none.
func (r *runner) mapLocalActions(workflow string) (args []string) {
	for _, m := range regexp.MustCompile(`uses: ([\w-]+/([\w-]+))\S*@(\S+)`).FindAllStringSubmatch(workflow+readFile(r.t, filepath.Join(repoRoot, "action.yml")), -1) {
		dir := filepath.Join("testdata", "standins", m[2])
		if m[2] == "flakesift" {
			dir = repoRoot
		}
		dir, err := filepath.Abs(dir)
		if _, missing := os.Stat(dir); err != nil || missing != nil {
			r.t.Fatalf("%s has no stand-in", m[1])
		}
		args = append(args, "--local-repository", m[1]+"@"+m[3]+"="+dir)
	}
	return args
}

// listStored returns the names in the stand-ins' store that start with prefix.
func (r *runner) listStored(prefix string) []string {
	found, err := filepath.Glob(filepath.Join(r.store, prefix+"*"))
	if err != nil {
		r.t.Fatal(err)
	}
	return found
}

func (o runResult) assert(t *testing.T, ok bool, verdict string) {
	t.Helper()
	if o.ok != ok || o.outputs["verdict"] != verdict {
		t.Errorf("succeeded: %t, outputs: %v; expected %t and %q", o.ok, o.outputs, ok, verdict)
	}
	if strings.Contains(o.log, "needs a GITHUB_TOKEN") {
		t.Error("the workflow lacks a permission")
	}
}
