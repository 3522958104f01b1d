//go:build unix

package collect

import (
	"os"
	"syscall"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestRunForwardsSignal(t *testing.T) {
	for name, tc := range map[string]struct {
		script           string
		expectedExitCode int
	}{
		"handled":   {"trap 'exit 42' TERM; echo ready; while :; do sleep 0.05; done", 42},
		"unhandled": {"echo ready; exec sleep 60", exitSignalBase + int(syscall.SIGTERM)},
	} {
		t.Run(name, func(t *testing.T) {
			options := newOptions(t, nil)
			options.Command, options.Environ = []string{"sh", "-c", tc.script}, []string{"PATH=" + os.Getenv("PATH")}
			results := make(chan Result, 1)
			go func() {
				result, _ := Run(t.Context(), options)
				results <- result
			}()
			waitForOutput(t, options, jobLogName, "ready")
			if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			if result := <-results; result.ExitCode != tc.expectedExitCode {
				t.Errorf("exit code is %d, expected %d", result.ExitCode, tc.expectedExitCode)
			}
			assertContains(t, readOutput(options, ci.ManifestName), `"conclusion": "cancelled"`)
		})
	}
}
