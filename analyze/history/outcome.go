package history

import (
	"strconv"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// Outcome is how a failure turned out.
type Outcome string

// The outcomes.
const (
	// Recovered means that the same code passed later or, on a base branch, that the next three executions did.
	Recovered Outcome = "gone"
	// Persisted means that every rerun of the same code failed, or that the next three executions did.
	Persisted Outcome = "lasted"
	// Unclear is any other outcome, such as a pass of a PR's next commit, which may be the fix.
	Unclear Outcome = "unclear"
)

// outcomeLength is how many executions in a row show how a failure turned out.
const outcomeLength = 3

// Hindsight is what happened after a stored failure.
type Hindsight struct {
	Outcome Outcome
	// FailedAgain is set if the test's next execution in the same series failed too.
	FailedAgain bool
	// Fact is as FindFact returns it, but a pass of the same code after a break does not make the break a flake.
	Fact *ci.Decision
	// Decision is the verdict that the base branch's later runs give, or nil.
	Decision *ci.Decision
}

// FindOutcome is FindHindsight without Fact and Decision.
func (a *Assessment) FindOutcome() Hindsight {
	h, _ := a.evidence.readLaterRuns()
	return h
}

// readLaterRuns returns a Hindsight without decisions, and whether one of the test's next executions passed.
func (e *evidence) readLaterRuns() (h Hindsight, hasPassed bool) {
	reader := e.test.newReader()
	count, passCount := 0, 0
	for run := e.stored; count < outcomeLength; count++ {
		next := reader.findAdjacent(run, 1)
		if run = next.Run; run == nil {
			break
		}
		if next.HasPassed() {
			passCount++
		} else if count == 0 {
			h.FailedAgain = true
		}
	}
	hasRerun, hasPassedRerun := false, false
	for rerun := range Executions(e.test.id, e.reruns) {
		hasRerun, hasPassedRerun = true, hasPassedRerun || rerun.HasPassed()
	}
	switch {
	case hasPassedRerun:
		h.Outcome = Recovered
	case hasRerun, count == outcomeLength && passCount == 0:
		h.Outcome = Persisted
	case e.key.IsBaseBranch && passCount == outcomeLength:
		h.Outcome = Recovered
	default:
		h.Outcome = Unclear
	}
	return h, passCount > 0
}

// FindHindsight looks at the runs after the failure. The view must be a replay view.
func (a *Assessment) FindHindsight() Hindsight {
	e := a.evidence
	h, hasPassed := e.readLaterRuns()
	mark := e.findMark(time.Time{})
	h.Fact = combineFacts(mark, e.findPassedRerun())
	if b := e.index.findBreak(e.stored, e.test); b != nil {
		h.Fact, h.Decision = mark, e.describeBreak(b)
	} else if e.key.IsBaseBranch && hasPassed && e.isFlakeInHindsight(h.FailedAgain) {
		h.Decision = newDecision(ci.Flake, ci.ByKnownFlake, "It went away on "+e.formatBranch()+", and was not part of a break.")
	}
	return h
}

func (e *evidence) describeBreak(b *Break) *ci.Decision {
	d := newDecision(ci.Broken, ci.ByBaseBranch, "One of "+strconv.Itoa(len(b.Runs))+" failures in a row on "+e.formatBranch()+".")
	if b.Open {
		d.Verdict = ci.Regression
	}
	if b.LastGood != nil && b.LastGood.Job.Commit != b.Runs[0].Job.Commit {
		d.LastGood, d.FirstBad = b.LastGood.Job.Commit, b.Runs[0].Job.Commit
	}
	return d
}

// isFlakeInHindsight applies the vetoes to a failure that went away on a base
// branch: a wrong value, or two failures in a row, may be a break that was fixed.
func (e *evidence) isFlakeInHindsight(failedAgain bool) bool {
	required := 0
	switch {
	case e.inTest.byOutcome[confirmed] > 0, e.inTest.countRecoveries() >= minIndependentRecoveries-1:
	case e.isWrongValue():
		required = minIndependentRecoveries - 1
	case failedAgain || !e.getStreak(e.base).isEmpty():
		required = 1
	}
	required -= e.inTest.countRecoveries()
	later, reader, sketch := e.test.occurrences[e.test.findOccurrence(e.stored.Order+1):], e.test.newReader(), e.fingerprint.Sketch()
	for i := 0; i < min(len(later), maxComparedOccurrences) && required > 0; i++ {
		o := &later[i]
		if e.index.mayMatch(&o.comparand, o.failureText, sketch) && o.run.isBaseBranch && e.fingerprint.Repeats(*o.interned.value) && (o.isRetried || reader.isBetweenPasses(o.run)) {
			required--
		}
	}
	return required <= 0
}
