package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// ruleMatch is a rule that bears on a failure, with the location of its match if that is known.
type ruleMatch struct {
	rule     *rules.Rule
	evidence Evidence
	// correlation says what a finding and the failure have in common. It is empty for a match in the failure's text.
	correlation string
}

func getRuleIDs(matches []ruleMatch) []string {
	ids := make([]string, 0, len(matches))
	for _, match := range matches {
		ids = append(ids, match.rule.ID)
	}
	return ids
}

func filterByVerdict(matches []ruleMatch, verdict rules.Verdict) []ruleMatch {
	var filtered []ruleMatch
	for _, match := range matches {
		if match.rule.EffectiveVerdict() == verdict {
			filtered = append(filtered, match)
		}
	}
	return filtered
}

// decisionInputs is everything that can decide a failure, live or stored.
type decisionInputs struct {
	history *history.Assessment
	// fact is a mark or a passed rerun, and hindsight the verdict of later runs. Either may be nil.
	fact, hindsight *ci.Decision
	// signatures match the failure's text, or show a lasting fault in the test's own objects.
	signatures []ruleMatch
	// incidents are the findings of flake rules that explain the failure.
	incidents []ruleMatch
}

// decisionResult is a verdict and what gave it.
type decisionResult struct {
	ci.Decision
	matches []ruleMatch
	// probabilities is nil unless the model gave the verdict, or nothing did.
	probabilities *history.Probabilities
}

// decisionSteps are tried in order. A step that does not apply returns nil.
var decisionSteps = [...]struct {
	// question is empty for a step that explain does not show.
	question string
	apply    func(*decisionInputs) *decisionResult
}{
	{"Did a person's mark or a rerun of the same code settle it?", func(in *decisionInputs) *decisionResult { return wrapDecision(in.fact) }},
	{"Does the model find it broken without this change?", func(in *decisionInputs) *decisionResult {
		return in.decideByModel(in.history.Verdict == ci.Broken && in.hindsight == nil)
	}},
	{"Does a regression signature match?", (*decisionInputs).decideByRegressionSignature},
	{"", func(in *decisionInputs) *decisionResult { return wrapDecision(in.hindsight) }},
	{"Does it keep recurring, so that no signature or incident can excuse it?", func(in *decisionInputs) *decisionResult {
		return in.decideByModel(in.history.IsPersistent())
	}},
	{"Does a flake signature match?", func(in *decisionInputs) *decisionResult {
		return decideByRules(ci.Flake, ci.ByFlakeSignature, filterByVerdict(in.signatures, rules.Flake))
	}},
	{"Does the model find it a flake?", func(in *decisionInputs) *decisionResult { return in.decideByModel(in.history.Verdict == ci.Flake) }},
	{"Does an incident in the job's evidence explain it?", func(in *decisionInputs) *decisionResult { return decideByRules(ci.Flake, ci.ByIncident, in.incidents) }},
	{"Does the model find it a regression?", func(in *decisionInputs) *decisionResult { return in.decideByModel(in.history.Verdict == ci.Regression) }},
}

// decide gives the verdict on one failure, live or stored.
func (in *decisionInputs) decide() *decisionResult {
	for _, step := range decisionSteps {
		if result := step.apply(in); result != nil {
			return result
		}
	}
	reason := "No signature or incident explains it"
	if i := slices.IndexFunc(in.signatures, func(m ruleMatch) bool { return m.rule.Expired && m.rule.Verdict == rules.Flake }); i >= 0 {
		rule := in.signatures[i].rule
		reason = fmt.Sprintf("The rule %s would excuse it, but expired on %s", rule.ID, rule.Expires)
	}
	if d := in.history.Decision(); d != nil {
		reason += "; " + strings.ToLower(d.Reason[:1]) + strings.TrimSuffix(d.Reason[1:], ".")
	}
	return &decisionResult{Verdict: ci.Unknown, Confidence: ci.Likely, Basis: ci.ByNothing, Reason: reason, probabilities: in.history.Probabilities}
}

func wrapDecision(decision *ci.Decision) *decisionResult {
	if decision == nil {
		return nil
	}
	return &decisionResult{Decision: *decision}
}

func (in *decisionInputs) decideByModel(applies bool) *decisionResult {
	if !applies {
		return nil
	}
	return &decisionResult{Decision: *in.history.Decision(), probabilities: in.history.Probabilities}
}

func (in *decisionInputs) decideByRegressionSignature() *decisionResult {
	result := decideByRules(ci.Regression, ci.ByRegressionSignature, filterByVerdict(in.signatures, rules.Regression))
	if result != nil {
		result.LastGood, result.FirstBad = in.history.FindCommitRange()
	}
	return result
}

func decideByRules(verdict ci.Verdict, basis ci.Basis, matches []ruleMatch) *decisionResult {
	if len(matches) == 0 {
		return nil
	}
	first := matches[0]
	reason := strings.TrimSuffix(strings.TrimSpace(first.rule.Summary), ".")
	if first.correlation != "" {
		reason += ", " + first.correlation
	}
	return &decisionResult{Verdict: verdict, Confidence: ci.Likely, Basis: basis, Issue: first.rule.Issue,
		Reason: reason + formatLocation(first.evidence.Location), matches: matches}
}

// formatLocation returns a location as it follows a reason, or "" if it is unknown.
func formatLocation(at ci.Location) string {
	if at.File == "" {
		return ""
	}
	return fmt.Sprintf(" (%s:%d)", at.File, max(at.Line, 1))
}

// findOwnFaults returns the rules, other than flake rules, with a finding on the
// test's own objects that green runs do not show.
func findOwnFaults(failure *ci.ObservedFailure, set *rules.Set, isRoutine func(*rules.Rule) bool) []string {
	var ids []string
	for _, finding := range failure.Findings {
		if rule := set.Rule(finding.Rule); finding.TestSpecific && rule != nil && rule.Verdict != rules.Flake && rule.Verdict != rules.Noise && !isRoutine(rule) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}
