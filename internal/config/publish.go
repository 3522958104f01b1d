package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// defaultMaxAttempts allows two reruns.
	defaultMaxAttempts = 3
	// defaultWaitMinutes outlasts most e2e jobs, and is well within a hosted runner's six hours.
	defaultWaitMinutes = 180
	// Retest asks Prow and Pipelines as Code to rerun every failed job of a PR.
	Retest = "/retest"
)

// Publish says what is written to a PR, and when a rerun is requested.
type Publish struct {
	// MaxAttempts is the attempt after which no rerun is requested.
	MaxAttempts int `json:"max_attempts"`
	// WaitMinutes is how long one rerun is followed.
	WaitMinutes int `json:"wait_minutes"`
	// RerunCommands are the PR comments that rerun a job, by CI system. The one
	// for Actions is only shown, because the API reruns those jobs.
	RerunCommands map[ci.System]string `json:"rerun_commands"`
	// LabelPrefix precedes the verdict in a PR's label.
	LabelPrefix string `json:"label_prefix"`
	// FlakeConclusion is the conclusion of the check run when the verdict is flake.
	FlakeConclusion string `json:"flake_conclusion"`
}

// Validate rejects values that are out of range.
func (p Publish) Validate() error {
	if p.MaxAttempts < 0 {
		return fmt.Errorf("publish.max_attempts is %d, expected a positive number", p.MaxAttempts)
	}
	if p.WaitMinutes < 0 {
		return fmt.Errorf("publish.wait_minutes is %d, expected a positive number", p.WaitMinutes)
	}
	if !slices.Contains([]string{"", "success", "neutral", "failure"}, p.FlakeConclusion) {
		return fmt.Errorf("publish.flake_conclusion is %q, expected success, neutral or failure", p.FlakeConclusion)
	}
	for system, command := range p.RerunCommands {
		if system != ci.Actions && system != ci.Prow && system != ci.Konflux {
			return fmt.Errorf("publish.rerun_commands has the key %q, expected actions, prow or konflux", system)
		}
		if !strings.HasPrefix(command, "/") || strings.ContainsAny(command, "\r\n") {
			return fmt.Errorf("publish.rerun_commands.%s is %q, expected one line that starts with a slash", system, command)
		}
	}
	return nil
}

// Attempts is MaxAttempts or its default.
func (p Publish) Attempts() int { return cmp.Or(p.MaxAttempts, defaultMaxAttempts) }

// Wait is WaitMinutes or its default.
func (p Publish) Wait() time.Duration {
	return time.Duration(cmp.Or(p.WaitMinutes, defaultWaitMinutes)) * time.Minute
}

// RerunCommand is the comment that reruns a system's jobs, or "" if it has none.
func (p Publish) RerunCommand(system ci.System) string {
	if system == ci.Prow || system == ci.Konflux {
		return cmp.Or(p.RerunCommands[system], Retest)
	}
	return p.RerunCommands[system]
}

// CheckConclusion returns the check run's conclusion for a verdict. Both "success"
// and "neutral" satisfy a required check.
func (p Publish) CheckConclusion(verdict ci.Verdict) string {
	switch verdict {
	case ci.Pass:
		return "success"
	case ci.Flake:
		return cmp.Or(p.FlakeConclusion, "neutral")
	default:
		return "failure"
	}
}

// Label is a PR's label for a verdict.
func (p Publish) Label(verdict ci.Verdict) string {
	return cmp.Or(p.LabelPrefix, "flakesift: ") + string(verdict)
}
