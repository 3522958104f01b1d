package pipeline

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
)

func TestClassify_KeepsSkippedTestsAndCountsPassedOnes(t *testing.T) {
	directory := t.TempDir()
	for name, content := range map[string]string{
		ci.ManifestName: `{"name": "e2e", "conclusion": "success", "commit": "1234567"}`,
		"junit.xml":     `<testsuite><testcase name="test_cart"><skipped/></testcase><testcase name="test_pay"/></testsuite>`,
	} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p := &Pipeline{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }, Now: time.Now, Log: logrus.New()}
	var options ClassifyOptions
	options.Source.Refs = []string{directory}
	rerun, err := p.Classify(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := rerun.Jobs[0].Tests, (analyze.Counts{Total: 2, Passed: 1, Skipped: 1}); actual != expected {
		t.Errorf("counts = %+v, expected %+v", actual, expected)
	}
	for test, expected := range map[string]bool{"test_cart": false, "test_pay": true} {
		if actual := analyze.ConfirmsFlakes(&rerun.Jobs[0].Job, []string{test}, rerun, func(name string) string { return name }); actual != expected {
			t.Errorf("ConfirmsFlakes(%s) = %v, expected %v", test, actual, expected)
		}
	}
}
