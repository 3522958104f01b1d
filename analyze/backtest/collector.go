package backtest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
)

// bases is the order of Result.Steps.
var bases = []ci.Basis{
	ci.ByRerun, ci.ByMark, ci.ByBaseBranch, ci.ByAttempts, ci.ByRegressionSignature,
	ci.ByFlakeSignature, ci.ByKnownFlake, ci.ByIncident, ci.ByCleanRecord, ci.ByNothing,
}

// binEdges are the bounds of the calibration bins, narrower where a verdict of flake is given.
var binEdges = [...]float64{0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1}

// Collector accumulates replayed failures into a Result. The zero Collector is ready to use.
type Collector struct {
	result  Result
	byBasis map[ci.Basis]*Score
	byRule  map[string]*Score
	// In bins, MeanProbability holds the sum until Result divides it.
	bins [len(binEdges) - 1]CalibrationBin
}

// Add scores the failures of one run. Call it for every run, green ones too, oldest first.
func (c *Collector) Add(run *history.Run, failures []analyze.ReplayedFailure) {
	c.result.Runs++
	c.result.Period = c.result.Period.Including(run.Job.Started)
	// Result reverses the cases, which restores the order within a run.
	for i := range slices.Backward(failures) {
		f := &failures[i]
		if f.Failure.Retried {
			continue
		}
		c.result.add(f.Verdict, f.Outcome, f.FailedAgain)
		getScore(&c.byBasis, f.Basis).add(f.Verdict, f.Outcome, f.FailedAgain)
		for _, rule := range f.Rules {
			getScore(&c.byRule, rule).add(f.Verdict, f.Outcome, f.FailedAgain)
		}
		if f.Verdict == ci.Flake && f.Outcome == history.Persisted {
			c.result.Mistakes = append(c.result.Mistakes, newCase(&run.Job, f))
		}
		if f.Probabilities != nil && f.Outcome != history.Unclear {
			c.addToBin(f.Probabilities.Flake, f.Outcome == history.Recovered)
		}
	}
}

func (c *Collector) addToBin(probability float64, isFlake bool) {
	i := len(c.bins) - 1
	for probability < binEdges[i] {
		i--
	}
	c.bins[i].FailureCount++
	c.bins[i].MeanProbability += probability
	if isFlake {
		c.bins[i].FlakeCount++
	}
}

// addChanges compares a run's verdicts with those that it had before a draft.
func (c *Collector) addChanges(run *history.Run, failures, before []analyze.ReplayedFailure) {
	for i, old := range slices.Backward(before) {
		if old.Failure.Retried {
			continue
		}
		draft := c.result.Draft
		draft.Before.add(old.Verdict, old.Outcome, old.FailedAgain)
		if old.Verdict != failures[i].Verdict {
			draft.Changes = append(draft.Changes, Change{newCase(&run.Job, &failures[i]), old.Verdict})
		}
	}
}

// Result returns the scores. Call it once, after the last Add.
func (c *Collector) Result() *Result {
	result := &c.result
	result.Schema, result.Steps, result.Rules, result.Calibration = analyze.Schema, []Step{}, []Rule{}, []CalibrationBin{}
	result.Mistakes = append([]Case{}, result.Mistakes...)
	slices.Reverse(result.Mistakes)
	if result.Draft != nil {
		slices.Reverse(result.Draft.Changes)
	}
	for _, basis := range bases {
		if score := c.byBasis[basis]; score != nil {
			result.Steps = append(result.Steps, Step{basis, *score})
		}
	}
	for rule, score := range c.byRule {
		result.Rules = append(result.Rules, Rule{rule, *score})
	}
	slices.SortFunc(result.Rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(b.Failures, a.Failures), strings.Compare(a.Rule, b.Rule))
	})
	for i, bin := range c.bins {
		if bin.FailureCount > 0 {
			bin.From, bin.To, bin.MeanProbability = binEdges[i], binEdges[i+1], history.Round(bin.MeanProbability/float64(bin.FailureCount))
			result.Calibration = append(result.Calibration, bin)
		}
	}
	return result
}

func newCase(job *ci.Job, f *analyze.ReplayedFailure) Case {
	return Case{
		Job: job.Name, Run: job.Run, Started: job.Started, URL: job.URL, Test: f.Failure.Test.Name,
		Headline: failuretext.Parse(f.Failure.Excerpt).Headline(), Decision: f.Decision, Rules: f.Rules, Outcome: f.Outcome,
	}
}

func getScore[K comparable](scores *map[K]*Score, key K) *Score {
	if *scores == nil {
		*scores = map[K]*Score{}
	}
	if (*scores)[key] == nil {
		(*scores)[key] = &Score{}
	}
	return (*scores)[key]
}
