package trend

import (
	"fmt"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// broadRulePercent is the share of passed runs, or of excused failures that fail
// again, from which a rule is too broad. A real flake repeats less often.
const broadRulePercent = 20

// RuleProblemKind is what is wrong with a rule.
type RuleProblemKind string

// The kinds, the most severe first.
const (
	FailedAgain  RuleProblemKind = "failed-again"
	InPassedRuns RuleProblemKind = "in-green-runs"
	Expired      RuleProblemKind = "expired"
	Unused       RuleProblemKind = "unused"
)

// RuleProblem is a rule that needs a review.
type RuleProblem struct {
	Rule   string          `json:"rule"`
	File   string          `json:"file"`
	Owner  string          `json:"owner,omitempty"`
	Kind   RuleProblemKind `json:"problem"`
	Detail string          `json:"detail"`
}

// findingUsage is where the period's runs have each rule's findings.
type findingUsage struct {
	hasFinding map[string]bool
	// passedRuns counts the passed runs of each job, and passedRunsByRule those that have a rule's finding.
	passedRuns       counter[*job]
	passedRunsByRule map[string]*counter[*job]
}

func (a *aggregator) countFindings() findingUsage {
	usage := findingUsage{hasFinding: map[string]bool{}, passedRunsByRule: map[string]*counter[*job]{}}
	for _, r := range a.getPeriodRuns() {
		hasPassed := r.getVerdict() == ci.Pass
		if hasPassed {
			usage.passedRuns.add(r.job)
		}
		for _, finding := range r.Findings {
			if usage.hasFinding[finding.Rule] = true; !hasPassed {
				continue
			}
			if usage.passedRunsByRule[finding.Rule] == nil {
				usage.passedRunsByRule[finding.Rule] = &counter[*job]{}
			}
			usage.passedRunsByRule[finding.Rule].add(r.job)
		}
	}
	return usage
}

func (a *aggregator) findRuleProblems(accuracy *backtest.Result) []RuleProblem {
	problems := []RuleProblem{}
	addProblem := func(rule *rules.Rule, kind RuleProblemKind, format string, args ...any) {
		if a.matchesOwnerFilter(splitRuleOwner(rule.Owner)) {
			problems = append(problems, RuleProblem{rule.ID, rule.File, rule.Owner, kind, fmt.Sprintf(format, args...)})
		}
	}
	for _, score := range accuracy.Rules {
		if score.Excused > 0 || score.FailedAgain > 1 && 100*score.FailedAgain >= broadRulePercent*score.CalledFlake {
			addProblem(a.Rules.Rule(score.Rule), FailedAgain, "It excused %s: %d failed again in the next run, and %d persisted. Narrow it.",
				formatCount(score.CalledFlake, "failure"), score.FailedAgain, score.Excused)
		}
	}
	usage := a.countFindings()
	for _, rule := range a.Rules.Rules {
		jobs := usage.passedRunsByRule[rule.ID]
		if jobs == nil || rule.EffectiveVerdict() != rules.Flake && rule.EffectiveVerdict() != rules.Regression {
			continue
		}
		j := jobs.getMostFrequent()
		if count, total := jobs.counts[j], usage.passedRuns.counts[j]; count > 1 && 100*count >= broadRulePercent*total {
			addProblem(rule, InPassedRuns, "It matched in %d of %d passed runs of %s, so it says little about the failed ones.", count, total, j.name)
		}
	}
	runCount := len(a.getPeriodRuns())
	for _, rule := range a.Rules.Rules {
		switch hasMatched := a.matchedRules[rule] || usage.hasFinding[rule.ID]; {
		case rule.Expired && hasMatched:
			addProblem(rule, Expired, "It expired on %s and still matches. Fix the cause, or renew it.", rule.Expires)
		case rule.Expired:
			addProblem(rule, Expired, "It expired on %s and matched nothing in this period. Delete it.", rule.Expires)
		// History stores no noise, and most built-in rules are for failures that a project never has.
		case !hasMatched && !rule.Builtin && rule.Verdict != rules.Noise && runCount > 0:
			addProblem(rule, Unused, "It matched nothing in %s.", formatCount(runCount, "run"))
		}
	}
	return problems
}
