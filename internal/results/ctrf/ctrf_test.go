package ctrf_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/results/resultstest"
)

const ctrfReport = `{"reportFormat": "CTRF", "results": {"tool": {"name": "jest"}, "tests": [
{"name": "adds", "status": "passed", "suite": ["cart", "edge"]},
{"name": "adds", "status": "failed", "suite": "cart > edge", "message": "got 3", "trace": "at cart.js:3"},
{"name": "drains", "status": "passed", "retries": 1, "retryAttempts": [{"status": "failed", "message": "2 left"}]},
{"name": "wraps", "status": "pending"}]}}`

func TestRead(t *testing.T) {
	const failed, passed = `{"name": "a", "status": "failed", "message": "no"}`, `{"name": "a", "status": "passed"}`
	formatReport := func(entries ...string) resultstest.Files {
		return resultstest.Files{"r.json": `{"results": {"tool": {}, "tests": [` + strings.Join(entries, ",") + "]}}"}
	}
	jsonFile := func(text string) resultstest.Files { return resultstest.Files{"r.json": text} }
	resultstest.RunCases(t, map[string]resultstest.Case{
		"ctrf": {Files: jsonFile(ctrfReport), Expected: []string{"p cart > edge|adds", "f cart > edge #2|adds: got 3\nat cart.js:3", "k |drains: 2 left", "s |wraps"}},
		"ctrf beside junit": {
			Files:    resultstest.Files{"r.xml": resultstest.JUnit("", "adds=no"), "r.json": `{"results": {"tool": {}, "tests": [{"name": "adds", "suite": "cart.js", "status": "failed"}]}}`},
			Expected: []string{"f e2e|adds: no"},
		},
		"marked attempts":                        {Files: formatReport(failed, `{"name": "a", "status": "passed", "retries": 1}`), Expected: []string{"k |a: no"}},
		"unmarked attempts":                      {Files: formatReport(failed, failed, passed), Expected: []string{"f |a: no"}},
		"unmarked attempts in a job that passed": {Job: resultstest.PassedJob, Files: formatReport(failed, passed), Expected: []string{"k |a: no"}},
		"cut":                                    {Files: jsonFile(strings.Split(ctrfReport, "got 3")[0]), Expected: []string{"p cart > edge|adds", "lost r.json"}},
		"wrong shape":                            {Files: jsonFile(`{"results": {"tool": {}, "tests": {}}}`), Expected: []string{"lost r.json"}},
	})
}
