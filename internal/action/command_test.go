package action

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseCommand(t *testing.T) {
	for body, expected := range map[string]string{
		"/flakesift": `classify []`,
		"/FlakeSift classify /etc --rerun\r\nhttps://git.example/x": `classify []`,
		"/flakesift https://git.example/1 please":                   `classify [https://git.example/1]`,
		"/flakesift compare https://git.example/1":                  `compare [https://git.example/1]`,
		"/flakesift help":                                          `help []`,
		"/flakesift mark flake test_cart":                          `mark [] flake "test_cart" ""`,
		"/flakesift mark Regression `cart adds [slow]`  see a://1": `mark [a://1] regression "cart adds [slow]" "see a://1"`,
		`/flakesift mark flake "a b" slow DNS`:                     `mark [] flake "a b" "slow DNS"`,
		"/flakesift mark flake - the runner":                       `mark [] flake "" "the runner"`,
		"/flakesift mark flaky test_cart":                          `the verdict to mark is "flaky"`,
		"/flakesift mark flake":                                    `the test's name is missing`,
		"/flakesift rerun":                                         `"rerun" is not a command`,
		"> /flakesift":                                             errNoCommand.Error(),
		"/flakesifter":                                             errNoCommand.Error(),
	} {
		t.Run(body, func(t *testing.T) {
			c, err := parseCommand(body)
			actual := fmt.Sprintf("%s %s %s %q %q", c.verb, c.urls, c.verdict, c.test, c.reason)
			if err != nil {
				actual = err.Error()
			}
			if !strings.HasPrefix(actual, expected) {
				t.Errorf("parsed as %s, expected %s", actual, expected)
			}
		})
	}
}

func FuzzParseCommand(f *testing.F) {
	f.Add(`/flakesift mark flake "a b" https://git.example/1`)
	f.Fuzz(func(t *testing.T, body string) {
		c, err := parseCommand(body)
		// MarkStore identifies a mark's command by these two words.
		if words := strings.Fields(strings.ToLower(body)); err == nil && c.verb == markVerb && (words[1] != markVerb || words[2] != string(c.verdict)) {
			t.Errorf("%q is parsed as %+v", body, c)
		}
	})
}

func TestRunCommand(t *testing.T) {
	for _, test := range []struct{ role, body, expectedVerdict, expectedComment string }{
		{"write", "/flakesift", "unknown", "test_checkout"},
		{"triage", "/flakesift", "", ""},
		{"read", "/flakesift mark flake test_checkout", "", ""},
		{"read", "/flakesift help", "", "mark flake TEST"},
		{"admin", "/flakesift rerun", "", "is not a command"},
		{"admin", "/flakesift mark flake", "", "name is missing"},
		{"admin", "looks good", "", ""},
	} {
		t.Run(test.role+" "+test.body, func(t *testing.T) {
			f := newFixture(t)
			f.hub.Roles["commenter"] = test.role
			pull, _ := addPullRun(f.hub, statusError)
			f.assertVerdict("issue_comment", addCommentEvent(f.hub, pull, "commenter", test.body), test.expectedVerdict)
			assertContains(t, joinBotComments(f.hub, pull), test.expectedComment)
			if writes := f.hub.Writes(); test.expectedComment == "" && len(writes) > 0 {
				t.Errorf("writes are %q, expected none", writes)
			}
		})
	}
}

func TestMarkCommand(t *testing.T) {
	f := newFixture(t)
	pull, _ := addPullRun(f.hub, statusError)
	if err := f.run("issue_comment", addCommentEvent(f.hub, pull, "maintainer", "/flakesift mark flake test_typo")); err == nil {
		t.Error("marking a test that did not fail succeeded")
	}
	assertContains(t, joinBotComments(f.hub, pull), "nothing was marked", "checkout")

	f.assertVerdict("issue_comment", addCommentEvent(f.hub, pull, "maintainer", "/flakesift mark flake test_checkout see https://git.example/7"), "flake")
	_, sameFailure := addPullRun(f.hub, statusError)
	f.assertVerdict("workflow_run", newWorkflowRunEvent(sameFailure, "failure"), "flake")
	assertContains(t, f.summary, "maintainer", "https://git.example/7")
	_, otherFailure := addPullRun(f.hub, "KeyError: 'sku'")
	if err := f.run("workflow_run", newWorkflowRunEvent(otherFailure, "failure")); err != nil || f.outputs["verdict"] == "flake" {
		t.Errorf("another failure of the test is %s, error %v", f.outputs["verdict"], err)
	}

	f.assertVerdict("issue_comment", addCommentEvent(f.hub, pull, "maintainer", "/flakesift mark regression test_checkout"), "regression")
	f.assertVerdict("workflow_run", newWorkflowRunEvent(sameFailure, "failure"), "regression")
}
