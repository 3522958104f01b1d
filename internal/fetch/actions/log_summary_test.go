package actions

import (
	"fmt"
	"strings"
	"testing"
)

func buildScriptLog(steps ...string) string {
	var log strings.Builder
	for _, script := range steps {
		first, _, _ := strings.Cut(script, "\n")
		log.WriteString("2026-10-30T18:00:00.1234567Z ##[group]Run " + first + "\r\n")
		for line := range strings.SplitSeq(script, "\n") {
			if !strings.Contains(first, "@") {
				log.WriteString("2026-10-30T18:00:00.1234567Z \x1b[36;1m" + line + "\x1b[0m\r\n")
			}
		}
		log.WriteString("2026-10-30T18:00:00.1234567Z shell: /usr/bin/bash -e {0}\r\n2026-10-30T18:00:00.1234567Z ##[endgroup]\r\n")
	}
	return log.String()
}

func TestIsOnlyShellLogic(t *testing.T) {
	for index, test := range []struct {
		steps    []string
		expected bool
	}{
		{[]string{"exit 1"}, true},
		{[]string{"re-actors/alls-green@release/v1"}, true},
		{[]string{"# all must pass\nfor r in failure success; do\n  [[ $r == success || $r == skipped ]] || { echo \"a job: ${r}\" >&2; exit 1; }\ndone"}, true},
		{[]string{"bad=$(echo \"$NEEDS\" | jq -r '.[] | select(.result != \"success\")')\ntest -z \"$bad\""}, true},
		{[]string{"actions/checkout@v7", `test "failure" = success`}, true},
		{[]string{"actions/checkout@v7", "test -f LICENSE"}, false},
		{[]string{"actions/download-artifact@v5", "exit 1"}, false},
		{[]string{"make scan", "exit 1"}, false},
		{[]string{"echo checking\nif ! ./verify.sh; then exit 1; fi"}, false},
		{[]string{`test -z "$(gofmt -l .)"`}, false},
		{[]string{"LEVEL=high scan"}, false},
		{[]string{`"$TOOLS/scan"`}, false},
		{[]string{`${SCANNER}`}, false},
		{nil, false},
	} {
		t.Run(fmt.Sprint(index), func(t *testing.T) {
			facts, err := scanLog(strings.NewReader(buildScriptLog(test.steps...)))
			if err != nil || facts.steps.isOnlyShellLogic() != test.expected {
				t.Errorf("%q: %t, %v", test.steps, !test.expected, err)
			}
		})
	}
}

func FuzzScanLog(f *testing.F) {
	f.Add(buildScriptLog("exit 1") + "Artifact a has been successfully uploaded! Final size is 1 bytes. Artifact ID is 2")
	f.Add(strings.Repeat("x", maxLineBytes+1) + "\n" + buildScriptLog("make"))
	f.Fuzz(func(t *testing.T, log string) {
		facts, err := scanLog(strings.NewReader(log))
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(log, "\n")
		for _, h := range facts.headers {
			if !strings.Contains(lines[h.line-1], h.title) {
				t.Errorf("line %d is not %q", h.line, h.title)
			}
		}
	})
}
