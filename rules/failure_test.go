package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/rules"
)

func newRuleSet(t *testing.T, items ...string) *rules.Set {
	t.Helper()
	var text strings.Builder
	text.WriteString("rules:\n")
	for i, item := range items {
		fmt.Fprintf(&text, "  - {id: r%d, summary: s, %s}\n", i, item)
	}
	file, err := rules.Parse("r.yaml", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return rules.NewSet(file.Rules, nil)
}

// describeMatch says whether, or why not, a text matches the set's first rule.
func describeMatch(set *rules.Set, text string) string {
	matches, misses := set.MatchFailure(rules.Failure{Test: "TestCart", Text: text})
	switch {
	case len(matches) > 0 && matches[0].Rule == set.Rules[0]:
		return fmt.Sprint("matches at ", matches[0].Line)
	case len(misses) > 0:
		return misses[0].Why
	}
	return "nothing"
}

func expectMatch(t *testing.T, set *rules.Set, text, expected string) {
	t.Helper()
	if got := describeMatch(set, text); !strings.Contains(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestMatchFailureGuardsFlakeRules(t *testing.T) {
	const (
		transientError = "store: shard moved"
		compared       = "error text that the test expects"
		expects        = "what the check on line"
		survived       = "retried or ignored"
		second         = "what else went wrong"
		source         = "source code"
	)
	set := newRuleSet(t, "verdict: flake, match: {text: shard moved}", "verdict: noise, match: {text: ^janitor}")
	for _, c := range []struct{ name, text, expected string }{
		{"plain", "starting\n\n@", "matches at 2"},
		{"free words after it", "a_test.go:3: @\na_test.go:9: the total is off by one", "what else went wrong, on line 2"},
		{"teardown after it", "a_test.go:3: @\na_test.go:9: deleting the namespace", "matches at 0"},
		{"a race beside it", "a_test.go:3: @\nWARNING: DATA RACE", second},
		{"CRLF and timestamps", "09:00:01  starting\r\n09:00:02  @\r\n", "matches at 1"},
		{"after a doubted mention", "janitor: @\n+ echo '@'\n@", "matches at 2"},
		{"Gomega error", "Expected success, but got an error:\n    <*errors.errorString>:\n    @", "matches at 2"},
		{"old Gomega error", "Expected error:\n    <*url.Error>: {}\n    @\nnot to have occurred", "matches at 2"},
		{"Gomega nil", "Expected\n    <*errors.errorString>: @\nto be nil", "matches at 1"},
		{"Gomega poll", "[FAILED] Timed out after 9s.\nExpected\n    <bool>: false\nto be true\nevent: @", "matches at 4"},
		{"testify error", "\tError Trace:\ta_test.go:9\n\tError:      \tReceived unexpected error:\n\t            \t@\n\tTest:       \tTestCart", "matches at 2"},
		{"testify message", "\tError:      \tNot equal:\n\t            \texpected: 0\n\t            \tactual  : 1\n\tMessages:   \t@", "matches at 3"},
		{"got in place of a value", `a_test.go:9: got "@", want "ready"`, "matches at 0"},
		{"pytest message", ">   assert rc == 0, err\nE   AssertionError: @\nE   assert 1 == 0", "matches at 1"},
		{"pytest message that wants no error", "E   AssertionError: expected no error: @\nE   assert 1 == 0", "matches at 0"},
		{"pytest message that got it", "E   AssertionError: expected a pod but got @\nE   assert 1 == 0", "matches at 0"},
		{"output of a failed command", "E   CalledProcessError: exit status 1\n--- Captured stderr call ---\n@", "matches at 2"},
		{"last of the retries", "@, retrying\n@, retrying\n@\nexit status 1", "matches at 2"},
		{"last attempt", "attempt 1/2 failed: @\nattempt 2/2 failed: @\nexit status 1", "matches at 1"},
		{"retries given up", "@, retrying\ngiving up\nexit status 1", "matches at 0"},

		{"testify expects it", "\tError:      \tNot equal:\n\t            \texpected: \"@\"\n\t            \tactual  : \"<nil>\"", expects},
		{"Gomega expects it", "Expected\n    <nil>: nil\nto match error\n    <string>: @", compared},
		{"Gomega compares it", "Expected\n    <string>: @\nto contain substring\n    <string>: access denied", compared},
		{"pytest expects it", "E   AssertionError: assert '@' in 'fine'", expects},
		{"pytest expects it on the left", "E   AssertionError: assert '@' == 'fine'", expects},
		{"pytest's message expects it", "E   AssertionError: expected '@' to be retried\nE   assert 1 == 2", expects},
		{"a later line expects it", "E   assert 1 == 2\n\nE   expected '@' to be retried", expects},
		{"testify's message expects it", "\tError:      \tNot equal:\n\t            \texpected: 2\n\t            \tactual  : 1\n\tMessages:   \tshould retry on @", "only mentions"},
		{"pytest.raises", "E   AssertionError: Regex pattern did not match.\nE    Regex: '@'\nE    Input: 'fine'", expects},
		{"Jest expects it", "expect(received).toThrow(expected)\n\nExpected substring: \"@\"\nReceived message: \"fine\"", expects},
		{"JUnit expects it", "java.lang.AssertionError: expected:<@> but was:<null>", expects},
		{"want after got", `a_test.go:9: err = <nil>, want "@"`, expects},
		{"want alone", "a_test.go:9: expected @", expects},
		{"a diff", "a_test.go:9: mismatch (-want +got):\n- \"@\",\n+ \"\",", expects},
		{"logged as well as expected", "log: @\na_test.go:9: want error \"lost\", got nil", second},

		{"retried on its line", "@, will retry\nbad size", survived},
		{"retried below", "Error: @\nRetrying in 5s\ndone\nmake: *** Error 1", survived},
		{"retried by count", "attempt 1/3 failed: @\nlisting\nbad size", survived},
		{"pulled at the next try", "Failed to pull image: @\nSuccessfully pulled image\ntimed out", survived},
		{"ignored", "warning: @; ignoring\nbad size", survived},

		{"then a wrong answer", "@\ncart_test.go:9: got 2, want 3", second},
		{"then a wrong value", "@\ncart_test.go:9: Total() = 2, want 3", second},
		{"then a bare assertion", "@\nAssertionError: a revoked key must be refused\nassert 200 == 403", second},
		{"then a testify failure", "    a_test.go:8: @\n    a_test.go:9:\n        \tError Trace:\ta_test.go:9\n        \tError:      \tShould be true", second},
		{"then a Jest failure", "@\nexpect(received).toBe(expected)\n\nExpected: 3\nReceived: 2", second},
		{"then a bug", "@\nKeyError: 'total'", second},
		{"in the clean-up after a wrong answer", "Expected\n    <int>: 2\nto equal\n    <int>: 3\ncleanup: @", second},

		{"pytest source", "    def test_a():\n        mock.fail('@')\n>       run()\nE       ValueError: bad size", source},
		{"pytest argument", "reason = '@'\n\n>   run()\nE   ValueError: bad size", source},
		{"traceback source", "  File \"a.py\", line 9, in f\n    retry_on('@')\nValueError: bad size", source},
		{"source in an image build", "#9 1.20   File \"a.py\", line 9, in f\n#9 1.20     retry_on('@')\n#9 1.21 ValueError: bad size", source},
		{"code frame", "Error: bad size\n    8 |   reject('@')", source},
		{"test name", "--- FAIL: TestRetry/@ (0.00s)\n    a_test.go:9: bad size", "name of a test"},
		{"echoed command", "+ grep -v '@' log\nexit status 1", "shell echoed"},
		{"captured log", "E   ValueError: bad size\n--- Captured log call ---\n@", "output that the test printed"},
		{"raised by a mock", "mock.py:1189: in _execute_mock_call\n    raise effect\nE   RuntimeError: @", "own mock"},
		{"an item of a list", "E   AssertionError: assert 1 == 2\nE    +  where 1 = len(['@'])", "data that a failed check"},
		{"noise", "janitor: @\nbad size", "noise rule"},
		{"loopback", "dial tcp 127.0.0.1:80: i/o timeout: @", "the same machine"},
		{"own service", "Get http://cart.shop.svc: connection reset: @", "the product's own"},
	} {
		t.Run(c.name, func(t *testing.T) { expectMatch(t, set, strings.ReplaceAll(c.text, "@", transientError), c.expected) })
	}
}

func TestMatchFailureAllowsANamedTarget(t *testing.T) {
	const text = "dial tcp 127.0.0.1:5432: connect: connection refused"
	for rule, expected := range map[string]string{
		`match: {text: connection refused}`:                  "the same machine",
		`match: {text: '127\.0\.0\.1:5432.*refused'}`:        "matches at 0",
		`match: {text: connection refused}, tests: TestCart`: "matches at 0",
		`match: {text: connection refused}, tests: TestTill`: "other jobs or tests",
	} {
		t.Run(rule, func(t *testing.T) { expectMatch(t, newRuleSet(t, "verdict: flake, "+rule), text, expected) })
	}
}

func TestMatchFailureGuardsRegressionRules(t *testing.T) {
	set := newRuleSet(t, "verdict: regression, match: {text: no such kind}")
	for text, expected := range map[string]string{
		"got 2, want 3\nno such kind":                     "matches at 1",
		`want error "no such kind", got nil`:              "matches at 0",
		"no such kind, retrying\ncreated\ntimed out":      "retried",
		"    raises('no such kind')\nE   TimeoutError: x": "source code",
	} {
		t.Run(text, func(t *testing.T) { expectMatch(t, set, text, expected) })
	}
}

// getBuiltinVerdict returns the verdict that the built-in signatures give a failure, or "".
func getBuiltinVerdict(set *rules.Set, failure rules.Failure) rules.Verdict {
	var verdict rules.Verdict
	matches, _ := set.MatchFailure(failure)
	for _, match := range matches {
		if match.Rule.Verdict == rules.Regression || match.Rule.Verdict == rules.Flake && verdict == "" {
			verdict = match.Rule.Verdict
		}
	}
	return verdict
}

func TestBuiltinRulesDecideOnlyByTheCause(t *testing.T) {
	const (
		rateLimit    = "Error response from daemon: toomanyrequests: Rate exceeded"
		exit         = "\nmake: *** [Makefile:9: e2e] Error 1"
		npmTimeout   = "npm error code ETIMEDOUT\nnpm error network request to https://mirror.example/a/-/a-1.tgz failed, reason: connect ETIMEDOUT "
		sshHandshake = "ssh: handshake failed: EOF"
	)
	set, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		test, text string
		expected   rules.Verdict
	}{
		"a transient error ends the step":  {text: rateLimit + "\nSee 'docker run --help'." + exit, expected: rules.Flake},
		"its consequence follows":          {text: rateLimit + "\nError: failed to start the container" + exit, expected: rules.Flake},
		"the step continued":               {text: rateLimit + "\nUsing the cached image" + exit},
		"another error follows":            {text: rateLimit + "\nerror: the cart total is off" + exit},
		"another process had failed":       {text: "error: cannot render the chart" + exit + "\n" + rateLimit + exit},
		"a failed test of another runner":  {text: "[  FAILED  ] Cart.Total\n" + rateLimit + exit},
		"a debug line":                     {text: "DEBUG " + rateLimit + exit},
		"a failed upload of metrics":       {text: "error: bad size\nFailed to upload metrics: net/http: TLS handshake timeout" + exit},
		"a zero count":                     {text: "Compilation failures      0" + exit},
		"an earlier command's error":       {text: "./setup.sh: line 3: ccache: command not found\n+ ./deploy\nerror: deploy is blocked" + exit},
		"a warning that apt depends on":    {text: "W: Failed to fetch http://deb.example/InRelease  Temporary failure resolving 'deb.example'\n$ apt-get install jq\nE: Unable to locate package jq" + exit, expected: rules.Flake},
		"a public host":                    {text: npmTimeout + "203.0.113.7:443" + exit, expected: rules.Flake},
		"a private host":                   {text: npmTimeout + "10.20.30.40:443" + exit},
		"a test that uses SSH":             {test: "TestDeploy", text: sshHandshake, expected: rules.Flake},
		"a test of SSH":                    {test: "TestSSHKeyExchange", text: sshHandshake},
		"a failed command's output":        {test: "test_pull", text: "E   AssertionError: pull failed: toomanyrequests\nE   assert 1 == 0", expected: rules.Flake},
		"a wrong count":                    {test: "test_pull", text: "E   AssertionError: pull failed: toomanyrequests\nE   assert 1 == 2"},
		"a message about the error":        {test: "test_pull", text: "E   AssertionError: no backoff on toomanyrequests\nE   assert False"},
		"a message without a quoted error": {test: "test_pull", text: "E   AssertionError: toomanyrequests was swallowed\nE   assert False"},
		"a message that names a timeout":   {test: "testPull", text: "org.opentest4j.AssertionFailedError: TLS handshake timeout is retried ==> expected: <true> but was: <false>"},
		"a Go failure in the past tense":   {test: "TestPull", text: "pull_test.go:9: " + rateLimit + "\npull_test.go:20: stopped container kept its address"},
		"a Go test's teardown":             {test: "TestPull", text: "pull_test.go:9: " + rateLimit + "\npull_test.go:20: deleting deployment cart", expected: rules.Flake},
		"a debug line above free words":    {test: "test_sum", text: "DEBUG " + rateLimit + "\nthe total is 3"},
		"a Go message about the error":     {test: "TestPull", text: "pull_test.go:9: client did not retry on toomanyrequests"},
		"a Go failure with a delete in it": {test: "TestPull", text: "pull_test.go:9: " + rateLimit + "\npull_test.go:20: deleted pod is still listed"},
		"an argument":                      {test: "TestPull", text: `pull_test.go:9: IsRetriable("` + rateLimit + `") = false, want true`},
		"an argument of a predicate":       {test: "pull", text: `assertion failed: is_transient("` + rateLimit + `")`},
		"the name of a case":               {test: "TestPull", text: `pull_test.go:9: case "` + rateLimit + `": wrong category`},
		"the subject of a check":           {test: "test_pull", text: "AssertionError: '" + rateLimit + "' unexpectedly found in the log"},
		"a quoted error":                   {test: "TestPull", text: `pull_test.go:9: couldn't pull, output "` + rateLimit + `": exit status 1`, expected: rules.Flake},
		"a quoted command":                 {test: "TestPull", text: `pull_test.go:9: command "docker pull cart" failed: ` + rateLimit, expected: rules.Flake},
		"an error's constructor":           {test: "pull", text: `called unwrap on an Err value: Pull("` + rateLimit + `")`, expected: rules.Flake},
		"a programming error":              {test: "test_pull", text: "E   KeyError: '" + rateLimit + "'"},
		"a call that was not made":         {test: "test_pull", text: "E   AssertionError: Expected 'retry' to have been called once.\nE   side_effect: " + rateLimit},
		"a workflow command":               {text: "::warning title=Cache::" + rateLimit + "\nCoverage is below 80%" + exit},
		"the topic of a message":           {test: "TestPull", text: "pull_test.go:9: no event was recorded for toomanyrequests"},
		"the subject of a requirement":     {test: "TestPull", text: "pull_test.go:9: toomanyrequests must be retried"},
		"the reason for a failed wait":     {test: "TestPull", text: "pull_test.go:9: waiting for pod/cart: toomanyrequests", expected: rules.Flake},
		"an argument that pytest shows":    {test: "test_pull", text: "E   assert False\nE    +  where False = is_transient(PullError('toomanyrequests'))"},
		"an expected call":                 {test: "TestPull", text: "controller.go:97: missing call(s) to *mocks.Log.Warn(is equal to toomanyrequests (string))"},
		"Minitest's expected text":         {test: "test_pull", text: `Minitest::Assertion: Expected "ok" to include "toomanyrequests".`},
		"the object of a preposition":      {test: "TestPull", text: "pull_test.go:9: gave up too early on toomanyrequests"},
		"the name of a compared case":      {test: "TestPull", text: "pull_test.go:9: toomanyrequests: got Permanent, want Transient"},
		"a race after it":                  {test: "TestPull", text: "pull_test.go:9: toomanyrequests\ntesting.go:1399: race detected during execution of test"},
		"another target had failed":        {text: "make[1]: *** Waiting for unfinished jobs....\n" + rateLimit + exit},
		"the object of a verb":             {test: "TestPull", text: "pull_test.go:9: the condition does not reflect toomanyrequests"},
		"an error that a test got":         {test: "TestPull", text: "pull_test.go:9: the pull ended with toomanyrequests", expected: rules.Flake},
		"the middle of a tool's sentence":  {test: "pulls", text: "Error: Client network socket disconnected before secure TLS connection was established", expected: rules.Flake},
		"an author's sentence":             {test: "pulls", text: "[FAILED] Operator swallowed toomanyrequests"},
		"a Go failure in free words":       {test: "TestPull", text: "pull_test.go:9: " + rateLimit + "\npull_test.go:20: could not find the item"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := getBuiltinVerdict(set, rules.Failure{Test: c.test, Text: c.text}); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func TestSymptomsExcludeNoise(t *testing.T) {
	failure := rules.Failure{Text: "janitor: timed out\nbad size"}
	if got := newRuleSet(t, "verdict: noise, match: {text: ^sweeper}").NewFailureMatcher(failure).Symptoms(); len(got) != 1 {
		t.Errorf("without the noise rule: %v", got)
	}
	if got := newRuleSet(t, "verdict: noise, match: {text: ^janitor}").NewFailureMatcher(failure).Symptoms(); len(got) != 0 {
		t.Errorf("with the noise rule: %v", got)
	}
}

func BenchmarkMatchFailure(b *testing.B) {
	set, err := rules.Load(rules.Options{})
	if err != nil {
		b.Fatal(err)
	}
	trace := strings.Repeat("tests/test_cart.py:41: in test_total\n    reply = client.get(url, timeout=30)\n", 8)
	for name, last := range map[string]string{
		"wrong answer": "E   assert 200 == 403",
		"timeout":      "E   TimeoutError: cart was not Ready after 180s",
		"signature":    "E   RuntimeError: Error response from daemon: toomanyrequests: Rate exceeded",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				matcher := set.NewFailureMatcher(rules.Failure{Text: trace + last})
				matcher.Match()
				matcher.Symptoms()
			}
		})
	}
}
