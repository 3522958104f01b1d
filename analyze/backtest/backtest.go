// Package backtest replays history: it classifies each stored failure with only
// what was known at the time, and scores the verdict by what happened next. It
// does no I/O and reads no clock.
package backtest

import (
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Input is what to replay.
type Input struct {
	// Past should reach back history.Lookback before Since.
	Past *ci.Past
	// Since leaves earlier jobs unscored. They still inform the later ones.
	Since time.Time
	Rules *rules.Set
	// Before, if set, makes Rules a draft, to be compared with these.
	Before *rules.Set
}

// Run replays the history.
func Run(in Input) *Result {
	index := history.NewIndex(in.Past)
	runs := slices.DeleteFunc(slices.Clone(index.Runs()), func(run *history.Run) bool { return run.Job.Started.Before(in.Since) })
	var collector Collector
	if in.Before != nil {
		collector.result.Draft = &Draft{Changes: []Change{}, Untried: findUntriedRules(in.Rules, in.Before)}
	}
	// A draft lists every changed verdict with its reason.
	replayer := analyze.Replayer{Index: index, Rules: in.Rules, SkipHindsight: true, SkipReasons: in.Before == nil}
	before := analyze.Replayer{Index: index, Rules: in.Before, SkipHindsight: true, SkipReasons: true}
	for run, replayed := range replayer.ReplayAll(runs) {
		collector.Add(run, replayed)
		if in.Before != nil {
			collector.addChanges(run, replayed, before.Replay(run))
		}
	}
	return collector.Result()
}

func findUntriedRules(draft, before *rules.Set) []string {
	ids := []string{}
	for _, rule := range draft.Rules {
		if old := before.Rule(rule.ID); (old == nil || old.File != rule.File) && !rule.Looks(rules.InFailure) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}
