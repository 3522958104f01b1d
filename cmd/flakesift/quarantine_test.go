//go:build integration

package main

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
)

// In each suite, the tests with "flaky" in their names fail when $FAIL is set.
const (
	goTestSuite = `package cart
import ("os"; "strings"; "testing")
func check(t *testing.T) { if os.Getenv("FAIL") != "" && strings.Contains(t.Name(), "flaky") { t.Fatal("ledger shard moved away") } }
func Test_flaky(t *testing.T) { check(t) }
func Test_flak(t *testing.T)  { check(t) }
func TestCart(t *testing.T) {
	for _, name := range []string{"flaky a+b (x|y)", "flaky [unclosed", "flaky GET /v1//items", "flaky \\d $é", "x", "y)"} { t.Run(name, check) }
}`

	ginkgoSuite = `package cart
import ("os"; "testing"; . "github.com/onsi/ginkgo/v2")
func TestCart(t *testing.T) { RunSpecs(t, "Shop") }
func flake() { if os.Getenv("FAIL") != "" { Fail("ledger shard moved away") } }
var _ = Describe("[sig-shop] Cart (v2)", func() {
	It("flaky 1+1 | 2", flake)
	It("flaky labelled", Label("slow", "api"), flake)
	It("flaky tagged [Serial]", flake)
	It("flaky both [Serial]", Label("slow"), flake)
	It("2", func() {})
	It("kept [Serial]", func() {})
})`

	pytestSuite = `import os, pytest
def check(name):
    if os.getenv("FAIL") and "flaky" in name: raise RuntimeError("ledger shard moved away")
@pytest.mark.xdist_group("ledger")
def test_flaky(): check("flaky")
def test_kept(): pass
class TestCart:
    @pytest.mark.parametrize("name", ["flaky a.b", "flaky it's [x]", "flaky::é", "flaky\nline", "kept"])
    def test_add(self, name): check(name)
    class TestNested:
        def test_flaky(self): check("flaky")
`

	// pytestPrefixHook rewrites node ids as the project in docs/examples/kserve does.
	pytestPrefixHook = `def pytest_collection_modifyitems(items):
    for item in items: item._nodeid = item.nodeid.replace("[", "[cluster_cpu-", 1)
`

	playwrightSuite = `const { test } = require("@playwright/test");
const flake = () => { if (process.env.FAIL) throw new Error("ledger shard moved away"); };
test("flaky 1+1 | a/b", flake);
test("FLAKY 1+1 | a/b", () => {});
test.describe("Cart (v2)", { tag: "@shop" }, () => {
  test("flaky tagged", { tag: "@slow" }, flake);
  test("flaky tagged twice", () => {});
});`
)

// TestQuarantineArgumentsSkipFlakyTests takes each real runner's results through
// ingest and report, and gives the report's arguments back to the runner.
func TestQuarantineArgumentsSkipFlakyTests(t *testing.T) {
	kserveConfig, err := os.ReadFile("../../docs/examples/kserve/config.yaml")
	if err != nil {
		t.Fatal(err)
	}
	pytest := []string{requireVariable(t, "FLAKESIFT_TEST_PYTHON"), "-m", "pytest", "--junitxml=results"}
	for name, c := range map[string]struct {
		files map[string]string
		// command writes the file "results", or else its results to standard output.
		command           []string
		expectedPassCount int
	}{
		"go test": {map[string]string{"go.mod": "module shop.example/cart", "cart_test.go": goTestSuite}, []string{"go", "test", "-json", "-vet=off", "."}, 4},
		"Ginkgo": {
			map[string]string{"cart_test.go": ginkgoSuite, "go.mod": readGinkgoFile(t, "go.mod"), "go.sum": readGinkgoFile(t, "go.sum")},
			[]string{"go", "tool", "ginkgo", "--junit-report=results"}, 2,
		},
		"pytest":            {map[string]string{"tests/e2e/test_cart.py": pytestSuite}, pytest, 2},
		"pytest with xdist": {map[string]string{"tests/e2e/test_cart.py": pytestSuite}, append(slices.Clone(pytest), "-n1", "--dist=loadgroup"), 2},
		"pytest with cleaned names": {
			map[string]string{"test_cart.py": pytestSuite, "conftest.py": pytestPrefixHook, ".flakesift/config.yaml": string(kserveConfig)}, pytest, 2,
		},
		"Playwright": {
			map[string]string{"ui/cart.spec.js": playwrightSuite},
			[]string{filepath.Join(requireVariable(t, "FLAKESIFT_TEST_PLAYWRIGHT_MODULES"), ".bin", "playwright"), "test", "--reporter=junit"}, 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			suite := quarantineSuite{t, t.TempDir()}
			for path, content := range c.files {
				suite.writeFile(path, []byte(content))
			}
			suite.ingestFlakyHistory(suite.runTests(c.command, false), suite.runTests(c.command, true))
			var report trend.Report
			suite.runFlakesift(&report, "report", "--json", "-")
			q := report.Quarantine
			arguments := slices.Concat(q.GoTest, q.Ginkgo, q.Pytest, q.Playwright)

			suite.writeFile("quarantined/results.txt", suite.runTests(slices.Concat(c.command, arguments), true))
			var verdict analyze.Report
			suite.runFlakesift(&verdict, "classify", "quarantined", "--history", "none", "--json", "-")
			if counts := verdict.Jobs[0].Tests; counts.Failed > 0 || counts.Passed != c.expectedPassCount {
				t.Errorf("with %q: %+v, expected %d passed and none failed; the list is %+v", arguments, counts, c.expectedPassCount, q.Tests)
			}
		})
	}
}

func requireVariable(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv(name) == "" {
		t.Fatalf("set %s: see .ci/services/runners.sh", name)
	}
	return os.Getenv(name)
}

func readGinkgoFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(requireVariable(t, "FLAKESIFT_TEST_GINKGO_MODULE"), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// quarantineSuite is a project directory with a test suite.
type quarantineSuite struct {
	*testing.T
	dir string
}

func (s quarantineSuite) writeFile(path string, data []byte) {
	s.Helper()
	if err := os.CopyFS(s.dir, fstest.MapFS{path: {Data: data}}); err != nil {
		s.Fatal(err)
	}
}

// run returns a command's standard output. Failed tests give an exit status, which is no error.
func (s quarantineSuite) run(command []string, environment ...string) []byte {
	s.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(s.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), environment...), &stderr
	stdout, err := cmd.Output()
	if err != nil && len(stdout) == 0 {
		s.Fatalf("%q: %v\n%s%s", command, err, stdout, &stderr)
	}
	return stdout
}

func (s quarantineSuite) runTests(command []string, shouldFail bool) []byte {
	s.Helper()
	stdout := s.run(command, "FAIL="+map[bool]string{true: "1"}[shouldFail], "NODE_PATH="+os.Getenv("FLAKESIFT_TEST_PLAYWRIGHT_MODULES"))
	if results, err := os.ReadFile(filepath.Join(s.dir, "results")); err == nil {
		return results
	}
	return stdout
}

func (s quarantineSuite) runFlakesift(result any, arguments ...string) {
	s.Helper()
	if err := json.Unmarshal(s.run(append([]string{"flakesift"}, arguments...)), result); err != nil {
		s.Fatal(err)
	}
}

// ingestFlakyHistory stores hourly runs of main, of which every fifth failed.
func (s quarantineSuite) ingestFlakyHistory(passed, failed []byte) {
	s.Helper()
	const runCount = 20
	command := []string{"flakesift", "ingest"}
	for i := range runCount {
		job := ci.Job{Name: "e2e", Run: fmt.Sprint(i), Commit: fmt.Sprint("c", i), Branch: "main", Conclusion: ci.Success, Started: time.Now().Add(time.Duration(i-runCount) * time.Hour)}
		results, dir := passed, fmt.Sprint("runs/", i)
		if i%5 == 1 {
			results, job.Conclusion = failed, ci.Failure
		}
		manifest, err := json.Marshal(job)
		if err != nil {
			s.Fatal(err)
		}
		s.writeFile(dir+"/"+ci.ManifestName, manifest)
		s.writeFile(dir+"/results.txt", results)
		command = append(command, dir)
	}
	s.run(command)
}
