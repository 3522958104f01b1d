package analyze

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/correlate"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/rules"
)

// jobClassifier holds one scanned job, with what history and the baseline say about it.
type jobClassifier struct {
	*Input
	job      *scan.Job
	failures []*failureContext
	view     *history.View
	// routine caches isRoutine.
	routine map[*rules.Rule]bool
	// unusual holds the job's error lines that the baseline lacks.
	unusual *correlate.Timeline
}

func (in *Input) newJobClassifier(job *scan.Job, index *history.Index) *jobClassifier {
	c := &jobClassifier{Input: in, job: job, failures: in.collectFailures(job), routine: map[*rules.Rule]bool{}, unusual: correlate.NewTimeline(job.Unusual)}
	observation := in.observeFailures(job, c.failures)
	// Only the model reads the outcomes, and sorting every test is costly.
	if in.Past != nil && len(c.failures) > 0 {
		in.observeTests(observation, job.Tests)
	}
	c.view = index.NewView(observation)
	for _, f := range c.failures {
		c.view.UseParse(f.observed.Excerpt, f.document)
	}
	for _, green := range in.Baseline {
		for _, finding := range green.Findings {
			c.routine[finding.Rule] = true
		}
	}
	return c
}

// isRoutine reports whether green runs show the rule's finding too.
func (c *jobClassifier) isRoutine(rule *rules.Rule) bool {
	if _, cached := c.routine[rule]; !cached {
		c.routine[rule] = c.view.IsRoutine(rule.ID)
	}
	return c.routine[rule]
}

func (c *jobClassifier) classify() Job {
	job := Job{Job: c.job.Facts, Tests: countTests(c.job), Results: c.job.Tests, Findings: c.listFindings(),
		Failures: []Failure{}, Retried: []Retried{}, Problems: append([]ci.Problem{}, c.job.Problems...)}
	job.Job.Problems = nil
	for _, f := range c.failures {
		if f.observed.Retried {
			job.Retried = append(job.Retried, Retried{Test: f.test.Name, Class: f.test.Class, Result: f.resultIndex,
				Headline: f.document.Headline(), Window: f.Window, NewTest: c.isNewTest(f)})
			continue
		}
		in, _ := c.collectInputs(f)
		job.Failures = append(job.Failures, c.classifyFailure(f, in))
	}
	job.Verdict, job.Reason = decideJob(&job)
	return job
}

func (c *jobClassifier) isNewTest(f *failureContext) bool {
	return c.job.Facts.PR != 0 && c.view.IsNewTest(f.observed.Test)
}

// collectInputs gathers what can decide the failure, and drops its correlations with routine findings.
func (c *jobClassifier) collectInputs(f *failureContext) (*decisionInputs, []rules.Miss) {
	in := &decisionInputs{history: c.view.Assess(&f.observed, findOwnFaults(&f.observed, c.Rules, c.isRoutine))}
	in.fact = in.history.FindFact()
	matches, misses := f.matcher.Match()
	for _, match := range matches {
		in.signatures = append(in.signatures, ruleMatch{rule: match.Rule, evidence: f.citeLine(match.Rule, getLine(f.text, match.Line))})
	}
	f.Correlations = slices.DeleteFunc(f.Correlations, func(x correlate.Correlation) bool { return c.isRoutine(x.Rule) })
	for _, correlation := range f.Correlations {
		switch {
		case correlation.IndicatesFlake():
			in.incidents = append(in.incidents, newCorrelationMatch(correlation))
		case correlation.IndicatesRegression():
			in.signatures = append(in.signatures, newCorrelationMatch(correlation))
		}
	}
	return in, misses
}

func (c *jobClassifier) classifyFailure(f *failureContext, in *decisionInputs) Failure {
	result, fingerprint := in.decide(), in.history.Fingerprint()
	failure := Failure{
		Test: f.test.Name, Class: f.test.Class, Step: f.observed.Step, Result: f.resultIndex,
		Headline: cmp.Or(f.document.Headline(), "No message"), Message: truncate.Text(f.message, maxMessageLength, truncate.KeepEnd), Fingerprint: fingerprint.ID(),
		Decision: result.Decision, Probabilities: result.probabilities, History: in.history.Summarize(), NewTest: c.isNewTest(f),
		Rules: getRuleIDs(result.matches), Diagnosis: f.Diagnosis, Source: f.detail.Source, Window: f.Window, fingerprint: fingerprint,
	}
	if len(result.matches) > 0 {
		failure.rule = result.matches[0].rule
		// A signature finds the cause in a log in which no line looks like an error.
		if result.matches[0].correlation == "" && fingerprint.IsEmpty() {
			failure.Headline = result.matches[0].evidence.Text
		}
	}
	failure.Evidence = f.collectEvidence(in, result.matches)
	if failure.Verdict != ci.Unknown {
		return failure
	}
	failure.Needs, failure.Unusual = c.findMissingInputs(f, in.history), f.citeUnusualLines(c.unusual)
	if failure.Basis == ci.ByNothing {
		failure.Reason = f.describeUndecided(failure.Reason)
	}
	return failure
}

func (f *failureContext) describeUndecided(reason string) string {
	if f.text == "" {
		reason = "It failed, and no file says how"
	}
	if f.Diagnosis != nil && f.StuckRecord != nil && len(f.Diagnosis.Chain) > 0 {
		stuck := f.Diagnosis.Chain[len(f.Diagnosis.Chain)-1]
		return reason + "; " + stuck.Kind + " " + stuck.Name + " is stuck: " + stuck.Status + formatLocation(f.StuckRecord.Location)
	}
	return reason + formatLocation(f.detail.At)
}

// findMissingInputs lists the inputs that could decide an unknown verdict, the most useful first.
func (c *jobClassifier) findMissingInputs(f *failureContext, assessment *history.Assessment) []MissingInput {
	hasSymptom := len(f.query.Symptoms()) > 0
	hasIncident := hasSymptom && slices.ContainsFunc(c.job.Findings, func(finding scan.Finding) bool {
		return finding.Rule.EffectiveVerdict() == rules.Flake && !c.isRoutine(finding.Rule) && finding.Rule.Explains.Admits(f.text, f.query.Symptoms())
	})
	var needs []MissingInput
	for _, candidate := range []struct {
		input     MissingInput
		isMissing bool
	}{
		{NeedsFailureText, assessment.Fingerprint().IsEmpty()},
		{NeedsTestTimes, hasIncident && !f.Window.IsKnown()},
		{NeedsRerun, !assessment.HasBeenRerun()},
		{NeedsHistory, assessment.HasFewExecutions()},
		{NeedsBaseBranchRun, assessment.LacksBaseBranchRun()},
		{NeedsClusterEvidence, hasSymptom && len(c.job.Findings)+len(c.job.Objects) == 0},
		{NeedsMark, true},
	} {
		if candidate.isMissing {
			needs = append(needs, candidate.input)
		}
	}
	return needs
}

// decideJob takes the most severe of the failures' verdicts. Missing results are
// not passes, so it also returns a reason where their absence decides.
func decideJob(job *Job) (ci.Verdict, string) {
	verdict := ci.Pass
	for i := range job.Failures {
		verdict = verdict.MaxSeverity(job.Failures[i].Verdict)
	}
	problem := findLostResults(job.Problems)
	switch {
	case problem != nil && verdict.Compare(ci.Flake) <= 0:
		return ci.Unknown, "Results may be missing: " + problem.File + ": " + problem.Message
	case verdict != ci.Pass || job.Conclusion == ci.Success || job.Conclusion == ci.NotRun:
		return verdict, ""
	case job.Conclusion == ci.Cancelled:
		return ci.Unknown, "The job was cancelled before anything failed"
	case job.Conclusion.IsFailure() || job.Tests.Failed > 0:
		return ci.Unknown, "The job failed, and its files do not say why"
	case job.Tests.NotRun > 0:
		return ci.Unknown, "No test failed, but some did not run"
	case job.Tests.Passed+job.Tests.Flaky == 0:
		return ci.Unknown, "No test ran, and nothing says how the job ended"
	}
	return ci.Pass, ""
}

func countTests(job *scan.Job) Counts {
	counts := Counts{Total: len(job.Tests) + job.OmittedPassCount, Passed: job.OmittedPassCount, NotRun: job.NotRun}
	for i := range job.Tests {
		switch job.Tests[i].Outcome {
		case ci.Passed:
			counts.Passed++
		case ci.Failed:
			counts.Failed++
		case ci.Flaky:
			counts.Flaky++
		default:
			counts.Skipped++
		}
	}
	return counts
}

// listFindings lists the findings that can decide first, then notes, and routine findings last.
func (c *jobClassifier) listFindings() []Finding {
	findings := make([]Finding, 0, len(c.job.Findings))
	for _, f := range c.job.Findings {
		finding := Finding{Rule: f.Rule.ID, Summary: f.Rule.Summary, Verdict: f.Rule.EffectiveVerdict(), Routine: c.isRoutine(f.Rule),
			Count: f.Count, Evidence: citeFinding(f)}
		if finding.Verdict != rules.Noise {
			finding.Episodes = correlate.NewTimeline(f.MatchedRecords).GetEpisodes()
		}
		findings = append(findings, finding)
	}
	getRank := func(f Finding) int {
		order := []rules.Verdict{rules.Regression, rules.Flake, rules.Note, rules.Noise}
		if f.Routine {
			return len(order)
		}
		return slices.Index(order, f.Verdict)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return getRank(a) - getRank(b) })
	return findings
}
