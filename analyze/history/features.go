package history

import (
	"math"
)

// Sign constrains a weight, which keeps the model monotone in the feature.
type Sign int8

// The constraints.
const (
	Unused Sign = iota
	Positive
	Negative
	AnySign
)

// Feature is one input of the model.
type Feature struct {
	// Name ends in "_rate" if the value is a proportion.
	Name, Description string
	// Regression and Broken constrain the feature's weights on a change, and OnBaseBranch its weight there.
	Regression, Broken, OnBaseBranch Sign
	compute                          func(*evidence) float64
}

const (
	negligibleWeight = 0.001
	// maxStreak is the length beyond which a streak says no more.
	maxStreak = 8
)

// The half-lives of the rates, in executions.
var shortHalfLife, longHalfLife = newDecay(5), newDecay(25)

// Features lists the model's inputs. A count n enters as ln(1+n). "Elsewhere" is
// the base branch and, for a change, the latest execution of each other change.
var Features = [...]Feature{
	{"intercept", "Always 1", AnySign, AnySign, AnySign, func(*evidence) float64 { return 1 }},

	{"failure_rate", "Recent failure rate of the test elsewhere", Negative, Positive, Unused,
		func(e *evidence) float64 { return computeRate(e.neighbours, shortHalfLife, e.failed) }},
	{"long_failure_rate", "Long-term failure rate of the test elsewhere", Negative, Positive, Unused,
		func(e *evidence) float64 { return computeRate(e.neighbours, longHalfLife, e.failed) }},
	{"individual_failure_rate", "Recent failure rate of the test elsewhere, without mass failures", Unused, Positive, Unused,
		func(e *evidence) float64 { return computeRate(e.individual, shortHalfLife, e.failed) }},
	{"long_individual_failure_rate", "Long-term failure rate of the test elsewhere, without mass failures", Unused, Unused, Positive,
		func(e *evidence) float64 { return computeRate(e.individual, longHalfLife, e.failed) }},
	{"matching_rate", "Recent rate of this failure elsewhere", Negative, Positive, Unused,
		func(e *evidence) float64 { return computeRate(e.neighbours, shortHalfLife, e.failedAlike) }},
	{"matching_streak", "Occurrences of this failure elsewhere since the test's last pass", Negative, Positive, Positive,
		func(e *evidence) float64 { return logCount(min(e.countMatchingStreak(e.neighbours), maxStreak)) }},
	{"streak_surprise", "Improbability of that streak at the test's earlier failure rate", Unused, Positive, Unused,
		func(e *evidence) float64 { return e.computeSurprise(e.neighbours, e.neighbours.skipUntil(e.passed)) }},
	{"first_streak", "The test had a clean record elsewhere, and has failed this way ever since", Unused, Positive, Positive,
		func(e *evidence) float64 { return indicate(e.isFirstStreak()) }},
	{"executions", "Executions of the test elsewhere", Unused, Unused, Negative,
		func(e *evidence) float64 { return logCount(e.neighbours.count()) }},
	{"base_streak", "Occurrences on the base branch since its last pass", Negative, Positive, Unused,
		func(e *evidence) float64 { return logCount(min(e.countMatchingStreak(e.base), maxStreak)) }},
	{"recent_passes", "Passes elsewhere since the test last failed there", Positive, Negative, Negative,
		func(e *evidence) float64 { return logCount(e.countRecentPasses()) }},
	{"clean_record", "Passes of a test that has never failed elsewhere", Positive, Unused, Unused,
		func(e *evidence) float64 { return logCount(e.countCleanPasses()) }},
	{"job_failure_rate", "Share of this job's runs elsewhere in which any test failed", Negative, Negative, Unused,
		func(e *evidence) float64 { return e.computeJobFailureRate() }},

	{"unseen", "The test has not failed this way elsewhere", Positive, Negative, Unused,
		func(e *evidence) float64 { return indicate(e.isUnseen()) }},
	{"unseen_wrong_value", "It is a wrong value that the test has not shown elsewhere", Positive, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.isUnseen() && e.isWrongValue()) }},
	{"unseen_repeated", "It is unseen elsewhere, and this change's previous run showed it too", Positive, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.isUnseen() && e.countMatchingStreak(e.own) > 0) }},
	{"sources", "Other changes and base-branch runs that show this failure", Negative, AnySign, Unused,
		func(e *evidence) float64 { return logCount(e.inTest.sourceCount) }},
	{"authors", "Authors whose runs show this failure", Negative, Positive, Unused,
		func(e *evidence) float64 { return logCount(e.inTest.authorCount) }},
	{"untrusted_sources", "Forks that show this failure, by too few authors to excuse it", Negative, Unused, Unused,
		func(e *evidence) float64 { return logCount(e.inTest.untrustedCount) }},
	{"confirmed_recoveries", "Times that it passed on a retry or on the same code", Negative, Negative, Negative,
		func(e *evidence) float64 { return logCount(e.inTest.byOutcome[confirmed]) }},
	{"isolated_occurrences", "Times that it occurred once on the base branch, or on a PR that was merged with it, up to 3", Negative, Negative, Negative,
		func(e *evidence) float64 {
			return logCount(min(e.inTest.byOutcome[isolated], minIndependentRecoveries))
		}},
	{"persisted_occurrences", "Times that it persisted", Positive, Positive, Unused,
		func(e *evidence) float64 { return logCount(e.inTest.byOutcome[persisted]) }},
	{"other_job_occurrences", "Occurrences in other jobs", Negative, Unused, Negative,
		func(e *evidence) float64 { return logCount(e.countOtherJobOccurrences()) }},
	{"ongoing_breaks", "Jobs that keep failing this way on the base branch", Unused, Positive, Unused,
		func(e *evidence) float64 { return logCount(e.inTest.byOutcome[ongoing]) }},
	{"loose_match", "Earlier occurrences match only loosely, or have other line numbers", Positive, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.isLooseMatch || e.isOnNewLine) }},

	{"cause_sources", "Other changes and base-branch runs that show this cause, in any test", Negative, AnySign, Unused,
		func(e *evidence) float64 { return logCount(e.inAnyTest.sourceCount) }},
	{"cause_recoveries", "Times that this cause went away, in any test", Negative, Negative, Unused,
		func(e *evidence) float64 { return logCount(e.inAnyTest.countRecoveries()) }},
	{"cause_unrecovered_rate", "Share of this cause's sources, in any test, in which it is not known to have gone away", Positive, Positive, Positive,
		func(e *evidence) float64 { return e.inAnyTest.computeUnrecoveredRate() }},
	{"never_recovered_rate", "The same share, if this test has never recovered from the failure", Unused, Unused, Positive,
		func(e *evidence) float64 {
			return indicate(e.inTest.countRecoveries() == 0) * e.inAnyTest.computeUnrecoveredRate()
		}},
	{"cause_persisted", "Times that this cause persisted, in any test", Positive, Positive, Unused,
		func(e *evidence) float64 {
			return logCount(e.inAnyTest.byOutcome[persisted] + e.inAnyTest.byOutcome[ongoing])
		}},

	{"own_streak", "Occurrences on this change since its last pass", Positive, Positive, Unused,
		func(e *evidence) float64 { return logCount(min(e.countMatchingStreak(e.own), maxStreak)) }},
	{"own_surprise", "Improbability of this change's streak at the test's failure rate elsewhere", Positive, Unused, Unused,
		func(e *evidence) float64 { return e.computeSurprise(e.own, e.neighbours) }},
	{"own_passes", "Passes of the test on this change", Negative, Negative, Unused,
		func(e *evidence) float64 { return logCount(e.own.countIn(e.passed)) }},
	{"same_code_passed", "The previous execution of this code passed", Negative, Negative, Negative,
		func(e *evidence) float64 { return indicate(e.hasSameCodeJustPassed()) }},

	{"shared_failures", "Other failures in this run with this cause", Positive, Negative, Unused,
		func(e *evidence) float64 { return logCount(e.group.failureCount - 1) }},
	{"excess_failures", "Ratio of this run's failures with this cause to the most that ever went away at once", Positive, Unused, Unused,
		func(e *evidence) float64 {
			return max(0, logCount(e.group.failureCount)-logCount(max(1, e.inTest.largestRecovered, e.inAnyTest.largestRecovered)))
		}},
	{"own_mass_failures", "Failures in both this run and the previous run of this change, beyond a few", Positive, Unused, Unused,
		func(e *evidence) float64 {
			if e.own.isEmpty() {
				return 0
			}
			return max(0, logCount(min(e.runs.getRun(e.own.findFirst()).failureCount, e.groups().total.failureCount))-logCount(largeRunFailures/2))
		}},
	{"new_failures", "Failures in this run of tests that have not failed elsewhere", Positive, Unused, Unused,
		func(e *evidence) float64 { return logCount(e.groups().total.newCount) }},
	{"new_failure_rate", "The same count as a share of 25, at most 1, unless this code has just passed", Positive, Unused, Positive,
		func(e *evidence) float64 {
			return indicate(!e.hasSameCodeJustPassed()) * min(1, float64(e.groups().total.newCount)/largeRunFailures)
		}},
	{"unprecedented_mass_failure", "Many tests with a clean record failed at once, in a job that is usually green, on code that has not just passed", Positive, Unused, Positive,
		func(e *evidence) float64 {
			if !e.groups().isUnprecedented || e.countCleanPasses() < minCleanPasses || e.hasSameCodeJustPassed() {
				return 0
			}
			return 1 - e.computeJobFailureRate()
		}},
	{"sibling_failures", "Failures of other jobs on the same code", Positive, Unused, Positive,
		func(e *evidence) float64 { return logCount(e.groups().siblingFailureCount) }},
	{"symptom", "It is a timeout, a connection error or an unavailable service", Negative, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.hasSymptom()) }},

	{"changed_test_file", "The change touches the test's file", Positive, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.changedTestFile != "") }},
	{"changed_stack_file", "The change touches a file in the stack trace", Positive, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.changedStackFile != "") }},
	{"documentation_only", "The change touches only documentation", Negative, Unused, Unused,
		func(e *evidence) float64 { return indicate(e.diff().isDocumentationOnly) }},
	{"new_test", "Only this change has the test", Positive, Negative, Unused,
		func(e *evidence) float64 { return indicate(e.neighbours.isEmpty() && e.IsNewTest(e.test.id)) }},
}

// FeatureVector holds a value for each of Features.
type FeatureVector [len(Features)]float64

func (e *evidence) computeFeatures() FeatureVector {
	var values FeatureVector
	for i := range Features {
		feature := &Features[i]
		if e.onBaseBranch && feature.OnBaseBranch != Unused || !e.onBaseBranch && (feature.Regression != Unused || feature.Broken != Unused) {
			values[i] = feature.compute(e)
		}
	}
	return values
}

func logCount(count int) float64 { return math.Log1p(float64(count)) }

func indicate(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// decay has the weight of each execution, newest first, until that is negligible.
type decay struct {
	weights []float64
	// totals[n] is the weight of n executions and of the prior, which is
	// half an execution and keeps one failure from being 100%.
	totals []float64
}

func newDecay(halfLife float64) *decay {
	d, factor := &decay{totals: []float64{0.5}}, math.Exp2(-1/halfLife)
	for weight := 1.0; weight >= negligibleWeight; weight *= factor {
		d.weights, d.totals = append(d.weights, weight), append(d.totals, d.totals[len(d.weights)]+weight)
	}
	return d
}

// computeRate returns the exponentially weighted share of executions that are in filter.
func computeRate(executions runList, d *decay, filter RunSet) float64 {
	sum, rank, previous := 0.0, 0, executions.start
	for index := range executions.list(filter) {
		if rank, previous = rank+executions.members.Count(previous, index), index; rank >= len(d.weights) {
			break
		}
		sum += d.weights[rank]
	}
	return sum / d.totals[min(executions.count(), len(d.weights))]
}

func (e *evidence) computeJobFailureRate() float64 {
	return computeRate(e.neighbours, longHalfLife, e.runs.withFailures)
}

// computeSurprise returns ln(1 - ln p), where p is the probability of the matching
// streak that executions starts with, at the test's failure rate in reference.
func (e *evidence) computeSurprise(executions, reference runList) float64 {
	rate := (float64(reference.countIn(e.failed)) + 0.5) / float64(reference.count()+1)
	return math.Log1p(-float64(e.countMatchingStreak(executions)) * math.Log(rate))
}

func (e *evidence) isUnseen() bool { return e.inTest.sourceCount+e.inTest.untrustedCount == 0 }

func (e *evidence) countRecentPasses() int {
	return e.neighbours.takeUntil(e.failedOrFlaky).count()
}

func (e *evidence) countCleanPasses() int {
	if passes := e.countRecentPasses(); passes == e.neighbours.count() && e.isUnseen() {
		return passes
	}
	return 0
}

func (e *evidence) isFirstStreak() bool {
	length := e.getStreak(e.neighbours).count()
	before := e.neighbours.skipUntil(e.passed)
	return length > 0 && e.countMatchingStreak(e.neighbours) == length && before.count() >= minCleanPasses &&
		!before.containsAny(e.failedOrFlaky)
}

func (e *evidence) countOtherJobOccurrences() int {
	if !e.hasOtherJobMatch {
		return 0
	}
	count := 0
	for _, o := range e.matches {
		if o.run.jobNumber != e.jobNumber && !o.isRetried && o.run.IsTrusted && e.getRelation(o.run) != ownChange && !e.hasSameCode(o.run) {
			count++
		}
	}
	return count
}
