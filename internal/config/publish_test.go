package config

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestPublishValidate(t *testing.T) {
	for expected, settings := range map[string]Publish{
		"flake_conclusion":    {FlakeConclusion: "skipped"},
		"max_attempts is -1":  {MaxAttempts: -1},
		"wait_minutes is -1":  {WaitMinutes: -1},
		`"jenkins"`:           {RerunCommands: map[ci.System]string{"jenkins": "/retest"}},
		"starts with a slash": {RerunCommands: map[ci.System]string{ci.Prow: "retest"}},
		"one line":            {RerunCommands: map[ci.System]string{ci.Prow: "/retest\n/approve"}},
	} {
		t.Run(expected, func(t *testing.T) {
			if err := settings.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("error is %v, expected it to contain %q", err, expected)
			}
		})
	}
}
