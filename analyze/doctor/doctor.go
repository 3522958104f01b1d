// Package doctor checks whether a project supplies the inputs that verdicts
// need, and gives the fix for each that is missing. It does no I/O.
package doctor

import (
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
)

// Schema is the version of the JSON form of a Report.
const Schema = 1

// Input is what the checks examine.
type Input struct {
	// Jobs is empty if no source was given.
	Jobs []*scan.Job
	// HasClusterEvidence is set if the jobs hold a Kubernetes event, container state or pod log.
	HasClusterEvidence bool
	// History is nil if there is none, and HistoryErr is then set if one could not be read.
	History    *ci.Past
	HistoryErr error
	// Permissions is empty if no GitHub repository is known.
	Permissions []Permission
	Now         time.Time
}

// Permission is the result of testing one permission of the GitHub token.
type Permission struct {
	Name string
	// Err is nil if the token has the permission.
	Err error
}

// Report lists the checks, always the same ones in the same order.
type Report struct {
	Schema int `json:"schema"`
	// OK is set if no check failed.
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Check is the result of one check.
type Check struct {
	ID string `json:"id"`
	OK bool   `json:"ok"`
	// Skipped is set, with OK, if the input has nothing to check.
	Skipped bool `json:"skipped,omitzero"`
	// Summary says what was found.
	Summary string `json:"summary"`
	// Fix is empty if OK is set. Command, if there is one, is also the end of Fix.
	Fix     string `json:"fix"`
	Command string `json:"command,omitempty"`
}

// Run runs every check.
func Run(in Input) *Report {
	stored := newStoredRuns(in)
	report := &Report{Schema: Schema, OK: true}
	for _, definition := range []struct {
		id          string
		needsSource bool
		run         func() Check
	}{
		{"test-results", true, in.checkTestResults},
		{"complete-results", true, in.checkCompleteResults},
		{"job-facts", true, in.checkJobFacts},
		{"test-times", true, in.checkTestTimes},
		{"cluster-evidence", true, in.checkClusterEvidence},
		{"allowed-hosts", true, in.checkAllowedHosts},
		{"history", false, stored.checkHistory},
		{"base-branch-runs", false, stored.checkBaseBranchRuns},
		{"token-permissions", false, in.checkTokenPermissions},
	} {
		check := skip("No SOURCE was given.")
		if len(in.Jobs) > 0 || !definition.needsSource {
			check = definition.run()
		}
		check.ID = definition.id
		report.Checks, report.OK = append(report.Checks, check), report.OK && check.OK
	}
	return report
}

func pass(summary string) Check { return Check{OK: true, Summary: summary} }

func skip(summary string) Check { return Check{OK: true, Skipped: true, Summary: summary} }

// fail returns a failed check. command may be empty.
func fail(summary, fix, command string) Check {
	if command != "" {
		fix += " " + command
	}
	return Check{Summary: summary, Fix: fix, Command: command}
}
