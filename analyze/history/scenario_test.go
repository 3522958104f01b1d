package history_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// Scripts have one letter for each run: '.' passes, 's' skips, '-' omits the
// test, 'k' passes on a retry after 't', and any key of failureTexts fails.
const (
	stable       = "........................................"
	intermittent = ".....t.........t..........t............."
)

var failureTexts = map[rune]string{
	't': "TimeoutError: ledger replica lagged behind its leader",
	'g': "TimeoutError: timed out waiting for the condition",
	'w': "AssertionError: refund was paid twice\nassert 2 == 1",
	'W': "AssertionError: refund was paid twice\nassert 7 == 1",
	'a': "AssertionError: assert 200 == 403",
	'e': "shop.StockException: the warehouse has no shelf for this parcel",
	'm': "AssertionError: error rate 1.7% exceeds 0.0%",
	'n': "AssertionError: error rate 3.3% exceeds 0.0%",
	'M': "AssertionError: error rate 100.0% exceeds 0.0%",
	'x': "exit status 1",
}

var scenarioStart = time.Date(2031, 3, 1, 0, 0, 0, 0, time.UTC)

// scenario builds a history, one run every four hours.
type scenario struct {
	ci.Past
	elapsed time.Duration
}

// runOption changes a run before its results are filled in.
type runOption func(*ci.Observation)

func onPR(number int) runOption {
	return func(o *ci.Observation) {
		o.Job.PR, o.Job.Author, o.Job.Base = number, fmt.Sprint("author", number), "base"
	}
}

func withJob(change func(*ci.Job)) runOption { return func(o *ci.Observation) { change(&o.Job) } }
func onBranch(name string) runOption         { return withJob(func(j *ci.Job) { j.Branch = name }) }
func inJob(name string) runOption            { return withJob(func(j *ci.Job) { j.Name = name }) }
func inWorkflow(name string) runOption       { return withJob(func(j *ci.Job) { j.Workflow = name }) }
func byAuthor(name string) runOption         { return withJob(func(j *ci.Job) { j.Author = name }) }
func changing(file string) runOption         { return withJob(func(j *ci.Job) { j.Changed = []string{file} }) }
func fromFork(o *ci.Observation)             { o.Job.Fork = true }

// withTests replaces test_pay with count tests, which all have the script's result.
func withTests(count int) runOption {
	return func(o *ci.Observation) {
		o.Tests = nil
		for i := range count {
			o.Tests = append(o.Tests, ci.TestID{Class: "e2e.test_shop", Name: fmt.Sprintf("test_%02d", i)})
		}
	}
}

// addRuns adds a run of a new commit for each letter of script, and returns the last.
func (s *scenario) addRuns(script string, options ...runOption) *ci.Observation {
	for _, letter := range script {
		number := len(s.Observations) + 1
		s.elapsed += 4 * time.Hour
		o := &ci.Observation{Tests: []ci.TestID{{Class: "e2e.test_shop", Name: "test_pay"}}, Job: ci.Job{
			Repo: "acme/shop", Name: "e2e", Run: fmt.Sprint(number), Attempt: 1, Commit: fmt.Sprint("c", number), Branch: "main",
			Conclusion: ci.Success, Started: scenarioStart.Add(s.elapsed), Finished: scenarioStart.Add(s.elapsed + time.Hour),
		}}
		for _, option := range options {
			option(o)
		}
		outcome, text := map[rune]ci.Outcome{'.': ci.Passed, 's': ci.Skipped, 'k': ci.Flaky}[letter], failureTexts[letter]
		if letter == 'k' {
			text = failureTexts['t']
		} else if text != "" {
			outcome, o.Job.Conclusion = ci.Failed, ci.Failure
		}
		o.Outcomes = slices.Repeat([]ci.Outcome{outcome}, len(o.Tests))
		for _, test := range o.Tests {
			if text != "" {
				o.Failures = append(o.Failures, ci.ObservedFailure{Test: test, Excerpt: text, Retried: letter == 'k'})
			}
		}
		s.Observations = append(s.Observations, o)
	}
	return s.Observations[len(s.Observations)-1]
}

// addAttempts adds an attempt of one run for each letter of script.
func (s *scenario) addAttempts(script string, options ...runOption) []*ci.Observation {
	var attempts []*ci.Observation
	for i, letter := range script {
		o := s.addRuns(string(letter), options...)
		if attempts = append(attempts, o); i > 0 {
			o.Job.Run, o.Job.Commit, o.Job.Attempt = attempts[0].Job.Run, attempts[0].Job.Commit, i+1
		}
	}
	return attempts
}

func (s *scenario) assess(o *ci.Observation, ownFaults ...string) *history.Assessment {
	return history.NewIndex(&s.Past).NewView(o).Assess(&o.Failures[0], ownFaults)
}

// getVerdict returns history's verdict on the first failure of o, with its reason.
func (s *scenario) getVerdict(o *ci.Observation) (ci.Verdict, string) {
	assessment := s.assess(o)
	for _, decision := range []*ci.Decision{assessment.FindFact(), assessment.Decision()} {
		if decision != nil {
			return decision.Verdict, fmt.Sprint(decision.Reason, assessment.Probabilities)
		}
	}
	return ci.Unknown, "no history"
}

// verdictSet lists the acceptable verdicts, separated by spaces.
type verdictSet string

const (
	flake      verdictSet = "flake"
	regression verdictSet = "regression"
	broken     verdictSet = "broken"
	unknown    verdictSet = "unknown"
	notExcused verdictSet = "regression unknown"
	notFlake   verdictSet = "regression unknown broken"
)

func (set verdictSet) contains(verdict ci.Verdict) bool {
	return slices.Contains(strings.Fields(string(set)), string(verdict))
}
