package history

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// minIndependentRecoveries excuse a wrong value that never passed on the same code.
	// Fewer could be one bug that was fixed and came back.
	minIndependentRecoveries = 3
	// minMassFailure new failures with one cause are more than flakes that coincide.
	minMassFailure = 8
	// minCleanPasses is how often a test must have passed elsewhere before one failure blames a change.
	minCleanPasses = 10
	// maxPassesInBreak is how many changes in a row may pass during a break, because they are based on older code.
	maxPassesInBreak = 4
)

// findVetoes returns the verdicts that history must not give, whatever the
// model estimates. ownFaults is as in View.Assess.
func (e *evidence) findVetoes(ownFaults []string) []Veto {
	var vetoes []Veto
	add := func(reason string, verdicts ...ci.Verdict) {
		for _, verdict := range verdicts {
			if reason != "" {
				vetoes = append(vetoes, Veto{verdict, reason})
			}
		}
	}
	if difference := e.findDifference(ownFaults); difference != "" {
		add(difference, ci.Flake, ci.Broken)
	} else if !e.onBaseBranch && !e.hasFailedIndependently() {
		add("neither the base branch nor two other authors' changes are failing this way in this job", ci.Broken)
	}
	add(e.findFlakeVeto(), ci.Flake)
	add(e.findRegressionVeto(), ci.Regression)
	return vetoes
}

// hasFailedIndependently reports whether the job has lately failed this way without
// this change. One other change may have its own bug, and the author's other PRs may hold this one's.
func (e *evidence) hasFailedIndependently() bool {
	if e.neighbours.takeUntil(e.failed).count() > maxPassesInBreak {
		return false
	}
	var authors []string
	for index := range e.neighbours.list(e.failedAlike) {
		author, isBaseBranch := e.runs.getRun(index).Job.Author, e.runs.base.Contains(index)
		if !isBaseBranch && author != "" && (author == e.job.Job.Author || slices.Contains(authors, author)) {
			continue
		}
		if authors = append(authors, author); isBaseBranch || len(authors) == 2 {
			return true
		}
	}
	return false
}

// findDifference says how the failure differs from its earlier occurrences, or returns "".
func (e *evidence) findDifference(ownFaults []string) string {
	switch {
	case e.hasOtherValue:
		return "similar failures asserted another value"
	case e.isOutlier:
		return "its measurement is far outside the range of its earlier occurrences"
	}
	for _, ruleID := range ownFaults {
		hasFault := func(o *occurrence) bool {
			return e.getRelation(o.run) != ownChange && slices.ContainsFunc(o.Findings, func(f ci.CorrelatedFinding) bool { return f.Rule == ruleID })
		}
		if !slices.ContainsFunc(e.matches, hasFault) {
			return fmt.Sprintf("the test's own objects show a fault (%s) that no earlier occurrence had", ruleID)
		}
	}
	return ""
}

func (e *evidence) findFlakeVeto() string {
	if e.hasSameCodeJustPassed() {
		return ""
	}
	isConfirmed := e.inTest.byOutcome[confirmed] > 0 || e.countOwnRecoveries() > 0
	switch sourceCount := max(e.inTest.sourceCount, e.inAnyTest.sourceCount); {
	case e.fingerprint.IsEmpty():
		return "the failure states no cause to compare"
	case sourceCount == 0 && !isConfirmed && e.inTest.untrustedCount > 0:
		return fmt.Sprintf("only forks by fewer than %d authors have shown this failure", minForkAuthors)
	case sourceCount == 0 && !isConfirmed:
		return "no comparable run has shown this failure"
	case !e.onBaseBranch && e.inTest.sourceCount == 0 && !isConfirmed && e.inAnyTest.countRecoveries() == 0:
		return "this test has not failed this way, and no other test has recovered from it"
	case !isConfirmed && e.inTest.countRecoveries() < minIndependentRecoveries && e.isWrongValue():
		return "it is a wrong value that never passed on the same code, so a fix may have ended its earlier occurrences"
	case !e.onBaseBranch && !isConfirmed && sourceCount == 1 && !e.hasSymptom():
		return "a fix may have ended its only earlier occurrence"
	case e.group.newCount >= minMassFailure && 2*max(e.inTest.largestRecovered, e.inAnyTest.largestRecovered) < e.group.newCount:
		return fmt.Sprintf("%d tests failed this way at once, %d of them for the first time", e.group.failureCount, e.group.newCount)
	case e.groups().isUnprecedented && e.group.newCount > 0:
		return fmt.Sprintf("%d tests with no earlier failure failed at once, which this job has never recovered from", e.groups().total.newCount)
	case e.changedTestFile != "":
		return "this PR changes " + e.changedTestFile + ", the test's own file"
	case e.countMatchingStreak(e.sameCode) > 0:
		return "the previous attempt of this code failed the same way"
	case e.countBaseStreak()+1 >= minBreakLength, e.countMatchingStreak(e.neighbours) >= minBreakLength:
		return fmt.Sprintf("the test also failed its previous %d executions", e.getStreak(e.neighbours).count())
	case !e.all.isEmpty() && !e.all.containsAny(e.passed):
		return "the test has never passed in this job"
	}
	return ""
}

func (e *evidence) findRegressionVeto() string {
	passCount := e.countPassesElsewhere()
	switch {
	case e.hasSameCodeJustPassed(), !e.onBaseBranch && e.sameCode.containsAny(e.passed):
		return "the same code has passed"
	case e.onBaseBranch && e.base.count() > e.sameCode.count(), !e.getStreak(e.own).isEmpty() && passCount > 0, e.neighbours.isEmpty() && e.IsNewTest(e.test.id):
		return ""
	case passCount == 0:
		return "history holds no pass of this test without this change"
	case passCount < minCleanPasses:
		return "the test has passed only " + english.Plural(passCount, "time", "") + " without this change"
	}
	return ""
}
