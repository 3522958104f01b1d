package formats_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

type (
	files     = resultstest.Files
	testCases = map[string]resultstest.Case
)

var (
	failedJob    = resultstest.FailedJob
	lines, junit = resultstest.Lines, resultstest.JUnit
)

func TestDetectIgnoresOtherFiles(t *testing.T) {
	for name, head := range map[string]string{
		"pom.xml":      `<?xml version="1.0"?><!-- a <testsuite> --><project><build/></project>`,
		"coverage.xml": `<!DOCTYPE coverage SYSTEM "c.dtd"><coverage/>`,
		"events.json":  `{"kind":"EventList","items":[]}`,
		"scan.sarif":   `{"runs":[{"tool":{},"results":[]}]}`,
		"policy.log":   `{"Action":"s3:Get","Effect":"Allow"}`,
		"pod.log":      "wrote <testsuite> and <testcase>",
		"empty.log":    "",
	} {
		t.Run(name, func(t *testing.T) {
			if formats.Detect(name, []byte(head)) != nil {
				t.Errorf("%s is detected as results", name)
			}
		})
	}
}

func TestMarkersHaveMinimumLength(t *testing.T) {
	for _, format := range formats.List() {
		for _, marker := range format.Markers {
			if len(marker) < pattern.MinLiteral {
				t.Errorf("%q is too short", marker)
			}
		}
	}
}

func TestLongMessageKeepsBothEnds(t *testing.T) {
	long := "first\n" + strings.Repeat("caf\u00e9 ", 200_000) + "\nlast"
	message := files{"r.xml": junit("", "a="+long)}.Merge(failedJob).Tests[0].FailureDetail.Message
	if len(message) > 2*(32<<10)+16 || !strings.HasPrefix(message, "first\n") || !strings.HasSuffix(message, "\nlast") || !strings.Contains(message, "[...]") {
		t.Errorf("the message has %d bytes, from %.10q to %q", len(message), message, message[len(message)-10:])
	}
}

func TestDetectRecordsLoss(t *testing.T) {
	jsonFile := func(text string) files { return files{"r.json": text} }
	resultstest.RunCases(t, testCases{
		"empty":             {Files: files{"e2e_results-raw.json": "", "pods.json": ""}, Expected: []string{"lost e2e_results-raw.json"}},
		"unreadable events": {Files: jsonFile(`{"Time":"noon","Action":"fail","Package":"shop"}`), Expected: []string{"lost r.json"}},
	})
}

func TestDetectSkipsPreamble(t *testing.T) {
	const report = `{"results": {"tool": {}, "tests": [{"name": "a", "status": "failed", "message": "no"}]}}`
	tests := files{"r.json": lines("", "> shop@1.0.0 test", "[info] starting", report)}.Merge(failedJob).Tests
	if len(tests) != 1 || tests[0].FailureDetail.At.Line != 4 {
		t.Errorf("Tests = %+v, expected one failure at line 4", tests)
	}
}
