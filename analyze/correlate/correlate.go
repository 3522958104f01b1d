// Package correlate decides which of a job's cluster evidence belongs to which
// failure, and diagnoses the Kubernetes objects that a failed test used. It does
// no I/O and reads no clock.
package correlate

import (
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// Evidence is the cluster evidence of one job.
type Evidence struct {
	JobName  string
	Findings []scan.Finding
	Objects  []*ci.Object
}

// Failure is the input for one failed test, or for a failure of the job itself.
type Failure struct {
	Test, Text string
	// Window and Duration are zero if the results do not give them.
	Window   ci.Window
	Duration time.Duration
	// IsWindowEstimated is set if Window is a sum of durations, which is wrong for parallel tests.
	IsWindowEstimated bool
	// Symptoms is called only if some evidence is a candidate. It should cache its result.
	Symptoms func() []failuretext.Symptom
	// Namespaces and ObjectPrefixes are the test's own, according to the configuration.
	Namespaces, ObjectPrefixes []string
}

// Result is the evidence that belongs to one failure.
type Result struct {
	// Correlations has at most one item for each rule, the most specific first.
	Correlations []Correlation
	// Window is the failure's window, or else the one inferred from the test's own objects.
	Window ci.Window
	// Diagnosis is nil if none of the test's objects is stuck or waited for an outage.
	Diagnosis *ci.Diagnosis
	// StuckRecord is the source of the last link of Diagnosis.Chain. It should be
	// cited even if no rule matches it. Its text is not redacted.
	StuckRecord *scan.MatchedRecord

	scope *scope
}

// BelongsToOtherTest reports whether rec is about an object of another test,
// which must not be cited for this failure.
func (r *Result) BelongsToOtherTest(rec *ci.Record) bool {
	return r.scope != nil && r.scope.isForeign(rec, SameTime)
}

// Correlate returns one result for each failure. It takes all failures of a job
// at once, because the objects that one of them names are excluded for the others.
func Correlate(evidence Evidence, set *rules.Set, failures []Failure) []Result {
	results := make([]Result, len(failures))
	if len(failures) == 0 {
		return results
	}
	objects := newGraph(evidence.Objects)
	findings := newFindingIndex(evidence.Findings, objects)
	if len(findings) == 0 && len(objects.nodes) == 0 {
		for i := range failures {
			results[i].Window = failures[i].Window
		}
		return results
	}
	c := &correlator{findings: findings, outages: findOutages(evidence.Findings, objects), matcher: newReasonMatcher(set, evidence.JobName)}
	for i, s := range newScopes(objects, failures) {
		results[i] = c.correlate(s)
	}
	return results
}

type correlator struct {
	findings findingIndex
	outages  []outage
	matcher  *reasonMatcher
}

func (c *correlator) correlate(s *scope) Result {
	result := Result{Window: s.getTestWindow(), scope: s}
	correlations := c.matcher.correlateStuckObjects(s)
	wait := findOutageWait(c.outages, s)
	if wait != nil {
		correlations = append(correlations, wait.newCorrelation(s))
	}
	result.Correlations = c.findings.appendCorrelations(correlations, s)

	fault := c.matcher.findUnexplainedFault(s, result.Correlations)
	for i := range result.Correlations {
		result.Correlations[i].IsContradicted = fault != nil && result.Correlations[i].Rule.EffectiveVerdict() == rules.Flake
	}
	if fault != nil {
		wait = nil
	}
	result.Diagnosis, result.StuckRecord = diagnose(s, result.Correlations, fault, wait)
	return result
}
