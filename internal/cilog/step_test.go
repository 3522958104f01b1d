package cilog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/cilog"
)

// describeSteps returns each failed step as its name and its lines, with their numbers.
func describeSteps(log string) []string {
	var descriptions []string
	for _, step := range cilog.FindFailedSteps(cilog.StripColors([]byte(log)), 1) {
		description := step.Name + ":"
		for _, line := range step.Lines {
			description += fmt.Sprintf(" %d=%s", line.Number, line.Text)
		}
		if step.IsAborted {
			description += " (aborted)"
		}
		descriptions = append(descriptions, description)
	}
	return descriptions
}

var framedLogs = map[string]struct {
	log      string
	expected []string
}{
	"no framing": {"building\nboom\n", []string{": 1=building 2=boom"}},
	"Actions script": {
		"##[group]Run make\nmake\nshell: bash\n##[endgroup]\nfine\n##[group]Run ./e2e\n./e2e\n##[endgroup]\nboom\n##[error]Process completed with exit code 2.\nPost job cleanup.\nbye\n",
		[]string{"Run ./e2e: 6=Run ./e2e 9=boom 10=##[error]Process completed with exit code 2."},
	},
	"Actions local action": {
		"##[group]Run ./deploy\nwith:\n##[endgroup]\n##[error]boom\nbye\n##[group]Run make\nmake\n##[endgroup]\n##[error]a.go:1: only an annotation\n",
		[]string{"Run ./deploy: 1=Run ./deploy 4=##[error]boom"},
	},
	"Actions timeout": {"slow\n##[error]The operation was canceled.\n", []string{": 1=slow 2=##[error]The operation was canceled. (aborted)"}},
	"Azure": {
		"##[section]Starting: lint\nfine\n##[section]Finishing: lint\n##[section]Starting: e2e\nboom\n##[error]Bash exited with code '2'.\n##[section]Finishing: e2e\n",
		[]string{"e2e: 5=boom 6=##[error]Bash exited with code '2'."},
	},
	"GitLab": {
		"section_start:1:get_sources\r\x1b[0KFetching\nsection_end:2:get_sources\r\x1b[0Ksection_start:2:step_script\r\x1b[0K$ make\n" +
			"boomsection_end:3:step_script\r\x1b[0Ksection_start:3:after_script\r\x1b[0KRunning after_script\nerror: no cluster\n\x1b[31;1mERROR: Job failed: exit code 1\n",
		[]string{"step_script: 2=$ make 3=boom 5=ERROR: Job failed: exit code 1"},
	},
	"GitLab system failure": {"ERROR: Job failed (system failure): aborted\n", []string{": 1=ERROR: Job failed (system failure): aborted (aborted)"}},
	"Travis": {
		"travis_time:start:1\r\x1b[0K$ lint\nfine\ntravis_time:end:1\r\x1b[0KThe command \"lint\" exited with 0.\ntravis_time:start:2\r\x1b[0K$ make\n10%\r100% boom\n" +
			"The command \"make\" exited with 2.\nstore build cache\nDone. Your build exited with 1.\n",
		[]string{`make: 4=$ make 5=100% boom 6=The command "make" exited with 2.`},
	},
	"Jenkins": {
		"[Pipeline] sh\nboom\n[Pipeline] { (Declarative: Post Actions)\nerror: no report\n[Pipeline] End of Pipeline\nERROR: script returned exit code 2\nFinished: FAILURE\n",
		[]string{": 2=boom 6=ERROR: script returned exit code 2 7=Finished: FAILURE"},
	},
	"CircleCI":  {"boom\nExited with code exit status 1\nUploading\n", []string{": 1=boom 2=Exited with code exit status 1"}},
	"Buildkite": {"~~~ Running commands\nboom\n🚨 Error: The command exited with status 1\n^^^ +++\n", []string{": 2=boom 3=🚨 Error: The command exited with status 1"}},
	"TeamCity": {
		"[09:00:00] :\t [Step 1/2] Process exited with code 0\n[09:00:01]W:\t [Step 2/2] boom\n[09:00:01]W:\t [Step 2/2] Process exited with code 1\n",
		[]string{": 2=boom 3=Process exited with code 1"},
	},
	"Prow": {
		"boom\n" + `{"component":"entrypoint","error":"wrapped process failed: exit status 1"}` + "\nLink to job on registry info site: x\n",
		[]string{`: 1=boom 2={"component":"entrypoint","error":"wrapped process failed: exit status 1"}`},
	},
	"Tekton": {
		"[e2e : run] boom\ncontainer step-run has failed  : []\n[e2e : report] 2026/03/01 09:00:00 Skipping step because a previous step failed\n",
		[]string{": 1=boom 2=container step-run has failed  : []"},
	},
}

func TestFindFailedSteps(t *testing.T) {
	for name, c := range framedLogs {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.expected, describeSteps(c.log)); diff != "" {
				t.Errorf("steps (-expected +actual):\n%s", diff)
			}
		})
	}
}

func TestFindFailedStepsKeepsTheEndOfALongStep(t *testing.T) {
	const lineCount = 100_000
	steps := cilog.FindFailedSteps([]byte(strings.Repeat("compiling a package\n", lineCount)+"boom\n"), 1)
	lines := steps[0].Lines
	if last := lines[len(lines)-1]; len(lines) > lineCount/10 || last != (cilog.Line{Text: "boom", Number: lineCount + 1}) {
		t.Errorf("kept %d lines, ending with %v", len(lines), last)
	}
}

func FuzzFindFailedSteps(f *testing.F) {
	for _, c := range framedLogs {
		f.Add(c.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		lines := strings.Split(strings.ToValidUTF8(log, "\uFFFD"), "\n")
		for _, step := range cilog.FindFailedSteps([]byte(strings.Join(lines, "\n")), 1) {
			for _, line := range step.Lines {
				if !strings.Contains(lines[line.Number-1], strings.TrimRight(line.Text, "\uFFFD")) {
					t.Errorf("line %d is %q, not %q", line.Number, lines[line.Number-1], line.Text)
				}
			}
		}
	})
}
