package trend

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// failureTexts are what the letters of a result string stand for. A capital letter passed on a retry.
var failureTexts = map[byte]string{
	'a': "OrderError: currency is missing from the order",
	'b': "ValueError: pallet weight exceeds the carrier limit",
	'c': "registry said toomanyrequests while pulling the importer",
	't': "context deadline exceeded",
	'x': "exit status 1",
}

// flakyResults has five isolated failures.
const flakyResults = "..a....a.....a....a...a...."

// results maps a test's name to a character for each run: "." passed, " " did
// not run, and a letter failed. The test "" is the job itself.
type results map[string]string

// jobFixture is one job's runs, an hour apart up to the period's end.
type jobFixture struct {
	nameSuffix string
	results    results
	// modify changes the run with the given index.
	modify func(index int, o *ci.Observation)
}

func repeatPass(count int) string { return strings.Repeat(".", count) }

func (j jobFixture) buildObservations() []*ci.Observation {
	names := slices.Sorted(maps.Keys(j.results))
	observations := make([]*ci.Observation, len(j.results[names[0]]))
	for i := range observations {
		started := synthetic.Period().End.Add(time.Duration(i-len(observations)) * time.Hour)
		o := &ci.Observation{Job: ci.Job{
			Name: "e2e" + j.nameSuffix, Run: fmt.Sprint(i), Commit: fmt.Sprint("c", i), Branch: "main",
			Conclusion: ci.Success, Started: started, Finished: started.Add(30 * time.Minute),
		}}
		for _, name := range names {
			id, outcome := ci.TestID{Class: "shop", Name: name}, ci.Passed
			switch letter := j.results[name][i]; {
			case letter == ' ':
				outcome = ci.Absent
			case failureTexts[letter] != "":
				outcome, o.Job.Conclusion = ci.Failed, ci.Failure
				o.Failures = append(o.Failures, ci.ObservedFailure{Test: id, Excerpt: failureTexts[letter]})
			case letter != '.':
				outcome = ci.Flaky
				o.Failures = append(o.Failures, ci.ObservedFailure{Test: id, Excerpt: failureTexts[letter+'a'-'A'], Retried: true})
			}
			if name != "" {
				o.Tests, o.Outcomes = append(o.Tests, id), append(o.Outcomes, outcome)
			}
		}
		if observations[i] = o; j.modify != nil {
			j.modify(i, o)
		}
	}
	return observations
}

// newInput takes rules as the YAML value of the key "rules".
func newInput(t testing.TB, rules string, jobs ...jobFixture) Input {
	t.Helper()
	var past ci.Past
	for _, j := range jobs {
		past.Observations = append(past.Observations, j.buildObservations()...)
	}
	slices.SortStableFunc(past.Observations, func(a, b *ci.Observation) int { return a.Job.Started.Compare(b.Job.Started) })
	return Input{Period: synthetic.Period(), Past: &past, Rules: synthetic.Rules(t, "rules: "+rules)}
}

func buildReport(t testing.TB, jobs ...jobFixture) *Report {
	t.Helper()
	return Build(newInput(t, "[]", jobs...))
}

func setDistinctPRs(index int, o *ci.Observation) { o.Job.PR = index + 1 }
func setSamePR(_ int, o *ci.Observation) {
	o.Job.PR, o.Job.Run, o.Job.Commit = 7, "pr-"+o.Job.Run, "pr-"+o.Job.Commit
}
