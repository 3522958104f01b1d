package trend

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// sourceCounts counts the independent sources of a cause's failures by verdict.
// One PR that fails ten times is one source.
type sourceCounts struct {
	total, flake, broken, regression, suspected int
	hasBaseBranch                               bool
}

func countSources(failures []*failure) sourceCounts {
	// A persistent failure outranks a flake, which outranks what is only suspected.
	bySource := map[history.Source]*failure{}
	var counts sourceCounts
	for _, f := range failures {
		source := f.run.Source()
		if earlier := bySource[source]; earlier == nil || !earlier.isPersistent && (f.isPersistent || f.verdict == ci.Flake) {
			bySource[source] = f
		}
		counts.hasBaseBranch = counts.hasBaseBranch || f.run.Series.IsBaseBranch
	}
	for _, f := range bySource {
		switch counts.total++; {
		case f.verdict == ci.Flake:
			counts.flake++
		case f.verdict == ci.Broken:
			counts.broken++
		case f.isPersistent:
			counts.regression++
		case f.verdict == ci.Regression:
			counts.suspected++
		}
	}
	return counts
}

// setStatus summarises the verdicts on a cause's failures as its verdict, state and reason.
func setStatus(c *Cause, failures []*failure) {
	counts, last := countSources(failures), failures[len(failures)-1]
	confirmed := slices.IndexFunc(failures, func(f *failure) bool { return isConfirmedRegression(f.decision) })
	state, seen := Active, formatCount(counts.total, "time")
	switch {
	case len(c.Breaks) > 0:
		c.Verdict, c.State, c.Reason = ci.Regression, Failing, formatFailingReason(c)
		return
	case isConfirmedRegression(last.decision) && (counts.hasBaseBranch || last.decision.Basis == ci.ByMark):
		c.Verdict, c.Reason = ci.Regression, last.decision.Reason
	case counts.flake > counts.broken+counts.regression && 3*counts.flake >= counts.total:
		c.Verdict, c.Reason = ci.Flake, formatFlakeReason(c, counts)
	case counts.broken > 0:
		c.Verdict, c.Reason = ci.Broken, fmt.Sprintf("Seen %s, %d of them during a break, and not failing now.", seen, counts.broken)
		if last.verdict == ci.Broken && counts.flake == 0 {
			state = Ended
		}
	case !counts.hasBaseBranch && counts.regression+counts.suspected > 0 && (counts.total == 1 || counts.regression == counts.total):
		c.Verdict, state = ci.Regression, ChangeOnly
		c.Reason = fmt.Sprintf("Seen only on %s, which probably caused it.", formatCount(counts.total, "unmerged change"))
	case !counts.hasBaseBranch && counts.total == 1:
		c.Verdict, state, c.Reason = ci.Unknown, ChangeOnly, "Seen only on one unmerged change, with no pass of the same code."
	case confirmed >= 0:
		c.Verdict, c.Reason = ci.Regression, failures[confirmed].decision.Reason
	case !counts.hasBaseBranch:
		c.Verdict = ci.Unknown
		c.Reason = fmt.Sprintf("Seen on %s and never on a base branch; a rerun of the same code would show whether it is a flake.", formatCount(counts.total, "change"))
	default:
		c.Verdict, c.Reason = ci.Unknown, fmt.Sprintf("Seen %s, and the runs after it do not show whether it is a flake or a break.", seen)
	}
	if c.State != Fixed || state == ChangeOnly {
		c.State = state
		return
	}
	probability := fmt.Sprintf("%.1f%%", 100*c.PassProbability)
	if c.PassProbability < 0.001 {
		probability = "under 0.1%"
	}
	c.Reason = fmt.Sprintf("Not seen in the last %s; at its earlier rate the probability of that is %s.", formatCount(c.PassCount, "run"), probability)
}

func formatFailingReason(c *Cause) string {
	b, location := c.Breaks[0], ""
	switch {
	case len(c.Breaks) > 1 && c.FailsEverywhere:
		location = ", and in every other job that runs it"
	case len(c.Breaks) > 1:
		location = ", and in " + formatCount(len(c.Breaks)-1, "other job")
	case !c.FailsEverywhere:
		location = ", though other jobs pass"
	}
	if b.Branch != "" {
		location = " on " + b.Branch + location
	}
	runs := "run"
	if b.RunCount > 1 {
		runs = formatCount(b.RunCount, "run")
	}
	return fmt.Sprintf("Failed the last %s of %s%s.", runs, cmp.Or(b.Job, "its job"), location)
}

func formatFlakeReason(c *Cause, counts sourceCounts) string {
	if c.RetriedCount > 0 && c.RetriedCount == c.FailureCount {
		return "Passed on a retry within the job every time."
	}
	reason := "Flaked " + formatCount(counts.flake, "time")
	if persistent := counts.broken + counts.regression; persistent > 0 {
		reason += ", and was broken or a regression " + formatCount(persistent, "time")
	}
	return reason + "."
}

func formatCount(count int, noun string) string {
	if count == 1 && noun == "time" {
		return "once"
	}
	return english.Plural(count, noun, "")
}
