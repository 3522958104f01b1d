package trend

import (
	"slices"
	"sort"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/rules"
)

// aggregator holds the report's figures for the runs and failures of a history index.
type aggregator struct {
	Input
	index *history.Index
	// runs is parallel to index.Runs. The previous period starts at
	// runs[previousStart], and the period at runs[periodStart].
	runs                       []*run
	previousStart, periodStart int
	jobs                       map[history.JobKey]*job
	// tests are those that ever failed, in the order of their first failures.
	tests []*failedTest
	// matchedRules are the rules that match a failure of the period.
	matchedRules map[*rules.Rule]bool
	// fingerprintIDs caches getFingerprintID.
	fingerprintIDs map[*fingerprint.Fingerprint]string
	slots          []time.Time
	slotDuration   time.Duration
}

// run is one attempt of a job.
type run struct {
	*history.Run
	job      *job
	failures []failure
	// previous is the run before it in its job.
	previous *run
}

type job struct {
	key history.JobKey
	// name includes the workflow if another workflow has a job of the same name.
	name   string
	runs   []*run
	runSet history.RunSet
}

// testKey identifies a test or, with a zero TestID, a job that failed by itself.
type testKey struct {
	ci.TestID
	job *job
}

// failedTest is a test that failed at least once.
type failedTest struct {
	testKey
	executed, passed history.RunSet
	failures         []*failure
	// owners is nil until getTestOwners has run.
	owners []string
}

// failure is one failure of a test in a run, with its verdict in hindsight.
type failure struct {
	*ci.ObservedFailure
	run         *run
	test        *failedTest
	fingerprint *fingerprint.Fingerprint
	verdict     ci.Verdict
	// decision is kept only if it is confirmed or has a link or a commit, to save memory.
	decision *ci.Decision
	// isPersistent is set if it is known to be no flake, and not only suspected.
	isPersistent bool
	// rule is the incident that excused it, or else the most severe rule that matches its text.
	rule       *rules.Rule
	isIncident bool
	// openStreak is set on a test's latest failure in a job and branch, if it is still failing there.
	openStreak    *history.Streak
	cluster       *cluster
	impact, hours float64
}

func newAggregator(in Input) *aggregator {
	a := &aggregator{Input: in, index: history.NewIndex(in.Past), jobs: map[history.JobKey]*job{}, matchedRules: map[*rules.Rule]bool{},
		fingerprintIDs: map[*fingerprint.Fingerprint]string{}}
	a.slots, a.slotDuration = splitPeriod(in.Period)
	a.runs = make([]*run, len(a.index.Runs()))
	var jobNames counter[string]
	for i, stored := range a.index.Runs() {
		key := stored.Series.Job
		if a.jobs[key] == nil {
			a.jobs[key] = &job{key: key, name: key.Name, runSet: a.newRunSet()}
			jobNames.add(key.Name)
		}
		r := &run{Run: stored, job: a.jobs[key]}
		if a.runs[i] = r; !r.isAborted() {
			r.job.addRun(r)
		}
	}
	for key, j := range a.jobs {
		if jobNames.counts[key.Name] > 1 && key.Workflow != "" {
			j.name = key.Workflow + " / " + key.Name
		}
	}
	a.periodStart = a.findRunAt(in.Period.Start)
	a.previousStart = a.findRunAt(in.Period.Start.Add(-in.Period.End.Sub(in.Period.Start)))
	a.addFailures()
	return a
}

func (j *job) addRun(r *run) {
	if len(j.runs) > 0 {
		r.previous = j.runs[len(j.runs)-1]
	}
	j.runs = append(j.runs, r)
	j.runSet.Add(r.Order)
}

func (a *aggregator) addFailures() {
	byKey := map[testKey]*failedTest{}
	for _, r := range a.runs {
		r.failures = make([]failure, len(r.Failures))
		for i := range r.Failures {
			key := testKey{TestID: r.Failures[i].Test}
			if key.Name == "" {
				key = testKey{job: r.job}
			}
			test := byKey[key]
			if test == nil {
				test = a.newFailedTest(key)
				byKey[key], a.tests = test, append(a.tests, test)
			}
			r.failures[i] = failure{ObservedFailure: &r.Failures[i], run: r, test: test}
			test.failures = append(test.failures, &r.failures[i])
			test.executed.Add(r.Order)
		}
	}
	a.addListedExecutions(byKey)
}

func (a *aggregator) newFailedTest(key testKey) *failedTest {
	test := &failedTest{testKey: key, executed: a.newRunSet(), passed: a.newRunSet()}
	if key.job != nil {
		test.executed.AddAll(key.job.runSet)
	}
	if test.passesUnlisted() {
		for e := range history.Executions(key.TestID, a.index.Runs()) {
			if r := a.runs[e.Order]; !r.isAborted() && (key.job == nil || key.job == r.job) {
				test.addExecution(e)
			}
		}
	}
	return test
}

// passesUnlisted reports whether the test is a job itself or a class's set-up, which runs do not list when it passes.
func (t *failedTest) passesUnlisted() bool { return t.Name == t.Class }

func (t *failedTest) addExecution(e history.Execution) {
	if e.HasPassed() {
		t.passed.Add(e.Order)
	}
	if e.HasPassed() || e.HasFailed() {
		t.executed.Add(e.Order)
	}
}

// addListedExecutions reads the outcomes run by run, so that its cost is that of the lists, however many tests have failed.
func (a *aggregator) addListedExecutions(byKey map[testKey]*failedTest) {
	type listedTest struct {
		index int
		test  *failedTest
	}
	// Most runs share their list of tests.
	byList := map[*ci.TestID][]listedTest{}
	for _, r := range a.runs {
		if len(r.Tests) == 0 || r.isAborted() {
			continue
		}
		listed, isKnown := byList[&r.Tests[0]]
		for i := 0; !isKnown && i < len(r.Tests); i++ {
			if test := byKey[testKey{TestID: r.Tests[i]}]; test != nil {
				listed = append(listed, listedTest{i, test})
			}
		}
		byList[&r.Tests[0]] = listed
		for _, l := range listed {
			l.test.addExecution(history.Execution{Run: r.Run, Result: r.Outcomes[l.index]})
		}
	}
}

// replayRuns gives every failure its verdict in hindsight, and scores the period's verdicts at the time.
func (a *aggregator) replayRuns() *backtest.Result {
	var collector backtest.Collector
	replayer := analyze.Replayer{Index: a.index, Rules: a.Rules, SkipReasons: true}
	for stored, replayed := range replayer.ReplayAll(a.index.Runs()) {
		r := a.runs[stored.Order]
		for i := range replayed {
			a.setVerdict(&r.failures[i], &replayed[i])
		}
		if r.Order >= a.periodStart {
			collector.Add(r.Run, replayed)
		}
	}
	for _, test := range a.tests {
		a.findOpenStreaks(test)
	}
	return collector.Result()
}

func (a *aggregator) setVerdict(f *failure, replayed *analyze.ReplayedFailure) {
	decision := replayed.Hindsight
	f.verdict = decision.Verdict
	if isConfirmedRegression(&decision) || decision.Issue != "" || decision.FirstBad != "" {
		f.decision = new(decision)
	}
	f.isPersistent = f.verdict == ci.Broken ||
		f.verdict == ci.Regression && (decision.Basis != ci.ByCleanRecord || replayed.Outcome == history.Persisted)
	severities := []rules.Verdict{rules.Note, rules.Flake, rules.Regression}
	severity := -1
	for _, rule := range replayed.Signatures {
		if f.run.Order >= a.periodStart {
			a.matchedRules[rule] = true
		}
		if s := slices.Index(severities, rule.EffectiveVerdict()); s > severity {
			f.rule, severity = rule, s
		}
	}
	if replayed.Incident != nil && f.verdict == ci.Flake {
		f.rule, f.isIncident = replayed.Incident, true
	}
}

// isConfirmedRegression reports whether a mark or a signature gave the verdict regression.
func isConfirmedRegression(d *ci.Decision) bool {
	return d != nil && d.Verdict == ci.Regression && (d.Basis == ci.ByMark || d.Basis == ci.ByRegressionSignature)
}

// findRunAt returns the order of the first run that started at t or later.
func (a *aggregator) findRunAt(t time.Time) int {
	return sort.Search(len(a.runs), func(i int) bool { return !a.runs[i].Job.Started.Before(t) })
}

func (a *aggregator) getPeriodRuns() []*run { return a.runs[a.periodStart:] }

// getPeriodFailures returns the suffix of failures, which are oldest first, that is in the period.
func (a *aggregator) getPeriodFailures(failures []*failure) []*failure {
	return failures[sort.Search(len(failures), func(i int) bool { return failures[i].run.Order >= a.periodStart }):]
}

func (a *aggregator) newRunSet() history.RunSet { return history.NewRunSet(len(a.runs)) }

func (r *run) describe() Run {
	return Run{Job: r.job.name, Run: r.Job.Run, PR: r.Job.PR, Started: r.Job.Started.UTC(), URL: r.Job.URL}
}

// isAborted reports whether the run was cancelled or skipped before anything failed. Such a run is not counted.
func (r *run) isAborted() bool {
	return (r.Job.Conclusion == ci.Cancelled || r.Job.Conclusion == ci.NotRun) && len(r.Failures) == 0
}

func (r *run) getHours() float64 {
	if !r.Job.Window().IsKnown() {
		return 0
	}
	return max(0, r.Job.Finished.Sub(r.Job.Started).Hours())
}

// getVerdict returns the most severe verdict of the run's failures.
func (r *run) getVerdict() ci.Verdict {
	verdict := ci.Pass
	for i := range r.failures {
		if f := &r.failures[i]; !f.Retried {
			verdict = verdict.MaxSeverity(f.verdict)
		}
	}
	if r.Lost || verdict == ci.Pass && !r.hasSucceeded() {
		return verdict.MaxSeverity(ci.Unknown)
	}
	return verdict
}

func (r *run) hasSucceeded() bool {
	return r.Job.Conclusion == ci.Success ||
		r.Job.Conclusion == "" && slices.ContainsFunc(r.Outcomes, func(o ci.Outcome) bool { return o == ci.Passed || o == ci.Flaky })
}
