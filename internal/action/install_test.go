//go:build integration

package action

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// runScript runs one of the Action's scripts, and returns its step outputs.
func runScript(t *testing.T, name string, env ...string) (map[string]string, error) {
	t.Helper()
	tempDir := t.TempDir()
	outputPath := filepath.Join(tempDir, "output")
	writeFile(t, outputPath, "")
	script := exec.CommandContext(t.Context(), "bash", name)
	script.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "RUNNER_TEMP=" + tempDir, "GITHUB_OUTPUT=" + outputPath}, env)
	log, err := script.CombinedOutput()
	t.Log(string(log))
	return parseOutputs(readFile(t, outputPath)), err
}

// advertiseRefs returns real git's ref advertisement for a repository in which v1 and
// v1.2.3 tag one commit and main is one commit ahead, and the ids of those two commits.
func advertiseRefs(t *testing.T) (advertisement, released, unreleased string) {
	t.Helper()
	dir := t.TempDir()
	git := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), "git", slices.Concat([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@git.example"}, args)...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.TrimSpace(string(output))
	}
	for _, command := range []string{"init -b main", "commit --allow-empty -m a", "tag v1.2.3-rc1", "tag -a -m a v1.2.3", "tag v1", "commit --allow-empty -m b"} {
		git(strings.Fields(command)...)
	}
	return "001e# service=git-upload-pack\n0000" + git("upload-pack", "--advertise-refs", "."), git("rev-parse", "HEAD~"), git("rev-parse", "HEAD")
}

func TestInstallScript(t *testing.T) {
	const name, releasePath = "flakesift_darwin_arm64.tar.gz", "acme/flakesift/releases/download/v1.2.3"
	archive, root := synthetic.TarGz(map[string]string{"flakesift": "released", "LICENSE": ""}), t.TempDir()
	for directory, checksums := range map[string]string{
		releasePath: fmt.Sprintf("%x  %s.sig\n%x  %[2]s\n", sha256.Sum256(nil), name, sha256.Sum256([]byte(archive))),
		"altered":   fmt.Sprintf("%x  %s\n", sha256.Sum256(nil), name),
		"unlisted":  "",
	} {
		writeFile(t, filepath.Join(root, directory, name), archive)
		writeFile(t, filepath.Join(root, directory, "checksums.txt"), checksums)
	}
	advertisement, releasedCommit, unreleasedCommit := advertiseRefs(t)
	writeFile(t, filepath.Join(root, "acme/flakesift.git/info/refs"), advertisement)
	writeFile(t, filepath.Join(root, "input"), "input")
	writeFile(t, filepath.Join(root, "old/go"), "#!/bin/sh\necho go version go1.20.14 linux/amd64\n")
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()

	for name, test := range map[string]struct{ setting, expected string }{
		"the input binary":         {"BINARY=" + root + "/input", "input"},
		"a missing input binary":   {"BINARY=" + root + "/missing", "error"},
		"a mirror":                 {"RELEASE_URL=" + server.URL + "/" + releasePath + "/", "released"},
		"an altered archive":       {"RELEASE_URL=" + server.URL + "/altered", "error"},
		"an unlisted archive":      {"RELEASE_URL=" + server.URL + "/unlisted", "error"},
		"a missing release":        {"RELEASE_URL=" + server.URL + "/missing", "build"},
		"a release's tag":          {"ACTION_REF=v1.2.3", "released"},
		"the major version's tag":  {"ACTION_REF=v1", "released"},
		"a released commit":        {"ACTION_REF=" + releasedCommit, "released"},
		"an unreleased commit":     {"ACTION_REF=" + unreleasedCommit, "build"},
		"a branch":                 {"ACTION_REF=main", "build"},
		"an unreadable repository": {"ACTION_REPOSITORY=private/flakesift", "build"},
		"an old Go":                {"PATH=" + root + "/old:" + os.Getenv("PATH"), "build with setup-go"},
	} {
		t.Run(name, func(t *testing.T) {
			outputs, err := runScript(t, "install.sh", "RUNNER_OS=macOS", "RUNNER_ARCH=ARM64", "GITHUB_ACTION_PATH="+repoRoot, "GOFLAGS=-invalid",
				"ACTION_SERVER="+server.URL, "ACTION_REPOSITORY=acme/flakesift", "ACTION_REF=main", test.setting)
			actual := "error"
			switch {
			case err != nil:
			case outputs["needs-go"] == "true":
				actual = "build with setup-go"
			case outputs["cache-key"] != "":
				actual = "build"
			default:
				actual = readFile(t, outputs["binary"])
			}
			if actual != test.expected {
				t.Errorf("result is %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestSkipScript(t *testing.T) {
	const comment = "Failed\n\n<!-- flakesift:workflow=E2E -->"
	for name, test := range map[string]struct {
		event, branch, lastComment, denied, expectedSkip string
	}{
		"no comment":                 {"pull_request", "fix+cart#1", "thanks", "", "true"},
		"a comment on the last page": {"pull_request", "fix+cart#1", comment, "", ""},
		"a push":                     {"push", "main", comment, "", "true"},
		"a merge queue":              {"merge_group", "gh-readonly-queue/main/pr-1-71ab", comment, "", ""},
		"a refused request":          {"pull_request", "fix+cart#1", "thanks", "pull-requests: read", ""},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			hub.Denied = []string{test.denied}
			pull := hub.AddPull(ghfake.Pull{Fork: true, Branch: "fix+cart#1"})
			for range 100 {
				hub.AddComment(pull.Number, "reviewer", "a remark")
			}
			hub.AddComment(pull.Number, ghfake.Bot, test.lastComment)
			outputs, err := runScript(t, "skip.sh", append(hub.Env(), "GITHUB_REPOSITORY="+ghfake.Repo, "RUN_EVENT="+test.event, "RUN_OWNER="+pull.Author, "RUN_BRANCH="+test.branch)...)
			if err != nil || outputs["skip"] != test.expectedSkip {
				t.Errorf("skip is %q, error %v; expected %q", outputs["skip"], err, test.expectedSkip)
			}
		})
	}
}
