//go:build integration

package oci

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
)

var pushed = map[string]string{"e2e-raw/junit.xml": "raw", "e2e-graph/pod-logs/api.log": "graph"}

func getRegistryAddress(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: run .ci/run", variable)
	}
	return os.Getenv(variable)
}

// runOras runs the real program, in a directory that holds the tasks' files.
func runOras(t *testing.T, dockerConfig string, args ...string) {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range pushed {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	command := exec.CommandContext(t.Context(), "oras", append(args, "--plain-http", "--registry-config", filepath.Join(dockerConfig, "config.json"))...)
	command.Dir = t.TempDir()
	if err := os.CopyFS(command.Dir, files); err != nil {
		t.Fatal(err)
	}
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("oras %v: %v\n%s", args, err, out)
	}
}

func checkTasks(t *testing.T, source ci.Source) {
	t.Helper()
	var mu sync.Mutex
	actual := map[string]string{}
	archive.Walker{
		Limits: archive.DefaultLimits(), Pool: archive.NewPool(2),
		Fail: func(name string, err error) { t.Errorf("%q: %v", name, err) },
		Visit: func(entry archive.Entry) {
			data, _ := io.ReadAll(entry)
			mu.Lock()
			defer mu.Unlock()
			actual[entry.Name] = string(data)
		},
	}.Walk(t.Context(), source.Files)
	if diff := cmp.Diff(pushed, actual); diff != "" || source.Tasks == nil || source.Job.Finished.IsZero() {
		t.Errorf("%+v\n%s", source, diff)
	}
}

func TestFetchOfEachOrasPushForm(t *testing.T) {
	repo := getRegistryAddress(t, "FLAKESIFT_TEST_REGISTRY") + "/team/pushed"
	for tag, layers := range map[string][]string{
		"whole":       {"./:application/vnd.example.layer.v1+tar"},
		"directories": {"e2e-raw", "e2e-graph/"},
		"files":       {"e2e-raw/junit.xml", "e2e-graph/pod-logs/api.log"},
	} {
		runOras(t, t.TempDir(), append([]string{"push", repo + ":" + tag}, layers...)...)
		checkTasks(t, fetchOne(t, newFetcher(nil), scheme+repo+":"+tag))
	}
}

func TestListPipelineRuns(t *testing.T) {
	repo := getRegistryAddress(t, "FLAKESIFT_TEST_REGISTRY") + "/team/listed"
	for tag, day := range map[string]string{"e2e-aaaaa": "02", "e2e-bbbbb": "03", "e2e-ccccc": "01", "e2e-gpu-ddddd": "04"} {
		runOras(t, t.TempDir(), "push", repo+":"+tag, "./", "--annotation", "org.opencontainers.image.created=2026-01-"+day+"T00:00:00Z")
	}
	for tag, expected := range map[string]string{":e2e-ccccc": "e2e-bbbbb e2e-aaaaa", ":e2e-gpu": "e2e-gpu-ddddd", "": "e2e-gpu-ddddd e2e-bbbbb e2e-aaaaa"} {
		t.Run(tag, func(t *testing.T) {
			var actual []string
			for run, err := range newFetcher(nil).List(t.Context(), scheme+repo+tag, time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)) {
				if err != nil || run.Ref != scheme+repo+":"+run.ID {
					t.Fatal(run, err)
				}
				actual = append(actual, run.ID)
			}
			if strings.Join(actual, " ") != expected {
				t.Errorf("%q lists %v", tag, actual)
			}
		})
	}
}

func TestDockerCredentials(t *testing.T) {
	host, config := getRegistryAddress(t, "FLAKESIFT_TEST_PRIVATE_REGISTRY"), t.TempDir()
	// With an entry already there, oras does not turn to the desktop's keyring.
	if err := os.WriteFile(filepath.Join(config, "config.json"), []byte(`{"auths": {"registry.example": {}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	runOras(t, config, "login", host, "--username", "reader", "--password", "secret")
	runOras(t, config, "push", host+"/team/private:e2e-aaaaa", "./")
	ref := scheme + host + "/team/private:e2e-aaaaa"
	checkTasks(t, fetchOne(t, newFetcher(map[string]string{"DOCKER_CONFIG": config}), ref))
	if _, err := newFetcher(nil).Fetch(t.Context(), ref); err == nil || !strings.Contains(err.Error(), ref+": 401 Unauthorized: it needs pull access: run `docker login") {
		t.Errorf("without credentials: %v", err)
	}
}
