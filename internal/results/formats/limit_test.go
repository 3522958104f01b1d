package formats_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func TestReadStopsAtTheFailureLimit(t *testing.T) {
	for name, parts := range map[string][2]string{
		"r.xml":      {"<testsuite>", `<testcase name="a"><failure>no</failure></testcase>`},
		"ctrf.json":  {`{"results":{"tool":{},"tests":[`, `{"name":"a","status":"failed"},`},
		"go.json":    {"", `{"Action":"fail","Package":"shop","Test":"TestA"}` + "\n"},
		"go.log":     {"", "--- FAIL: TestA (0.00s)\n"},
		"pytest.log": {"=== FAILURES ===\n", "___ test_a ___\n"},
	} {
		t.Run(name, func(t *testing.T) {
			summary := files{name: parts[0] + strings.Repeat(parts[1], results.MaxFailures+10)}.Merge(ci.Job{})
			if p := summary.Problems; len(p) != 1 || !p[0].Lost || !strings.Contains(p[0].Message, "the rest is not read") || len(summary.Tests) == 0 {
				t.Errorf("%s gives %d tests and the problems %v", name, len(summary.Tests), p)
			}
		})
	}
}
