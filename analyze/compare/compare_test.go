package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

var messages = map[byte]string{
	't': "TimeoutError: route shop-4f9a01c2 was not admitted after 61s",
	'T': "TimeoutError: route shop-77be3d10 was not admitted after 64s",
	'w': "KeyError: 'currency' is missing from the order",
	'x': "exit status 1",
}

// newJob returns an attempt of run 7. Results read like "cart=p login=t", where a
// key of messages is a failure, and no name is the job itself.
func newJob(attempt int, results string, changes ...func(*ci.Observation)) *ci.Observation {
	o := &ci.Observation{Job: ci.Job{Name: "e2e", Run: "7", Attempt: attempt, Commit: "aaa", Conclusion: ci.Success}}
	for _, result := range slices.Sorted(strings.FieldsSeq(results)) {
		name, letter, _ := strings.Cut(result, "=")
		test, outcome := ci.TestID{Name: name}, ci.Outcome(letter[0])
		if message := messages[letter[0]]; message != "" {
			outcome, o.Job.Conclusion = ci.Failed, ci.Failure
			o.Failures = append(o.Failures, ci.ObservedFailure{Test: test, Excerpt: message})
		} else if outcome == ci.Flaky {
			o.Failures = append(o.Failures, ci.ObservedFailure{Test: test, Excerpt: messages['t'], Retried: true})
		}
		if name != "" {
			o.Tests, o.Outcomes = append(o.Tests, test), append(o.Outcomes, outcome)
		}
	}
	for _, change := range changes {
		change(o)
	}
	return o
}

func withFacts(j ci.Job) func(*ci.Observation) { return func(o *ci.Observation) { o.Job = j } }
func withName(n string) func(*ci.Observation)  { return func(o *ci.Observation) { o.Job.Name = n } }

func withWorkflow(name string) func(*ci.Observation) {
	return func(o *ci.Observation) { o.Job.Workflow = name }
}

func formatComparison(c *Comparison) string {
	words := []string{string(c.Rerun)}
	for _, job := range c.Jobs {
		for _, f := range job.Failures {
			words = append(words, strings.TrimRight(fmt.Sprintf("%s:%s:%s:%s", f.Test, f.Change, f.Verdict, f.Confidence), ":"))
		}
	}
	return strings.Join(words, " ")
}

func TestJobs(t *testing.T) {
	onPR := func(run, base string) func(*ci.Observation) {
		return withFacts(ci.Job{Name: "e2e", Run: run, Commit: "aaa", PR: 3, Base: base})
	}
	for _, test := range []struct {
		name          string
		before, after *ci.Observation
		expected      string
	}{
		{"green twice", newJob(1, "a=p"), newJob(2, "a=p"), "needless"},
		{"passed", newJob(1, "a=t"), newJob(2, "a=p"), "needless a:passed:flake:confirmed"},
		{"passed on a retry", newJob(1, "a=t"), newJob(2, "a=k"), "needless a:passed:flake:confirmed"},
		{"the same but for ids", newJob(1, "a=t b=w"), newJob(2, "a=T b=p"), "pointless a:same b:passed:flake:confirmed"},
		{"bare twice", newJob(1, "=x"), newJob(2, "=x"), "pointless :same"},
		{"another way", newJob(1, "a=t"), newJob(2, "a=w"), "unclear a:different"},
		{"failed through a subtest", newJob(1, "a=t"), newJob(2, "a=f"), "unclear a:different"},
		{"new after a pass", newJob(1, "a=t b=p"), newJob(2, "a=p b=w"), "worth b:new a:passed:flake:confirmed"},
		{"new and never passed", newJob(1, "=t"), newJob(2, "b=w"), "unclear b:new :not_run"},
		{"skipped is not passed", newJob(1, "a=t b=p"), newJob(2, "a=s b=p"), "worth a:not_run"},
		{"absent is not passed", newJob(1, "a=t b=p"), newJob(2, "b=p"), "worth a:not_run"},
		{"others went missing", newJob(1, "a=t b=p"), newJob(2, "a=p"), "unclear a:passed:flake:confirmed"},
		{"results lost", newJob(1, "a=t"), newJob(2, "a=p", func(o *ci.Observation) { o.Lost = true }), "unclear a:passed:flake:confirmed"},
		{"no results at all", newJob(1, "", withFacts(ci.Job{})), newJob(2, "", withFacts(ci.Job{})), "unclear"},
		{"the job itself passed", newJob(1, "=t"), newJob(2, ""), "needless :passed:flake:confirmed"},
		{"the job's end is unknown", newJob(1, "=t"), newJob(2, "a=p", func(o *ci.Observation) { o.Job.Conclusion = "" }), "worth :not_run"},
		{"one of the job's two stays", newJob(1, "=t =w"), newJob(2, "=w"), "pointless :same :not_run"},
		{"carried over", newJob(1, "a=t"), newJob(1, "a=t"), "worth a:not_run"},
		{"another job", newJob(1, "a=t"), newJob(2, "a=p", withName("other")), "worth a:not_run"},
		{"a later commit", newJob(1, "a=t"), newJob(1, "a=p", withFacts(ci.Job{Name: "e2e", Run: "8", Commit: "bbb"})), "needless a:passed"},
		{"the same commit", newJob(1, "a=t"), newJob(1, "a=p", withFacts(ci.Job{Name: "e2e", Run: "8", Commit: "aaa"})), "needless a:passed:flake:confirmed"},
		{"a PR on the same base", newJob(1, "a=t", onPR("7", "b")), newJob(1, "a=p", onPR("8", "b")), "needless a:passed:flake:confirmed"},
		{"a PR on a newer base", newJob(1, "a=t", onPR("7", "b")), newJob(1, "a=p", onPR("8", "c")), "needless a:passed"},
		{"a PR on an unknown base", newJob(1, "a=t", onPR("7", "")), newJob(1, "a=p", onPR("8", "")), "needless a:passed"},
		{"a job that merges the base branch", newJob(1, "a=t"), newJob(2, "a=p", func(o *ci.Observation) { o.Job.MergesBase = true }), "needless a:passed"},
		{"the same name in another workflow", newJob(1, "a=t", withWorkflow("ci")), newJob(2, "a=p", withWorkflow("nightly")), "worth a:not_run"},
		{"plain directories", newJob(1, "a=t", withFacts(ci.Job{Name: "one"})), newJob(1, "a=p", withFacts(ci.Job{Name: "two"})), "needless a:passed:flake:likely"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := formatComparison(Jobs([]*ci.Observation{test.before}, []*ci.Observation{test.after})); got != test.expected {
				t.Errorf("got %q, expected %q", got, test.expected)
			}
		})
	}
}

func TestLastAttempt(t *testing.T) {
	build := func(n int) func(*ci.Observation) {
		return withFacts(ci.Job{Name: "e2e", Run: fmt.Sprint(n), Commit: "aaa", Started: time.Unix(int64(n), 0)})
	}
	for expected, jobs := range map[string][]*ci.Observation{
		"pointless a:same b:not_run":        {newJob(3, "a=w"), newJob(1, "a=t"), newJob(2, "a=w"), newJob(1, "b=t", withName("lint"))},
		"needless a:passed:flake:confirmed": {newJob(1, "a=p", build(10)), newJob(1, "a=t", build(9))},
	} {
		if c, err := LastAttempt(jobs); err != nil || formatComparison(c) != expected {
			t.Errorf("got %+v, %v, expected %q", c, err, expected)
		}
	}
	if _, err := LastAttempt([]*ci.Observation{newJob(1, "a=t"), newJob(1, "b=t", withName("lint"))}); !errors.Is(err, ErrOneAttempt) {
		t.Errorf("got %v, expected ErrOneAttempt", err)
	}
}
