package history

import (
	"cmp"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

const (
	// maxListedOccurrences bounds the occurrences in a Summary.
	maxListedOccurrences = 5
	// minFrequentFailures of the latest recentExecutions make a rerun too likely to fail again.
	minFrequentFailures, recentExecutions = 3, 10
)

// Assessment is what history says about one failure.
type Assessment struct {
	// Input is zero, and Probabilities nil, if history holds nothing comparable.
	Input
	Probabilities *Probabilities
	// Verdict is the model's, after thresholds and vetoes. On a base branch, a
	// failure that repeats a whole break is a regression at any probability.
	Verdict ci.Verdict
	// OmitReason makes Decision give a placeholder as the reason, for a caller that does not show it.
	OmitReason bool

	evidence *evidence
}

// Assess estimates what one of the job's failures is. ownFaults lists the
// rules, other than flake rules, whose findings are on the test's own objects.
func (v *View) Assess(failure *ci.ObservedFailure, ownFaults []string) *Assessment {
	return v.assess(failure, v.getText(failure.Excerpt), v.index.getTest(failure.Test), ownFaults)
}

// AssessAt is Assess for the job's failure at index. In a replay view, it saves two look-ups.
func (v *View) AssessAt(index int, ownFaults []string) *Assessment {
	text, test := v.getFailure(index)
	return v.assess(&v.job.Failures[index], text, test, ownFaults)
}

var assessmentPool = sync.Pool{New: func() any { return &Assessment{evidence: new(evidence)} }}

func (v *View) assess(failure *ci.ObservedFailure, text *failureText, test *testHistory, ownFaults []string) *Assessment {
	a := assessmentPool.Get().(*Assessment)
	e := a.evidence
	*a = Assessment{Verdict: ci.Unknown, evidence: e}
	e.collect(v, failure, text, test)
	if e.all.isEmpty() && len(e.matches)+len(e.inAnyTest.latest) == 0 && !e.IsNewTest(e.test.id) {
		return a
	}
	parameters := cmp.Or(e.index.Parameters, DefaultParameters())
	a.Input = Input{e.onBaseBranch, e.computeFeatures(), e.findVetoes(ownFaults)}
	p := parameters.Predict(&a.Input)
	a.Verdict, a.Probabilities = parameters.GetVerdict(&a.Input, p), &Probabilities{Round(p.Flake), Round(p.Regression), Round(p.Broken)}
	// Real histories hold too few flakes that became permanent for the weights to learn them.
	if e.onBaseBranch && e.countMatchingStreak(e.base) >= minBreakLength && a.findVeto(ci.Regression) == nil {
		a.Verdict = ci.Regression
	}
	return a
}

// Release lets later assessments reuse this one's memory. Calling it is optional, and a must not be used after it.
func (a *Assessment) Release() { assessmentPool.Put(a) }

// IsPersistent reports whether the failure keeps recurring, on this change or
// without it, and the model does not put that down to flakiness. A flake
// signature or an incident then no longer predicts that a rerun will pass.
func (a *Assessment) IsPersistent() bool {
	return a.Verdict != ci.Flake && (a.Verdict == ci.Broken || a.evidence.isRepeatedOnChange() || a.evidence.isFailingElsewhere() || a.evidence.isFailingOften())
}

func (e *evidence) isRepeatedOnChange() bool {
	return e.countMatchingStreak(e.sameCode) > 0 || e.countMatchingStreak(e.own) > 1
}

func (e *evidence) isFailingElsewhere() bool {
	matchCount := e.countMatchingStreak(e.neighbours)
	return matchCount > 1 || e.countBaseStreak() > 1 || e.onBaseBranch && matchCount > 0
}

// countBaseStreak counts the base branch's failures of the test since it last passed anywhere else.
func (e *evidence) countBaseStreak() int {
	return e.getStreak(e.neighbours).countIn(e.runs.base)
}

func (e *evidence) isFailingOften() bool {
	return e.individual.take(recentExecutions).countIn(e.failed) >= minFrequentFailures
}

// Fingerprint returns the failure's fingerprint.
func (a *Assessment) Fingerprint() fingerprint.Fingerprint { return *a.evidence.fingerprint }

// HasBeenRerun reports whether the job's code has run more than once.
func (a *Assessment) HasBeenRerun() bool {
	e := a.evidence
	return e.job.Job.Attempt > 1 || len(e.earlierSameCode)+len(e.reruns) > 0
}

// HasFewExecutions reports whether history holds too few executions of the test to blame a change.
func (a *Assessment) HasFewExecutions() bool {
	return a.evidence.all.count()-a.evidence.own.count() < minCleanPasses
}

// LacksBaseBranchRun reports whether the job tested a change, and the base branch
// has not run the test at all, or not since other changes began to fail it.
func (a *Assessment) LacksBaseBranchRun() bool {
	e := a.evidence
	return !e.onBaseBranch && !e.all.isEmpty() && (e.base.isEmpty() || e.countMatchingStreak(e.neighbours) > 0 && e.countBaseStreak() == 0)
}

// Summarize counts the test's earlier executions. It returns nil if history holds nothing comparable.
func (a *Assessment) Summarize() *Summary {
	if a.Probabilities == nil {
		return nil
	}
	e := a.evidence
	summary := &Summary{ExecutionCount: e.all.count(), Occurrences: []Occurrence{},
		FailureCount:         e.all.countIn(e.failedOrFlaky),
		MatchingFailureCount: e.all.countIn(e.matching)}
	occurrences := e.matches
	if len(occurrences) == 0 {
		occurrences = e.inAnyTest.latest
	}
	for _, o := range occurrences[:min(len(occurrences), maxListedOccurrences)] {
		summary.Occurrences = append(summary.Occurrences, NewOccurrence(&o.run.Job, o.ObservedFailure))
	}
	return summary
}

// NewOccurrence describes a failure of job.
func NewOccurrence(job *ci.Job, failure *ci.ObservedFailure) Occurrence {
	return Occurrence{Test: failure.Test.Name, Job: job.Name, Run: job.Run, Commit: job.Commit, Started: job.Started,
		Headline: failuretext.Parse(failure.Excerpt).Headline(), PR: job.PR, URL: job.URL}
}

// FindCommitRange returns the base branch's last commit that passed the test and
// the next one, which failed it. Both are empty unless a commit broke the branch.
func (a *Assessment) FindCommitRange() (lastGood, firstBad string) {
	e := a.evidence
	streak, before := e.getStreak(e.base), e.base.skipUntil(e.passed)
	if before.isEmpty() || !e.onBaseBranch && (streak.isEmpty() || a.Verdict != ci.Broken) {
		return "", ""
	}
	lastGood, firstBad = e.runs.getRun(before.findFirst()).Job.Commit, e.job.Job.Commit
	if !streak.isEmpty() {
		firstBad = e.runs.getRun(streak.findLast()).Job.Commit
	}
	if lastGood == firstBad {
		// Something other than the code changed.
		return "", ""
	}
	return lastGood, firstBad
}
