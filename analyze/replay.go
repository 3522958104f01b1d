package analyze

import (
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// ReplayedFailure is the verdict on a stored failure, at the time and in hindsight.
type ReplayedFailure struct {
	Failure *ci.ObservedFailure
	// Decision uses only the runs that had ended, and the marks that had been made, when the job ended.
	ci.Decision
	// Rules are the IDs of the rules that gave Decision.
	Rules []string
	// Probabilities is nil if a fact or a signature gave Decision.
	Probabilities *history.Probabilities
	// Hindsight also uses later runs and marks. It equals Decision with Replayer.SkipHindsight.
	Hindsight ci.Decision
	Outcome   history.Outcome
	// FailedAgain is set if the test's next execution in the same series failed too.
	FailedAgain bool
	// Signatures are all the rules that match the failure's text, notes and noise included. The slice is shared.
	Signatures []*rules.Rule
	// Incident is the first flake rule whose finding explains the failure and is not routine, or nil.
	Incident *rules.Rule
}

// replayBatchSize bounds the runs whose replayed failures are in memory at once.
const replayBatchSize = 32

// Replayer decides stored failures. It is safe for concurrent use, and its fields must not change after the first call.
type Replayer struct {
	Index *history.Index
	Rules *rules.Set
	// SkipHindsight saves the work of ReplayedFailure.Hindsight.
	SkipHindsight bool
	// SkipReasons gives a placeholder for the model's reasons, except where it calls a failure that persisted a flake.
	SkipReasons bool

	signatures rules.MatchCache
}

// Replay is Replayer.Replay for a single run.
func Replay(run *history.Run, index *history.Index, set *rules.Set) []ReplayedFailure {
	return (&Replayer{Index: index, Rules: set}).Replay(run)
}

// ReplayAll calls Replay in parallel, and yields its results in the order of runs. It reuses each slice after yielding it.
func (p *Replayer) ReplayAll(runs []*history.Run) iter.Seq2[*history.Run, []ReplayedFailure] {
	return func(yield func(*history.Run, []ReplayedFailure) bool) {
		var buffer []ReplayedFailure
		for batch := range slices.Chunk(runs, replayBatchSize) {
			failureCount := 0
			for _, run := range batch {
				failureCount += len(run.Failures)
			}
			buffer = slices.Grow(buffer, failureCount)
			replayed, free := make([][]ReplayedFailure, len(batch)), buffer[:failureCount]
			var group errgroup.Group
			group.SetLimit(runtime.GOMAXPROCS(0))
			for i, run := range batch {
				if count := len(run.Failures); count > 0 {
					replayed[i], free = free[:count:count], free[count:]
					group.Go(func() error {
						p.replayInto(replayed[i], run)
						return nil
					})
				}
			}
			_ = group.Wait() // No task returns an error.
			for i, run := range batch {
				if !yield(run, replayed[i]) {
					return
				}
			}
		}
	}
}

// Replay decides each failure of a stored run, in the order of run.Failures.
// A failure that passed on a retry is a confirmed flake.
func (p *Replayer) Replay(run *history.Run) []ReplayedFailure {
	if len(run.Failures) == 0 {
		return nil
	}
	replayed := make([]ReplayedFailure, len(run.Failures))
	p.replayInto(replayed, run)
	return replayed
}

func (p *Replayer) replayInto(replayed []ReplayedFailure, run *history.Run) {
	view := p.Index.NewReplayView(run)
	var in decisionInputs // escapes, so it is allocated once
	for i := range run.Failures {
		r := &replayed[i]
		*r = ReplayedFailure{Failure: &run.Failures[i]}
		r.Signatures = p.signatures.Match(p.Rules, rules.Failure{Job: run.Job.Name, Test: r.Failure.Test.Name, Text: r.Failure.Excerpt})
		in = matchStoredFailure(r, view, p.Rules)
		if r.Failure.Retried {
			r.Decision = ci.Decision{Verdict: ci.Flake, Confidence: ci.Confirmed, Basis: ci.ByRerun, Reason: "Passed on a retry within the job."}
			r.Hindsight, r.Outcome = r.Decision, history.Recovered
			continue
		}
		in.history = view.AssessAt(i, findOwnFaults(r.Failure, p.Rules, func(rule *rules.Rule) bool { return view.IsRoutine(rule.ID) }))
		p.decide(r, &in)
		in.history.Release()
	}
}

func (p *Replayer) decide(r *ReplayedFailure, in *decisionInputs) {
	var later history.Hindsight
	if p.SkipHindsight {
		later = in.history.FindOutcome()
	} else {
		later = in.history.FindHindsight()
	}
	in.fact = in.history.FindFactAtStart()
	in.history.OmitReason = p.SkipReasons && (in.history.Verdict != ci.Flake || later.Outcome != history.Persisted)
	result := in.decide()
	r.Decision, r.Rules, r.Probabilities = result.Decision, getRuleIDs(result.matches), result.probabilities
	r.Hindsight, r.Outcome, r.FailedAgain = r.Decision, later.Outcome, later.FailedAgain
	if later.Fact != nil || later.Decision != nil {
		in.fact, in.hindsight = later.Fact, later.Decision
		r.Hindsight = in.decide().Decision
	}
}

// matchStoredFailure collects a stored failure's signatures, and applies the current rules to its findings.
func matchStoredFailure(r *ReplayedFailure, view *history.View, set *rules.Set) decisionInputs {
	var in decisionInputs
	for _, rule := range r.Signatures {
		in.signatures = append(in.signatures, ruleMatch{rule: rule})
	}
	findRule := func(id string, verdict rules.Verdict) *rules.Rule {
		if rule := set.Rule(id); rule != nil && rule.EffectiveVerdict() == verdict && !view.IsRoutine(id) {
			return rule
		}
		return nil
	}
	for _, finding := range r.Failure.Findings {
		if rule := findRule(finding.Rule, rules.Regression); rule != nil && finding.TestSpecific && finding.Explains {
			in.signatures = append(in.signatures, ruleMatch{rule: rule})
		}
	}
	for _, id := range slices.Backward(r.Failure.Incidents) {
		if rule := findRule(id, rules.Flake); rule != nil {
			in.incidents, r.Incident = slices.Insert(in.incidents, 0, ruleMatch{rule: rule}), rule
		}
	}
	return in
}
