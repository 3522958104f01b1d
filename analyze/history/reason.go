package history

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/internal/ci"
)

// omittedReason is the reason of a decision with Assessment.OmitReason.
const omittedReason = "The reason was omitted."

func newDecision(verdict ci.Verdict, basis ci.Basis, reason string) *ci.Decision {
	return &ci.Decision{Verdict: verdict, Confidence: ci.Likely, Basis: basis, Reason: reason}
}

// Decision returns the model's verdict, with the counts behind it. It is nil if history holds nothing comparable.
func (a *Assessment) Decision() *ci.Decision {
	if a.Probabilities == nil {
		return nil
	}
	basis, formatReason := a.findBasis()
	d := newDecision(a.Verdict, basis, omittedReason)
	if !a.OmitReason {
		d.Reason = formatReason(a.evidence) + a.formatReservation() + "."
	}
	if a.Verdict != ci.Unknown && a.Verdict != ci.Flake {
		d.LastGood, d.FirstBad = a.FindCommitRange()
	}
	return d
}

// findBasis returns the basis of the verdict, and the function that states it without a full stop.
func (a *Assessment) findBasis() (ci.Basis, func(*evidence) string) {
	switch e := a.evidence; {
	case a.Verdict == ci.Flake:
		return ci.ByKnownFlake, func(e *evidence) string { return e.formatRecurrence() + e.formatOwnFlakeClause() }
	case a.Verdict == ci.Broken, e.isFailingElsewhere() && (e.base.count() > e.sameCode.count() || !e.isRepeatedOnChange()):
		return ci.ByBaseBranch, (*evidence).formatFailingElsewhere
	case e.isRepeatedOnChange(), a.Verdict == ci.Regression && !e.getStreak(e.own).isEmpty():
		return ci.ByAttempts, (*evidence).formatRepetition
	case a.Verdict == ci.Regression && e.isUnseen():
		return ci.ByCleanRecord, (*evidence).formatNewFailure
	case a.Verdict == ci.Regression && e.onBaseBranch && e.base.containsAny(e.failed):
		return ci.ByBaseBranch, (*evidence).formatFailingElsewhere
	case a.Verdict == ci.Regression:
		return ci.ByCleanRecord, func(e *evidence) string { return e.formatCounts() + e.formatGroupClause() }
	}
	return ci.ByNothing, (*evidence).formatCounts
}

// formatReservation returns a clause that names the veto of the most probable verdict, or else a changed file.
func (a *Assessment) formatReservation() string {
	p, e := a.Probabilities, a.evidence
	likeliest := ci.Flake
	if p.Regression > max(p.Flake, p.Broken) {
		likeliest = ci.Regression
	} else if p.Broken > p.Flake {
		likeliest = ci.Broken
	}
	switch veto := a.findVeto(likeliest); {
	case a.Verdict == ci.Unknown && veto != nil:
		return fmt.Sprintf("; it is not called %s because %s", map[ci.Verdict]string{ci.Flake: "a flake", ci.Regression: "a regression", ci.Broken: "broken"}[likeliest], veto.Reason)
	case a.Verdict == ci.Broken, a.Verdict == ci.Flake:
		return ""
	case e.changedTestFile != "":
		return "; this PR changes " + e.changedTestFile + ", the test's own file"
	case e.changedStackFile != "":
		return "; this PR changes " + e.changedStackFile + ", which is in the stack trace"
	case a.Verdict == ci.Unknown:
		return fmt.Sprintf("; the probability of a flake is %.0f%%", 100*p.Flake)
	}
	return ""
}

// FormatCounts says, without a full stop, how often the test has failed. It is empty if history holds nothing comparable.
func (a *Assessment) FormatCounts() string {
	if a.Probabilities == nil {
		return ""
	}
	return a.evidence.formatCounts()
}

func (e *evidence) formatCounts() string {
	subject := "The test"
	if e.test.id.Name == "" {
		subject = "The job"
	}
	if e.all.isEmpty() {
		return subject + " has no comparable earlier run"
	}
	failureCount := e.all.countIn(e.failedOrFlaky)
	counts := fmt.Sprintf("%s failed %d of %s in %s", subject, failureCount, english.Plural(e.all.count(), "earlier run", ""), e.formatPeriod())
	switch matchCount := e.all.countIn(e.matching); {
	case matchCount > 0:
		return fmt.Sprintf("%s, %d of them this way", counts, matchCount)
	case failureCount > 0 && !e.fingerprint.IsEmpty():
		return counts + ", never this way"
	}
	return counts
}

func (e *evidence) formatRecurrence() string {
	passes := ""
	if !e.all.isEmpty() {
		passes = fmt.Sprintf(", and %d of %s passed", e.all.countIn(e.passed), english.Plural(e.all.count(), "earlier run", ""))
	}
	seen, where := &e.inTest, ""
	switch {
	case e.hasSameCodeJustPassed():
		return fmt.Sprintf("The same code passed in %s (%d of %s passed)", e.formatRun(e.runs.getRun(e.sameCode.findFirst())),
			e.sameCode.countIn(e.passed), english.Plural(e.sameCode.count(), "earlier run", ""))
	case seen.sourceCount > 0:
	case e.countOwnRecoveries() > 0:
		return fmt.Sprintf("This failure went away with no new commit %s%s", english.Plural(e.countOwnRecoveries(), "time", ""), passes)
	default:
		seen, where = &e.inAnyTest.recurrence, " in other tests"
	}
	switch recoveryCount := seen.countRecoveries(); {
	case recoveryCount > 0:
		return fmt.Sprintf("This failure came and went%s %s in %s%s", where, english.Plural(recoveryCount, "time", ""), e.formatAge(seen.oldest), passes)
	case seen.authorCount > 1:
		where += fmt.Sprintf(" for %d authors,", seen.authorCount)
	}
	return fmt.Sprintf("This failure occurred%s %s without this change in %s%s", where, english.Plural(seen.sourceCount, "time", ""), e.formatAge(seen.oldest), passes)
}

// formatOwnFlakeClause warns that a flake which only this PR shows may be the PR's own.
func (e *evidence) formatOwnFlakeClause() string {
	switch {
	case e.job.Job.PR == 0 || !e.isUnseen() || e.inAnyTest.sourceCount > 0:
		return ""
	case e.IsNewTest(e.test.id):
		return "; the test is new in this PR, so the PR brings the flake in"
	}
	return "; only this PR has shown the failure, so it may have brought the flake in"
}

func (e *evidence) formatFailingElsewhere() string {
	baseStreak, streak := e.getStreak(e.base), e.getStreak(e.neighbours)
	baseMatchCount, matchCount := e.countMatchingStreak(e.base), e.countMatchingStreak(e.neighbours)
	recent := e.neighbours.take(recentExecutions)
	switch {
	case e.onBaseBranch && !streak.isEmpty() && matchCount == streak.count():
		return fmt.Sprintf("Failed the same way in the last %d runs on %s", matchCount+1, e.formatBranch())
	case e.onBaseBranch && !streak.isEmpty():
		return fmt.Sprintf("Failed the last %d runs on %s, though not always the same way", streak.count()+1, e.formatBranch())
	case e.onBaseBranch:
		return fmt.Sprintf("Failed %d of the last %d runs on %s", recent.countIn(e.failed)+1, recent.count()+1, e.formatBranch())
	case baseMatchCount > 0:
		return fmt.Sprintf("Failing the same way on %s, in %d of its last %s", e.formatBranch(), baseMatchCount, english.Plural(baseStreak.count(), "run", ""))
	case matchCount > 1:
		return fmt.Sprintf("Failing the same way on %d other PRs, with no pass since the first of them", matchCount)
	}
	return fmt.Sprintf("Failed %d of the last %s without this change, %d of them this way", recent.countIn(e.failed),
		english.Plural(recent.count(), "run", ""), recent.countIn(e.failedAlike))
}

func (e *evidence) formatRepetition() string {
	repetition := fmt.Sprintf("Failed the last %d runs of this change", e.getStreak(e.own).count()+1)
	if ownCount, sameCodeCount := e.countMatchingStreak(e.own), e.countMatchingStreak(e.sameCode); sameCodeCount > 0 && sameCodeCount >= ownCount {
		repetition = fmt.Sprintf("Failed the same way in %d attempts of this code", sameCodeCount+1)
	} else if ownCount > 0 {
		repetition = fmt.Sprintf("Failed the same way in %d runs of this change", ownCount+1)
	}
	if passCount := e.countPassesElsewhere(); passCount > 0 {
		return fmt.Sprintf("%s, and passed %s elsewhere in %s", repetition, english.Plural(passCount, "time", ""), e.formatPeriod())
	}
	return repetition
}

func (e *evidence) formatNewFailure() string {
	if e.IsNewTest(e.test.id) {
		return "The test is new in this change, and has not failed anywhere else"
	}
	return fmt.Sprintf("A new failure: it passed %s elsewhere in %s and never failed this way%s",
		english.Plural(e.countPassesElsewhere(), "time", ""), e.formatPeriod(), e.formatGroupClause())
}

func (e *evidence) formatGroupClause() string {
	if count := e.groups().total.newCount; count > 1 {
		return fmt.Sprintf("; %d tests with no earlier failure failed in this run", count)
	}
	return ""
}

func (v *View) formatBranch() string { return cmp.Or(v.key.getBaseBranch(v.index), "the base branch") }

func (v *View) formatRun(run *Run) string {
	switch run.Job.Run {
	case "":
		return "another run"
	case v.job.Job.Run:
		return fmt.Sprintf("attempt %d", max(run.Job.Attempt, 1))
	}
	return "run " + run.Job.Run
}

// formatAge says how long before the job a run started, rounded up to days.
func (v *View) formatAge(run *Run) string {
	const day = 24 * time.Hour
	return english.Plural(max(1, int((v.job.Job.Started.Sub(run.Job.Started)+day-1)/day)), "day", "")
}

// formatPeriod is the age of the test's oldest execution.
func (e *evidence) formatPeriod() string {
	if e.all.isEmpty() {
		return "0 days"
	}
	return e.formatAge(e.runs.getRun(e.all.findLast()))
}
