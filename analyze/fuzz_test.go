package analyze_test

import (
	"testing"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// FuzzClassify takes a text through every parser and built-in rule, as a test's failure and as the job's log.
func FuzzClassify(f *testing.F) {
	f.Add("E   TimeoutError: shop/cart-0 was not Ready\n\nE   after 180s")
	f.Add("[FAILED] Timed out after 60s.\nExpected\n    <int>: 1\nto equal\n    <int>: 2")
	f.Add("--- FAIL: TestCart (0.1s)\n    cart_test.go:9: read: connection reset by peer\nFAIL\n##[error]Process completed with exit code 1.")
	set := synthetic.Builtin(f)
	f.Fuzz(func(t *testing.T, text string) {
		files := newFailedJobFiles(testStart, "failed\n"+text, formatLogEntry(2, "shop/cart-0", "leader election lost"))
		files["build-log.txt"] = text
		jobs, err := scan.Run(t.Context(), []ci.Source{synthetic.Source(redJob, files)}, scan.Options{Rules: set})
		if err != nil {
			t.Fatal(err)
		}
		failures := analyze.Classify(analyze.Input{Jobs: jobs, Rules: set, Now: redJob.Finished}).Jobs[0].Failures
		if len(failures) == 0 {
			t.Error("a red job has no failure")
		}
		for _, failure := range failures {
			if failure.Reason == "" {
				t.Errorf("%s is %s for no reason", failure.Test, failure.Verdict)
			}
		}
	})
}
