package compare

import (
	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// decideByRerun returns, by test, the verdicts that the second execution gives
// the failures of the first. It replays the two as attempts of one run, since
// the caller paired them, whatever their names and times.
func decideByRerun(before, after *ci.Observation, code Code) map[ci.TestID]ci.Decision {
	if code == OtherCode {
		return nil
	}
	var attempts ci.Past
	for i, o := range []ci.Observation{*before, *after} {
		o.Job = ci.Job{Run: "compared", Attempt: i + 1, Conclusion: o.Job.Conclusion}
		attempts.Observations = append(attempts.Observations, &o)
	}
	index, decisions := history.NewIndex(&attempts), map[ci.TestID]ci.Decision{}
	for _, f := range analyze.Replay(index.Runs()[0], index, rules.NewSet(nil, nil)) {
		if f.Failure.Retried || f.Hindsight.Basis != ci.ByRerun {
			continue
		}
		if code == UnknownCode {
			f.Hindsight.Confidence = ci.Likely
		}
		decisions[f.Failure.Test] = f.Hindsight
	}
	return decisions
}
