package conformance

import (
	"fmt"
	"strings"
)

// framing is how a CI system wraps the commands of a job.
type framing struct {
	name string
	// lineFormat wraps each line, and has one %s.
	lineFormat string
	// stepStart precedes each command. stepFailure follows a failed one, and jobFailure ends a failed job.
	stepStart, stepFailure, jobFailure string
}

var framings = []framing{
	{name: "plain", lineFormat: "%s"},
	{name: "CRLF", lineFormat: "%s\r"},
	{name: "colours", lineFormat: "\x1b[31m%s\x1b[0m"},
	{name: "caret colours", lineFormat: "^[[31m%s^[[0m"},
	{name: "make", lineFormat: "%s", jobFailure: "make: *** [Makefile:9: test] Error 1\n"},
	{
		name: "Actions", lineFormat: "2026-10-30T18:00:00.0000000Z %s",
		stepStart: "##[group]Run make test\nmake test\n##[endgroup]\n", stepFailure: "##[error]Process completed with exit code 1.\n",
	},
	{
		name: "GitLab", lineFormat: "%s", stepStart: "$ make test\n",
		jobFailure: "Cleaning up project directory and file based variables\nERROR: Job failed: exit code 1\n",
	},
	{
		name: "Jenkins", lineFormat: "[2026-10-30T18:00:00.000Z] %s", stepStart: "[Pipeline] sh\n+ make test\n",
		jobFailure: "[Pipeline] End of Pipeline\nERROR: script returned exit code 1\nFinished: FAILURE\n",
	},
	{
		name: "Azure", lineFormat: "2026-10-30T18:00:00.0000000Z %s", stepStart: "##[section]Starting: test\n",
		stepFailure: "##[error]Bash exited with code '1'.\n##[section]Finishing: test\n",
	},
	{
		name: "Travis", lineFormat: "%s", stepStart: "$ make test\n", stepFailure: "The command \"make test\" exited with 1.\n",
		jobFailure: "Done. Your build exited with 1.\n",
	},
	{name: "Buildkite", lineFormat: "\x1b_bk;t=1793383200000\x07%s", stepStart: "~~~ Running commands\n"},
	{name: "TeamCity", lineFormat: "[18:00:00] :\t [Step 1/2] %s"},
	{name: "docker compose", lineFormat: "e2e-1  | %s"},
	{name: "BuildKit", lineFormat: "#12 3.456 %s"},
	{name: "tkn", lineFormat: "[e2e : run] %s"},
	{name: "ts", lineFormat: "Oct 30 18:00:00 %s"},
}

// GoString keeps rapid's report of a failed case short.
func (f framing) GoString() string { return f.name }

// command is the output of one command in a job's log.
type command struct {
	output    string
	hasFailed bool
}

func (f framing) formatLog(commands []command) string {
	var plain, framed strings.Builder
	hasFailed := false
	for _, c := range commands {
		if plain.WriteString(f.stepStart + c.output); c.hasFailed {
			plain.WriteString(f.stepFailure)
			hasFailed = true
		}
	}
	if hasFailed {
		plain.WriteString(f.jobFailure)
	}
	for line := range strings.Lines(plain.String()) {
		fmt.Fprintf(&framed, f.lineFormat+"\n", strings.TrimSuffix(line, "\n"))
	}
	return framed.String()
}
