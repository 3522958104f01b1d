package ci_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestReadManifest(t *testing.T) {
	expected := ci.Job{Name: "e2e", Run: "88", PR: 12, Conclusion: ci.Failure, Started: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	for name, text := range map[string]string{
		"canonical": `{"name": "e2e", "run": "88", "pr": 12, "conclusion": "failure", "started": "2026-03-01T09:00:00Z"}`,
		"written by a shell script": "\ufeff" + `{"name": "e2e", "run": 88, "pr": "12", "attempt": "", "conclusion": "FAILED", "started": "2026-03-01 10:00:00+0100",` +
			"\r\n" + `"finished": null, "team": "cart"}` + "\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			actual, err := ci.ReadManifest(strings.NewReader(text))
			if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
				t.Errorf("error %v, (-expected +actual)\n%s", err, diff)
			}
		})
	}
}

func TestReadManifestErrors(t *testing.T) {
	for text, expected := range map[string]string{
		`{"conclusion": "red"}`:              `conclusion is "red"`,
		`{"started": "2026-03-01T09:00:00"}`: "started is",
		`{"attempt": -1}`:                    "attempt is",
		`{"name": `:                          "not a job manifest",
	} {
		t.Run(text, func(t *testing.T) {
			if _, err := ci.ReadManifest(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("error is %v, expected it to contain %q", err, expected)
			}
		})
	}
}
