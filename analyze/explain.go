package analyze

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/correlate"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/rules"
)

// Explanation shows how one failure got its verdict.
type Explanation struct {
	Job     string  `json:"job"`
	Failure Failure `json:"failure"`
	// History gives the test's counts. It is empty without history.
	History string `json:"history"`
	// Namespaces and Objects are the test's own, by configuration.
	Namespaces []string `json:"namespaces"`
	Objects    []string `json:"objects"`
	Steps      []Step   `json:"steps"`
	// Features are the model's non-zero inputs, the most influential first.
	Features []history.Contribution `json:"features"`
	// Vetoes are the verdicts that history may not give this failure, whatever their probability.
	Vetoes []history.Veto `json:"vetoes"`
	// Matched are the rules that bear on the failure, and Missed those that nearly did.
	Matched []RuleNote `json:"matched"`
	Missed  []RuleNote `json:"missed"`
	// Timeline is the evidence from around the time of the test, in order.
	Timeline []Evidence `json:"timeline"`
}

// Step is one question on the way to a verdict.
type Step struct {
	Question string `json:"question"`
	// Answer is nil for no. Decided marks the first yes.
	Answer  *ci.Decision `json:"answer"`
	Decided bool         `json:"decided"`
}

// RuleNote says how a rule bears on a failure, or why it does not.
type RuleNote struct {
	Rule    string        `json:"rule"`
	Verdict rules.Verdict `json:"verdict"`
	Summary string        `json:"summary"`
	Why     string        `json:"why"`
}

const (
	// timelineMargin is how far beyond a test's window its timeline reaches.
	timelineMargin = 5 * time.Minute
	// timelinePerRule keeps one busy rule from filling a timeline.
	timelinePerRule = 6
)

// Explain explains the failures of the test with this name or, if there is none,
// those whose names contain it. An empty name stands for every failure.
func Explain(in Input, test string) []Explanation {
	var exact, partial []Explanation
	index := in.newIndex()
	for _, job := range in.Jobs {
		c := in.newJobClassifier(job, index)
		for _, f := range c.failures {
			switch {
			case f.observed.Retried:
			case f.test.Name == test && test != "":
				exact = append(exact, c.explain(f))
			case strings.Contains(f.test.Name, test):
				partial = append(partial, c.explain(f))
			}
		}
	}
	if exact != nil {
		return exact
	}
	return partial
}

func (c *jobClassifier) explain(f *failureContext) Explanation {
	in, misses := c.collectInputs(f)
	e := Explanation{Job: c.job.Facts.Name, Failure: c.classifyFailure(f, in), Steps: in.listSteps(),
		Features: history.DefaultParameters().Explain(&in.history.Input), Vetoes: append([]history.Veto{}, in.history.Vetoes...),
		Namespaces: append([]string{}, f.query.Namespaces...), Objects: append([]string{}, f.query.ObjectPrefixes...),
		Matched: []RuleNote{}, Missed: []RuleNote{}, Timeline: []Evidence{}}
	if counts := in.history.FormatCounts(); counts != "" {
		e.History = counts + "."
	}
	for _, match := range in.signatures {
		if match.correlation == "" {
			e.Matched = append(e.Matched, newRuleNote(match.rule, "it matches the failure: "+match.evidence.Text))
		}
	}
	for _, correlation := range f.Correlations {
		e.Matched = append(e.Matched, newRuleNote(correlation.Rule, describeCorrelation(correlation)))
	}
	for _, miss := range misses {
		e.Missed = append(e.Missed, newRuleNote(miss.Rule, truncate.Text(miss.Why, maxEvidenceLength/2, truncate.KeepStart)))
	}
	for _, finding := range c.job.Findings {
		if finding.Rule.EffectiveVerdict() == rules.Noise {
			continue
		}
		if !slices.ContainsFunc(f.Correlations, func(x correlate.Correlation) bool { return x.Rule == finding.Rule }) {
			e.Missed = append(e.Missed, newRuleNote(finding.Rule, c.describeUncorrelated(f, finding.Rule)))
		}
		e.Timeline = append(e.Timeline, f.citeNearbyRecords(finding)...)
	}
	slices.SortStableFunc(e.Timeline, func(a, b Evidence) int { return a.Time.Compare(b.Time) })
	return e
}

func (in *decisionInputs) listSteps() []Step {
	var steps []Step
	isDecided := false
	for _, step := range decisionSteps {
		if step.question == "" {
			continue
		}
		steps = append(steps, Step{Question: step.question})
		if result := step.apply(in); result != nil {
			steps[len(steps)-1], isDecided = Step{step.question, &result.Decision, !isDecided}, true
		}
	}
	return steps
}

func newRuleNote(rule *rules.Rule, why string) RuleNote {
	return RuleNote{Rule: rule.ID, Verdict: rule.EffectiveVerdict(), Summary: rule.Summary, Why: why}
}

// describeCorrelation says what a finding and the failure have in common, and why an incident still excuses nothing.
func describeCorrelation(c correlate.Correlation) string {
	description := "it was seen " + c.Describe() + formatLocation(c.Record.Location)
	switch {
	case c.Rule.EffectiveVerdict() != rules.Flake || c.IndicatesFlake():
		return description
	case !c.Explains:
		return description + ", but does not explain a failure of this kind"
	case c.IsContradicted:
		return description + ", but an object of the test is stuck for another reason"
	}
	return description + ", but is not widespread and touches nothing that the failure names"
}

func (c *jobClassifier) describeUncorrelated(f *failureContext, rule *rules.Rule) string {
	switch {
	case c.isRoutine(rule):
		return "green runs show it too"
	case !rule.AppliesToTest(f.test.Name):
		return "it is for other tests"
	case !rule.Explains.Admits(f.text, f.query.Symptoms()):
		return "it does not explain a failure of this kind"
	case !f.Window.IsKnown():
		return "the test's time is unknown, and it touches nothing that is this test's alone"
	}
	return fmt.Sprintf("it was not seen while the test ran, from %s to %s", f.Window.Start.UTC().Format(time.TimeOnly), f.Window.End.UTC().Format(time.TimeOnly))
}

// citeNearbyRecords cites a finding's first few records near the failure's window, or in the whole job if that is unknown.
func (f *failureContext) citeNearbyRecords(finding scan.Finding) []Evidence {
	var nearby []Evidence
	window := f.Window.Widen(timelineMargin, timelineMargin)
	for _, record := range finding.MatchedRecords {
		if len(nearby) < timelinePerRule && !record.Time.IsZero() && (!window.IsKnown() || window.Overlaps(record.Window())) && !f.BelongsToOtherTest(&record.Record) {
			nearby = append(nearby, citeRecord(finding.Rule, record))
		}
	}
	return nearby
}
